//! Builds rewave twice: once to count where it spends its time, and once optimised for that.

use std::{fs, path::PathBuf, process::Command};

use anyhow::{Context, Result, ensure};

use crate::{llvm, modules_in, project_root, target_folder};

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Modules of LLVM IR, or folders of them, for the targets that matter to you
    #[arg(required = true)]
    modules: Vec<PathBuf>,
}

pub(crate) fn run(options: &Options) -> Result<()> {
    llvm::require(&["llvm-profdata-22"])?;
    let (modules, counts) = (modules_in(&options.modules)?, tempfile::tempdir()?);
    let counting = build("-Cprofile-generate")?;
    let (raw, profile) = (counts.path().join("raw"), counts.path().join("rewave.profdata"));
    for module in &modules {
        let text = fs::read_to_string(module).with_context(|| format!("cannot read {module:?}"))?;
        let form = if text.contains("target triple = \"spirv64") { "spirv" } else { "hsaco" };
        let mut command = Command::new(&counting);
        // Threads would race for the counters.
        command.args(["build", "--no-cache", "--jobs", "1", "--emit", form, "-o"]);
        command.arg(counts.path().join("output")).arg(module);
        succeed(command.env("LLVM_PROFILE_FILE", raw.join("%m.profraw")))?;
    }
    succeed(Command::new("llvm-profdata-22").arg("merge").arg(raw).arg("-o").arg(&profile))?;
    let tuned = build(&format!("-Cprofile-use={}", profile.display()))?;
    println!("{}", tuned.display());
    Ok(())
}

fn build(profiling: &str) -> Result<PathBuf> {
    // A small build spends a fifth of its time on loading the C library and paging in code. So the
    // library is built in, and the code that never ran is set apart.
    let layout = [
        "-Ctarget-feature=+crt-static",
        "-Crelocation-model=static",
        "-Clink-arg=-Wl,-z,keep-text-section-prefix",
    ];
    let flags = [&[profiling][..], if cfg!(target_os = "linux") { &layout } else { &[] }].concat();
    // With a target named, the flags stay away from build scripts and macros.
    let host = Command::new("rustc").args(["--print", "host-tuple"]).output()?.stdout;
    let host = str::from_utf8(&host)?.trim();
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--release", "--package", "rewave", "--target", host]);
    succeed(cargo.env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f")).current_dir(project_root()))?;
    Ok(target_folder().join(host).join("release/rewave"))
}

fn succeed(command: &mut Command) -> Result<()> {
    let status = command.status().with_context(|| format!("cannot run {command:?}"))?;
    ensure!(status.success(), "{command:?} failed");
    Ok(())
}
