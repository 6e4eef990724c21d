// Written by `cargo xtask generate-isa`. Do not edit.

crate::numbering::numbering! {
    as gfx1011 without
       [v_dot2c_f32_f16 v_dot4c_i32_i8 v_dot2_f32_f16 v_dot2_i32_i16 v_dot2_u32_u16 v_dot4_i32_i8 v_dot4_u32_u8
        v_dot8_i32_i4 v_dot8_u32_u4]
}
