//! A short way to encode. What the tables say of an opcode is worked out once, and then most
//! operands take a test of their range and a shift.
//!
//! Whatever is unusual or wrong is left to the general encoder, with which debug builds compare
//! every answer.

use std::{ops::Range, sync::OnceLock};

use arrayvec::ArrayVec;

use super::Encoded;
use super::bits::Bits;
use super::codes::{has_saddr, vector_dwords};
use super::encode::{Writer, modifier_bits};
use super::layout::{Shape, Storage};
use super::modifiers::Modifier;
use super::restrictions::{
    accepts_source, check_vector_sources, constant_applies, takes_only_special_registers,
};
use crate::constant::{FIRST_INTEGER, LARGEST_INTEGER, inline_code};
use crate::target::{Features, Processor};
use crate::{
    Accepts, Encoding, Flags, Format, Inst, MAX_OPERANDS, Modifiers, Opcode, Operand, OperandInfo,
    Reg, Target,
};

/// An opcode in one encoding, for one processor and wave size.
pub(super) struct Template {
    shape: Shape,
    /// The bits that name the opcode.
    word: u128,
    /// In bytes, without a literal.
    len: usize,
    slots: ArrayVec<Slot, MAX_OPERANDS>,
    /// For a memory access, the place of its constant offset and the values that fit there.
    offset: Option<(Bits, Range<i32>)>,
}

/// Where an operand stands, and the values that need no further thought there.
#[derive(Default)]
struct Slot {
    shift: u8,
    dwords: u8,
    is_source: bool,
    scalars: Run,
    vectors: Run,
    constants: Run,
}

/// Register numbers or constants that have consecutive codes.
#[derive(Default)]
struct Run {
    numbers: Range<u32>,
    first_code: u32,
    /// The low bits that may have to be zero in the number of a tuple.
    alignment_mask: u32,
}

impl Run {
    fn register_code(&self, reg: Reg) -> Option<u32> {
        let first = u32::from(reg.first);
        let dwords = u32::from(reg.dwords);
        let tuple_mask = if dwords > 2 { 3 } else { u32::from(dwords == 2) };
        let fits = first >= self.numbers.start
            && first + dwords <= self.numbers.end
            && first & tuple_mask & self.alignment_mask == 0;
        fits.then(|| self.first_code + first - self.numbers.start)
    }

    fn constant_code(&self, bits: u64) -> Option<u32> {
        let number = u32::try_from(bits).ok().filter(|number| self.numbers.contains(number))?;
        Some(self.first_code + number - self.numbers.start)
    }
}

/// By opcode: the templates of its base and its long encoding.
type Templates = Box<[[OnceLock<Option<Box<Template>>>; 2]]>;

/// By processor and wave size. No other setting of a target bears on an encoding.
static TEMPLATES: [[OnceLock<Templates>; 2]; Processor::ALL.len()] =
    [const { [const { OnceLock::new() }; 2] }; _];

