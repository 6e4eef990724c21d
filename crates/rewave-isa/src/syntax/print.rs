//! An instruction to text that assembles to the same bytes.

use std::fmt::{self, Display, Formatter};

use super::{
    DEFAULT_BUFFER_FORMAT, SDWA_SELECTS, SDWA_UNUSED, cache, cache_policy_names, immediates,
    lists_negation,
};
use crate::constant::{FLOATS, inline_code, is_inline_constant, literal_for};
use crate::target::Features;
use crate::{
    Accepts, Dpp, Encoding, Field, Flags, Format, Forms, Inst, Opcode, Operand, OperandInfo,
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
            other => matches!(other, Operand::Literal(_)),
        };
        if let Some(expression) = self.expression.filter(|_| takes_expression) {
            return expression.fmt(f);
        }
        match operand {
            Operand::Reg(reg) => reg.fmt(f),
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
            f.write_str(std::mem::replace(&mut separator, ", "))?;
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

    fn memory_modifiers(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Inst { opcode, modifiers: m, operands, .. } = self.inst;
        let has_hints = self.target.has_temporal_hints();
        if opcode.format() == Format::Smem {
            if operands.len() > 1 && operands.last() != Some(&Operand::Off) && !m.no_offset {
                f.write_str(" offset:")?;
                signed_hex(f, m.offset)?;
            }
            return if has_hints {
                cache::print(f, *opcode, m)
            } else {
                flags(f, [(m.sc0, "glc"), (m.sc1, "dlc")])
            };
        }
        if opcode.format() == Format::Mtbuf && m.format != DEFAULT_BUFFER_FORMAT {
            write!(f, " format:{}", m.format)?;
        }
        flags(f, [(m.idxen, "idxen"), (m.offen, "offen")])?;
        number(f, if opcode.is(Flags::TWO_OFFSETS) { "offset0" } else { "offset" }, m.offset)?;
        number(f, "offset1", m.offset1)?;
        if has_hints {
            return cache::print(f, *opcode, m);
        }
        let [sc0, nt, sc1] = cache_policy_names(self.target);
        flags(f, [(m.sc0, sc0), (m.nt, nt), (m.sc1, sc1), (m.lds, "lds"), (m.gds, "gds")])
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
        if let Some((name, bits)) = self.target.selector(*opcode) {
            let set = bits.iter().zip(0..).map(|(bit, to)| (m.op_sel >> bit & 1) << to);
            number(f, name, set.sum::<u8>())?;
        } else if m.op_sel & !self.named_halves() != 0 {
            bit_list(f, "op_sel", m.op_sel, 0, bits)?;
        }
        if opcode.format() == Format::Vop3p {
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
            _ => Ok(()),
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
                write!(f, "{separator}v_dual{}", &self.target.spelling(half.opcode)[1..])?;
                Printed { inst: half, ..*self }
                    .operands(f, |_, about| about.field == Field::MaskSrc)?;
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
            Encoding::E64 if has_both => "_e64",
            Encoding::Sdwa => "_sdwa",
            Encoding::Dpp => "_dpp",
            Encoding::E64Dpp => "_e64_dpp",
            _ => "",
        })?;
        self.operands(f, |operand, about| {
            operand == Operand::Off && about.accepts == Accepts::OPTIONAL_VECTOR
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
