//! The names of attributes, and of the places that exports go to.

use std::fmt;

use crate::Field;

const CHANNELS: [&str; 4] = ["x", "y", "z", "w"];
const PARAMETERS: [&str; 3] = ["p10", "p20", "p0"];
/// A name, its first number, and how many places share it and are counted from zero.
const TARGETS: [(&str, u64, u64); 7] = [
    ("mrtz", 8, 1),
    ("mrt", 0, 8),
    ("null", 9, 1),
    ("pos", 12, 5),
    ("prim", 20, 1),
    ("dual_src_blend", 21, 2),
    ("param", 32, 32),
];

pub(super) fn is_named(field: Field) -> bool {
    matches!(field, Field::Attribute | Field::Parameter | Field::ExportTarget)
}

pub(super) fn print(f: &mut fmt::Formatter<'_>, field: Field, value: u64) -> fmt::Result {
    let target = TARGETS.iter().find(|&&(_, first, count)| (first..first + count).contains(&value));
    match (field, target) {
        (Field::Attribute, _) => write!(f, "attr{}.{}", value / 4, CHANNELS[value as usize % 4]),
        (Field::Parameter, _) if let Some(name) = PARAMETERS.get(value as usize) => {
            f.write_str(name)
        }
        (Field::ExportTarget, Some((name, _, 1))) => f.write_str(name),
        (Field::ExportTarget, Some((name, first, _))) => write!(f, "{name}{}", value - first),
        _ => write!(f, "{value}"),
    }
}

pub(super) fn parse(field: Field, text: &str) -> Option<u64> {
    let position = |names: &[&str], text| names.iter().position(|name| *name == text);
    match field {
        Field::Attribute => {
            let (number, channel) = text.strip_prefix("attr")?.split_once('.')?;
            Some(4 * u64::from(number.parse::<u8>().ok()?) + position(&CHANNELS, channel)? as u64)
        }
        Field::Parameter => position(&PARAMETERS, text).map(|value| value as u64),
        _ => TARGETS.iter().find_map(|&(name, first, count)| match text.strip_prefix(name)? {
            "" if count == 1 => Some(first),
            index => index.parse().ok().filter(|&index: &u64| index < count).map(|it| first + it),
        }),
    }
}
