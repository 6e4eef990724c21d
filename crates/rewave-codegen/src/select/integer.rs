//! Integer arithmetic, on either unit.

use rewave_isa::{
    Opcode::{self, *},
    OperandType, Reg, is_inline_constant,
};

use super::{Selector, operands::Operands};
use crate::{
    lir::{IntOp, Op, Ty, Value},
    mir::{Bank, Kind, Modifiers, Operand, Source},
};

/// `v_lshl_add_u64` shifts by no more than this.
const MAX_ADDRESS_SHIFT: u64 = 4;

/// `width` bits of a dword, from bit `start` on.
struct BitField {
    source: Operand,
    start: u32,
    width: u32,
}

/// The scalar and the vector opcode for dwords. The vector shifts take the amount first.
fn opcodes(op: IntOp) -> [Opcode; 2] {
    match op {
        IntOp::Add => [s_add_i32, v_add_u32],
        IntOp::Sub => [s_sub_i32, v_sub_u32],
        IntOp::Mul => [s_mul_i32, v_mul_lo_u32],
        IntOp::MulHighUnsigned => [s_mul_hi_u32, v_mul_hi_u32],
        IntOp::MulWideUnsigned => [s_mul_hi_u32, v_mad_u64_u32],
        IntOp::MulWideSigned => [s_mul_hi_i32, v_mad_i64_i32],
        IntOp::And => [s_and_b32, v_and_b32],
        IntOp::Or => [s_or_b32, v_or_b32],
        IntOp::Xor => [s_xor_b32, v_xor_b32],
        IntOp::Not => [s_not_b32, v_not_b32],
        IntOp::Shl => [s_lshl_b32, v_lshlrev_b32],
        IntOp::LShr => [s_lshr_b32, v_lshrrev_b32],
        IntOp::AShr => [s_ashr_i32, v_ashrrev_i32],
        IntOp::UMin => [s_min_u32, v_min_u32],
        IntOp::UMax => [s_max_u32, v_max_u32],
        IntOp::SMin => [s_min_i32, v_min_i32],
        IntOp::SMax => [s_max_i32, v_max_i32],
        IntOp::SignExtend(_) => [s_bfe_i32, v_bfe_i32],
        IntOp::CountOnes => [s_bcnt1_i32_b32, v_bcnt_u32_b32],
        IntOp::ReverseBits => [s_brev_b32, v_bfrev_b32],
        IntOp::LeadingZeros => [s_flbit_i32_b32, v_ffbh_u32],
        IntOp::TrailingZeros => [s_ff1_i32_b32, v_ffbl_b32],
    }
}

/// The three-operand form of `outer(inner(a, b), c)`.
fn fused(outer: IntOp, inner: IntOp) -> Option<Opcode> {
    use IntOp::*;
    Some(match (outer, inner) {
        (Add, Add) => v_add3_u32,
        (Add, Shl) => v_lshl_add_u32,
        (Add, Xor) => v_xad_u32,
        (Shl, Add) => v_add_lshl_u32,
        (Or, Shl) => v_lshl_or_b32,
        (Or, And) => v_and_or_b32,
        (Or, Or) => v_or3_b32,
        (Xor, Xor) => v_xor3_b32,
        (UMin, UMin) => v_min3_u32,
        (UMax, UMax) => v_max3_u32,
        (SMin, SMax) => v_maxmin_i32,
        (UMin, UMax) => v_maxmin_u32,
        (SMin, SMin) => v_min3_i32,
        (SMax, SMax) => v_max3_i32,
        _ => return None,
    })
}

