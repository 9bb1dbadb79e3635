// A 32-bit constant is stored in two pieces: 6 bits
// in the first word and 26 in the second. They take
// the place of the guard, so this form always runs.
mov.b32 $r1, 0x12345678
add.b32 $r2, $r1, 63       // fits the first piece
add.b32 $r2, $r1, 64       // spills into the second
mul.rn.f32 $r3, $r3, 1.5f
