//! The names and signatures of intrinsics. One that is not listed is left for the back end to refuse.

use std::sync::{LazyLock, OnceLock};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::operands::{Operands, Result};
use crate::{Call, Constant, Type, TypeKind};

/// What a position of a signature accepts. Numbers are positions, and the result is 0.
enum Pattern {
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

struct Position {
    pattern: Pattern,
    constant: bool,
    optional: bool,
}

/// A line of types, which is parsed once an intrinsic that has it is met.
struct Signature {
    text: &'static str,
    positions: OnceLock<Box<[Position]>>,
}

static SIGNATURES: LazyLock<FxHashMap<&str, Signature>> = LazyLock::new(|| {
    const TABLE: &str = include_str!("intrinsics.txt");
    let mut signatures = FxHashMap::with_capacity_and_hasher(TABLE.len() / 24, Default::default());
    let mut text = "";
    for line in TABLE.lines().filter(|line| !line.starts_with('#')) {
        if line.starts_with(' ') {
            let signature = |name| (name, Signature { text, positions: OnceLock::new() });
            signatures.extend(line.split_ascii_whitespace().map(signature));
        } else {
            text = line;
        }
    }
    signatures
});

impl Signature {
    fn positions(&self) -> &[Position] {
        let position = |text: &str| Position {
            pattern: pattern(text.trim_matches(['[', ']', '!'])).expect("the table is well formed"),
            constant: text.contains('!'),
            optional: text.starts_with('['),
        };
        self.positions.get_or_init(|| self.text.split(' ').map(position).collect())
    }
}

fn pattern(text: &str) -> Option<Pattern> {
    let (class, rest) = (text.chars().next()?, &text[1..]);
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
fn mangled_type(text: &str) -> Option<(Option<u32>, TypeKind)> {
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

/// An intrinsic's name without the suffixes that spell its overloaded types.
pub(crate) fn base_name(mut name: &str) -> &str {
    /// In these families a scalar type at the end is part of the name, unless a vector precedes it.
    const TYPED_FAMILIES: [&str; 6] = ["mfma.", "smfmac.", "wmma.", "swmmac.", "cvt.", "fdot2."];
    while let Some(dot) = name.bytes().rposition(|byte| byte == b'.')
        && !SIGNATURES.contains_key(name)
    {
        let (base, suffix) = (&name[..dot], &name[dot + 1..]);
        let is_suffix = match mangled_type(suffix) {
            Some((None, _)) if let Some(rest) = name.strip_prefix("amdgcn.") => {
                !TYPED_FAMILIES.iter().any(|family| rest.starts_with(family))
                    || base.split('.').any(|part| matches!(mangled_type(part), Some((Some(_), _))))
            }
            Some(_) => true,
            None => suffix.starts_with("sl_"),
        };
        if !is_suffix {
            break;
        }
        name = base;
    }
    name
}

pub(super) fn check(operands: &Operands<'_>, name: &str, result: Type, call: &Call) -> Result {
    let Some(signature) = SIGNATURES.get(name).map(Signature::positions) else { return Ok(()) };
    let arguments = call.arguments.iter().map(|argument| operands.ty(argument.value));
    let types: SmallVec<[Type; 8]> = std::iter::once(result).chain(arguments).collect();
    let is_full = types.len() == signature.len();
    let positions = signature.iter().filter(|position| is_full || !position.optional);
    if positions.clone().count() != types.len() {
        return Err(format!("`llvm.{name}` takes {} arguments", positions.count() - 1));
    }
    for (number, (position, &ty)) in positions.zip(&types).enumerate() {
        if !accepts(operands, &position.pattern, ty, &types) {
            let what = if number == 0 { "its result".into() } else { format!("argument {number}") };
            return Err(format!(
                "`llvm.{name}` cannot have `{}` as {what}",
                operands.types.display(ty)
            ));
        }
        if position.constant
            && !matches!(
                operands.constant(call.arguments[number - 1].value),
                Some(Constant::Int(_))
            )
        {
            return Err(format!("argument {number} of `llvm.{name}` must be a constant"));
        }
    }
    Ok(())
}

fn accepts(operands: &Operands<'_>, pattern: &Pattern, ty: Type, all: &[Type]) -> bool {
    let types = operands.types;
    let lanes = types.vector_len(ty);
    match *pattern {
        Pattern::Exact { lanes: wanted, ref scalar } => {
            lanes == wanted && types.kind(types.scalar(ty)) == scalar
        }
        Pattern::Same(position) => ty == all[position],
        Pattern::ElementOf(position) => ty != all[position] && ty == types.scalar(all[position]),
        Pattern::Pair(ref patterns) => matches!(
            types.kind(ty),
            TypeKind::Struct { fields, packed: false } if fields.len() == 2
                && patterns.iter().zip(fields).all(|(pattern, &ty)| accepts(operands, pattern, ty, all))
        ),
        Pattern::Class { class, shape_of } => {
            let in_class = match class {
                'i' => operands.is_int(ty),
                'f' => operands.is_float(ty),
                'b' => types.scalar(ty) == Type::I1,
                'p' => operands.is_pointer(ty) && (lanes.is_none() || shape_of.is_some()),
                'm' => ty == Type::METADATA,
                '-' => ty == Type::VOID,
                _ => types.is_sized(ty),
            };
            in_class && shape_of.is_none_or(|position| lanes == types.vector_len(all[position]))
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn base_names() {
        for (name, base) in [
            ("fma.v4f32", "fma"),
            ("memcpy.p0.p5.i64", "memcpy"),
            ("amdgcn.workitem.id.x", "amdgcn.workitem.id.x"),
            ("amdgcn.mul.i24.i32", "amdgcn.mul.i24"),
            ("amdgcn.mfma.i32.32x32x16.i8", "amdgcn.mfma.i32.32x32x16.i8"),
            ("amdgcn.wmma.f32.16x16x16.f16.v8f32.v16f16", "amdgcn.wmma.f32.16x16x16.f16"),
            ("amdgcn.wmma.i32.16x16x16.iu8.v4i32.i32", "amdgcn.wmma.i32.16x16x16.iu8"),
            ("amdgcn.global.atomic.fmin.f64.p1.f64", "amdgcn.global.atomic.fmin"),
        ] {
            assert_eq!(super::base_name(name), base);
        }
    }

    #[test]
    fn every_signature_parses() {
        assert!(super::SIGNATURES.values().all(|signature| !signature.positions().is_empty()));
    }
}
