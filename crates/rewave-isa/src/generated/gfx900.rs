// Written by `cargo xtask generate-isa`. Do not edit.

crate::numbering::numbering! {
    as gfx9_generic without
       []
    [ABS CLAMP OP_SEL NEG0 NEG1 NEG2]
        v_mad_mix_f32 = 32, v_mad_mixlo_f16 = 33, v_mad_mixhi_f16 = 34;
}
