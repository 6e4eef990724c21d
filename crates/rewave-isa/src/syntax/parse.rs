//! Text to an instruction.

use std::fmt;
use std::ops::Range;

use super::operand::{call, constant, integer, register, wide_literal};
use super::{
    DUAL_NAMES, SDWA_SELECTS, SDWA_UNUSED, buffer_format, cache, cache_policy_names, extras,
    graphics, immediates, spells_lds_apart,
};
use crate::target::Features;
use crate::{
    Accepts, Dpp, Encoding, Field, Flags, Format, Inst, Modifiers, Omod, Opcode, Operand,
    OperandInfo, Reg, SdwaSelect, SdwaUnused, Target, VgprList, Waitcnt, encode,
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parsed<'a> {
    pub inst: Inst,
    /// A label or other expression that the caller must resolve, and the operand that it stands
    /// for. That operand is zero: a `Const` in a branch, otherwise a literal.
    pub expression: Option<(usize, &'a str)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseError {
    pub message: String,
    /// Bytes of the parsed text.
    pub span: Range<usize>,
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for ParseError {}

/// Parses one instruction, without a label or a comment. The result can be [encoded](encode); if
/// the mnemonic names no encoding, it has the shortest that fits.
pub fn parse(target: Target, text: &str) -> Result<Parsed<'_>, ParseError> {
    let Some((first, second)) =
        text.split_once("::").filter(|_| text.trim_start().starts_with("v_dual_"))
    else {
        return parse_single(target, text, text, false);
    };
    let halves =
        [parse_single(target, text, first, true)?, parse_single(target, text, second, true)?];
    let error = |message| ParseError { message, span: 0..text.len() };
    let has_expression = halves.iter().any(|half| half.expression.is_some());
    let halves = halves.map(|half| half.inst);
    // Only the long encoding names a selector.
    let names_selector = [first, second]
        .iter()
        .any(|half| half.contains("cndmask") && half.matches(',').count() == 3);
    let has_long = target.has(Features::LONG_DUALS);
    let short = halves.clone().map(|half| Inst { encoding: Encoding::Base, ..half });
    let short = Inst::dual(&short).filter(|_| !(has_long && names_selector));
    let long = Inst::long_dual(&halves).filter(|_| has_long);
    let mut outcome = Err(error("these cannot be issued together".into()));
    for inst in short.into_iter().chain(long).filter(|_| !has_expression) {
        outcome = outcome.or_else(|_| match encode(target, &inst) {
            Ok(_) => Ok(inst),
            Err(problem) => Err(error(format!("cannot encode the pair: {problem}"))),
        });
    }
    let inst = outcome?;
    Ok(Parsed { inst, expression: None })
}

/// `line` is part of `text`.
fn parse_single<'a>(
    target: Target,
    text: &str,
    line: &'a str,
    is_dual: bool,
) -> Result<Parsed<'a>, ParseError> {
    let error = |part: &str, message: String| {
        let start = part.as_ptr().addr() - text.as_ptr().addr();
        ParseError { message, span: start..start + part.len() }
    };
    let line = line.trim();
    let (mnemonic, rest) = line.split_at(line.find(char::is_whitespace).unwrap_or(line.len()));
    let words = split_words(rest);
    let is_operand = |word: &&&str| !is_modifier(word) && !extras::is_flag(word);
    let operand_count = words.iter().filter(is_operand).count();
    let attempt = |(opcode, encoding): (Opcode, Option<Encoding>)| {
        let mut parser = Parser {
            target,
            inst: Inst::bare(opcode),
            encoding,
            expression: None,
            modifiers_seen: Vec::new(),
            has_lane_pattern: false,
        };
        let implied: &[&str] = match (opcode, operand_count) {
            (Opcode::v_cndmask_b32, 3) if is_dual => &["vcc_lo"],
            (Opcode::v_bitop3_b32, 3) if is_dual => &["0"],
            (_, 2) if opcode.format() == Format::Tensor => &["off", "off"],
            _ => &[],
        };
        parser
            .words(&words, implied)
            .map_err(|(word, message)| error(word.unwrap_or(line), message))?;
        if parser.encoding.is_some_and(Encoding::is_dpp) && !parser.has_lane_pattern {
            return Err(error(mnemonic, format!("`{mnemonic}` needs a lane pattern")));
        }
        if !is_dual {
            parser
                .choose_encoding()
                .map_err(|problem| error(line, format!("cannot encode `{opcode}`: {problem}")))?;
        }
        Ok(Parsed { inst: parser.inst, expression: parser.expression })
    };
    // Where opcodes share a spelling, the operands tell them apart, and the first explains a fault.
    let mut attempts = candidates(target, mnemonic, is_dual).map(attempt);
    match attempts.next() {
        Some(Err(first)) => attempts.find(Result::is_ok).unwrap_or(Err(first)),
        Some(parsed) => parsed,
        None => {
            Err(error(mnemonic, format!("`{mnemonic}` is no instruction of {}", target.name())))
        }
    }
}

