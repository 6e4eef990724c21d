//! Writes a [`Module`] as assembly, as a relocatable object or as a loadable code object:
//! `assembly(&module)`, `relocatable(&module)` and `loadable(&module)`, each of which gives a
//! `Result<Vec<u8>, WriteError>`.

mod descriptor;
mod module;

pub use descriptor::Descriptor;
pub use module::*;
