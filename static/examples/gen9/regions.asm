// <v;w,h> reads rows of w elements, h apart.
// Each row starts v after the one before.
mov (8|M0) r4:w r2.0<8;4,2>:w  // every other one
mov (8|M0) r4:w r2.0<8;8,1>:w  // in order
mov (8|M0) r4:w r2.3<0;1,0>:w  // one for all
mov (8|M0) r4:w r2.0<1;2,0>:w  // each twice
mov (8|M0) r4:w r2.0<1;2,4>:w  // interleaved
mov (16|M0) r4:f r2.0<8;8,1>:f // two registers
