//! The C types of generated programs.

use std::fmt;
use std::rc::Rc;

#[derive(Clone, PartialEq)]
pub(super) enum Type {
    Bool,
    Int(Int),
    Float(u32),
    Vector(Rc<Type>, u32),
    Array(Rc<Type>, u32),
    /// A number for its name, and its fields.
    Struct(usize, Rc<[Type]>),
    /// To at least [`POINTEE_WORDS`] `u32`s that no other lane touches.
    Pointer,
}

pub(super) const POINTEE_WORDS: u32 = 4;
pub(super) const U32: Type = Type::int(32, false);

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Int {
    pub(super) bits: u32,
    pub(super) signed: bool,
}

impl Int {
    /// Otherwise a `_BitInt`.
    pub(super) fn is_standard(self) -> bool {
        self.bits >= 8 && self.bits.is_power_of_two()
    }

    pub(super) fn unsigned(self) -> Int {
        Int { signed: false, ..self }
    }

    /// The type in which its arithmetic wraps. Narrower ones would be promoted to `int`.
    pub(super) fn wrapping(self) -> Int {
        Int { bits: if self.is_standard() { self.bits.max(32) } else { self.bits }, signed: false }
    }
}

impl Type {
    pub(super) const fn int(bits: u32, signed: bool) -> Type {
        Type::Int(Int { bits, signed })
    }

    pub(super) fn is_scalar(&self) -> bool {
        matches!(self, Type::Bool | Type::Int(_) | Type::Float(_))
    }

    pub(super) fn declare(&self, name: &str) -> String {
        match self {
            Type::Array(element, length) => element.declare(&format!("{name}[{length}]")),
            _ => format!("{self} {name}"),
        }
    }

    /// How many scalars it holds.
    pub(super) fn leaves(&self) -> u32 {
        match self {
            Type::Vector(element, length) | Type::Array(element, length) => {
                element.leaves() * length
            }
            Type::Struct(_, fields) => fields.iter().map(Type::leaves).sum(),
            _ => 1,
        }
    }
}

impl fmt::Display for Int {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.is_standard(), self.signed) {
            (true, true) => write!(f, "i{}", self.bits),
            (true, false) => write!(f, "u{}", self.bits),
            (false, true) => write!(f, "I({})", self.bits),
            (false, false) => write!(f, "U({})", self.bits),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Type::Bool => f.write_str("_Bool"),
            Type::Int(int) => int.fmt(f),
            Type::Float(bits) => write!(f, "f{bits}"),
            Type::Vector(element, length) => write!(f, "V({element}, {length})"),
            Type::Array(element, length) => write!(f, "{element}[{length}]"),
            Type::Struct(number, _) => write!(f, "struct s{number}"),
            Type::Pointer => f.write_str("u32 *"),
        }
    }
}
