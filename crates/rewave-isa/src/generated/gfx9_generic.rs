// Written by `cargo xtask generate-isa`. Do not edit.

crate::numbering::numbering! {
    as gfx904 without
       [v_fma_mix_f32 v_fma_mixlo_f16 v_fma_mixhi_f16]
}
