; on gfx1100
v_mov_b32 v2, 0x11112222
v_add_nc_u16 v2.h, v2.l, 1 ; v2 = 0x2223_2222
v_mov_b16 v2.l, v2.h ; v2 = 0x2223_2223
v_mov_b32 v3, 0x40003c00
v_fmac_f16 v3.h, v3.l, v3.h ; v3 = 0x4400_3c00
v_swap_b16 v3.l, v2.h ; v2 = 0x3c00_2223; v3 = 0x4400_2223
global_load_d16_hi_b16 v3, v1, s[4:5] ; v3 = 0x64_2223

; on gfx1100
v_mov_b32 v2, 7
v_mov_b32 v3, v0
v_dual_mov_b32 v2, v3 :: v_dual_mov_b32 v3, v2 ; v2 = 0, 1; v3 = 7, 7
v_cmp_eq_u32 vcc_lo, 1, v0
v_dual_cndmask_b32 v4, 5, v3 :: v_dual_add_nc_u32 v5, 0x100, v0 ; v4 = 5, 7; v5 = 0x100, 0x101

; on gfx1100
s_mov_b32 vcc_hi, 1
v_cmp_eq_u32 vcc_lo, 40, v0 ; vcc_lo = 0; vcc_hi = 1
v_add_co_u32 v2, null, -1, v0 ; v2 = -1, 0
s_and_b32 null, 1, 1 ; src_scc = 1
v_cmpx_gt_u32 2, v0 ; s20 = 3; vcc_lo = 0

; on gfx1100
v_mov_b32 v2, v0 row_xmask:3 ; v2 = 3, 2, 1, 0, 7
v_mov_b32 v2, v0 dpp8:[7,7,0,1,2,3,4,5] ; v2 = 7, 7, 0, 1, 2, 3, 4, 5, 15
v_permlanex16_b32 v2, v0, 0x21, 0 ; v2 = 17, 18, 16; v2@16 = 1, 2, 0
s_mov_b32 m0, 1
v_movrels_b32 v2, v0 ; v2 = 0, 4, 8
ds_store_b32 v1, v0
v_mov_b32 v3, 1
v_mov_b32 v4, 9
ds_cmpstore_b32 v1, v4, v3
ds_load_b32 v2, v1 ; v2 = 0, 9, 2

; on gfx1100
v_mov_b32 v2, 7
s_mov_b32 exec_lo, 1
v_permlanex16_b32 v2, v0, -1, -1 ; v2 = 7
v_permlanex16_b32 v2, v0, -1, -1 op_sel:[0,1] ; v2 = 0
v_permlanex16_b32 v2, v0, -1, -1 op_sel:[1,0] ; v2 = 31

; on gfx1100:wavefrontsize64+
v_mov_b32 v2, 4
ds_bpermute_b32 v3, v2, v0 ; v3@31 = 1, 33
v_permlane64_b32 v3, v0 ; v3@31 = 63, 0

; on gfx1100
global_load_b32 v2, v1, s[4:5]
global_store_b32 v1, v0, s[4:5]
s_waitcnt vmcnt(1)
v_mov_b32 v3, v2 ; finding: pending on vmcnt

; on gfx1100
v_rcp_f32 v2, v0
s_nop 15
v_mov_b32 v3, v2 ; finding: result of a transcendental
s_waitcnt_depctr depctr_va_vdst(0)
v_mov_b32 v3, v2

; on gfx1100
v_cmpx_eq_u32 v0, v0
v_nop
v_permlane16_b32 v2, v0, 0, 0 ; finding: directly after v_cmpx
v_permlane16_b32 v2, v0, 0, 0

; on gfx1100:wavefrontsize64+
v_mov_b32 v2, 0
s_mov_b64 exec, -1
v_mov_b32 v3, 0
v_add_f32 v4, v2, v3 ; finding: either side of a change to EXEC

; on gfx1100:wavefrontsize64+
v_cndmask_b32 v2, 0, 1, s[8:9]
s_mov_b64 s[8:9], 0
s_mov_b32 s10, s8 ; finding: overwritten while in use
s_waitcnt_depctr depctr_sa_sdst(0)
s_mov_b32 s10, s8

; on gfx1151
; RDNA 3.5 interlocks transcendental results, and has scalar floats.
v_rcp_f32 v2, v0
v_mov_b32 v3, v2
s_add_f32 s6, 1.0, 2.0 ; s6 = 3.0

; on gfx11-generic
v_rcp_f32 v2, v0
v_mov_b32 v3, v2 ; finding: result of a transcendental
