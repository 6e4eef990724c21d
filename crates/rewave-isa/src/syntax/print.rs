//! An instruction to text that assembles to the same bytes.

use std::fmt::{self, Display, Formatter};

use super::{
    DUAL_NAMES, SDWA_SELECTS, SDWA_UNUSED, buffer_format, cache, cache_policy_names, extras,
    graphics, immediates, lists_negation, spells_lds_apart,
};
use crate::constant::{FLOATS, inline_code, is_inline_constant, literal_for, sign_extend};
use crate::target::Features;
use crate::{
    Accepts, Dpp, Encoding, Extra, Field, Flags, Format, Forms, Inst, Opcode, Operand, OperandInfo,
    OperandType, Target,
};

/// What [`Inst::display`] gives.
pub struct Printed<'a> {
    target: Target,
    inst: &'a Inst,
    expression: Option<&'a dyn Display>,
}

impl Inst {
    pub fn display(&self, target: Target) -> Printed<'_> {
        Printed { target, inst: self, expression: None }
    }
}

impl<'a> Printed<'a> {
    /// Prints this in place of a branch's distance, or of the instruction's literal.
    pub fn with_expression(self, expression: &'a dyn Display) -> Printed<'a> {
        Printed { expression: Some(expression), ..self }
    }

    fn operand(&self, f: &mut Formatter<'_>, operand: Operand, about: &OperandInfo) -> fmt::Result {
        let is_immediate = about.accepts == Accepts::IMMEDIATE;
        let takes_expression = match operand {
            Operand::Const(_) if is_immediate => matches!(about.field, Field::Label | Field::Imm32),
            Operand::Const(bits) => !is_inline_constant(bits, about.ty),
            other => matches!(other, Operand::Literal(_) | Operand::WideLiteral(_)),
        };
        if let Some(expression) = self.expression.filter(|_| takes_expression) {
            return expression.fmt(f);
        }
        match operand {
            Operand::Reg(reg) => reg.fmt(f),
            Operand::Pair(second, third) => write!(f, "{second}, {third}"),
            Operand::Scattered(list) => {
                let tuples = list.tuples(&self.inst.image_address_tuples(self.target));
                let tuples = tuples.unwrap_or_else(|| operand.registers().collect());
                let names: Vec<String> = tuples.iter().map(ToString::to_string).collect();
                write!(f, "[{}]", names.join(", "))
            }
            Operand::WideLiteral(bits) => write!(f, "lit64({bits:#x})"),
            Operand::Const(bits) if graphics::is_named(about.field) => {
                graphics::print(f, about.field, bits)
            }
            Operand::Const(bits) if about.field == Field::Imm24 => {
                signed_hex(f, sign_extend(bits, 24) as i32)
            }
            Operand::Off if self.inst.opcode.format() == Format::Smem => {
                signed_hex(f, self.inst.modifiers.offset)
            }
            Operand::Off => f.write_str("off"),
            Operand::Literal(value) if is_immediate => write!(f, "{value:#x}"),
            Operand::Literal(value) => write!(f, "lit({value:#x})"),
            Operand::Const(bits) if about.field == Field::Imm32 => {
                write!(f, "{:#x}", literal_for(bits, about.ty).map_or(bits, u64::from))
            }
            Operand::Const(bits) if is_immediate => {
                immediates::print(f, self.target, self.inst.opcode, bits as u16)
            }
            Operand::Const(bits) => constant(f, bits, about.ty),
        }
    }

    /// With the half that it names, if it is half a VGPR.
    fn operand_at(&self, f: &mut Formatter<'_>, index: usize, about: &OperandInfo) -> fmt::Result {
        self.operand(f, self.inst.operands[index], about)?;
        match self.named_halves() & self.inst.opcode.info().op_sel_of(index) {
            0 => Ok(()),
            half => f.write_str(if self.inst.modifiers.op_sel & half == 0 { ".l" } else { ".h" }),
        }
    }

    /// The bits of `op_sel` that `.l` and `.h` stand for.
    fn named_halves(&self) -> u8 {
        let Inst { opcode, modifiers, .. } = self.inst;
        if !self.target.always_names_halves()
            && modifiers.op_sel == 0
            && !matches!(opcode, Opcode::v_mov_b16 | Opcode::v_swap_b16)
        {
            return 0;
        }
        let vgprs = self
            .inst
            .operands
            .iter()
            .enumerate()
            .filter(|(_, it)| it.reg().is_some_and(|reg| reg.is_vgpr()));
        self.target.half_mask(self.inst.opcode)
            & vgprs.fold(0, |mask, (index, _)| mask | self.inst.opcode.info().op_sel_of(index))
    }

    fn operands(
        &self,
        f: &mut Formatter<'_>,
        omits: impl Fn(Operand, &OperandInfo) -> bool,
    ) -> fmt::Result {
        let info = self.inst.opcode.info();
        let mut separator = " ";
        for (index, (&operand, about)) in self.inst.operands.iter().zip(info.operands).enumerate() {
            if omits(operand, about) {
                continue;
            }
            f.write_str(separator)?;
            separator = if about.field == Field::ExportTarget { " " } else { ", " };
            match index.checked_sub(info.definitions.into()) {
                Some(source) => self.source(f, source, operand, about)?,
                None => self.operand_at(f, index, about)?,
            }
        }
        Ok(())
    }

    fn source(
        &self,
        f: &mut Formatter<'_>,
        source: usize,
        operand: Operand,
        about: &OperandInfo,
    ) -> fmt::Result {
        let m = &self.inst.modifiers;
        let has = |mask: u8| mask >> source & 1 != 0;
        let (open, close) = match (has(m.neg) && !lists_negation(self.inst.opcode), has(m.abs)) {
            _ if has(m.sdwa.sext) => ("sext(", ")"),
            (true, true) => ("-|", "|"),
            (true, false) if operand.reg().is_some() => ("-", ""),
            (true, false) => ("neg(", ")"),
            (false, true) => ("|", "|"),
            (false, false) => ("", ""),
        };
        f.write_str(open)?;
        match operand {
            // llvm-mc takes no sign on the bare high half of an f64.
            Operand::Const(bits)
                if !open.is_empty()
                    && about.ty == OperandType::F64
                    && f64::from_bits(bits).is_normal()
                    && !is_inline_constant(bits, about.ty) =>
            {
                write!(f, "{:?}", f64::from_bits(bits))?
            }
            _ => self.operand_at(
                f,
                source + usize::from(self.inst.opcode.info().definitions),
                about,
            )?,
        }
        f.write_str(close)
    }

    fn extras(&self, f: &mut Formatter<'_>, wanted: &[Extra]) -> fmt::Result {
        extras::print(f, self.target, self.inst.modifiers.extras, wanted)
    }

    fn memory_modifiers(&self, f: &mut Formatter<'_>) -> fmt::Result {
        use Extra::*;
        let Inst { opcode, modifiers: m, operands, .. } = self.inst;
        match opcode.format() {
            Format::Smem => {
                let register = opcode.info().position(Field::Soffset).map(|at| operands[at]);
                if register.is_some_and(|it| it != Operand::Off) && !m.no_offset {
                    f.write_str(" offset:")?;
                    signed_hex(f, m.offset)?;
                }
                return self.cache_policy(f);
            }
            Format::Export => return self.extras(f, &[Done, Compr, Vm, RowEn]),
            Format::Ldsdir => return self.extras(f, &[WaitVdst, WaitVsrc]),
            Format::Image if !opcode.traces_ray() => self.extras(f, &[Dmask, Dim, Unorm])?,
            Format::Tensor => self.extras(f, &[R128])?,
            Format::Mtbuf if m.format != buffer_format::DEFAULT => {
                write!(f, " format:{}", m.format)?
            }
            _ => {}
        }
        flags(f, [(m.idxen, "idxen"), (m.offen, "offen")])?;
        number(f, if opcode.is(Flags::TWO_OFFSETS) { "offset0" } else { "offset" }, m.offset)?;
        number(f, "offset1", m.offset1)?;
        let is_store_from_lds = *opcode == Opcode::buffer_store_lds_dword;
        flags(f, [(is_store_from_lds, "lds")])?;
        self.cache_policy(f)?;
        let has_lds = m.lds || spells_lds_apart(self.target, *opcode);
        flags(f, [(has_lds && !is_store_from_lds, "lds"), (m.gds, "gds")])?;
        match opcode.format() {
            Format::Image => self.extras(f, &[R128, A16, Tfe, Lwe, Da, D16]),
            _ => self.extras(f, &[Tfe]),
        }
    }

    fn cache_policy(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Inst { opcode, modifiers: m, .. } = self.inst;
        if self.target.has_temporal_hints() {
            self.extras(f, &[Extra::ScaleOffset])?;
            cache::print(f, *opcode, m)?;
            return self.extras(f, &[Extra::Nv]);
        }
        let [sc0, nt, sc1] = match opcode.format() {
            Format::Smem => ["glc", "slc", "dlc"],
            _ => cache_policy_names(self.target),
        };
        flags(f, [(m.sc0, sc0), (m.nt, nt), (m.sc1, sc1)])
    }

    fn matrix_modifiers(&self, f: &mut Formatter<'_>) -> fmt::Result {
        use Extra::*;
        let m = &self.inst.modifiers;
        for (name, format) in [("matrix_a_fmt", m.cbsz), ("matrix_b_fmt", m.blgp)] {
            if format != 0 {
                extras::FACTOR_FORMATS.print(f, name, format)?;
            }
        }
        self.extras(f, &[ScaleRowA, ScaleRowB, ScaleFormatA, ScaleFormatB, ReuseA, ReuseB])
    }

    fn vector_modifiers(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Inst { opcode, modifiers: m, .. } = self.inst;
        if opcode.is(Flags::MFMA) {
            bit_list(f, "op_sel", m.op_sel, 0, &[0, 1, 2])?;
            bit_list(f, "op_sel_hi", m.op_sel_hi, 0, &[0, 1, 2])?;
            number(f, "cbsz", m.cbsz)?;
            number(f, "abid", m.abid)?;
            let negates = opcode.info().operands[0].ty == OperandType::F64
                && self.target.has(Features::CDNA3_ARITHMETIC);
            return if negates {
                bit_list(f, "neg", m.blgp, 0, &[0, 1, 2])
            } else {
                number(f, "blgp", m.blgp)
            };
        }
        // An accumulator's half is listed both as a source and as the destination.
        let bits = if *opcode == Opcode::v_fmac_f16 { &[0, 1, 3, 3] } else { opcode.op_sel_bits() };
        if m.bitop3 != 0 {
            write!(f, " bitop3:{:#x}", m.bitop3)?;
        }
        self.extras(f, &[Extra::High])?;
        let is_interpolation = opcode.format() == Format::Vinterp;
        flags(f, [(m.clamp && is_interpolation, "clamp")])?;
        if let Some((name, bits)) = self.target.selector(*opcode) {
            let set = bits.iter().zip(0..).map(|(bit, to)| (m.op_sel >> bit & 1) << to);
            number(f, name, set.sum::<u8>())?;
        } else if m.op_sel & !self.named_halves() != 0 {
            bit_list(f, "op_sel", m.op_sel, 0, bits)?;
        }
        if is_interpolation {
            return self.extras(f, &[Extra::WaitExp]);
        }
        if opcode.format() == Format::Vop3p {
            self.matrix_modifiers(f)?;
            let op_sel_hi = m.op_sel_hi | self.inst.idle_op_sel_hi(self.target);
            bit_list(f, "op_sel_hi", op_sel_hi, if opcode.is(Flags::MIX) { 0 } else { 7 }, bits)?;
        }
        if lists_negation(*opcode) {
            bit_list(f, "neg_lo", m.neg, 0, bits)?;
            bit_list(f, "neg_hi", m.neg_hi, 0, bits)?;
        }
        flags(f, [(m.clamp, "clamp")])?;
        f.write_str(["", " mul:2", " mul:4", " div:2"][m.omod as usize])?;
        match self.inst.encoding {
            Encoding::Sdwa => self.sdwa(f),
            Encoding::Dpp | Encoding::E64Dpp => dpp(f, self.target, m.dpp),
            _ => flags(f, [(m.dpp.bound_ctrl, "bound_ctrl:1"), (m.dpp.fetch_inactive, "fi:1")]),
        }
    }

    fn sdwa(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Inst { opcode, modifiers: m, operands, .. } = self.inst;
        if opcode.has_dst_sel() && !operands.is_empty() {
            let select = SDWA_SELECTS[m.sdwa.dst_sel as usize];
            let unused = SDWA_UNUSED[m.sdwa.dst_unused as usize];
            write!(f, " dst_sel:{select} dst_unused:{unused}")?;
        }
        let mut selects = m.sdwa.src_sel.iter().take(opcode.info().sources().len()).enumerate();
        selects.try_for_each(|(source, &select)| {
            write!(f, " src{source}_sel:{}", SDWA_SELECTS[select as usize])
        })
    }
}

impl Display for Printed<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let inst = self.inst;
        let info = inst.opcode.info();
        if let Some(halves) = inst.halves() {
            for (half, separator) in halves.iter().zip(["", " :: "]) {
                let own = DUAL_NAMES.iter().find(|&&(opcode, _)| opcode == half.opcode);
                let name = own.map_or(self.target.spelling(half.opcode), |&(_, name)| name);
                write!(f, "{separator}v_dual{}", &name[1..])?;
                Printed { inst: half, ..*self }.operands(f, |_, about| match about.field {
                    Field::MaskSrc => !inst.is_long_dual(),
                    field => field == Field::Src2 && half.opcode == Opcode::v_bitop3_b32,
                })?;
                number(f, "bitop3", half.modifiers.bitop3)?;
            }
            return Ok(());
        }
        f.write_str(self.target.spelling(inst.opcode))?;
        let has_both = self
            .target
            .forms(inst.opcode)
            .is_none_or(|forms| forms.has(Encoding::E64) && !forms.contains(Forms::E64_ONLY));
        f.write_str(match inst.encoding {
            Encoding::Base
                if has_both && inst.opcode.is(Flags::HAS_E64) && !inst.operands.is_empty() =>
            {
                "_e32"
            }
            Encoding::Base if has_both && inst.opcode == Opcode::v_clrexcp => "_e32",
            Encoding::Base if info.format == Format::Vintrp => "_e32",
            Encoding::E64 if has_both => "_e64",
            Encoding::Sdwa => "_sdwa",
            Encoding::Dpp => "_dpp",
            Encoding::E64Dpp => "_e64_dpp",
            _ => "",
        })?;
        self.operands(f, |operand, about| {
            let is_dropped =
                about.accepts == Accepts::OPTIONAL_VECTOR || info.format == Format::Tensor;
            operand == Operand::Off && is_dropped
                || about.field == Field::MaskDst && self.target.implies_exec(inst.opcode)
        })?;
        if info.format.is_valu() { self.vector_modifiers(f) } else { self.memory_modifiers(f) }
    }
}

