//! The types of a program's values, and their constants.

use std::fmt;
use std::rc::Rc;

use fastrand::Rng;

use crate::fuzz::program::comma_separated;

#[derive(Clone, PartialEq)]
pub(super) enum Type {
    Int(u32),
    Float(Format),
    /// Into this address space, at the start of bytes that the lane has to itself.
    Pointer(u32),
    Vector(Rc<Type>, u32),
    Array(Rc<Type>, u32),
    Struct(Rc<[Type]>),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Format {
    Half,
    Bfloat,
    Float,
    Double,
}

pub(super) const I1: Type = Type::Int(1);
pub(super) const I32: Type = Type::Int(32);

impl Format {
    /// The bits of its exponent and of its fraction.
    pub(super) fn fields(self) -> (u32, u32) {
        match self {
            Format::Half => (5, 10),
            Format::Bfloat => (8, 7),
            Format::Float => (8, 23),
            Format::Double => (11, 52),
        }
    }

    pub(super) fn power_of_two(self, exponent: i32) -> u128 {
        let (exponent_bits, fraction_bits) = self.fields();
        let bias = (1 << (exponent_bits - 1)) - 1;
        ((bias + exponent).min(2 * bias + 1) as u128) << fraction_bits
    }

    /// Never a NaN.
    fn any(self, rng: &mut Rng) -> u128 {
        let (exponent_bits, fraction_bits) = self.fields();
        let fraction = rng.u128(..1 << fraction_bits);
        let infinity = self.power_of_two(1 << exponent_bits);
        let size = match rng.u32(..12) {
            0..4 => self.power_of_two(rng.i32(-1..=2)),
            4 => rng.choice([0, 0, infinity, infinity - 1, fraction]).unwrap(),
            5 => rng.u128(..infinity),
            6..9 => self.power_of_two(rng.i32(0..8)) | rng.u128(..8) << (fraction_bits - 3),
            _ => self.power_of_two(rng.i32(-8..12)) | fraction,
        };
        size | u128::from(rng.u32(..3) == 0) << (exponent_bits + fraction_bits)
    }
}

impl Type {
    /// Itself, if it is no vector.
    pub(super) fn element(&self) -> &Type {
        if let Type::Vector(element, _) = self { element } else { self }
    }

    /// A vector of its length, if it is one.
    pub(super) fn with_element(&self, element: Type) -> Type {
        if let Type::Vector(_, length) = self {
            Type::Vector(element.into(), *length)
        } else {
            element
        }
    }

    pub(super) fn length(&self) -> u32 {
        if let Type::Vector(_, length) = self { *length } else { 1 }
    }

    pub(super) fn is_int(&self) -> bool {
        matches!(self.element(), Type::Int(_))
    }

    pub(super) fn is_float(&self) -> bool {
        matches!(self.element(), Type::Float(_))
    }

    /// An integer or a float, or a vector of them.
    pub(super) fn is_number(&self) -> bool {
        self.is_int() || self.is_float()
    }

    /// Of an element of a number.
    pub(super) fn width(&self) -> u32 {
        match self.element() {
            Type::Int(bits) => *bits,
            Type::Float(format) => 1 + format.fields().0 + format.fields().1,
            _ => unreachable!("only numbers have a width"),
        }
    }

    pub(super) fn bits(&self) -> u32 {
        self.length() * self.width()
    }

    /// Integers of the same size.
    pub(super) fn as_int(&self) -> Type {
        self.with_element(Type::Int(self.width()))
    }

    pub(super) fn members(&self) -> Vec<Type> {
        match self {
            Type::Array(element, length) => vec![Type::clone(element); *length as usize],
            Type::Struct(fields) => fields.to_vec(),
            _ => Vec::new(),
        }
    }

    /// About how many registers it takes.
    pub(super) fn dwords(&self) -> u32 {
        match self {
            Type::Pointer(_) => 2,
            _ if self.is_number() => self.length() * self.width().div_ceil(32),
            _ => self.members().iter().map(Type::dwords).sum(),
        }
    }

    /// A number with these bits in each element.
    pub(super) fn splat(&self, bits: i128) -> String {
        self.constant_of(&vec![bits; self.length() as usize])
    }

    pub(super) fn constant_of(&self, elements: &[i128]) -> String {
        let bits = elements[0];
        match self {
            Type::Int(width @ ..128) => (bits << (128 - width) >> (128 - width)).to_string(),
            Type::Int(_) => bits.to_string(),
            Type::Float(Format::Half) => format!("0xH{bits:04X}"),
            Type::Float(Format::Bfloat) => format!("0xR{bits:04X}"),
            Type::Float(Format::Float) => {
                format!("0x{:016X}", f64::from(f32::from_bits(bits as u32)).to_bits())
            }
            Type::Float(Format::Double) => format!("0x{bits:016X}"),
            _ => {
                let element = self.element();
                let typed = elements.iter().map(|&it| format!("{element} {}", element.splat(it)));
                format!("<{}>", comma_separated(typed))
            }
        }
    }

    /// The bits of an element of a number: inline constants, edges, masks and any others.
    pub(super) fn any_element(&self, rng: &mut Rng) -> i128 {
        if let Type::Float(format) = self.element() {
            return format.any(rng) as i128;
        }
        let power = 1i128 << rng.u32(..self.width().min(128));
        let top = 1i128 << (self.width().min(128) - 1);
        match rng.u32(..10) {
            0..3 => rng.i128(-16..=64),
            3 => rng.choice([0, 1, -1, top, !top]).unwrap(),
            4 => rng.choice([power, power.wrapping_sub(1), power.wrapping_neg()]).unwrap(),
            5 => i128::from_le_bytes([(); 16].map(|()| if rng.bool() { 0xff } else { 0 })),
            6 => rng.i128(..) % power,
            _ => rng.i128(..),
        }
    }

    pub(super) fn any_constant(&self, rng: &mut Rng) -> String {
        if self.is_number() {
            let count = if rng.bool() { 1 } else { self.length() };
            let elements: Vec<_> = (0..count).map(|_| self.any_element(rng)).collect();
            return if count == 1 { self.splat(elements[0]) } else { self.constant_of(&elements) };
        }
        let members = self.members().into_iter().map(|ty| format!("{ty} {}", ty.any_constant(rng)));
        self.aggregate_of(members.collect())
    }

    /// From constants with their types.
    pub(super) fn aggregate_of(&self, members: Vec<String>) -> String {
        let members = members.join(", ");
        if let Type::Array(..) = self { format!("[{members}]") } else { format!("{{{members}}}") }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Type::Int(bits) => write!(f, "i{bits}"),
            Type::Float(Format::Half) => f.write_str("half"),
            Type::Float(Format::Bfloat) => f.write_str("bfloat"),
            Type::Float(Format::Float) => f.write_str("float"),
            Type::Float(Format::Double) => f.write_str("double"),
            Type::Pointer(space) => write!(f, "ptr addrspace({space})"),
            Type::Vector(element, length) => write!(f, "<{length} x {element}>"),
            Type::Array(element, length) => write!(f, "[{length} x {element}]"),
            Type::Struct(fields) => {
                write!(f, "{{{}}}", comma_separated(fields.iter().map(Type::to_string)))
            }
        }
    }
}
