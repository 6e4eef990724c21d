//! What lowering makes of one symbol.

use rewave_ir::Value;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use crate::{id::Id, registry::Entry, stream::Stream};

/// A symbol's type, which is all that its users depend on. A function's body decides what its
/// pointers point to, but most edits leave that as it was.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Interface {
    pub(crate) entries: Box<[Entry]>,
    /// A function type, or the pointer type of a variable.
    pub(crate) ty: Id,
    pub(crate) is_kernel: bool,
}

/// A function or variable in SPIR-V, with ids of its own.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fragment {
    pub(crate) name: SmolStr,
    pub(crate) kind: Kind,
    pub(crate) entries: Box<[Entry]>,
    /// The symbol's own entry.
    pub(crate) id: Id,
    pub(crate) local_ids: u32,
    /// The symbols that it names, each with the value that first does.
    pub(crate) uses: Box<[(SmolStr, u32)]>,
    /// Beyond those that its entries need.
    pub(crate) capabilities: Box<[u32]>,
    /// Whether it has a floating-point operation that must not be fused with another.
    pub(crate) forbids_contraction: bool,
    pub(crate) is_linkonce_odr: bool,
    pub(crate) execution_modes: Stream,
    pub(crate) decorations: Stream,
    pub(crate) code: Stream,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Kind {
    Variable,
    /// A function with no body.
    Import,
    Function,
    Kernel,
}

impl Fragment {
    /// The symbols that it names, built-ins aside, each with the value that first does.
    pub fn uses(&self) -> impl Iterator<Item = (&SmolStr, Value)> {
        self.uses.iter().map(|(name, value)| (name, Value::from_raw((*value).into())))
    }

    pub fn is_variable(&self) -> bool {
        self.kind == Kind::Variable
    }
}
