// Written by `cargo xtask generate-isa`. Do not edit.

crate::numbering::numbering! {
    [ABS CLAMP OMOD NEG0 NEG1 E64 E64_ONLY]
        v_add_f64 = 807, v_mul_f64 = 808, v_min_f64 = 809, v_max_f64 = 810;
    [ABS CLAMP OMOD NEG0 NEG1 NEG2]
        v_fma_legacy_f32 = 521 as v_fma_dx9_zero_f32, v_fma_f64 = 532, v_div_fixup_f32 = 551, v_div_fixup_f64 = 552,
        v_div_fmas_f32 = 567, v_div_fmas_f64 = 568;
    [ABS CLAMP OMOD NEG0]
        v_ldexp_f64 = 811, v_trig_preop_f64 = 815;
    [CLAMP NEG0 NEG1 NEG2]
        v_dot4_i32_iu8 = 22, v_dot4_u32_u8 = 23, v_dot8_i32_iu4 = 24, v_dot8_u32_u4 = 25,
        v_wmma_i32_16x16x16_iu8 = 68, v_wmma_i32_16x16x16_iu4 = 69, v_interp_p10_f32_inreg = 0 as v_interp_p10_f32,
        v_interp_p2_f32_inreg = 1 as v_interp_p2_f32;
    [CLAMP OMOD NEG0 NEG1 NEG2]
        v_div_scale_f32 = 764, v_div_scale_f64 = 765;
    [CLAMP OP_SEL NEG0 NEG1 NEG2]
        v_pk_mad_i16 = 0, v_pk_mad_u16 = 9, v_pk_fma_f16 = 14;
    [CLAMP OP_SEL NEG0 NEG1]
        v_pk_mul_lo_u16 = 1, v_pk_add_i16 = 2, v_pk_sub_i16 = 3, v_pk_lshlrev_b16 = 4, v_pk_lshrrev_b16 = 5,
        v_pk_ashrrev_i16 = 6, v_pk_max_i16 = 7, v_pk_min_i16 = 8, v_pk_add_u16 = 10, v_pk_sub_u16 = 11,
        v_pk_max_u16 = 12, v_pk_min_u16 = 13, v_pk_add_f16 = 15, v_pk_mul_f16 = 16, v_pk_min_f16 = 17,
        v_pk_max_f16 = 18;
    [CLAMP]
        v_qsad_pk_u16_u8 = 570, v_mqsad_pk_u16_u8 = 571, v_mqsad_u32_u8 = 573, v_mad_u64_u32 = 766,
        v_mad_i64_i32 = 767;
    [DPP]
        v_dot2c_f32_f16 = 2 as v_dot2acc_f32_f16;
    [E64 ABS CLAMP NEG0 NEG1]
        v_cmp_f_f64 = 32, v_cmp_lt_f64 = 33, v_cmp_eq_f64 = 34, v_cmp_le_f64 = 35, v_cmp_gt_f64 = 36,
        v_cmp_lg_f64 = 37, v_cmp_ge_f64 = 38, v_cmp_o_f64 = 39, v_cmp_u_f64 = 40, v_cmp_nge_f64 = 41,
        v_cmp_nlg_f64 = 42, v_cmp_ngt_f64 = 43, v_cmp_nle_f64 = 44, v_cmp_neq_f64 = 45, v_cmp_nlt_f64 = 46,
        v_cmp_tru_f64 = 47 as v_cmp_t_f64, v_cmpx_f_f64 = 160, v_cmpx_lt_f64 = 161, v_cmpx_eq_f64 = 162,
        v_cmpx_le_f64 = 163, v_cmpx_gt_f64 = 164, v_cmpx_lg_f64 = 165, v_cmpx_ge_f64 = 166, v_cmpx_o_f64 = 167,
        v_cmpx_u_f64 = 168, v_cmpx_nge_f64 = 169, v_cmpx_nlg_f64 = 170, v_cmpx_ngt_f64 = 171, v_cmpx_nle_f64 = 172,
        v_cmpx_neq_f64 = 173, v_cmpx_nlt_f64 = 174, v_cmpx_tru_f64 = 175 as v_cmpx_t_f64;
    [E64 ABS CLAMP OMOD NEG0 NEG1]
        v_fmac_legacy_f32 = 6 as v_fmac_dx9_zero_f32;
    [E64 ABS CLAMP OMOD NEG0]
        v_cvt_i32_f64 = 3, v_cvt_f32_f64 = 15, v_cvt_f64_f32 = 16, v_cvt_u32_f64 = 21, v_trunc_f64 = 23,
        v_ceil_f64 = 24, v_rndne_f64 = 25, v_floor_f64 = 26, v_rcp_f64 = 47, v_rsq_f64 = 49, v_sqrt_f64 = 52,
        v_frexp_exp_i32_f64 = 60, v_frexp_mant_f64 = 61, v_fract_f64 = 62;
    [E64 ABS NEG0]
        v_cmp_class_f64 = 127, v_cmpx_class_f64 = 255;
    [E64 CLAMP OMOD]
        v_cvt_f64_i32 = 4, v_cvt_f64_u32 = 22;
    [E64 DPP E64_DPP ABS CLAMP NEG0 NEG1]
        v_cmp_f_f32 = 16, v_cmp_lt_f32 = 17, v_cmp_eq_f32 = 18, v_cmp_le_f32 = 19, v_cmp_gt_f32 = 20,
        v_cmp_lg_f32 = 21, v_cmp_ge_f32 = 22, v_cmp_o_f32 = 23, v_cmp_u_f32 = 24, v_cmp_nge_f32 = 25,
        v_cmp_nlg_f32 = 26, v_cmp_ngt_f32 = 27, v_cmp_nle_f32 = 28, v_cmp_neq_f32 = 29, v_cmp_nlt_f32 = 30,
        v_cmp_tru_f32 = 31 as v_cmp_t_f32, v_cmpx_f_f32 = 144, v_cmpx_lt_f32 = 145, v_cmpx_eq_f32 = 146,
        v_cmpx_le_f32 = 147, v_cmpx_gt_f32 = 148, v_cmpx_lg_f32 = 149, v_cmpx_ge_f32 = 150, v_cmpx_o_f32 = 151,
        v_cmpx_u_f32 = 152, v_cmpx_nge_f32 = 153, v_cmpx_nlg_f32 = 154, v_cmpx_ngt_f32 = 155, v_cmpx_nle_f32 = 156,
        v_cmpx_neq_f32 = 157, v_cmpx_nlt_f32 = 158, v_cmpx_tru_f32 = 159 as v_cmpx_t_f32;
    [E64 DPP E64_DPP ABS CLAMP NEG0]
        v_cvt_rpi_i32_f32 = 12 as v_cvt_nearest_i32_f32, v_cvt_flr_i32_f32 = 13 as v_cvt_floor_i32_f32,
        v_frexp_exp_i32_f32 = 63;
    [E64 DPP E64_DPP ABS CLAMP OMOD NEG0 NEG1]
        v_add_f32 = 3, v_sub_f32 = 4, v_subrev_f32 = 5, v_mul_legacy_f32 = 7 as v_mul_dx9_zero_f32, v_mul_f32 = 8,
        v_min_f32 = 15, v_max_f32 = 16, v_fmac_f32 = 43, v_cvt_pkrtz_f16_f32 = 47 as v_cvt_pk_rtz_f16_f32;
    [E64 DPP E64_DPP ABS CLAMP OMOD NEG0]
        v_cvt_u32_f32 = 7, v_cvt_i32_f32 = 8, v_fract_f32 = 32, v_trunc_f32 = 33, v_ceil_f32 = 34, v_rndne_f32 = 35,
        v_floor_f32 = 36, v_exp_f32 = 37, v_log_f32 = 39, v_rcp_f32 = 42, v_rcp_iflag_f32 = 43, v_rsq_f32 = 46,
        v_sqrt_f32 = 51, v_sin_f32 = 53, v_cos_f32 = 54, v_frexp_mant_f32 = 64;
    [E64 DPP E64_DPP ABS NEG0 NEG1]
        v_cndmask_b32 = 1;
    [E64 DPP E64_DPP ABS NEG0]
        v_cmp_class_f32 = 126, v_cmpx_class_f32 = 254;
    [E64 DPP E64_DPP CLAMP OMOD]
        v_cvt_f32_i32 = 5, v_cvt_f32_u32 = 6, v_cvt_off_f32_i4 = 14, v_cvt_f32_ubyte0 = 17, v_cvt_f32_ubyte1 = 18,
        v_cvt_f32_ubyte2 = 19, v_cvt_f32_ubyte3 = 20;
    [E64 DPP E64_DPP CLAMP]
        v_mul_i32_i24 = 9, v_mul_u32_u24 = 11, v_addc_co_u32 = 32 as v_add_co_ci_u32,
        v_subb_co_u32 = 33 as v_sub_co_ci_u32, v_subbrev_co_u32 = 34 as v_subrev_co_ci_u32,
        v_add_u32 = 37 as v_add_nc_u32, v_sub_u32 = 38 as v_sub_nc_u32, v_subrev_u32 = 39 as v_subrev_nc_u32;
    [E64 DPP E64_DPP HALF0 ABS CLAMP OMOD OP_SEL NEG0]
        v_cvt_f32_f16 = 11;
    [E64 DPP E64_DPP HALF0 HALF1 ABS CLAMP NEG0 NEG1]
        v_cmp_f_f16 = 0, v_cmp_lt_f16 = 1, v_cmp_eq_f16 = 2, v_cmp_le_f16 = 3, v_cmp_gt_f16 = 4, v_cmp_lg_f16 = 5,
        v_cmp_ge_f16 = 6, v_cmp_o_f16 = 7, v_cmp_u_f16 = 8, v_cmp_nge_f16 = 9, v_cmp_nlg_f16 = 10, v_cmp_ngt_f16 = 11,
        v_cmp_nle_f16 = 12, v_cmp_neq_f16 = 13, v_cmp_nlt_f16 = 14, v_cmp_tru_f16 = 15 as v_cmp_t_f16,
        v_cmpx_f_f16 = 128, v_cmpx_lt_f16 = 129, v_cmpx_eq_f16 = 130, v_cmpx_le_f16 = 131, v_cmpx_gt_f16 = 132,
        v_cmpx_lg_f16 = 133, v_cmpx_ge_f16 = 134, v_cmpx_o_f16 = 135, v_cmpx_u_f16 = 136, v_cmpx_nge_f16 = 137,
        v_cmpx_nlg_f16 = 138, v_cmpx_ngt_f16 = 139, v_cmpx_nle_f16 = 140, v_cmpx_neq_f16 = 141, v_cmpx_nlt_f16 = 142,
        v_cmpx_tru_f16 = 143 as v_cmpx_t_f16;
    [E64 DPP E64_DPP HALF0 HALF1 ABS NEG0 NEG1]
        v_cmp_class_f16 = 125, v_cmpx_class_f16 = 253;
    [E64 DPP E64_DPP HALF0 HALF1]
        v_cmp_lt_i16 = 49, v_cmp_eq_i16 = 50, v_cmp_le_i16 = 51, v_cmp_gt_i16 = 52, v_cmp_ne_i16 = 53,
        v_cmp_ge_i16 = 54, v_cmp_lt_u16 = 57, v_cmp_eq_u16 = 58, v_cmp_le_u16 = 59, v_cmp_gt_u16 = 60,
        v_cmp_ne_u16 = 61, v_cmp_ge_u16 = 62, v_cmpx_lt_i16 = 177, v_cmpx_eq_i16 = 178, v_cmpx_le_i16 = 179,
        v_cmpx_gt_i16 = 180, v_cmpx_ne_i16 = 181, v_cmpx_ge_i16 = 182, v_cmpx_lt_u16 = 185, v_cmpx_eq_u16 = 186,
        v_cmpx_le_u16 = 187, v_cmpx_gt_u16 = 188, v_cmpx_ne_u16 = 189, v_cmpx_ge_u16 = 190;
    [E64 DPP E64_DPP HALF0 OP_SEL]
        v_cvt_i32_i16 = 106, v_cvt_u32_u16 = 107;
    [E64 DPP E64_DPP HALF_DST ABS CLAMP OMOD NEG0]
        v_cvt_f16_f32 = 10;
    [E64 DPP E64_DPP HALF_DST HALF0 ABS CLAMP OMOD NEG0]
        v_cvt_u16_f16 = 82, v_cvt_i16_f16 = 83, v_rcp_f16 = 84, v_sqrt_f16 = 85, v_rsq_f16 = 86, v_log_f16 = 87,
        v_exp_f16 = 88, v_frexp_mant_f16 = 89, v_frexp_exp_i16_f16 = 90, v_floor_f16 = 91, v_ceil_f16 = 92,
        v_trunc_f16 = 93, v_rndne_f16 = 94, v_fract_f16 = 95, v_sin_f16 = 96, v_cos_f16 = 97, v_cvt_norm_i16_f16 = 99,
        v_cvt_norm_u16_f16 = 100;
    [E64 DPP E64_DPP HALF_DST HALF0 CLAMP OMOD]
        v_cvt_f16_u16 = 80, v_cvt_f16_i16 = 81;
    [E64 DPP E64_DPP HALF_DST HALF0 HALF1 ABS CLAMP OMOD NEG0 NEG1]
        v_add_f16 = 50, v_sub_f16 = 51, v_subrev_f16 = 52, v_mul_f16 = 53, v_fmac_f16 = 54, v_max_f16 = 57,
        v_min_f16 = 58;
    [E64 DPP E64_DPP HALF_DST HALF0 HALF1 ABS CLAMP OMOD NEG0]
        v_ldexp_f16 = 59;
    [E64 DPP E64_DPP HALF_DST HALF0]
        v_mov_b16 = 28, v_not_b16 = 105;
    [E64 DPP E64_DPP HALF_DST]
        v_sat_pk_u8_i16 = 98;
    [E64 DPP E64_DPP]
        v_mul_hi_i32_i24 = 10, v_mul_hi_u32_u24 = 12, v_min_i32 = 17, v_max_i32 = 18, v_min_u32 = 19, v_max_u32 = 20,
        v_lshlrev_b32 = 24, v_lshrrev_b32 = 25, v_ashrrev_i32 = 26, v_and_b32 = 27, v_or_b32 = 28, v_xor_b32 = 29,
        v_xnor_b32 = 30, v_mov_b32 = 1, v_not_b32 = 55, v_bfrev_b32 = 56, v_ffbh_u32 = 57 as v_clz_i32_u32,
        v_ffbl_b32 = 58 as v_ctz_i32_b32, v_ffbh_i32 = 59 as v_cls_i32, v_movreld_b32 = 66, v_movrels_b32 = 67,
        v_movrelsd_b32 = 68, v_movrelsd_2_b32 = 72, v_cmp_f_i32 = 64, v_cmp_lt_i32 = 65, v_cmp_eq_i32 = 66,
        v_cmp_le_i32 = 67, v_cmp_gt_i32 = 68, v_cmp_ne_i32 = 69, v_cmp_ge_i32 = 70, v_cmp_t_i32 = 71,
        v_cmp_f_u32 = 72, v_cmp_lt_u32 = 73, v_cmp_eq_u32 = 74, v_cmp_le_u32 = 75, v_cmp_gt_u32 = 76,
        v_cmp_ne_u32 = 77, v_cmp_ge_u32 = 78, v_cmp_t_u32 = 79, v_cmpx_f_i32 = 192, v_cmpx_lt_i32 = 193,
        v_cmpx_eq_i32 = 194, v_cmpx_le_i32 = 195, v_cmpx_gt_i32 = 196, v_cmpx_ne_i32 = 197, v_cmpx_ge_i32 = 198,
        v_cmpx_t_i32 = 199, v_cmpx_f_u32 = 200, v_cmpx_lt_u32 = 201, v_cmpx_eq_u32 = 202, v_cmpx_le_u32 = 203,
        v_cmpx_gt_u32 = 204, v_cmpx_ne_u32 = 205, v_cmpx_ge_u32 = 206, v_cmpx_t_u32 = 207;
    [E64 E64_ONLY]
        v_lshlrev_b64 = 828;
    [E64]
        v_nop = 0, v_pipeflush = 27, v_cmp_f_i64 = 80, v_cmp_lt_i64 = 81, v_cmp_eq_i64 = 82, v_cmp_le_i64 = 83,
        v_cmp_gt_i64 = 84, v_cmp_ne_i64 = 85, v_cmp_ge_i64 = 86, v_cmp_t_i64 = 87, v_cmp_f_u64 = 88,
        v_cmp_lt_u64 = 89, v_cmp_eq_u64 = 90, v_cmp_le_u64 = 91, v_cmp_gt_u64 = 92, v_cmp_ne_u64 = 93,
        v_cmp_ge_u64 = 94, v_cmp_t_u64 = 95, v_cmpx_f_i64 = 208, v_cmpx_lt_i64 = 209, v_cmpx_eq_i64 = 210,
        v_cmpx_le_i64 = 211, v_cmpx_gt_i64 = 212, v_cmpx_ne_i64 = 213, v_cmpx_ge_i64 = 214, v_cmpx_t_i64 = 215,
        v_cmpx_f_u64 = 216, v_cmpx_lt_u64 = 217, v_cmpx_eq_u64 = 218, v_cmpx_le_u64 = 219, v_cmpx_gt_u64 = 220,
        v_cmpx_ne_u64 = 221, v_cmpx_ge_u64 = 222, v_cmpx_t_u64 = 223;
    [E64_DPP ABS CLAMP NEG0 NEG1]
        v_cvt_pk_i16_f32 = 774, v_cvt_pk_u16_f32 = 775, v_cvt_pknorm_i16_f32 = 801 as v_cvt_pk_norm_i16_f32,
        v_cvt_pknorm_u16_f32 = 802 as v_cvt_pk_norm_u16_f32;
    [E64_DPP ABS CLAMP NEG0]
        v_cvt_pk_u8_f32 = 550;
    [E64_DPP ABS CLAMP OMOD NEG0 NEG1 NEG2]
        v_cubeid_f32 = 524, v_cubesc_f32 = 525, v_cubetc_f32 = 526, v_cubema_f32 = 527, v_fma_f32 = 531,
        v_mullit_f32 = 536, v_min3_f32 = 537, v_max3_f32 = 540, v_med3_f32 = 543, v_maxmin_f32 = 606,
        v_minmax_f32 = 607;
    [E64_DPP ABS CLAMP OMOD NEG0]
        v_ldexp_f32 = 796;
    [E64_DPP ABS CLAMP OP_SEL NEG0 NEG1 NEG2]
        v_fma_mix_f32 = 32, v_fma_mixlo_f16 = 33, v_fma_mixhi_f16 = 34;
    [E64_DPP CLAMP E64 E64_ONLY]
        v_add_co_u32 = 768, v_sub_co_u32 = 769, v_subrev_co_u32 = 770;
    [E64_DPP CLAMP OP_SEL NEG0 NEG1 NEG2]
        v_dot2_f32_f16 = 19, v_dot2_f32_bf16 = 26;
    [E64_DPP CLAMP]
        v_mad_i32_i24 = 522, v_mad_u32_u24 = 523, v_sad_u8 = 546, v_sad_hi_u8 = 547, v_sad_u16 = 548, v_sad_u32 = 549,
        v_msad_u8 = 569, v_sub_i32 = 805 as v_sub_nc_i32, v_add_i32 = 806 as v_add_nc_i32;
    [E64_DPP HALF0 HALF1 ABS CLAMP OP_SEL NEG0 NEG1]
        v_pack_b32_f16 = 785, v_cvt_pknorm_i16_f16 = 786 as v_cvt_pk_norm_i16_f16,
        v_cvt_pknorm_u16_f16 = 787 as v_cvt_pk_norm_u16_f16;
    [E64_DPP HALF0 HALF1 CLAMP OP_SEL]
        v_mad_u32_u16 = 601, v_mad_i32_i16 = 602;
    [E64_DPP HALF2 CLAMP OP_SEL]
        v_alignbit_b32 = 534, v_alignbyte_b32 = 535;
    [E64_DPP HALF_DST HALF0 HALF1 ABS NEG0 NEG1]
        v_cndmask_b16 = 605;
    [E64_DPP HALF_DST HALF0 HALF1 CLAMP E64 E64_ONLY]
        v_add_u16 = 771 as v_add_nc_u16, v_sub_u16 = 772 as v_sub_nc_u16;
    [E64_DPP HALF_DST HALF0 HALF1 CLAMP]
        v_add_i16 = 781 as v_add_nc_i16, v_sub_i16 = 782 as v_sub_nc_i16;
    [E64_DPP HALF_DST HALF0 HALF1 E64 E64_ONLY]
        v_mul_lo_u16 = 773, v_max_u16 = 777, v_max_i16 = 778, v_min_u16 = 779, v_min_i16 = 780, v_lshlrev_b16 = 824,
        v_lshrrev_b16 = 825, v_ashrrev_i16 = 826;
    [E64_DPP HALF_DST HALF0 HALF1 HALF2 ABS CLAMP OMOD NEG0 NEG1 NEG2]
        v_fma_f16 = 584, v_min3_f16 = 585, v_max3_f16 = 588, v_med3_f16 = 591, v_div_fixup_f16 = 596,
        v_maxmin_f16 = 608, v_minmax_f16 = 609;
    [E64_DPP HALF_DST HALF0 HALF1 HALF2 CLAMP]
        v_mad_u16 = 577, v_min3_i16 = 586, v_min3_u16 = 587, v_max3_i16 = 589, v_max3_u16 = 590, v_med3_i16 = 592,
        v_med3_u16 = 593, v_mad_i16 = 595;
    [E64_DPP HALF_DST HALF0 HALF1]
        v_and_b16 = 866, v_or_b16 = 867, v_xor_b16 = 868;
    [E64_DPP HALF_DST HALF2 ABS NEG0 NEG1 NEG2]
        v_dot2_f16_f16 = 614, v_dot2_bf16_bf16 = 615;
    [E64_DPP]
        v_bfe_u32 = 528, v_bfe_i32 = 529, v_bfi_b32 = 530, v_lerp_u8 = 533, v_min3_i32 = 538, v_min3_u32 = 539,
        v_max3_i32 = 541, v_max3_u32 = 542, v_med3_i32 = 544, v_med3_u32 = 545, v_xor3_b32 = 576, v_perm_b32 = 580,
        v_xad_u32 = 581, v_lshl_add_u32 = 582, v_add_lshl_u32 = 583, v_add3_u32 = 597, v_lshl_or_b32 = 598,
        v_and_or_b32 = 599, v_or3_b32 = 600, v_maxmin_u32 = 610, v_minmax_u32 = 611, v_maxmin_i32 = 612,
        v_minmax_i32 = 613, v_bfm_b32 = 797, v_bcnt_u32_b32 = 798, v_mbcnt_lo_u32_b32 = 799, v_mbcnt_hi_u32_b32 = 800,
        v_cvt_pk_u16_u32 = 803, v_cvt_pk_i16_i32 = 804;
    [HALF0 HALF2 CLAMP OP_SEL NEG0 NEG1 NEG2]
        v_interp_p10_f16_f32_inreg = 2 as v_interp_p10_f16_f32,
        v_interp_p10_rtz_f16_f32_inreg = 4 as v_interp_p10_rtz_f16_f32;
    [HALF_DST HALF0 CLAMP NEG0 NEG1 NEG2]
        v_interp_p2_f16_f32_inreg = 3 as v_interp_p2_f16_f32,
        v_interp_p2_rtz_f16_f32_inreg = 5 as v_interp_p2_rtz_f16_f32;
    [HALF_DST HALF0 HALF1]
        v_fmaak_f16 = 56;
    [HALF_DST HALF0 HALF2]
        v_fmamk_f16 = 55;
    [HALF_DST HALF0]
        v_swap_b16 = 102;
    [NEG0 NEG1 NEG2]
        v_wmma_f32_16x16x16_f16 = 64, v_wmma_f32_16x16x16_bf16 = 65;
    [OP_SEL NEG0 NEG1 NEG2]
        v_wmma_f16_16x16x16_f16 = 66, v_wmma_bf16_16x16x16_bf16 = 67;
    [OP_SEL]
        v_permlane16_b32 = 603, v_permlanex16_b32 = 604;
    []
        s_add_u32 = 0, s_sub_u32 = 1, s_add_i32 = 2, s_sub_i32 = 3, s_addc_u32 = 4, s_subb_u32 = 5, s_absdiff_i32 = 6,
        s_lshl_b32 = 8, s_lshl_b64 = 9, s_lshr_b32 = 10, s_lshr_b64 = 11, s_ashr_i32 = 12, s_ashr_i64 = 13,
        s_lshl1_add_u32 = 14, s_lshl2_add_u32 = 15, s_lshl3_add_u32 = 16, s_lshl4_add_u32 = 17, s_min_i32 = 18,
        s_min_u32 = 19, s_max_i32 = 20, s_max_u32 = 21, s_and_b32 = 22, s_and_b64 = 23, s_or_b32 = 24, s_or_b64 = 25,
        s_xor_b32 = 26, s_xor_b64 = 27, s_nand_b32 = 28, s_nand_b64 = 29, s_nor_b32 = 30, s_nor_b64 = 31,
        s_xnor_b32 = 32, s_xnor_b64 = 33, s_andn2_b32 = 34 as s_and_not1_b32, s_andn2_b64 = 35 as s_and_not1_b64,
        s_orn2_b32 = 36 as s_or_not1_b32, s_orn2_b64 = 37 as s_or_not1_b64, s_bfe_u32 = 38, s_bfe_i32 = 39,
        s_bfe_u64 = 40, s_bfe_i64 = 41, s_bfm_b32 = 42, s_bfm_b64 = 43, s_mul_i32 = 44, s_mul_hi_u32 = 45,
        s_mul_hi_i32 = 46, s_cselect_b32 = 48, s_cselect_b64 = 49, s_pack_ll_b32_b16 = 50, s_pack_lh_b32_b16 = 51,
        s_pack_hh_b32_b16 = 52, s_pack_hl_b32_b16 = 53, s_movk_i32 = 0, s_version = 1, s_cmovk_i32 = 2,
        s_cmpk_eq_i32 = 3, s_cmpk_lg_i32 = 4, s_cmpk_gt_i32 = 5, s_cmpk_ge_i32 = 6, s_cmpk_lt_i32 = 7,
        s_cmpk_le_i32 = 8, s_cmpk_eq_u32 = 9, s_cmpk_lg_u32 = 10, s_cmpk_gt_u32 = 11, s_cmpk_ge_u32 = 12,
        s_cmpk_lt_u32 = 13, s_cmpk_le_u32 = 14, s_addk_i32 = 15, s_mulk_i32 = 16, s_getreg_b32 = 17,
        s_setreg_b32 = 18, s_setreg_imm32_b32 = 19, s_call_b64 = 20, s_subvector_loop_begin = 22,
        s_subvector_loop_end = 23, s_waitcnt_vscnt = 24, s_waitcnt_vmcnt = 25, s_waitcnt_expcnt = 26,
        s_waitcnt_lgkmcnt = 27, s_mov_b32 = 0, s_mov_b64 = 1, s_cmov_b32 = 2, s_cmov_b64 = 3, s_brev_b32 = 4,
        s_brev_b64 = 5, s_ff1_i32_b32 = 8 as s_ctz_i32_b32, s_ff1_i32_b64 = 9 as s_ctz_i32_b64,
        s_flbit_i32_b32 = 10 as s_clz_i32_u32, s_flbit_i32_b64 = 11 as s_clz_i32_u64, s_flbit_i32 = 12 as s_cls_i32,
        s_flbit_i32_i64 = 13 as s_cls_i32_i64, s_sext_i32_i8 = 14, s_sext_i32_i16 = 15, s_bitset0_b32 = 16,
        s_bitset0_b64 = 17, s_bitset1_b32 = 18, s_bitset1_b64 = 19, s_bitreplicate_b64_b32 = 20, s_abs_i32 = 21,
        s_bcnt0_i32_b32 = 22, s_bcnt0_i32_b64 = 23, s_bcnt1_i32_b32 = 24, s_bcnt1_i32_b64 = 25, s_quadmask_b32 = 26,
        s_quadmask_b64 = 27, s_wqm_b32 = 28, s_wqm_b64 = 29, s_not_b32 = 30, s_not_b64 = 31, s_and_saveexec_b32 = 32,
        s_and_saveexec_b64 = 33, s_or_saveexec_b32 = 34, s_or_saveexec_b64 = 35, s_xor_saveexec_b32 = 36,
        s_xor_saveexec_b64 = 37, s_nand_saveexec_b32 = 38, s_nand_saveexec_b64 = 39, s_nor_saveexec_b32 = 40,
        s_nor_saveexec_b64 = 41, s_xnor_saveexec_b32 = 42, s_xnor_saveexec_b64 = 43,
        s_andn1_saveexec_b32 = 44 as s_and_not0_saveexec_b32, s_andn1_saveexec_b64 = 45 as s_and_not0_saveexec_b64,
        s_orn1_saveexec_b32 = 46 as s_or_not0_saveexec_b32, s_orn1_saveexec_b64 = 47 as s_or_not0_saveexec_b64,
        s_andn2_saveexec_b32 = 48 as s_and_not1_saveexec_b32, s_andn2_saveexec_b64 = 49 as s_and_not1_saveexec_b64,
        s_orn2_saveexec_b32 = 50 as s_or_not1_saveexec_b32, s_orn2_saveexec_b64 = 51 as s_or_not1_saveexec_b64,
        s_andn1_wrexec_b32 = 52 as s_and_not0_wrexec_b32, s_andn1_wrexec_b64 = 53 as s_and_not0_wrexec_b64,
        s_andn2_wrexec_b32 = 54 as s_and_not1_wrexec_b32, s_andn2_wrexec_b64 = 55 as s_and_not1_wrexec_b64,
        s_movrels_b32 = 64, s_movrels_b64 = 65, s_movreld_b32 = 66, s_movreld_b64 = 67, s_movrelsd_2_b32 = 68,
        s_getpc_b64 = 71, s_setpc_b64 = 72, s_swappc_b64 = 73, s_rfe_b64 = 74, s_sendmsg_rtn_b32 = 76,
        s_sendmsg_rtn_b64 = 77, s_cmp_eq_i32 = 0, s_cmp_lg_i32 = 1, s_cmp_gt_i32 = 2, s_cmp_ge_i32 = 3,
        s_cmp_lt_i32 = 4, s_cmp_le_i32 = 5, s_cmp_eq_u32 = 6, s_cmp_lg_u32 = 7, s_cmp_gt_u32 = 8, s_cmp_ge_u32 = 9,
        s_cmp_lt_u32 = 10, s_cmp_le_u32 = 11, s_bitcmp0_b32 = 12, s_bitcmp1_b32 = 13, s_bitcmp0_b64 = 14,
        s_bitcmp1_b64 = 15, s_cmp_eq_u64 = 16, s_cmp_lg_u64 = 17, s_nop = 0, s_setkill = 1, s_sethalt = 2,
        s_sleep = 3, s_set_inst_prefetch_distance = 4, s_clause = 5, s_delay_alu = 7, s_waitcnt_depctr = 8,
        s_waitcnt = 9, s_wait_idle = 10, s_wait_event = 11, s_trap = 16, s_round_mode = 17, s_denorm_mode = 18,
        s_code_end = 31, s_branch = 32, s_cbranch_scc0 = 33, s_cbranch_scc1 = 34, s_cbranch_vccz = 35,
        s_cbranch_vccnz = 36, s_cbranch_execz = 37, s_cbranch_execnz = 38, s_cbranch_cdbgsys = 39,
        s_cbranch_cdbguser = 40, s_cbranch_cdbgsys_or_user = 41, s_cbranch_cdbgsys_and_user = 42, s_endpgm = 48,
        s_endpgm_saved = 49, s_endpgm_ordered_ps_done = 50, s_wakeup = 52, s_setprio = 53, s_sendmsg = 54,
        s_sendmsghalt = 55, s_incperflevel = 56, s_decperflevel = 57, s_ttracedata = 58, s_ttracedata_imm = 59,
        s_icache_inv = 60, s_barrier = 61, v_illegal = 0, v_fmamk_f32 = 44, v_fmaak_f32 = 45, v_pk_fmac_f16 = 60,
        v_readfirstlane_b32 = 2, v_swap_b32 = 101, v_permlane64_b32 = 103, v_swaprel_b32 = 104, v_mul_lo_u32 = 812,
        v_mul_hi_u32 = 813, v_mul_hi_i32 = 814, v_lshrrev_b64 = 829, v_ashrrev_i64 = 830, v_readlane_b32 = 864,
        v_writelane_b32 = 865, ds_add_u32 = 0, ds_sub_u32 = 1, ds_rsub_u32 = 2, ds_inc_u32 = 3, ds_dec_u32 = 4,
        ds_min_i32 = 5, ds_max_i32 = 6, ds_min_u32 = 7, ds_max_u32 = 8, ds_and_b32 = 9, ds_or_b32 = 10,
        ds_xor_b32 = 11, ds_mskor_b32 = 12, ds_write_b32 = 13 as ds_store_b32,
        ds_write2_b32 = 14 as ds_store_2addr_b32, ds_write2st64_b32 = 15 as ds_store_2addr_stride64_b32,
        ds_cmpstore_b32 = 16, ds_cmpstore_f32 = 17, ds_min_f32 = 18, ds_max_f32 = 19, ds_nop = 20, ds_add_f32 = 21,
        ds_gws_sema_release_all = 24, ds_gws_init = 25, ds_gws_sema_v = 26, ds_gws_sema_br = 27, ds_gws_sema_p = 28,
        ds_gws_barrier = 29, ds_write_b8 = 30 as ds_store_b8, ds_write_b16 = 31 as ds_store_b16, ds_add_rtn_u32 = 32,
        ds_sub_rtn_u32 = 33, ds_rsub_rtn_u32 = 34, ds_inc_rtn_u32 = 35, ds_dec_rtn_u32 = 36, ds_min_rtn_i32 = 37,
        ds_max_rtn_i32 = 38, ds_min_rtn_u32 = 39, ds_max_rtn_u32 = 40, ds_and_rtn_b32 = 41, ds_or_rtn_b32 = 42,
        ds_xor_rtn_b32 = 43, ds_mskor_rtn_b32 = 44, ds_wrxchg_rtn_b32 = 45 as ds_storexchg_rtn_b32,
        ds_wrxchg2_rtn_b32 = 46 as ds_storexchg_2addr_rtn_b32,
        ds_wrxchg2st64_rtn_b32 = 47 as ds_storexchg_2addr_stride64_rtn_b32, ds_cmpstore_rtn_b32 = 48,
        ds_cmpstore_rtn_f32 = 49, ds_min_rtn_f32 = 50, ds_max_rtn_f32 = 51, ds_wrap_rtn_b32 = 52, ds_swizzle_b32 = 53,
        ds_read_b32 = 54 as ds_load_b32, ds_read2_b32 = 55 as ds_load_2addr_b32,
        ds_read2st64_b32 = 56 as ds_load_2addr_stride64_b32, ds_read_i8 = 57 as ds_load_i8,
        ds_read_u8 = 58 as ds_load_u8, ds_read_i16 = 59 as ds_load_i16, ds_read_u16 = 60 as ds_load_u16,
        ds_consume = 61, ds_append = 62, ds_ordered_count = 63, ds_add_u64 = 64, ds_sub_u64 = 65, ds_rsub_u64 = 66,
        ds_inc_u64 = 67, ds_dec_u64 = 68, ds_min_i64 = 69, ds_max_i64 = 70, ds_min_u64 = 71, ds_max_u64 = 72,
        ds_and_b64 = 73, ds_or_b64 = 74, ds_xor_b64 = 75, ds_mskor_b64 = 76, ds_write_b64 = 77 as ds_store_b64,
        ds_write2_b64 = 78 as ds_store_2addr_b64, ds_write2st64_b64 = 79 as ds_store_2addr_stride64_b64,
        ds_cmpstore_b64 = 80, ds_cmpstore_f64 = 81, ds_min_f64 = 82, ds_max_f64 = 83, ds_add_rtn_u64 = 96,
        ds_sub_rtn_u64 = 97, ds_rsub_rtn_u64 = 98, ds_inc_rtn_u64 = 99, ds_dec_rtn_u64 = 100, ds_min_rtn_i64 = 101,
        ds_max_rtn_i64 = 102, ds_min_rtn_u64 = 103, ds_max_rtn_u64 = 104, ds_and_rtn_b64 = 105, ds_or_rtn_b64 = 106,
        ds_xor_rtn_b64 = 107, ds_mskor_rtn_b64 = 108, ds_wrxchg_rtn_b64 = 109 as ds_storexchg_rtn_b64,
        ds_wrxchg2_rtn_b64 = 110 as ds_storexchg_2addr_rtn_b64,
        ds_wrxchg2st64_rtn_b64 = 111 as ds_storexchg_2addr_stride64_rtn_b64, ds_cmpstore_rtn_b64 = 112,
        ds_cmpstore_rtn_f64 = 113, ds_min_rtn_f64 = 114, ds_max_rtn_f64 = 115, ds_read_b64 = 118 as ds_load_b64,
        ds_read2_b64 = 119 as ds_load_2addr_b64, ds_read2st64_b64 = 120 as ds_load_2addr_stride64_b64,
        ds_add_rtn_f32 = 121, ds_add_gs_reg_rtn = 122, ds_sub_gs_reg_rtn = 123, ds_condxchg32_rtn_b64 = 126,
        ds_write_b8_d16_hi = 160 as ds_store_b8_d16_hi, ds_write_b16_d16_hi = 161 as ds_store_b16_d16_hi,
        ds_read_u8_d16 = 162 as ds_load_u8_d16, ds_read_u8_d16_hi = 163 as ds_load_u8_d16_hi,
        ds_read_i8_d16 = 164 as ds_load_i8_d16, ds_read_i8_d16_hi = 165 as ds_load_i8_d16_hi,
        ds_read_u16_d16 = 166 as ds_load_u16_d16, ds_read_u16_d16_hi = 167 as ds_load_u16_d16_hi,
        ds_bvh_stack_rtn_b32 = 173, ds_write_addtid_b32 = 176 as ds_store_addtid_b32,
        ds_read_addtid_b32 = 177 as ds_load_addtid_b32, ds_permute_b32 = 178, ds_bpermute_b32 = 179,
        ds_write_b96 = 222 as ds_store_b96, ds_write_b128 = 223 as ds_store_b128, ds_read_b96 = 254 as ds_load_b96,
        ds_read_b128 = 255 as ds_load_b128, exp = 0, lds_param_load = 0, lds_direct_load = 1,
        s_load_dword = 0 as s_load_b32, s_load_dwordx2 = 1 as s_load_b64, s_load_dwordx4 = 2 as s_load_b128,
        s_load_dwordx8 = 3 as s_load_b256, s_load_dwordx16 = 4 as s_load_b512,
        s_buffer_load_dword = 8 as s_buffer_load_b32, s_buffer_load_dwordx2 = 9 as s_buffer_load_b64,
        s_buffer_load_dwordx4 = 10 as s_buffer_load_b128, s_buffer_load_dwordx8 = 11 as s_buffer_load_b256,
        s_buffer_load_dwordx16 = 12 as s_buffer_load_b512, s_gl1_inv = 32, s_dcache_inv = 33, s_atc_probe = 34,
        s_atc_probe_buffer = 35, flat_load_ubyte = 16 as flat_load_u8, flat_load_sbyte = 17 as flat_load_i8,
        flat_load_ushort = 18 as flat_load_u16, flat_load_sshort = 19 as flat_load_i16,
        flat_load_dword = 20 as flat_load_b32, flat_load_dwordx2 = 21 as flat_load_b64,
        flat_load_dwordx3 = 22 as flat_load_b96, flat_load_dwordx4 = 23 as flat_load_b128,
        flat_store_byte = 24 as flat_store_b8, flat_store_short = 25 as flat_store_b16,
        flat_store_dword = 26 as flat_store_b32, flat_store_dwordx2 = 27 as flat_store_b64,
        flat_store_dwordx3 = 28 as flat_store_b96, flat_store_dwordx4 = 29 as flat_store_b128,
        flat_load_ubyte_d16 = 30 as flat_load_d16_u8, flat_load_sbyte_d16 = 31 as flat_load_d16_i8,
        flat_load_short_d16 = 32 as flat_load_d16_b16, flat_load_ubyte_d16_hi = 33 as flat_load_d16_hi_u8,
        flat_load_sbyte_d16_hi = 34 as flat_load_d16_hi_i8, flat_load_short_d16_hi = 35 as flat_load_d16_hi_b16,
        flat_store_byte_d16_hi = 36 as flat_store_d16_hi_b8, flat_store_short_d16_hi = 37 as flat_store_d16_hi_b16,
        flat_atomic_swap = 51 as flat_atomic_swap_b32, flat_atomic_cmpswap = 52 as flat_atomic_cmpswap_b32,
        flat_atomic_add = 53 as flat_atomic_add_u32, flat_atomic_sub = 54 as flat_atomic_sub_u32,
        flat_atomic_smin = 56 as flat_atomic_min_i32, flat_atomic_umin = 57 as flat_atomic_min_u32,
        flat_atomic_smax = 58 as flat_atomic_max_i32, flat_atomic_umax = 59 as flat_atomic_max_u32,
        flat_atomic_and = 60 as flat_atomic_and_b32, flat_atomic_or = 61 as flat_atomic_or_b32,
        flat_atomic_xor = 62 as flat_atomic_xor_b32, flat_atomic_inc = 63 as flat_atomic_inc_u32,
        flat_atomic_dec = 64 as flat_atomic_dec_u32, flat_atomic_swap_x2 = 65 as flat_atomic_swap_b64,
        flat_atomic_cmpswap_x2 = 66 as flat_atomic_cmpswap_b64, flat_atomic_add_x2 = 67 as flat_atomic_add_u64,
        flat_atomic_sub_x2 = 68 as flat_atomic_sub_u64, flat_atomic_smin_x2 = 69 as flat_atomic_min_i64,
        flat_atomic_umin_x2 = 70 as flat_atomic_min_u64, flat_atomic_smax_x2 = 71 as flat_atomic_max_i64,
        flat_atomic_umax_x2 = 72 as flat_atomic_max_u64, flat_atomic_and_x2 = 73 as flat_atomic_and_b64,
        flat_atomic_or_x2 = 74 as flat_atomic_or_b64, flat_atomic_xor_x2 = 75 as flat_atomic_xor_b64,
        flat_atomic_inc_x2 = 76 as flat_atomic_inc_u64, flat_atomic_dec_x2 = 77 as flat_atomic_dec_u64,
        flat_atomic_cmpswap_f32 = 80, flat_atomic_min_f32 = 81, flat_atomic_max_f32 = 82, flat_atomic_add_f32 = 86,
        scratch_load_ubyte = 16 as scratch_load_u8, scratch_load_sbyte = 17 as scratch_load_i8,
        scratch_load_ushort = 18 as scratch_load_u16, scratch_load_sshort = 19 as scratch_load_i16,
        scratch_load_dword = 20 as scratch_load_b32, scratch_load_dwordx2 = 21 as scratch_load_b64,
        scratch_load_dwordx3 = 22 as scratch_load_b96, scratch_load_dwordx4 = 23 as scratch_load_b128,
        scratch_store_byte = 24 as scratch_store_b8, scratch_store_short = 25 as scratch_store_b16,
        scratch_store_dword = 26 as scratch_store_b32, scratch_store_dwordx2 = 27 as scratch_store_b64,
        scratch_store_dwordx3 = 28 as scratch_store_b96, scratch_store_dwordx4 = 29 as scratch_store_b128,
        scratch_load_ubyte_d16 = 30 as scratch_load_d16_u8, scratch_load_sbyte_d16 = 31 as scratch_load_d16_i8,
        scratch_load_short_d16 = 32 as scratch_load_d16_b16, scratch_load_ubyte_d16_hi = 33 as scratch_load_d16_hi_u8,
        scratch_load_sbyte_d16_hi = 34 as scratch_load_d16_hi_i8,
        scratch_load_short_d16_hi = 35 as scratch_load_d16_hi_b16,
        scratch_store_byte_d16_hi = 36 as scratch_store_d16_hi_b8,
        scratch_store_short_d16_hi = 37 as scratch_store_d16_hi_b16, global_load_ubyte = 16 as global_load_u8,
        global_load_sbyte = 17 as global_load_i8, global_load_ushort = 18 as global_load_u16,
        global_load_sshort = 19 as global_load_i16, global_load_dword = 20 as global_load_b32,
        global_load_dwordx2 = 21 as global_load_b64, global_load_dwordx3 = 22 as global_load_b96,
        global_load_dwordx4 = 23 as global_load_b128, global_store_byte = 24 as global_store_b8,
        global_store_short = 25 as global_store_b16, global_store_dword = 26 as global_store_b32,
        global_store_dwordx2 = 27 as global_store_b64, global_store_dwordx3 = 28 as global_store_b96,
        global_store_dwordx4 = 29 as global_store_b128, global_load_ubyte_d16 = 30 as global_load_d16_u8,
        global_load_sbyte_d16 = 31 as global_load_d16_i8, global_load_short_d16 = 32 as global_load_d16_b16,
        global_load_ubyte_d16_hi = 33 as global_load_d16_hi_u8,
        global_load_sbyte_d16_hi = 34 as global_load_d16_hi_i8,
        global_load_short_d16_hi = 35 as global_load_d16_hi_b16,
        global_store_byte_d16_hi = 36 as global_store_d16_hi_b8,
        global_store_short_d16_hi = 37 as global_store_d16_hi_b16, global_load_addtid_b32 = 40,
        global_store_addtid_b32 = 41, global_atomic_swap = 51 as global_atomic_swap_b32,
        global_atomic_cmpswap = 52 as global_atomic_cmpswap_b32, global_atomic_add = 53 as global_atomic_add_u32,
        global_atomic_sub = 54 as global_atomic_sub_u32, global_atomic_csub = 55 as global_atomic_csub_u32,
        global_atomic_smin = 56 as global_atomic_min_i32, global_atomic_umin = 57 as global_atomic_min_u32,
        global_atomic_smax = 58 as global_atomic_max_i32, global_atomic_umax = 59 as global_atomic_max_u32,
        global_atomic_and = 60 as global_atomic_and_b32, global_atomic_or = 61 as global_atomic_or_b32,
        global_atomic_xor = 62 as global_atomic_xor_b32, global_atomic_inc = 63 as global_atomic_inc_u32,
        global_atomic_dec = 64 as global_atomic_dec_u32, global_atomic_swap_x2 = 65 as global_atomic_swap_b64,
        global_atomic_cmpswap_x2 = 66 as global_atomic_cmpswap_b64,
        global_atomic_add_x2 = 67 as global_atomic_add_u64, global_atomic_sub_x2 = 68 as global_atomic_sub_u64,
        global_atomic_smin_x2 = 69 as global_atomic_min_i64, global_atomic_umin_x2 = 70 as global_atomic_min_u64,
        global_atomic_smax_x2 = 71 as global_atomic_max_i64, global_atomic_umax_x2 = 72 as global_atomic_max_u64,
        global_atomic_and_x2 = 73 as global_atomic_and_b64, global_atomic_or_x2 = 74 as global_atomic_or_b64,
        global_atomic_xor_x2 = 75 as global_atomic_xor_b64, global_atomic_inc_x2 = 76 as global_atomic_inc_u64,
        global_atomic_dec_x2 = 77 as global_atomic_dec_u64, global_atomic_cmpswap_f32 = 80,
        global_atomic_min_f32 = 81, global_atomic_max_f32 = 82, global_atomic_add_f32 = 86, buffer_load_format_x = 0,
        buffer_load_format_xy = 1, buffer_load_format_xyz = 2, buffer_load_format_xyzw = 3, buffer_store_format_x = 4,
        buffer_store_format_xy = 5, buffer_store_format_xyz = 6, buffer_store_format_xyzw = 7,
        buffer_load_format_d16_x = 8 as buffer_load_d16_format_x,
        buffer_load_format_d16_xy = 9 as buffer_load_d16_format_xy,
        buffer_load_format_d16_xyz = 10 as buffer_load_d16_format_xyz,
        buffer_load_format_d16_xyzw = 11 as buffer_load_d16_format_xyzw,
        buffer_store_format_d16_x = 12 as buffer_store_d16_format_x,
        buffer_store_format_d16_xy = 13 as buffer_store_d16_format_xy,
        buffer_store_format_d16_xyz = 14 as buffer_store_d16_format_xyz,
        buffer_store_format_d16_xyzw = 15 as buffer_store_d16_format_xyzw, buffer_load_ubyte = 16 as buffer_load_u8,
        buffer_load_sbyte = 17 as buffer_load_i8, buffer_load_ushort = 18 as buffer_load_u16,
        buffer_load_sshort = 19 as buffer_load_i16, buffer_load_dword = 20 as buffer_load_b32,
        buffer_load_dwordx2 = 21 as buffer_load_b64, buffer_load_dwordx3 = 22 as buffer_load_b96,
        buffer_load_dwordx4 = 23 as buffer_load_b128, buffer_store_byte = 24 as buffer_store_b8,
        buffer_store_short = 25 as buffer_store_b16, buffer_store_dword = 26 as buffer_store_b32,
        buffer_store_dwordx2 = 27 as buffer_store_b64, buffer_store_dwordx3 = 28 as buffer_store_b96,
        buffer_store_dwordx4 = 29 as buffer_store_b128, buffer_load_ubyte_d16 = 30 as buffer_load_d16_u8,
        buffer_load_sbyte_d16 = 31 as buffer_load_d16_i8, buffer_load_short_d16 = 32 as buffer_load_d16_b16,
        buffer_load_ubyte_d16_hi = 33 as buffer_load_d16_hi_u8,
        buffer_load_sbyte_d16_hi = 34 as buffer_load_d16_hi_i8,
        buffer_load_short_d16_hi = 35 as buffer_load_d16_hi_b16,
        buffer_store_byte_d16_hi = 36 as buffer_store_d16_hi_b8,
        buffer_store_short_d16_hi = 37 as buffer_store_d16_hi_b16,
        buffer_load_format_d16_hi_x = 38 as buffer_load_d16_hi_format_x,
        buffer_store_format_d16_hi_x = 39 as buffer_store_d16_hi_format_x, buffer_gl0_inv = 43, buffer_gl1_inv = 44,
        buffer_atomic_swap = 51 as buffer_atomic_swap_b32, buffer_atomic_cmpswap = 52 as buffer_atomic_cmpswap_b32,
        buffer_atomic_add = 53 as buffer_atomic_add_u32, buffer_atomic_sub = 54 as buffer_atomic_sub_u32,
        buffer_atomic_csub = 55 as buffer_atomic_csub_u32, buffer_atomic_smin = 56 as buffer_atomic_min_i32,
        buffer_atomic_umin = 57 as buffer_atomic_min_u32, buffer_atomic_smax = 58 as buffer_atomic_max_i32,
        buffer_atomic_umax = 59 as buffer_atomic_max_u32, buffer_atomic_and = 60 as buffer_atomic_and_b32,
        buffer_atomic_or = 61 as buffer_atomic_or_b32, buffer_atomic_xor = 62 as buffer_atomic_xor_b32,
        buffer_atomic_inc = 63 as buffer_atomic_inc_u32, buffer_atomic_dec = 64 as buffer_atomic_dec_u32,
        buffer_atomic_swap_x2 = 65 as buffer_atomic_swap_b64,
        buffer_atomic_cmpswap_x2 = 66 as buffer_atomic_cmpswap_b64,
        buffer_atomic_add_x2 = 67 as buffer_atomic_add_u64, buffer_atomic_sub_x2 = 68 as buffer_atomic_sub_u64,
        buffer_atomic_smin_x2 = 69 as buffer_atomic_min_i64, buffer_atomic_umin_x2 = 70 as buffer_atomic_min_u64,
        buffer_atomic_smax_x2 = 71 as buffer_atomic_max_i64, buffer_atomic_umax_x2 = 72 as buffer_atomic_max_u64,
        buffer_atomic_and_x2 = 73 as buffer_atomic_and_b64, buffer_atomic_or_x2 = 74 as buffer_atomic_or_b64,
        buffer_atomic_xor_x2 = 75 as buffer_atomic_xor_b64, buffer_atomic_inc_x2 = 76 as buffer_atomic_inc_u64,
        buffer_atomic_dec_x2 = 77 as buffer_atomic_dec_u64, buffer_atomic_cmpswap_f32 = 80,
        buffer_atomic_min_f32 = 81, buffer_atomic_max_f32 = 82, buffer_atomic_add_f32 = 86, tbuffer_load_format_x = 0,
        tbuffer_load_format_xy = 1, tbuffer_load_format_xyz = 2, tbuffer_load_format_xyzw = 3,
        tbuffer_store_format_x = 4, tbuffer_store_format_xy = 5, tbuffer_store_format_xyz = 6,
        tbuffer_store_format_xyzw = 7, tbuffer_load_format_d16_x = 8 as tbuffer_load_d16_format_x,
        tbuffer_load_format_d16_xy = 9 as tbuffer_load_d16_format_xy,
        tbuffer_load_format_d16_xyz = 10 as tbuffer_load_d16_format_xyz,
        tbuffer_load_format_d16_xyzw = 11 as tbuffer_load_d16_format_xyzw,
        tbuffer_store_format_d16_x = 12 as tbuffer_store_d16_format_x,
        tbuffer_store_format_d16_xy = 13 as tbuffer_store_d16_format_xy,
        tbuffer_store_format_d16_xyz = 14 as tbuffer_store_d16_format_xyz,
        tbuffer_store_format_d16_xyzw = 15 as tbuffer_store_d16_format_xyzw, image_load = 0, image_load_mip = 1,
        image_load_pck = 2, image_load_pck_sgn = 3, image_load_mip_pck = 4, image_load_mip_pck_sgn = 5,
        image_store = 6, image_store_mip = 7, image_store_pck = 8, image_store_mip_pck = 9, image_atomic_swap = 10,
        image_atomic_cmpswap = 11, image_atomic_add = 12, image_atomic_sub = 13, image_atomic_smin = 14,
        image_atomic_umin = 15, image_atomic_smax = 16, image_atomic_umax = 17, image_atomic_and = 18,
        image_atomic_or = 19, image_atomic_xor = 20, image_atomic_inc = 21, image_atomic_dec = 22,
        image_get_resinfo = 23, image_msaa_load = 24, image_bvh_intersect_ray = 25, image_bvh64_intersect_ray = 26,
        image_sample = 27, image_sample_d = 28, image_sample_l = 29, image_sample_b = 30, image_sample_lz = 31,
        image_sample_c = 32, image_sample_c_d = 33, image_sample_c_l = 34, image_sample_c_b = 35,
        image_sample_c_lz = 36, image_sample_o = 37, image_sample_d_o = 38, image_sample_l_o = 39,
        image_sample_b_o = 40, image_sample_lz_o = 41, image_sample_c_o = 42, image_sample_c_d_o = 43,
        image_sample_c_l_o = 44, image_sample_c_b_o = 45, image_sample_c_lz_o = 46, image_gather4 = 47,
        image_gather4_l = 48, image_gather4_b = 49, image_gather4_lz = 50, image_gather4_c = 51,
        image_gather4_c_lz = 52, image_gather4_o = 53, image_gather4_lz_o = 54, image_gather4_c_lz_o = 55,
        image_get_lod = 56, image_sample_d_g16 = 57, image_sample_c_d_g16 = 58, image_sample_d_o_g16 = 59,
        image_sample_c_d_o_g16 = 60, image_sample_cl = 64, image_sample_d_cl = 65, image_sample_b_cl = 66,
        image_sample_c_cl = 67, image_sample_c_d_cl = 68, image_sample_c_b_cl = 69, image_sample_cl_o = 70,
        image_sample_d_cl_o = 71, image_sample_b_cl_o = 72, image_sample_c_cl_o = 73, image_sample_c_d_cl_o = 74,
        image_sample_c_b_cl_o = 75, image_sample_c_d_cl_g16 = 84, image_sample_d_cl_o_g16 = 85,
        image_sample_c_d_cl_o_g16 = 86, image_sample_d_cl_g16 = 95, image_gather4_cl = 96, image_gather4_b_cl = 97,
        image_gather4_c_cl = 98, image_gather4_c_l = 99, image_gather4_c_b = 100, image_gather4_c_b_cl = 101,
        image_gather4h = 144;
}
