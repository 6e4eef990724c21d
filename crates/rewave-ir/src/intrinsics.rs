//! The table of intrinsics: their names, their signatures and their effects on memory. One that is
//! not listed is left for a back end to refuse.

use std::sync::{LazyLock, OnceLock};

use rustc_hash::FxHashMap;

use crate::{Intrinsic, TypeKind};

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

/// What an intrinsic can do to the memory that loads read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MemoryEffect {
    /// It writes none.
    None,
    /// It writes only where the pointer with this index among its arguments leads.
    WritesArgument(usize),
    /// It may write any, or let this thread see what another wrote.
    Any,
}

struct Entry {
    effect: MemoryEffect,
    /// A line of types, which is parsed once an intrinsic that has it is met.
    signature: &'static str,
    positions: OnceLock<Box<[Position]>>,
}

struct Table {
    by_name: FxHashMap<&'static str, Entry>,
    /// By the start of their names.
    families: Vec<(&'static str, MemoryEffect)>,
}

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    const TEXT: &str = include_str!("intrinsics.txt");
    let by_name = FxHashMap::with_capacity_and_hasher(TEXT.len() / 24, Default::default());
    let mut table = Table { by_name, families: Vec::new() };
    let mut effect = MemoryEffect::Any;
    let mut signature = "";
    for line in TEXT.lines().filter(|line| !line.starts_with('#')) {
        match line {
            "== writes nothing" => effect = MemoryEffect::None,
            "== writes through its first argument" => effect = MemoryEffect::WritesArgument(0),
            "== writes through its second argument" => effect = MemoryEffect::WritesArgument(1),
            _ if line.starts_with("==") => effect = MemoryEffect::Any,
            _ if !line.starts_with(' ') => signature = line,
            names => names.split_ascii_whitespace().for_each(|it| table.add(it, signature, effect)),
        }
    }
    table
});

impl Table {
    fn add(&mut self, name: &'static str, signature: &'static str, effect: MemoryEffect) {
        match name.strip_suffix('*') {
            Some(start) => self.families.push((start, effect)),
            None => {
                self.by_name.insert(name, Entry { effect, signature, positions: OnceLock::new() });
            }
        }
    }
}

impl Intrinsic {
    /// One that the table lacks may do anything.
    pub fn memory_effect(&self) -> MemoryEffect {
        if let Some(entry) = TABLE.by_name.get(self.name()) {
            return entry.effect;
        }
        let family = TABLE.families.iter().find(|(start, _)| self.name().starts_with(start));
        family.map_or(MemoryEffect::Any, |&(_, effect)| effect)
    }
}

/// The result and then the arguments. `None` if the back ends check them for themselves.
pub(crate) fn signature(name: &str) -> Option<&'static [Position]> {
    let entry = TABLE.by_name.get(name).filter(|entry| entry.signature != "...")?;
    let position = |text: &str| Position {
        pattern: pattern(text.trim_matches(['[', ']', '!'])).expect("the table is well formed"),
        constant: text.contains('!'),
        optional: text.starts_with('['),
    };
    Some(entry.positions.get_or_init(|| entry.signature.split(' ').map(position).collect()))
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
        && !TABLE.by_name.contains_key(name)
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
        let signatures = super::TABLE.by_name.keys().filter_map(|name| super::signature(name));
        assert_eq!(signatures.map(<[_]>::len).min(), Some(1));
    }
}
