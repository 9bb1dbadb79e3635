// Channels that skip a block are switched off.
// JIP is where to go when none is left, and
// UIP is where all of them meet again.
  cmp (8|M0) (gt)f0.0 null:d r2:d 0:w
  (f0.0) if (8|M0) otherwise done
  add (8|M0) r3:d r3<8;8,1>:d r2.0:d {Compacted}
  else (8|M0) done done
otherwise:
  mov (8|M0) r3:d 0:w
done:
  endif (8|M0) after
after:
  nop
