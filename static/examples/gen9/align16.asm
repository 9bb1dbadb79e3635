// Align16 works on groups of four, x to w, with a
// write mask and swizzles. iga64 has no text for
// it, so this spelling is opscope's own.
mov (8|M0) r3.xz:f r2<4>.wzyx:f {Align16}
