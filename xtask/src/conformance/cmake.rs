//! Follows `docs/cmake.md`, with the page's own commands. `.ci/run` follows its first section.

use std::{env, fs, path::PathBuf, process::Command};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::sources::Project;
use crate::{project_root, target_folder};

const TARGETS: [&str; 2] = ["gfx942", "gfx1100"];
/// HIP's CMake package adds these to every command, each behind `-mllvm`.
const LLVM_FLAGS: [&str; 2] = ["-amdgpu-early-inline-all=true", "-amdgpu-function-calls=false"];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Generator {
    Make,
    /// With response files, as for a project with long command lines.
    Ninja,
}

/// Where the page's packages from conda-forge are installed.
pub(super) fn environment() -> Result<PathBuf> {
    let prefix = env::var_os("REWAVE_HIP").map_or(target_folder().join("hip"), PathBuf::from);
    ensure!(
        prefix.join("bin/cmake").exists(),
        "CMake is missing. Install what docs/cmake.md says, and set REWAVE_HIP to its environment"
    );
    Ok(prefix)
}

pub(super) fn check() -> Result<String> {
    let page = fs::read_to_string(project_root().join("docs/cmake.md"))?;
    for generator in [Generator::Make, Generator::Ninja] {
        follow_page(&page, generator).with_context(|| format!("with {generator:?}"))?;
    }
    Ok("docs/cmake.md builds and rebuilds a program from parts, with Make and Ninja".into())
}

fn follow_page(page: &str, generator: Generator) -> Result<()> {
    let project = project()?;
    for (heading, scaled) in [("Build", [10, -20]), ("Rebuild", [11, 8])] {
        let step = || -> Result<()> {
            let started = follow(&project, &Section::of(page, heading)?, generator)?;
            let has_response_file =
                started.iter().any(|it| it.contains(r#""cc", "#) && it.contains(r#""@"#));
            ensure!(has_response_file || generator == Generator::Make, "no response file is used");
            for target in TARGETS {
                parts_get_cmakes_flags(&started, target)?;
                kernels_give_their_values(&project, target, scaled)?;
            }
            let shown = project.run("rewave cache", 0)?;
            ensure!(!shown.contains("passed on"), "{shown}");
            Ok(())
        };
        step().with_context(|| format!("under \"{heading}\""))?;
    }
    Ok(())
}

/// The page's project, with rewave in its folder `bin`.
fn project() -> Result<Project> {
    let project = Project::new()?;
    fs::remove_file(project.path("rewave.toml"))?;
    for entry in fs::read_dir(project_root().join("test_data/examples/cmake"))? {
        let entry = entry?;
        fs::copy(entry.path(), project.path("").join(entry.file_name()))?;
    }
    fs::create_dir(project.path("bin"))?;
    std::os::unix::fs::symlink(&project.rewave, project.path("bin/rewave"))?;
    Ok(project)
}

/// The code blocks under one heading.
struct Section {
    commands: String,
    /// What the page says that they print last.
    output: String,
}

impl Section {
    fn of(page: &str, heading: &str) -> Result<Section> {
        let mut sections = page.split("\n## ");
        let text = sections.find(|text| text.lines().next() == Some(heading));
        let text = text.context("the page has no such heading")?;
        let blocks = |language: &str| -> Result<String> {
            let fenced = text.split("```").skip(1).step_by(2);
            let opening = format!("{language}\n");
            let code = String::from_iter(fenced.filter_map(|block| block.strip_prefix(&opening)));
            ensure!(!code.is_empty(), "the page has no block of `{language}`");
            Ok(code)
        };
        Ok(Section { commands: blocks("sh")?, output: blocks("text")? })
    }
}

/// Gives a line for each program that was started, with its arguments quoted.
fn follow(project: &Project, section: &Section, generator: Generator) -> Result<Vec<String>> {
    let prefix = environment()?;
    let mut path = vec![project.path("bin"), prefix.join("bin")];
    path.extend(env::split_paths(&env::var_os("PATH").unwrap_or_default()));

    let mut shell = Command::new("strace");
    shell.args(["--follow-forks", "--seccomp-bpf", "--trace=execve", "--string-limit=4096"]);
    shell.args(["--output=started", "bash", "-eu", "-c", &section.commands]);
    project.within(&mut shell).env("CONDA_PREFIX", prefix).env("PATH", env::join_paths(path)?);
    match generator {
        Generator::Make => shell.env_remove("CMAKE_GENERATOR"),
        Generator::Ninja => {
            shell.env("CMAKE_GENERATOR", "Ninja").env("CMAKE_NINJA_FORCE_RESPONSE_FILE", "1")
        }
    };
    let output = shell.output().context("cannot run strace")?;
    let printed = String::from_utf8(output.stdout)?;
    let errors = String::from_utf8(output.stderr)?;
    ensure!(output.status.success() && errors.is_empty(), "{}:\n{printed}{errors}", output.status);
    ensure!(printed.ends_with(&section.output), "the page does not show this:\n{printed}");
    Ok(fs::read_to_string(project.path("started"))?.lines().map(String::from).collect())
}

/// A part is compiled by a run of clang on IR.
fn parts_get_cmakes_flags(started: &[String], target: &str) -> Result<()> {
    let has = |line: &str, flag: &str, value: &str| line.contains(&format!("{flag:?}, {value:?}"));
    let is_part = |line: &&String| has(line, "-x", "ir") && has(line, "-target-cpu", target);
    let parts = Vec::from_iter(started.iter().filter(is_part));
    ensure!(!parts.is_empty(), "no part is compiled for {target}");
    for part in parts {
        for flag in LLVM_FLAGS {
            ensure!(has(part, "-mllvm", flag), "a part is compiled without {flag}: {part}");
        }
    }
    Ok(())
}

/// `scaled` is what the template makes of 1 and -2 with a factor of 10.
fn kernels_give_their_values(project: &Project, target: &str, scaled: [i32; 2]) -> Result<()> {
    let values = |kind: &str| json!({"type": kind, "buffer": [1, -2]});
    let factor = |kind: &str| json!({"type": kind, "value": 10});
    let sum = json!({"type": "f32", "buffer": 1});
    for (kernel, arguments, buffers) in [
        ("_Z5scaleIiEvPT_S0_", [values("i32"), factor("i32")], json!({"0": scaled})),
        ("_Z5scaleIfEvPT_S0_", [values("f32"), factor("f32")], json!({"0": scaled.map(f64::from)})),
        ("_Z5totalPKfPf", [values("f32"), sum], json!({"0": [1.0, -2.0], "1": [3.0]})),
    ] {
        let launch = json!({"kernel": kernel, "grid": [2], "workgroup": [2], "args": arguments});
        project.write("launch.json", &launch.to_string())?;
        let line =
            format!("rewave run build/demo --mcpu {target} --launch launch.json --format json");
        let result: Value = serde_json::from_str(&project.run(&line, 0)?)?;
        ensure!(result["buffers"] == buffers, "{kernel} gives {result} on {target}");
    }
    Ok(())
}
