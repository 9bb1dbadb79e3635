; VOP3P works on both halves of a register.
; op_sel swaps the halves of the second source.
v_pk_fma_f16 v0, v1, v2, v3
v_pk_add_f16 v0, v1, v2 op_sel:[0,1] op_sel_hi:[1,0]
v_dot4_i32_i8 v0, v1, v2, v0
