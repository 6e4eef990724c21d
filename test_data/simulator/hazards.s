; on gfx942 gfx950
v_readfirstlane_b32 s6, v0
scratch_load_dword v2, off, s6              ; needs 5: vector memory reads an SGPR

; on gfx908 gfx90a gfx942 gfx950
v_cmpx_gt_u32 vcc, 8, v0
global_load_dword v2, v1, s[4:5]            ; needs 5: vector memory reads an SGPR or EXEC

; on gfx908 gfx90a gfx942 gfx950
v_readfirstlane_b32 s6, v0
v_readlane_b32 s7, v1, s6                   ; needs 4: a lane is selected

; on gfx908 gfx90a gfx942 gfx950
v_cmp_eq_u32 vcc, 0, v0
v_div_fmas_f32 v2, v0, v0, v0               ; needs 4: v_div_fmas

; on gfx942 gfx950
v_add_co_u32 v2, vcc, v0, v0
v_addc_co_u32 v3, vcc, v0, v0, vcc          ; needs 2: a VALU reads an SGPR

; on gfx942 gfx950
v_cmpx_gt_u32 vcc, 8, v0
v_writelane_b32 v2, 0, 0                    ; needs 4: after a VALU wrote EXEC

; on gfx942 gfx950
v_mov_b32 v2, 0
v_readfirstlane_b32 s6, v2                  ; needs 1: a lane is read from a VGPR

; on gfx908 gfx90a gfx942 gfx950
v_mov_b32 v2, 0
v_mov_b32_dpp v3, v2 row_shr:1 row_mask:0xf bank_mask:0xf ; needs 2: DPP instruction reads

; on gfx908 gfx90a gfx942 gfx950
; The old destination counts as a source.
v_mov_b32 v2, 0
v_mov_b32_dpp v2, v0 row_shr:1 row_mask:0xf bank_mask:0xf ; needs 2: DPP instruction reads

; on gfx908 gfx90a gfx942 gfx950
v_cmpx_gt_u32 vcc, 8, v0
v_mov_b32_dpp v2, v0 row_shr:1 row_mask:0xf bank_mask:0xf ; needs 5: DPP instruction follows

; on gfx942 gfx950
v_rcp_f32 v2, v0
v_exp_f32 v3, v2
v_mov_b32 v4, v3                            ; needs 1: transcendental

; on gfx942 gfx950
v_mov_b32_sdwa v2, v0 dst_sel:WORD_1 dst_unused:UNUSED_PAD src0_sel:DWORD
v_mov_b32 v3, v2                            ; needs 1: partial

; on gfx942 gfx950
v_mad_u16 v2, v0, v0, v0 op_sel:[0,0,0,1]
v_mov_b32 v2, 0                             ; needs 1: partial

; on gfx942 gfx950
v_cvt_sr_fp8_f32 v2, v0, v0 op_sel:[0,0,1,0]
v_mov_b32 v3, v2                            ; needs 1: partial

; on gfx942 gfx950
v_fma_mixhi_f16 v2, v0, v0, v0
v_mov_b32 v3, v2                            ; needs 1: partial

; on gfx942 gfx950
v_pk_add_u16 v2, v0, v0
v_mov_b32 v3, v2

; on gfx942 gfx950
global_store_dwordx3 v1, v[2:4], s[4:5]
v_mov_b32 v4, 0                             ; needs 2: more than 64 bits

; on gfx90a gfx942 gfx950
v_dot4c_i32_i8 v2, v0, v0
ds_write_b32 v1, v2                         ; needs 3: dot product is read

; on gfx90a gfx942 gfx950
v_dot4c_i32_i8 v2, v0, v0
v_dot4c_i32_i8 v3, v2, v0                   ; needs 3: dot product is read

; on gfx90a gfx942 gfx950
v_dot4c_i32_i8 v2, v0, v0
v_dot4c_i32_i8 v2, v0, v0
v_dot2c_i32_i16 v2, v0, v0                  ; needs 3: another opcode

; on gfx90a gfx942 gfx950
v_dot4c_i32_i8 v2, v0, v0
v_mov_b32 v2, 0                             ; needs 3: another opcode

; on gfx908 gfx90a gfx942 gfx950
s_mov_b32 m0, 0
s_movrels_b32 s6, s4                        ; needs 1: M0

; on gfx908 gfx90a gfx942 gfx950
s_mov_b32 m0, 0
s_sendmsg sendmsg(MSG_INTERRUPT)            ; needs 1: M0

; on gfx908 gfx90a gfx942 gfx950
s_mov_b32 m0, 0
ds_read_addtid_b32 v2                       ; needs 1: M0

; on gfx942 gfx950
s_mov_b32 m0, 0
global_load_lds_dword v1, s[4:5]            ; needs 1: M0

; on gfx908 gfx90a gfx942 gfx950
s_setreg_imm32_b32 hwreg(HW_REG_MODE, 0, 2), 0
s_getreg_b32 s6, hwreg(HW_REG_MODE, 4, 2)   ; needs 2: s_setreg

; on gfx908 gfx90a gfx942 gfx950
; Clauses. A lone load may overwrite its own address.
global_load_dword v2, v1, s[4:5]
global_store_dword v1, v0, s[4:5]           ; needs 1: a store joins a clause

; on gfx908 gfx90a gfx942 gfx950
global_load_dword v2, v1, s[4:5]
global_load_dword v1, v1, s[4:5]            ; needs 1: overwrites a register that it reads

; on gfx908 gfx90a gfx942 gfx950
s_load_dword s6, s[4:5], 0
s_load_dword s4, s[4:5], 4                  ; needs 1: overwrites a register that it reads

; on gfx942 gfx950
; A taken branch gives one wait state, and what it skips gives none.
v_cmp_eq_u32 vcc, 0, v0
s_branch 1
s_nop 7
v_cndmask_b32 v2, v0, v1, vcc               ; finding: with 1 of 2 wait states

; on gfx908 gfx90a gfx942 gfx950
s_mov_b32 vcc_lo, 0
s_cbranch_vccz 0                            ; finding: half of it
s_mov_b64 vcc, vcc
s_cbranch_vccz 0

; on gfx908 gfx90a gfx942 gfx950
global_store_dword v1, v0, s[4:5]
s_waitcnt 0
s_load_dword s6, s[4:5], 0                  ; finding: its cache may be stale
s_dcache_inv
s_load_dword s7, s[4:5], 0

; on gfx942 gfx950
; These need no padding.
v_readfirstlane_b32 s6, v0
s_load_dword s7, s[0:1], s6
s_mov_b64 exec, -1
v_mov_b32_dpp v2, v0 row_shr:1 row_mask:0xf bank_mask:0xf
v_rcp_f32 v3, v0
global_store_dwordx2 v1, v[2:3], s[4:5]
v_mov_b32 v2, 0
