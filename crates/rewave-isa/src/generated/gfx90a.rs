// Written by `cargo xtask generate-isa`. Do not edit.

crate::numbering::numbering! {
    as gfx942 without
       [v_fmamk_f32 v_fmaak_f32 v_mov_b64 v_cvt_f32_fp8 v_cvt_f32_bf8 v_cvt_pk_f32_fp8 v_cvt_pk_f32_bf8 v_lshl_add_u64
        v_cvt_pk_fp8_f32 v_cvt_pk_bf8_f32 v_cvt_sr_fp8_f32 v_cvt_sr_bf8_f32 v_dot2_f32_f16 v_dot2_i32_i16
        v_dot2_u32_u16 v_mfma_f32_16x16x8_xf32 v_mfma_f32_32x32x4_xf32 v_mfma_f32_32x32x1_2b_f32
        v_mfma_f32_16x16x1_4b_f32 v_mfma_f32_4x4x1_16b_f32 v_mfma_f32_32x32x2_f32 v_mfma_f32_16x16x4_f32
        v_mfma_f32_32x32x4_2b_f16 v_mfma_f32_16x16x4_4b_f16 v_mfma_f32_4x4x4_16b_f16 v_mfma_f32_32x32x8_f16
        v_mfma_f32_16x16x16_f16 v_mfma_i32_32x32x4_2b_i8 v_mfma_i32_16x16x4_4b_i8 v_mfma_i32_4x4x4_16b_i8
        v_mfma_i32_32x32x16_i8 v_mfma_i32_16x16x32_i8 v_mfma_f32_32x32x4_2b_bf16 v_mfma_f32_16x16x4_4b_bf16
        v_mfma_f32_4x4x4_16b_bf16 v_mfma_f32_32x32x8_bf16 v_mfma_f32_16x16x16_bf16 v_smfmac_f32_16x16x32_f16
        v_smfmac_f32_32x32x16_f16 v_smfmac_f32_16x16x32_bf16 v_smfmac_f32_32x32x16_bf16 v_smfmac_i32_16x16x64_i8
        v_smfmac_i32_32x32x32_i8 v_mfma_f64_16x16x4_f64 v_mfma_f64_4x4x4_4b_f64 v_mfma_f32_16x16x32_bf8_bf8
        v_mfma_f32_16x16x32_bf8_fp8 v_mfma_f32_16x16x32_fp8_bf8 v_mfma_f32_16x16x32_fp8_fp8
        v_mfma_f32_32x32x16_bf8_bf8 v_mfma_f32_32x32x16_bf8_fp8 v_mfma_f32_32x32x16_fp8_bf8
        v_mfma_f32_32x32x16_fp8_fp8 v_smfmac_f32_16x16x64_bf8_bf8 v_smfmac_f32_16x16x64_bf8_fp8
        v_smfmac_f32_16x16x64_fp8_bf8 v_smfmac_f32_16x16x64_fp8_fp8 v_smfmac_f32_32x32x32_bf8_bf8
        v_smfmac_f32_32x32x32_bf8_fp8 v_smfmac_f32_32x32x32_fp8_bf8 v_smfmac_f32_32x32x32_fp8_fp8 ds_pk_add_f16
        ds_pk_add_bf16 ds_pk_add_rtn_f16 ds_pk_add_rtn_bf16 flat_atomic_add_f32 flat_atomic_pk_add_f16
        flat_atomic_pk_add_bf16 scratch_load_lds_ubyte scratch_load_lds_sbyte scratch_load_lds_ushort
        scratch_load_lds_sshort scratch_load_lds_dword global_load_lds_ubyte global_load_lds_sbyte
        global_load_lds_ushort global_load_lds_sshort global_load_lds_dword global_atomic_pk_add_bf16 buffer_inv]
    [ABS CLAMP OMOD NEG0 NEG1 NEG2]
        v_mad_legacy_f32 = 448, v_mad_f32 = 449;
    [CLAMP OP_SEL NEG0 NEG1 NEG2]
        v_dot2_f32_f16 = 35, v_dot2_i32_i16 = 38, v_dot2_u32_u16 = 39;
    [E64 DPP ABS CLAMP OMOD NEG0 NEG1]
        v_mac_f32 = 22;
    []
        v_madmk_f32 = 23, v_madak_f32 = 24, v_mfma_f32_32x32x1_2b_f32 = 64 as v_mfma_f32_32x32x1f32,
        v_mfma_f32_16x16x1_4b_f32 = 65 as v_mfma_f32_16x16x1f32, v_mfma_f32_4x4x1_16b_f32 = 66 as v_mfma_f32_4x4x1f32,
        v_mfma_f32_32x32x2_f32 = 68 as v_mfma_f32_32x32x2f32, v_mfma_f32_16x16x4_f32 = 69 as v_mfma_f32_16x16x4f32,
        v_mfma_f32_32x32x4_2b_f16 = 72 as v_mfma_f32_32x32x4f16,
        v_mfma_f32_16x16x4_4b_f16 = 73 as v_mfma_f32_16x16x4f16, v_mfma_f32_4x4x4_16b_f16 = 74 as v_mfma_f32_4x4x4f16,
        v_mfma_f32_32x32x8_f16 = 76 as v_mfma_f32_32x32x8f16, v_mfma_f32_16x16x16_f16 = 77 as v_mfma_f32_16x16x16f16,
        v_mfma_i32_32x32x4_2b_i8 = 80 as v_mfma_i32_32x32x4i8, v_mfma_i32_16x16x4_4b_i8 = 81 as v_mfma_i32_16x16x4i8,
        v_mfma_i32_4x4x4_16b_i8 = 82 as v_mfma_i32_4x4x4i8, v_mfma_i32_32x32x8i8 = 84, v_mfma_i32_16x16x16i8 = 85,
        v_mfma_f32_32x32x4_2b_bf16 = 99 as v_mfma_f32_32x32x4bf16_1k,
        v_mfma_f32_16x16x4_4b_bf16 = 100 as v_mfma_f32_16x16x4bf16_1k,
        v_mfma_f32_4x4x4_16b_bf16 = 101 as v_mfma_f32_4x4x4bf16_1k,
        v_mfma_f32_32x32x8_bf16 = 102 as v_mfma_f32_32x32x8bf16_1k,
        v_mfma_f32_16x16x16_bf16 = 103 as v_mfma_f32_16x16x16bf16_1k, v_mfma_f32_32x32x2bf16 = 104,
        v_mfma_f32_16x16x2bf16 = 105, v_mfma_f32_4x4x2bf16 = 107, v_mfma_f32_32x32x4bf16 = 108,
        v_mfma_f32_16x16x8bf16 = 109, v_mfma_f64_16x16x4_f64 = 110 as v_mfma_f64_16x16x4f64,
        v_mfma_f64_4x4x4_4b_f64 = 111 as v_mfma_f64_4x4x4f64, buffer_invl2 = 41, buffer_store_lds_dword = 61,
        buffer_wbinvl1 = 62, buffer_wbinvl1_vol = 63, image_load = 0, image_load_mip = 1, image_load_pck = 2,
        image_load_pck_sgn = 3, image_load_mip_pck = 4, image_load_mip_pck_sgn = 5, image_store = 8,
        image_store_mip = 9, image_store_pck = 10, image_store_mip_pck = 11, image_get_resinfo = 14,
        image_atomic_swap = 16, image_atomic_cmpswap = 17, image_atomic_add = 18, image_atomic_sub = 19,
        image_atomic_smin = 20, image_atomic_umin = 21, image_atomic_smax = 22, image_atomic_umax = 23,
        image_atomic_and = 24, image_atomic_or = 25, image_atomic_xor = 26, image_atomic_inc = 27,
        image_atomic_dec = 28, image_sample = 32, scratch_load_lds_ubyte = 144 as scratch_load_ubyte,
        scratch_load_lds_sbyte = 145 as scratch_load_sbyte, scratch_load_lds_ushort = 146 as scratch_load_ushort,
        scratch_load_lds_sshort = 147 as scratch_load_sshort, scratch_load_lds_dword = 148 as scratch_load_dword,
        global_load_lds_ubyte = 144 as global_load_ubyte, global_load_lds_sbyte = 145 as global_load_sbyte,
        global_load_lds_ushort = 146 as global_load_ushort, global_load_lds_sshort = 147 as global_load_sshort,
        global_load_lds_dword = 148 as global_load_dword;
}
