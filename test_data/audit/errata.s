; on gfx950
v_pk_add_f32 v[2:3], v[0:1], v[0:1] op_sel:[0,1]            ; packed-f32-op-sel
v_pk_mul_f32 v[4:5], v[0:1], v[0:1] op_sel:[1,1]
v_pk_fma_f32 v[8:9], v[0:1], v[0:1], v[0:1] op_sel:[1,0,0]
v_pk_fma_f32 v[4:5], v[0:1], v[0:1], v[0:1] op_sel:[0,0,1]  ; packed-f32-op-sel

; on gfx90a gfx942
v_pk_fma_f32 v[2:3], v[0:1], v[0:1], v[0:1] op_sel:[0,1,0]

; on gfx942 gfx950
buffer_store_dwordx4 v[4:7], off, s[8:11], s12
v_mov_b32 v5, 0                                             ; needs 1: buffer-store-data

v_mfma_f32_16x16x16_f16 v[4:7], v[0:1], v[0:1], v[4:7]
v_mfma_f32_16x16x16_bf16 v[4:7], v[0:1], v[0:1], v[4:7]     ; needs 5: mixed-mfma-chain

; The kernels here have 64 VGPRs.
v_lshlrev_b64 v[2:3], v23, v[2:3]
v_lshlrev_b64 v[2:3], v63, v[2:3]                           ; shift64-amount

; called
s_waitcnt 0
v_lshlrev_b64 v[2:3], v7, v[2:3]                            ; shift64-amount
s_setpc_b64 s[30:31]

v_cvt_f32_fp8_sdwa v2, v0 src0_sel:BYTE_0
v_cvt_f32_fp8 v3, v0                                        ; fp8-vop1

s_load_dwordx2 s[8:9], s[8:9], 8
s_waitcnt 0
s_load_dwordx2 s[8:9], s[8:9], 4                            ; scalar-load-replay

scratch_load_dword v2, off, s6 offset:-4                    ; negative-scratch-offset

; on gfx1100
v_dual_mul_f32 v2, v4, v7 :: v_dual_mul_f32 v3, v5, v8
v_dual_mul_f32 v2, v4, v7 :: v_dual_mul_f32 v3, v6, v8      ; dual-source-parity
v_mad_u64_u32 v[2:3], null, v2, v4, 0                       ; mad64-overlap
s_clause 31
s_clause 32                                                 ; long-clause
s_trap 2                                                    ; ignored-trap

; on gfx1100
s_trap 2
s_mov_b32 m0, 0x400
s_sendmsg sendmsg(MSG_INTERRUPT)

; on gfx1100
v_mov_b32 v2, 3
scratch_load_u8 v3, v2, s6
scratch_load_u8 v4, v2, s6 offset:1                         ; scratch-swizzle-carry

; on gfx1100
; with few SGPRs
s_endpgm                                                    ; few-initial-sgprs

; on gfx1100 gfx1201
ds_load_u16_d16 v2, v1
ds_load_u16_d16_hi v2, v1 offset:2
ds_load_u16_d16 v3, v1
ds_store_b16_d16_hi v1, v3
v_mov_b16 v3.h, 0                                           ; half-load-writes-whole
