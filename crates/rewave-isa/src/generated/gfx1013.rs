// Written by `cargo xtask generate-isa`. Do not edit.

crate::numbering::numbering! {
    as gfx1010 without
       []
    []
        image_msaa_load = 128, image_bvh_intersect_ray = 230, image_bvh64_intersect_ray = 231;
}
