//! As much of Itanium mangling as built-ins need: the name, and the type of the first parameter.

use crate::lower::types::Shape;

/// For a pointer, what it points to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Parameter {
    /// `None` unless it is a number or a vector.
    pub(super) shape: Option<Shape>,
    pub(super) is_signed: bool,
}

/// The few built-ins that clang calls by plain names.
const UNMANGLED: [&str; 5] =
    ["printf", "__translate_sampler_initializer", "__to_global", "__to_local", "__to_private"];

pub(super) fn demangle(symbol: &str) -> Option<(&str, Parameter)> {
    if UNMANGLED.contains(&symbol) {
        return Some((symbol, Parameter::default()));
    }
    let (name, mut rest) = source_name(symbol.strip_prefix("_Z")?)?;
    // Nothing comes before the first parameter, so it has no substitutions.
    let mut lanes = 1;
    loop {
        rest = if let Some(rest) = rest.strip_prefix(['P', 'K', 'V', 'r']) {
            rest
        } else if let Some(qualifier) = rest.strip_prefix('U') {
            source_name(qualifier)?.1
        } else if let Some(vector) = rest.strip_prefix("Dv") {
            let (digits, element) = vector.split_once('_')?;
            lanes = digits.parse().ok().filter(|lanes| matches!(lanes, 2..=4 | 8 | 16))?;
            element
        } else {
            break;
        };
    }
    let (scalar, is_signed) = match rest.as_bytes() {
        [b'c' | b'a', ..] => (Shape::I8, true),
        [b'h', ..] => (Shape::I8, false),
        [b's', ..] => (Shape::int(16), true),
        [b't', ..] => (Shape::int(16), false),
        [b'i', ..] => (Shape::I32, true),
        [b'j', ..] => (Shape::I32, false),
        [b'l' | b'x', ..] => (Shape::I64, true),
        [b'm' | b'y', ..] => (Shape::I64, false),
        [b'D', b'h', ..] | [b'D', b'F', b'1', b'6', b'_', ..] => (Shape::float(16), true),
        [b'f', ..] => (Shape::float(32), true),
        [b'd', ..] => (Shape::float(64), true),
        _ => return Some((name, Parameter::default())),
    };
    Some((name, Parameter { shape: Some(scalar.with_lanes(lanes)), is_signed }))
}

/// A name after its length, and what follows it.
fn source_name(text: &str) -> Option<(&str, &str)> {
    let (digits, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit())?);
    rest.split_at_checked(digits.parse().ok()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn first_parameters() {
        let found = |symbol| demangle(symbol).map(|(name, it)| (name, it.shape, it.is_signed));
        assert_eq!(found("_Z3maxDv4_jS_"), Some(("max", Some(Shape::I32.with_lanes(4)), false)));
        assert_eq!(
            found("_Z16atomic_fetch_minPU3AS4VU7_Atomicll"),
            Some(("atomic_fetch_min", Some(Shape::I64), true))
        );
        assert_eq!(found("_Z12get_work_dimv"), Some(("get_work_dim", None, false)));
        assert_eq!(found("_Z99short"), None);
        assert_eq!(found("_ZN1a1bEv"), None);
    }
}
