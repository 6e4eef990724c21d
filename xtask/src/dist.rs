//! Installs rewave as users do, and tries each result away from the checkout.

use std::{fs, path::Path, process::Command};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::project_root;

const UNPUBLISHED: [&str; 2] = ["rewave-python", "xtask"];
const KERNEL: &str = "define amdgpu_kernel void @answer(ptr addrspace(1) %out) {
  store i32 42, ptr addrspace(1) %out
  ret void
}";
const LAUNCH: &str = r#"{"kernel": "answer", "grid": [1], "workgroup": [1], "args": [{"type": "i32", "buffer": 1}]}"#;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Build without optimisation, which is sooner done
    #[arg(long)]
    debug: bool,
}

fn run_in(folder: &Path, command: &mut Command) -> Result<Vec<u8>> {
    let output =
        command.current_dir(folder).output().with_context(|| format!("cannot run {command:?}"))?;
    ensure!(
        output.status.success(),
        "{command:?} failed:\n{}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(output.stdout)
}

pub(crate) fn run(options: &Options) -> Result<()> {
    let (root, scratch) = (project_root(), tempfile::tempdir()?);
    let (scratch, target) = (scratch.path(), root.join("target/dist"));
    let cargo = |task: &str| {
        let mut command = Command::new(env!("CARGO"));
        command.arg(task).arg("--target-dir").arg(&target);
        command
    };
    let install = |name: &str| {
        let mut command = cargo("install");
        command.args(options.debug.then_some("--debug")).arg("--root").arg(scratch.join(name));
        command
    };

    // Dependencies are kept between runs. Our own crates are not, as cargo would take those of an
    // older commit for fresh.
    let profile = if options.debug { "dev" } else { "release" };
    let clean = || run_in(root, cargo("clean").args(["--workspace", "--profile", profile]));

    clean()?;
    let url = format!("file://{}", root.display());
    run_in(scratch, install("git").args(["--locked", "--git", &url, "rewave"]))?;
    try_out(&scratch.join("git"))?;
    println!("ok  cargo install --git, of the last commit");

    let flags = ["--workspace", "--no-verify", "--allow-dirty"];
    run_in(
        root,
        cargo("package").args(flags).args(UNPUBLISHED.map(|it| format!("--exclude={it}"))),
    )?;
    // The unpacked crates stand in for a registry that has them.
    let (mut command, version) = (install("crates"), env!("CARGO_PKG_VERSION"));
    for entry in fs::read_dir(root.join("crates"))? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        if UNPUBLISHED.contains(&name.as_str()) {
            continue;
        }
        let archive = target.join(format!("package/{name}-{version}.crate"));
        run_in(scratch, Command::new("tar").arg("-xmf").arg(archive))?;
        let folder = scratch.join(format!("{name}-{version}"));
        match name.as_str() {
            "rewave" => command.arg("--path").arg(folder),
            _ => command.arg(format!("--config=patch.crates-io.{name}.path={folder:?}")),
        };
    }
    clean()?;
    run_in(scratch, &mut command)?;
    try_out(&scratch.join("crates"))?;
    println!("ok  cargo install, of the packaged crates");
    Ok(())
}

/// Builds a kernel and runs it, with no other program to call on.
fn try_out(prefix: &Path) -> Result<()> {
    fs::write(prefix.join("k.ll"), KERNEL)?;
    fs::write(prefix.join("launch.json"), LAUNCH)?;
    let rewave = |line: &str| {
        run_in(prefix, Command::new(prefix.join("bin/rewave")).env_clear().args(line.split(' ')))
    };
    rewave("build k.ll -o k.hsaco")?;
    let result: Value =
        serde_json::from_slice(&rewave("run k.hsaco --launch launch.json --format json")?)?;
    ensure!(result["buffers"]["0"][0] == 42, "the kernel gave {result}");
    Ok(())
}
