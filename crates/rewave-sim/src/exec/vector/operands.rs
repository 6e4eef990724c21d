//! Reads sources through their modifiers, and writes results under a lane mask.

use half::f16;
use rewave_isa::{Encoding, Inst, Opcode, Operand, Reg, SdwaSelect, SdwaUnused};

use super::operation::{Layout, Operation};
use crate::exec::bits::signed;
use crate::float::{Float, Mode, narrow};
use crate::wave::{LANES, Row, Wave};

pub(super) static ZEROES: Row = [0; LANES];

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
    /// The dword that comes first: 1 for the upper half of a packed pair.
    dword: usize,
    is_wide: bool,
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
        let (dword, part) = match part {
            Part::Field { shift, width: 32, .. } => (shift as usize / 32, Part::Whole),
            _ => (0, part),
        };
        Source { operand, dword, is_wide: width == 64, part, cleared, flipped }
    }

    /// What the operation sees, if the registers hold just that.
    #[inline(always)]
    pub(super) fn in_place<'a>(&self, wave: &'a Wave) -> Option<[&'a Row; 2]> {
        let is_plain = matches!(self.part, Part::Whole) && self.cleared | self.flipped == 0;
        if is_plain { self.rows(wave) } else { None }
    }

    #[inline(always)]
    fn rows<'a>(&self, wave: &'a Wave) -> Option<[&'a Row; 2]> {
        let rows = wave.rows(self.operand.reg().filter(|reg| reg.is_vector())?);
        Some([rows.get(self.dword).unwrap_or(&ZEROES), rows.get(1).unwrap_or(&ZEROES)])
    }

    /// The operand's raw bits.
    #[inline(always)]
    pub(super) fn fetch(&self, wave: &Wave, [low, high]: &mut [Row; 2]) {
        if let Some(rows) = self.rows(wave) {
            *low = *rows[0];
            if self.is_wide {
                *high = *rows[1];
            }
            return;
        }
        let value = wave.uniform(self.operand);
        match self.part {
            Part::Bit => *low = spread(value),
            _ => low.fill((value >> (32 * self.dword)) as u32),
        }
        if self.is_wide {
            high.fill((value >> 32) as u32);
        }
    }

    /// Turns raw bits into what the operation sees.
    #[inline(always)]
    pub(super) fn adjust(&self, mode: Mode, [low, high]: &mut [Row; 2]) {
        match self.part {
            Part::Whole | Part::Bit => {}
            Part::Field { shift, width, is_signed: false } => {
                map(low, |x| x << (32 - shift - width) >> (32 - width));
            }
            Part::Field { shift, width, is_signed: true } => {
                map(low, |x| ((x << (32 - shift - width)) as i32 >> (32 - width)) as u32);
            }
            Part::Widened { shift } => {
                for x in &mut *low {
                    let half = mode.input(f16::with_bits((*x >> shift).into()));
                    *x = narrow::widen_f16(half).to_bits();
                }
            }
            Part::Pair { shifts: [first, second] } => {
                map(low, |x| x >> first & 0xffff | x >> second << 16);
            }
        }
        if self.cleared | self.flipped != 0 {
            let (signs, shift) = if self.is_wide { (high, 32) } else { (low, 0) };
            let cleared = (self.cleared >> shift) as u32;
            let flipped = (self.flipped >> shift) as u32;
            map(signs, |x| x & !cleared ^ flipped);
        }
    }
}

/// Each lane's bit of a mask.
#[inline(always)]
fn spread(mask: u64) -> Row {
    let mut row = [0; LANES];
    for (lanes, bits) in row.as_chunks_mut::<32>().0.iter_mut().zip([mask, mask >> 32]) {
        for (n, lane) in lanes.iter_mut().enumerate() {
            *lane = u32::from(bits as u32 & 1 << n != 0);
        }
    }
    row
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

#[inline(always)]
fn map(row: &mut Row, function: impl Fn(u32) -> u32) {
    for value in row {
        *value = function(*value);
    }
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

    #[inline(always)]
    pub(super) fn store(&self, wave: &mut Wave, result: &mut [Row; 2], written: u64) {
        let rows = wave.rows_mut(self.reg);
        if self.select != SdwaSelect::Dword {
            let (shift, width) = field(self.select);
            let unused = 32 - width;
            let place = |x: u32| x << unused >> (unused - shift);
            match self.unused {
                SdwaUnused::Pad => map(&mut result[0], place),
                SdwaUnused::Sext => {
                    map(&mut result[0], |x| ((x << unused) as i32 >> (unused - shift)) as u32);
                }
                SdwaUnused::Preserve => {
                    for (value, old) in result[0].iter_mut().zip(rows[0]) {
                        *value = place(*value) | old & !place(u32::MAX);
                    }
                }
            }
        }
        for (row, values) in rows.iter_mut().zip(result) {
            match written {
                u64::MAX => *row = *values,
                0xffff_ffff => row[..32].copy_from_slice(&values[..32]),
                _ => {
                    let mut merged = spread(written);
                    for (lane, slot) in merged.iter_mut().enumerate() {
                        let taken = slot.wrapping_neg();
                        *slot = values[lane] & taken | row[lane] & !taken;
                    }
                    *row = merged;
                }
            }
        }
    }
}
