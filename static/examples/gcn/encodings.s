; One instruction, two sizes. The 32-bit form has
; no room for a modifier or a scalar second
; source, so these take the 64-bit one.
v_mul_f32 v0, s0, v1
v_mul_f32 v0, v1, s0
v_mul_f32 v0, -|v1|, v2 clamp