impl Template {
    #[inline]
    pub(super) fn of(target: Target, inst: &Inst) -> Option<&'static Template> {
        let form = match inst.encoding {
            Encoding::Base => 0,
            Encoding::E64 => 1,
            _ => return None,
        };
        let templates = &TEMPLATES[target.processor as usize][usize::from(target.wide_waves)];
        let templates =
            templates.get_or_init(|| Opcode::ALL.iter().map(|_| Default::default()).collect());
        let make = || Template::new(target, inst.opcode, inst.encoding).map(Box::new);
        templates[inst.opcode as usize][form].get_or_init(make).as_deref()
    }

    fn new(target: Target, opcode: Opcode, encoding: Encoding) -> Option<Template> {
        let shape = Shape::new(target, opcode, encoding)?;
        // These have rules of their own for the width and the alignment of their operands.
        if !shape.forms.has(encoding)
            || opcode.has_formats()
            || opcode.is(Flags::GWS | Flags::OPAQUE)
        {
            return None;
        }
        let (word, len) = shape.opcode_bits();
        let slots = (0..opcode.info().operands.len()).map(|at| Slot::new(shape, at)).collect();
        Some(Template { shape, word, len, slots, offset: offset_field(shape) })
    }

    pub(super) fn encode(&self, inst: &Inst) -> Option<Encoded> {
        let Shape { target, opcode, format, .. } = self.shape;
        if inst.operands.len() != self.slots.len() {
            return None;
        }
        let mut writer = Writer::new(self.shape, inst, self.word | self.modifier_bits(inst)?);
        let infos = opcode.info().operands;
        let mut scalar_sources = 0;
        let mut is_plain = true;
        for (index, (&operand, slot)) in inst.operands.iter().zip(&self.slots).enumerate() {
            let dwords = || {
                if !format.is_vmem() {
                    return slot.dwords;
                }
                let info = OperandInfo { dwords: slot.dwords, ..infos[index] };
                vector_dwords(target, inst, &info, has_saddr(inst))
            };
            let code = match operand {
                // Some operands must agree in their register file.
                Operand::Reg(reg) if reg.is_agpr() || reg.dwords != dwords() => return None,
                Operand::Reg(reg) if reg.is_vector() => slot.vectors.register_code(reg),
                Operand::Reg(reg) => {
                    scalar_sources += u8::from(slot.is_source);
                    slot.scalars.register_code(reg)
                }
                Operand::Const(bits) => slot.constants.constant_code(bits),
                _ => None,
            };
            match code {
                Some(code) => writer.word |= u128::from(code) << slot.shift,
                None => {
                    writer.operand(index, &infos[index]).ok()?;
                    is_plain = false;
                }
            }
        }
        // The constant bus always has room for one register.
        is_plain &= scalar_sources <= 1 && !opcode.is(Flags::READS_VCC | Flags::MFMA);
        if !is_plain && format.is_valu() {
            check_vector_sources(self.shape, inst, writer.literal.is_some()).ok()?;
        }
        Some(Encoded::new(writer.word, self.len, writer.literal))
    }

    fn modifier_bits(&self, inst: &Inst) -> Option<u128> {
        let offset = inst.modifiers.offset;
        // A packed operation has bits to set even for no modifiers.
        if self.shape.format != Format::Vop3p
            && (Modifiers { offset: 0, ..inst.modifiers }).is_none()
        {
            match &self.offset {
                _ if offset == 0 => return Some(0),
                Some((bits, fitting)) if fitting.contains(&offset) => {
                    return Some(bits.put(offset as u32));
                }
                _ => {}
            }
        }
        // `op_sel` may be part of a register's number.
        if inst.modifiers.op_sel & self.shape.forms.half_mask() != 0 {
            return None;
        }
        modifier_bits(self.shape, inst).ok()
    }
}

fn offset_field(shape: Shape) -> Option<(Bits, Range<i32>)> {
    use Format::*;
    if !matches!(shape.format, Smem | Ds | Flat | Global | Scratch)
        || shape.opcode.info().operands.is_empty()
    {
        return None;
    }
    shape.modifier_pieces()[0].iter().find_map(|&(modifier, _, bits)| {
        let count = bits.max() as i32 + 1;
        match modifier {
            Modifier::Offset => Some((bits, 0..count)),
            Modifier::SignedOffset => Some((bits, -count / 2..count / 2)),
            _ => None,
        }
    })
}

impl Slot {
    fn new(shape: Shape, index: usize) -> Slot {
        let Shape { target, opcode, .. } = shape;
        let info = &opcode.info().operands[index];
        let accepts = accepts_source(shape, index) & shape.accepts(info);
        let mut slot = Slot {
            dwords: target.operand_dwords(opcode, info),
            is_source: index >= opcode.info().definitions.into(),
            ..Slot::default()
        };
        if takes_only_special_registers(opcode) {
            return slot;
        }
        match shape.storage(info.field) {
            Storage::Code { bits, .. } => {
                slot.shift = bits.0;
                slot.scalars = sgprs(target);
                if bits.max() >= u8::MAX.into() && takes_inline_integers(shape, index) {
                    slot.constants = constants(LARGEST_INTEGER, FIRST_INTEGER);
                }
                if bits.max() >= Reg::FIRST_VGPR.into() {
                    slot.vectors = vgprs(shape, index, Reg::FIRST_VGPR.into());
                }
            }
            Storage::Vector { bits, .. } => {
                slot.shift = bits.0;
                slot.vectors = vgprs(shape, index, 0);
            }
            Storage::OptionalScalar(bits) => {
                slot.shift = bits.0;
                slot.scalars = sgprs(target);
            }
            Storage::Mask { .. } => {
                let vcc = u32::from(Reg::VCC.first);
                slot.scalars.numbers = vcc..vcc + u32::from(target.vcc().dwords);
            }
            Storage::Immediate(bits) if constant_applies(shape, index, bits.max().into()) => {
                slot.shift = bits.0;
                slot.constants = constants(bits.max(), 0);
            }
            _ => {}
        }
        let kinds = [
            (&mut slot.scalars, Accepts::SCALAR),
            (&mut slot.vectors, Accepts::VGPR),
            (&mut slot.constants, Accepts::INLINE | Accepts::IMMEDIATE),
        ];
        for (run, kind) in kinds {
            if !accepts.intersects(kind) {
                *run = Run::default();
            }
        }
        slot
    }
}

