// Written by `cargo xtask generate-isa`. Do not edit.

crate::numbering::numbering! {
    as gfx1250 without
       [v_add_f64 v_mul_f64 v_min_f64 v_max_f64 v_fmac_f64 v_lshlrev_b64 v_add_u64 v_sub_u64 v_cvt_i32_f64
        v_cvt_f64_i32 v_cvt_f32_f64 v_cvt_f64_f32 v_cvt_u32_f64 v_cvt_f64_u32 v_trunc_f64 v_ceil_f64 v_rndne_f64
        v_floor_f64 v_mov_b64 v_frexp_exp_i32_f64 v_frexp_mant_f64 v_fract_f64 v_fma_f64 v_div_fixup_f64 v_mad_u32
        v_div_fmas_f64 v_lshl_add_u64 v_mad_carryless_u64_u32 v_mad_carryless_i64_i32 v_div_scale_f64 v_mad_u64_u32
        v_mad_i64_i32 v_min_u64 v_max_u64 v_min_i64 v_max_i64 v_ldexp_f64 v_mul_lo_u32 v_mul_hi_u32 v_mul_hi_i32
        v_lshrrev_b64 v_ashrrev_i64 v_minimum_f64 v_maximum_f64]
    [E64 DPP E64_DPP ABS CLAMP OMOD NEG0 NEG1]
        v_add_f64 = 2, v_mul_f64 = 6, v_min_f64 = 13 as v_min_num_f64, v_max_f64 = 14 as v_max_num_f64,
        v_fmac_f64 = 23;
    [E64 DPP E64_DPP ABS CLAMP OMOD NEG0]
        v_cvt_i32_f64 = 3, v_cvt_f32_f64 = 15, v_cvt_f64_f32 = 16, v_cvt_u32_f64 = 21, v_trunc_f64 = 23,
        v_ceil_f64 = 24, v_rndne_f64 = 25, v_floor_f64 = 26, v_frexp_exp_i32_f64 = 60, v_frexp_mant_f64 = 61,
        v_fract_f64 = 62;
    [E64 DPP E64_DPP CLAMP OMOD]
        v_cvt_f64_i32 = 4, v_cvt_f64_u32 = 22;
    [E64 DPP E64_DPP CLAMP]
        v_add_u64 = 40 as v_add_nc_u64, v_sub_u64 = 41 as v_sub_nc_u64;
    [E64 DPP E64_DPP]
        v_lshlrev_b64 = 31, v_mov_b64 = 29;
    [E64_DPP ABS CLAMP OMOD NEG0 NEG1 NEG2]
        v_fma_f64 = 532, v_div_fixup_f64 = 552, v_div_fmas_f64 = 568;
    [E64_DPP ABS CLAMP OMOD NEG0 NEG1]
        v_minimum_f64 = 833, v_maximum_f64 = 834;
    [E64_DPP ABS CLAMP OMOD NEG0]
        v_ldexp_f64 = 811;
    [E64_DPP CLAMP OMOD NEG0 NEG1 NEG2]
        v_div_scale_f64 = 765;
    [E64_DPP CLAMP]
        v_mad_carryless_u64_u32 = 762 as v_mad_nc_u64_u32, v_mad_carryless_i64_i32 = 763 as v_mad_nc_i64_i32,
        v_mad_u64_u32 = 766 as v_mad_co_u64_u32, v_mad_i64_i32 = 767 as v_mad_co_i64_i32;
    [E64_DPP]
        v_mad_u32 = 565, v_lshl_add_u64 = 594, v_min_u64 = 792, v_max_u64 = 793, v_min_i64 = 794, v_max_i64 = 795,
        v_mul_lo_u32 = 812, v_mul_hi_u32 = 813, v_mul_hi_i32 = 814, v_lshrrev_b64 = 829, v_ashrrev_i64 = 830;
}
