//! The SPIR-V back end: `spirv64` IR to Kernel-flavour SPIR-V, one symbol at a time.
//!
//! Each function or variable is lowered to a [`Fragment`], with ids, types and constants of its
//! own. It sees other symbols only through their [`Interface`]s. [`link`] then merges fragments
//! into a module in which each type and constant stands once.
//!
//! This crate is internal to rewave and has no stable API.

mod fragment;
mod graph;
mod link;
mod lower;
mod pointees;
mod registry;
mod stream;
mod text;

use std::fmt::Display;

use rewave_ir::Value;
use serde::{Deserialize, Serialize};

pub use self::{
    fragment::{Fragment, Interface},
    graph::cycles,
    link::link,
    lower::{
        function_interface, lower_function, lower_import, lower_variable, prototype_interface,
        variable_interface,
    },
    text::disassemble,
};

/// What the consumer of the module accepts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Environment {
    /// The 4 of SPIR-V 1.4.
    pub minor_version: u8,
    /// `SPV_INTEL_inline_assembly`
    pub inline_assembly: bool,
    /// `SPV_KHR_linkonce_odr`
    pub linkonce_odr: bool,
}

/// All that lowering may learn of the rest of the module.
pub trait ModuleFacts {
    /// `None` for an alias, and for a symbol whose type SPIR-V cannot express.
    fn interface(&self, name: &str) -> Option<&Interface>;

    /// Whether the module has a body for this function, which is then no built-in.
    fn defines(&self, name: &str) -> bool;

    /// Whether this function is marked `dontcall-error`.
    fn forbids_calls(&self, name: &str) -> bool;

    /// Called between blocks. Unwinds if the result is no longer wanted.
    fn poll_cancelled(&self);
}

/// Why a symbol cannot be lowered.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Error {
    pub message: String,
    at: Option<u32>,
}

impl Error {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), at: None }
    }

    /// The instruction that it is about; without one, the symbol as a whole.
    pub fn at(&self) -> Option<Value> {
        self.at.map(|number| Value::from_raw(number.into()))
    }

    fn placed(self, value: Value) -> Self {
        Self { at: Some(value.into_raw().into_u32()), ..self }
    }
}

pub type Result<T> = std::result::Result<T, Error>;

fn inexpressible<T>(construct: impl Display) -> Result<T> {
    Err(Error::new(format!("SPIR-V cannot express {construct}")))
}

fn unsupported<T>(construct: impl Display) -> Result<T> {
    Err(Error::new(format!("{construct} is not supported in SPIR-V output")))
}

fn index<T>(id: la_arena::Idx<T>) -> usize {
    id.into_raw().into_u32() as usize
}
