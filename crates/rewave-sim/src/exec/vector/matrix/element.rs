//! The types of a matrix's elements, and how a line of them is read from registers and written back.

use std::ops::Range;

use half::{bf16, f16};
use rewave_isa::{Operand, Target};

use crate::float::{Float, fp8, narrow};
use crate::wave::{LANES, Row, Wave};

/// How many neighbouring lanes are converted together.
pub(super) const WIDTH: usize = 16;

/// Neighbouring elements. An f64 holds any of them exactly.
pub(super) type Line = [f64; WIDTH];
type Words = [u32; WIDTH];

/// The same element of neighbouring lanes.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub(super) first_lane: u8,
    /// The element's number among its lane's.
    pub(super) item: u8,
}

/// An operand's contents.
#[derive(Clone, Copy)]
pub(super) struct Contents<'a> {
    rows: &'a [Row],
    /// Its first element stands for all.
    is_uniform: bool,
}

impl<'a> Contents<'a> {
    #[inline(always)]
    pub(super) fn rows(rows: &'a [Row]) -> Contents<'a> {
        Contents { rows, is_uniform: false }
    }

    /// A scalar or a constant is spread over the lanes of `spare`.
    #[inline(always)]
    pub(super) fn of(wave: &'a Wave, operand: Operand, spare: &'a mut Vec<Row>) -> Contents<'a> {
        match operand.reg() {
            Some(reg) if reg.is_vector() => Contents::rows(wave.rows(reg)),
            _ => Contents::copy_of(wave, operand, spare),
        }
    }

    #[inline(always)]
    pub(super) fn copy_of(wave: &Wave, operand: Operand, copy: &'a mut Vec<Row>) -> Contents<'a> {
        copy.clear();
        let vector = operand.reg().filter(|reg| reg.is_vector());
        if let Some(reg) = vector {
            copy.extend_from_slice(wave.rows(reg));
        } else {
            let bits = wave.uniform(operand);
            copy.push([bits as u32; LANES]);
            copy.push([(bits >> 32) as u32; LANES]);
        }
        Contents { rows: copy, is_uniform: vector.is_none() }
    }

    /// The dword that an element of so many bits starts in, and the bit there.
    #[inline(always)]
    fn locate(self, bits: u32, place: Place) -> (usize, u32) {
        let first_bit = if self.is_uniform { 0 } else { u32::from(place.item) * bits };
        (first_bit as usize / 32, first_bit % 32)
    }

    /// One dword of `count` lanes, and zeroes after them. The last dword stands for any later one.
    #[inline(always)]
    pub(super) fn words(self, dword: usize, first_lane: u8, count: usize) -> Words {
        let row = &self.rows[dword.min(self.rows.len() - 1)];
        let mut words = [0; WIDTH];
        words[..count].copy_from_slice(&row[lanes(first_lane, count)]);
        words
    }
}

/// A line is aligned to its length. Saying so spares the tests of bounds.
#[inline(always)]
fn lanes(first: u8, count: usize) -> Range<usize> {
    let first = usize::from(first) & (LANES - count);
    first..first + count
}

/// As `std::array::from_fn`, which is not always inlined.
#[inline(always)]
pub(super) fn across<T: Copy + Default>(element: impl Fn(usize) -> T) -> [T; WIDTH] {
    let mut line = [T::default(); WIDTH];
    for (n, slot) in line.iter_mut().enumerate() {
        *slot = element(n);
    }
    line
}

#[derive(Clone, Copy)]
pub(super) enum Element {
    F64,
    F32,
    /// An f32 of which only ten bits of the fraction count.
    Xf32,
    F16,
    Bf16,
    /// A float of a byte or less.
    Byte(fp8::Format),
    Integer {
        bits: u32,
        is_signed: bool,
    },
}

impl Element {
    pub(super) fn named(target: Target, name: &str, is_signed: bool) -> Option<Element> {
        let [fp8, bf8] = fp8::formats(target);
        Some(match name {
            "f64" => Element::F64,
            "f32" => Element::F32,
            "xf32" => Element::Xf32,
            "f16" => Element::F16,
            "bf16" => Element::Bf16,
            "fp8" => Element::Byte(fp8),
            "bf8" => Element::Byte(bf8),
            "fp6" => Element::Byte(fp8::FP6),
            "bf6" => Element::Byte(fp8::BF6),
            "fp4" => Element::Byte(fp8::FP4),
            _ => Element::Integer {
                bits: name.trim_start_matches(['i', 'u']).parse().ok()?,
                is_signed: is_signed || !name.starts_with("iu"),
            },
        })
    }

