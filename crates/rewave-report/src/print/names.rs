//! Symbols, as people read and type them.

// Each module uses only those above it.
mod brackets;
mod demangle;

mod contrast;
mod short;

mod labels;
mod sentences;
mod typed;

pub use self::{
    demangle::{printable, readable},
    labels::{Labels, distinct},
    sentences::{Spell, respell, some_of},
    short::{identifier, is_instantiation, short},
    typed::{Pattern, as_typed, spellings},
};
