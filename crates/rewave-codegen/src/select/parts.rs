//! Instructions that read a byte or a half of a register themselves, in place of a shift or a mask.

use rewave_isa::{Encoding, Opcode, OperandInfo, OperandType, SdwaSelect, is_inline_constant};

use super::{Selector, operands::Operands};
use crate::{
    lir::{IntOp, Op, Value},
    mir::{Modifiers, Operand, Selection},
};

/// A byte or a half of a dword, extended to 32 bits.
#[derive(Clone, Copy)]
pub(super) struct Part {
    pub(super) dword: Value,
    pub(super) select: SdwaSelect,
    pub(super) is_signed: bool,
}

fn select(start: u64, width: u64) -> Option<SdwaSelect> {
    Some(match (start, width) {
        (0, 8) => SdwaSelect::Byte0,
        (8, 8) => SdwaSelect::Byte1,
        (16, 8) => SdwaSelect::Byte2,
        (24, 8) => SdwaSelect::Byte3,
        (0, 16) => SdwaSelect::Word0,
        (16, 16) => SdwaSelect::Word1,
        _ => return None,
    })
}

impl Selector<'_> {
    /// The part that has all 32 bits of `value`, if the vector unit would cut it out in this block.
    pub(super) fn part(&self, value: Value) -> Option<Part> {
        let node = &self.source.nodes[value];
        let Op::Int(op) = node.op else { return None };
        if self.homes[value] != Some(self.here) || self.is_scalar(value) || node.ty.dwords() != 1 {
            return None;
        }
        let shifted = |value| {
            let shift = self.source.as_immediate(value, IntOp::LShr);
            shift.filter(|_| self.homes[value] == Some(self.here)).unwrap_or((value, 0))
        };
        let ((dword, start), width) = match op {
            IntOp::LShr | IntOp::AShr => {
                let start = self.source.constant(node.args[1])?;
                ((node.args[0], start), 32u64.checked_sub(start)?)
            }
            IntOp::And => match self.source.constant(node.args[1])? {
                0xff => (shifted(node.args[0]), 8),
                0xffff => (shifted(node.args[0]), 16),
                _ => return None,
            },
            IntOp::SignExtend(bits) => (shifted(node.args[0]), bits.into()),
            _ => return None,
        };
        let is_signed = matches!(op, IntOp::AShr | IntOp::SignExtend(_));
        let select = select(start, width)?;
        self.locations[dword].is_vector().then_some(Part { dword, select, is_signed })
    }

    /// The form of an instruction that reads parts, if the target has it and it saves cutting out a part.
    pub(super) fn on_parts(
        &mut self,
        opcode: Opcode,
        args: &[Value],
        modifiers: Modifiers,
    ) -> Option<Operand> {
        let about = opcode.info().sources();
        let forms = self.target.forms(opcode)?;
        if args.len() != about.len() {
            return None;
        }
        if !forms.has(Encoding::Sdwa) {
            return self.on_high_halves(opcode, forms.half_mask(), args, modifiers);
        }
        let mut selects = [SdwaSelect::Dword; 2];
        let mut signed = 0;
        let mut sources = Operands::new();
        for (index, (&arg, about)) in args.iter().zip(about).enumerate() {
            let Some(part) = self.part_for(arg, about) else {
                // The encoding has no room for a literal.
                let bits = self.locations[arg].as_constant();
                if bits.is_some_and(|bits| !is_inline_constant(bits, about.ty)) {
                    return None;
                }
                sources.push(self.locations[arg]);
                continue;
            };
            selects[index] = part.select;
            signed |= u8::from(part.is_signed) << index;
            sources.push(self.locations[part.dword]);
        }
        if selects == [SdwaSelect::Dword; 2] {
            return None;
        }
        let selection = Selection::Sdwa { selects, signed };
        Some(self.valu_with(opcode, &sources, Modifiers { selection, ..modifiers }))
    }

    /// Where registers have halves, the sources in `halves` can name the high one.
    fn on_high_halves(
        &mut self,
        opcode: Opcode,
        halves: u8,
        args: &[Value],
        modifiers: Modifiers,
    ) -> Option<Operand> {
        if halves == 0 {
            return None;
        }
        let mut high = 0;
        let mut sources = Operands::new();
        for (index, &arg) in args.iter().enumerate() {
            let is_high = |it: &Part| it.select == SdwaSelect::Word1 && halves >> index & 1 != 0;
            let part = self.part(arg).filter(is_high);
            high |= u8::from(part.is_some()) << index;
            sources.push(self.locations[part.map_or(arg, |it| it.dword)]);
        }
        let selection = Selection::HighHalves(high);
        (high != 0).then(|| self.valu_with(opcode, &sources, Modifiers { selection, ..modifiers }))
    }

    fn part_for(&self, arg: Value, about: &OperandInfo) -> Option<Part> {
        let part = self.part(arg)?;
        let pays = if about.ty == OperandType::F16 {
            // The other readers of a high half can mostly take it in place too.
            part.select == SdwaSelect::Word1 && !part.is_signed
        } else {
            self.foldable(arg).is_some()
        };
        pays.then_some(part)
    }

    /// Converts an unsigned byte to a float, wherever in its dword it is.
    pub(super) fn byte_to_float(&mut self, byte: Value) -> Option<Operand> {
        let part = self.part(byte).filter(|part| !part.is_signed)?;
        let opcode = match part.select {
            SdwaSelect::Byte0 => Opcode::v_cvt_f32_ubyte0,
            SdwaSelect::Byte1 => Opcode::v_cvt_f32_ubyte1,
            SdwaSelect::Byte2 => Opcode::v_cvt_f32_ubyte2,
            SdwaSelect::Byte3 => Opcode::v_cvt_f32_ubyte3,
            _ => return None,
        };
        Some(self.valu(opcode, &[self.locations[part.dword]]))
    }

    /// An operation on the low byte of `source`, in the SDWA encoding, which can also shift it there.
    pub(super) fn on_byte(&mut self, opcode: Opcode, source: Value) -> Operand {
        let (dword, bits) = match self.source.as_immediate(source, IntOp::LShr) {
            Some((dword, bits @ (8 | 16 | 24))) => (dword, bits),
            _ => (source, 0),
        };
        let dword = self.in_vgprs(self.locations[dword]);
        let selects = [SdwaSelect::ALL[bits as usize / 8], SdwaSelect::Dword];
        let selection = Selection::Sdwa { selects, signed: 0 };
        self.valu_with(opcode, &[dword], Modifiers { selection, ..Modifiers::default() })
    }
}
