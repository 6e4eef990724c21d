//! What one symbol may know of another.

use crate::{CalleeTraits, UnusedInputs, address_space};

keyword_enum! {
    #[derive(Default)]
    Linkage {
        #[default]
        External = "external",
        Private = "private",
        Internal = "internal",
        AvailableExternally = "available_externally",
        LinkOnce = "linkonce",
        LinkOnceOdr = "linkonce_odr",
        Weak = "weak",
        WeakOdr = "weak_odr",
        Common = "common",
        Appending = "appending",
        ExternWeak = "extern_weak",
    }
}

impl Linkage {
    pub fn is_local(self) -> bool {
        matches!(self, Self::Private | Self::Internal)
    }

    pub fn is_weak(self) -> bool {
        use Linkage::*;
        matches!(self, LinkOnce | LinkOnceOdr | Weak | WeakOdr | Common | ExternWeak)
    }
}

keyword_enum! {
    #[derive(Default)]
    Visibility {
        #[default]
        Default = "default",
        Hidden = "hidden",
        Protected = "protected",
    }
}

/// All that code may depend on in a symbol that it names. For an alias, linkage and visibility are
/// its own and the rest is its target's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SymbolFacts {
    pub linkage: Linkage,
    pub visibility: Visibility,
    pub dso_local: bool,
    /// Whether this module emits it.
    pub defined: bool,
    pub kind: SymbolKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SymbolKind {
    Function { kernel: bool, unused_inputs: UnusedInputs, traits: CalleeTraits },
    Variable(VariableFacts),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct VariableFacts {
    pub address_space: u32,
    pub size: u64,
    pub align: u32,
    pub constant: bool,
}

impl VariableFacts {
    pub fn is_lds(&self) -> bool {
        self.address_space == address_space::LDS
    }

    /// Whether the launch decides its size.
    pub fn is_dynamic_lds(&self) -> bool {
        self.is_lds() && self.size == 0
    }
}

impl SymbolFacts {
    /// Whether the loader may bind the name elsewhere, so that its address comes from the GOT.
    pub fn is_preemptible(&self) -> bool {
        let bound_here =
            self.visibility != Visibility::Default && self.linkage != Linkage::ExternWeak;
        !(self.dso_local || self.linkage.is_local() || bound_here)
    }

    pub fn variable(&self) -> Option<&VariableFacts> {
        match &self.kind {
            SymbolKind::Variable(variable) => Some(variable),
            SymbolKind::Function { .. } => None,
        }
    }

    pub fn traits(&self) -> CalleeTraits {
        match self.kind {
            SymbolKind::Function { traits, .. } => traits,
            SymbolKind::Variable(_) => CalleeTraits::empty(),
        }
    }

    pub fn is_function(&self) -> bool {
        matches!(self.kind, SymbolKind::Function { .. })
    }

    pub fn is_kernel(&self) -> bool {
        matches!(self.kind, SymbolKind::Function { kernel: true, .. })
    }
}
