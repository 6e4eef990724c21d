//! An MFMA reads its accumulator, and writes its result, many cycles after it issues.

use std::collections::VecDeque;

use rewave_isa::target::MatrixCore as Core;
use rewave_isa::{Erratum, Inst, Opcode, Reg, Target};

use super::registers::{Bits, Registers};
use super::{Concern, Concerns};
use crate::usage::{Regs, Unit, Usage};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Pipe {
    Xdl,
    Single,
    Double,
}

/// An MFMA, and the wait states that each later use needs.
#[derive(Clone, Copy)]
pub(super) struct Operation {
    /// With the sizes of the factors.
    kind: (Opcode, [u8; 4]),
    /// It accumulates in place, on registers that it does not multiply, and may do so again at once.
    is_link: bool,
    pipe: Pipe,
    result: Reg,
    result_bits: Bits,
    /// With their scales or indices.
    factors: [Option<Reg>; 4],
    accumulator: Option<Reg>,
    read: u64,
    /// Before an MFMA takes it as a factor.
    multiplied: u64,
    memory_read: u64,
    write: u64,
    accumulator_write: u64,
    /// Before an MFMA accumulates on exactly the result.
    chained: u64,
    /// Before one accumulates on part of it, for each pipe.
    overlapped: [u64; 3],
    /// The most of them all.
    longest: u64,
}

impl Operation {
    pub(super) fn of(target: Target, inst: &Inst) -> Option<Operation> {
        let (family, name) = inst.opcode.name().strip_prefix("v_")?.split_once('_')?;
        let is_sparse = family == "smfmac";
        if family != "mfma" && !is_sparse {
            return None;
        }
        let reg = |index: usize| inst.operands.get(index)?.reg();
        let result = reg(0)?;
        let core = target.limits().matrix_core?;
        let has_one_pipe = matches!(core, Core::Cdna1 | Core::Cdna2);
        let pipe = match name {
            _ if name.starts_with("f64") => Pipe::Double,
            _ if name.ends_with("_f32") && !has_one_pipe => Pipe::Single,
            _ => Pipe::Xdl,
        };
        let is_small = name.contains("_4x4x");
        let passes = match pipe {
            _ if is_small => 2,
            _ if name.ends_with("f8f6f4") && inst.modifiers.cbsz.min(inst.modifiers.blgp) < 2 => {
                u64::from(result.dwords).max(8)
            }
            Pipe::Xdl if !has_one_pipe => u64::from(result.dwords / 2).max(4),
            _ if name.contains("_16x16x") => 8,
            _ => 16,
        };
        let late = u64::from(core == Core::Cdna4);
        let chained = if is_small { 2 } else { 0 };
        let all = |states| [states; 3];
        let ([read, memory_read, write], accumulator_write, chained, overlapped) = match pipe {
            Pipe::Double if is_small => ([6, 9, 6], 0, 4, [0, 4, 4]),
            Pipe::Double => ([11 + 8 * late, 18, 11], 0, 0, [0, 9 + 8 * late, 9 + 8 * late]),
            Pipe::Single => (all(passes + 2), 0, chained, [0, passes, passes]),
            Pipe::Xdl if core == Core::Cdna1 => {
                ([passes + 2, 0, passes - 1], passes.saturating_sub(3), 0, all(2))
            }
            Pipe::Xdl if core == Core::Cdna2 => {
                (all(passes + 3), passes - 1, 0, [passes, passes, passes + 1])
            }
            Pipe::Xdl if is_small => (all(5), 1, chained, [3 + late, 3, 3]),
            Pipe::Xdl => (all(passes + 3 + late), passes - 1, 0, all(passes + 1 + late)),
        };
        let factors = [reg(1), reg(2), reg(if is_sparse { 3 } else { 4 }), reg(5)];
        let accumulator = reg(if is_sparse { 0 } else { 3 });
        let multiplies_result = factors.iter().flatten().any(|factor| factor.overlaps(result));
        let multiplied = if core == Core::Cdna1 { 4 } else { read };
        let waits = [read, multiplied, memory_read, write, accumulator_write, chained];
        Some(Operation {
            longest: waits.into_iter().chain(overlapped).max()?,
            kind: (inst.opcode, factors.map(|reg| reg.map_or(0, |reg| reg.dwords))),
            is_link: chained == 0 && accumulator == Some(result) && !multiplies_result,
            pipe,
            result,
            result_bits: result.into(),
            factors,
            accumulator,
            read,
            multiplied,
            memory_read,
            write,
            accumulator_write,
            chained,
            overlapped,
        })
    }

    /// Whether the next is a link of the same chain, which need not wait.
    fn is_continued_by(&self, next: &Operation) -> bool {
        self.is_link && next.is_link && self.result == next.result && self.kind == next.kind
    }

    /// The wait states before a different MFMA may accumulate on exactly the result.
    fn before_other_chain(&self, next: &Operation) -> Option<u64> {
        let is_other_chain = next.accumulator == Some(self.result) && self.kind != next.kind;
        is_other_chain.then_some(self.overlapped[next.pipe as usize])
    }

