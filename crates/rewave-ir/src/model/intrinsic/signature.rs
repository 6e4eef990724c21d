//! The notation for an intrinsic's types: the result, and then each argument.
//!
//! | Text | Accepts |
//! |---|---|
//! | `i`, `f`, `p` | Any integer, floating-point or pointer type; the first two may be vectors |
//! | `?`, `m`, `-` | Any type with a size; metadata; void |
//! | `i32`, `f16`, `p4`, `v2f16` | Just that type |
//! | `=N` | The type at position N, where the result is 0 |
//! | `eN` | The element of the vector at N |
//! | `bN`, `iN'`, `fN'`, `pN'` | Booleans, integers, floats or pointers in the shape of the type at N |
//! | `{A,B}` | A struct |
//! | `!A` | A constant |
//! | `[A]` | An argument that only older releases of LLVM have |

use crate::model::types::TypeKind;

/// What a position of a signature accepts. Numbers are positions, and the result is 0.
pub(crate) enum Pattern {
    /// The type with this mangled name.
    Exact {
        lanes: Option<u32>,
        scalar: TypeKind,
    },
    Class {
        class: char,
        shape_of: Option<usize>,
    },
    Same(usize),
    ElementOf(usize),
    Pair(Box<[Pattern; 2]>),
}

pub(crate) struct Position {
    pub(crate) pattern: Pattern,
    pub(crate) constant: bool,
    pub(crate) optional: bool,
}

pub(super) fn parse(signature: &str) -> Box<[Position]> {
    let position = |text: &str| Position {
        pattern: pattern(text.trim_matches(['[', ']', '!'])).expect("the table is well formed"),
        constant: text.contains('!'),
        optional: text.starts_with('['),
    };
    signature.split(' ').map(position).collect()
}

fn pattern(text: &str) -> Option<Pattern> {
    let class = text.chars().next()?;
    let rest = &text[1..];
    Some(match class {
        '{' => {
            let (first, second) = rest.strip_suffix('}')?.split_once(',')?;
            Pattern::Pair(Box::new([pattern(first)?, pattern(second)?]))
        }
        '=' => Pattern::Same(rest.parse().ok()?),
        'e' => Pattern::ElementOf(rest.parse().ok()?),
        _ if rest.is_empty() => Pattern::Class { class, shape_of: None },
        _ if class == 'b' || rest.ends_with('\'') => {
            Pattern::Class { class, shape_of: Some(rest.trim_end_matches('\'').parse().ok()?) }
        }
        _ => {
            let (lanes, scalar) = mangled_type(text)?;
            Pattern::Exact { lanes, scalar }
        }
    })
}

/// Reads a scalar or vector type as the names of intrinsics spell it.
pub(super) fn mangled_type(text: &str) -> Option<(Option<u32>, TypeKind)> {
    let (lanes, scalar) = match text.strip_prefix('v') {
        Some(rest) => {
            let (digits, scalar) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit())?);
            (Some(digits.parse().ok()?), scalar)
        }
        None => (None, text),
    };
    let kind = match scalar {
        "f16" => TypeKind::Half,
        "bf16" => TypeKind::BFloat,
        "f32" => TypeKind::Float,
        "f64" => TypeKind::Double,
        _ => match scalar.split_at_checked(1)? {
            ("i", bits) => TypeKind::Int(bits.parse().ok()?),
            ("p", space) => TypeKind::Ptr(space.parse().ok()?),
            _ => return None,
        },
    };
    Some((lanes, kind))
}
