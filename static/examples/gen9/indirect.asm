// a0 holds byte addresses into the registers, so
// that they can be indexed like an array.
(W) mov (1|M0) a0.0:uw 0x140:uw
mov (8|M0) r2:f r[a0.0,32]<8;8,1>:f
// With <1,0>, each channel has its own address.
(W) add (8|M0) a0:uw r3:uw 0x140:uw
mov (8|M0) r2:f r[a0.0]<1,0>:f
