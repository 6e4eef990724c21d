//! Reads sources through their modifiers, and writes results under a lane mask.

use half::f16;
use rewave_isa::{Encoding, Inst, Opcode, Operand, Reg, SdwaSelect, SdwaUnused};

use super::operation::{Layout, Operation};
use crate::exec::bits::{ones, signed};
use crate::float::{Float, Mode};
use crate::wave::{Wave, lanes_of};

/// The first bit and the width of a selection.
fn field(select: SdwaSelect) -> (u32, u32) {
    match select {
        SdwaSelect::Byte0 => (0, 8),
        SdwaSelect::Byte1 => (8, 8),
        SdwaSelect::Byte2 => (16, 8),
        SdwaSelect::Byte3 => (24, 8),
        SdwaSelect::Word0 => (0, 16),
        SdwaSelect::Word1 => (16, 16),
        SdwaSelect::Dword => (0, 32),
    }
}

/// Which of an operand's bits the operation sees.
#[derive(Clone, Copy)]
enum Part {
    Whole,
    /// The lane's own bit of a mask.
    Bit,
    Field {
        shift: u32,
        width: u32,
        is_signed: bool,
    },
    /// An f16, converted to f32.
    Widened {
        shift: u32,
    },
    /// Two halves, chosen apart.
    Pair {
        shifts: [u32; 2],
    },
}

pub(super) struct Source {
    operand: Operand,
    part: Part,
    /// The sign bits that `abs` clears, and that `neg` then flips.
    cleared: u64,
    flipped: u64,
}

impl Source {
    /// Source number `index`, for the low or the `high` half of the result. `halves` marks the
    /// sources that are half a register, even if the operation takes more bits.
    pub(super) fn new(
        inst: &Inst,
        operation: &Operation,
        index: usize,
        mut operand: Operand,
        high: bool,
        halves: u8,
    ) -> Source {
        let modifiers = &inst.modifiers;
        let width = operation.source_widths[index];
        let has = |mask: u8| mask >> index & 1 != 0;
        let shift = |mask: u8, by: u32| if has(mask) { by } else { 0 };
        let half = |mask: u8| Part::Field { shift: shift(mask, width), width, is_signed: false };
        let sign = |mask: u8| u64::from(has(mask)) << (width - 1);
        // The one packed instruction in a short encoding has no fields to choose halves with.
        let op_sel_hi = if inst.opcode == Opcode::v_pk_fmac_f16 { 7 } else { modifiers.op_sel_hi };

        let mut cleared = sign(modifiers.abs);
        let mut flipped = sign(modifiers.neg);
        let part = match operation.layout {
            _ if width == 1 => Part::Bit,
            Layout::Signs => {
                flipped = 0;
                Part::Whole
            }
            Layout::Packed if high => {
                flipped = sign(modifiers.neg_hi);
                half(op_sel_hi)
            }
            Layout::Packed => half(modifiers.op_sel),
            Layout::Pairs if index < 2 => {
                flipped = sign(modifiers.neg_hi) | sign(modifiers.neg) >> 16;
                Part::Pair { shifts: [shift(modifiers.op_sel, 16), shift(op_sel_hi, 16)] }
            }
            Layout::Mixed { .. } => {
                cleared |= sign(modifiers.neg_hi);
                if has(op_sel_hi) {
                    Part::Widened { shift: shift(modifiers.op_sel, 16) }
                } else {
                    if let Operand::Const(bits) = &mut operand {
                        *bits = single_precision_constant(*bits);
                    }
                    Part::Whole
                }
            }
            _ if inst.encoding == Encoding::Sdwa
                && index < 2
                && index + 1 < inst.operands.len() =>
            {
                let (shift, width) = field(modifiers.sdwa.src_sel[index]);
                Part::Field { shift, width, is_signed: has(modifiers.sdwa.sext) }
            }
            // An accumulator is the same half as the destination.
            _ if width == 16 && index + 1 == inst.operands.len() => half(modifiers.op_sel >> 1 & 4),
            _ if has(modifiers.op_sel) && (width == 16 || has(halves)) => {
                Part::Field { shift: 16, width: 16, is_signed: false }
            }
            _ => Part::Whole,
        };
        Source { operand, part, cleared, flipped }
    }

