//! The formats of typed buffer accesses.

use super::immediates::{argument, bracketed};
use crate::Target;
use crate::target::Family;

/// When none is written.
pub(super) const DEFAULT: u8 = 1;

const DATA_FORMATS: [&str; 16] = [
    "INVALID",
    "8",
    "16",
    "8_8",
    "32",
    "16_16",
    "10_11_11",
    "11_11_10",
    "10_10_10_2",
    "2_10_10_10",
    "8_8_8_8",
    "32_32",
    "16_16_16_16",
    "32_32_32",
    "32_32_32_32",
    "RESERVED_15",
];
const NUMBER_FORMATS: [&str; 8] =
    ["UNORM", "SNORM", "USCALED", "SSCALED", "UINT", "SINT", "RESERVED_6", "FLOAT"];

/// RDNA numbers the pairs that make sense in a row. For each data format, the mask of the
/// number formats that it is paired with.
const GFX10_PAIRS: [u8; 15] =
    [0, 0x3f, 0xbf, 0x3f, 0xb0, 0xbf, 0xbf, 0xbf, 0x3f, 0x3f, 0x3f, 0xb0, 0xbf, 0xb0, 0xb0];
const GFX11_PAIRS: [u8; 15] =
    [0, 0x3f, 0xbf, 0x3f, 0xb0, 0xbf, 0x80, 0x80, 0x33, 0x3f, 0x3f, 0xb0, 0xbf, 0xb0, 0xb0];

pub(super) fn parse(target: Target, text: &str) -> Option<u8> {
    let Some(names) = bracketed(text) else {
        return argument(text, &[], 128).map(|format| format as u8);
    };
    let index = |table: &[&str], name: &str| table.iter().position(|known| *known == name);
    let mut data = usize::from(DEFAULT);
    let mut number = 0;
    for name in names {
        if name == "BUF_FMT_INVALID" {
            return Some(0);
        } else if let Some(both) = name.strip_prefix("BUF_FMT_") {
            let (data_name, number_name) = both.rsplit_once('_')?;
            data = index(&DATA_FORMATS, data_name)?;
            number = index(&NUMBER_FORMATS, number_name)?;
        } else if let Some(name) = name.strip_prefix("BUF_DATA_FORMAT_") {
            data = index(&DATA_FORMATS, name)?;
        } else {
            number = index(&NUMBER_FORMATS, name.strip_prefix("BUF_NUM_FORMAT_")?)?;
        }
    }
    let pairs = match target.family() {
        Family::Gfx9 => return Some((data | number << 4) as u8),
        Family::Gfx10 => &GFX10_PAIRS,
        Family::Gfx11 | Family::Gfx12 => &GFX11_PAIRS,
    };
    let own = pairs.get(data).filter(|&mask| mask >> number & 1 != 0)?;
    let earlier: u32 = pairs[..data].iter().map(|mask| mask.count_ones()).sum();
    Some((1 + earlier + (own & ((1 << number) - 1)).count_ones()) as u8)
}
