//! Reads bitcode through the user's `llvm-dis`.

use std::{
    path::{Path, PathBuf},
    process::Command,
};

use crate::{
    process::{self, CannotRun},
    tool::Tool,
};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "bitcode needs `llvm-dis`, which was not found: install LLVM, or set LLVM_DIS to its path"
    )]
    NotFound,
    #[error(transparent)]
    CannotRun(#[from] CannotRun),
    #[error("{} failed: {said}", program.display())]
    Failed { program: PathBuf, said: String },
}

pub fn is_bitcode(bytes: &[u8]) -> bool {
    const WRAPPER: [u8; 4] = 0x0b17_c0de_u32.to_le_bytes();
    bytes.starts_with(b"BC\xc0\xde") || bytes.starts_with(&WRAPPER)
}

/// Each `llvm-dis` is tried in turn, since one may be too old. The last lies beside `llc`.
pub fn disassemble(bitcode: &[u8], llc: Option<&Path>) -> Result<Vec<u8>, Error> {
    let mut first_failure = None;
    for program in Tool::LlvmDis.find_all(llc) {
        let output = process::run(&mut Command::new(&program), bitcode)?;
        if output.status.success() {
            return Ok(output.stdout);
        }
        first_failure.get_or_insert(Error::Failed { program, said: output.stderr.trim().into() });
    }
    Err(first_failure.unwrap_or(Error::NotFound))
}
