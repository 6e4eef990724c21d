//! The `llvm.amdgcn` intrinsics whose names are made by a rule, and are read by it.

use super::facts::{Facts, UNCHECKED, no_write, opaque, writes};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Family {
    /// The rest of its name gives its shape and types, as its instruction's does.
    MatrixProduct(MatrixProduct),
    NarrowFloat(NarrowConversion),
    /// `ds.read.tr16.b64` reads 64 bits for each lane, and exchanges elements of 16.
    TransposingRead {
        element_bits: u8,
        bits: u8,
    },
    Buffer(BufferIntrinsic),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MatrixProduct {
    Mfma,
    ScaledMfma,
    SparseMfma,
    /// Dense or sparse.
    Wmma,
}

/// A conversion to or from 8- or 4-bit floats, which lie in a field of a dword.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NarrowConversion {
    /// Whether the narrow floats are the result rather than the source.
    pub narrows: bool,
    pub field_bits: u8,
    pub is_scaled: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BufferIntrinsic {
    /// A `struct` buffer takes an index before its offsets, and a `raw` one does not.
    pub is_indexed: bool,
    /// Whether the resource is a `ptr addrspace(8)` rather than four dwords.
    pub takes_pointer: bool,
    pub operation: BufferOperation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BufferOperation {
    Load,
    Store,
    LoadToLds { is_async: bool },
    Atomic(BufferAtomic),
}

keyword_enum! {
    BufferAtomic {
        Swap = "swap", CompareSwap = "cmpswap", Add = "add", Sub = "sub", Inc = "inc", Dec = "dec",
        SMin = "smin", UMin = "umin", SMax = "smax", UMax = "umax",
        And = "and", Or = "or", Xor = "xor", FAdd = "fadd", FMin = "fmin", FMax = "fmax",
    }
}

impl Family {
    /// Takes what follows `amdgcn.`.
    pub(super) fn from_name(name: &str) -> Option<Self> {
        let (first, rest) = name.split_once('.')?;
        Some(match first {
            "mfma" if rest.starts_with("scale.") => Self::MatrixProduct(MatrixProduct::ScaledMfma),
            "mfma" => Self::MatrixProduct(MatrixProduct::Mfma),
            "smfmac" => Self::MatrixProduct(MatrixProduct::SparseMfma),
            "wmma" | "swmmac" => Self::MatrixProduct(MatrixProduct::Wmma),
            "cvt" => Self::NarrowFloat(narrow_conversion(rest)?),
            "ds" => {
                let (element_bits, bits) = rest.strip_prefix("read.tr")?.split_once(".b")?;
                let element_bits = element_bits.parse().ok()?;
                Self::TransposingRead { element_bits, bits: bits.parse().ok()? }
            }
            "raw" | "struct" => Self::Buffer(buffer_intrinsic(first == "struct", rest)?),
            _ => return None,
        })
    }

    pub(super) fn facts(self) -> &'static Facts {
        use BufferOperation::*;
        static PURE: Facts = no_write(UNCHECKED);
        static OPAQUE: Facts = opaque(UNCHECKED);
        static TO_LDS: Facts = writes(1, UNCHECKED);
        static RAW_LOADS: [Facts; 2] =
            [no_write("? v4i32 i32 i32 !i32"), no_write("? p8 i32 i32 !i32")];
        static RAW_STORES: [Facts; 2] =
            [opaque("- ? v4i32 i32 i32 !i32"), opaque("- ? p8 i32 i32 !i32")];
        let Self::Buffer(buffer) = self else { return &PURE };
        match buffer.operation {
            Load if buffer.is_indexed => &PURE,
            Load => &RAW_LOADS[usize::from(buffer.takes_pointer)],
            Store if !buffer.is_indexed => &RAW_STORES[usize::from(buffer.takes_pointer)],
            Store | Atomic(_) => &OPAQUE,
            LoadToLds { .. } => &TO_LDS,
        }
    }
}

/// Reads `scalef32.pk.fp8.f32` and the like.
fn narrow_conversion(name: &str) -> Option<NarrowConversion> {
    let scaled = name.strip_prefix("scalef32.");
    let is_scaled = scaled.is_some();
    let words: Vec<_> = scaled.unwrap_or(name).split('.').collect();
    let (count, to, from) = match words[..] {
        ["pk", to, from] => (2, to, from),
        ["sr", to, from] if !is_scaled => (1, to, from),
        [to, from] => (1, to, from),
        _ => return None,
    };
    let bits = |ty| match ty {
        "fp8" | "bf8" => Some(8 * count),
        "fp4" => Some(4 * count),
        _ => None,
    };
    match (bits(to), bits(from)) {
        (Some(field_bits), None) => Some(NarrowConversion { narrows: true, field_bits, is_scaled }),
        (None, Some(field_bits)) => {
            Some(NarrowConversion { narrows: false, field_bits, is_scaled })
        }
        _ => None,
    }
}

/// Reads `ptr.buffer.atomic.add` and the like.
fn buffer_intrinsic(is_indexed: bool, name: &str) -> Option<BufferIntrinsic> {
    let after_pointer = name.strip_prefix("ptr.");
    let operation = match after_pointer.unwrap_or(name).strip_prefix("buffer.")? {
        "load" => BufferOperation::Load,
        "store" => BufferOperation::Store,
        "load.lds" => BufferOperation::LoadToLds { is_async: false },
        "load.async.lds" => BufferOperation::LoadToLds { is_async: true },
        other => {
            BufferOperation::Atomic(BufferAtomic::from_keyword(other.strip_prefix("atomic.")?)?)
        }
    };
    Some(BufferIntrinsic { is_indexed, takes_pointer: after_pointer.is_some(), operation })
}
