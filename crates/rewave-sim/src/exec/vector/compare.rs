//! `v_cmp_*` and `v_cmpx_*`, by the parts of their names.

use half::f16;
use rewave_isa::Opcode;

use super::operation::{Input, Operation, each};
use crate::float::{Float, special};

/// The outcomes for which a comparison is true: less, equal, greater and unordered, from bit 0.
#[derive(Clone, Copy)]
pub(in crate::exec) struct Relation(u8);

impl Relation {
    /// In the order of their bits.
    const NAMES: [&str; 16] = [
        "f", "lt", "eq", "le", "gt", "lg", "ge", "o", "u", "nge", "nlg", "ngt", "nle", "neq",
        "nlt", "tru",
    ];

    fn of_floats(name: &str) -> Option<Relation> {
        Self::NAMES.iter().position(|&known| known == name).map(|bits| Relation(bits as u8))
    }

    pub(in crate::exec) fn of_integers(name: &str) -> Option<Relation> {
        Self::of_floats(match name {
            "ne" => "lg",
            "t" => "tru",
            _ => name,
        })
    }

    pub(in crate::exec) fn holds<T: PartialOrd>(self, a: T, b: T) -> bool {
        let ordered = u8::from(a < b) | u8::from(a == b) << 1 | u8::from(a > b) << 2;
        self.0 & if ordered == 0 { 8 } else { ordered } != 0
    }
}

pub(super) fn operation(opcode: Opcode) -> Option<Operation> {
    let name = opcode.name();
    let rest = name.strip_prefix("v_cmp_").or_else(|| name.strip_prefix("v_cmpx_"))?;
    Some(match rest.split_once('_')? {
        // The bits are taken as they are, whatever the denormal mode.
        ("class", "f16") => each(|(a, mask): (u16, u32)| in_class(f16::from_bits(a), mask)),
        ("class", "f32") => each(|(a, mask): (u32, u32)| in_class(f32::from_bits(a), mask)),
        ("class", "f64") => each(|(a, mask): (u64, u32)| in_class(f64::from_bits(a), mask)),
        (relation, "f16") => compare::<f16>(Relation::of_floats(relation)?),
        (relation, "f32") => compare::<f32>(Relation::of_floats(relation)?),
        (relation, "f64") => compare::<f64>(Relation::of_floats(relation)?),
        (relation, "i16") => compare::<i16>(Relation::of_integers(relation)?),
        (relation, "u16") => compare::<u16>(Relation::of_integers(relation)?),
        (relation, "i32") => compare::<i32>(Relation::of_integers(relation)?),
        (relation, "u32") => compare::<u32>(Relation::of_integers(relation)?),
        (relation, "i64") => compare::<i64>(Relation::of_integers(relation)?),
        (relation, "u64") => compare::<u64>(Relation::of_integers(relation)?),
        _ => return None,
    })
}

fn compare<T: Input + PartialOrd>(relation: Relation) -> Operation {
    each(move |(a, b): (T, T)| relation.holds(a, b))
}

fn in_class<F: Float>(x: F, mask: u32) -> bool {
    mask >> special::class(x) & 1 != 0
}
