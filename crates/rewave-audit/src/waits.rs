//! Missing waits. A load is pending until a wait, or a full counter, proves it done on every path.

mod arms;
mod counters;
mod pending;

use rewave_isa::{Erratum, Flags, Opcode, convention::RETURN_ADDRESS};
use rustc_hash::FxHashSet;

use self::{
    counters::{Counter, Counters},
    pending::{ANY_ACCESS, LDS, Load, Pending},
};
use crate::{
    class::Class,
    code::Code,
    dataflow::solve,
    finding::Finding,
    generation::Generation,
    op::{Op, Part, meet},
    rule::{Rule, Wait},
};

/// Tells whether any load may be pending at a call.
pub(crate) fn check(code: &Code<'_>, findings: &mut Vec<Finding>) -> bool {
    let waits = Waits {
        code,
        counters: Counters::of(code),
        is_callee: code.is_callee(),
        stores_to_lds: code.each(Class::LDS | Class::FLAT).any(stores),
        has_firm_barrier: matches!(code.generation, Generation::Vega | Generation::Cdna1)
            && code.target.may_replay()
            && code.ops.iter().any(|op| op.opcode() == Opcode::s_barrier),
    };
    let entry =
        if waits.is_callee { Pending::on_entry(&waits.counters) } else { Pending::default() };
    let mut leaves_loads = false;
    // One wait on entry cures all, and one erratum of a load is enough to tell.
    let mut reported = FxHashSet::default();
    for note in solve(code, entry, |pending, op, notes| waits.issue(pending, op, notes)) {
        match note {
            Note::Finding(it) => {
                let is_own_wait = it.rule.is_grave() && it.after.is_some();
                findings.extend((is_own_wait || reported.insert((it.rule, it.after))).then_some(it))
            }
            Note::LoadLeftToCallee => leaves_loads = true,
        }
    }
    check_scalar_stores(code, findings);
    leaves_loads
}

enum Note {
    Finding(Finding),
    LoadLeftToCallee,
}

struct Waits<'a> {
    code: &'a Code<'a>,
    counters: Counters,
    is_callee: bool,
    stores_to_lds: bool,
    /// It has a barrier, which this processor cannot back out of to serve a page fault.
    has_firm_barrier: bool,
}

