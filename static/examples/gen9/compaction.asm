// The same add in 8 bytes and in 16. The short
// form keeps the register numbers, and looks up
// the rest in tables of 32 common settings.
add (8|M0) r7:d r5.0:d r6<8;8,1>:d {Compacted}
add (8|M0) r7:d r5.0:d r6<8;8,1>:d
// No row mixes :d with :w. Try {Compacted} here.
add (8|M0) r7:d r5.0:d 31:w
