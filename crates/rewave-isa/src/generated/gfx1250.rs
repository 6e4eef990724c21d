// Written by `cargo xtask generate-isa`. Do not edit.

crate::numbering::numbering! {
    as gfx1201 without
       [s_call_b64 s_getpc_b64 s_setpc_b64 s_swappc_b64 s_rfe_b64 s_setkill s_waitcnt s_wait_event s_wait_samplecnt
        s_wait_bvhcnt s_wait_expcnt v_cvt_f32_fp8 v_dot2_f16_f16 v_dot2_bf16_bf16 v_cvt_pk_fp8_f32 v_cvt_sr_fp8_f32
        v_dot2_f32_f16 v_dot2_f32_bf16 v_dot4_f32_fp8_bf8 v_dot4_f32_bf8_fp8 v_dot4_f32_fp8_fp8 v_dot4_f32_bf8_bf8
        ds_bvh_stack_push4_pop1_rtn_b32 ds_bvh_stack_push8_pop1_rtn_b32 ds_bvh_stack_push8_pop2_rtn_b64 exp
        v_interp_p10_f32_inreg v_interp_p2_f32_inreg v_interp_p10_f16_f32_inreg v_interp_p2_f16_f32_inreg
        v_interp_p10_rtz_f16_f32_inreg v_interp_p2_rtz_f16_f32_inreg lds_param_load lds_direct_load
        global_load_tr_b128 global_load_tr_b64 global_atomic_ordered_add_x2 buffer_load_format_x buffer_load_format_xy
        buffer_load_format_xyz buffer_load_format_xyzw buffer_store_format_x buffer_store_format_xy
        buffer_store_format_xyz buffer_store_format_xyzw buffer_load_format_d16_x buffer_load_format_d16_xy
        buffer_load_format_d16_xyz buffer_load_format_d16_xyzw buffer_store_format_d16_x buffer_store_format_d16_xy
        buffer_store_format_d16_xyz buffer_store_format_d16_xyzw buffer_load_format_d16_hi_x
        buffer_store_format_d16_hi_x tbuffer_load_format_x tbuffer_load_format_xy tbuffer_load_format_xyz
        tbuffer_load_format_xyzw tbuffer_store_format_x tbuffer_store_format_xy tbuffer_store_format_xyz
        tbuffer_store_format_xyzw tbuffer_load_format_d16_x tbuffer_load_format_d16_xy tbuffer_load_format_d16_xyz
        tbuffer_load_format_d16_xyzw tbuffer_store_format_d16_x tbuffer_store_format_d16_xy
        tbuffer_store_format_d16_xyz tbuffer_store_format_d16_xyzw image_load image_load_mip image_load_pck
        image_load_pck_sgn image_load_mip_pck image_load_mip_pck_sgn image_store image_store_mip image_store_pck
        image_store_mip_pck image_atomic_swap image_atomic_cmpswap image_atomic_add image_atomic_sub image_atomic_smin
        image_atomic_umin image_atomic_smax image_atomic_umax image_atomic_and image_atomic_or image_atomic_xor
        image_atomic_inc image_atomic_dec image_get_resinfo image_msaa_load image_bvh_intersect_ray
        image_bvh64_intersect_ray image_sample image_sample_d image_sample_l image_sample_b image_sample_lz
        image_sample_c image_sample_c_d image_sample_c_l image_sample_c_b image_sample_c_lz image_sample_o
        image_sample_d_o image_sample_l_o image_sample_b_o image_sample_lz_o image_sample_c_o image_sample_c_d_o
        image_sample_c_l_o image_sample_c_b_o image_sample_c_lz_o image_gather4 image_gather4_l image_gather4_b
        image_gather4_lz image_gather4_c image_gather4_c_lz image_gather4_o image_gather4_lz_o image_gather4_c_lz_o
        image_get_lod image_sample_d_g16 image_sample_c_d_g16 image_sample_d_o_g16 image_sample_c_d_o_g16
        image_sample_cl image_sample_d_cl image_sample_b_cl image_sample_c_cl image_sample_c_d_cl image_sample_c_b_cl
        image_sample_cl_o image_sample_d_cl_o image_sample_b_cl_o image_sample_c_cl_o image_sample_c_d_cl_o
        image_sample_c_b_cl_o image_sample_c_d_cl_g16 image_sample_d_cl_o_g16 image_sample_c_d_cl_o_g16
        image_sample_d_cl_g16 image_gather4_cl image_gather4_b_cl image_gather4_c_cl image_gather4_c_l
        image_gather4_c_b image_gather4_c_b_cl image_bvh_dual_intersect_ray image_bvh8_intersect_ray
        image_atomic_add_flt image_atomic_fmin image_atomic_fmax image_atomic_pk_add_f16 image_atomic_pk_add_bf16
        image_gather4h]
    [CLAMP NEG0 NEG1]
        v_wmma_i32_16x16x64_iu8 = 114, v_swmmac_i32_16x16x128_iu8 = 123;
    [CLAMP OP_SEL NEG0 NEG1 NEG2]
        v_pk_fma_bf16 = 17, v_pk_fma_f32 = 31, v_pk_minimum3_f16 = 54, v_pk_maximum3_f16 = 55,
        v_pk_min3_f16 = 56 as v_pk_min3_num_f16, v_pk_max3_f16 = 57 as v_pk_max3_num_f16;
    [CLAMP OP_SEL NEG0 NEG1]
        v_pk_add_bf16 = 35, v_pk_mul_f32 = 40, v_pk_add_f32 = 41, v_pk_mul_bf16 = 42,
        v_pk_min_bf16 = 43 as v_pk_min_num_bf16, v_pk_max_bf16 = 44 as v_pk_max_num_bf16;
    [CLAMP OP_SEL]
        v_pk_add_max_i16 = 20, v_pk_add_max_u16 = 21, v_pk_add_min_i16 = 45, v_pk_add_min_u16 = 46,
        v_pk_max3_i16 = 47, v_pk_max3_u16 = 48, v_pk_min3_i16 = 49, v_pk_min3_u16 = 50;
    [CLAMP]
        v_mad_carryless_u64_u32 = 762 as v_mad_nc_u64_u32, v_mad_carryless_i64_i32 = 763 as v_mad_nc_i64_i32;
    [E64 ABS CLAMP OMOD NEG0 NEG1]
        v_fmac_f64 = 23;
    [E64 CLAMP]
        v_add_u64 = 40 as v_add_nc_u64, v_sub_u64 = 41 as v_sub_nc_u64;
    [E64 DPP E64_DPP ABS CLAMP OMOD NEG0]
        v_tanh_f32 = 30;
    [E64 DPP E64_DPP CLAMP]
        v_cvt_f32_fp8 = 108;
    [E64 DPP E64_DPP HALF0 ABS OP_SEL NEG0]
        v_cvt_f32_bf16 = 114;
    [E64 DPP E64_DPP HALF0 OP_SEL]
        v_cvt_pk_f16_fp8 = 117, v_cvt_pk_f16_bf8 = 118;
    [E64 DPP E64_DPP HALF_DST HALF0 ABS CLAMP OMOD NEG0]
        v_tanh_f16 = 31;
    [E64 DPP E64_DPP HALF_DST HALF0 ABS NEG0]
        v_tanh_bf16 = 74, v_rcp_bf16 = 121, v_sqrt_bf16 = 122, v_rsq_bf16 = 123, v_log_bf16 = 124, v_exp_bf16 = 125,
        v_sin_bf16 = 126, v_cos_bf16 = 127;
    [E64 DPP E64_DPP HALF_DST]
        v_sat_pk4_i4_i8 = 115, v_sat_pk4_u4_u8 = 116, v_cvt_f16_fp8 = 119, v_cvt_f16_bf8 = 120;
    [E64 DPP E64_DPP]
        v_prng_b32 = 75;
    [E64]
        v_mul_u64 = 42, v_mov_b64 = 29, v_permlane16_swap_b32 = 73;
    [E64_DPP ABS CLAMP NEG0]
        v_cvt_sr_fp8_f32 = 875;
    [E64_DPP ABS CLAMP OMOD NEG0 NEG1]
        v_cvt_pk_bf16_f32 = 877, v_cvt_sr_pk_bf16_f32 = 878, v_cvt_pk_f16_f32 = 879, v_cvt_sr_pk_f16_f32 = 880;
    [E64_DPP ABS CLAMP OP_SEL NEG0 NEG1 NEG2]
        v_fma_mix_f32_bf16 = 61, v_fma_mixlo_bf16 = 62, v_fma_mixhi_bf16 = 63;
    [E64_DPP CLAMP]
        v_add_max_i32 = 606, v_add_max_u32 = 607, v_add_min_i32 = 608, v_add_min_u32 = 609;
    [E64_DPP HALF0 ABS NEG0]
        v_cvt_sr_fp8_f16 = 884, v_cvt_sr_bf8_f16 = 885;
    [E64_DPP HALF_DST ABS CLAMP NEG0 NEG1]
        v_cvt_pk_fp8_f32 = 873;
    [E64_DPP HALF_DST ABS CLAMP NEG0]
        v_cvt_pk_fp8_f16 = 882, v_cvt_pk_bf8_f16 = 883;
    [E64_DPP HALF_DST HALF0 HALF1 HALF2]
        v_bitop3_b16 = 563;
    [E64_DPP OP_SEL]
        v_ashr_pk_i8_i32 = 656, v_ashr_pk_u8_i32 = 657;
    [E64_DPP]
        v_bitop3_b32 = 564;
    [NEG0 NEG1 NEG2]
        v_wmma_f32_16x16x4_f32 = 93, v_wmma_f32_16x16x32_f16 = 96, v_wmma_f16_16x16x32_f16 = 97,
        v_wmma_f32_16x16x32_bf16 = 98, v_wmma_bf16_16x16x32_bf16 = 99, v_wmma_bf16f32_16x16x32_bf16 = 100;
    [NEG0 NEG1]
        v_swmmac_f32_16x16x64_f16 = 101, v_swmmac_f32_16x16x64_bf16 = 102, v_swmmac_f16_16x16x64_f16 = 103,
        v_swmmac_bf16_16x16x64_bf16 = 104, v_swmmac_bf16f32_16x16x64_bf16 = 105;
    [NEG2]
        v_wmma_f32_16x16x128_f8f6f4 = 51, v_wmma_f32_16x16x64_fp8_fp8 = 106, v_wmma_f32_16x16x64_fp8_bf8 = 107,
        v_wmma_f32_16x16x64_bf8_fp8 = 108, v_wmma_f32_16x16x64_bf8_bf8 = 109, v_wmma_f16_16x16x64_fp8_fp8 = 110,
        v_wmma_f16_16x16x64_fp8_bf8 = 111, v_wmma_f16_16x16x64_bf8_fp8 = 112, v_wmma_f16_16x16x64_bf8_bf8 = 113,
        v_wmma_f32_16x16x128_fp8_fp8 = 128, v_wmma_f32_16x16x128_fp8_bf8 = 129, v_wmma_f32_16x16x128_bf8_fp8 = 130,
        v_wmma_f32_16x16x128_bf8_bf8 = 131, v_wmma_f16_16x16x128_fp8_fp8 = 132, v_wmma_f16_16x16x128_fp8_bf8 = 133,
        v_wmma_f16_16x16x128_bf8_fp8 = 134, v_wmma_f16_16x16x128_bf8_bf8 = 135, v_wmma_f32_32x16x128_f4 = 136,
        v_wmma_scale_f32_16x16x128_f8f6f4 = 307, v_wmma_scale16_f32_16x16x128_f8f6f4 = 563,
        v_wmma_scale_f32_32x16x128_f4 = 392, v_wmma_scale16_f32_32x16x128_f4 = 648;
    []
        s_call_b64 = 20 as s_call_i64, s_get_shader_cycles_u64 = 6, s_getpc_b64 = 71 as s_get_pc_i64,
        s_setpc_b64 = 72 as s_set_pc_i64, s_swappc_b64 = 73 as s_swap_pc_i64, s_rfe_b64 = 74 as s_rfe_i64,
        s_add_pc_i64 = 75, s_wakeup_barrier = 87, s_monitor_sleep = 4, s_set_vgpr_msb = 6, s_setprio_inc_wg = 62,
        s_wait_xcnt = 69, s_wait_asynccnt = 74, s_wait_tensorcnt = 75, v_fmamk_f64 = 35, v_fmaak_f64 = 36,
        v_mad_u32 = 565, v_perm_pk16_b4_u4 = 575, v_perm_pk16_b6_u4 = 578, v_perm_pk16_b8_u4 = 579,
        v_lshl_add_u64 = 594, v_permlane_bcast_b32 = 624, v_permlane_up_b32 = 625, v_permlane_down_b32 = 626,
        v_permlane_xor_b32 = 627, v_cvt_scalef32_sr_pk8_fp4_f32 = 663, v_cvt_scalef32_sr_pk8_fp8_f32 = 664,
        v_cvt_scalef32_sr_pk8_bf8_f32 = 665, v_cvt_scale_pk8_f16_fp4 = 671, v_cvt_scale_pk8_bf16_fp4 = 672,
        v_cvt_scale_pk8_f32_fp4 = 673, v_cvt_scale_pk8_f16_fp8 = 680, v_cvt_scale_pk8_bf16_fp8 = 681,
        v_cvt_scale_pk8_f32_fp8 = 682, v_cvt_scale_pk8_f16_bf8 = 683, v_cvt_scale_pk8_bf16_bf8 = 684,
        v_cvt_scale_pk8_f32_bf8 = 685, v_cvt_scalef32_pk8_fp4_f32 = 688, v_cvt_scalef32_pk8_fp4_f16 = 691,
        v_cvt_scalef32_pk8_fp8_bf16 = 692, v_cvt_scalef32_pk8_bf8_bf16 = 693, v_cvt_scalef32_pk8_fp4_bf16 = 696,
        v_cvt_scalef32_sr_pk8_fp4_f16 = 697, v_cvt_scalef32_sr_pk8_fp4_bf16 = 700,
        v_cvt_scalef32_sr_pk8_fp8_f16 = 703, v_cvt_scalef32_sr_pk8_fp8_bf16 = 704,
        v_cvt_scalef32_sr_pk8_bf8_f16 = 705, v_cvt_scalef32_sr_pk8_bf8_bf16 = 706, v_cvt_scalef32_pk8_fp8_f32 = 707,
        v_cvt_scalef32_pk8_fp8_f16 = 708, v_cvt_scalef32_pk8_bf8_f32 = 709, v_cvt_scalef32_pk8_bf8_f16 = 710,
        v_cvt_scale_pk16_f16_fp6 = 711, v_cvt_scale_pk16_bf16_fp6 = 712, v_cvt_scale_pk16_f32_fp6 = 713,
        v_cvt_scale_pk16_f16_bf6 = 714, v_cvt_scale_pk16_bf16_bf6 = 715, v_cvt_scale_pk16_f32_bf6 = 716,
        v_cvt_scalef32_pk16_fp6_f32 = 717, v_cvt_scalef32_pk16_bf6_f32 = 718, v_cvt_scalef32_pk16_fp6_f16 = 719,
        v_cvt_scalef32_pk16_bf6_f16 = 720, v_cvt_scalef32_pk16_fp6_bf16 = 721, v_cvt_scalef32_pk16_bf6_bf16 = 722,
        v_cvt_scalef32_sr_pk16_fp6_f32 = 723, v_cvt_scalef32_sr_pk16_bf6_f32 = 724,
        v_cvt_scalef32_sr_pk16_fp6_f16 = 725, v_cvt_scalef32_sr_pk16_bf6_f16 = 726,
        v_cvt_scalef32_sr_pk16_fp6_bf16 = 727, v_cvt_scalef32_sr_pk16_bf6_bf16 = 728, v_permlane_idx_gen_b32 = 788,
        v_min_u64 = 792, v_max_u64 = 793, v_min_i64 = 794, v_max_i64 = 795, v_wmma_ld_scale_paired_b32 = 53,
        v_wmma_ld_scale16_paired_b64 = 58, v_swmmac_f32_16x16x128_fp8_fp8 = 115, v_swmmac_f32_16x16x128_fp8_bf8 = 116,
        v_swmmac_f32_16x16x128_bf8_fp8 = 117, v_swmmac_f32_16x16x128_bf8_bf8 = 118,
        v_swmmac_f16_16x16x128_fp8_fp8 = 119, v_swmmac_f16_16x16x128_fp8_bf8 = 120,
        v_swmmac_f16_16x16x128_bf8_fp8 = 121, v_swmmac_f16_16x16x128_bf8_bf8 = 122, ds_add_f64 = 84,
        ds_atomic_async_barrier_arrive_b64 = 86, ds_add_rtn_f64 = 116, ds_atomic_barrier_arrive_rtn_b64 = 117,
        ds_read_tr4_b64 = 250 as ds_load_tr4_b64, ds_read_tr6_b96 = 251 as ds_load_tr6_b96,
        ds_read_tr16_b128 = 252 as ds_load_tr16_b128, ds_read_tr8_b64 = 253 as ds_load_tr8_b64,
        flat_atomic_add_f64 = 85, flat_atomic_min_f64 = 91 as flat_atomic_min_num_f64,
        flat_atomic_max_f64 = 92 as flat_atomic_max_num_f64, flat_prefetch_b8 = 93, flat_load_monitor_b32 = 112,
        flat_load_monitor_b64 = 113, flat_load_monitor_b128 = 114, global_atomic_add_f64 = 85,
        global_load_tr16_b128 = 87, global_load_tr8_b64 = 88, global_atomic_min_f64 = 91 as global_atomic_min_num_f64,
        global_atomic_max_f64 = 92 as global_atomic_max_num_f64, global_prefetch_b8 = 93,
        global_load_async_to_lds_b8 = 95, global_load_async_to_lds_b32 = 96, global_load_async_to_lds_b64 = 97,
        global_load_async_to_lds_b128 = 98, global_store_async_from_lds_b8 = 99,
        global_store_async_from_lds_b32 = 100, global_store_async_from_lds_b64 = 101,
        global_store_async_from_lds_b128 = 102, cluster_load_dword = 103 as cluster_load_b32,
        cluster_load_dwordx2 = 104 as cluster_load_b64, cluster_load_dwordx4 = 105 as cluster_load_b128,
        cluster_load_async_to_lds_b8 = 106, cluster_load_async_to_lds_b32 = 107, cluster_load_async_to_lds_b64 = 108,
        cluster_load_async_to_lds_b128 = 109, tensor_save = 110, tensor_stop = 111, global_load_monitor_b32 = 112,
        global_load_monitor_b64 = 113, global_load_monitor_b128 = 114, global_load_tr4_b64 = 115,
        global_load_tr6_b96 = 116, flat_load_ubyte_saddr = 272 as flat_load_u8,
        flat_load_sbyte_saddr = 273 as flat_load_i8, flat_load_ushort_saddr = 274 as flat_load_u16,
        flat_load_sshort_saddr = 275 as flat_load_i16, flat_load_dword_saddr = 276 as flat_load_b32,
        flat_load_dwordx2_saddr = 277 as flat_load_b64, flat_load_dwordx3_saddr = 278 as flat_load_b96,
        flat_load_dwordx4_saddr = 279 as flat_load_b128, flat_store_byte_saddr = 280 as flat_store_b8,
        flat_store_short_saddr = 281 as flat_store_b16, flat_store_dword_saddr = 282 as flat_store_b32,
        flat_store_dwordx2_saddr = 283 as flat_store_b64, flat_store_dwordx3_saddr = 284 as flat_store_b96,
        flat_store_dwordx4_saddr = 285 as flat_store_b128, flat_load_ubyte_d16_saddr = 286 as flat_load_d16_u8,
        flat_load_sbyte_d16_saddr = 287 as flat_load_d16_i8, flat_load_short_d16_saddr = 288 as flat_load_d16_b16,
        flat_load_ubyte_d16_hi_saddr = 289 as flat_load_d16_hi_u8,
        flat_load_sbyte_d16_hi_saddr = 290 as flat_load_d16_hi_i8,
        flat_load_short_d16_hi_saddr = 291 as flat_load_d16_hi_b16,
        flat_store_byte_d16_hi_saddr = 292 as flat_store_d16_hi_b8,
        flat_store_short_d16_hi_saddr = 293 as flat_store_d16_hi_b16,
        flat_atomic_swap_saddr = 307 as flat_atomic_swap_b32,
        flat_atomic_cmpswap_saddr = 308 as flat_atomic_cmpswap_b32,
        flat_atomic_add_saddr = 309 as flat_atomic_add_u32, flat_atomic_sub_saddr = 310 as flat_atomic_sub_u32,
        flat_atomic_csub_saddr = 311 as flat_atomic_sub_clamp_u32,
        flat_atomic_smin_saddr = 312 as flat_atomic_min_i32, flat_atomic_umin_saddr = 313 as flat_atomic_min_u32,
        flat_atomic_smax_saddr = 314 as flat_atomic_max_i32, flat_atomic_umax_saddr = 315 as flat_atomic_max_u32,
        flat_atomic_and_saddr = 316 as flat_atomic_and_b32, flat_atomic_or_saddr = 317 as flat_atomic_or_b32,
        flat_atomic_xor_saddr = 318 as flat_atomic_xor_b32, flat_atomic_inc_saddr = 319 as flat_atomic_inc_u32,
        flat_atomic_dec_saddr = 320 as flat_atomic_dec_u32, flat_atomic_swap_x2_saddr = 321 as flat_atomic_swap_b64,
        flat_atomic_cmpswap_x2_saddr = 322 as flat_atomic_cmpswap_b64,
        flat_atomic_add_x2_saddr = 323 as flat_atomic_add_u64, flat_atomic_sub_x2_saddr = 324 as flat_atomic_sub_u64,
        flat_atomic_smin_x2_saddr = 325 as flat_atomic_min_i64,
        flat_atomic_umin_x2_saddr = 326 as flat_atomic_min_u64,
        flat_atomic_smax_x2_saddr = 327 as flat_atomic_max_i64,
        flat_atomic_umax_x2_saddr = 328 as flat_atomic_max_u64, flat_atomic_and_x2_saddr = 329 as flat_atomic_and_b64,
        flat_atomic_or_x2_saddr = 330 as flat_atomic_or_b64, flat_atomic_xor_x2_saddr = 331 as flat_atomic_xor_b64,
        flat_atomic_inc_x2_saddr = 332 as flat_atomic_inc_u64, flat_atomic_dec_x2_saddr = 333 as flat_atomic_dec_u64,
        flat_atomic_cond_sub_saddr = 336 as flat_atomic_cond_sub_u32,
        flat_atomic_min_f32_saddr = 337 as flat_atomic_min_num_f32,
        flat_atomic_max_f32_saddr = 338 as flat_atomic_max_num_f32,
        flat_atomic_add_f64_saddr = 341 as flat_atomic_add_f64,
        flat_atomic_add_f32_saddr = 342 as flat_atomic_add_f32,
        flat_atomic_pk_add_f16_saddr = 345 as flat_atomic_pk_add_f16,
        flat_atomic_pk_add_bf16_saddr = 346 as flat_atomic_pk_add_bf16,
        flat_atomic_min_f64_saddr = 347 as flat_atomic_min_num_f64,
        flat_atomic_max_f64_saddr = 348 as flat_atomic_max_num_f64, flat_prefetch_b8_saddr = 349 as flat_prefetch_b8,
        flat_load_monitor_b32_saddr = 368 as flat_load_monitor_b32,
        flat_load_monitor_b64_saddr = 369 as flat_load_monitor_b64,
        flat_load_monitor_b128_saddr = 370 as flat_load_monitor_b128, buffer_atomic_add_f64 = 85,
        buffer_atomic_min_f64 = 91 as buffer_atomic_min_num_f64,
        buffer_atomic_max_f64 = 92 as buffer_atomic_max_num_f64, tensor_load_to_lds = 196,
        tensor_store_from_lds = 197;
}
