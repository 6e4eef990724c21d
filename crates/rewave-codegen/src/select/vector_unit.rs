//! Vector arithmetic: source modifiers, literals and the constant bus.

use rewave_isa::{
    Accepts, Field, Flags, Format, Opcode, OperandType, Target, is_inline_constant,
    target::Features,
};

use super::{
    Selector,
    operands::{Operands, defined},
};
use crate::{
    index::short_list,
    lir::{self, Op, Swizzle, Ty, Value},
    mir::{Bank, Modifiers, Operand, Source},
};

fn float_format(ty: OperandType) -> Option<lir::Format> {
    match ty {
        OperandType::F16 => Some(lir::Format::F16),
        OperandType::F32 => Some(lir::Format::F32),
        OperandType::F64 => Some(lir::Format::F64),
        _ => None,
    }
}

/// How many low bits of a source count. An encoding may have no room for the others.
fn bits_read(opcode: Opcode, index: usize, ty: OperandType) -> u32 {
    match (opcode, index) {
        (Opcode::v_alignbit_b32 | Opcode::v_alignbyte_b32, 2) => 5,
        _ => ty.bits(),
    }
}

fn is_wide_shift(opcode: Opcode) -> bool {
    matches!(opcode, Opcode::v_lshlrev_b64 | Opcode::v_lshrrev_b64 | Opcode::v_ashrrev_i64)
}

/// Whether the short encoding, the only one with room for a literal, can have one as this source.
fn takes_literal(target: Target, opcode: Opcode, sources: &[Operand], index: usize) -> bool {
    let info = opcode.info();
    let others_are_vgprs =
        sources.iter().enumerate().all(|(other, source)| other == index || source.is_vector());
    let is_short = matches!(info.format, Format::Vop1 | Format::Vop2)
        && info.definitions == 1
        && target.forms(opcode).is_some_and(|forms| forms.has(rewave_isa::Encoding::Base));
    let has_place = is_short && (index == 0 || index == 1 && info.commuted.is_some())
        || opcode == Opcode::v_fma_f32 && target.forms(Opcode::v_fmaak_f32).is_some();
    others_are_vgprs && has_place
}

