//! What the hardware leaves to the program: waiting for memory, and padding between instructions.
//! Only the path that a wave really takes is checked, across branches and calls alike.

mod clauses;
mod counters;
mod hazards;

use std::collections::BTreeMap;
use std::ops::Range;

use rewave_isa::{Inst, Opcode, Operand, Reg, Target};

use crate::FindingKind;
use crate::exec::{Unit, Usage};
use clauses::Clause;
use counters::Counters;
use hazards::{Hazards, Roles};

/// A finding before it is put into words.
#[derive(Clone, Copy)]
pub(crate) struct Concern {
    pub(crate) kind: FindingKind,
    what: &'static str,
    register: Option<Reg>,
    /// The wait states that there are, and that are needed.
    states: Option<(u64, u64)>,
    /// The address of the earlier instruction.
    pub(crate) after: Option<u64>,
}

impl Concern {
    fn wait(what: &'static str) -> Concern {
        Concern { kind: FindingKind::Wait, what, register: None, states: None, after: None }
    }

    fn hazard(what: &'static str) -> Concern {
        Concern { kind: FindingKind::Hazard, ..Concern::wait(what) }
    }

    pub(crate) fn message(&self) -> String {
        let register = self.register.map(|reg| format!(" ({reg})")).unwrap_or_default();
        let states = self.states.map(|(has, needs)| format!(", with {has} of {needs} wait states"));
        format!("{}{register}{}", self.what, states.unwrap_or_default())
    }
}

/// The first concern about each instruction of a launch.
#[derive(Default)]
pub(crate) struct Concerns {
    /// The instruction that is executing.
    pub(crate) at: u64,
    /// By address, with the order in which they arose.
    found: BTreeMap<u64, (usize, Concern)>,
}

impl Concerns {
    const LIMIT: usize = 100;

    #[cold]
    fn raise(&mut self, concern: Concern) {
        let order = self.found.len();
        if order < Self::LIMIT {
            self.found.entry(self.at).or_insert((order, concern));
        }
    }

    pub(crate) fn in_order(&self) -> Vec<(u64, Concern)> {
        let mut found: Vec<_> = self.found.iter().collect();
        found.sort_by_key(|(_, (order, _))| order);
        found.into_iter().map(|(&at, &(_, concern))| (at, concern)).collect()
    }
}

/// What the rules need to know of an instruction, worked out when it is decoded.
pub(crate) struct Profile {
    roles: Roles,
    /// The value of a 16-bit field that comes first, as in `s_nop` and `s_waitcnt`.
    immediate: u16,
    /// A rule that the instruction breaks all by itself.
    erratum: Option<Concern>,
    may_replay: bool,
}

impl Profile {
    pub(crate) fn new(target: Target, inst: &Inst, usage: &Usage) -> Profile {
        let negative_scratch_offset = inst.modifiers.offset < 0
            && inst.opcode.name().starts_with("scratch_")
            && usage.reads.iter().any(|reg| reg.is_sgpr());
        Profile {
            roles: Roles::new(inst, usage),
            immediate: immediate(inst, 0),
            erratum: negative_scratch_offset
                .then(|| Concern::hazard("a scratch access adds a negative constant to an SGPR")),
            may_replay: target.may_replay(),
        }
    }
}

fn immediate(inst: &Inst, index: usize) -> u16 {
    if let Some(&Operand::Const(bits)) = inst.operands.get(index) { bits as u16 } else { 0 }
}

/// One wave's recent past.
#[derive(Default)]
pub(crate) struct Timing {
    counters: Counters,
    hazards: Hazards,
    clause: Clause,
    /// Half of VCC was written last, which leaves the flag that branches test as it was.
    vccz_is_stale: bool,
    has_cached_scalar_stores: bool,
}

impl Timing {
    /// Checks an instruction that is about to execute, and remembers it.
    pub(crate) fn issue(
        &mut self,
        opcode: Opcode,
        usage: &Usage,
        profile: &Profile,
        concerns: &mut Concerns,
    ) {
        use Opcode::*;
        self.counters.issue(opcode, usage, concerns);
        let states = if opcode == s_nop { (profile.immediate & 15) + 1 } else { 1 };
        self.hazards.issue(opcode, &profile.roles, states.into(), concerns);
        if profile.may_replay {
            self.clause.issue(usage, concerns);
        }
        if let Some(erratum) = profile.erratum {
            concerns.raise(erratum);
        }
        match opcode {
            s_waitcnt => self.counters.wait(profile.immediate),
            s_dcache_wb | s_dcache_wb_vol => self.has_cached_scalar_stores = false,
            s_endpgm if self.has_cached_scalar_stores => {
                concerns.raise(Concern::wait("a scalar store is not written back by s_dcache_wb"));
            }
            s_cbranch_vccz | s_cbranch_vccnz if self.vccz_is_stale => {
                concerns.raise(Concern::hazard("a branch tests VCC after a write to half of it"));
            }
            _ if usage.unit == Unit::Smem && usage.stored.is_some() => {
                self.has_cached_scalar_stores |= opcode.name().contains("store");
            }
            _ => {}
        }
        if let Some(written) = usage.writes.iter().find(|reg| reg.overlaps(Reg::VCC)) {
            self.vccz_is_stale = written.dwords == 1;
        }
    }

    /// The wait states so far.
    pub(crate) fn clock(&self) -> u64 {
        self.hazards.clock()
    }

    pub(crate) fn loading_scalars(
        &mut self,
        address: u64,
        len: usize,
        is_stale: bool,
        concerns: &mut Concerns,
    ) {
        if is_stale {
            let what = "a scalar load reads what a vector store wrote, and its cache may be stale";
            concerns.raise(Concern::hazard(what));
        }
        self.counters.lgkm.reaches(span(address, len));
    }

    pub(crate) fn storing(&self, address: u64, len: usize, concerns: &mut Concerns) {
        if self.counters.lgkm.is_reaching(span(address, len)) {
            concerns.raise(Concern::wait("a store may overtake a scalar load of its address"));
        }
    }

    pub(crate) fn loading_to_lds(&mut self, address: u32) {
        self.counters.vm.reaches(span(address.into(), 4));
    }

    pub(crate) fn touching_lds(&self, address: u32, len: usize, concerns: &mut Concerns) {
        if self.counters.vm.is_reaching(span(address.into(), len)) {
            concerns.raise(Concern::wait("LDS is used while a load to it is pending on vmcnt"));
        }
    }
}

fn span(address: u64, len: usize) -> Range<u64> {
    address..address.saturating_add(len as u64)
}
