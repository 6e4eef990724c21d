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

v_mfma_f64_4x4x4_4b_f64 v[4:5], v[2:3], v[2:3], 0
v_fma_f64 v[6:7], 0, 0, 0 ; needs 2: f64 FMA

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
