; Carries and overflow.
s_add_u32 s6, -1, 2                 ; s6 = 1; src_scc = 1
s_addc_u32 s6, 3, 4                 ; s6 = 8; src_scc = 0
s_sub_u32 s6, 1, 2                  ; s6 = -1; src_scc = 1
s_subb_u32 s6, 2, 2                 ; s6 = -1; src_scc = 1
s_add_i32 s6, -1, 2                 ; s6 = 1; src_scc = 0
s_add_i32 s6, 0x7fffffff, 1         ; src_scc = 1
s_lshl2_add_u32 s6, 0x40000001, 1   ; s6 = 5; src_scc = 1
s_mul_hi_i32 s6, -2, 3              ; s6 = -1
s_absdiff_i32 s6, -2, 3             ; s6 = 5

; Sixteen-bit constants.
s_movk_i32 s6, 0x8000               ; s6 = -32768
s_addk_i32 s6, 0xffff               ; s6 = -32769
s_cmpk_lt_i32 s6, 0x8000            ; src_scc = 1
s_cmpk_lt_u32 s6, 0x8000            ; src_scc = 0

; Fields and searches. SCC tests the result at the destination's width.
s_lshl_b32 s6, 2, 31                ; s6 = 0; src_scc = 0
s_bfe_i32 s6, -8, 0x30001           ; s6 = -4
s_bfe_u32 s6, -8, 0x200004          ; s6 = 0x0fffffff
s_bfe_i32 s6, -8, 1                 ; s6 = 0
s_bfm_b64 s[6:7], 8, 28             ; s6 = 0xf0000000; s7 = 15
s_ff1_i32_b64 s8, s[6:7]            ; s8 = 28
s_flbit_i32_b64 s8, s[6:7]          ; s8 = 28
s_quadmask_b64 s[8:9], s[6:7]       ; s8 = 0x180
s_flbit_i32 s8, -16                 ; s8 = 28
s_ff0_i32_b32 s8, -1                ; s8 = -1
s_wqm_b32 s8, 0x102                 ; s8 = 0xf0f
s_bitreplicate_b64_b32 s[8:9], 5    ; s8 = 0x33

; A literal is zero-extended to 64 bits, and an inline constant sign-extended.
s_mov_b64 s[6:7], 0x80000000        ; s7 = 0
s_mov_b64 s[6:7], -2                ; s7 = -1

; An aperture is in the high half.
s_mov_b64 s[6:7], src_shared_base   ; s6 = 0; s7 = 0x10000

; EXEC.
s_and_saveexec_b64 s[6:7], 6        ; s6 = -1; src_scc = 1
s_andn2_saveexec_b64 s[6:7], 3      ; s6 = 6
s_mov_b32 s8, exec_lo               ; s8 = 1

; A loop, and a call.
s_mov_b32 s6, 0
s_add_u32 s6, s6, 3
s_cmp_lt_u32 s6, 10
s_cbranch_scc1 -3                   ; s6 = 12
s_call_b64 s[8:9], 1
s_branch 2
s_mov_b32 s6, 7
s_setpc_b64 s[8:9]                  ; s6 = 7

; Relative addressing.
s_mov_b32 m0, 2
s_mov_b32 s8, 40
s_movrels_b32 s10, s6               ; s10 = 40
s_movreld_b32 s7, 41                ; s9 = 41
s_set_gpr_idx_on 3, gpr_idx(DST)
v_mov_b32 v2, v0
s_set_gpr_idx_mode gpr_idx(SRC0)
v_add_u32 v6, v2, v1
s_set_gpr_idx_off                   ; v5 = 0, 1, 2; v6 = 0, 5, 10
