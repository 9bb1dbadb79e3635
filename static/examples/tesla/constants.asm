// x = 3x^2 - 2x + 0.5, with the factors in constant
// space 0. `+=` reads at $ofs1 and then moves it on.
// Download the cubin to see the data in it.
.constseg 0:0x0000 factors
{
  d.f32 3.0f, -2.0f, 0.5f
}

.entry polynomial
{
  .smem 20
  .reg 3
  mov.b32 $r2, s[0x10]
  mov.u32 $r0, g[$r2]
  mov.b32 $ofs1, factors
  mov.b32 $r1, c0[$ofs1+=4]
  mad.rn.f32 $r1, $r1, $r0, c0[$ofs1+=4]
  mad.rn.f32 $r1, $r1, $r0, c0[$ofs1]
  mov.end.u32 g[$r2], $r1
}
