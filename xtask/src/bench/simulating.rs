//! Times Triton kernels in the simulator, beside Triton's own interpreter.

use std::{
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use anyhow::{Context, Result, ensure};

use crate::{project_root, target_folder};

const KERNELS: [(&str, &str); 2] =
    [("gemm", "GEMM, f16, 1024 x 1024 x 1024"), ("attention", "attention, f16, 4 x 1024 x 64")];
const TRITON: &str = "triton==3.9.*";

#[derive(clap::Args)]
pub(super) struct Simulating {
    /// Measure only the simulator
    #[arg(long, conflicts_with_all = ["modules", "chart", "only_editing", "sources"])]
    pub(super) only_simulator: bool,
    /// A Python that has rewave and Triton [default: build the package into one under `target`]
    #[arg(long, value_name = "PROGRAM")]
    python: Option<PathBuf>,
}

pub(super) fn run(options: &Simulating, mcpu: &str) -> Result<()> {
    let python = options.python.clone().map_or_else(install, Ok)?;
    println!(
        "Seconds on the clock for a launch on {mcpu}, each the median of 3 whose results match NumPy's.\n\
         The ratios are the interpreter's time over each of ours, and the sanitizer's cost.\n\n\
         {:>12}{:>20}{:>20}{:>11}",
        "interpreter", "simulator", "with sanitizer", "its cost"
    );
    for (kernel, title) in KERNELS {
        let time = |mode| seconds(&python, kernel, mode, mcpu);
        let (theirs, plain, sanitized) = (time("interpreter")?, time("plain")?, time("sanitizer")?);
        println!(
            "{theirs:12.3}{plain:12.3}{:7.2}x{sanitized:12.3}{:7.2}x{:10.2}x  {title}",
            theirs / plain,
            theirs / sanitized,
            sanitized / plain
        );
    }
    Ok(())
}

/// Gives the Python of an environment with a release build of the package.
fn install() -> Result<PathBuf> {
    let environment = target_folder().join("bench-python");
    let python = environment.join("bin/python");
    if !python.exists() {
        output_of(Command::new("python3").args(["-m", "venv"]).arg(&environment))?;
    }
    // pip builds a folder anew each time, even if its version is installed.
    let pip = ["-m", "pip", "install", "--quiet", TRITON];
    output_of(Command::new(&python).args(pip).arg(project_root()))?;
    Ok(python)
}

/// Each measurement has a process of its own, since Triton chooses its interpreter as it is imported.
fn seconds(python: &Path, kernel: &str, mode: &str, mcpu: &str) -> Result<f64> {
    let mut command = Command::new(python);
    command.arg("-B").arg(project_root().join("xtask/src/bench/simulating/measure.py"));
    command.args([kernel, mode, mcpu]);
    command.env("TRITON_INTERPRET", if mode == "interpreter" { "1" } else { "0" });
    command.env("TRITON_CACHE_DIR", target_folder().join("triton-cache"));
    Ok(output_of(&mut command)?.trim().parse()?)
}

fn output_of(command: &mut Command) -> Result<String> {
    let output = command.stderr(Stdio::inherit()).output();
    let output = output.with_context(|| format!("cannot run {command:?}"))?;
    ensure!(output.status.success(), "{command:?} failed");
    Ok(String::from_utf8(output.stdout)?)
}
