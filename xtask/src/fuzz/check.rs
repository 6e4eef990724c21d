//! Builds a program's IR, runs it in the simulator, and compares the result with the host's.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fmt, fs};

use anyhow::{Result, ensure};
use clap::ValueEnum;
use rewave_db::Pass;
use rewave_isa::Target;
use serde_json::{Value, json};

use super::process::execute;
use super::program::{Level, Program, expected_file};

/// In llc 22 these overfill LDS, make invalid IR of arrays of odd integers, and wrongly merge
/// unaligned loads that overlap.
const WITHOUT_FAULTY_PASSES: [&str; 3] = [
    "-disable-promote-alloca-to-lds",
    "-disable-promote-alloca-to-vector",
    "-amdgpu-load-store-vectorizer=0",
];

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(super) enum Engine {
    Native,
    /// llc and ld.lld, with C checked for undefined behaviour: a test of the generators
    Llvm,
}

impl Engine {
    /// LLVM 22 is older than some of the errata.
    fn answers_for(self, finding: &Value) -> bool {
        self == Engine::Native || finding["kind"] != "erratum"
    }
}

/// One way of compiling a program for the GPU.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Variant {
    pub(super) level: Level,
    /// Attributes that every function is given.
    budget: Option<&'static str>,
    /// Whether the back end leaves out its optional passes.
    is_minimal: bool,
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
        let plain = |level| Variant { level, budget: None, is_minimal: false };
        let budget = Some(Self::BUDGETS[seed as usize % Self::BUDGETS.len()]);
        let level = if seed % 4 < 2 { Level::O0 } else { Level::O2 };
        let starved = Variant { level, budget, is_minimal: seed.is_multiple_of(3) };
        [plain(Level::O0), plain(Level::O2), starved]
    }

    /// What `rewave` needs besides the variant's file.
    pub(super) fn flag(self) -> Option<&'static str> {
        self.is_minimal.then_some("-O0")
    }
}

/// The stem of its files.
impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}{}", self.level, if self.budget.is_some() { "-starved" } else { "" })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Symptom {
    /// The compiler gave a diagnostic.
    Refused,
    Crashed,
    /// The static audit found something in the code.
    Audit,
    Faulted,
    Finding,
    Wrong,
    /// LLVM's tools or the host's run failed, so there is nothing to compare.
    Unprepared,
}

pub(super) struct Failure {
    pub(super) target: Target,
    pub(super) variant: Variant,
    pub(super) symptom: Symptom,
    pub(super) detail: String,
}

pub(super) struct Checker {
    pub(super) rewave: PathBuf,
    pub(super) engine: Engine,
}

impl Checker {
    /// `folder` holds what [`prepare`](super::program::Generate::prepare) left there.
    pub(super) fn check(
        &self,
        program: &Program,
        targets: &[Target],
        variants: &[Variant],
        folder: &Path,
    ) -> Result<Option<Failure>> {
        let mut args = vec![
            json!({"type": "u32", "buffer": program.input}),
            json!({"type": "u32", "buffer": program.lanes * program.lane_words}),
        ];
        args.extend(program.arguments.iter().map(|bytes| json!({"type": "u8", "value": bytes})));
        let launch = json!({
            "kernel": "fuzz", "grid": [program.lanes], "workgroup": [program.lanes],
            "dynamic_stack": 100_000, "max_instructions": 20_000_000, "args": args,
        });
        fs::write(folder.join("launch.json"), launch.to_string())?;
        for &variant in variants {
            if let Some(budget) = variant.budget {
                let text = fs::read_to_string(folder.join(format!("{:?}.ll", variant.level)))?;
                fs::write(folder.join(format!("{variant}.ll")), with_attributes(&text, budget))?;
            }
            for &target in targets {
                if let Some((symptom, detail)) = self.on_gpu(target, variant, None, folder)? {
                    return Ok(Some(Failure { target, variant, symptom, detail }));
                }
            }
        }
        Ok(None)
    }

