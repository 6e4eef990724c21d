//! Compiles one program for the host and for the GPU, and compares what it gives.

use std::fmt;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use clap::ValueEnum;
use serde_json::{Value, json};
use wait_timeout::ChildExt;

use super::program::{LANE_WORDS, Program};

const TIMEOUT: Duration = Duration::from_secs(60);
const SOURCE_FLAGS: [&str; 6] = [
    "program.c",
    "-std=gnu17",
    "-ffp-contract=off",
    "-fno-math-errno",
    "-Wno-everything",
    "-Werror=return-type",
];

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(super) enum Engine {
    Native,
    /// llc and ld.lld, with the host's run checked for undefined behaviour: a test of the generator
    Llvm,
}

/// One way of compiling a program for the GPU.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Variant {
    level: &'static str,
    /// Attributes that every function is given.
    budget: Option<&'static str>,
}

impl Variant {
    const BUDGETS: [&str; 5] = [
        r#""amdgpu-waves-per-eu"="8,8""#,
        r#""amdgpu-num-vgpr"="24" "amdgpu-agpr-alloc"="0""#,
        r#""amdgpu-num-sgpr"="48""#,
        r#""amdgpu-num-vgpr"="20" "amdgpu-agpr-alloc"="0" "amdgpu-num-sgpr"="48""#,
        r#""amdgpu-flat-work-group-size"="1,128" "amdgpu-num-vgpr"="40""#,
    ];

    pub(super) fn all(seed: u64) -> [Variant; 3] {
        let budget = Some(Self::BUDGETS[seed as usize % Self::BUDGETS.len()]);
        let starved = if seed.is_multiple_of(4) { "O0" } else { "O2" };
        [("O0", None), ("O2", None), (starved, budget)]
            .map(|(level, budget)| Variant { level, budget })
    }
}

/// The stem of its files.
impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.level, if self.budget.is_some() { "-starved" } else { "" })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Symptom {
    /// The compiler gave a diagnostic.
    Refused,
    Crashed,
    Faulted,
    Finding,
    Wrong,
}

pub(super) struct Failure {
    pub(super) variant: Variant,
    pub(super) symptom: Symptom,
    pub(super) detail: String,
}

pub(super) struct Checker {
    pub(super) rewave: PathBuf,
    pub(super) engine: Engine,
    pub(super) cpu: String,
}

impl Checker {
    /// Leaves its files in `folder`. An error means that the program itself is at fault.
    pub(super) fn check(
        &self,
        program: &Program,
        variants: &[Variant],
        folder: &Path,
    ) -> Result<Option<Failure>> {
        fs::create_dir_all(folder)?;
        fs::write(folder.join("program.c"), format!("{}{}", program.prelude, program.text))?;
        let launch = json!({
            "kernel": "fuzz", "grid": [program.lanes], "workgroup": [program.lanes],
            "dynamic_stack": 100_000, "max_instructions": 20_000_000,
            "args": [
                {"type": "u32", "buffer": program.input},
                {"type": "u32", "buffer": program.lanes * LANE_WORDS},
                {"type": "u32", "value": program.input[0]},
            ],
        });
        fs::write(folder.join("launch.json"), launch.to_string())?;
        let expected = self.on_host(folder)?;
        for (index, &variant) in variants.iter().enumerate() {
            if !variants[..index].iter().any(|earlier| earlier.level == variant.level) {
                self.write_ir(variant.level, folder)?;
            }
            if let Some(budget) = variant.budget {
                let text = fs::read_to_string(folder.join(format!("{}.ll", variant.level)))?;
                fs::write(folder.join(format!("{variant}.ll")), with_attributes(&text, budget))?;
            }
            if let Some((symptom, detail)) = self.on_gpu(variant, &expected, folder)? {
                return Ok(Some(Failure { variant, symptom, detail }));
            }
        }
        Ok(None)
    }

    fn on_host(&self, folder: &Path) -> Result<Vec<u64>> {
        let mut clang = Command::new("clang-22");
        clang.args(SOURCE_FLAGS).args(["-fexcess-precision=16", "-lm", "-o", "host"]);
        if self.engine == Engine::Llvm {
            clang.args(["-fsanitize=undefined,local-bounds", "-fsanitize-trap=all"]);
        }
        execute(clang.arg("-fuse-ld=lld"), folder)?.succeeded()?;
        let printed = execute(&mut Command::new(folder.join("host")), folder)?.succeeded()?;
        fs::write(folder.join("expected.txt"), &printed)?;
        Ok(printed.split_whitespace().map(str::parse).collect::<Result<_, _>>()?)
    }

    fn write_ir(&self, level: &str, folder: &Path) -> Result<()> {
        let mut clang = Command::new("clang-22");
        clang.args(SOURCE_FLAGS).args([
            "--target=amdgcn-amd-amdhsa",
            "-nogpulib",
            "-S",
            "-emit-llvm",
        ]);
        clang.args([format!("-mcpu={}", self.cpu), format!("-{level}"), format!("-o{level}.ll")]);
        execute(&mut clang, folder)?.succeeded().map(drop)
    }

