// Written by `cargo xtask generate-isa`. Do not edit.

crate::numbering::numbering! {
    as gfx90a without
       [v_fmac_f64 v_cvt_i32_f64 v_cvt_f32_f64 v_cvt_u32_f64 v_trunc_f64 v_ceil_f64 v_rndne_f64 v_floor_f64 v_rcp_f64
        v_rsq_f64 v_sqrt_f64 v_frexp_exp_i32_f64 v_frexp_mant_f64 v_fract_f64 v_accvgpr_mov_b32 v_mul_legacy_f32
        v_pk_fma_f32 v_pk_mul_f32 v_pk_add_f32 v_pk_mov_b32 v_mfma_f32_32x32x4_2b_bf16 v_mfma_f32_16x16x4_4b_bf16
        v_mfma_f32_4x4x4_16b_bf16 v_mfma_f32_32x32x8_bf16 v_mfma_f32_16x16x16_bf16 v_mfma_f64_16x16x4_f64
        v_mfma_f64_4x4x4_4b_f64 ds_add_f64 ds_add_rtn_f64 flat_atomic_add_f64 flat_atomic_min_f64 flat_atomic_max_f64
        global_atomic_add_f64 global_atomic_min_f64 global_atomic_max_f64 buffer_wbl2 buffer_invl2
        buffer_atomic_add_f64 buffer_atomic_min_f64 buffer_atomic_max_f64]
    [E64 ABS CLAMP OMOD NEG0]
        v_cvt_i32_f64 = 3, v_cvt_f32_f64 = 15, v_cvt_u32_f64 = 21, v_trunc_f64 = 23, v_ceil_f64 = 24,
        v_rndne_f64 = 25, v_floor_f64 = 26, v_rcp_f64 = 37, v_rsq_f64 = 38, v_sqrt_f64 = 40, v_frexp_exp_i32_f64 = 48,
        v_frexp_mant_f64 = 49, v_fract_f64 = 50;
    [E64 SDWA DPP ABS CLAMP OMOD NEG0 NEG1]
        v_mul_legacy_f32 = 4;
}
