//! Development tasks: `cargo xtask --help`.

mod bench;
mod conformance;
mod dist;
mod fuzz;
mod generate_isa;
mod llvm;
mod operands;
mod processors;
mod tune;

use std::{
    path::{Path, PathBuf},
    process::Command,
};

use clap::Parser;

/// Development tasks of rewave.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Time a cold build and an edit beside llc, then the language server, the cache and the simulator
    Bench(bench::Options),
    /// Check rewave against LLVM 22's tools
    Conformance {
        /// The checks to run [default: all]
        checks: Vec<String>,
    },
    /// Install rewave from git and from its packaged crates, and try both
    Dist(dist::Options),
    /// Compare random programs in the simulator with the host CPU
    Fuzz(fuzz::Options),
    /// Regenerate the opcode tables by probing llvm-mc
    GenerateIsa,
    /// Test every operation with every mix of operands, on every target
    Operands(operands::Options),
    /// Build a faster rewave, guided by a profile of it compiling your modules
    Tune(tune::Options),
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Bench(options) => bench::run(&options),
        Task::Conformance { checks } => conformance::run(&checks),
        Task::Dist(options) => dist::run(&options),
        Task::Fuzz(options) => fuzz::run(&options),
        Task::GenerateIsa => generate_isa::run(),
        Task::Operands(options) => operands::run(&options),
        Task::Tune(options) => tune::run(&options),
    }
}

fn project_root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is inside the workspace")
}

fn target_folder() -> PathBuf {
    project_root().join(std::env::var_os("CARGO_TARGET_DIR").unwrap_or_else(|| "target".into()))
}

/// Builds the `rewave` binary with a cargo profile, and gives its path. `REWAVE` can name one to
/// use instead.
fn build_rewave(profile: &str) -> anyhow::Result<PathBuf> {
    if let Some(program) = std::env::var_os("REWAVE") {
        return Ok(std::path::absolute(program)?);
    }
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--package", "rewave", "--profile", profile]).current_dir(project_root());
    anyhow::ensure!(cargo.status()?.success(), "rewave does not build");
    Ok(target_folder().join(profile).join("rewave"))
}

/// Files as they are, and for each folder the IR in it.
fn modules_in(paths: &[PathBuf]) -> anyhow::Result<Vec<PathBuf>> {
    let mut modules = Vec::new();
    for path in paths {
        if !path.is_dir() {
            modules.push(path.clone());
            continue;
        }
        let mut found = std::fs::read_dir(path)?
            .map(|it| Ok(it?.path()))
            .collect::<anyhow::Result<Vec<_>>>()?;
        found.retain(|file| file.extension().is_some_and(|it| it == "ll"));
        anyhow::ensure!(!found.is_empty(), "{} holds no .ll file", path.display());
        found.sort();
        modules.extend(found);
    }
    Ok(modules)
}
