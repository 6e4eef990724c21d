// Written by `cargo xtask generate-isa`. Do not edit.

crate::numbering::numbering! {
    as gfx906 without
       [v_fmac_f32 v_xnor_b32 v_dot2_f32_f16 v_dot2_i32_i16 v_dot2_u32_u16 v_dot4_i32_i8 v_dot4_u32_u8 v_dot8_i32_i4
        v_dot8_u32_u4]
}
