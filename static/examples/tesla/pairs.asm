// Bit 0 gives the length: 4 bytes or 8. A long
// instruction starts at a multiple of 8, so short
// (.half) ones come in pairs. Delete one and see.
add.half.b32 $r1, s[0x10], $r0
mov.half.b32 $r2, $r1

// The long form has room for a guard, a predicate
// output and registers above $r63.
@$p0.ne add.u32 $p1|$r100, s[0x10], $r0
