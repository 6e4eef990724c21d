//! The simulator's estimate of cycles, for our code beside llc's.

use std::{fs, path::Path, process::Command};

use anyhow::{Context, Result};
use serde_json::Value;

use crate::llvm;

/// Ours over llc's on the launches of a cases file: with waiting, and without. `None` if there is no
/// such file, or a launch faults with either code.
pub(super) fn ratios(
    rewave: &Path,
    cases: &Path,
    ours: &Path,
    llc_object: &Path,
) -> Result<Option<[f64; 2]>> {
    if !cases.is_file() {
        return Ok(None);
    }
    let mut cases: Vec<Value> = serde_json::from_slice(&fs::read(cases)?)?;
    let launches = Value::from_iter(cases.iter_mut().map(|case| case["launch"].take()));
    let (file, theirs) = (ours.with_extension("json"), llc_object.with_extension("hsaco"));
    fs::write(&file, launches.to_string())?;
    llvm::run("ld.lld-22", &[&"-shared", &llc_object, &"-o", &theirs])?;

    let estimate = |code_object: &Path| -> Result<Option<[f64; 2]>> {
        let mut command = Command::new(rewave);
        command.args(["run", "--format=json", "--launch"]).arg(&file).arg(code_object);
        let outcomes: Vec<Value> = serde_json::from_slice(&command.output()?.stdout)
            .with_context(|| format!("{command:?} failed"))?;
        let sum = |field: &str| {
            outcomes.iter().map(|it| it["stats"][field].as_f64()).sum::<Option<f64>>()
        };
        let sums = sum("estimated_cycles").zip(sum("estimated_issue_cycles"));
        Ok(sums.filter(|_| !outcomes.is_empty()).map(Into::into))
    };
    Ok(estimate(ours)?
        .zip(estimate(&theirs)?)
        .map(|(ours, llc)| [0, 1].map(|at| ours[at] / llc[at])))
}
