//! The types of a matrix's elements, and how a line of them is read from registers and written back.

use half::{bf16, f16};
use rewave_isa::{Operand, Target};

use crate::float::{Float, fp8};
use crate::wave::{Row, Wave};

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
pub(super) enum Contents<'a> {
    Rows(&'a [Row]),
    /// It stands for every element.
    Uniform(u64),
}

impl Contents<'_> {
    #[inline(always)]
    pub(super) fn of(wave: &Wave, operand: Operand) -> Contents<'_> {
        match operand.reg() {
            Some(reg) if reg.is_vector() => Contents::Rows(wave.rows(reg)),
            _ => Contents::Uniform(wave.uniform(operand)),
        }
    }

    /// One dword of `count` lanes, and zeroes after them.
    #[inline(always)]
    pub(super) fn words(self, dword: usize, first_lane: u8, count: usize) -> Words {
        match self {
            Contents::Uniform(bits) => [(bits >> (32 * (dword % 2))) as u32; WIDTH],
            Contents::Rows(rows) => {
                let mut words = [0; WIDTH];
                if let Some(row) = rows.get(dword) {
                    words[..count].copy_from_slice(&row[first_lane.into()..][..count]);
                }
                words
            }
        }
    }

    /// Elements of up to 32 bits, each in the low end of a word with junk above it.
    #[inline(always)]
    fn fields(self, bits: u32, place: Place, count: usize) -> Words {
        let first_bit = match self {
            Contents::Rows(_) => u32::from(place.item) * bits,
            Contents::Uniform(_) => 0,
        };
        let dword = first_bit as usize / 32;
        let shift = first_bit % 32;
        let low = self.words(dword, place.first_lane, count);
        if shift + bits <= 32 {
            return across(|n| low[n] >> shift);
        }
        let high = self.words(dword + 1, place.first_lane, count);
        across(|n| low[n] >> shift | high[n] << (32 - shift))
    }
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

    #[inline(always)]
    pub(super) fn read(self, contents: Contents<'_>, place: Place, count: usize) -> Line {
        if let Element::F64 = self {
            let dword = 2 * usize::from(place.item);
            let low = contents.words(dword, place.first_lane, count);
            let high = contents.words(dword + 1, place.first_lane, count);
            return across(|n| f64::from_bits(u64::from(high[n]) << 32 | u64::from(low[n])));
        }
        let fields = contents.fields(self.bits(), place, count);
        let unused = 32 - self.bits();
        match self {
            Element::F64 | Element::F32 => across(|n| f32::from_bits(fields[n]).widen()),
            Element::Xf32 => across(|n| f32::from_bits(fields[n] & !0x1fff).widen()),
            Element::F16 => across(|n| f16::with_bits(fields[n].into()).widen()),
            Element::Bf16 => across(|n| bf16::with_bits(fields[n].into()).widen()),
            Element::Byte(format) => across(|n| format.decode(fields[n] as u8).widen()),
            Element::Integer { is_signed: true, .. } => {
                across(|n| f64::from((fields[n] << unused) as i32 >> unused))
            }
            Element::Integer { .. } => across(|n| f64::from(fields[n] << unused >> unused)),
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
                let old = Contents::Rows(rows).words(dword, place.first_lane, count);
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
fn put(words: Words, row: &mut Row, place: Place, count: usize) {
    row[place.first_lane.into()..][..count].copy_from_slice(&words[..count]);
}

/// The low 32 bits of a whole number, which the addition moves to the low end of the fraction.
#[inline(always)]
fn wrapped(whole: f64) -> u32 {
    (whole + (3u64 << 51) as f64).to_bits() as u32
}
