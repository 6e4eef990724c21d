; on gfx90a gfx942
v_mov_b32 v3, 1.0
v_mfma_f32_16x16x4_f32 v[4:7], v2, v3, 0.5              ; needs 2: mfma-source

v_mfma_i32_16x16x32_i8 a[0:3], v[2:3], v[2:3], 1
v_accvgpr_read_b32 v4, a3                               ; needs 7: mfma-result

; on gfx950
v_mfma_f32_32x32x4_2b_f16 v[0:31], v[32:33], v[32:33], 0
v_mov_b32 v4, 0                                         ; needs 20: mfma-result

; Every product that wrote a part of the operand counts, not only the nearest.
v_mfma_f32_32x32x1_2b_f32 v[0:31], v40, v40, 0
v_mfma_f32_4x4x4_16b_f16 v[32:35], v[42:43], v[42:43], 0
global_store_dwordx4 v41, v[30:33], s[4:5]              ; needs 17: mfma-result

v_mfma_f32_16x16x16_f16 v[4:7], v[2:3], v[2:3], 0
v_mfma_f32_16x16x16_f16 v[4:7], v[2:3], v[2:3], v[4:7]
v_mfma_f32_16x16x16_f16 v[12:15], v[2:3], v[2:3], v[6:9] ; needs 5: mfma-result

v_mfma_f32_16x16x16_f16 v[4:7], v[2:3], v[2:3], v[8:11]
v_mov_b32 v8, 0                                         ; needs 3: mfma-accumulator

; A later product has to wait for the pipe, so it is worth more than one wait state.
v_mfma_f32_16x16x16_f16 v[4:7], v[2:3], v[2:3], 0
v_mfma_f32_16x16x16_f16 v[8:11], v[2:3], v[2:3], 0
v_mov_b32 v12, v4                                       ; needs 3: mfma-result

; on gfx90a gfx942
v_mfma_f64_4x4x4_4b_f64 v[4:5], v[2:3], v[2:3], 0
v_fma_f64 v[6:7], 0, 0, 0                               ; needs 2: f64-mfma-fma

; on gfx90a
v_mov_b32 v8, 0
v_mfma_f64_4x4x4f64 v[4:5], v[2:3], v[2:3], 0
ds_write_b32 v1, v8                                     ; needs 1: matrix-memory

; on gfx1100
v_wmma_f32_16x16x16_f16 v[8:15], v[16:23], v[16:23], 0
v_wmma_f32_16x16x16_f16 v[8:15], v[16:23], v[16:23], v[8:15]
v_wmma_f32_16x16x16_f16 v[32:39], v[8:15], v[16:23], 0  ; wmma-result

; on gfx908
v_mov_b32 v2, 0
v_accvgpr_write_b32 a0, v2                              ; needs 2: mfma-source
v_mfma_f32_4x4x1f32 a[0:3], v0, v0, a[0:3]              ; needs 1: accvgpr-write
v_accvgpr_read_b32 v4, a0                               ; needs 4: mfma-result
ds_write_b32 v1, v4                                     ; needs 2: matrix-memory

; on gfx908
v_mfma_f32_32x32x2f32 a[0:15], v0, v0, a[16:31]
v_accvgpr_write_b32 a16, 0                              ; needs 13: mfma-accumulator
v_accvgpr_read_b32 v2, a16                              ; needs 3: accvgpr-write

; on gfx908
v_mfma_f32_16x16x4f32 a[0:3], v0, v0, a[0:3]
v_accvgpr_write_b32 a0, 0                               ; needs 7: mfma-result

; on gfx1250
v_wmma_f32_16x16x32_f16 v[8:15], v[16:23], v[16:23], 0
.rept 3
v_nop
.endr
v_mov_b32 v16, 0                                        ; wmma-operand

; on gfx1250
v_wmma_f32_16x16x32_f16 v[8:15], v[16:23], v[16:23], 0
.rept 4
v_nop
.endr
v_wmma_f32_16x16x32_f16 v[32:39], v[8:15], v[16:23], 0  ; wmma-result
v_mov_b32 v0, v8
