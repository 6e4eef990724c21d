//! An MFMA reads its accumulator, and writes its result, many cycles after it issues.

use rewave_isa::{Erratum, Flags, Reg};

use crate::{
    class::Class,
    code::Code,
    finding::Finding,
    generation::Generation::{self, *},
    op::Op,
    rule::{Hazard, Rule},
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Pipe {
    Xdl,
    /// The f32 multipliers, from CDNA 3 on.
    Single,
    Double,
}

/// The wait states that an MFMA needs before each use of its registers.
#[derive(Default)]
struct Latencies {
    /// Of the result, by a VALU.
    read: u8,
    /// Of the result, by an MFMA that multiplies it.
    factor: u8,
    memory_read: u8,
    write: u8,
    accumulator_write: u8,
    /// Before an MFMA accumulates on exactly the result.
    chain: u8,
    /// Before one accumulates on a part of it, by that one's [`Pipe`].
    overlap: [u8; 3],
}

fn pipe(generation: Generation, op: &Op<'_>) -> Pipe {
    if op.is(Class::DOUBLE_MFMA) {
        Pipe::Double
    } else if matches!(generation, Cdna3 | Cdna4) && op.opcode().name().ends_with("_f32") {
        Pipe::Single
    } else {
        Pipe::Xdl
    }
}

/// How many times it goes through its pipe, at four cycles each.
fn passes(generation: Generation, op: &Op<'_>) -> u8 {
    let name = op.opcode().name();
    let modifiers = &op.inst.modifiers;
    let result_dwords = op.operand(0).map_or(0, |reg| reg.dwords);
    let is_fast = matches!(generation, Cdna3 | Cdna4) && pipe(generation, op) == Pipe::Xdl;
    // Formats 0 and 1 have eight bits.
    let has_bytes = op.opcode().has_formats() && modifiers.cbsz.min(modifiers.blgp) < 2;
    match () {
        _ if name.contains("_4x4x") => 2,
        _ if has_bytes => result_dwords.max(8),
        _ if is_fast => (result_dwords / 2).max(4),
        _ if name.contains("_16x16x") => 8,
        _ => 16,
    }
}

impl Latencies {
    fn of(generation: Generation, op: &Op<'_>) -> Latencies {
        let passes = passes(generation, op);
        let is_small = passes == 2;
        let chain = if is_small { 2 } else { 0 };
        let late = u8::from(generation == Cdna4);
        let all = |states| Latencies {
            read: states,
            factor: states,
            memory_read: states,
            write: states,
            ..Latencies::default()
        };
        let accumulator_write = passes - 1;
        match (generation, pipe(generation, op)) {
            (Cdna1, _) => Latencies {
                factor: 4,
                write: passes - 1,
                accumulator_write: passes.saturating_sub(3),
                overlap: [2; 3],
                ..all(passes + 2)
            },
            (_, Pipe::Double) if is_small => {
                Latencies { memory_read: 9, chain: 4, overlap: [0, 4, 4], ..all(6) }
            }
            (_, Pipe::Double) => {
                let overlap = [0, 9 + 8 * late, 9 + 8 * late];
                Latencies { memory_read: 18, write: 11, overlap, ..all(11 + 8 * late) }
            }
            (_, Pipe::Single) => {
                Latencies { chain, overlap: [0, passes, passes], ..all(passes + 2) }
            }
            (Cdna2, Pipe::Xdl) => {
                let overlap = [passes, passes, passes + 1];
                Latencies { accumulator_write, overlap, ..all(passes + 3) }
            }
            (_, Pipe::Xdl) if is_small => {
                Latencies { accumulator_write, chain, overlap: [3 + late, 3, 3], ..all(5) }
            }
            (_, Pipe::Xdl) => {
                let overlap = [passes + 1 + late; 3];
                Latencies { accumulator_write, overlap, ..all(passes + 3 + late) }
            }
        }
    }

    fn longest(&self) -> u8 {
        self.read.max(self.factor).max(self.memory_read)
    }
}

/// A sparse product accumulates in place, and has its indices where the others have an accumulator.
fn accumulator_index(op: &Op<'_>) -> usize {
    if op.opcode().is(Flags::TIED) { 0 } else { 3 }
}

fn accumulator(op: &Op<'_>) -> Option<Reg> {
    op.operand(accumulator_index(op))
}

/// The wait states since an MFMA.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Clock {
    passed: u8,
    /// When its pipe takes another.
    free_at: u8,
}