/// The opcodes that a mnemonic may mean, each with the encoding that it names.
fn candidates(
    target: Target,
    mnemonic: &str,
    is_dual: bool,
) -> impl Iterator<Item = (Opcode, Option<Encoding>)> + use<> {
    const SUFFIXES: [(&str, Encoding); 5] = [
        ("_e64_dpp", Encoding::E64Dpp),
        ("_e32", Encoding::Base),
        ("_e64", Encoding::E64),
        ("_sdwa", Encoding::Sdwa),
        ("_dpp", Encoding::Dpp),
    ];
    let mut mnemonic = mnemonic.to_ascii_lowercase();
    if is_dual {
        mnemonic = mnemonic.strip_prefix("v_dual_").map_or(String::new(), |it| format!("v_{it}"));
    }
    let suffixed = SUFFIXES
        .iter()
        .filter(|_| !is_dual && Opcode::all_named(&mnemonic).is_empty())
        .find_map(|&(suffix, encoding)| Some((mnemonic.strip_suffix(suffix)?, Some(encoding))));
    let (name, encoding) = suffixed.unwrap_or((&mnemonic, None));
    let half = DUAL_NAMES.iter().find(|&&(_, known)| is_dual && known == name);
    let named: &[Opcode] = match name {
        _ if half.is_some() => &[],
        "v_accvgpr_read" => &[Opcode::v_accvgpr_read_b32],
        "v_accvgpr_write" => &[Opcode::v_accvgpr_write_b32],
        _ => Opcode::all_named(name),
    };
    let present = named.iter().copied().filter(move |&opcode| target.forms(opcode).is_some());
    present.chain(half.map(|&(opcode, _)| opcode)).map(move |opcode| {
        let is_own_format = encoding == Some(Encoding::E64)
            && matches!(opcode.format(), Format::Vop3 | Format::Vop3p);
        (opcode, if is_own_format { Some(Encoding::Base) } else { encoding })
    })
}

/// Splits at commas and spaces, except inside brackets and quotes and around an operator.
fn split_words(text: &str) -> Vec<&str> {
    let mut words: Vec<Range<usize>> = Vec::new();
    let mut depth = 0u32;
    let mut quoted = false;
    let mut escaped = false;
    let mut open = false;
    let mut after_comma = true;
    for (at, c) in text.char_indices() {
        if depth == 0 && !quoted && (c == ',' || c == '&' || c.is_whitespace()) {
            after_comma |= c == ',';
            open = false;
            continue;
        }
        match c {
            _ if escaped => escaped = false,
            '\\' => escaped = true,
            '"' => quoted = !quoted,
            '(' | '[' if !quoted => depth += 1,
            ')' | ']' if !quoted => depth = depth.saturating_sub(1),
            _ => {}
        }
        let joins = |last: &Range<usize>| {
            open || !after_comma
                && (matches!(c, ':' | '+' | '(') || text[last.clone()].ends_with([':', '+', '-']))
        };
        match words.last_mut() {
            Some(last) if joins(last) => last.end = at + c.len_utf8(),
            _ => words.push(at..at + c.len_utf8()),
        }
        (open, after_comma) = (true, false);
    }
    words.into_iter().map(|range| &text[range]).collect()
}

/// A message, and the word that it is about.
type Problem<'a> = (Option<&'a str>, String);

