; on gfx1201
s_mov_b32 s6, 3.0
s_add_f32 s7, s6, 0.5 ; s7 = 3.5
s_fmac_f32 s7, s6, 2.0 ; s7 = 9.5
s_fmamk_f32 s7, s6, 0x41200000, 1.0 ; s7 = 31.0
s_cmp_nlt_f32 s7, s6 ; src_scc = 1
s_cvt_pk_rtz_f16_f32 s8, 1.0, s6 ; s8 = 0x4200_3c00
s_cvt_hi_f32_f16 s9, s8 ; s9 = 3.0
s_mul_f16 s9, s8, 2.0 ; s9 = 0x4000
s_cvt_i32_f32 s9, -4.0 ; s9 = -4
v_s_rcp_f32 s9, -|2.0| ; s9 = -0.5

; on gfx1201
s_mov_b64 s[6:7], -1
s_add_nc_u64 s[8:9], s[6:7], 2 ; s8 = 1; s9 = 0
s_mul_u64 s[8:9], s[6:7], 3 ; s8 = -3; s9 = -1
s_load_u8 s6, s[4:5], 4 ; s6 = 101
s_load_i8 s6, s[4:5], 0x70 ; s6 = -128
s_load_b96 s[8:10], s[4:5], 4 ; s10 = 103
s_mov_b32 s6, ttmp9 ; s6 = 0

; on gfx1201
; Signalling NaNs lose to numbers, except in the operations that propagate every NaN.
v_mov_b32 v2, 0x7f800001
v_max_num_f32 v3, v2, v2 ; v3 = 0x7fc0_0001
v_min_num_f32 v3, 1.0, v2 ; v3 = 1.0
v_minimum_f32 v3, 1.0, v2 ; v3 = 0x7fc0_0001
v_add_f32 v3, v2, v2 clamp ; v3 = 0

; on gfx1201
v_mov_b32 v2, 0x48403830
v_cvt_f32_fp8 v3, v2 byte_sel:1 ; v3 = 1.0
v_cvt_f32_fp8 v3, v2 byte_sel:2 ; v3 = 2.0
v_cvt_pk_f32_fp8 v[4:5], v2.h ; v4 = 2.0; v5 = 4.0
v_dot4_f32_fp8_fp8 v3, v2, v2, 1.0 ; v3 = 22.25
v_cvt_pk_fp8_f32 v2, 1.0, 0.5 op_sel:[0,0,1] ; v2 = 0x3038_3830

; on gfx1201
v_xor_b32 v3, 1, v0
v_permlanex16_var_b32 v2, v0, v3 ; v2 = 17, 16, 19
ds_store_b32 v1, v0
v_mov_b32 v3, 2
ds_cond_sub_u32 v1, v3
ds_load_b32 v2, v1 ; v2 = 0, 1, 0, 1
s_mov_b32 s6, -4
v_mov_b32 v3, 8
scratch_store_b32 v3, v0, s6
scratch_load_b32 v2, off, off offset:4 ; v2 = 0, 1, 2

; on gfx1201:wavefrontsize64+
v_mov_b32 v2, 4
ds_bpermute_b32 v3, v2, v0 ; v3@31 = 1, 1

; on gfx1201
; Row i of A starts with i and B with -1; each half of the wave holds eight rows.
v_and_b32 v2, 15, v0
v_mov_b32 v3, 15
v_wmma_i32_16x16x16_iu4 v[8:15], v2, v3, 0 neg_lo:[0,1,0] ; v9 = -2; v9@16 = -18

; on gfx1201:wavefrontsize64+
v_and_b32 v2, 15, v0
v_mov_b32 v3, 15
v_wmma_i32_16x16x16_iu4 v[8:11], v2, v3, 0 ; v9 = 30; v9@16 = 270; v9@32 = 150

; on gfx1201
s_barrier_signal -1
s_barrier_wait -1
s_barrier_wait -1 ; fault: do not alternate

; on gfx1201
; Scalar memory leaves LDS in order, and an invalidation counts as a load.
ds_load_b32 v2, v1
s_load_b32 s6, s[4:5], 0
ds_load_b32 v3, v1
global_load_b32 v5, v1, s[4:5]
global_inv scope:SCOPE_SE
s_wait_loadcnt_dscnt 0x101
v_add_nc_u32 v4, v2, v5
v_mov_b32 v4, v3 ; finding: pending on dscnt
s_mov_b32 s7, s6 ; finding: pending on kmcnt
s_wait_kmcnt 0
s_mov_b32 s7, s6

; on gfx1201
global_load_b32 v2, v1, s[4:5]
global_load_b32 v2, v1, s[4:5] ; finding: overwritten while pending on loadcnt

; on gfx1201
; A pair is at risk only once a VALU has read one of its registers.
s_mov_b32 s7, 0
v_mov_b32 v2, s7
s_mov_b32 s6, 0
s_mov_b32 s8, s6 ; finding: read before sa_sdst(0)
s_wait_alu depctr_sa_sdst(0)
s_mov_b32 s8, s6
s_mov_b32 s6, 0
s_load_b32 s9, s[4:5], 0
v_mov_b32 v2, s6

; on gfx1201
v_mov_b32 v2, s6
v_readfirstlane_b32 s6, v0
v_mov_b32 v2, s6 ; finding: read before va_sdst(0)
s_wait_alu depctr_va_sdst(0)
v_readfirstlane_b32 s6, v0
s_mov_b32 s8, s6
v_mov_b32 v2, s6

; on gfx1201
v_cndmask_b32 v2, 0, v0, vcc_lo
v_cmp_eq_u32 vcc_lo, 0, v0
v_cndmask_b32 v2, 0, v0, vcc_lo ; finding: read before va_vcc(0)
s_wait_alu depctr_va_vcc(0)
v_cndmask_b32 v2, 0, v0, vcc_lo

; on gfx1201
v_rcp_f32 v2, v0
v_mov_b32 v3, v2
v_cmpx_eq_u32 v0, v0
v_permlane16_var_b32 v2, v0, v0 ; finding: directly after v_cmpx
v_wmma_f32_16x16x16_f16 v[8:15], v[16:19], v[16:19], 0
v_wmma_f32_16x16x16_f16 v[32:39], v[8:11], v[16:19], 0 ; finding: WMMA multiplies
