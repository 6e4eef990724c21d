//! Reads bitcode through the user's `llvm-dis`.

use std::{
    io::{Seek, Write},
    path::PathBuf,
    process::Command,
};

use anyhow::{Context, Result, anyhow};
use rewave_tools::Tool;

pub(super) fn is_bitcode(bytes: &[u8]) -> bool {
    const WRAPPER: [u8; 4] = 0x0b17_c0de_u32.to_le_bytes();
    bytes.starts_with(b"BC\xc0\xde") || bytes.starts_with(&WRAPPER)
}

/// Each `llvm-dis` is tried in turn, since one may be too old. The last lies beside `llc`.
pub(super) fn disassemble(bitcode: &[u8], llc: Option<PathBuf>) -> Result<Vec<u8>> {
    let mut file = tempfile::tempfile()?;
    file.write_all(bitcode)?;
    let mut failure = None;
    for program in Tool::LlvmDis.find_all(llc.as_deref()) {
        file.rewind()?;
        let output = Command::new(&program).stdin(file.try_clone()?).output();
        let program = program.display();
        let output = output.with_context(|| format!("cannot run {program}"))?;
        if output.status.success() {
            return Ok(output.stdout);
        }
        let said = String::from_utf8_lossy(&output.stderr);
        failure.get_or_insert(anyhow!("{program} failed: {}", said.trim()));
    }
    Err(failure.unwrap_or(anyhow!(
        "bitcode needs `llvm-dis`, which was not found: install LLVM, or set LLVM_DIS to its path"
    )))
}
