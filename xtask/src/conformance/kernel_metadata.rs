//! The runtime is told the same of a kernel's arguments and launch as llc tells it.

use std::path::Path;

use anyhow::{Result, ensure};
use rewave_db::{Emit, FileId, Host, Options};

use crate::llvm;

const FILE: FileId = FileId(0);

/// What depends on the code that each compiler generates.
const OWN_FIGURES: [&str; 4] =
    ["gpr_count", "spill_count", "private_segment", "NT_AMDGPU_METADATA"];

pub(super) fn check() -> Result<String> {
    let module = Path::new(env!("CARGO_MANIFEST_DIR")).join("../test_data/ir/kernel_arguments.ll");
    let folder = tempfile::tempdir()?;
    let (ours, theirs) = (folder.path().join("ours.o"), folder.path().join("llc.o"));
    let mut host = Host::new(Options::default());
    host.set_text(FILE, std::fs::read_to_string(&module)?);
    std::fs::write(&ours, host.snapshot(FILE).build(Emit::Object)?)?;
    llvm::run("llc-22", &[&"-mcpu=gfx942", &"-filetype=obj", &module, &"-o", &theirs])?;

    let (ours, theirs) = (notes(&ours)?, notes(&theirs)?);
    for (number, (ours, theirs)) in ours.iter().zip(&theirs).enumerate() {
        ensure!(ours == theirs, "line {number} is `{ours}`, and llc's is `{theirs}`");
    }
    ensure!(ours.len() == theirs.len(), "{} lines against llc's {}", ours.len(), theirs.len());
    Ok(format!("{} lines equal llc's", ours.len()))
}

fn notes(object: &Path) -> Result<Vec<String>> {
    let text = llvm::run("llvm-readelf-22", &[&"--notes", &object])?;
    let is_shared = |line: &&str| !OWN_FIGURES.iter().any(|figure| line.contains(figure));
    Ok(text.lines().filter(is_shared).map(str::to_owned).collect())
}
