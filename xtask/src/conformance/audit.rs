//! The audit against llc, on every generation: it finds no wait or hazard in llc's code, and finds
//! both once llc's waits and padding are taken out.

use std::{fs, path::Path};

use anyhow::{Context, Result, bail, ensure};
use rewave_db::{Defect, DefectKind, FileId, Host, Options};

use crate::llvm::run;

const FILE: FileId = FileId(0);

/// Those of `test_data/` that have no inline assembly, which llc does not pad.
const PORTABLE: &[&str] = &[
    "execute/lanes",
    "execute/control_flow",
    "execute/halves",
    "execute/memory",
    "execute/operands",
];
const MATRIX: &str = "audit/products";
/// What the programs leave to their runner.
const EPILOGUE: &str = "declare void @put(ptr addrspace(1), i32)\nattributes #0 = { nounwind }";

/// Each processor, and whether llc pads anything in these programs for it.
const PROCESSORS: &[(&str, bool)] = &[
    ("gfx900", true),
    ("gfx908", true),
    ("gfx90a", true),
    ("gfx942", true),
    ("gfx950", true),
    ("gfx1010", true),
    ("gfx1030", false),
    ("gfx1100", true),
    ("gfx1151", false),
    ("gfx1201", true),
    ("gfx1250", true),
];
const WITH_MFMA: &[&str] = &["gfx908", "gfx90a", "gfx942", "gfx950"];

pub(super) fn check() -> Result<String> {
    let scratch = tempfile::tempdir()?;
    for &(processor, is_padded) in PROCESSORS {
        let mut missed = Vec::new();
        for &program in PORTABLE.iter().chain(WITH_MFMA.contains(&processor).then_some(&MATRIX)) {
            let text = compile(program, processor, scratch.path())?;
            missed.extend(audit(&text).with_context(|| format!("{program} on {processor}"))?);
        }
        ensure!(missed.contains(&DefectKind::Wait), "{processor}: no wait is missed");
        ensure!(
            missed.contains(&DefectKind::Hazard) || !is_padded,
            "{processor}: no padding is missed"
        );
    }
    Ok(format!("llc's code for {} programs on {} processors", PORTABLE.len() + 1, PROCESSORS.len()))
}

fn compile(program: &str, processor: &str, scratch: &Path) -> Result<String> {
    let source = format!("{}/../test_data/{program}.ll", env!("CARGO_MANIFEST_DIR"));
    let module = scratch.join("module.ll");
    fs::write(&module, fs::read_to_string(source)? + EPILOGUE)?;
    run(
        "llc-22",
        &[
            &"-O2",
            &"-mtriple=amdgcn-amd-amdhsa",
            &format!("-mcpu={processor}"),
            &module,
            &"-o",
            &"-",
        ],
    )
}

/// Gives the kinds that are found without the waits and padding.
fn audit(assembly: &str) -> Result<Vec<DefectKind>> {
    if let Some(defect) = waits_and_hazards(assembly.into())?.first() {
        bail!("{}", defect.message);
    }
    let is_guard =
        |line: &str| ["\ts_wait", "\ts_nop", "\tv_nop"].iter().any(|it| line.starts_with(it));
    let bare: Vec<_> = assembly.lines().filter(|line| !is_guard(line)).collect();
    Ok(waits_and_hazards(bare.join("\n"))?.iter().map(|defect| defect.kind).collect())
}

fn waits_and_hazards(assembly: String) -> Result<Vec<Defect>> {
    let mut host = Host::new(Options::default());
    host.set_assembly(FILE, assembly);
    let report = host.snapshot(FILE).report()?;
    ensure!(report.functions().all(|it| it.local.is_some()), "the assembly cannot be read");
    let defects = report.functions().flat_map(|function| &function.defects);
    Ok(defects
        .filter(|it| matches!(it.kind, DefectKind::Wait | DefectKind::Hazard))
        .cloned()
        .collect())
}
