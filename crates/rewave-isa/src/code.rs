//! The one form of a function's machine code, whoever generated it.

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

/// A function's encoded instructions, and what cannot be read back from them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct MachineCode {
    pub bytes: Box<[u8]>,
    /// In the order of their offsets.
    pub fixups: Box<[Fixup]>,
    /// The distinct functions that it calls directly.
    pub callees: Box<[SmolStr]>,
    pub has_indirect_call: bool,
    /// Its own stack frame, per lane.
    pub frame_bytes: u32,
    pub has_dyn_sized_stack: bool,
    pub vgpr_spills: u32,
    pub sgpr_spills: u32,
    /// Registers used though no instruction mentions them: inline-asm clobbers, call arguments.
    pub implicit_registers: RegisterCounts,
    /// The LDS variables that a non-kernel function reads through tables.
    pub lds_variables: Box<[SmolStr]>,
}

/// For each register file, the highest index in use plus one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct RegisterCounts {
    pub vgprs: u32,
    pub agprs: u32,
    pub sgprs: u32,
    pub vcc: bool,
}

/// A 32-bit literal whose value the whole module decides.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Fixup {
    /// Of the literal, from the function's start.
    pub offset: u32,
    pub kind: FixupKind,
    /// As in ELF: a relative fixup's value is `target + addend - address of the literal`.
    pub addend: i64,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum FixupKind {
    /// The low half of the distance to an address.
    RelLo(Address),
    RelHi(Address),
    /// The low half of the distance to a symbol's slot in the global offset table.
    GotLo(SmolStr),
    GotHi(SmolStr),
    /// This kernel's index among the module's kernels.
    KernelId,
    /// Where this kernel's launch-time LDS starts.
    DynamicLdsBase,
    /// This kernel's LDS size, with what its callees reach.
    StaticLdsSize,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Address {
    Symbol(SmolStr),
    /// The `u32` table that gives, by kernel id, this LDS variable's offset.
    LdsTable(SmolStr),
}