    fn on_gpu(
        &self,
        variant: Variant,
        expected: &[u64],
        folder: &Path,
    ) -> Result<Option<(Symptom, String)>> {
        let [ir, object, code] = ["ll", "o", "hsaco"].map(|ending| format!("{variant}.{ending}"));
        let rewave = || Command::new(&self.rewave);
        let built = match self.engine {
            Engine::Native => execute(
                rewave().args(["build", &ir, "-o", &code, "--no-cache", "--jobs", "1"]),
                folder,
            )?,
            Engine::Llvm => {
                // Unoptimised, llc runs out of registers on a starved budget.
                let level = if variant.budget.is_some() { "O2" } else { variant.level };
                let (level, cpu) = (format!("-{level}"), format!("-mcpu={}", self.cpu));
                let flags = [&level, &cpu, "-filetype=obj", &ir, "-o", &object];
                match execute(Command::new("llc-22").args(flags), folder)? {
                    failed if failed.code != Some(0) => failed,
                    _ => execute(
                        Command::new("ld.lld-22").args(["-shared", &object, "-o", &code]),
                        folder,
                    )?,
                }
            }
        };
        match built.code {
            Some(0) => {}
            Some(1) => return Ok(Some((Symptom::Refused, built.complaint()))),
            _ => return Ok(Some((Symptom::Crashed, built.complaint()))),
        }
        let ran = execute(
            rewave().args(["run", &code, "--launch", "launch.json", "--format", "json"]),
            folder,
        )?;
        Ok(match serde_json::from_str(&ran.stdout) {
            Ok(result) => judge(&result, expected),
            Err(_) => Some((Symptom::Crashed, ran.complaint())),
        })
    }
}

fn judge(result: &Value, expected: &[u64]) -> Option<(Symptom, String)> {
    if let Some(error) = result["error"].as_str() {
        return Some((Symptom::Faulted, error.to_owned()));
    }
    if let Some(finding) = result["findings"].get(0) {
        return Some((Symptom::Finding, finding.to_string()));
    }
    let found = &result["buffers"]["1"];
    let wrong: Vec<usize> =
        (0..expected.len()).filter(|&index| found[index] != expected[index]).collect();
    let (first, words) = (*wrong.first()?, LANE_WORDS as usize);
    let (lane, word, count) = (first / words, first % words, wrong.len());
    let (found, expected) = (&found[first], expected[first]);
    Some((
        Symptom::Wrong,
        format!("lane {lane}, word {word} is {found}, not {expected}; {count} words differ"),
    ))
}

/// Gives every definition these attributes, in place of any that it has with the same keys.
fn with_attributes(module: &str, attributes: &str) -> String {
    let is_replaced = |word: &str| {
        word.split_once('=')
            .is_some_and(|(key, _)| key.starts_with('"') && attributes.contains(key))
    };
    let rewrite = |line: &str| match line.split_once(' ') {
        Some(("define", _)) => format!("{}{attributes} {{\n", line.trim_end_matches('{')),
        Some(("attributes", _)) => {
            line.split(' ').filter(|word| !is_replaced(word)).collect::<Vec<_>>().join(" ") + "\n"
        }
        _ => format!("{line}\n"),
    };
    module.lines().map(rewrite).collect()
}

struct Finished {
    /// `None` after a signal or the timeout.
    code: Option<i32>,
    stdout: String,
    stderr: String,
    program: String,
}

impl Finished {
    fn succeeded(self) -> Result<String> {
        if self.code != Some(0) {
            bail!("{} failed: {}", self.program, self.complaint());
        }
        Ok(self.stdout)
    }

    /// The first error, or a panic's place and message.
    fn complaint(&self) -> String {
        let lines = || self.stderr.lines();
        let error = lines().find(|line| line.contains("error")).map(str::to_owned);
        let mut panic = lines().skip_while(|line| !line.contains("panicked at"));
        let panic = panic.next().zip(panic.next()).map(|(place, what)| format!("{place} {what}"));
        let first = lines().next().unwrap_or("killed by a signal or the timeout");
        panic.or(error).unwrap_or_else(|| first.to_owned())
    }
}

/// Output goes through files, so that a full pipe cannot stall the child.
fn execute(command: &mut Command, folder: &Path) -> Result<Finished> {
    let program = command.get_program().to_string_lossy().into_owned();
    let [stdout, stderr] = ["stdout.txt", "stderr.txt"].map(|name| folder.join(name));
    command.current_dir(folder).stdin(Stdio::null());
    command.stdout(fs::File::create(&stdout)?).stderr(fs::File::create(&stderr)?);
    let mut child = command.spawn().with_context(|| format!("cannot run {program}"))?;
    if child.wait_timeout(TIMEOUT)?.is_none() {
        child.kill()?;
    }
    let code = child.wait()?.code();
    Ok(Finished {
        code,
        stdout: fs::read_to_string(stdout)?,
        stderr: fs::read_to_string(stderr)?,
        program,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_clean_and_equal_result_passes() {
        let symptom = |result| judge(&result, &[1, 2]).map(|(symptom, _)| symptom);
        assert_eq!(symptom(json!({"buffers": {"1": [1, 2]}, "findings": []})), None);
        assert_eq!(symptom(json!({"buffers": {"1": [1, 3]}})), Some(Symptom::Wrong));
        assert_eq!(symptom(json!({"buffers": {"1": [1]}})), Some(Symptom::Wrong));
        assert_eq!(
            symptom(json!({"buffers": {"1": [1, 2]}, "findings": [{}]})),
            Some(Symptom::Finding)
        );
        assert_eq!(symptom(json!({"error": "trap 2"})), Some(Symptom::Faulted));
    }
}
