// Counts the set bits of $r0 into $r1.
// `$p0|` keeps a result's flags, and a guard such as
// `@$p0.eq` tests them. `_` throws the result away.
  mov.b32 $r1, 0
  join.label done    // threads that split meet there
again:
  or.b32 $p0|_, $r0, $r0
  @$p0.eq bra.label done
  sub.b32 $r2, $r0, 1
  and.b32 $r0, $r0, $r2
  add.b32 $r1, $r1, 1
  bra.label again
done:
  nop.join