impl Clock {
    /// A product does not issue until the one before it has made its passes, and all that follows
    /// it is held up too. LLVM counts it as one wait state, but hand-written kernels rely on the rest.
    fn after(self, generation: Generation, mfma: &Op<'_>, op: &Op<'_>) -> Clock {
        if !op.is(Class::MFMA) || pipe(generation, op) != pipe(generation, mfma) {
            return Clock { passed: self.passed + op.wait_states(), ..self };
        }
        let issued = self.passed.max(self.free_at);
        Clock { passed: issued + 1, free_at: issued + passes(generation, op) }
    }
}

pub(super) fn products(code: &Code<'_>, findings: &mut Vec<Finding>) {
    let generation = code.generation;
    for mfma in code.each(Class::MFMA) {
        let latencies = Latencies::of(generation, mfma);
        let start = Clock { passed: 0, free_at: passes(generation, mfma) - 1 };
        code.follow(mfma, start, |op, clock| {
            let needs = match op.is(Class::MFMA) {
                true => needs_of_product(code, mfma, &latencies, op),
                false => needs_of_other(mfma, &latencies, op),
            };
            let unmet = needs.into_iter().filter(|&(_, states)| clock.passed < states);
            if let Some((rule, states)) = unmet.max_by_key(|&(it, states)| (it.is_grave(), states))
            {
                let finding = Finding::between(rule, mfma, op);
                findings.push(finding.with_wait_states(clock.passed, states));
                if rule.is_grave() {
                    return None;
                }
            }
            Some(clock.after(generation, mfma, op)).filter(|it| it.passed < latencies.longest())
        });
    }
}

/// The wait states that an instruction needs under each rule.
type Needs = [(Rule, u8); 3];

fn need(rule: impl Into<Rule>, applies: bool, states: u8) -> (Rule, u8) {
    (rule.into(), if applies { states } else { 0 })
}

fn needs_of_other(mfma: &Op<'_>, latencies: &Latencies, op: &Op<'_>) -> Needs {
    let result = mfma.operand(0);
    let read = if op.is(Class::VALU) { latencies.read } else { latencies.memory_read };
    [
        need(Hazard::MfmaResult, op.reads(result), read),
        need(Hazard::MfmaResult, op.writes(result), latencies.write),
        need(Hazard::MfmaAccumulator, op.writes(accumulator(mfma)), latencies.accumulator_write),
    ]
}

fn needs_of_product(code: &Code<'_>, mfma: &Op<'_>, latencies: &Latencies, next: &Op<'_>) -> Needs {
    let mut factors = (1..next.inst.operands.len()).filter(|&it| it != accumulator_index(next));
    let multiplies = factors.any(|index| mfma.writes(next.operand(index)));
    let accumulates = mfma.writes(accumulator(next));
    let is_chain = accumulates && accumulator(next) == mfma.operand(0);
    let overlap =
        if accumulates { latencies.overlap[pipe(code.generation, next) as usize] } else { 0 };
    let kind = |op: &Op<'_>| (op.opcode(), [1, 2].map(|it| op.operand(it).map(|reg| reg.dwords)));
    let is_mixed = kind(mfma) != kind(next) && code.target.has_erratum(Erratum::MixedMfmaChain);
    [
        need(Hazard::MfmaResult, multiplies, latencies.factor),
        need(Hazard::MfmaResult, accumulates, if is_chain { latencies.chain } else { overlap }),
        need(Erratum::MixedMfmaChain, is_chain && is_mixed, overlap),
    ]
}

/// Memory is held back until a VALU's result is there, unless one of these comes between them.
pub(super) fn overtaking(code: &Code<'_>, findings: &mut Vec<Finding>) {
    let between = match code.generation {
        Cdna1 => Class::AGPR_READ | Class::AGPR_WRITE,
        _ => Class::DOUBLE_MFMA,
    };
    for middle in code.each(between) {
        let before = middle.index.checked_sub(1).map(|index| &code.ops[index]);
        let (Some(valu), Some(access)) = (before, code.ops.get(middle.index + 1)) else { continue };
        let is_plain = valu.is(Class::VALU) && !valu.is(Class::MFMA | between);
        if is_plain && access.is(Class::LANE_MEMORY) && valu.feeds(access, Reg::is_vector) {
            let finding = Finding::between(Hazard::MatrixToMemory, valu, access);
            findings.push(finding.with_wait_states(1, 2));
        }
    }
}
