//! Arithmetic on floats that widens or narrows its own halves, as `v_fma_mix*`.
//!
//! Widening is exact, so each form still rounds once: `a + b` is `1 * a + b`, and `a * b` is
//! `a * b + -0`. That addend leaves a zero of either sign as it is, unless rounding is downward.

use rewave_isa::{Opcode, SdwaSelect};

use super::Selector;
use crate::{
    lir::{Format, IntOp, Op, Value},
    mir::{Bank, Modifiers, Operand, Selection},
};

#[derive(Clone, Copy)]
struct Term {
    operand: Operand,
    neg: bool,
    abs: bool,
    is_half: bool,
    is_high: bool,
}

impl Term {
    const fn float(operand: Operand) -> Term {
        Term { operand, neg: false, abs: false, is_half: false, is_high: false }
    }

    const fn negated(self) -> Term {
        Term { neg: !self.neg, ..self }
    }
}

/// The instruction's inline constants are spelt as halves, whatever the source's precision.
const ONE: Term = Term::float(Operand::constant(0x3c00, 1));
const MINUS_ZERO: Term = Term::float(Operand::constant(0, 1)).negated();

fn modifiers(terms: &[Term; 3]) -> Modifiers {
    let mask =
        |has: fn(&Term) -> bool| terms.iter().rfold(0, |mask, it| mask << 1 | u8::from(has(it)));
    Modifiers {
        neg: mask(|it| it.neg),
        abs: mask(|it| it.abs),
        selection: Selection::Mixed { halves: mask(|it| it.is_half), high: mask(|it| it.is_high) },
        ..Modifiers::default()
    }
}

impl Selector<'_> {
    pub(super) fn mixed_precision(&mut self, value: Value) -> Option<Operand> {
        use Opcode::*;
        if !self.mixes_precision {
            return None;
        }
        let node = &self.source.nodes[value];
        let Op::Valu(opcode) = node.op else { return None };
        let mut terms = match (opcode, &node.args[..]) {
            (v_fma_f32 | v_mul_f32 | v_add_f32 | v_sub_f32, args)
                if args.iter().any(|&arg| self.widened(arg).is_some()) =>
            {
                let a = self.term(args[0]);
                let b = self.term(args[1]);
                match opcode {
                    v_fma_f32 => [a, b, self.term(args[2])],
                    v_mul_f32 => [a, b, MINUS_ZERO],
                    v_add_f32 => [ONE, a, b],
                    _ => [ONE, a, b.negated()],
                }
            }
            _ => return None,
        };
        // On CDNA 3, a reader must wait for a result whose first source is a half.
        if terms[0].is_half {
            terms.swap(0, 1);
        }
        Some(self.valu_with(v_fma_mix_f32, &terms.map(|it| it.operand), modifiers(&terms)))
    }

    /// Joins two floats that are rounded to halves, by rounding the second into the first's register.
    /// `x * 1 + -0` is exact, so it does not matter whether the hardware rounds that to a float first.
    pub(super) fn narrow_into_high_half(&mut self, high: Value, low: Value) -> Option<Operand> {
        if !self.mixes_precision {
            return None;
        }
        let narrowed = |value, op, constant| {
            let args = self.operands_of(value, op)?;
            let conversion = self.foldable(args[0])?;
            let is_match = conversion.op == Op::Valu(Opcode::v_cvt_f16_f32)
                && self.source.constant(args[1]) == Some(constant);
            is_match.then(|| (args[0], conversion.args[0]))
        };
        let (_, float) = narrowed(high, IntOp::Shl, 16)?;
        let (low, _) = narrowed(low, IntOp::And, 0xffff)?;
        let opcode = Opcode::v_fma_mixhi_f16;
        self.target.forms(opcode)?;
        let terms = [self.float_term(float), ONE, MINUS_ZERO];
        let mut operands = self.vector_operands(opcode, &terms.map(|it| it.operand), true);
        operands.push(self.locations[low]);
        let result = self.function.new_temp(Bank::Vector, 1);
        let inst = self.machine(opcode, &[result], &operands);
        inst.modifiers = modifiers(&terms);
        inst.is_tied = true;
        Some(result)
    }

    fn term(&mut self, value: Value) -> Term {
        self.widened(value).unwrap_or_else(|| self.float_term(value))
    }

    fn float_term(&mut self, value: Value) -> Term {
        let (value, neg, abs) = self.without_signs(value);
        let operand = match self.locations[value] {
            zero if zero.as_constant() == Some(0) => zero,
            // As a constant it would be taken for a half.
            constant if constant.as_constant().is_some() => self.in_sgprs(constant),
            register => register,
        };
        Term { neg, abs, ..Term::float(operand) }
    }

    /// A float that is a half, widened for this reader alone.
    fn widened(&self, value: Value) -> Option<Term> {
        let (value, neg, abs) = self.without_signs(value);
        let conversion = self.foldable(value)?;
        if conversion.op != Op::Valu(Opcode::v_cvt_f32_f16) {
            return None;
        }
        Some(Term { neg, abs, ..self.half_term(conversion.args[0])? })
    }

    fn half_term(&self, half: Value) -> Option<Term> {
        self.target.forms(Opcode::v_fma_mix_f32)?;
        let high = self.part(half).filter(|part| part.select == SdwaSelect::Word1);
        let operand = self.locations[high.map_or(half, |part| part.dword)];
        let term = Term { is_half: true, is_high: high.is_some(), ..Term::float(operand) };
        operand.is_register().then_some(term)
    }

    /// What a float is made from, and whether by a negation and by an absolute value before that.
    fn without_signs(&self, mut value: Value) -> (Value, bool, bool) {
        let mut strip = |op: Op| {
            let node = &self.source.nodes[value];
            if node.op == op {
                value = node.args[0];
            }
            node.op == op
        };
        let neg = strip(Op::FNeg(Format::F32));
        let abs = strip(Op::FAbs(Format::F32));
        (value, neg, abs)
    }
}
