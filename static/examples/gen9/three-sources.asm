// Three sources leave no room for regions: each
// is a plain run, or one element for all.
mad (8|M0) r5:f r2<2;1>:f r3.1<0;0>:f r4<1>:f
// One channel is stored as four and a write mask.
mad (1|M0) r5.6:f r2.0:f r3.1:f r4.2:f
