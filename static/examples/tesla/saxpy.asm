// y[i] = a * x[i] + y[i]. A kernel starts with its
// thread's number in $r0.lo, and its parameters
// (here x, y, a, n) in shared memory from 0x10 on.
.entry saxpy
{
  .smem 32
  .reg 4
  cvt.u32.u16 $r1, $r0.lo
  mov.b16 $r0.lo, %ntid.x
  mad24.u32.u16.u16.u32 $r0, %ctaid.x, $r0.lo, $r1
  set.le.u32 $p0|_, s[0x1c], $r0
  @$p0.ne return             // n <= i
  shl.u32 $r0, $r0, 2
  add.half.b32 $r1, s[0x10], $r0
  add.half.b32 $r2, s[0x14], $r0
  mov.u32 $r1, g[$r1]
  mov.u32 $r3, g[$r2]
  mad.rn.f32 $r1, s[0x18], $r1, $r3
  mov.end.u32 g[$r2], $r1    // .end exits
}
