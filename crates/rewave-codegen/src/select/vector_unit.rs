//! Vector arithmetic, with its source modifiers.

use rewave_isa::{Accepts, Erratum, Field, Format, Opcode, OperandType};

use super::{Selector, operands::Operands};
use crate::{
    lir::{self, Op, Swizzle, Ty, Value},
    mir::{Bank, Modifiers, Operand, Selection, Source},
};

fn float_format(ty: OperandType) -> Option<lir::Format> {
    match ty {
        OperandType::F16 => Some(lir::Format::F16),
        OperandType::F32 => Some(lir::Format::F32),
        OperandType::F64 => Some(lir::Format::F64),
        _ => None,
    }
}

/// Whether a source is likely to be a byte or a half of a register.
fn reads_parts(opcode: Opcode) -> bool {
    use Opcode::*;
    matches!(opcode, v_cvt_f32_i32 | v_cvt_f32_u32 | v_cvt_f16_i16 | v_cvt_f16_u16)
        || opcode.info().sources().iter().all(|about| about.ty == OperandType::F16)
}

impl Selector<'_> {
    pub(super) fn vector_node(&mut self, value: Value, opcode: Opcode) -> Option<Operand> {
        let node = &self.source.nodes[value];
        if let Some(result) = self.with_dpp(opcode, node) {
            return Some(result);
        }
        if let Some(result) = self.mixed_precision(value) {
            return Some(result);
        }
        if matches!(node.op, Op::Valu(Opcode::v_cvt_f32_u32 | Opcode::v_cvt_f32_i32))
            && let Some(result) = self.byte_to_float(node.args[0])
        {
            return Some(result);
        }
        let three = self.extremum_of_three(opcode, node);
        let (opcode, args) = match &three {
            Some((opcode, args)) => (*opcode, &args[..]),
            None => (opcode, &node.args[..]),
        };
        let forms = self.target.forms(opcode).unwrap_or(rewave_isa::Forms::empty());
        // These keep the bits where others have `abs` for their second result.
        let abs_mask = if opcode.info().definitions == 1 { forms.abs_mask() } else { 0 };
        let mut modifiers =
            Modifiers { clamp: matches!(node.op, Op::Clamped(_)), ..Modifiers::default() };
        let mut bare = lir::Values::new();
        for (index, &(mut arg)) in args.iter().enumerate() {
            let format =
                || opcode.info().sources().get(index).and_then(|about| float_format(about.ty));
            let nodes = &self.source.nodes;
            if matches!(nodes[arg].op, Op::FNeg(it) if format() == Some(it))
                && forms.neg_mask() & 1 << index != 0
            {
                modifiers.neg |= 1 << index;
                arg = nodes[arg].args[0];
            }
            if matches!(nodes[arg].op, Op::FAbs(it) if format() == Some(it))
                && abs_mask & 1 << index != 0
            {
                modifiers.abs |= 1 << index;
                arg = nodes[arg].args[0];
            }
            bare.push(arg);
        }
        if matches!(node.op, Op::Valu(_))
            && reads_parts(opcode)
            && let Some(result) = self.on_parts(opcode, &bare, modifiers)
        {
            return Some(result);
        }
        let sources: Operands = bare.iter().map(|&arg| self.mask_or_location(arg)).collect();
        if matches!(opcode, Opcode::v_cvt_f32_fp8 | Opcode::v_cvt_f32_bf8)
            && self.target.has_erratum(Erratum::Fp8Vop1)
        {
            return Some(self.on_byte(opcode, args[0]));
        }
        let first = self.valu_with(opcode, &sources, modifiers);
        if node.ty != Ty::None {
            return Some(first);
        }
        let results = Operands::from_slice(self.last_inst().definitions());
        for (result, location) in self.source.results(value).zip(results) {
            self.locations[result] = location;
        }
        None
    }

    fn extremum_of_three(&self, opcode: Opcode, node: &lir::Node) -> Option<(Opcode, [Value; 3])> {
        let three = match node.op {
            Op::Valu(Opcode::v_min_f32) => Opcode::v_min3_f32,
            Op::Valu(Opcode::v_max_f32) => Opcode::v_max3_f32,
            Op::Valu(Opcode::v_minimum_f32) => Opcode::v_minimum3_f32,
            Op::Valu(Opcode::v_maximum_f32) => Opcode::v_maximum3_f32,
            _ => return None,
        };
        self.target.forms(three)?;
        [[0, 1], [1, 0]].into_iter().find_map(|[inner, other]| {
            let inner = self.foldable(node.args[inner]).filter(|it| it.op == Op::Valu(opcode))?;
            // With equal operands it quietens a NaN, which has to come first.
            let args = [inner.args[0], inner.args[1], node.args[other]];
            (args[0] != args[1]).then_some((three, args))
        })
    }

    /// An operation that takes an operand from another lane itself, in place of a move that does.
    pub(super) fn with_dpp(&mut self, opcode: Opcode, node: &lir::Node) -> Option<Operand> {
        use Opcode::*;
        let commutes = matches!(opcode, v_add_f32 | v_mul_f32 | v_min_f32 | v_max_f32)
            || matches!(opcode, v_add_u32 | v_and_b32 | v_or_b32 | v_xor_b32)
            || matches!(opcode, v_min_i32 | v_max_i32 | v_min_u32 | v_max_u32);
        // Only the first source can come from another lane, so the operands may have to change places.
        if !commutes || !matches!(node.op, Op::Valu(_) | Op::Int(_)) {
            return None;
        }
        let &[a, b] = &node.args[..] else { return None };
        let (dpp, source, other) = [(a, b), (b, a)].into_iter().find_map(|(moved, other)| {
            let moved = self.foldable(moved)?;
            let Op::MoveDpp(dpp) = moved.op else { return None };
            let writes_every_lane = dpp.row_mask == 0xf && dpp.bank_mask == 0xf && dpp.bound_ctrl;
            writes_every_lane.then_some((dpp, moved.args[1], other))
        })?;
        let sources = [source, other].map(|it| self.in_vgprs(self.locations[it]));
        let modifiers = Modifiers { dpp: Some(dpp), ..Modifiers::default() };
        Some(self.valu_with(opcode, &sources, modifiers))
    }

    pub(super) fn packed(&mut self, value: Value, opcode: Opcode, swizzle: Swizzle) -> Operand {
        let args = &self.source.nodes[value].args;
        let sources: Operands = args.iter().map(|&arg| self.locations[arg]).collect();
        let modifiers = Modifiers { selection: Selection::Packed(swizzle), ..Modifiers::default() };
        let result = self.valu_with(opcode, &sources, modifiers);
        args.iter().for_each(|&arg| self.read_from_tuple(arg));
        self.split(value, result);
        result
    }

    /// Gives the first result.
    pub(super) fn valu(&mut self, opcode: Opcode, sources: &[Operand]) -> Operand {
        self.valu_with(opcode, sources, Modifiers::default())
    }

    pub(super) fn valu_with(
        &mut self,
        opcode: Opcode,
        sources: &[Operand],
        modifiers: Modifiers,
    ) -> Operand {
        let info = opcode.info();
        let is_legal = sources.len() == info.sources().len()
            && sources.iter().all(|it| it.is_vector())
            && !opcode.is_wide_shift();
        let mut legal;
        let sources = if is_legal {
            sources
        } else {
            legal = self.vector_operands(opcode, sources, modifiers != Modifiers::default());
            if opcode.is_wide_shift() {
                legal[0] = self.safe_shift_amount(legal[0]);
            }
            &legal
        };
        let starts_chain = matches!(opcode, Opcode::v_add_co_u32 | Opcode::v_sub_co_u32);
        let mut results = [Operand::OFF; 2];
        let results = &mut results[..info.definitions.into()];
        for (result, about) in results.iter_mut().zip(info.operands) {
            let bank =
                if about.accepts.contains(Accepts::VGPR) { Bank::Vector } else { Bank::Scalar };
            *result = self.function.new_temp(bank, self.target.operand_dwords(opcode, about));
            if let Some(data) = self.function.temps.last_mut() {
                data.prefers_vcc =
                    about.field == Field::MaskDst && (info.format != Format::Vop3 || starts_chain);
            }
        }
        let is_wide_product = matches!(opcode, Opcode::v_mad_u64_u32 | Opcode::v_mad_i64_i32);
        let may_not_overlap = is_wide_product && self.target.has_erratum(Erratum::Mad64Overlap);
        let inst = self.machine(opcode, results, sources);
        inst.modifiers = modifiers;
        inst.may_not_overlap = may_not_overlap;
        results[0]
    }

    fn safe_shift_amount(&mut self, amount: Operand) -> Operand {
        if !amount.is_vector() || !self.target.has_erratum(Erratum::Shift64Amount) {
            return amount;
        }
        // The first register of a pair is even, so it is never the last of a block of eight.
        let padding = Operand::new(Source::Undef, rewave_isa::Reg::new(0, 1));
        self.collect(Bank::Vector, &[amount, padding]).slice(0, 1)
    }

    /// A negation or an absolute value that no instruction took as a modifier.
    pub(super) fn change_sign(&mut self, value: Value, format: lir::Format) -> Operand {
        let node = &self.source.nodes[value];
        let operand = self.locations[node.args[0]];
        let top = operand.dwords() - 1;
        let sign = (format.sign_bit() >> (32 * top)) as u32;
        let (mask, [scalar, vector]) = match node.op {
            Op::FNeg(_) => (sign, [Opcode::s_xor_b32, Opcode::v_xor_b32]),
            _ => (sign - 1, [Opcode::s_and_b32, Opcode::v_and_b32]),
        };
        let sources = [Operand::dword(mask), operand.slice(top, 1)];
        let changed = if self.is_scalar(value) {
            self.salu(scalar, &sources)
        } else {
            self.valu(vector, &sources)
        };
        if top == 0 {
            changed
        } else {
            self.collect(self.bank(value), &[operand.slice(0, 1), changed])
        }
    }
}