    /// The optional passes without any one of which the failing build is right. `None` if that build
    /// runs none of them.
    pub(super) fn cures(&self, failure: &Failure, folder: &Path) -> Result<Option<Vec<Pass>>> {
        let Failure { target, variant, .. } = *failure;
        if self.engine != Engine::Native || variant.is_minimal {
            return Ok(None);
        }
        let mut cures = Vec::new();
        for &pass in Pass::ALL {
            if self.on_gpu(target, variant, Some(pass), folder)?.is_none() {
                cures.push(pass);
            }
        }
        // The folder is kept, and must hold the code that failed.
        self.on_gpu(target, variant, None, folder)?;
        Ok(Some(cures))
    }

    fn on_gpu(
        &self,
        target: Target,
        variant: Variant,
        left_out: Option<Pass>,
        folder: &Path,
    ) -> Result<Option<(Symptom, String)>> {
        let [ir, object, code] = ["ll", "o", "hsaco"].map(|ending| format!("{variant}.{ending}"));
        let rewave = || Command::new(&self.rewave);
        let built = match self.engine {
            Engine::Native => execute(
                rewave()
                    .args(["build", &ir, "-o", &code, "--no-cache", "--jobs", "1"])
                    .args(variant.flag())
                    .args(left_out.map(|pass| format!("--disable-pass={pass}")))
                    .arg(format!("--mcpu={target}")),
                folder,
            )?,
            Engine::Llvm => {
                // Unoptimised, llc runs out of registers on a starved budget.
                let level = if variant.budget.is_some() { Level::O2 } else { variant.level };
                let level = format!("-{level:?}");
                let cpu = format!("-mcpu={}", target.name());
                let lanes = format!("-mattr=+wavefrontsize{}", target.wave_size());
                let flags = [&level, &cpu, &lanes, "-filetype=obj", &ir, "-o", &object];
                match execute(
                    Command::new("llc-22").args(flags).args(WITHOUT_FAULTY_PASSES),
                    folder,
                )? {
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
        let reported = execute(rewave().args(["report", &code, "--format", "json"]), folder)?;
        let Ok(report) = serde_json::from_str(&reported.stdout) else {
            return Ok(Some((Symptom::Crashed, reported.complaint())));
        };
        if let Some(message) = first_defect(&report, self.engine) {
            return Ok(Some((Symptom::Audit, message)));
        }
        let ran = execute(
            rewave().args(["run", &code, "--launch", "launch.json", "--format", "json"]),
            folder,
        )?;
        let expected = fs::read_to_string(folder.join(expected_file(target.wave_size())))?;
        let words = |line: &str| line.split(' ').map(str::parse).collect();
        let expected = expected.lines().map(words).collect::<Result<Vec<_>, _>>()?;
        ensure!(!expected.is_empty(), "the host gave no results");
        Ok(match serde_json::from_str(&ran.stdout) {
            Ok(result) => judge(&result, &expected, self.engine),
            Err(_) => Some((Symptom::Crashed, ran.complaint())),
        })
    }
}

fn first_defect(report: &Value, engine: Engine) -> Option<String> {
    let functions = report["functions"].as_array()?.iter();
    let mut defects = functions.filter_map(|function| function["defects"].as_array()).flatten();
    let defect = defects.find(|it| it["rule"].is_string() && engine.answers_for(it))?;
    Some(defect["message"].to_string())
}

/// `lanes` has the words that each should give.
fn judge(result: &Value, lanes: &[Vec<u64>], engine: Engine) -> Option<(Symptom, String)> {
    if let Some(error) = result["error"].as_str() {
        return Some((Symptom::Faulted, error.to_owned()));
    }
    let counts = |finding: &&Value| engine.answers_for(finding);
    if let Some(finding) = result["findings"].as_array().into_iter().flatten().find(counts) {
        return Some((Symptom::Finding, finding.to_string()));
    }
    let found = &result["buffers"]["1"];
    let expected = lanes.concat();
    let wrong: Vec<usize> =
        (0..expected.len()).filter(|&index| found[index] != expected[index]).collect();
    let first = *wrong.first()?;
    let words = lanes[0].len();
    let lane = first / words;
    let word = first % words;
    let count = wrong.len();
    let found = &found[first];
    let expected = expected[first];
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_clean_and_equal_result_passes() {
        let symptom =
            |result| judge(&result, &[vec![1, 2]], Engine::Native).map(|(symptom, _)| symptom);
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
