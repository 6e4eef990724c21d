//! The parser: one top-level item at a time.
//!
//! `parser.rs` has its state and `cursor.rs` moves through tokens. The files above them each read one
//! part of the grammar, and `items.rs` and `directives.rs` are the ways in.

mod annotations;
mod attributes;
mod calls;
mod constants;
mod cursor;
mod directives;
pub(crate) mod floats;
mod function;
mod initializer;
mod instructions;
mod items;
mod locals;
mod memory;
mod metadata;
mod names;
pub(crate) mod numbers;
mod parsed;
mod parser;
mod scope;
mod spellings;
mod symbol;
mod tuples;
mod types;

use self::parser::{Parser, Result};
pub use self::{
    directives::{
        check_item, parse_attribute_group, parse_module_flags, parse_named_metadata, parse_setting,
        parse_triple,
    },
    items::{parse_declaration, parse_function, parse_prototype, parse_variable},
    parsed::{Lookup, Parsed, Positions, Reference},
    scope::ModuleScope,
};
