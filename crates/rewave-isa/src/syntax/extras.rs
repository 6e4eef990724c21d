//! The names of the modifiers of images, graphics and gfx1250.

use std::fmt;

use super::operand::integer;
use crate::{Extra, Extra::*, Extras, Target};

const DIMENSIONS: &[&str] =
    &["1D", "2D", "3D", "CUBE", "1D_ARRAY", "2D_ARRAY", "2D_MSAA", "2D_MSAA_ARRAY"];
const SCALE_ROWS: &[&str] = &["ROW0", "ROW1"];
const SCALE_FORMATS: &[&str] = &["E8", "E5M3", "E4M3"];
/// Of a matrix product's factors, which stand in `cbsz` and `blgp`.
pub(super) const FACTOR_FORMATS: Values =
    Values::Named("MATRIX_FMT_", &["FP8", "BF8", "FP6", "BF6", "FP4"]);

#[derive(Clone, Copy)]
pub(super) enum Values {
    Flag,
    Numbers,
    /// How every name starts, and how each ends.
    Named(&'static str, &'static [&'static str]),
}

const NAMES: [(&str, Extra, Values); 26] = [
    ("dmask", Dmask, Values::Numbers),
    ("dim", Dim, Values::Named("SQ_RSRC_IMG_", DIMENSIONS)),
    ("unorm", Unorm, Values::Flag),
    ("da", Da, Values::Flag),
    ("r128", R128, Values::Flag),
    ("a16", A16, Values::Flag),
    ("d16", D16, Values::Flag),
    ("tfe", Tfe, Values::Flag),
    ("lwe", Lwe, Values::Flag),
    ("nv", Nv, Values::Flag),
    ("scale_offset", ScaleOffset, Values::Flag),
    ("done", Done, Values::Flag),
    ("compr", Compr, Values::Flag),
    ("vm", Vm, Values::Flag),
    ("row_en", RowEn, Values::Flag),
    ("high", High, Values::Flag),
    ("wait_exp", WaitExp, Values::Numbers),
    ("wait_vdst", WaitVdst, Values::Numbers),
    ("wait_va_vdst", WaitVdst, Values::Numbers),
    ("wait_vm_vsrc", WaitVsrc, Values::Numbers),
    ("matrix_a_reuse", ReuseA, Values::Flag),
    ("matrix_b_reuse", ReuseB, Values::Flag),
    ("matrix_a_scale", ScaleRowA, Values::Named("MATRIX_SCALE_", SCALE_ROWS)),
    ("matrix_b_scale", ScaleRowB, Values::Named("MATRIX_SCALE_", SCALE_ROWS)),
    ("matrix_a_scale_fmt", ScaleFormatA, Values::Named("MATRIX_SCALE_FMT_", SCALE_FORMATS)),
    ("matrix_b_scale_fmt", ScaleFormatB, Values::Named("MATRIX_SCALE_FMT_", SCALE_FORMATS)),
];

impl Values {
    pub(super) fn parse(self, text: &str) -> Option<u8> {
        let number = || u8::try_from(integer(text)?).ok();
        match self {
            Values::Flag => text.is_empty().then_some(1),
            Values::Numbers => number(),
            Values::Named(start, ends) => {
                let end = text.strip_prefix(start).unwrap_or(text);
                ends.iter().position(|known| *known == end).map(|value| value as u8).or_else(number)
            }
        }
    }

    pub(super) fn print(self, f: &mut fmt::Formatter<'_>, name: &str, value: u8) -> fmt::Result {
        match self {
            Values::Flag => write!(f, " {name}"),
            Values::Named(start, ends) if let Some(end) = ends.get(usize::from(value)) => {
                write!(f, " {name}:{start}{end}")
            }
            _ => write!(f, " {name}:{value}"),
        }
    }
}

/// Prints those of these that are not zero. A kind of image is always printed, where it is known.
pub(super) fn print(
    f: &mut fmt::Formatter<'_>,
    target: Target,
    extras: Extras,
    wanted: &[Extra],
) -> fmt::Result {
    for &extra in wanted {
        let value = extras.get(extra);
        let mut names = NAMES.iter().filter(|&&(_, known, _)| known == extra);
        let row = if target.names_dependency_counters() { names.next_back() } else { names.next() };
        let is_needed = value != 0 || extra == Dim && target.images_state_their_kind();
        if let Some(&(name, _, values)) = row.filter(|_| is_needed) {
            values.print(f, name, value)?;
        }
    }
    Ok(())
}

pub(super) fn is_flag(word: &str) -> bool {
    NAMES.iter().any(|&(name, _, values)| name == word && matches!(values, Values::Flag))
}

/// `None` unless the name is one of these modifiers', and the value fits it.
pub(super) fn parse(name: &str, value: &str) -> Option<(Extra, u8)> {
    let &(_, extra, values) = NAMES.iter().find(|&&(known, _, _)| known == name)?;
    Some((extra, values.parse(value).filter(|&value| value <= extra.max())?))
}
