//! Reads and writes AMDGPU code objects: ELF, kernel descriptors and metadata.
//!
//! This crate is internal to rewave and has no stable API.

pub mod image;
mod linkage;
pub mod read;
pub mod write;
