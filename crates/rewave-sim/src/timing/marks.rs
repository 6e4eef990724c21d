//! Applies the rules of wait states to a wave's instructions.

use rewave_isa::{Inst, Opcode, Reg, Target};

use super::hazards::{RULES, View};
use super::{Concern, Concerns};
use crate::usage::{Regs, Usage};

/// A register, with a bit for each rule that it falls under.
type Subject = (Reg, u32);

fn add(subjects: &mut Vec<Subject>, regs: Regs, rule: u32) {
    for reg in regs {
        match subjects.iter_mut().find(|(known, _)| *known == reg) {
            Some((_, rules)) => *rules |= rule,
            None => subjects.push((reg, rule)),
        }
    }
}

/// Room for all that an instruction writes or stores, and EXEC. The rest falls under no rule.
type Marks = [Subject; 4];

const NO_MARKS: Marks = [(Reg::null(1), 0); 4];

/// After each number of wait states, the rules under which marks have not run out.
type Lasting = [u32; LONGEST];

/// The registers that an instruction marks and checks under each rule.
pub(super) struct Roles {
    marks: Marks,
    checks: Box<[Subject]>,
    lasting: Lasting,
    /// A bit for each rule under which it checks, and wipes the marks of others.
    checking: u32,
    cancels: u32,
}

impl Roles {
    pub(super) fn new(target: Target, inst: &Inst, usage: &Usage) -> Roles {
        let view = View::new(inst, usage);
        let mut marks = Vec::new();
        let mut checks = Vec::new();
        let mut lasting = Lasting::default();
        let mut cancels = 0;
        for (index, rule) in RULES.iter().enumerate() {
            let states = rule.states_on(target) as usize;
            if states > 0 {
                let marked = (rule.producer)(&view);
                let bit = u32::from(!marked.is_empty()) << index;
                lasting.iter_mut().take(states).for_each(|rules| *rules |= bit);
                add(&mut marks, marked, 1 << index);
                add(&mut checks, (rule.consumer)(&view), 1 << index);
                cancels |= u32::from((rule.cancelled_by)(&view)) << index;
            }
        }
        debug_assert!(marks.len() <= NO_MARKS.len());
        Roles {
            marks: std::array::from_fn(|n| marks.get(n).copied().unwrap_or(NO_MARKS[n])),
            lasting,
            checking: checks.iter().fold(0, |all, (_, rules)| all | rules),
            checks: checks.into(),
            cancels,
        }
    }
}

/// An instruction that has left marks.
#[derive(Clone, Copy)]
struct Producer {
    marks: Marks,
    /// The rules of those marks that have not been wiped.
    rules: u32,
    /// Just after it.
    clock: u64,
    opcode: Opcode,
    address: u64,
}

/// No rule needs more wait states. Every instruction takes one, so no more producers matter.
const LONGEST: usize = 5;

pub(super) struct Hazards {
    clock: u64,
    /// The latest ones, in a ring.
    producers: [Producer; LONGEST],
    oldest: usize,
    /// Of them all, from now on.
    lasting: Lasting,
}

impl Default for Hazards {
    fn default() -> Hazards {
        let none =
            Producer { marks: NO_MARKS, rules: 0, clock: 0, opcode: Opcode::s_nop, address: 0 };
        Hazards { clock: 0, producers: [none; LONGEST], oldest: 0, lasting: [0; LONGEST] }
    }
}

impl Hazards {
    pub(super) fn clock(&self) -> u64 {
        self.clock
    }

    #[inline]
    pub(super) fn issue(
        &mut self,
        target: Target,
        opcode: Opcode,
        roles: &Roles,
        states: u64,
        concerns: &mut Concerns,
    ) {
        if self.lasting[0] & roles.checking != 0 {
            self.check(target, opcode, roles, concerns);
        }
        self.clock += states;
        for _ in 0..states.min(LONGEST as u64) {
            let [_, a, b, c, d] = self.lasting;
            self.lasting = [a, b, c, d, 0];
        }
        if self.lasting[0] & roles.cancels != 0 {
            self.producers.iter_mut().for_each(|it| it.rules &= !roles.cancels);
        }
        if roles.lasting[0] != 0 {
            self.producers[self.oldest] = Producer {
                marks: roles.marks,
                rules: roles.lasting[0],
                clock: self.clock,
                opcode,
                address: concerns.at,
            };
            self.oldest = (self.oldest + 1) % LONGEST;
            self.lasting = std::array::from_fn(|n| self.lasting[n] | roles.lasting[n]);
        }
    }

    fn check(&self, target: Target, opcode: Opcode, roles: &Roles, concerns: &mut Concerns) {
        let (newer, older) = self.producers.split_at(self.oldest);
        for producer in older.iter().chain(newer) {
            let passed = self.clock - producer.clock;
            if passed >= LONGEST as u64 || producer.rules & roles.checking & self.lasting[0] == 0 {
                continue;
            }
            let mut met = 0;
            for &(marked, marking) in &producer.marks {
                for &(checked, checking) in &roles.checks {
                    met |= if marked.overlaps(checked) { marking & checking } else { 0 };
                }
            }
            met &= producer.rules;
            while met != 0 {
                let rule = &RULES[met.trailing_zeros() as usize];
                met &= met - 1;
                let states = rule.states_on(target);
                let is_exempt = rule.exempts_same_opcode && producer.opcode == opcode;
                if passed < states && !is_exempt {
                    concerns.raise(Concern {
                        states: Some((passed, states)),
                        after: Some(producer.address),
                        ..Concern::between(rule.erratum, rule.what)
                    });
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ring_reaches_as_far_back_as_the_longest_rule() {
        let states =
            Target::all().flat_map(|target| RULES.iter().map(move |it| it.states_on(target)));
        assert_eq!(states.max(), Some(LONGEST as u64));
    }
}
