//! Reads bitcode through the user's `llvm-dis`.

use std::{
    env,
    io::{self, Seek, Write},
    process::Command,
};

use anyhow::{Context, Result, bail};

pub(super) fn is_bitcode(bytes: &[u8]) -> bool {
    const WRAPPER: [u8; 4] = 0x0b17_c0de_u32.to_le_bytes();
    bytes.starts_with(b"BC\xc0\xde") || bytes.starts_with(&WRAPPER)
}

pub(super) fn disassemble(bitcode: &[u8]) -> Result<Vec<u8>> {
    // Newest first, since a release reads the bitcode of earlier ones.
    let installed = (16..=22).rev().map(|release| format!("llvm-dis-{release}"));
    let programs = match env::var("LLVM_DIS") {
        Ok(program) => vec![program],
        Err(_) => installed.chain(["llvm-dis".to_owned()]).collect(),
    };
    let mut file = tempfile::tempfile()?;
    file.write_all(bitcode)?;
    file.rewind()?;
    for program in programs {
        let output = match Command::new(&program).stdin(file.try_clone()?).output() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
            result => result.with_context(|| format!("cannot run {program}"))?,
        };
        if !output.status.success() {
            bail!("{program} failed: {}", String::from_utf8_lossy(&output.stderr).trim());
        }
        return Ok(output.stdout);
    }
    bail!(
        "bitcode needs `llvm-dis`, which was not found: install LLVM, or set LLVM_DIS to its path"
    )
}
