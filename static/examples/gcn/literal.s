; A few constants have a source code of their
; own: 242 is 1.0. Any other is code 255, and
; takes a second word.
v_add_f32 v0, 1.0, v1
v_add_f32 v0, 3.14159, v1
v_add_f32 v0, lit(1.0), v1
