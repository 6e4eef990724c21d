//! Finds LLVM's tools, and turns HIP, OpenCL C, C and C++ into LLVM IR with the user's clang.
//!
//! This crate is internal to rewave and has no stable API.

mod clang;
pub mod cleanup;
mod flags;
mod footprint;
mod llc;
mod project;
pub mod text;
mod tools;

use anyhow::Result;
use camino::Utf8Path;

pub use self::{
    clang::{Clang, Interrupted, Level, Message, Request, Translation},
    footprint::Footprint,
    llc::{Llc, LlcNotFound},
    tools::{Tool, find_program},
};
use self::{
    flags::Flag,
    project::{Compiler, Project},
};

/// In place of a target id, asks for IR that becomes SPIR-V.
pub const SPIRV: &str = "spirv64";

pub fn is_source(path: &Utf8Path) -> bool {
    flags::language(path).is_some()
}

/// Whether a source file is meant for an AMD GPU. For C, C++ and CUDA, its build has to tell.
pub fn is_for_device(path: &Utf8Path, flags: &[String], footprint: &mut Footprint) -> Result<bool> {
    let is_cuda = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("cu"));
    if matches!(flags::language(path), Some("hip" | "cl")) && !is_cuda {
        return Ok(true);
    }
    let project = Project::of(path, flags, footprint)?;
    let is_for_nvidia =
        project.compiler == Some(Compiler::Nvcc) || project.flags.iter().any(Flag::names_nvidia);
    Ok(project.is_built_by_hipcc(path)
        || project.flags.iter().any(Flag::names_device)
        || is_cuda && !is_for_nvidia)
}
