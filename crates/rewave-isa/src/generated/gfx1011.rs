// Written by `cargo xtask generate-isa`. Do not edit.

crate::numbering::numbering! {
    as gfx1030 without
       [v_fmac_legacy_f32 v_fma_legacy_f32 global_load_addtid_b32 global_store_addtid_b32 global_atomic_csub
        buffer_atomic_csub image_msaa_load image_bvh_intersect_ray image_bvh64_intersect_ray]
    [ABS CLAMP OMOD NEG0 NEG1 NEG2]
        v_mad_legacy_f32 = 320, v_mad_f32 = 321;
    [E64 ABS CLAMP OMOD NEG0 NEG1]
        v_mac_legacy_f32 = 6;
    [E64 DPP ABS CLAMP OMOD NEG0 NEG1]
        v_mac_f32 = 31;
    []
        v_madmk_f32 = 32, v_madak_f32 = 33, ds_add_src2_u32 = 128, ds_sub_src2_u32 = 129, ds_rsub_src2_u32 = 130,
        ds_inc_src2_u32 = 131, ds_dec_src2_u32 = 132, ds_min_src2_i32 = 133, ds_max_src2_i32 = 134,
        ds_min_src2_u32 = 135, ds_max_src2_u32 = 136, ds_and_src2_b32 = 137, ds_or_src2_b32 = 138,
        ds_xor_src2_b32 = 139, ds_write_src2_b32 = 141, ds_min_src2_f32 = 146, ds_max_src2_f32 = 147,
        ds_add_src2_f32 = 149, ds_add_src2_u64 = 192, ds_sub_src2_u64 = 193, ds_rsub_src2_u64 = 194,
        ds_inc_src2_u64 = 195, ds_dec_src2_u64 = 196, ds_min_src2_i64 = 197, ds_max_src2_i64 = 198,
        ds_min_src2_u64 = 199, ds_max_src2_u64 = 200, ds_and_src2_b64 = 201, ds_or_src2_b64 = 202,
        ds_xor_src2_b64 = 203, ds_write_src2_b64 = 205, ds_min_src2_f64 = 210, ds_max_src2_f64 = 211,
        v_mul_lo_i32 = 363, s_scratch_load_dword = 5, s_scratch_load_dwordx2 = 6, s_scratch_load_dwordx4 = 7,
        s_store_dword = 16, s_store_dwordx2 = 17, s_store_dwordx4 = 18, s_scratch_store_dword = 21,
        s_scratch_store_dwordx2 = 22, s_scratch_store_dwordx4 = 23, s_buffer_store_dword = 24,
        s_buffer_store_dwordx2 = 25, s_buffer_store_dwordx4 = 26, s_dcache_wb = 33, s_dcache_discard = 40,
        s_dcache_discard_x2 = 41, s_get_waveid_in_workgroup = 42, s_buffer_atomic_swap = 64,
        s_buffer_atomic_cmpswap = 65, s_buffer_atomic_add = 66, s_buffer_atomic_sub = 67, s_buffer_atomic_smin = 68,
        s_buffer_atomic_umin = 69, s_buffer_atomic_smax = 70, s_buffer_atomic_umax = 71, s_buffer_atomic_and = 72,
        s_buffer_atomic_or = 73, s_buffer_atomic_xor = 74, s_buffer_atomic_inc = 75, s_buffer_atomic_dec = 76,
        s_buffer_atomic_swap_x2 = 96, s_buffer_atomic_cmpswap_x2 = 97, s_buffer_atomic_add_x2 = 98,
        s_buffer_atomic_sub_x2 = 99, s_buffer_atomic_smin_x2 = 100, s_buffer_atomic_umin_x2 = 101,
        s_buffer_atomic_smax_x2 = 102, s_buffer_atomic_umax_x2 = 103, s_buffer_atomic_and_x2 = 104,
        s_buffer_atomic_or_x2 = 105, s_buffer_atomic_xor_x2 = 106, s_buffer_atomic_inc_x2 = 107,
        s_buffer_atomic_dec_x2 = 108, s_atomic_swap = 128, s_atomic_cmpswap = 129, s_atomic_add = 130,
        s_atomic_sub = 131, s_atomic_smin = 132, s_atomic_umin = 133, s_atomic_smax = 134, s_atomic_umax = 135,
        s_atomic_and = 136, s_atomic_or = 137, s_atomic_xor = 138, s_atomic_inc = 139, s_atomic_dec = 140,
        s_atomic_swap_x2 = 160, s_atomic_cmpswap_x2 = 161, s_atomic_add_x2 = 162, s_atomic_sub_x2 = 163,
        s_atomic_smin_x2 = 164, s_atomic_umin_x2 = 165, s_atomic_smax_x2 = 166, s_atomic_umax_x2 = 167,
        s_atomic_and_x2 = 168, s_atomic_or_x2 = 169, s_atomic_xor_x2 = 170, s_atomic_inc_x2 = 171,
        s_atomic_dec_x2 = 172;
}
