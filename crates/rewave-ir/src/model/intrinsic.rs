//! Intrinsics. The parser resolves each name here, and later code matches on the result. A name is
//! read again to print it, to tell its architecture, and to find an instruction that is named after it.

mod facts;
mod families;
mod operations;
pub(crate) mod signature;
mod table;

use std::sync::Arc;

use self::{
    facts::{Facts, UNCHECKED, opaque},
    signature::{Position, mangled_type},
};
pub use self::{
    facts::{MemoryEffect, Role},
    families::{
        BufferAtomic, BufferIntrinsic, BufferOperation, Family, MatrixProduct, NarrowConversion,
    },
    operations::Reduction,
    table::{Amdgcn, Generic},
};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Intrinsic {
    Generic(Generic),
    Amdgcn(Amdgcn),
    /// With its name.
    Family(Family, Arc<str>),
    /// One that is in no table, with its name. It may do anything, and the back ends refuse it.
    Unknown(Arc<str>),
}

impl Intrinsic {
    /// Takes what follows `llvm.`, with or without the suffixes that spell overloaded types.
    pub(crate) fn resolve(mut name: &str) -> Self {
        loop {
            // A listed name may end in what looks like a type, as `amdgcn.mul.i24` does.
            let listed = match name.strip_prefix("amdgcn.") {
                Some(rest) => Amdgcn::from_name(rest).map(Self::Amdgcn),
                None => Generic::from_name(name).map(Self::Generic),
            };
            if let Some(intrinsic) = listed {
                return intrinsic;
            }
            let Some(shorter) = strip_type_suffix(name) else { break };
            name = shorter;
        }
        match name.strip_prefix("amdgcn.").and_then(Family::from_name) {
            Some(family) => Self::Family(family, name.into()),
            None => Self::Unknown(name.into()),
        }
    }

    /// Without `llvm.` and without type suffixes: `fma`, `amdgcn.workitem.id.x`.
    pub fn name(&self) -> &str {
        match self {
            Self::Generic(generic) => generic.name(),
            Self::Amdgcn(amdgcn) => amdgcn.name(),
            Self::Family(_, name) | Self::Unknown(name) => name,
        }
    }

    /// The first word of a name that is some GPU's own, such as `amdgcn`.
    pub fn architecture(&self) -> Option<&str> {
        let (first, _) = self.name().split_once('.')?;
        matches!(first, "amdgcn" | "r600" | "nvvm").then_some(first)
    }

    pub fn role(&self) -> Role {
        self.facts().role
    }

    pub fn memory_effect(&self) -> MemoryEffect {
        self.facts().effect
    }

    /// The result and then the arguments. `None` if the back ends check them for themselves.
    pub(crate) fn signature(&self) -> Option<&'static [Position]> {
        self.facts().signature()
    }

    fn facts(&self) -> &'static Facts {
        static UNKNOWN: Facts = opaque(UNCHECKED);
        match self {
            Self::Generic(generic) => generic.facts(),
            Self::Amdgcn(amdgcn) => amdgcn.facts(),
            Self::Family(family, _) => family.facts(),
            Self::Unknown(_) => &UNKNOWN,
        }
    }
}

impl From<Generic> for Intrinsic {
    fn from(generic: Generic) -> Self {
        Self::Generic(generic)
    }
}

impl From<Amdgcn> for Intrinsic {
    fn from(amdgcn: Amdgcn) -> Self {
        Self::Amdgcn(amdgcn)
    }
}

/// A name without its last word, if that spells an overloaded type.
fn strip_type_suffix(name: &str) -> Option<&str> {
    /// In these families a scalar type at the end is part of the name, unless a vector precedes it.
    const TYPED_FAMILIES: [&str; 6] = ["mfma.", "smfmac.", "wmma.", "swmmac.", "cvt.", "fdot2."];
    let (base, suffix) = name.rsplit_once('.')?;
    let is_suffix = match mangled_type(suffix) {
        Some((None, _)) if let Some(rest) = name.strip_prefix("amdgcn.") => {
            !TYPED_FAMILIES.iter().any(|family| rest.starts_with(family))
                || base.split('.').any(|part| matches!(mangled_type(part), Some((Some(_), _))))
        }
        Some(_) => true,
        None => suffix.starts_with("sl_"),
    };
    is_suffix.then_some(base)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_resolve() {
        let names = [
            "fma.v4f32",
            "memcpy.p0.p5.i64",
            "experimental.stepvector.v4i32",
            "amdgcn.workitem.id.x",
            "amdgcn.mul.i24.i32",
            "amdgcn.global.atomic.fmin.f64.p1.f64",
            "amdgcn.mfma.i32.32x32x16.i8",
            "amdgcn.wmma.f32.16x16x16.f16.v8f32.v16f16",
            "amdgcn.wmma.i32.16x16x16.iu8.v4i32.i32",
            "amdgcn.cvt.scalef32.pk.f32.fp4",
            "amdgcn.ds.read.tr16.b64.v4i16",
            "amdgcn.struct.ptr.buffer.atomic.smin.i32",
            "amdgcn.raw.buffer.load.format.v4f32",
        ];
        let resolved = names.map(|name| format!("{:?}\n", Intrinsic::resolve(name))).concat();
        insta::assert_snapshot!(resolved);
    }

    #[test]
    fn every_row_resolves_to_itself_and_has_a_well_formed_signature() {
        let generic = Generic::ALL.iter().map(|&row| Intrinsic::from(row));
        for intrinsic in generic.chain(Amdgcn::ALL.iter().map(|&row| row.into())) {
            assert_eq!(Intrinsic::resolve(intrinsic.name()), intrinsic);
            assert!(intrinsic.signature().is_none_or(|positions| !positions.is_empty()));
        }
    }
}
