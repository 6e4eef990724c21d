//! The model as text for people.

mod words;

pub use self::words::Paragraph;
