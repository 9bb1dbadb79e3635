// An immediate takes the last source's bits.
// A 16-bit one is stored twice, and :v and :vf
// pack a vector into 32 bits.
mov (8|M0) r2:uw 0x76543210:v
mov (4|M0) r3:f 0x48403000:vf
mov (8|M0) r4:w -2:w
mov (8|M0) r5:f 0.1:f
mov (4|M0) r6:df 0.1:df
