// There is no load or store. A message goes to a
// shared unit, and its descriptor says what to do.
// Read a dword at each of the addresses in r7:
send (8|M0) r8:d r7 0xC 0x02106E00
add (8|M0) r10:d r8:d 1:w
// Write r10 back, then end the thread:
sends (8|M0) null:ud r7 r10 0x4C 0x02026E00
(W) mov (8|M0) r112:ud r0:ud
(W) send (8|M0) null r112 0x27 0x02000010 {EOT}