fn constant(f: &mut Formatter<'_>, bits: u64, ty: OperandType) -> fmt::Result {
    match (inline_code(bits, ty), literal_for(bits, ty)) {
        (Some(code @ ..=192), _) => write!(f, "{}", code - 128),
        (Some(code @ ..=208), _) => write!(f, "-{}", code - 192),
        (Some(248), _) if ty.bits() < 64 => f.write_str("0.15915494"),
        (Some(code), _) => f.write_str(FLOATS[code as usize - 240].0),
        // The high half of a tiny f64 would read as an inline integer.
        (None, Some(literal @ ..=64)) => write!(f, "lit({literal:#x})"),
        (None, Some(literal)) => write!(f, "{literal:#x}"),
        (None, None) => write!(f, "{bits:#x}"),
    }
}

fn dpp(f: &mut Formatter<'_>, target: Target, dpp: Dpp) -> fmt::Result {
    if let Some(lanes) = dpp.lane_sources() {
        write!(f, " dpp8:[{}]", lanes.map(|lane| lane.to_string()).join(","))?;
        return flags(f, [(dpp.fetch_inactive, "fi:1")]);
    }
    let ctrl = dpp.ctrl;
    match Dpp::patterns(target).find(|(_, controls, _)| controls.contains(&ctrl)) {
        Some((name, controls, Some(first))) => {
            write!(f, " {name}:{}", ctrl - controls.start() + first)?
        }
        Some((name, _, None)) => write!(f, " {name}")?,
        None => write!(
            f,
            " quad_perm:[{},{},{},{}]",
            ctrl & 3,
            ctrl >> 2 & 3,
            ctrl >> 4 & 3,
            ctrl >> 6
        )?,
    }
    write!(f, " row_mask:{:#x} bank_mask:{:#x}", dpp.row_mask, dpp.bank_mask)?;
    flags(f, [(dpp.bound_ctrl, "bound_ctrl:1"), (dpp.fetch_inactive, "fi:1")])
}

fn signed_hex(f: &mut Formatter<'_>, value: i32) -> fmt::Result {
    write!(f, "{}{:#x}", if value < 0 { "-" } else { "" }, value.unsigned_abs())
}

fn flags<const N: usize>(f: &mut Formatter<'_>, flags: [(bool, &str); N]) -> fmt::Result {
    flags.into_iter().filter(|&(is_set, _)| is_set).try_for_each(|(_, name)| write!(f, " {name}"))
}

fn number(f: &mut Formatter<'_>, name: &str, value: impl Into<i32>) -> fmt::Result {
    match value.into() {
        0 => Ok(()),
        value => write!(f, " {name}:{value}"),
    }
}

fn bit_list(f: &mut Formatter<'_>, name: &str, mask: u8, default: u8, bits: &[u8]) -> fmt::Result {
    if mask == default {
        return Ok(());
    }
    write!(f, " {name}:")?;
    let mut entries = bits.iter().enumerate();
    entries.try_for_each(|(i, bit)| {
        write!(f, "{}{}", if i == 0 { '[' } else { ',' }, mask >> bit & 1)
    })?;
    f.write_str("]")
}
