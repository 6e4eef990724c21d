// Written by `cargo xtask generate-isa`. Do not edit.

crate::numbering::numbering! {
    as gfx908 without
       [v_dot2c_f32_f16 v_dot2c_i32_i16 v_dot4c_i32_i8 v_dot8c_i32_i4 v_pk_fmac_f16 v_mfma_f32_32x32x1_2b_f32
        v_mfma_f32_16x16x1_4b_f32 v_mfma_f32_4x4x1_16b_f32 v_mfma_f32_32x32x2_f32 v_mfma_f32_16x16x4_f32
        v_mfma_f32_32x32x4_2b_f16 v_mfma_f32_16x16x4_4b_f16 v_mfma_f32_4x4x4_16b_f16 v_mfma_f32_32x32x8_f16
        v_mfma_f32_16x16x16_f16 v_mfma_i32_32x32x4_2b_i8 v_mfma_i32_16x16x4_4b_i8 v_mfma_i32_4x4x4_16b_i8
        v_mfma_i32_32x32x8i8 v_mfma_i32_16x16x16i8 v_accvgpr_read_b32 v_accvgpr_write_b32 v_mfma_f32_32x32x2bf16
        v_mfma_f32_16x16x2bf16 v_mfma_f32_4x4x2bf16 v_mfma_f32_32x32x4bf16 v_mfma_f32_16x16x8bf16
        global_atomic_add_f32 global_atomic_pk_add_f16 buffer_atomic_add_f32 buffer_atomic_pk_add_f16]
}
