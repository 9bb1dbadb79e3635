// The multiplier takes 16 or 24 bits, so $r0 * $r1
// needs three products of register halves. In a
// half's field, the lowest bit picks .lo or .hi.
mul24.lo.u32.u16.u16 $r2, $r0.lo, $r1.hi
mad24.lo.u32.u16.u16.u32 $r2, $r0.hi, $r1.lo, $r2
shl.u32 $r2, $r2, 16
mad24.lo.u32.u16.u16.u32 $r2, $r0.lo, $r1.lo, $r2
