//! What each instruction does. Every family turns an instruction into a [`Behaviour`] once.

mod access;
pub(crate) mod bits;
mod control;
mod scalar;
mod vector;

use rewave_isa::{Inst, Reg, Target};

use crate::fault::Stop;
use crate::memory::Lds;
use crate::port::Port;
use crate::sanitizer::{Origin, Watch};
use crate::timing::Concerns;
use crate::usage::{Unit, Usage};
use crate::wave::Wave;
pub(crate) use access::fence;
pub(crate) use control::indexed;
pub(crate) use vector::Alu;

/// Everything that an instruction can reach.
pub(crate) struct Machine<'a, 'port> {
    pub(crate) wave: &'a mut Wave,
    /// The wave's number in its workgroup.
    pub(crate) index: u8,
    pub(crate) lds: &'a mut Lds,
    pub(crate) global: &'a mut Port<'port>,
    pub(crate) alu: &'a mut Alu,
    pub(crate) concerns: &'a mut Concerns,
    pub(crate) watch: Option<&'a mut Watch>,
    /// The instruction is a load that was atomic or volatile in the source.
    pub(crate) polls: bool,
}

impl Machine<'_, '_> {
    pub(crate) fn origin(&self) -> Origin {
        let barriers = self.wave.barriers.awaited as u32;
        Origin { at: self.concerns.at as u32, wave: self.index, barriers }
    }
}

type Action = Box<dyn Fn(&mut Machine<'_, '_>, &Inst) -> Result<(), Stop> + Send + Sync>;

pub(crate) struct Behaviour {
    pub(crate) usage: Usage,
    pub(crate) action: Action,
}

impl Usage {
    fn fallible(
        self,
        action: impl Fn(&mut Machine<'_, '_>, &Inst) -> Result<(), Stop> + Send + Sync + 'static,
    ) -> Option<Behaviour> {
        Some(Behaviour { usage: self, action: Box::new(action) })
    }

    /// Completes the behaviour of an instruction that touches only its wave and cannot fault.
    fn does(self, action: impl Fn(&mut Wave, &Inst) + Send + Sync + 'static) -> Option<Behaviour> {
        self.fallible(move |machine, inst| {
            action(machine.wave, inst);
            Ok(())
        })
    }
}

/// `None` for an instruction that the simulator does not execute.
pub(crate) fn behaviour(target: Target, inst: &Inst) -> Option<Behaviour> {
    if inst.is_opaque() {
        return None;
    }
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
