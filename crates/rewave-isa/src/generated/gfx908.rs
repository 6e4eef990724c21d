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
    [ABS CLAMP NEG0 NEG2]
        v_interp_p2_legacy_f16 = 630;
    [ABS CLAMP OMOD NEG0 NEG2]
        v_interp_p1lv_f16 = 629;
    [ABS CLAMP OMOD NEG0]
        v_interp_p1_f32_e64 = 624, v_interp_p2_f32_e64 = 625, v_interp_p1ll_f16 = 628;
    [ABS CLAMP OP_SEL NEG0 NEG2]
        v_interp_p2_f16 = 631;
    [CLAMP OMOD]
        v_interp_mov_f32_e64 = 626;
    [E64 ABS CLAMP OMOD NEG0]
        v_cvt_i32_f64 = 3, v_cvt_f32_f64 = 15, v_cvt_u32_f64 = 21, v_trunc_f64 = 23, v_ceil_f64 = 24,
        v_rndne_f64 = 25, v_floor_f64 = 26, v_rcp_f64 = 37, v_rsq_f64 = 38, v_sqrt_f64 = 40, v_frexp_exp_i32_f64 = 48,
        v_frexp_mant_f64 = 49, v_fract_f64 = 50;
    [E64 SDWA DPP ABS CLAMP OMOD NEG0 NEG1]
        v_mul_legacy_f32 = 4;
    []
        ds_add_src2_u32 = 128, ds_sub_src2_u32 = 129, ds_rsub_src2_u32 = 130, ds_inc_src2_u32 = 131,
        ds_dec_src2_u32 = 132, ds_min_src2_i32 = 133, ds_max_src2_i32 = 134, ds_min_src2_u32 = 135,
        ds_max_src2_u32 = 136, ds_and_src2_b32 = 137, ds_or_src2_b32 = 138, ds_xor_src2_b32 = 139,
        ds_write_src2_b32 = 141, ds_min_src2_f32 = 146, ds_max_src2_f32 = 147, ds_add_src2_f32 = 149,
        ds_ordered_count = 191, ds_add_src2_u64 = 192, ds_sub_src2_u64 = 193, ds_rsub_src2_u64 = 194,
        ds_inc_src2_u64 = 195, ds_dec_src2_u64 = 196, ds_min_src2_i64 = 197, ds_max_src2_i64 = 198,
        ds_min_src2_u64 = 199, ds_max_src2_u64 = 200, ds_and_src2_b64 = 201, ds_or_src2_b64 = 202,
        ds_xor_src2_b64 = 203, ds_write_src2_b64 = 205, ds_min_src2_f64 = 210, ds_max_src2_f64 = 211,
        image_sample_cl = 33, image_sample_d = 34, image_sample_d_cl = 35, image_sample_l = 36, image_sample_b = 37,
        image_sample_b_cl = 38, image_sample_lz = 39, image_sample_c = 40, image_sample_c_cl = 41,
        image_sample_c_d = 42, image_sample_c_d_cl = 43, image_sample_c_l = 44, image_sample_c_b = 45,
        image_sample_c_b_cl = 46, image_sample_c_lz = 47, image_sample_o = 48, image_sample_cl_o = 49,
        image_sample_d_o = 50, image_sample_d_cl_o = 51, image_sample_l_o = 52, image_sample_b_o = 53,
        image_sample_b_cl_o = 54, image_sample_lz_o = 55, image_sample_c_o = 56, image_sample_c_cl_o = 57,
        image_sample_c_d_o = 58, image_sample_c_d_cl_o = 59, image_sample_c_l_o = 60, image_sample_c_b_o = 61,
        image_sample_c_b_cl_o = 62, image_sample_c_lz_o = 63, image_gather4 = 64, image_gather4_cl = 65,
        image_gather4h = 66, image_gather4_l = 68, image_gather4_b = 69, image_gather4_b_cl = 70,
        image_gather4_lz = 71, image_gather4_c = 72, image_gather4_c_cl = 73, image_gather4_c_l = 76,
        image_gather4_c_b = 77, image_gather4_c_b_cl = 78, image_gather4_c_lz = 79, image_gather4_o = 80,
        image_gather4_cl_o = 81, image_gather4_l_o = 84, image_gather4_b_o = 85, image_gather4_b_cl_o = 86,
        image_gather4_lz_o = 87, image_gather4_c_o = 88, image_gather4_c_cl_o = 89, image_gather4_c_l_o = 92,
        image_gather4_c_b_o = 93, image_gather4_c_b_cl_o = 94, image_gather4_c_lz_o = 95, image_get_lod = 96,
        image_sample_cd = 104, image_sample_cd_cl = 105, image_sample_c_cd = 106, image_sample_c_cd_cl = 107,
        image_sample_cd_o = 108, image_sample_cd_cl_o = 109, image_sample_c_cd_o = 110, image_sample_c_cd_cl_o = 111,
        exp = 0, v_interp_p1_f32 = 0, v_interp_p2_f32 = 1, v_interp_mov_f32 = 2;
}
