; A load does not stop the wavefront. s_waitcnt
; does, until at most so many are unfinished.
global_load_dword v2, v[0:1], off
global_load_dword v3, v[0:1], off offset:4
s_waitcnt vmcnt(1)
v_mul_f32 v2, v2, v2
s_waitcnt vmcnt(0)
v_mac_f32 v2, v3, v3
