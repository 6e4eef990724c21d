//! What a function needs of the machine.

/// The values of a function's resource symbols.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize,
)]
pub struct Resources {
    pub num_vgpr: u32,
    pub num_agpr: u32,
    pub numbered_sgpr: u32,
    pub private_seg_size: u32,
    pub uses_vcc: bool,
    pub uses_flat_scratch: bool,
    pub has_dyn_sized_stack: bool,
    pub has_recursion: bool,
    pub has_indirect_call: bool,
}
