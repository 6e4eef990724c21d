//! Typed numbers as launch files spell them, and their bytes.

use std::fmt;

use half::{bf16, f16};
use rustc_apfloat::ieee::{BFloat, Double};
use rustc_apfloat::{Float as _, FloatConvert};
use serde::de::{self, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::float::{Float, fp8};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ElementType {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F16,
    F32,
    F64,
    BF16,
    /// OCP's 8-bit floats, as gfx950 and RDNA 4 have them.
    F8E4M3FN,
    F8E5M2,
    /// gfx942's.
    F8E4M3FNUZ,
    F8E5M2FNUZ,
}

impl ElementType {
    pub fn size(self) -> usize {
        use ElementType::*;
        match self {
            I8 | U8 | F8E4M3FN | F8E5M2 | F8E4M3FNUZ | F8E5M2FNUZ => 1,
            I16 | U16 | F16 | BF16 => 2,
            I32 | U32 | F32 => 4,
            I64 | U64 | F64 => 8,
        }
    }

    pub(crate) fn is_float(self) -> bool {
        matches!(self.decode(0), Number::Float(_))
    }

    /// The bits of a number, if the type can hold it. Floats are rounded.
    pub(crate) fn encode(self, number: Number) -> Option<u64> {
        // A format without infinities would make a NaN of what is too large.
        let byte = |format: fp8::Format| {
            let byte = format.nearest(number.as_float());
            (format.decode(byte).is_nan() == number.as_float().is_nan()).then_some(byte.into())
        };
        match self {
            Self::F8E4M3FN => byte(fp8::OCP_FP8),
            Self::F8E5M2 => byte(fp8::OCP_BF8),
            Self::F8E4M3FNUZ => byte(fp8::FP8),
            Self::F8E5M2FNUZ => byte(fp8::BF8),
            Self::BF16 => {
                let exact = Double::from_bits(number.as_float().to_bits().into());
                let rounded: BFloat = exact.convert(&mut false).value;
                Some(rounded.to_bits() as u64)
            }
            Self::F16 => Some(f16::nearest(number.as_float()).bits()),
            Self::F32 => Some(f32::nearest(number.as_float()).bits()),
            Self::F64 => Some(number.as_float().to_bits()),
            _ => {
                let integer = number.as_integer()?;
                (self.decode(integer as u64) == Number::Integer(integer)).then_some(integer as u64)
            }
        }
    }

    pub(crate) fn decode(self, bits: u64) -> Number {
        use ElementType::*;
        let unused = 64 - 8 * self.size();
        match self {
            I8 | I16 | I32 | I64 => Number::Integer(((bits << unused) as i64 >> unused).into()),
            U8 | U16 | U32 | U64 => Number::Integer((bits << unused >> unused).into()),
            F16 => Number::Float(f16::with_bits(bits).widen()),
            F32 => Number::Float(f32::with_bits(bits).widen()),
            F64 => Number::Float(f64::from_bits(bits)),
            BF16 => Number::Float(bf16::from_bits(bits as u16).into()),
            F8E4M3FN => Number::Float(fp8::OCP_FP8.decode(bits as u8).into()),
            F8E5M2 => Number::Float(fp8::OCP_BF8.decode(bits as u8).into()),
            F8E4M3FNUZ => Number::Float(fp8::FP8.decode(bits as u8).into()),
            F8E5M2FNUZ => Number::Float(fp8::BF8.decode(bits as u8).into()),
        }
    }
}

impl fmt::Display for ElementType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// Little-endian values of one type. Serializes as a list of numbers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Elements {
    pub ty: ElementType,
    pub bytes: Vec<u8>,
}

impl Elements {
    pub(crate) fn encode(ty: ElementType, numbers: &[Number]) -> Result<Self, String> {
        let mut bytes = Vec::with_capacity(numbers.len() * ty.size());
        for &number in numbers {
            let bits = ty.encode(number).ok_or_else(|| format!("{number} does not fit {ty}"))?;
            bytes.extend_from_slice(&bits.to_le_bytes()[..ty.size()]);
        }
        Ok(Elements { ty, bytes })
    }