impl Selector<'_> {
    pub(super) fn vector_node(&mut self, value: Value, opcode: Opcode) -> Option<Operand> {
        let node = &self.source.nodes[value];
        if let Some(result) = self.with_dpp(opcode, node) {
            return Some(result);
        }
        let three = self.extremum_of_three(opcode, node);
        let (opcode, args) = three.as_ref().map_or((opcode, &node.args[..]), |it| (it.0, &it.1));
        let forms = self.target.forms(opcode).unwrap_or(rewave_isa::Forms::empty());
        // These keep the bits where others have `abs` for their second result.
        let abs_mask = if opcode.info().definitions == 1 { forms.abs_mask() } else { 0 };
        let mut modifiers =
            Modifiers { clamp: matches!(node.op, Op::Clamped(_)), ..Modifiers::default() };
        let mut sources = Operands::new();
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
            sources.push(if self.source.nodes[arg].ty == Ty::Bool {
                self.mask(arg)
            } else {
                self.locations[arg]
            });
        }
        let first = self.valu_with(opcode, &sources, modifiers);
        if node.ty != Ty::None {
            return Some(first);
        }
        let results = Operands::from_slice(self.last_inst().definitions());
        self.source
            .results(value)
            .zip(results)
            .for_each(|(result, location)| self.locations[result] = location);
        None
    }

    fn extremum_of_three(&self, opcode: Opcode, node: &lir::Node) -> Option<(Opcode, [Value; 3])> {
        let three = match node.op {
            Op::Valu(Opcode::v_min_f32) => Opcode::v_min3_f32,
            Op::Valu(Opcode::v_max_f32) => Opcode::v_max3_f32,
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
        let commutes = matches!(opcode, v_add_f32 | v_mul_f32 | v_min_f32 | v_max_f32 | v_add_u32);
        let (Op::Valu(_) | Op::Int(_), true, &[a, b]) = (node.op, commutes, &node.args[..]) else {
            return None;
        };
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
        let modifiers = Modifiers { swizzle: Some(swizzle), ..Modifiers::default() };
        let result = self.valu_with(opcode, &sources, modifiers);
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
            && !is_wide_shift(opcode);
        let legal;
        let sources = if is_legal {
            sources
        } else {
            legal = self.legal_sources(opcode, sources, modifiers == Modifiers::default());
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
        let may_not_overlap = is_wide_product && self.target.has(Features::MAD64_OVERLAP_BUG);
        let inst = self.machine(opcode, results, sources);
        (inst.modifiers, inst.may_not_overlap) = (modifiers, may_not_overlap);
        results[0]
    }

    fn legal_sources(&mut self, opcode: Opcode, sources: &[Operand], is_plain: bool) -> Operands {
        let (about, is_wide_shift) = (opcode.info().sources(), is_wide_shift(opcode));
        let mut legal: Operands = short_list(sources);
        let sources = &mut legal[..];
        sources.iter_mut().for_each(|source| *source = defined(*source));
        // The scalar values that it reads. A mask has no other way in, so it goes first.
        let mut bus = Operands::new();
        for (index, source) in sources.iter_mut().enumerate() {
            if about.get(index).is_none_or(|about| about.field == Field::MaskSrc) {
                *source = self.in_temp(Bank::Scalar, *source);
                bus.push(*source);
                if opcode.is(Flags::READS_VCC) {
                    *source = source.fixed(self.target.vcc());
                    source
                        .temp()
                        .into_iter()
                        .for_each(|it| self.function.temps[it].prefers_vcc = true);
                }
            }
        }
        let room = if is_wide_shift { 1 } else { self.target.limits().constant_bus as usize };
        for constants in [false, true] {
            for (index, about) in about.iter().enumerate() {
                let mut source = sources[index];
                if source.is_vector()
                    || source.is_register() == constants
                    || about.field == Field::MaskSrc
                {
                    continue;
                }
                if let Source::Const(bits) = source.source() {
                    let bits = bits & u64::MAX >> (64 - bits_read(opcode, index, about.ty));
                    source = Operand::constant(bits, source.dwords());
                    sources[index] = source;
                    // What an inline constant means to a packed operation differs by opcode.
                    if opcode.format() != Format::Vop3p
                        && about.accepts.contains(Accepts::INLINE)
                        && is_inline_constant(bits, about.ty)
                    {
                        continue;
                    }
                    let has_room = if self.target.has(Features::VOP3_LITERAL) {
                        let is_only_literal =
                            bus.iter().all(|other| other.is_register() || *other == source);
                        is_only_literal
                            && bus.len() < room
                            && opcode.format() != Format::Vop3p
                            && about.ty.bits() == 32
                    } else {
                        is_plain && takes_literal(self.target, opcode, sources, index)
                    };
                    if has_room && source.dwords() == 1 && about.accepts.contains(Accepts::LITERAL)
                    {
                        bus.push(source);
                        continue;
                    }
                }
                sources[index] = if about.accepts.contains(Accepts::SCALAR)
                    && (bus.contains(&source) || bus.len() < room)
                {
                    let register = self.in_sgprs(source);
                    bus.push(register);
                    register
                } else {
                    self.in_vgprs(source)
                };
            }
        }
        if is_wide_shift && sources[0].is_vector() && self.target.has(Features::SHIFT64_BUG) {
            // The first register of a pair is even, so it is never the last of a block of eight.
            let padding = Operand::new(Source::Undef, rewave_isa::Reg::new(0, 1));
            sources[0] = self.collect(Bank::Vector, &[sources[0], padding]).slice(0, 1);
        }
        legal
    }

    /// A negation or an absolute value that no instruction took as a modifier.
    pub(super) fn change_sign(&mut self, value: Value, format: lir::Format) -> Operand {
        let node = &self.source.nodes[value];
        let operand = self.locations[node.args[0]];
        let top = operand.dwords() - 1;
        let sign = (format.sign_bit() >> (32 * top)) as u32;
        let (mask, opcodes) = match node.op {
            Op::FNeg(_) => (sign, [Opcode::s_xor_b32, Opcode::v_xor_b32]),
            _ => (sign - 1, [Opcode::s_and_b32, Opcode::v_and_b32]),
        };
        let sources = [Operand::dword(mask), operand.slice(top, 1)];
        let changed = if self.is_scalar(value) {
            self.salu(opcodes[0], &sources)
        } else {
            self.valu(opcodes[1], &sources)
        };
        if top == 0 {
            changed
        } else {
            self.collect(self.bank(value), &[operand.slice(0, 1), changed])
        }
    }
}
