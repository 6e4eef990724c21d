; on gfx900 gfx908 gfx90a gfx942
v_readfirstlane_b32 s4, v0
global_load_dword v2, v1, s[4:5]            ; needs 5: valu-sgpr-vmem

; on gfx90a gfx942
v_cmpx_gt_u32 vcc, 8, v0
global_load_dword v2, v1, s[4:5]            ; needs 5: valu-sgpr-vmem

; The shorter of two paths counts.
v_readfirstlane_b32 s4, v0
s_cbranch_scc1 .Ljoin
s_nop 7
.Ljoin:
global_load_dword v2, v1, s[4:5]            ; needs 4: valu-sgpr-vmem

; So does the way round a loop.
.Lloop:
v_cndmask_b32 v2, v0, v1, vcc               ; valu-sgpr-mask
v_cmp_eq_u32 vcc, 0, v0
s_cbranch_scc1 .Lloop

v_readfirstlane_b32 s6, v0
v_add_u32 v2, s6, v0                        ; needs 2: valu-sgpr-valu

; on gfx900 gfx908 gfx90a
v_cmp_eq_u32 vcc, 0, v0
v_cndmask_b32 v2, v0, v1, vcc
v_rcp_f32 v2, v0
v_readfirstlane_b32 s6, v2

; on gfx900 gfx908 gfx90a gfx942
v_readfirstlane_b32 s6, v0
s_nop 1
v_readlane_b32 s7, v1, s6                   ; needs 2: valu-sgpr-lane-select

; on gfx900 gfx908 gfx90a
v_cmp_eq_u32 vcc, 0, v0
v_div_fmas_f32 v2, v0, v0, v0               ; needs 4: valu-vcc-div-fmas

v_cmpx_gt_u32 vcc, 8, v0
v_writelane_b32 v2, 0, 0                    ; needs 4: valu-exec-lanes

; on gfx90a gfx942
v_cmpx_gt_u32 vcc, 8, v0
v_mov_b32_dpp v2, v0 row_shr:1              ; needs 5: valu-exec-lanes

; on gfx90a gfx942
v_mov_b32 v2, 0
v_mov_b32_dpp v3, v2 row_shr:1              ; needs 2: vgpr-lanes

; The second source stays in its lane. The destination counts only where a lane may keep it.
v_mov_b32 v2, 0
v_mul_f32_dpp v2, v0, v2 quad_perm:[1,0,3,2]
v_mov_b32_dpp v2, v0 row_shr:1              ; needs 2: vgpr-lanes

v_mov_b32 v2, 0
v_readfirstlane_b32 s6, v2                  ; needs 1: vgpr-lanes

; on gfx950
v_mov_b32 v2, v0
v_permlane32_swap_b32 v2, v3                ; needs 2: vgpr-lanes

v_rcp_f32 v2, v0
v_exp_f32 v3, v2
v_mov_b32 v4, v3                            ; needs 1: trans-result

v_mad_u16 v2, v0, v0, v0 op_sel:[0,0,0,1]
v_mov_b32 v3, v2                            ; needs 1: partial-write
v_pk_add_u16 v2, v0, v0
v_mov_b32 v3, v2

global_store_dwordx3 v1, v[2:4], s[4:5]
v_mov_b32 v4, 0                             ; needs 2: wide-store-data

; on gfx900 gfx908 gfx90a
global_store_dwordx3 v1, v[2:4], s[4:5]
v_mov_b32 v4, 0                             ; needs 1: wide-store-data

; on gfx90a gfx942
v_dot4c_i32_i8 v2, v0, v0
v_dot4c_i32_i8 v2, v0, v0
ds_write_b32 v1, v2                         ; needs 3: dot-result

s_mov_b32 m0, 0
global_load_lds_dword v1, s[4:5]            ; needs 1: salu-m0
s_mov_b32 m0, 4
buffer_load_dword v1, s[4:7], 0 offen lds

s_setreg_imm32_b32 hwreg(HW_REG_MODE, 0, 2), 0
s_getreg_b32 s6, hwreg(HW_REG_MODE, 4, 2)   ; needs 2: setreg

s_mov_b32 vcc_lo, 0
s_cbranch_vccz 0                            ; stale-vccz
s_mov_b64 vcc, vcc
s_cbranch_vccz 0

global_load_dword v2, v1, s[4:5]
global_store_dword v1, v0, s[4:5]           ; needs 1: xnack-clause-store

s_load_dword s6, s[4:5], 0
s_load_dword s4, s[4:5], 4                  ; needs 1: xnack-clause-source

; on gfx942:xnack-
s_load_dword s6, s[4:5], 0
s_load_dword s4, s[4:5], 4
