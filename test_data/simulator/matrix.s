; on gfx90a gfx942 gfx950
; A[i][k] is lane 16k + i, B is all ones: row i sums to 4i + 96, and a lane holds four rows.
v_cvt_f32_u32 v2, v0
v_mov_b32 v3, 1.0
v_mfma_f32_16x16x4_f32 v[4:7], v2, v3, 0.5 ; needs 2: reads what a VALU wrote
s_nop 0 ; v4 = 96.5, 96.5; v5 = 100.5; v4@16 = 112.5; v7@63 = 156.5

; Sixteen blocks, and the same with block 1's A broadcast.
v_cvt_f32_u32 v2, v0
s_nop 1
v_mfma_f32_4x4x1_16b_f32 v[4:7], v2, v2, 0 ; v5 = 0.0, 1.0, 2.0, 3.0, 20.0, 25.0
v_mfma_f32_4x4x1_16b_f32 v[4:7], v2, v2, 0 cbsz:4 abid:1 ; v4 = 0.0, 4.0, 8.0, 12.0, 16.0

v_mov_b32 v2, 0xffffffff
v_mov_b32 v3, 0x02020202
s_nop 1
v_mfma_i32_16x16x32_i8 a[0:3], v[2:3], v[2:3], 1
v_accvgpr_read_b32 v4, a3 ; needs 7: result of a matrix operation is read
s_nop 0 ; v4 = 81

v_mov_b32 v2, 0x40404040
v_mov_b32 v3, v2
s_nop 1
v_mfma_f32_16x16x32_fp8_bf8 v[4:7], v[2:3], v[2:3], 0 ; v4 = 32.0

; on gfx950
v_mov_b32 v2, 0x40404040
v_mov_b32 v3, v2
s_nop 1
v_mfma_f32_16x16x32_fp8_bf8 v[4:7], v[2:3], v[2:3], 0 ; v4 = 128.0

v_mfma_f32_32x32x8_f16 v[4:19], v[2:3], v[2:3], 0
v_mov_b32 v4, 0 ; needs 11: result of a matrix operation is overwritten

v_mfma_f32_16x16x16_f16 v[4:7], v[2:3], v[2:3], v[8:11]
v_mov_b32 v8, 0 ; needs 3: accumulator of a matrix operation is overwritten

v_mfma_f32_16x16x16_f16 v[4:7], v[2:3], v[2:3], 0
v_mfma_f32_16x16x16_f16 v[4:7], v[2:3], v[2:3], v[4:7]
v_mfma_f32_16x16x16_f16 v[12:15], v[2:3], v[2:3], v[6:9] ; needs 5: accumulates on another

v_mfma_f64_4x4x4_4b_f64 v[4:5], v[2:3], v[2:3], 0
ds_write_b32 v1, v4 ; needs 9: result of a matrix operation is read

; on gfx90a gfx942 gfx950
v_mfma_f64_4x4x4_4b_f64 v[4:5], v[2:3], v[2:3], 0
v_fma_f64 v[6:7], 0, 0, 0 ; needs 2: f64 FMA

; on gfx90a gfx942 gfx950
v_cmpx_eq_u32 vcc, v0, v0
v_mfma_f32_4x4x1_16b_f32 v[4:7], v2, v2, 0 ; needs 4: wrote EXEC

; on gfx90a
v_mfma_f32_16x16x16f16 v[4:7], v[2:3], v[2:3], 0
v_mov_b32 v8, v4 ; needs 11: result of a matrix operation is read

; on gfx90a
v_mov_b32 v8, 0
v_mfma_f64_4x4x4f64 v[4:5], v[2:3], v[2:3], 0
ds_write_b32 v1, v8 ; needs 1: just before an f64 matrix operation

; on gfx950
v_mfma_f32_16x16x32_f16 v[4:7], v[8:11], v[8:11], 0
v_mov_b32 v2, v4 ; needs 8: result of a matrix operation is read

; on gfx1100
; Row i of A starts with i and B with -1; a register holds two rows.
v_and_b32 v2, 15, v0
v_mov_b32 v3, 0
v_mov_b32 v4, 15
v_mov_b32 v5, 0
v_wmma_i32_16x16x16_iu4 v[8:15], v[2:3], v[4:5], 0 neg_lo:[0,1,0] ; v9 = -2; v9@16 = -3

; on gfx1100:wavefrontsize64+
v_and_b32 v2, 15, v0
v_mov_b32 v3, 0
v_mov_b32 v4, 15
v_mov_b32 v5, 0
v_wmma_i32_16x16x16_iu4 v[8:11], v[2:3], v[4:5], 0 ; v9 = 60; v9@48 = 105

; on gfx1100
v_wmma_f32_16x16x16_f16 v[8:15], v[16:23], v[16:23], 0
v_wmma_f32_16x16x16_f16 v[8:15], v[16:23], v[16:23], v[8:15]
v_wmma_f32_16x16x16_f16 v[32:39], v[8:15], v[16:23], 0 ; finding: WMMA multiplies
v_nop
v_wmma_f32_16x16x16_f16 v[8:15], v[32:39], v[16:23], 0

; A holds 1 and 2 in each lane, and B's elements are 0, 1, 2, 3. The sets of indices are 0, 3 and 1, 2.
v_mov_b64 v[4:5], 0
v_mov_b64 v[6:7], 0
v_mov_b32 v2, 0x40003c00
v_mov_b32 v3, 0
v_mov_b32 v8, 0x3c000000
v_mov_b32 v9, 0x42004000
v_mov_b64 v[10:11], 0
v_mov_b32 v12, 0x090c
s_nop 1
v_smfmac_f32_16x16x32_f16 v[4:7], v[2:3], v[8:11], v12 ; v4 = 24.0
v_smfmac_f32_16x16x32_f16 v[4:7], v[2:3], v[8:11], v12 abid:1 ; v4 = 44.0

; on gfx950
; A is all 1.5 in fp4 and B all 2 in fp8. Lanes 16 to 31 scale their quarter of A by 4.
v_mov_b32 v2, 0x33333333
v_mov_b32 v3, v2
v_mov_b64 v[4:5], v[2:3]
v_mov_b32 v8, 0x40404040
v_mov_b32 v9, v8
v_mov_b64 v[10:11], v[8:9]
v_mov_b64 v[12:13], v[8:9]
v_mov_b64 v[14:15], v[8:9]
v_mov_b32 v6, 0x7e7f00
v_mov_b32 v7, v6
s_mov_b64 exec, 0xffff0000
v_mov_b32 v6, 0x8100
s_mov_b64 exec, -1
s_nop 1
v_mfma_f32_16x16x128_f8f6f4 v[16:19], v[2:5], v[8:15], 0 cbsz:4 ; v16 = 384.0
v_mfma_scale_f32_16x16x128_f8f6f4 v[16:19], v[2:5], v[8:15], 0, v6, v7 op_sel:[1,0,0] op_sel_hi:[0,1,0] cbsz:4 ; v16 = 336.0

; on gfx950
v_mfma_f32_16x16x128_f8f6f4 v[16:19], v[2:5], v[8:13], 0 cbsz:4 blgp:2
v_mov_b32 v2, v16 ; needs 8: result of a matrix operation is read
