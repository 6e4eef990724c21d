//! Editor features as plain data, over IR, assembly and source files. It knows no protocol.
//!
//! A [`Workspace`] takes changes, and a [`View`] of one document answers on any thread. All places are byte
//! offsets into the text that the user sees.
//!
//! The modules form layers, from the lowest:
//!
//! 1. `language`, `source`, `remarks` and `history` are what is kept of a document.
//! 2. `view` holds those for one answer, and `workspace` changes them.
//! 3. `navigation` finds names in the text, and `annotations` places functions and their code.
//! 4. `symbols`, `hover` and `problems` build on those two.
//!
//! This crate is internal to rewave and has no stable API.

mod annotations;
mod figures;
mod history;
mod hover;
mod language;
mod navigation;
mod problems;
mod remarks;
mod source;
mod symbols;
mod view;
mod workspace;

pub use self::{
    annotations::{CodeLine, Lens, Pressure},
    figures::FigureRow,
    hover::Hover,
    language::Language,
    navigation::Reference,
    problems::Problem,
    remarks::{Budgets, Level},
    symbols::{Call, Symbol, SymbolKind},
    view::{Result, View},
    workspace::Workspace,
};
