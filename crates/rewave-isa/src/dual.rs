//! Two vector instructions that are issued as one.

use crate::{Encoding, Extra, Field, Inst, Opcode, Operand, Reg};

/// Where the operands of the second half start.
pub(crate) const SECOND_HALF: usize = 3;

impl Inst {
    /// Two short instructions as one, which reads the sources of both before it writes. Each has
    /// three operands in it: its destination and two sources, without `vcc_lo` and [its constant](Modifiers::dual_constant).
    /// `None` unless both have the shape for that.
    pub fn dual(halves: &[Inst; 2]) -> Option<Inst> {
        let mut dual =
            Inst { encoding: Encoding::Dual(halves[1].opcode), ..Inst::bare(halves[0].opcode) };
        for (half, end) in halves.iter().zip([3, 6]) {
            for (&operand, about) in half.operands.iter().zip(half.opcode.info().operands) {
                match (about.field, operand) {
                    (Field::Imm32, Operand::Const(bits)) => {
                        dual.modifiers.dual_constant = bits as u32
                    }
                    (Field::MaskSrc, _) => {}
                    _ => dual.operands.try_push(operand).ok()?,
                }
            }
            while dual.operands.len() < end {
                dual.operands.push(Operand::Off);
            }
        }
        (dual.halves().as_ref() == Some(halves)).then_some(dual)
    }

    /// As [`Inst::dual`], for gfx1250's 96-bit encoding, whose halves are in their most general
    /// encodings. A third source makes a [pair](Operand::Pair) with the second. The signs of the
    /// first half are in `neg`, and those of the second in `neg_hi`.
    pub fn long_dual(halves: &[Inst; 2]) -> Option<Inst> {
        let [first, second] = halves;
        let mut dual = Inst { encoding: Encoding::Dual(second.opcode), ..Inst::bare(first.opcode) };
        for half in halves {
            let later_sources = match *half.operands.get(2..)? {
                [] => Operand::Off,
                [Operand::Reg(second), Operand::Reg(third)] => Operand::Pair(second, third),
                [second, ..] => second,
            };
            dual.operands.extend([half.operands[0], half.operands[1], later_sources]);
        }
        dual.modifiers.extras.set(Extra::LongDual, 1);
        dual.modifiers.neg = first.modifiers.neg;
        dual.modifiers.neg_hi = second.modifiers.neg;
        dual.modifiers.bitop3 = second.modifiers.bitop3;
        (dual.halves().as_ref() == Some(halves)).then_some(dual)
    }

    #[inline]
    pub(crate) fn is_long_dual(&self) -> bool {
        self.modifiers.extras.has(Extra::LongDual)
    }

    /// The two instructions that a dual one stands for.
    pub fn halves(&self) -> Option<[Inst; 2]> {
        let half = |opcode: Opcode, held: &[Operand]| {
            let mut held = held.iter().copied();
            let operands = opcode.info().operands.iter().map(|about| match about.field {
                Field::Imm32 => Operand::Const(self.modifiers.dual_constant.into()),
                Field::MaskSrc => Reg::VCC_LO.into(),
                _ => held.next().unwrap_or(Operand::Off),
            });
            Inst { encoding: Encoding::Base, ..Inst::new(opcode, operands) }
        };
        let second = self.second_of_dual()?;
        let operands = self.operands.split_at(SECOND_HALF);
        if self.is_long_dual() {
            let m = &self.modifiers;
            let first = long_half(self.opcode, operands.0, m.neg, 0);
            return Some([first, long_half(second, operands.1, m.neg_hi, m.bitop3)]);
        }
        Some([half(self.opcode, operands.0), half(second, operands.1)])
    }

    #[inline]
    pub(crate) fn second_of_dual(&self) -> Option<Opcode> {
        match self.encoding {
            Encoding::Dual(second) if self.operands.len() == 6 => Some(second),
            _ => None,
        }
    }
}

fn long_half(opcode: Opcode, held: &[Operand], neg: u8, bitop3: u8) -> Inst {
    let later_sources = match held[2] {
        Operand::Pair(second, third) => [second.into(), third.into()],
        // The truth table of a dual `v_bitop3_b32` sees zero as its third source.
        second => [second, Operand::Const(0)],
    };
    let operands = held[..2].iter().copied().chain(later_sources);
    let mut half = Inst::new(opcode, operands.take(opcode.info().operands.len()));
    half.modifiers.neg = neg;
    half.modifiers.bitop3 = bitop3;
    half
}
