//! Writes a [`Module`] as assembly, as a relocatable object or as a loadable code object.
//!
//! All three follow one `Plan`, which names the symbols, places them in sections and resolves
//! every reference, so they cannot disagree. [`bundle()`] puts code objects in one file.

mod assembly;
mod bundle;
mod descriptor;
mod elf;
mod loadable;
mod localise;
mod merge;
mod metadata;
mod module;
mod plan;
mod relocatable;
mod resources;

pub use assembly::assembly;
pub use bundle::bundle;
pub use descriptor::Descriptor;
pub use loadable::loadable;
pub use localise::localise;
pub use merge::{link_images, merge_images};
pub use module::*;
pub use relocatable::relocatable;
pub use resources::Resources;

pub use crate::linkage::{Linkage, Visibility};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum WriteError {
    #[error("code object version {0} is not supported; the supported ones are 5 and 6")]
    Version(u32),
    #[error("`{0}` is defined twice")]
    Duplicate(String),
    #[error(
        "`{name}`, which `{user}` uses, must be in the same code object but is not defined; \
         write a relocatable object and link it with the definition"
    )]
    Undefined { name: String, user: String },
    #[error("`{name}` {problem}")]
    Malformed { name: String, problem: &'static str },
    #[error(
        "with `{0}`, the module passes the limit of 2 GiB of code and initialised data, or 1 TiB in all"
    )]
    TooLarge(String),
    #[error(
        "a bundle cannot hold both {0} and {1}: the targets of one processor must \
         name the same features, and differ in `xnack` or `sramecc`"
    )]
    Clash(String, String),
    #[error("a bundle can hold only code objects for the supported targets")]
    NoCodeObject,
    #[error("the symbol name {name:?} cannot be written in {format}")]
    Unspellable { name: String, format: &'static str },
}