struct Parser<'a> {
    target: Target,
    inst: Inst,
    encoding: Option<Encoding>,
    expression: Option<(usize, &'a str)>,
    modifiers_seen: Vec<&'a str>,
    has_lane_pattern: bool,
}

const FLAGS: [&str; 13] = [
    "dlc",
    "clamp",
    "sc0",
    "sc1",
    "nt",
    "glc",
    "slc",
    "offen",
    "idxen",
    "lds",
    "gds",
    "row_mirror",
    "row_half_mirror",
];

fn is_modifier(word: &str) -> bool {
    let is_name =
        |name: &str| name.trim_end().bytes().all(|c| c.is_ascii_alphanumeric() || c == b'_');
    FLAGS.contains(&word) || word.split_once(':').is_some_and(|(name, _)| is_name(name))
}

impl<'a> Parser<'a> {
    /// `implied` are the last operands, which assembly leaves out.
    fn words(&mut self, words: &[&'a str], implied: &[&'a str]) -> Result<(), Problem<'a>> {
        let opcode = self.inst.opcode;
        if opcode == Opcode::s_waitcnt && words.first().is_some_and(|word| integer(word).is_none())
        {
            let mut wait = Waitcnt::NONE;
            for &word in words {
                immediates::parse_counter(self.target, word, &mut wait).ok_or_else(|| {
                    (Some(word), format!("`{word}` is no counter with a count in range"))
                })?;
            }
            self.inst.operands.push(Operand::Const(wait.to_bits(self.target).into()));
            return Ok(());
        }
        if let Some((mut bits, fields)) = immediates::subfields(self.target, opcode)
            && words.first().is_some_and(|word| integer(word).is_none())
        {
            for &word in words.iter().filter(|word| **word != "|") {
                bits = immediates::parse_subfield(fields, word, bits).ok_or_else(|| {
                    (Some(word), format!("`{word}` is no field with a value in range"))
                })?;
            }
            self.inst.operands.push(Operand::Const(bits.into()));
            return Ok(());
        }
        // `scc` is also a register, but never the last operand of vector memory.
        let is_policy = |word: &str| {
            word == "scc"
                && opcode.format().is_vmem()
                && cache_policy_names(self.target).contains(&word)
        };
        // Labels and registers such as `done` and `a16` have these names too.
        let least_operands = match opcode.format() {
            Format::Tensor => 2,
            _ => opcode.info().operands.len() - usize::from(self.first_is_optional()),
        };
        let is_extra = |at: usize, word: &str| at >= least_operands && extras::is_flag(word);
        let mut numbered = words.iter().enumerate();
        let first_modifier = numbered
            .position(|(at, word)| is_modifier(word) || is_policy(word) || is_extra(at, word));
        let (operands, modifiers) = words.split_at(first_modifier.unwrap_or(words.len()));
        if opcode.format() == Format::Mtbuf {
            self.inst.modifiers.format = buffer_format::DEFAULT;
        }
        for &word in modifiers {
            let (name, value) = word
                .split_once(':')
                .map_or((word, ""), |(name, value)| (name.trim(), value.trim()));
            if self.modifiers_seen.contains(&name) {
                return Err((Some(word), format!("`{name}` is given twice")));
            }
            self.modifier(name, value)
                .ok_or_else(|| (Some(word), format!("`{word}` is no valid modifier")))?;
            self.modifiers_seen.push(name);
        }
        if spells_lds_apart(self.target, opcode) {
            self.inst.modifiers.lds = false;
        }
        self.operands(&[operands, implied].concat())
    }

    fn first_is_optional(&self) -> bool {
        let first = self.inst.opcode.info().operands.first();
        first.is_some_and(|first| first.accepts == Accepts::OPTIONAL_VECTOR)
    }

    fn operands(&mut self, words: &[&'a str]) -> Result<(), Problem<'a>> {
        let info = self.inst.opcode.info();
        let mut expected = info.operands;
        if self.first_is_optional() && words.len() + 1 == expected.len() {
            self.inst.operands.push(Operand::Off);
            expected = &expected[1..];
        }
        if self.target.implies_exec(self.inst.opcode) {
            self.inst.operands.push(self.target.exec().into());
            expected = &expected[1..];
        }
        if words.len() != expected.len() {
            let message = format!(
                "`{}` takes {} operands, not {}",
                self.target.spelling(self.inst.opcode),
                expected.len(),
                words.len()
            );
            return Err((words.get(expected.len()).copied(), message));
        }
        for (&word, about) in words.iter().zip(expected) {
            let operand = self
                .operand(word, about)
                .ok_or_else(|| (Some(word), format!("`{word}` is no valid operand here")))?;
            self.inst.operands.push(operand);
        }
        Ok(())
    }

    fn operand(&mut self, word: &'a str, about: &OperandInfo) -> Option<Operand> {
        let index = self.inst.operands.len();
        let text = match index.checked_sub(self.inst.opcode.info().definitions.into()) {
            Some(source) if self.inst.opcode.format().is_valu() => {
                self.source_modifiers(word, source)
            }
            _ => word,
        };
        if self.inst.opcode.format() == Format::Smem && about.field == Field::Soffset {
            let has_offset = self.modifiers_seen.contains(&"offset");
            match integer(text) {
                None if text == "null" => return Some(Operand::Off),
                Some(offset) if !has_offset => {
                    self.inst.modifiers.offset = offset.try_into().ok()?;
                    return Some(Operand::Off);
                }
                _ => self.inst.modifiers.no_offset = !has_offset,
            }
        }
        if text == "off" {
            return Some(Operand::Off);
        }
        if graphics::is_named(about.field) {
            let number = || integer(text)?.try_into().ok();
            return graphics::parse(about.field, text).or_else(number).map(Operand::Const);
        }
        if self.inst.opcode.format() == Format::Image
            && let Some(names) = immediates::bracketed(text)
        {
            let tuples: Vec<Reg> = names.iter().map(|it| register(it, 1)).collect::<Option<_>>()?;
            return match tuples[..] {
                [only] => Some(only.into()),
                _ => VgprList::from_tuples(tuples).map(Operand::Scattered),
            };
        }
        let half =
            self.target.half_mask(self.inst.opcode) & self.inst.opcode.info().op_sel_of(index);
        if let Some((name, part @ ("l" | "h"))) = text.split_once('.')
            && let Some(reg) = register(name, 1).filter(|reg| reg.is_vgpr())
        {
            // The mnemonic of a `d16` access already tells which half it uses.
            if part == "h" && !self.inst.opcode.name().contains("d16_hi") {
                self.inst.modifiers.op_sel |= Some(half).filter(|&half| half != 0)?;
            }
            return Some(reg.into());
        }
        if let Some(reg) = register(text, self.target.operand_dwords(self.inst.opcode, about)) {
            return Some(reg.into());
        }
        if about.accepts == Accepts::IMMEDIATE && about.field != Field::Imm32 {
            let value =
                immediates::parse(self.target, text).map(i64::from).or_else(|| integer(text));
            let width = if about.field == Field::Imm24 { 24 } else { 16 };
            let bits = value
                .map(|value| crate::constant::narrow(value as u64, width).unwrap_or(value as u64));
            if bits.is_some() || about.field != Field::Label {
                return bits.map(Operand::Const);
            }
        }
        let is_long = self.encoding == Some(Encoding::E64)
            || matches!(self.inst.opcode.format(), Format::Vop3 | Format::Vop3p);
        let may_be_wide =
            self.target.has(Features::WIDE_LITERALS) && about.ty.bits() == 64 && !is_long;
        if may_be_wide && let Some(bits) = wide_literal(text, about) {
            return Some(Operand::WideLiteral(bits));
        }
        constant(text, about.ty).or_else(|| {
            let is_register = text.contains('[')
                || text.strip_prefix(['v', 's', 'a']).is_some_and(|n| n.parse::<u32>().is_ok());
            let is_number = text.bytes().all(|c| c.is_ascii_hexdigit() || b"x.-".contains(&c))
                && text.starts_with(|c: char| c.is_ascii_digit() || c == '-');
            if self.expression.is_some()
                || !text.contains('"') && is_register
                || is_number && about.field != Field::Label
            {
                return None;
            }
            self.expression = Some((index, text));
            Some(match about.field {
                Field::Label => Operand::Const(0),
                _ if may_be_wide => Operand::WideLiteral(0),
                _ => Operand::Literal(0),
            })
        })
    }

    /// Takes `-`, `|...|` and their like off a source.
    fn source_modifiers(&mut self, mut text: &'a str, source: usize) -> &'a str {
        let m = &mut self.inst.modifiers;
        let negates_more_than_a_number =
            |rest: &&str| !rest.starts_with(|c: char| c.is_ascii_digit() || c == '.');
        if let Some(rest) =
            call(text, "neg").or(text.strip_prefix('-').filter(negates_more_than_a_number))
        {
            (text, m.neg) = (rest, m.neg | 1 << source);
        }
        if let Some(rest) =
            call(text, "abs").or(text.strip_prefix('|').and_then(|rest| rest.strip_suffix('|')))
        {
            (text, m.abs) = (rest, m.abs | 1 << source);
        }
        if let Some(rest) = call(text, "sext") {
            (text, m.sdwa.sext) = (rest, m.sdwa.sext | 1 << source);
            self.encoding.get_or_insert(Encoding::Sdwa);
        }
        text
    }

    fn modifier(&mut self, name: &str, value: &str) -> Option<()> {
        let opcode = self.inst.opcode;
        let m = &mut self.inst.modifiers;
        let byte = || u8::try_from(integer(value)?).ok();
        let sources = |mask| immediates::parse_bit_list(value, &[0, 1, 2], mask);
        let select = || {
            SDWA_SELECTS
                .iter()
                .position(|known| *known == value)
                .map(|index| SdwaSelect::ALL[index])
        };
        let has_hints = self.target.has_temporal_hints();
        match (name, value) {
            ("th", _) if has_hints => cache::parse_hint(opcode, value, m)?,
            ("scope", _) if has_hints => m.scope = cache::parse_scope(value)?,
            ("sc0" | "glc" | "sc1" | "scc" | "dlc" | "nt" | "slc", _) if has_hints => return None,
            _ if let Some((_, bits)) = self.target.selector(opcode).filter(|it| it.0 == name) => {
                let number = byte().filter(|number| number >> bits.len() == 0)?;
                m.op_sel |=
                    bits.iter().zip(0..).map(|(bit, from)| (number >> from & 1) << bit).sum::<u8>();
            }
            _ if let Some((extra, value)) = extras::parse(name, value) => {
                m.extras.set(extra, value)
            }
            ("matrix_a_fmt", _) => m.cbsz = extras::FACTOR_FORMATS.parse(value)?,
            ("matrix_b_fmt", _) => m.blgp = extras::FACTOR_FORMATS.parse(value)?,
            ("clamp", "") => m.clamp = true,
            ("sc0" | "glc", "") => m.sc0 = true,
            ("sc1" | "scc" | "dlc", "") => m.sc1 = true,
            ("nt" | "slc", "") => m.nt = true,
            ("offen", "") => m.offen = true,
            ("idxen", "") => m.idxen = true,
            ("lds", "") => m.lds = true,
            ("gds", "") => m.gds = true,
            ("mul" | "div", "1") => {}
            ("mul", "2") => m.omod = Omod::Mul2,
            ("mul", "4") => m.omod = Omod::Mul4,
            ("div", "2") => m.omod = Omod::Div2,
            ("offset", _) if !opcode.is(Flags::TWO_OFFSETS) => {
                m.offset = immediates::parse_swizzle(value)
                    .map(i64::from)
                    .or_else(|| integer(value))?
                    .try_into()
                    .ok()?;
            }
            ("offset0", _) if opcode.is(Flags::TWO_OFFSETS) => m.offset = byte()?.into(),
            ("offset1", _) => m.offset1 = byte()?,
            ("format", _) => m.format = buffer_format::parse(self.target, value)?,
            ("bitop3", _) => m.bitop3 = byte()?,
            ("fi", "0" | "1") => m.dpp.fetch_inactive = value == "1",
            // An accumulator's half is listed both as a source and as the destination.
            ("op_sel", _) if opcode == Opcode::v_fmac_f16 && value.matches(',').count() == 3 => {
                m.op_sel = immediates::parse_bit_list(value, &[0, 1, 3, 3], 0)?
            }
            ("op_sel", _) => {
                m.op_sel |= immediates::parse_bit_list(value, opcode.op_sel_bits(), 0)?
            }
            ("op_sel_hi", _) => m.op_sel_hi = sources(0)?,
            ("neg_lo", _) => m.neg = sources(0)?,
            ("neg_hi", _) => m.neg_hi = sources(0)?,
            ("neg", _) => m.blgp = sources(0)?,
            ("cbsz", _) => m.cbsz = byte()?,
            ("abid", _) => m.abid = byte()?,
            ("blgp", _) => m.blgp = byte()?,
            ("dst_sel", _) => m.sdwa.dst_sel = select()?,
            ("src0_sel", _) => m.sdwa.src_sel[0] = select()?,
            ("src1_sel", _) => m.sdwa.src_sel[1] = select()?,
            ("dst_unused", _) => {
                m.sdwa.dst_unused =
                    SdwaUnused::ALL[SDWA_UNUSED.iter().position(|known| *known == value)?]
            }
            ("row_mask", _) => m.dpp.row_mask = byte()?,
            ("bank_mask", _) => m.dpp.bank_mask = byte()?,
            ("bound_ctrl", "1") => m.dpp.bound_ctrl = true,
            ("bound_ctrl", "0") => m.dpp.bound_ctrl = self.target.has_inverted_bound_ctrl(),
            _ => {
                match name {
                    "dpp8" => m.dpp.lanes = Some(immediates::parse_lanes(value)?),
                    _ => m.dpp.ctrl = dpp_control(self.target, name, value)?,
                }
                self.has_lane_pattern = true;
                self.encoding.get_or_insert(Encoding::Dpp);
            }
        }
        if matches!(name, "dst_sel" | "src0_sel" | "src1_sel" | "dst_unused") {
            self.encoding.get_or_insert(Encoding::Sdwa);
        }
        Some(())
    }

    fn choose_encoding(&mut self) -> Result<(), crate::EncodeError> {
        self.fill_defaults();
        let has_e64 =
            self.target.forms(self.inst.opcode).is_some_and(|forms| forms.has(Encoding::E64));
        self.inst.encoding = self.encoding.unwrap_or(Encoding::Base);
        encode(self.target, &self.inst).map(drop).or_else(|problem| {
            let has_e64_dpp = self
                .target
                .forms(self.inst.opcode)
                .is_some_and(|forms| forms.has(Encoding::E64Dpp));
            self.inst.encoding = match self.encoding {
                None if has_e64 => Encoding::E64,
                Some(Encoding::Dpp) if has_e64_dpp => Encoding::E64Dpp,
                _ => return Err(problem),
            };
            encode(self.target, &self.inst).map(drop)
        })
    }

    /// The modifiers that are not zero when they are left out.
    fn fill_defaults(&mut self) {
        let opcode = self.inst.opcode;
        self.inst.modifiers.op_sel_hi |= self.inst.idle_op_sel_hi(self.target);
        let absent = |name| !self.modifiers_seen.contains(&name);
        let Modifiers { sdwa, dpp, gds, .. } = &mut self.inst.modifiers;
        match self.encoding {
            Some(Encoding::Sdwa)
                if absent("dst_unused")
                    && opcode.has_dst_sel()
                    && !self.inst.operands.is_empty() =>
            {
                sdwa.dst_unused = SdwaUnused::Preserve;
            }
            Some(Encoding::Dpp | Encoding::E64Dpp) if dpp.lanes.is_none() => {
                dpp.row_mask |= if absent("row_mask") { 15 } else { 0 };
                dpp.bank_mask |= if absent("bank_mask") { 15 } else { 0 };
            }
            _ => *gds |= opcode.is(Flags::GWS),
        }
    }
}

fn dpp_control(target: Target, name: &str, value: &str) -> Option<u16> {
    if name == "quad_perm" {
        return immediates::parse_quad_perm(value).map(|ctrl| ctrl as u16);
    }
    Dpp::patterns(target).filter(|pattern| pattern.0 == name).find_map(|(_, controls, first)| {
        let step = match first {
            Some(first) => u16::try_from(integer(value)?).ok()?.checked_sub(*first)?,
            None if value.is_empty() => 0,
            None => return None,
        };
        controls.start().checked_add(step).filter(|ctrl| controls.contains(ctrl))
    })
}