impl Waits<'_> {
    fn issue(&self, pending: &mut Pending, op: &Op<'_>, notes: &mut Vec<Note>) {
        if !pending.loads.is_empty() {
            if let Some(finding) = self.check(pending, op) {
                // Its cure serves the later uses on this path, and not those on another.
                if finding.rule.is_grave() && finding.after.is_some() {
                    pending.complete(|load| load.by == finding.after);
                }
                notes.push(Note::Finding(finding));
            }
            let calls = op.opcode().is(Flags::CALL) || self.code.is_exit(op) && !self.returns(op);
            if calls && pending.loads.iter().any(Load::is_own) {
                notes.push(Note::LoadLeftToCallee);
            }
            if let Some(allowed) = self.counters.allowed_by(op) {
                pending.complete(|load| load.younger >= allowed(load.ticket.counter));
            }
        }
        if op.is(Class::LEAVES) {
            // A callee waits for everything, and may store to LDS.
            pending.loads.clear();
            pending.is_lds_filled = true;
            return;
        }
        pending.is_lds_filled |= self.may_fill_lds(op);
        for ticket in self.counters.tickets(op) {
            if ticket.is_in_order {
                pending.count(ticket, self.counters.capacity(ticket.counter));
            }
            // Only the oldest load to LDS counts: once that is done, LDS holds something.
            let is_first = op.is(Class::LOAD_TO_LDS) && !pending.awaits_lds();
            let unnamed = [is_first.then_some(LDS), self.has_firm_barrier.then_some(ANY_ACCESS)];
            for result in op.writes.iter().copied().chain(unnamed.into_iter().flatten()) {
                pending.add(Load { result, ticket, younger: 0, by: Some(op.index) });
            }
        }
    }

    fn returns(&self, op: &Op<'_>) -> bool {
        self.is_callee && self.code.is_exit(op) && op.reads(RETURN_ADDRESS)
    }

    /// Past a barrier, other waves may have stored, on paths of their own.
    fn may_fill_lds(&self, op: &Op<'_>) -> bool {
        let is_barrier = matches!(op.opcode(), Opcode::s_barrier | Opcode::s_barrier_wait);
        self.stores_to_lds && (is_barrier || op.is(Class::LDS | Class::FLAT) && stores(op))
    }

    fn check(&self, pending: &Pending, op: &Op<'_>) -> Option<Finding> {
        let broken = |load: &Load| Some((self.broken_rule(pending, load, op)?, *load));
        let conflicts: Vec<_> = pending.loads.iter().filter_map(broken).collect();
        // The function's own loads come before those that its caller may have left.
        let rank =
            |(rule, load): &&(Rule, Load)| (load.by.is_none(), !rule.is_grave(), load.younger);
        let &(rule, first) = conflicts.iter().min_by_key(rank)?;
        let loads = conflicts.iter().map(|(_, load)| load);
        let alike = loads.filter(|load| load.by.is_some() == first.by.is_some());
        let wait = self.counters.spell(alike.map(|load| (load.ticket.counter, load.safe_count())));
        let mut finding = Finding::at(rule, op).cured_by(&wait);
        finding.after = first.by;
        Some(finding)
    }

    fn broken_rule(&self, pending: &Pending, load: &Load, op: &Op<'_>) -> Option<Rule> {
        if load.result == ANY_ACCESS {
            return (op.opcode() == Opcode::s_barrier).then_some(Wait::Barrier.into());
        }
        if load.result == LDS {
            // Addresses are not known, so a read is suspect only if it can be of nothing else.
            let reads_lds = op.is(Class::LDS) && op.opcode().is(Flags::LOAD);
            return (reads_lds && !pending.is_lds_filled).then_some(Wait::LoadToLds.into());
        }
        let returns = self.returns(op);
        if !returns && !op.reads(load.result.reg) && !op.writes(load.result.reg) {
            return None;
        }
        let Some(by) = load.by else { return Some(Wait::Entry.into()) };
        let earlier = &self.code.ops[by];
        let meets = |parts: &[Part]| meet(&[load.result], parts);
        if returns {
            Some(Wait::Return.into())
        } else if meets(&op.reads) {
            Some(Wait::Read.into())
        } else if meets(&op.writes) {
            (!self.may_overwrite(earlier, op)).then_some(Wait::Write.into())
        } else {
            self.spoils_other_half(load, op).then_some(Erratum::HalfLoadWritesWhole.into())
        }
    }

    /// Two loads whose order is not sure do no harm if they write different lanes.
    fn may_overwrite(&self, load: &Op<'_>, op: &Op<'_>) -> bool {
        let are_vector_loads = load.is(Class::VMEM) && op.is(Class::VMEM);
        self.counters.writes_in_order(load, op)
            || are_vector_loads && arms::are_in_opposite_arms(self.code, load, op)
    }

    /// For an instruction that uses the half of a register which a load leaves alone.
    fn spoils_other_half(&self, load: &Load, op: &Op<'_>) -> bool {
        let is_queued = match load.ticket.counter {
            Counter::Vm => op.is(Class::VECTOR_MEMORY),
            _ => op.is(Class::LDS | Class::FLAT),
        };
        !is_queued && self.code.target.has_erratum(Erratum::HalfLoadWritesWhole)
    }
}

fn stores(op: &Op<'_>) -> bool {
    op.opcode().is(Flags::STORE | Flags::ATOMIC)
}

fn check_scalar_stores(code: &Code<'_>, findings: &mut Vec<Finding>) {
    // With `glc` a store is written through.
    for store in code.each(Class::SCALAR_STORE).filter(|op| !op.inst.modifiers.sc0) {
        code.follow(store, (), |op, ()| {
            if op.is(Class::END) {
                findings.push(Finding::between(Wait::ScalarStore, store, op));
            }
            let writes_back = matches!(op.opcode(), Opcode::s_dcache_wb | Opcode::s_dcache_wb_vol);
            (!writes_back && (!op.is(Class::SCALAR_STORE) || op.inst.modifiers.sc0)).then_some(())
        });
    }
}
