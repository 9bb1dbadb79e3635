// 64 threads reverse an array through shared memory.
// No $r register can index s[]: movsh first puts the
// address in one of the offset registers, $ofs1-4.
.entry reverse
{
  .smem 288
  .reg 3
  .bar 1
  cvt.u32.u16 $r0, $r0.lo
  shl.u32 $r1, $r0, 2
  add.u32 $r1, s[0x10], $r1
  mov.u32 $r2, g[$r1]
  movsh.b32 $ofs1, $r0, 2
  mov.b32 s[$ofs1+0x20], $r2
  bar.sync.u32 0          // wait for all the stores
  subr.b32 $r0, $r0, 63   // 63 - i
  movsh.b32 $ofs1, $r0, 2
  mov.b32 $r2, s[$ofs1+0x20]
  mov.end.u32 g[$r1], $r2
}