    /// Each element's bits, when the bytes are viewed as `ty`.
    pub(crate) fn bits_as(&self, ty: ElementType) -> impl ExactSizeIterator<Item = u64> {
        self.bytes.chunks_exact(ty.size()).map(crate::bytes::little_endian)
    }

    fn numbers(&self) -> impl Iterator<Item = Number> {
        self.bits_as(self.ty).map(|bits| self.ty.decode(bits))
    }

    /// Each element as text, with no more digits than its type needs.
    pub fn spelled(&self) -> impl Iterator<Item = String> {
        self.numbers().map(|number| match number {
            Number::Float(x) if self.ty != ElementType::F64 && x.is_finite() => {
                format!("{:?}", x as f32)
            }
            _ => number.to_string(),
        })
    }
}

impl Serialize for Elements {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.numbers())
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Number {
    Integer(i128),
    Float(f64),
}

impl Number {
    pub(crate) fn as_float(self) -> f64 {
        match self {
            Number::Integer(integer) => integer as f64,
            Number::Float(float) => float,
        }
    }

    /// A float counts only while it is too small to have been rounded.
    pub(crate) fn as_integer(self) -> Option<i128> {
        match self {
            Number::Integer(integer) => Some(integer),
            Number::Float(x) => (x.fract() == 0.0 && x.abs() < 2f64.powi(53)).then_some(x as i128),
        }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Number::Integer(integer) => write!(f, "{integer}"),
            Number::Float(float) if float.is_nan() => f.write_str("nan"),
            Number::Float(float) => write!(f, "{float:?}"),
        }
    }
}

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            Number::Integer(integer) => serializer.serialize_i128(integer),
            Number::Float(float) if float.is_finite() => serializer.serialize_f64(float),
            Number::Float(_) => serializer.collect_str(self),
        }
    }
}

impl<'de> Deserialize<'de> for Number {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match OneOrMany::deserialize(deserializer)? {
            OneOrMany::One(number) => Ok(number),
            OneOrMany::Many(_) => Err(de::Error::custom("expected a number; lists are flat")),
        }
    }
}

pub(super) enum OneOrMany {
    One(Number),
    Many(Vec<Number>),
}

impl OneOrMany {
    pub(super) fn as_slice(&self) -> &[Number] {
        match self {
            OneOrMany::One(number) => std::slice::from_ref(number),
            OneOrMany::Many(numbers) => numbers,
        }
    }
}

impl<'de> Deserialize<'de> for OneOrMany {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(NumbersVisitor)
    }
}

struct NumbersVisitor;

impl<'de> Visitor<'de> for NumbersVisitor {
    type Value = OneOrMany;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(r#"a number, "nan", "inf" or "-inf""#)
    }

    fn visit_i64<E>(self, value: i64) -> Result<OneOrMany, E> {
        Ok(OneOrMany::One(Number::Integer(value.into())))
    }

    fn visit_u64<E>(self, value: u64) -> Result<OneOrMany, E> {
        Ok(OneOrMany::One(Number::Integer(value.into())))
    }

    fn visit_f64<E>(self, value: f64) -> Result<OneOrMany, E> {
        Ok(OneOrMany::One(Number::Float(value)))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<OneOrMany, E> {
        match text {
            "nan" => self.visit_f64(f64::NAN),
            "inf" => self.visit_f64(f64::INFINITY),
            "-inf" => self.visit_f64(f64::NEG_INFINITY),
            _ => Err(E::invalid_value(de::Unexpected::Str(text), &self)),
        }
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<OneOrMany, A::Error> {
        Vec::deserialize(de::value::SeqAccessDeserializer::new(list)).map(OneOrMany::Many)
    }
}