/// Whatever limits a constant is an upper bound, so the largest speaks for all.
fn takes_inline_integers(shape: Shape, index: usize) -> bool {
    let ty = shape.opcode.info().operands[index].ty;
    inline_code(LARGEST_INTEGER.into(), ty) == Some(FIRST_INTEGER + LARGEST_INTEGER)
        && constant_applies(shape, index, LARGEST_INTEGER.into())
}

fn constants(largest: u32, first_code: u32) -> Run {
    Run { numbers: 0..largest + 1, first_code, alignment_mask: 0 }
}

fn sgprs(target: Target) -> Run {
    Run { numbers: 0..target.limits().addressable_sgprs, first_code: 0, alignment_mask: 3 }
}

fn vgprs(shape: Shape, index: usize, first_code: u32) -> Run {
    let is_half = shape.halves_in_operands() & shape.opcode.info().op_sel_of(index) != 0;
    let first = u32::from(Reg::FIRST_VGPR);
    let count = if is_half { 128 } else { 256 };
    let alignment_mask = shape.target.has(Features::ALIGNED_VGPR_TUPLES).into();
    Run { numbers: first..first + count, first_code, alignment_mask }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Field, encoding::encode::general};

    /// The edges of every run, and what lies just outside.
    fn operands(dwords: u8) -> Vec<Operand> {
        let ends = [102, 106, 384, 512].map(|end| end - u16::from(dwords));
        let firsts = [0, 1, 2, 4, 106, 107, 124, 126, 148, 256, 257, 258, 384, 512];
        let firsts = firsts.into_iter().chain(ends).chain(ends.map(|first| first + 1));
        let constants = [0, 15, 16, 64, 65, 0xffff, 0x1_0000, u64::MAX].map(Operand::Const);
        let registers = firsts.map(|first| Reg::new(first, dwords).into());
        registers.chain(constants).chain([Operand::Literal(1), Operand::Off]).collect()
    }

    /// Wanders through one opcode's instructions, changing one thing at a time in the last legal one.
    fn compare(target: Target, opcode: Opcode, encoding: Encoding) -> usize {
        let infos = opcode.info().operands;
        let usual = |info: &OperandInfo| {
            let all = operands(target.operand_dwords(opcode, info));
            let vgpr = all.iter().find(|it| it.reg().is_some_and(Reg::is_vgpr));
            let mut choices = vgpr.into_iter().chain(&all).copied();
            match info.field {
                Field::MaskDst | Field::MaskSrc => target.vcc().into(),
                _ => choices.find(|&it| info.accepts.admits(it)).unwrap_or(Operand::Off),
            }
        };
        let mut legal = Inst { encoding, ..Inst::new(opcode, infos.iter().map(usual)) };
        let Some(template) = Template::of(target, &legal) else { return 0 };
        let mut compared = 0;
        let mut check = |inst: &Inst| {
            let Some(encoded) = template.encode(inst) else { return false };
            assert_eq!(Ok(encoded), general(target, inst), "{target}: {inst:?}");
            compared += 1;
            true
        };
        for (index, info) in infos.iter().enumerate() {
            let first = legal.clone();
            for dwords in [1, target.operand_dwords(opcode, info)] {
                for operand in operands(dwords) {
                    let mut inst = first.clone();
                    inst.operands[index] = operand;
                    if check(&inst) && operand.reg().is_some_and(Reg::is_sgpr) {
                        legal = inst;
                    }
                }
            }
        }
        for edge in [7, 8, 11, 12, 16, 20, 23].map(|bits| 1 << bits) {
            for offset in [-edge - 1, -edge, edge - 1, edge] {
                check(&Inst {
                    modifiers: Modifiers { offset, ..legal.modifiers },
                    ..legal.clone()
                });
            }
        }
        for op_sel in [1, 2, 4, 8] {
            check(&Inst { modifiers: Modifiers { op_sel, ..legal.modifiers }, ..legal.clone() });
        }
        compared
    }

    #[test]
    fn templates_agree_with_the_general_encoder() {
        use Processor::*;
        let narrow = [Gfx90a, Gfx942, Gfx950, Gfx1100, Gfx1201].map(Target::new);
        let wide = [Gfx1100, Gfx1201].map(|it| Target { wide_waves: true, ..Target::new(it) });
        for target in narrow.into_iter().chain(wide) {
            let opcodes = Opcode::ALL.iter().filter(|opcode| opcode.unscaled().is_none());
            let compared: usize = opcodes
                .flat_map(|&it| {
                    [Encoding::Base, Encoding::E64].map(|form| compare(target, it, form))
                })
                .sum();
            assert!(compared > 50_000, "{target}: {compared}");
        }
    }
}
