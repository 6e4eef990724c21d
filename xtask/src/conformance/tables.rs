//! The committed opcode tables are what the generator writes today.

use anyhow::{Result, ensure};

use crate::generate_isa;

pub(super) fn check() -> Result<String> {
    let files = generate_isa::generate()?;
    for (path, text) in &files {
        let committed = std::fs::read_to_string(path)?;
        ensure!(committed == *text, "{} is stale: run `cargo xtask generate-isa`", path.display());
    }
    Ok(format!("{} generated files are fresh", files.len()))
}