impl Selector<'_> {
    pub(super) fn integer(&mut self, value: Value, op: IntOp, args: &[Value]) -> Operand {
        match (self.source.nodes[value].ty, self.is_scalar(value)) {
            (Ty::B32, true) => self.scalar_dword(op, args),
            (Ty::B32, false)
                if let Some(result) = self.with_dpp(opcodes(op)[1], &self.source.nodes[value]) =>
            {
                result
            }
            (Ty::B32, false) if let Some(result) = self.on_whole_dwords(op, args) => {
                // A reader that folded it in would need the parts cut out again.
                self.homes[value] = None;
                result
            }
            (Ty::B32, false) => self.vector_dword(op, args),
            (_, true) => self.scalar_pair(op, args[0], args[1]),
            (_, false) => self.vector_pair(op, args[0], args[1]),
        }
    }

    /// One instruction for an operation on bytes or halves, and for what takes those out or joins them.
    fn on_whole_dwords(&mut self, op: IntOp, args: &[Value]) -> Option<Operand> {
        match op {
            IntOp::Add => self.dot_product(args),
            IntOp::Or => (self.narrow_into_high_half(args[0], args[1]))
                .or_else(|| self.join_halves(args[0], args[1])),
            _ => None,
        }
    }

    /// The operands of a value that is this operation, if it can be folded into its only reader.
    pub(super) fn operands_of(&self, value: Value, op: IntOp) -> Option<&[Value]> {
        self.foldable(value)
            .filter(|node| matches!(node.op, Op::Int(it) if it == op))
            .map(|node| &node.args[..])
    }

    /// Sees a mask or a sign extension, with any shift before it, as taking a field out of a dword.
    fn bit_field(&self, op: IntOp, args: &[Value]) -> Option<BitField> {
        let width = match op {
            IntOp::SignExtend(bits) => u32::from(bits),
            IntOp::And => {
                let mask = self.source.constant(args[1])?;
                if !(mask + 1).is_power_of_two() {
                    return None;
                }
                mask.count_ones()
            }
            _ => return None,
        };
        if !(1..32).contains(&width) {
            return None;
        }
        if let Some(shift) = self.operands_of(args[0], IntOp::LShr)
            && let Some(start) = self.source.constant(shift[1])
            && start as u32 + width <= 32
        {
            return Some(BitField { source: self.locations[shift[0]], start: start as u32, width });
        }
        // A mask alone is one instruction already.
        if op == IntOp::And {
            return None;
        }
        Some(BitField { source: self.locations[args[0]], start: 0, width })
    }

    fn scalar_dword(&mut self, op: IntOp, args: &[Value]) -> Operand {
        if let Some(BitField { source, start, width }) = self.bit_field(op, args) {
            let field = Operand::dword(start | width << 16);
            return match (op, start, width) {
                (IntOp::And, _, _) => self.salu(s_bfe_u32, &[source, field]),
                (_, 0, 8) => self.salu(s_sext_i32_i8, &[source]),
                (_, 0, 16) => self.salu(s_sext_i32_i16, &[source]),
                _ => self.salu(s_bfe_i32, &[source, field]),
            };
        }
        if let Some((opcode, sources)) = self.scalar_form(op, args) {
            return self.salu(opcode, &sources);
        }
        let operands: Operands = args.iter().map(|&arg| self.locations[arg]).collect();
        self.salu(opcodes(op)[0], &operands)
    }

    /// One scalar instruction for this operation and the one that gives an operand.
    fn scalar_form(&self, op: IntOp, args: &[Value]) -> Option<(Opcode, Operands)> {
        let shifted_sum = |term: Value, other: Value| {
            let shift = self.operands_of(term, IntOp::Shl)?;
            let opcode = match self.source.constant(shift[1])? {
                1 => s_lshl1_add_u32,
                2 => s_lshl2_add_u32,
                3 => s_lshl3_add_u32,
                4 => s_lshl4_add_u32,
                _ => return None,
            };
            Some((opcode, [shift[0], other].iter().map(|&it| self.locations[it]).collect()))
        };
        match (op, args) {
            (IntOp::Add, &[a, b]) => shifted_sum(a, b).or_else(|| shifted_sum(b, a)),
            (_, &[a, b]) if let Some(signed) = self.absolute(op, a, b) => {
                Some((s_abs_i32, Operands::from_slice(&[self.locations[signed]])))
            }
            _ => self.scalar_bitwise(op, args),
        }
    }

    /// The `x` of `max(x, 0 - x)`, or of `(x ^ sign) - sign`. Both leave the least integer as it is.
    fn absolute(&self, op: IntOp, a: Value, b: Value) -> Option<Value> {
        match op {
            IntOp::SMax => {
                let (zero, x) = self.source.as_binary(b, IntOp::Sub)?;
                (self.source.constant(zero) == Some(0) && x == a).then_some(x)
            }
            IntOp::Sub => {
                let (x, sign) = self.source.as_binary(a, IntOp::Xor)?;
                let is_sign = self.source.as_immediate(sign, IntOp::AShr) == Some((x, 31));
                (sign == b && is_sign).then_some(x)
            }
            _ => None,
        }
    }

    fn vector_dword(&mut self, op: IntOp, args: &[Value]) -> Operand {
        if let Some(BitField { source, start, width }) = self.bit_field(op, args) {
            let opcode = if op == IntOp::And { v_bfe_u32 } else { v_bfe_i32 };
            return self.valu(opcode, &[source, Operand::dword(start), Operand::dword(width)]);
        }
        if let Some((opcode, sources)) = self.vector_bitwise(op, args) {
            return self.valu(opcode, &sources);
        }
        if let Some((opcode, sources)) = self.three_operand_form(op, args) {
            return self.valu(opcode, &sources);
        }
        if let Some(sources) = self.moving_field(op, args) {
            return self.valu(v_bfe_u32, &sources);
        }
        if let Some(result) = self.by_truth_table(op, args) {
            return result;
        }
        if let (IntOp::Add, &[a, b]) = (op, args)
            && let Some(sum) = self.multiply_and_add(a, b).or_else(|| self.multiply_and_add(b, a))
        {
            return sum;
        }
        let opcode = opcodes(op)[1];
        let &[a, b] = args else {
            let only = self.locations[args[0]];
            return if op == IntOp::CountOnes {
                self.valu(opcode, &[only, Operand::dword(0)])
            } else {
                self.valu(opcode, &[only])
            };
        };
        let (opcode, args) = match op {
            IntOp::Shl | IntOp::LShr | IntOp::AShr => (opcode, [b, a]),
            IntOp::Mul if let Some([multiply, _]) = self.source.narrow_product(args) => {
                (multiply, [a, b])
            }
            _ => (opcode, [a, b]),
        };
        self.on_parts(opcode, &args, Modifiers::default())
            .unwrap_or_else(|| self.valu(opcode, &args.map(|arg| self.locations[arg])))
    }

    fn three_operand_form(&self, op: IntOp, args: &[Value]) -> Option<(Opcode, [Operand; 3])> {
        let &[a, b] = args else { return None };
        let orders = [(a, b), (b, a)];
        orders[..if op.commutes() { 2 } else { 1 }].iter().find_map(|&(inner, other)| {
            let node = self.foldable(inner)?;
            // The scalar unit does its part for nothing.
            if self.is_scalar(inner) {
                return None;
            }
            let Op::Int(inner_op) = node.op else { return None };
            let opcode = match (op, inner_op) {
                (IntOp::Add, IntOp::Mul) => self.source.narrow_product(&node.args)?[1],
                (IntOp::SMin, IntOp::SMax) if self.are_ordered(node.args[1], other) => v_med3_i32,
                _ => fused(op, inner_op).filter(|&it| self.target.forms(it).is_some())?,
            };
            let sources = [node.args[0], node.args[1], other].map(|source| self.locations[source]);
            self.fits_long_encoding(&sources).then_some((opcode, sources))
        })
    }

    /// Whether the constant bus can bring all the scalars and literals, so that none costs a copy.
    pub(super) fn fits_long_encoding(&self, sources: &[Operand]) -> bool {
        let costs = |source: &&Operand| match source.as_constant() {
            Some(bits) => !is_inline_constant(bits, OperandType::B32),
            None => !source.is_vector(),
        };
        sources.iter().filter(costs).count() <= self.target.limits().constant_bus as usize
    }

    /// `(x >> start) & mask`, for any `start`. The shift and the extraction both read five bits of it.
    fn moving_field(&self, op: IntOp, args: &[Value]) -> Option<[Operand; 3]> {
        let (IntOp::And, &[shifted, mask]) = (op, args) else { return None };
        let mask = self.source.constant(mask).filter(|&it| (it + 1).is_power_of_two())?;
        let shift = self.operands_of(shifted, IntOp::LShr).filter(|_| !self.is_scalar(shifted))?;
        let width = Operand::dword(mask.count_ones());
        let sources = [self.locations[shift[0]], self.locations[shift[1]], width];
        (mask < u32::MAX.into() && self.fits_long_encoding(&sources)).then_some(sources)
    }

    /// `a * b + c` as the low half of a wide product and sum, which the high half of `c` does not reach.
    fn multiply_and_add(&mut self, product: Value, addend: Value) -> Option<Operand> {
        let factors = self.operands_of(product, IntOp::Mul).filter(|_| !self.is_scalar(product))?;
        let [a, b, low] = [factors[0], factors[1], addend].map(|it| self.locations[it]);
        // The addend must start a pair, and one that lives on would be copied there.
        let is_inline = |bits| is_inline_constant(bits, OperandType::B64);
        let is_free = self.foldable(addend).is_some() || low.as_constant().is_some_and(is_inline);
        if !is_free || !self.fits_long_encoding(&[a, b, low]) {
            return None;
        }
        let pair = match low.as_constant() {
            Some(bits) => Operand::constant(bits, 2),
            None => {
                let padding = Operand::new(Source::Undef, Reg::new(0, 1));
                self.collect(Bank::of(low.reg()), &[low, padding])
            }
        };
        let wide = self.valu(v_mad_u64_u32, &[a, b, pair]);
        let halves = [(); 2].map(|()| self.function.new_temp(Bank::Vector, 1));
        self.push(Kind::Split, &halves, &[wide]);
        Some(halves[0])
    }

    /// Whether both are constants, and the first is not above the second.
    fn are_ordered(&self, low: Value, high: Value) -> bool {
        let bounds = self.source.constant(low).zip(self.source.constant(high));
        bounds.is_some_and(|(low, high)| low as i32 <= high as i32)
    }

    pub(super) fn funnel_right(&mut self, value: Value, args: &[Value]) -> Operand {
        let [high, low, amount] = [0, 1, 2].map(|index| self.locations[args[index]]);
        if !self.is_scalar(value) {
            return self.valu(v_alignbit_b32, &[high, low, amount]);
        }
        // The shift of a pair reads six bits of its amount, where a funnel has five.
        let amount = match self.source.constant(args[2]) {
            Some(bits) => Operand::dword(bits as u32 % 32),
            None => self.salu(s_and_b32, &[amount, Operand::dword(31)]),
        };
        let pair = self.collect(Bank::Scalar, &[low, high]);
        self.salu(s_lshr_b64, &[pair, amount]).slice(0, 1)
    }

    fn scalar_pair(&mut self, op: IntOp, a: Value, b: Value) -> Operand {
        let whole = [self.locations[a], self.locations[b]];
        let (opcodes, operands) = match op {
            IntOp::Shl => return self.salu(s_lshl_b64, &whole),
            IntOp::LShr => return self.salu(s_lshr_b64, &whole),
            IntOp::AShr => return self.salu(s_ashr_i64, &whole),
            IntOp::Add | IntOp::Sub => {
                let [a_low, a_high] = self.halves(a);
                let [b_low, b_high] = self.halves(b);
                let opcodes = if op == IntOp::Add {
                    [s_add_u32, s_addc_u32]
                } else {
                    [s_sub_u32, s_subb_u32]
                };
                (opcodes, [[a_low, b_low], [a_high, b_high]])
            }
            _ => ([s_mul_i32, opcodes(op)[0]], [whole, whole]),
        };
        // All copies come first, so that none stands between the halves, where SCC holds the carry.
        let operands = operands.map(|operands| self.scalar_operands(&operands));
        let halves = [0, 1].map(|half| self.salu(opcodes[half], &operands[half]));
        self.collect(Bank::Scalar, &halves)
    }

    fn vector_pair(&mut self, op: IntOp, a: Value, b: Value) -> Operand {
        let x = self.locations[a];
        let y = self.locations[b];
        match op {
            IntOp::Shl => self.valu(v_lshlrev_b64, &[y, x]),
            IntOp::LShr => self.valu(v_lshrrev_b64, &[y, x]),
            IntOp::AShr => self.valu(v_ashrrev_i64, &[y, x]),
            IntOp::Add
                if let Some((opcode, sources)) =
                    self.fused_sum(a, y).or_else(|| self.fused_sum(b, x)) =>
            {
                self.valu(opcode, &sources)
            }
            IntOp::Add if self.target.forms(v_lshl_add_u64).is_some() => {
                let sum = self.valu(v_lshl_add_u64, &[x, Operand::dword(0), y]);
                self.read_from_tuple(a);
                self.read_from_tuple(b);
                sum
            }
            IntOp::Add | IntOp::Sub => {
                let opcodes = if op == IntOp::Add {
                    [v_add_co_u32, v_addc_co_u32]
                } else {
                    [v_sub_co_u32, v_subb_co_u32]
                };
                let [a_low, a_high] = self.halves(a);
                let [b_low, b_high] = self.halves(b);
                let low = self.valu(opcodes[0], &[a_low, b_low]);
                let carry = self.last_inst().definitions()[1];
                let high = self.valu(opcodes[1], &[a_high, b_high, carry]);
                self.collect(Bank::Vector, &[low, high])
            }
            _ => self.valu(opcodes(op)[1], &[x, y, Operand::constant(0, 2)]),
        }
    }

    /// Sees a pair as an extended dword times a power of two, if a multiplication is the shorter
    /// way to add it to an address.
    fn scaled_index(&self, term: Value) -> Option<(Opcode, [Operand; 2])> {
        let (pair, shift) = self.source.as_immediate(term, IntOp::Shl).unwrap_or((term, 0));
        let node = &self.source.nodes[pair];
        let (Op::Pack, &[low, high]) = (node.op, &node.args[..]) else { return None };
        // The factor must be an inline constant, and those end at 64.
        if shift > 6 {
            return None;
        }
        let opcode = match self.source.constant(high) {
            Some(0) if shift > 0 => v_mad_u64_u32,
            _ if self.source.as_immediate(high, IntOp::AShr) == Some((low, 31)) => v_mad_i64_i32,
            _ => return None,
        };
        // The pair takes no copy if the index is not needed apart from it. That is
        // the quicker way, but outside loops the shorter one counts for more.
        let is_cheap_as_pair = self.target.forms(v_lshl_add_u64).is_some()
            && (self.order.forest.innermost[self.here].is_some()
                || self.divergence.use_counts[term] > 1)
            && shift <= MAX_ADDRESS_SHIFT
            && (self.divergence.use_counts[low] <= 2 || self.divergence.use_counts[term] > 2);
        (!is_cheap_as_pair).then(|| (opcode, [self.locations[low], Operand::dword(1 << shift)]))
    }

    /// One instruction that computes `term` and adds `addend` to it.
    fn fused_sum(&self, term: Value, addend: Operand) -> Option<(Opcode, [Operand; 3])> {
        let node = &self.source.nodes[term];
        let opcode = match node.op {
            _ if self.is_scalar(term) => return None,
            _ if let Some((opcode, [index, factor])) = self.scaled_index(term) => {
                return Some((opcode, [index, factor, addend]));
            }
            // The shift is free, so it is worth repeating for every sum.
            Op::Int(IntOp::Shl)
                if self.homes[term] == Some(self.here)
                    && self.source.constant(node.args[1])? <= MAX_ADDRESS_SHIFT =>
            {
                v_lshl_add_u64
            }
            Op::Int(op @ (IntOp::MulWideUnsigned | IntOp::MulWideSigned))
                if self.foldable(term).is_some() =>
            {
                opcodes(op)[1]
            }
            _ => return None,
        };
        self.target.forms(opcode)?;
        Some((opcode, [self.locations[node.args[0]], self.locations[node.args[1]], addend]))
    }
}
