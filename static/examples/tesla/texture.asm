// One field names both lists of registers: the
// results replace the coordinates. The mask, which
// is split between the words, picks the components.
tex.2d.b32.f32 {$r0,$r1,$r2,$r3}, $tex0, {$r0,$r1}

// Only x and w, from one texel at an integer index.
tex.1d.s32 {$r4,_,_,$r5}, $tex1, {$r4}

// The last argument is the level of detail.
txl.b32.f32 {$r8,_,_,_}, $tex2, {$r8,$r9,$r10}
