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

mod cache;
mod database;
mod diagnostic;
mod dump;
mod excerpt;
mod explain;
mod file;
mod host;
mod import;
mod ledger;
mod llc;
mod options;
mod outline;
mod output;
mod progress;
mod queries;
mod report;
mod snapshot;
mod source;
mod spirv;
#[cfg(test)]
mod tests;
mod text;
mod timings;

pub use self::{
    cache::{Cache, CacheUsage},
    diagnostic::{Diagnostic, Location, Severity},
    dump::{DumpError, Stage},
    explain::{
        AccessCause, Cycle, Explanation, Frame, HintedAccess, Hints, Instruction, LdsUse, Listing,
        LiveValue, Maximum, NextWave, Occupancy, Paragraph, Peak, Place, RegisterCap, RegisterFile,
        SourceLine, SpillSite, Spills, StackArray, WhatIf,
    },
    host::{FileId, Host},
    import::{BinaryError, is_binary},
    llc::{Engine, Llc, LlcNotFound},
    options::{Effort, Options, Target, UnknownTarget},
    outline::{Definition, Namespace, ValueFacts},
    output::{BuildError, Emit},
    progress::Progress,
    report::{
        Defect, DefectKind, FunctionChange, FunctionKind, FunctionReport, Generator, LdsStep,
        Limiter, Maxima, Report, Resources,
    },
    snapshot::{Cancelled, Snapshot},
    spirv::{SpirvExtension, SpirvOptions, SpirvVersion, UnknownSpirvSetting},
    text::{BadRange, Encoding, Position, Text},
    timings::Timing,
};

/// The size of the largest module that a [`Host`] analyses.
pub const MAX_MODULE_BYTES: usize = rewave_ir::limits::MODULE_BYTES;
