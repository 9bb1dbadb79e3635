// Each later chip added instructions. Choose an
// earlier target, and the error says what it lacks.
atom.add.u32 $r0, g[$r1], $r2       // sm_11
atom.cas.b64 $r4, g[$r1], $r4, $r6  // sm_12
vote.any $p1, $p0.ne                // sm_12

// sm_13: a double fills two registers, here $r4-5.
cvt.f64.f32 $r4, $r0
mad.rn.f64 $r4, $r4, $r6, -$r8
