//! The model as text for people.

mod columns;
pub mod names;
pub mod table;
mod words;

pub use self::{
    columns::{Row, columns},
    words::Paragraph,
};
