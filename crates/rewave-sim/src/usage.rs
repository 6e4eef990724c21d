//! Which unit and which registers an instruction uses. Executing it and checking its timing both go
//! by this.

use arrayvec::ArrayVec;
use rewave_isa::{Inst, MAX_OPERANDS, Operand, Reg};

/// Which part of the hardware takes an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unit {
    /// Scalar arithmetic and control.
    Salu,
    Valu,
    Smem,
    Lds,
    /// Global, scratch and buffer accesses.
    Vmem,
    /// An access that may go to any memory.
    Flat,
    /// Cache maintenance, on which no register waits.
    Cache,
}

pub(crate) type Regs = ArrayVec<Reg, { MAX_OPERANDS + 4 }>;

/// What an instruction touches. The EXEC that masks a vector instruction is not among its reads.
pub(crate) struct Usage {
    pub(crate) unit: Unit,
    /// How many operands are definitions.
    pub(crate) definitions: usize,
    pub(crate) reads: Regs,
    pub(crate) writes: Regs,
    /// The data of a store or an atomic.
    pub(crate) stored: Option<Reg>,
}

impl Usage {
    /// For an instruction that writes its first operands and reads the rest.
    pub(crate) fn new(unit: Unit, inst: &Inst, definitions: usize) -> Usage {
        let regs = |operands: &[Operand]| {
            operands.iter().filter_map(|each| each.reg()).filter(|reg| !reg.is_null()).collect()
        };
        let (writes, reads) = inst.operands.split_at(definitions);
        Usage { unit, definitions, reads: regs(reads), writes: regs(writes), stored: None }
    }

    pub(crate) fn reading(mut self, reg: impl Into<Option<Reg>>) -> Usage {
        self.reads.extend(reg.into());
        self
    }

    pub(crate) fn writing(mut self, reg: impl Into<Option<Reg>>) -> Usage {
        self.writes.extend(reg.into());
        self
    }

    pub(crate) fn storing(self, stored: Option<Reg>) -> Usage {
        Usage { stored, ..self }
    }

    pub(crate) fn registers(&self) -> impl Iterator<Item = Reg> {
        self.reads.iter().chain(&self.writes).copied()
    }
}

/// How many registers of each file a wave is given, or an instruction needs.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Allocation {
    pub(crate) sgprs: u16,
    pub(crate) vgprs: u16,
    pub(crate) agprs: u16,
}

impl Allocation {
    pub(crate) fn including(mut self, reg: Reg) -> Allocation {
        let count = match reg {
            _ if reg.is_sgpr() => &mut self.sgprs,
            _ if reg.is_vgpr() => &mut self.vgprs,
            _ if reg.is_agpr() => &mut self.agprs,
            _ => return self,
        };
        *count = (*count).max(reg.index() + u16::from(reg.dwords));
        self
    }

    pub(crate) fn covers(self, other: Allocation) -> bool {
        self.sgprs >= other.sgprs && self.vgprs >= other.vgprs && self.agprs >= other.agprs
    }

    pub(crate) fn holds(self, reg: Reg) -> bool {
        self.covers(Allocation::default().including(reg))
    }
}
