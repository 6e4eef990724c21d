//! An incremental compiler for AMD GPUs, to embed in editors and build tools.
//!
//! A [`Host`] holds files of LLVM IR and takes their changes. A [`Snapshot`] answers questions
//! about one, on any thread, and recomputes only what the changes can have affected. Whatever the
//! history of edits, the answers are those of a fresh build, byte for byte.
//!
//! ```
//! use rewave_db::{Emit, FileId, Host, Options};
//!
//! let module = |value: u32| format!(
//!     "define amdgpu_kernel void @fill(ptr addrspace(1) %out) {{
//!        store i32 {value}, ptr addrspace(1) %out
//!        ret void
//!      }}
//!      define amdgpu_kernel void @idle() {{ ret void }}"
//! );
//! let (mut host, file) = (Host::new(Options::default()), FileId(0));
//! host.set_text(file, module(1));
//! let code_object = host.snapshot(file).build(Emit::CodeObject)?;
//! assert!(code_object.starts_with(b"\x7fELF"));
//! assert_eq!(host.take_compiled(file), ["fill", "idle"]);
//!
//! host.set_text(file, module(2));
//! let report = host.snapshot(file).report()?;
//! assert_eq!(report.function("fill").unwrap().occupancy, Some(8));
//! assert_eq!(host.take_compiled(file), ["fill"]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![warn(missing_docs)]

// Each module uses only those above it.
mod model;
mod progress;
mod text;
mod timings;

mod inputs;

mod database;

pub mod queries;

mod host;

pub use rewave_cache::{Cache, CacheUsage};
pub use rewave_codegen::{Pass, UnknownPass};
pub use rewave_tools::{Llc, LlcNotFound};
/// The version of salsa that a host's own [`queries`] must use.
pub use salsa;

pub use self::{
    database::Db,
    host::{FileId, Host, Snapshot, is_binary},
    inputs::Item,
    model::*,
    progress::Progress,
    text::{Encoding, Position, Text},
    timings::Timing,
};

/// The size of the largest module that a [`Host`] analyses.
pub const MAX_MODULE_BYTES: usize = rewave_ir::limits::MODULE_BYTES;
