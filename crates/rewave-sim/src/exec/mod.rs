//! What each instruction does. Every family turns an instruction into a [`Behaviour`] once.

mod access;
mod bits;
mod control;
mod scalar;
mod vector;

use arrayvec::ArrayVec;
use rewave_isa::{Inst, MAX_OPERANDS, Operand, Reg, Target};

use crate::fault::Stop;
use crate::memory::{GlobalMemory, Lds};
use crate::timing::Concerns;
use crate::wave::Wave;
pub(crate) use control::indexed;
pub(crate) use vector::Alu;

/// Everything that an instruction can reach.
pub(crate) struct Machine<'a, 'image> {
    pub(crate) wave: &'a mut Wave,
    pub(crate) lds: &'a mut Lds,
    pub(crate) global: &'a mut GlobalMemory<'image>,
    pub(crate) alu: &'a mut Alu,
    pub(crate) concerns: &'a mut Concerns,
}

type Action = Box<dyn Fn(&mut Machine<'_, '_>, &Inst) -> Result<(), Stop> + Send>;

pub(crate) struct Behaviour {
    pub(crate) usage: Usage,
    pub(crate) action: Action,
}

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
    fn new(unit: Unit, inst: &Inst, definitions: usize) -> Usage {
        let regs = |operands: &[Operand]| {
            operands.iter().filter_map(|each| each.reg()).filter(|reg| !reg.is_null()).collect()
        };
        let (writes, reads) = inst.operands.split_at(definitions);
        Usage { unit, definitions, reads: regs(reads), writes: regs(writes), stored: None }
    }

    fn reading(mut self, reg: impl Into<Option<Reg>>) -> Usage {
        self.reads.extend(reg.into());
        self
    }

    fn writing(mut self, reg: impl Into<Option<Reg>>) -> Usage {
        self.writes.extend(reg.into());
        self
    }

    fn storing(self, stored: Option<Reg>) -> Usage {
        Usage { stored, ..self }
    }

    fn fallible(
        self,
        action: impl Fn(&mut Machine<'_, '_>, &Inst) -> Result<(), Stop> + Send + 'static,
    ) -> Option<Behaviour> {
        Some(Behaviour { usage: self, action: Box::new(action) })
    }

    /// Completes the behaviour of an instruction that touches only its wave and cannot fault.
    fn does(self, action: impl Fn(&mut Wave, &Inst) + Send + 'static) -> Option<Behaviour> {
        self.fallible(move |machine, inst| {
            action(machine.wave, inst);
            Ok(())
        })
    }

    pub(crate) fn registers(&self) -> impl Iterator<Item = Reg> {
        self.reads.iter().chain(&self.writes).copied()
    }
}

/// `None` for an instruction that the simulator does not execute.
pub(crate) fn behaviour(target: Target, inst: &Inst) -> Option<Behaviour> {
    let (family, rest) = inst.opcode.name().split_once('_')?;
    match family {
        "v" => vector::behaviour(target, inst),
        "s" => vector::on_scalars(target, inst, rest)
            .or_else(|| scalar::behaviour(inst))
            .or_else(|| control::behaviour(target, inst))
            .or_else(|| access::scalar(inst, rest)),
        "ds" => access::lds(target, inst, rest),
        "buffer" => access::buffer(target, inst, rest),
        _ => access::flat(target, inst, family, rest),
    }
}

/// The register in an operand's place, if the instruction has one there.
fn register(inst: &Inst, index: usize) -> Option<Reg> {
    inst.operands.get(index)?.reg()
}
