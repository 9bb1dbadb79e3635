; Lanes do not branch. An `if` turns some off in
; exec, and jumps only when none is left.
    v_cmp_lt_f32 vcc, 0, v0
    s_and_saveexec_b64 s[0:1], vcc
    s_cbranch_execz done
    v_sqrt_f32 v0, v0
done:
    s_or_b64 exec, exec, s[0:1]
    s_endpgm
