//! What the input says: its symbols, their IR, and the module's settings.

mod ir;
mod pages;
mod producer;
mod scope;
mod settings;
mod symbols;

pub use self::symbols::functions;
pub(crate) use self::{ir::*, pages::*, producer::*, scope::*, settings::*, symbols::*};
