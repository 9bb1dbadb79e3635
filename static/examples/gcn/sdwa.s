; SDWA picks a byte or a half out of a register,
; which saves a shift and a mask.
v_cvt_f32_u32 v1, v0 src0_sel:BYTE_2
v_add_u32 v2, sext(v0), v2 src0_sel:WORD_1
v_mov_b32 v3, v0 dst_sel:BYTE_3
