//! The one form of a function's machine code, whoever generated it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use crate::{Flags, Inst, Reg};

/// A function's encoded instructions, and what else is known of them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct MachineCode {
    pub bytes: Arc<[u8]>,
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
    /// What the instructions mention, if whoever encoded them has kept count.
    pub mentions: Option<Mentions>,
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

/// The registers that instructions name or imply.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Mentions {
    pub registers: RegisterCounts,
    pub flat_scratch: bool,
}

impl Mentions {
    #[inline]
    pub fn add(&mut self, inst: &Inst) {
        self.registers.vcc |= inst.opcode.is(Flags::READS_VCC);
        for reg in inst.operands.iter().flat_map(|operand| operand.registers()) {
            self.registers.add(reg);
            self.flat_scratch |= reg.overlaps(Reg::FLAT_SCRATCH);
        }
    }
}

impl RegisterCounts {
    #[inline]
    pub fn add(&mut self, reg: Reg) {
        let end = u32::from(reg.index()) + u32::from(reg.dwords);
        match reg {
            _ if reg.is_vgpr() => self.vgprs = self.vgprs.max(end),
            _ if reg.is_sgpr() => self.sgprs = self.sgprs.max(end),
            _ if reg.is_agpr() => self.agprs = self.agprs.max(end),
            _ => self.vcc |= reg.overlaps(Reg::VCC) || reg.first == Reg::VCCZ.first,
        }
    }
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

impl FixupKind {
    /// Whether its value counts from where it stands.
    pub fn is_relative(&self) -> bool {
        matches!(self, Self::RelLo(_) | Self::RelHi(_) | Self::GotLo(_) | Self::GotHi(_))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Address {
    Symbol(SmolStr),
    /// The `u32` table that gives, by kernel id, this LDS variable's offset.
    LdsTable(SmolStr),
}
