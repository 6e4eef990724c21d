//! What is known of a value's bits, worked out as each node is built.

use rewave_isa::Opcode;

use super::{Function, IntOp, Op, Ty, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Known {
    /// The bits that may be one.
    pub(crate) ones: u64,
    /// For a dword, how many of its top bits are certainly equal.
    pub(crate) sign_bits: u8,
}

const DWORD: u64 = u32::MAX as u64;

/// All bits up to the highest one of `bits`.
pub(crate) fn fill_below(bits: u64) -> u64 {
    u64::MAX.checked_shr(bits.leading_zeros()).unwrap_or(0)
}

impl Known {
    pub(crate) fn nothing(ty: Ty) -> Known {
        Known { ones: if ty == Ty::B32 { DWORD } else { u64::MAX }, sign_bits: 1 }
    }

    pub(crate) fn constant(bits: u64, ty: Ty) -> Known {
        Known::new(bits, (bits as u32).leading_ones(), ty)
    }

    pub(crate) fn at_most(max: u64, ty: Ty) -> Known {
        Known::new(fill_below(max), 1, ty)
    }

    pub(crate) fn new(ones: u64, sign_bits: u32, ty: Ty) -> Known {
        let ones = ones & Known::nothing(ty).ones;
        Known { ones, sign_bits: sign_bits.max((ones as u32).leading_zeros()).clamp(1, 32) as u8 }
    }

    /// Whether it is below `2^bits` as an unsigned number.
    pub(crate) fn fits_unsigned(self, bits: u32) -> bool {
        self.ones >> bits == 0
    }

    pub(crate) fn fits_signed(self, bits: u32) -> bool {
        u32::from(self.sign_bits) > 32 - bits
    }
}

pub(super) fn infer(function: &Function, op: Op, ty: Ty, args: &[Value]) -> Known {
    let known = |index: usize| function.nodes[args[index]].known;
    let signs = |index: usize| u32::from(known(index).sign_bits);
    let (ones, sign_bits) = match op {
        _ if !matches!(ty, Ty::B32 | Ty::B64) => (u64::MAX, 1),
        Op::Pack => (known(0).ones | known(1).ones << 32, 1),
        Op::Extract(half) if function.nodes[args[0]].ty == Ty::B64 => {
            (known(0).ones >> (32 * half), 1)
        }
        Op::Select => (known(1).ones | known(2).ones, signs(1).min(signs(2))),
        Op::ReadFirstLane | Op::PreferScalar => (known(0).ones, signs(0)),
        Op::Load(access) if access.bytes < 4 => ((1 << (8 * access.bytes)) - 1, 1),
        Op::FrameBase | Op::ArgumentBase | Op::StackTop => (0x00ff_fff0, 1),
        // Four products of bytes have at most 19 bits with their sign, and the sum takes one more.
        Op::Valu(Opcode::v_dot4_i32_i8 | Opcode::v_dot4_u32_u8)
        | Op::Accumulate(Opcode::v_dot4_i32_iu8, _) => (DWORD, signs(2).min(14) - 1),
        Op::Int(op) if args.len() == 1 => match op {
            IntOp::Not => (DWORD, signs(0)),
            IntOp::SignExtend(bits) => (DWORD, 33 - u32::from(bits)),
            IntOp::CountOnes => (63, 1),
            IntOp::LeadingZeros | IntOp::TrailingZeros => (DWORD, 27),
            _ => (DWORD, 1),
        },
        Op::Int(op) => {
            let shift = function.constant(args[1]).map(|amount| amount as u32);
            binary(op, ty, known(0), known(1), shift)
        }
        _ => (u64::MAX, 1),
    };
    Known::new(ones, sign_bits, ty)
}

fn binary(op: IntOp, ty: Ty, a: Known, b: Known, shift: Option<u32>) -> (u64, u32) {
    let a_signs = u32::from(a.sign_bits);
    let b_signs = u32::from(b.sign_bits);
    let signs = a_signs.min(b_signs);
    let above = |zeros: u32| u64::MAX.checked_shl(zeros).unwrap_or(0);
    let either = a.ones | b.ones;
    let top_bit = if ty == Ty::B32 { 1 << 31 } else { 1 << 63 };
    match (op, shift) {
        (IntOp::And, _) => (a.ones & b.ones, signs),
        (IntOp::Or | IntOp::Xor | IntOp::UMax | IntOp::SMin | IntOp::SMax, _) => (either, signs),
        (IntOp::UMin, _) => (either & fill_below(a.ones.min(b.ones)), signs),
        (IntOp::Add, _) if a.ones & b.ones == 0 => (either, signs),
        (IntOp::Add, _) => {
            (fill_below(a.ones.saturating_add(b.ones)) & above(either.trailing_zeros()), signs - 1)
        }
        (IntOp::Sub, _) => (above(either.trailing_zeros()), signs - 1),
        (IntOp::Mul | IntOp::MulWideUnsigned, _) => {
            let low_zeros = a.ones.trailing_zeros() + b.ones.trailing_zeros();
            (fill_below(a.ones * b.ones) & above(low_zeros), (a_signs + b_signs).saturating_sub(33))
        }
        (IntOp::MulHighUnsigned, _) => (fill_below((a.ones * b.ones) >> 32), 1),
        (IntOp::Shl, Some(shift)) => (a.ones << shift, a_signs.saturating_sub(shift)),
        (IntOp::Shl, None) => (above(a.ones.trailing_zeros()), 1),
        (IntOp::LShr, Some(shift)) => (a.ones >> shift, 1),
        (IntOp::LShr, None) => (fill_below(a.ones), 1),
        (IntOp::AShr, _) if a.ones & top_bit == 0 => (fill_below(a.ones), 1),
        (IntOp::AShr, _) => (u64::MAX, a_signs + shift.unwrap_or(0)),
        _ => (u64::MAX, 1),
    }
}
