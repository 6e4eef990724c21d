; on gfx908
; AGPRs are a file of their own, as large as that of the VGPRs.
v_accvgpr_write_b32 a31, v0
s_nop 2
v_accvgpr_read_b32 v2, a31 ; v2 = 0, 1, 2

; on gfx908
v_accvgpr_write_b32 a32, 0 ; fault: a32

; on gfx908
v_mov_b32 v2, 0
v_accvgpr_write_b32 a0, v2 ; needs 2: the matrix unit reads a VGPR

; on gfx908
v_dot4c_i32_i8 v2, v0, v0
v_mfma_f32_4x4x1f32 a[0:3], v2, v0, a[0:3] ; needs 2: the matrix unit reads a VGPR

; on gfx908
v_cmpx_gt_u32 vcc, 8, v0
v_accvgpr_write_b32 a0, 0 ; needs 4: an AGPR is written after

; on gfx908
v_cmpx_gt_u32 vcc, 8, v0
v_mfma_f32_4x4x1f32 a[0:3], v0, v0, a[0:3] ; needs 4: a matrix operation follows

; on gfx908
v_accvgpr_write_b32 a0, 0
v_accvgpr_read_b32 v2, a0 ; needs 3: just written is read

; on gfx908
v_accvgpr_write_b32 a4, 0
v_mfma_f32_4x4x1f32 a[0:3], v0, a4, a[0:3] ; needs 3: just written is read

; on gfx908
v_accvgpr_write_b32 a3, 0
v_mfma_f32_4x4x1f32 a[0:3], v0, v0, a[0:3] ; needs 1: accumulates on an AGPR

; on gfx908
v_accvgpr_read_b32 v2, a0
ds_write_b32 v1, v2 ; needs 2: just taken from an AGPR

; on gfx908
v_mov_b32 v2, 0
v_accvgpr_write_b32 a0, 0
global_store_dword v1, v2, s[4:5] ; needs 1: just before an AGPR was moved

; on gfx908
v_mfma_f32_16x16x4f32 a[0:3], v0, v0, a[4:7]
v_accvgpr_write_b32 a4, 0 ; needs 5: accumulator of a matrix operation is overwritten

; on gfx908
; A dot product's result is interlocked.
v_dot4c_i32_i8 v2, v0, v0
ds_write_b32 v1, v2

; on gfx908
global_store_dword v1, v0, s[4:5]
s_barrier ; finding: a barrier is entered
s_waitcnt vmcnt(0)
s_barrier

; on gfx908:xnack-
global_store_dword v1, v0, s[4:5]
s_barrier

; on gfx90a
global_store_dword v1, v0, s[4:5]
s_barrier
