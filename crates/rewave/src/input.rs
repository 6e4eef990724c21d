//! The input and the flags that every command shares.
//!
//! The modules form layers, from the lowest:
//!
//! 1. `module`, `engine`, `spirv`, `source` and `triton` each know one kind of file or group of flags.
//! 2. `flags` gathers those flags in [`Input`], and makes a host of them.
//! 3. `read` gets the input's module, and `placed` shows its diagnostics in the user's files.
//! 4. `analysis` takes all those steps for a command.
//! 5. `simulator` loads the result, with its source lines, for a command that runs it. `llvm_lines`
//!    supplies what LLVM's code lacks of those.

mod analysis;
mod engine;
mod flags;
mod llvm_lines;
mod module;
mod placed;
mod read;
mod simulator;
mod source;
mod spirv;
mod triton;

pub(crate) use self::{
    flags::{Input, Mcpu},
    module::{FILE, Module, ending},
    placed::Placed,
    read::Content,
    simulator::{BuiltLines, CODE_OBJECT},
    spirv::Flags as SpirvFlags,
    triton::Metadata,
};