    #[inline(always)]
    pub(super) fn bits(self) -> u32 {
        match self {
            Element::F64 => 64,
            Element::F32 | Element::Xf32 => 32,
            Element::F16 | Element::Bf16 => 16,
            Element::Byte(format) => format.bits,
            Element::Integer { bits, .. } => bits,
        }
    }

    /// Fills each line with `count` elements from its place.
    #[inline(always)]
    pub(super) fn read<'a>(
        self,
        contents: Contents<'_>,
        count: usize,
        lines: impl Iterator<Item = (Place, &'a mut Line)>,
    ) {
        // Each type has a loop of its own. An element starts at bit `shift` of two dwords.
        macro_rules! decode {
            (|$low:ident, $high:pat_param, $shift:pat_param| $value:expr) => {
                for (place, line) in lines {
                    let (dword, shift) = contents.locate(self.bits(), place);
                    let low = contents.words(dword, place.first_lane, count);
                    let high = contents.words(dword + 1, place.first_lane, count);
                    let mut values = [Default::default(); WIDTH];
                    for (n, value) in values.iter_mut().enumerate() {
                        let ($low, $high, $shift) = (low[n], high[n], shift);
                        *value = $value;
                    }
                    *line = widened(values);
                }
            };
        }
        match self {
            Element::F64 => {
                decode!(|low, high, _| f64::from_bits(u64::from(high) << 32 | u64::from(low)))
            }
            Element::F32 => decode!(|low, _, _| f32::from_bits(low)),
            Element::Xf32 => decode!(|low, _, _| f32::from_bits(low & !0x1fff)),
            Element::F16 => {
                decode!(|low, _, shift| narrow::widen_f16(f16::from_bits((low >> shift) as u16)))
            }
            Element::Bf16 => decode!(|low, _, shift| f32::from_bits(low >> shift << 16)),
            // Six bits may lie across the two.
            Element::Byte(format) => decode!(|low, high, shift| {
                format.decode((low >> shift | high << 1 << (31 - shift)) as u8)
            }),
            Element::Integer { bits, is_signed } => {
                let unused = 32 - bits;
                let kept = if is_signed { -1 } else { (u32::MAX >> unused) as i32 };
                decode!(|low, _, shift| (low >> shift << unused) as i32 >> unused & kept)
            }
        }
    }

    /// Rounds `count` results into their place. Integers wrap, unless it `saturates`.
    #[inline(always)]
    pub(super) fn write(
        self,
        line: Line,
        saturates: bool,
        rows: &mut [Row],
        place: Place,
        count: usize,
    ) {
        let first_bit = u32::from(place.item) * self.bits();
        let dword = first_bit as usize / 32;
        let words = match self {
            Element::F64 => {
                let high = across(|n| (line[n].to_bits() >> 32) as u32);
                put(high, &mut rows[dword + 1], place, count);
                across(|n| line[n].to_bits() as u32)
            }
            Element::F16 | Element::Bf16 => {
                let halves = match self {
                    Element::F16 => across(|n| f16::nearest(line[n]).bits() as u32),
                    _ => across(|n| bf16::nearest(line[n]).bits() as u32),
                };
                let shift = first_bit % 32;
                let old = Contents::rows(rows).words(dword, place.first_lane, count);
                across(|n| old[n] & !(0xffff << shift) | halves[n] << shift)
            }
            Element::Integer { .. } if saturates => {
                across(|n| wrapped(line[n].clamp(i32::MIN.into(), i32::MAX.into())))
            }
            Element::Integer { .. } => across(|n| wrapped(line[n])),
            _ => across(|n| f32::nearest(line[n]).to_bits()),
        };
        put(words, &mut rows[dword], place, count);
    }
}

#[inline(always)]
fn widened<T: Copy + Into<f64>>(values: [T; WIDTH]) -> Line {
    across(|n| values[n].into())
}

#[inline(always)]
fn put(words: Words, row: &mut Row, place: Place, count: usize) {
    row[lanes(place.first_lane, count)].copy_from_slice(&words[..count]);
}

/// The low 32 bits of a whole number, which the addition moves to the low end of the fraction.
#[inline(always)]
fn wrapped(whole: f64) -> u32 {
    (whole + (3u64 << 51) as f64).to_bits() as u32
}
