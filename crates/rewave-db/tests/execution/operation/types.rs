//! The types of operands and results, and their values as they lie in memory.

use std::fmt;

/// The bytes of a [slot](Type::slot_bytes). The bits beyond the type's hold junk.
pub(crate) type Value = Vec<u8>;

/// The width of a scalar type.
pub(crate) fn bits(ty: &str) -> u32 {
    match ty {
        "half" | "bfloat" => 16,
        "float" => 32,
        "double" => 64,
        _ => ty[1..].parse().unwrap_or_else(|_| panic!("`{ty}` is no type")),
    }
}

pub(crate) fn mask(bits: u32) -> u128 {
    u128::MAX >> (128 - bits)
}

/// An integer or a float, or a vector of them.
#[derive(Clone, PartialEq)]
pub(crate) struct Type {
    pub(crate) element: String,
    length: Option<u32>,
}

impl Type {
    pub(crate) fn parse(text: &str) -> Type {
        match text.trim_matches(['<', '>']).split_once(" x ") {
            Some((length, element)) => {
                Type { element: element.into(), length: Some(length.parse().unwrap()) }
            }
            None => Type { element: text.into(), length: None },
        }
    }

    pub(crate) fn is_float(&self) -> bool {
        !self.element.starts_with('i')
    }

    pub(crate) fn len(&self) -> u32 {
        self.length.unwrap_or(1)
    }

    pub(super) fn bits(&self) -> u32 {
        self.len() * bits(&self.element)
    }

    pub(crate) fn slot_bytes(&self) -> usize {
        16 * self.bits().div_ceil(128) as usize
    }

    pub(super) fn elements(&self, value: &[u8]) -> impl Iterator<Item = u128> {
        let width = bits(&self.element);
        (0..self.len()).map(move |index| {
            let start = (index * width) as usize;
            let end = value.len().min(start / 8 + 16);
            let mut window = [0; 16];
            window[..end - start / 8].copy_from_slice(&value[start / 8..end]);
            u128::from_le_bytes(window) >> (start % 8) & mask(width)
        })
    }

    pub(crate) fn set_element(&self, value: &mut [u8], index: u32, element: u128) {
        let width = bits(&self.element);
        for bit in 0..width {
            let at = (index * width + bit) as usize;
            value[at / 8] &= !(1 << (at % 8));
            value[at / 8] |= ((element >> bit) as u8 & 1) << (at % 8);
        }
    }

    /// Whether an instruction holds each element without a literal.
    pub(super) fn is_inline(&self, value: &[u8]) -> bool {
        self.elements(value).all(|element| {
            if !self.is_float() {
                return (-16..=64).contains(&crate::integers::signed(element, bits(&self.element)));
            }
            let size = crate::floats::value(&self.element, element).abs();
            element == 0 || [0.5, 1.0, 2.0, 4.0].contains(&size)
        })
    }

    /// Any NaN is as good as another.
    pub(super) fn are_equal(&self, a: &[u8], b: &[u8]) -> bool {
        let is_nan = |bits| self.is_float() && crate::floats::value(&self.element, bits).is_nan();
        self.elements(a).zip(self.elements(b)).all(|(a, b)| a == b || is_nan(a) && is_nan(b))
    }

    /// The value as IR writes it.
    pub(super) fn constant(&self, value: &[u8]) -> String {
        let mut elements = self.elements(value).map(|element| self.scalar_constant(element));
        if self.length.is_none() {
            return elements.next().unwrap();
        }
        let typed: Vec<_> = elements.map(|text| format!("{} {text}", self.element)).collect();
        format!("<{}>", typed.join(", "))
    }

    fn scalar_constant(&self, element: u128) -> String {
        match self.element.as_str() {
            "half" => format!("0xH{element:04X}"),
            "bfloat" => format!("0xR{element:04X}"),
            // It is written as a double, and a conversion would quieten a NaN.
            "float" if f32::from_bits(element as u32).is_nan() => {
                format!("0x{:016X}", element >> 31 << 63 | 0x7ff << 52 | (element & mask(23)) << 29)
            }
            "float" => format!("0x{:016X}", f64::from(f32::from_bits(element as u32)).to_bits()),
            "double" => format!("0x{element:016X}"),
            ty => crate::integers::signed(element, bits(ty)).to_string(),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.length {
            Some(length) => write!(f, "<{length} x {}>", self.element),
            None => f.write_str(&self.element),
        }
    }
}
