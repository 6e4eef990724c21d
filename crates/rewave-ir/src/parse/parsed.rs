//! What parsing an item gives.

use rewave_graph::Id;
use smol_str::SmolStr;

use crate::{Error, Value};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parsed<T> {
    /// `None` if errors leave nothing to rely on.
    pub value: Option<T>,
    pub errors: Box<[Error]>,
    /// The other symbols that the item names. The parser does not look them up.
    pub references: Box<[Reference]>,
}

/// The first mention of a symbol in an item.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reference {
    pub name: SmolStr,
    pub address_space: u32,
    pub offset: u32,
}

/// What a module has under a symbol's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Lookup {
    Undefined,
    Broken,
    Found { address_space: u32 },
}

impl Reference {
    pub fn check(&self, found: Lookup) -> Option<Error> {
        let Self { name, address_space: used, offset } = self;
        let message = match found {
            Lookup::Undefined => format!("`@{name}` is neither defined nor declared"),
            Lookup::Broken => format!("`@{name}` cannot be used, as its definition has errors"),
            Lookup::Found { address_space } if address_space == *used => return None,
            Lookup::Found { address_space } => {
                format!("`@{name}` is in address space {address_space}, not {used}")
            }
        };
        Some(Error::new(*offset, message))
    }
}

/// Where a function's parts are in its text. Names and debug information can be read from there.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Positions {
    /// The offset of the function's name.
    pub name: u32,
    pub(super) values: Vec<u32>,
    /// For a kernel, what its parameters are called, since the runtime is told.
    pub parameter_names: Vec<Option<SmolStr>>,
    /// The id of each instruction's `!dbg` node, in the order of the text.
    pub debug_locations: Vec<(Value, u32)>,
    /// The offsets of debug records and `llvm.dbg.*` calls.
    pub debug_records: Vec<u32>,
}

impl Positions {
    /// The offset of a value's definition, or of a constant's first use.
    pub fn of(&self, value: Value) -> u32 {
        self.values[value.index()]
    }
}