    /// The operand's raw bits.
    pub(super) fn fetch(&self, wave: &Wave, values: &mut [u64]) {
        let Some(reg) = self.operand.reg().filter(|reg| reg.is_vector()) else {
            return values.fill(wave.uniform(self.operand));
        };
        match wave.rows(reg) {
            [low, high, ..] => {
                for ((value, &low), &high) in values.iter_mut().zip(low).zip(high) {
                    *value = u64::from(high) << 32 | u64::from(low);
                }
            }
            rows => values.iter_mut().zip(&rows[0]).for_each(|(value, &low)| *value = low.into()),
        }
    }

    /// Turns raw bits into what the operation sees.
    pub(super) fn adjust(&self, mode: Mode, values: &mut [u64]) {
        match self.part {
            Part::Whole => {}
            Part::Bit => values.iter_mut().zip(0..).for_each(|(x, lane)| *x = *x >> lane & 1),
            Part::Field { shift, width, is_signed: false } => {
                map(values, |x| x >> shift & ones(width));
            }
            Part::Field { shift, width, is_signed: true } => {
                map(values, |x| signed(x >> shift, width) as u64);
            }
            Part::Widened { shift } => {
                map(values, |x| mode.input(f16::with_bits(x >> shift)).to_f32().bits());
            }
            Part::Pair { shifts: [low, high] } => {
                map(values, |x| x >> low & 0xffff | x >> high << 16);
            }
        }
        if self.cleared | self.flipped != 0 {
            map(values, |x| x & !self.cleared ^ self.flipped);
        }
    }
}

/// The inline constant that was decoded as this f16, as an f32 operand sees it.
fn single_precision_constant(bits: u64) -> u64 {
    const INVERSE_TAU: (u64, u64) = (0x3118, 0x3e22_f983);
    match signed(bits, 16) {
        integer @ -16..=64 => integer as u64,
        _ if bits == INVERSE_TAU.0 => INVERSE_TAU.1,
        _ => f16::with_bits(bits).to_f32().bits(),
    }
}

fn map(values: &mut [u64], function: impl Fn(u64) -> u64) {
    values.iter_mut().for_each(|value| *value = function(*value));
}

pub(super) struct Destination {
    pub(super) reg: Reg,
    pub(super) select: SdwaSelect,
    pub(super) unused: SdwaUnused,
}

impl Destination {
    /// Whether the instruction itself asks for part of the old value to stay.
    pub(super) fn merges(&self) -> bool {
        self.unused == SdwaUnused::Preserve && self.select != SdwaSelect::Dword
    }

    pub(super) fn store(&self, wave: &mut Wave, values: &mut [u64], written: u64) {
        let rows = wave.rows_mut(self.reg);
        if self.select != SdwaSelect::Dword {
            let (shift, width) = field(self.select);
            for (value, &old) in values.iter_mut().zip(&rows[0]) {
                let placed = (*value & ones(width)) << shift;
                *value = match self.unused {
                    SdwaUnused::Pad => placed,
                    SdwaUnused::Sext => signed(placed, shift + width) as u64,
                    SdwaUnused::Preserve => placed | u64::from(old) & !(ones(width) << shift),
                };
            }
        }
        for (row, shift) in rows.iter_mut().zip([0, 32]) {
            if written == ones(values.len() as u32) {
                row.iter_mut().zip(&*values).for_each(|(to, value)| *to = (value >> shift) as u32);
            } else {
                lanes_of(written).for_each(|lane| row[lane] = (values[lane] >> shift) as u32);
            }
        }
    }
}
