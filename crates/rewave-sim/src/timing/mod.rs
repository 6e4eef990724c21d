//! What the hardware leaves to the program: waiting for memory, and padding between instructions.
//! Only the path that a wave really takes is checked, across branches and calls alike.

mod clauses;
mod concerns;
mod counters;
mod dependencies;
mod errata;
mod estimate;
mod halves;
mod hazards;
mod marks;
mod matrix;
mod model;
mod registers;
mod scalar_writes;

use rewave_isa::target::Family;
use rewave_isa::{Erratum, Inst, Opcode, Operand, Reg, Target};

use crate::bytes::span;
use crate::usage::Allocation;
use crate::usage::{Unit, Usage};
use clauses::Clause;
pub(crate) use concerns::{Concern, Concerns};
use counters::Counters;
use dependencies::{Dependencies, Traits};
use estimate::{Cost, Estimate};
use halves::Halves;
#[cfg(test)]
pub(crate) use hazards::{Generation, rules_of};
use marks::{Hazards, Roles};
use model::Model;
use registers::Registers;
use scalar_writes::ScalarWrites;

/// What the rules need to know of an instruction, worked out when it is decoded.
pub(crate) struct Profile {
    cost: Cost,
    /// What it reads or writes.
    touched: Registers,
    is_counted: bool,
    /// If it writes VCC, whether it writes just half.
    writes_half_of_vcc: Option<bool>,
    roles: Roles,
    matrix: Option<Box<matrix::Operation>>,
    traits: Traits,
    halves: Halves,
    /// A register that the wave must have, or a 64-bit shift reads the wrong amount.
    shift_neighbour: Option<Reg>,
    /// The value of a 16-bit field that comes last, as in `s_nop` and `s_waitcnt`.
    immediate: u16,
    /// A rule that the instruction breaks all by itself.
    erratum: Option<Box<Concern>>,
}

impl Profile {
    pub(crate) fn new(target: Target, inst: &Inst, usage: &Usage) -> Profile {
        let written_vcc = usage.writes.iter().find(|reg| reg.overlaps(Reg::VCC));
        Profile {
            cost: Cost::new(target, inst, usage),
            touched: usage.registers().collect(),
            is_counted: Counters::follow(inst.opcode, usage.unit),
            writes_half_of_vcc: written_vcc.map(|reg| reg.dwords == 1),
            roles: Roles::new(target, inst, usage),
            matrix: matrix::Operation::of(target, inst).map(Box::new),
            traits: Traits::new(target, inst, usage),
            halves: Halves::of(target, inst, usage),
            shift_neighbour: errata::shift_neighbour(target, inst),
            immediate: immediate(inst, inst.operands.len().saturating_sub(1)),
            erratum: errata::met_by(target, inst, usage).map(Box::new),
        }
    }
}

fn immediate(inst: &Inst, index: usize) -> u16 {
    if let Some(&Operand::Const(bits)) = inst.operands.get(index) { bits as u16 } else { 0 }
}

const STALE: &str = "a scalar load reads what a vector store wrote, and its cache may be stale";

/// One wave's recent past.
pub(crate) struct Timing {
    target: Target,
    model: Model,
    products: matrix::InFlight,
    dependencies: Dependencies,
    scalar_writes: ScalarWrites,
    counters: Counters,
    hazards: Hazards,
    clause: Clause,
    /// Half of VCC was written last, which leaves the flag that branches test as it was.
    vccz_is_stale: bool,
    has_cached_scalar_stores: bool,
    /// The last scalar load that may have been stale, and its address.
    stale_load: Option<(u64, u64)>,
    pub(crate) estimate: Estimate,
}

impl Timing {
    pub(crate) fn new(target: Target) -> Timing {
        let (products, dependencies, scalar_writes, hazards, clause) = Default::default();
        let model = Model::of(target);
        Timing {
            target,
            model,
            products,
            dependencies,
            scalar_writes,
            counters: Counters::new(model),
            hazards,
            clause,
            vccz_is_stale: false,
            has_cached_scalar_stores: false,
            stale_load: None,
            estimate: Estimate::default(),
        }
    }

