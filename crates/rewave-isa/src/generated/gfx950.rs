// Written by `cargo xtask generate-isa`. Do not edit.

crate::numbering::numbering! {
    as gfx942 without
       [v_mfma_f32_16x16x8_xf32 v_mfma_f32_32x32x4_xf32]
    [ABS CLAMP OMOD NEG0 NEG1 NEG2]
        v_minimum3_f32 = 680, v_maximum3_f32 = 681;
    [ABS CLAMP OMOD NEG0 NEG1]
        v_cvt_pk_f16_f32 = 615, v_cvt_pk_bf16_f32 = 616;
    [ABS OP_SEL NEG0 NEG1 NEG2]
        v_cvt_scalef32_pk_fp8_f32 = 565, v_cvt_scalef32_pk_bf8_f32 = 566, v_cvt_scalef32_pk_fp4_f32 = 573;
    [ABS OP_SEL NEG0 NEG1]
        v_cvt_scalef32_pk_fp8_f16 = 576, v_cvt_scalef32_pk_bf8_f16 = 577, v_cvt_scalef32_pk_fp8_bf16 = 580,
        v_cvt_scalef32_pk_bf8_bf16 = 581, v_cvt_scalef32_pk_fp4_f16 = 588, v_cvt_scalef32_pk_fp4_bf16 = 589;
    [ABS OP_SEL NEG0 NEG2]
        v_cvt_scalef32_sr_fp8_f32 = 567, v_cvt_scalef32_sr_bf8_f32 = 568, v_cvt_scalef32_sr_pk_fp4_f32 = 574,
        v_cvt_scalef32_sr_fp8_f16 = 578, v_cvt_scalef32_sr_bf8_f16 = 579, v_cvt_scalef32_sr_fp8_bf16 = 582,
        v_cvt_scalef32_sr_bf8_bf16 = 583, v_cvt_scalef32_sr_pk_fp4_f16 = 590, v_cvt_scalef32_sr_pk_fp4_bf16 = 591;
    [ABS OP_SEL NEG0]
        v_cvt_sr_f16_f32 = 678, v_cvt_sr_bf16_f32 = 679;
    [ABS OP_SEL NEG1]
        v_cvt_scalef32_pk_f32_fp8 = 569, v_cvt_scalef32_pk_f32_bf8 = 570, v_cvt_scalef32_f32_fp8 = 571,
        v_cvt_scalef32_f32_bf8 = 572, v_cvt_scalef32_pk_f32_fp4 = 575, v_cvt_scalef32_pk_f16_fp8 = 584,
        v_cvt_scalef32_pk_f16_bf8 = 585, v_cvt_scalef32_f16_fp8 = 586, v_cvt_scalef32_f16_bf8 = 587,
        v_cvt_scalef32_pk_f16_fp4 = 592, v_cvt_scalef32_pk_bf16_fp4 = 593, v_cvt_scalef32_pk_bf16_fp8 = 617,
        v_cvt_scalef32_pk_bf16_bf8 = 618;
    [CLAMP NEG0 NEG1 NEG2]
        v_dot2_f32_bf16 = 26;
    [CLAMP OP_SEL NEG0 NEG1 NEG2]
        v_pk_minimum3_f16 = 27, v_pk_maximum3_f16 = 28;
    [E64 DPP ABS CLAMP OMOD NEG0 NEG1]
        v_dot2c_f32_bf16 = 22;
    [E64 SDWA DPP ABS CLAMP OMOD NEG0]
        v_cvt_f32_bf16 = 91;
    [E64 SDWA DPP]
        v_prng_b32 = 88;
    [E64]
        v_permlane16_swap_b32 = 89, v_permlane32_swap_b32 = 90;
    [OP_SEL]
        v_bitop3_b16 = 563, v_ashr_pk_i8_i32 = 613, v_ashr_pk_u8_i32 = 614, v_mfma_ld_scale_b32 = 44;
    []
        v_bitop3_b32 = 564, v_cvt_scalef32_2xpk16_fp6_f32 = 594, v_cvt_scalef32_2xpk16_bf6_f32 = 595,
        v_cvt_scalef32_sr_pk32_fp6_f32 = 596, v_cvt_scalef32_sr_pk32_bf6_f32 = 597, v_cvt_scalef32_pk32_f32_fp6 = 598,
        v_cvt_scalef32_pk32_f32_bf6 = 599, v_cvt_scalef32_pk32_fp6_f16 = 600, v_cvt_scalef32_pk32_fp6_bf16 = 601,
        v_cvt_scalef32_pk32_bf6_f16 = 602, v_cvt_scalef32_pk32_bf6_bf16 = 603, v_cvt_scalef32_sr_pk32_fp6_f16 = 604,
        v_cvt_scalef32_sr_pk32_fp6_bf16 = 605, v_cvt_scalef32_sr_pk32_bf6_f16 = 606,
        v_cvt_scalef32_sr_pk32_bf6_bf16 = 607, v_cvt_scalef32_pk32_f16_fp6 = 608, v_cvt_scalef32_pk32_bf16_fp6 = 609,
        v_cvt_scalef32_pk32_f16_bf6 = 610, v_cvt_scalef32_pk32_bf16_bf6 = 611, v_mfma_f32_16x16x128_f8f6f4 = 45,
        v_mfma_f32_32x32x64_f8f6f4 = 46, v_mfma_f32_16x16x32_bf16 = 53, v_mfma_i32_16x16x64_i8 = 54,
        v_mfma_f32_32x32x16_bf16 = 55, v_mfma_i32_32x32x32_i8 = 56, v_smfmac_f32_16x16x64_bf16 = 57,
        v_smfmac_i32_16x16x128_i8 = 58, v_smfmac_f32_16x16x128_bf8_bf8 = 59, v_smfmac_f32_16x16x128_bf8_fp8 = 60,
        v_smfmac_f32_16x16x128_fp8_bf8 = 61, v_smfmac_f32_16x16x128_fp8_fp8 = 67, v_smfmac_f32_32x32x32_bf16 = 70,
        v_smfmac_i32_32x32x64_i8 = 71, v_smfmac_f32_32x32x64_bf8_bf8 = 75, v_smfmac_f32_32x32x64_bf8_fp8 = 78,
        v_smfmac_f32_32x32x64_fp8_bf8 = 79, v_smfmac_f32_32x32x64_fp8_fp8 = 83, v_mfma_f32_16x16x32_f16 = 84,
        v_mfma_f32_32x32x16_f16 = 85, v_smfmac_f32_16x16x64_f16 = 90, v_smfmac_f32_32x32x32_f16 = 91,
        ds_read_b64_tr_b4 = 224, ds_read_b96_tr_b6 = 225, ds_read_b64_tr_b8 = 226, ds_read_b64_tr_b16 = 227,
        global_load_lds_dwordx4 = 125, global_load_lds_dwordx3 = 126, buffer_atomic_pk_add_bf16 = 82,
        v_mfma_scale_f32_16x16x128_f8f6f4 = 173, v_mfma_scale_f32_32x32x64_f8f6f4 = 174;
}
