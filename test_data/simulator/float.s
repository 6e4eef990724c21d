; Modifiers. In IEEE mode the hardware ignores an output scale.
v_cvt_f32_u32 v2, v0
v_fma_f32 v3, -|v2|, 0.5, 1.0               ; v3 = 1.0, 0.5, 0.0, -0.5
v_mul_f32 v3, v2, 0.5 clamp                 ; v3 = 0.0, 0.5, 1.0, 1.0
v_add_f32 v3, v2, 1.0 mul:2                 ; v3 = 1.0, 2.0
s_setreg_imm32_b32 hwreg(HW_REG_MODE, 0, 10), 0x100
v_add_f32 v3, v2, 1.0 mul:2                 ; v3 = 2.0, 4.0
v_fmamk_f32 v3, v2, 0x41200000, v3          ; v3 = 2.0, 14.0
v_fmac_f32 v3, v2, v2                       ; v3 = 2.0, 15.0

; Denormals and rounding follow MODE, except in the transcendental unit.
v_mul_f32 v2, 1.0, v0                       ; v2 = 0, 1, 2
v_sqrt_f32 v2, v0                           ; v2 = 0, 0, 0
s_setreg_imm32_b32 hwreg(HW_REG_MODE, 4, 2), 0
v_mul_f32 v2, 1.0, v0                       ; v2 = 0, 0, 0
v_cmp_class_f32 vcc, v0, 64                 ; vcc_lo = 1
v_cvt_f32_u32 v2, -1                        ; v2 = 0x4f800000
s_setreg_imm32_b32 hwreg(HW_REG_MODE, 0, 2), 3
v_cvt_f32_u32 v2, -1                        ; v2 = 0x4f7fffff
s_getreg_b32 s6, hwreg(HW_REG_MODE, 0, 10)  ; s6 = 0x3c3

; NaNs and the ends of ranges.
v_mov_b32 v2, 0x7fc00000
v_cmp_nlt_f32 vcc, 1.0, v2                  ; vcc_lo = -1
v_cmp_lg_f32 vcc, 1.0, v2                   ; vcc_lo = 0
v_max_f32 v3, 1.0, v2                       ; v3 = 1.0
v_cvt_i32_f32 v3, v2                        ; v3 = 0
v_cvt_u32_f32 v3, -4.0                      ; v3 = 0
v_mul_legacy_f32 v3, 0, v2                  ; v3 = 0
v_fract_f32 v3, 0x80000001                  ; v3 = 0x3f7fffff
v_frexp_exp_i32_f32 v3, 1                   ; v3 = -148
v_ldexp_f32 v3, 1.0, -2                     ; v3 = 0.25
v_sin_f32 v3, 0x3f400000                    ; v3 = -1.0
v_cos_f32 v3, 0x3e800000                    ; v3 = 0.0

; A double's literal is its high half, and its reciprocal is only an estimate.
v_rcp_f64 v[2:3], 0x40080000                ; v3 = 0x3fd55555; v2 = 0x60000000
v_trig_preop_f64 v[2:3], 1.0, 0             ; v3 = 0x3fe45f30; v2 = 0x6dc9c882

; Half precision, packed and mixed.
v_cvt_pkrtz_f16_f32 v2, 2.0, -0.5                       ; v2 = 0xb8004000
v_pk_mul_f16 v3, v2, v2 neg_hi:[1,0]                    ; v3 = 0xb4004400
v_pk_fmac_f16 v3, v2, v2                                ; v3 = 0x00004800
v_fma_mix_f32 v4, v2, 4.0, v2 op_sel:[1,0,0] op_sel_hi:[1,0,1] ; v4 = 0.0
v_fma_mixhi_f16 v3, v2, v2, 1.0 op_sel_hi:[1,1,0]       ; v3 = 0x45004800
v_dot2_f32_f16 v4, v2, v2, 1.0                          ; v4 = 5.25
v_pk_add_f32 v[4:5], v[4:5], 1.0 op_sel_hi:[0,0] neg_hi:[0,1] ; v4 = 6.25; v5 = 4.25
v_cvt_pk_fp8_f32 v3, 1.0, -2.0                          ; v3 = 0x4500c840
v_cvt_f32_fp8 v4, v3 src0_sel:BYTE_1                    ; v4 = -2.0

; With FP16_OVFL, an overflow gives the largest number, and an infinity stays what it was.
s_setreg_imm32_b32 hwreg(HW_REG_MODE, 23, 1), 1
v_mov_b32 v2, 0x47c35000
v_mov_b32 v4, 0xff800000
v_mov_b32 v3, 0
v_cvt_pk_fp8_f32 v3, v2, v4                 ; v3 = 0x807f
v_cvt_f16_f32 v3, v4                        ; v3 = 0xfc00
v_cvt_f16_f32 v3, v2                        ; v3 = 0x7bff
v_add_f16 v5, v3, v3                        ; v5 = 0x7bff
v_exp_f16 v5, v3                            ; v5 = 0x7bff
v_rcp_f16 v5, 1                             ; v5 = 0x7bff
v_rcp_f16 v5, 0                             ; v5 = 0x7c00