    /// Checks an instruction that is about to execute, and remembers it.
    pub(crate) fn issue(
        &mut self,
        opcode: Opcode,
        usage: &Usage,
        profile: &Profile,
        allocation: Allocation,
        concerns: &mut Concerns,
    ) {
        use Opcode::*;
        let target = self.target;
        if self.counters.are_loading(&profile.touched) {
            self.counters.check(usage, &profile.halves, concerns);
        }
        if profile.is_counted {
            self.counters.issue(opcode, usage, &profile.halves, concerns);
            self.counters.wait(opcode, profile.immediate);
        }
        match self.model.family {
            Family::Gfx9 => {
                let next = profile.matrix.as_deref();
                if next.is_some() || !self.products.is_empty() {
                    self.products.issue(
                        target,
                        self.clock(),
                        usage,
                        &profile.touched,
                        next,
                        concerns,
                    );
                }
                self.products.follow_hidden_writes(target, opcode, usage, next, concerns);
            }
            // RDNA 2 interlocks all of its arithmetic.
            Family::Gfx10 => {}
            Family::Gfx11 => {
                self.dependencies.issue(&self.model, opcode, usage, &profile.traits, concerns)
            }
            Family::Gfx12 => {
                self.dependencies.issue(&self.model, opcode, usage, &profile.traits, concerns);
                self.scalar_writes.issue(opcode, usage, profile.immediate, concerns);
            }
        }
        if profile.shift_neighbour.is_some_and(|reg| !allocation.holds(reg)) {
            let what = "a 64-bit shift takes its amount from the wave's last VGPR";
            concerns.raise_erratum(Erratum::Shift64Amount, what);
        }
        let states = if opcode == s_nop { (profile.immediate & 15) + 1 } else { 1 };
        self.hazards.issue(target, opcode, &profile.roles, states.into(), concerns);
        if self.model.may_replay {
            self.clause.issue(usage, concerns);
        }
        if let Some(erratum) = &profile.erratum {
            concerns.raise(**erratum);
        }
        match opcode {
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
        let progress = profile.is_counted.then(|| self.counters.progress());
        self.estimate.issue(&profile.cost, usage, progress);
        if let Some(is_half) = profile.writes_half_of_vcc {
            self.vccz_is_stale = is_half && self.model.vccz_lags;
        }
    }

    /// How many operations of LDS and of vector memory have started, and how many are done.
    pub(crate) fn progress(&self) -> [(u64, u64); 2] {
        let [vm, lgkm, _] = self.counters.progress();
        [lgkm, vm]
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
            concerns.raise(Concern::hazard(STALE));
            self.stale_load = Some((concerns.at, address));
        }
        self.counters.scalar().reaches(span(address, len));
    }

    /// A stale value does no harm as the first guess of a compare-and-swap.
    pub(crate) fn exchanging(&mut self, address: u64, concerns: &mut Concerns) {
        if let Some((at, _)) = self.stale_load.take_if(|&mut (_, loaded)| loaded == address) {
            concerns.withdraw_at(at, STALE);
        }
    }

    /// For a scalar load that is not aligned to its size, and so may span two pages.
    pub(crate) fn loading_over_own_address(&self, concerns: &mut Concerns) {
        if self.target.has_erratum(Erratum::ScalarLoadReplay) {
            let what = "a misaligned scalar load that XNACK may replay overwrites its address";
            concerns.raise_erratum(Erratum::ScalarLoadReplay, what);
        }
    }

    pub(crate) fn storing(&mut self, address: u64, len: usize, concerns: &mut Concerns) {
        if self.counters.scalar().is_reaching(span(address, len)) {
            concerns.raise(Concern::wait("a store may overtake a scalar load of its address"));
        }
    }

    pub(crate) fn loading_to_lds(&mut self, address: u32, len: usize) {
        self.counters.vm.reaches(span(address.into(), len));
    }

    pub(crate) fn is_loading_to_lds(&self) -> bool {
        self.counters.vm.is_reaching(0..u64::MAX)
    }

    pub(crate) fn touching_lds(&self, address: u32, len: usize, concerns: &mut Concerns) {
        if self.counters.vm.is_reaching(span(address.into(), len)) {
            concerns.raise(Concern::wait("LDS is used while a load to it is pending on vmcnt"));
        }
    }
}
