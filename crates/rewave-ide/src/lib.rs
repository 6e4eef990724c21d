//! Editor features as plain data, over IR, assembly and source files. It knows no protocol.
//!
//! A [`Workspace`] takes changes, and a [`View`] of one document answers on any thread. All places are byte
//! offsets into the text that the user sees.
//!
//! The modules form layers, from the lowest:
//!
//! 1. `language`, `drift`, `source`, `figures`, `remarks` and `history` are what is kept of a
//!    document, and `labels` tells a line's functions apart.
//! 2. `view` holds those for one answer, and `workspace` changes them.
//! 3. `navigation` finds names in the text, and `groups` places functions in it.
//! 4. `lenses`, `code`, `symbols`, `hover` and `problems` build on those two.
//!
//! This crate is internal to rewave and has no stable API.

mod code;
mod drift;
mod figures;
mod groups;
mod history;
mod hover;
mod labels;
mod language;
mod lenses;
mod navigation;
mod problems;
mod remarks;
mod source;
mod symbols;
mod view;
mod workspace;

pub use self::{
    code::{CodeLine, Pressure},
    figures::FigureRow,
    groups::{Choice, Origin},
    hover::Hover,
    language::Language,
    lenses::Lens,
    navigation::Reference,
    problems::Problem,
    remarks::Level,
    symbols::{Call, Symbol, SymbolKind},
    view::{Result, View},
    workspace::Workspace,
};
