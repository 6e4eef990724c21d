//! The SPIR-V back end: `spirv64` IR to Kernel-flavour SPIR-V, one symbol at a time.
//!
//! Each function or variable is lowered to a [`Fragment`], with ids, types and constants of its
//! own. It sees other symbols only through their [`Interface`]s. [`link`] then merges fragments
//! into a module in which each type and constant stands once.
//!
//! This crate is internal to rewave and has no stable API.

mod environment;
mod error;
mod fragment;
mod graph;
mod id;
mod link;
mod lower;
mod pointees;
mod registry;
mod stream;
mod text;

use self::error::{inexpressible, unsupported};
pub use self::{
    environment::{Environment, ModuleFacts},
    error::{Error, Result},
    fragment::{Fragment, Interface},
    graph::cycles,
    link::link,
    lower::{
        function_interface, lower_function, lower_import, lower_variable, prototype_interface,
        variable_interface,
    },
    text::disassemble,
};
