//! Finds ROCm's parts, however they were installed.

mod headers;
mod libraries;
mod prefixes;

pub(crate) use self::prefixes::{RELEASES, prefixes};
pub use self::{headers::Headers, libraries::Libraries};
