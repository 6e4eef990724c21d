; on gfx950
v_pk_add_f32 v[2:3], v[0:1], v[0:1] op_sel:[0,1]            ; finding: high half
v_pk_mul_f32 v[4:5], v[0:1], v[0:1] op_sel:[1,0]
v_pk_mul_f32 v[6:7], v[0:1], v[0:1] op_sel:[1,1]
v_pk_fma_f32 v[8:9], v[0:1], v[0:1], v[0:1] op_sel:[1,0,0]
v_pk_fma_f32 v[2:3], v[0:1], v[0:1], v[0:1] op_sel:[0,1,0]  ; finding: high half
v_pk_fma_f32 v[4:5], v[0:1], v[0:1], v[0:1] op_sel:[0,0,1]  ; finding: high half

; on gfx90a gfx942
v_pk_fma_f32 v[2:3], v[0:1], v[0:1], v[0:1] op_sel:[0,1,0]

; on gfx942 gfx950
s_mov_b64 s[8:9], s[4:5]
s_mov_b32 s10, 16
s_mov_b32 s11, 0x20000
s_mov_b32 s12, 0
buffer_store_dwordx4 v[4:7], off, s[8:11], s12
v_mov_b32 v5, 0                                             ; needs 1: has an SGPR offset

; on gfx942
v_mfma_f32_16x16x16_f16 v[4:7], v[0:1], v[0:1], v[4:7]
v_mfma_f32_16x16x16_f16 v[4:7], v[0:1], v[0:1], v[4:7]
v_mfma_f32_16x16x16_bf16 v[4:7], v[0:1], v[0:1], v[4:7]     ; needs 5: a different one

; on gfx950
v_mfma_f32_16x16x16_f16 v[4:7], v[0:1], v[0:1], v[4:7]
v_mfma_f32_16x16x16_bf16 v[4:7], v[0:1], v[0:1], v[4:7]     ; needs 6: a different one

; on gfx90a gfx942 gfx950
v_lshlrev_b64 v[2:3], v23, v[2:3]
v_lshlrev_b64 v[2:3], v31, v[2:3]                           ; finding: last VGPR

; on gfx942
v_cvt_f32_fp8_sdwa v2, v0 src0_sel:BYTE_0
v_cvt_f32_fp8 v3, v0                                        ; finding: without SDWA
v_cvt_f32_bf8_e64 v4, v0                                    ; finding: without SDWA

; on gfx908 gfx90a gfx942 gfx950
s_mov_b64 s[8:9], s[4:5]
s_load_dwordx2 s[8:9], s[8:9], 8
s_waitcnt 0
s_mov_b64 s[8:9], s[4:5]
s_load_dwordx2 s[8:9], s[8:9], 4                            ; finding: overwrites its address

; on gfx942:xnack-
s_mov_b64 s[8:9], s[4:5]
s_load_dwordx2 s[8:9], s[8:9], 4

; on gfx942 gfx950
s_mov_b32 s6, 8
scratch_load_dword v2, off, s6 offset:-4                    ; finding: negative constant

; on gfx908 gfx90a
s_add_u32 flat_scratch_lo, s6, s9
s_addc_u32 flat_scratch_hi, s7, 0
s_mov_b32 s6, 8
scratch_load_dword v2, off, s6 offset:-4                    ; finding: negative constant

; on gfx1100 gfx1101 gfx1102 gfx1103 gfx1150 gfx1151 gfx1152 gfx1153
v_dual_mul_f32 v2, v4, v7 :: v_dual_mul_f32 v3, v5, v8
v_dual_mul_f32 v2, v4, v7 :: v_dual_mul_f32 v3, v6, v8      ; finding: one parity
v_dual_mul_f32 v2, v4, v7 :: v_dual_mul_f32 v3, v5, v9      ; finding: one parity

; on gfx1151
v_mad_u64_u32 v[2:3], null, v2, v4, 0
s_trap 2                                                    ; fault: trap 2

; on gfx1100 gfx1101 gfx1102 gfx1103
v_mad_u64_u32 v[2:3], null, v2, v4, 0                       ; finding: multiply-add overwrites
s_clause 31
s_trap 2                                                    ; finding: a trap does nothing

; on gfx1100
s_trap 2
s_mov_b32 m0, 0x400
s_sendmsg sendmsg(MSG_INTERRUPT)                            ; fault: trap 2

; on gfx1100 gfx1101 gfx1102 gfx1103 gfx1150 gfx1151 gfx1152 gfx1153
v_mov_b32 v2, 3
s_mov_b32 s6, 4
scratch_load_u8 v3, v2, s6
scratch_load_u8 v4, v2, s6 offset:1                         ; finding: carries

; on gfx1100 gfx1101 gfx1102 gfx1103 gfx1150 gfx1151 gfx1152 gfx1153 gfx1200 gfx1201
s_clause 32                                                 ; finding: more than 32
ds_load_u16_d16 v2, v1
ds_load_u16_d16_hi v2, v1 offset:2
ds_load_u16_d16 v3, v1
ds_store_b16_d16_hi v1, v3
v_mov_b16 v3.h, 0                                           ; finding: the other is pending
ds_load_u16_d16 v4, v1
global_load_d16_hi_b16 v4, v1, s[4:5]                       ; finding: the other is pending
ds_load_u16_d16 v5, v1
ds_load_u16_d16 v5, v1                                      ; finding: overwritten while pending
