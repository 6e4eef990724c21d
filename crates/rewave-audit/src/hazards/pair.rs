//! A rule that keeps two instructions apart.

use rewave_isa::Erratum;

use crate::{
    class::Class,
    code::Code,
    finding::Finding,
    op::Op,
    rule::{Hazard, Rule},
};

/// What must lie between them.
#[derive(Clone, Copy)]
pub(super) enum Gap {
    WaitStates(u8),
    Valus(u8),
    /// No distance is enough, only an instruction that settles the first.
    Unbounded,
}

#[derive(Clone, Copy)]
pub(super) struct Pair {
    rule: Rule,
    first: Class,
    second: Class,
    gap: Gap,
    conflict: fn(&Op<'_>, &Op<'_>) -> bool,
    is_settled_by: fn(&Op<'_>) -> bool,
}

/// Holds whatever the registers, unless [`Pair::when`] narrows it.
pub(super) const fn pair(hazard: Hazard, first: Class, second: Class, gap: Gap) -> Pair {
    let rule = Rule::Hazard(hazard);
    Pair { rule, first, second, gap, conflict: |_, _| true, is_settled_by: |_| false }
}

impl Pair {
    pub(super) const fn when(self, conflict: fn(&Op<'_>, &Op<'_>) -> bool) -> Pair {
        Pair { conflict, ..self }
    }

    pub(super) const fn until(self, is_settled_by: fn(&Op<'_>) -> bool) -> Pair {
        Pair { is_settled_by, ..self }
    }

    pub(super) const fn reported_as(self, erratum: Erratum) -> Pair {
        Pair { rule: Rule::Erratum(erratum), ..self }
    }

    pub(super) fn check(&self, code: &Code<'_>, findings: &mut Vec<Finding>) {
        let is_absent = matches!(self.rule, Rule::Erratum(it) if !code.target.has_erratum(it));
        if is_absent || !code.has(self.second) {
            return;
        }
        for first in code.each(self.first) {
            code.follow(first, 0, |op, passed| {
                if op.is(self.second) && (self.conflict)(first, op) {
                    findings.push(self.finding(first, op, passed));
                    // What cures this one moves the rest away too.
                    return None;
                }
                if (self.is_settled_by)(op) { None } else { self.advance(passed, op) }
            });
        }
    }

    /// The distance after an instruction, unless that is far enough.
    fn advance(&self, passed: u8, op: &Op<'_>) -> Option<u8> {
        let (step, needed) = match self.gap {
            Gap::WaitStates(needed) => (op.wait_states(), needed),
            Gap::Valus(needed) => (op.is(Class::VALU).into(), needed),
            Gap::Unbounded => return Some(passed),
        };
        Some(passed + step).filter(|&passed| passed < needed)
    }

    fn finding(&self, first: &Op<'_>, second: &Op<'_>, passed: u8) -> Finding {
        let finding = Finding::between(self.rule, first, second);
        match self.gap {
            Gap::WaitStates(needed) => finding.with_wait_states(passed, needed),
            Gap::Valus(needed) => finding.with_valus(passed, needed),
            Gap::Unbounded => finding,
        }
    }
}
