//! The plain data that hosts give and get. Nothing here knows salsa.

mod diagnostic;
mod errors;
mod explanation;
mod hints;
mod listing;
mod options;
mod outline;
mod place;
mod report;
mod spirv;
mod words;

pub use self::{
    diagnostic::*, errors::*, explanation::*, hints::*, listing::*, options::*, outline::*,
    place::*, report::*, spirv::*, words::Paragraph,
};
