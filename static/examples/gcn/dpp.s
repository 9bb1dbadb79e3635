; DPP reads a source from another lane. Four
; steps give each row of 16 its running sums.
; s_nop gives each result time to be written.
v_add_f32 v0, v0, v0 row_shr:1 bound_ctrl:1
s_nop 1
v_add_f32 v0, v0, v0 row_shr:2 bound_ctrl:1
s_nop 1
v_add_f32 v0, v0, v0 row_shr:4 bound_ctrl:1
s_nop 1
v_add_f32 v0, v0, v0 row_shr:8 bound_ctrl:1