    /// What a later instruction does wrong unless it keeps its distance.
    fn needs(&self, usage: &Usage, next: Option<&Operation>) -> Option<(u64, &'static str)> {
        let meets = |regs: &[Reg], reg: Option<Reg>| {
            reg.is_some_and(|reg| regs.iter().any(|it| it.overlaps(reg)))
        };
        let read = "the result of a matrix operation is read";
        let written = "the result of a matrix operation is overwritten";
        let cases = match next {
            Some(next) => {
                let accumulates = if next.accumulator == Some(self.result) {
                    self.chained
                } else {
                    self.overlapped[next.pipe as usize]
                };
                [
                    (
                        next.factors[..2].iter().any(|&reg| meets(&[self.result], reg)),
                        self.multiplied,
                        read,
                    ),
                    (
                        next.factors[2..].iter().any(|&reg| meets(&[self.result], reg)),
                        self.read,
                        read,
                    ),
                    (
                        meets(&[self.result], next.accumulator),
                        accumulates,
                        "a matrix operation accumulates on another's result",
                    ),
                ]
            }
            None => [
                (
                    meets(&usage.reads, Some(self.result)),
                    if usage.unit == Unit::Valu { self.read } else { self.memory_read },
                    read,
                ),
                (meets(&usage.writes, Some(self.result)), self.write, written),
                (
                    meets(&usage.writes, self.accumulator),
                    self.accumulator_write,
                    "the accumulator of a matrix operation is overwritten",
                ),
            ],
        };
        cases.into_iter().filter(|case| case.0).map(|(_, states, what)| (states, what)).max()
    }
}

#[derive(Default)]
pub(super) struct InFlight {
    /// Each with the clock after it, and its address.
    operations: VecDeque<(Operation, u64, u64)>,
    /// What the last instruction wrote, if it was a plain VALU.
    just_written: Regs,
    /// The same, with an instruction since that hides it from memory instructions.
    overtaken: Regs,
}

impl InFlight {
    pub(super) fn is_empty(&self) -> bool {
        self.operations.is_empty()
    }

    /// `touched` holds the registers of `usage`.
    pub(super) fn issue(
        &mut self,
        target: Target,
        clock: u64,
        usage: &Usage,
        touched: &Registers,
        next: Option<&Operation>,
        concerns: &mut Concerns,
    ) {
        while self.operations.front().is_some_and(|(it, issued, _)| clock - issued >= it.longest) {
            self.operations.pop_front();
        }
        for &(ref operation, issued, address) in &self.operations {
            // Another MFMA may use the accumulator freely.
            let accumulator = if next.is_none() { operation.accumulator } else { None };
            if !touched.overlaps(operation.result_bits)
                && !accumulator.is_some_and(|it| touched.overlaps(it))
            {
                continue;
            }
            if next.is_some_and(|next| operation.is_continued_by(next)) {
                continue;
            }
            let mut require = |states: u64, concern: Concern| {
                let passed = clock - issued;
                if passed < states {
                    let states = Some((passed, states));
                    concerns.raise(Concern { states, after: Some(address), ..concern });
                }
            };
            if let Some((states, what)) = operation.needs(usage, next) {
                require(states, Concern::hazard(what));
            }
            if let Some(states) = next.and_then(|next| operation.before_other_chain(next))
                && target.has_erratum(Erratum::MixedMfmaChain)
            {
                let what = "a matrix operation accumulates on the result of a different one";
                require(states, Concern::erratum(Erratum::MixedMfmaChain, what));
            }
        }
        if let Some(&next) = next {
            self.operations.push_back((next, clock + 1, concerns.at));
        }
    }

    /// Before CDNA 3, some instructions hide a VALU's result from the memory instruction after them.
    #[inline]
    pub(super) fn follow_hidden_writes(
        &mut self,
        target: Target,
        opcode: Opcode,
        usage: &Usage,
        next: Option<&Operation>,
        concerns: &mut Concerns,
    ) {
        let (hides, what) = match target.limits().matrix_core {
            Some(Core::Cdna1) => (
                matches!(opcode, Opcode::v_accvgpr_read_b32 | Opcode::v_accvgpr_write_b32),
                "memory reads what a VALU wrote just before an AGPR was moved",
            ),
            Some(Core::Cdna2) => (
                next.is_some_and(|next| next.pipe == Pipe::Double),
                "memory reads what a VALU wrote just before an f64 matrix operation",
            ),
            Some(Core::Cdna3 | Core::Cdna4) | None => return,
        };
        let is_memory = matches!(usage.unit, Unit::Vmem | Unit::Flat | Unit::Lds);
        if is_memory
            && usage
                .reads
                .iter()
                .any(|read| self.overtaken.iter().any(|it| it.is_vector() && it.overlaps(*read)))
        {
            concerns.raise(Concern::hazard(what));
        }
        self.overtaken = self.just_written.take();
        if !hides {
            self.overtaken.clear();
        }
        if usage.unit == Unit::Valu && next.is_none() && !hides {
            self.just_written = usage.writes.clone();
        }
    }
}
