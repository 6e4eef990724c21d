//! LLVM IR, one symbol at a time.
//!
//! [`split`] cuts a module's text into items without parsing them. Each item is then parsed on its
//! own, and sees the rest of the module only through a [`ModuleScope`]. Parsing never panics and
//! never stops at the first error. A [`Function`] that comes out of it has been verified.
//! A [`Rewriter`] makes a changed copy of one, which [`verify`] checks.
//!
//! This crate is internal to rewave and has no stable API.

pub mod debug;
mod error;
pub mod hints;
mod lexer;
pub mod limits;
pub mod meaning;
pub mod mentions;
mod model;
mod module;
mod offsets;
pub mod own_lines;
mod parse;
pub mod partition;
mod print;
mod rewrite;
pub mod slice;
pub mod split;
mod verify;

pub use self::{
    error::Error,
    model::*,
    module::Module,
    offsets::Offsets,
    parse::{
        Lookup, ModuleScope, Parsed, Positions, Reference, check_item, parse_attribute_group,
        parse_declaration, parse_function, parse_module_flags, parse_named_metadata,
        parse_prototype, parse_setting, parse_triple, parse_variable,
    },
    rewrite::{Builder, Rewriter, Rewritten},
    verify::verify,
};
