//! Running LLVM 22's tools.

use std::ffi::OsStr;
use std::process::Command;

use anyhow::{Result, ensure};
use rewave_isa::Target;
use rewave_tools::{find_program, process};

pub(crate) const RELEASE: u32 = 22;
pub(crate) const TRIPLE: &str = "-triple=amdgcn-amd-amdhsa";

/// Fails, naming what to install, unless every tool is on the path.
pub(crate) fn require(tools: &[&str]) -> Result<()> {
    let missing: Vec<&str> =
        tools.iter().copied().filter(|it| find_program(it).is_none()).collect();
    ensure!(
        missing.is_empty(),
        "not on PATH: {}. On Debian: apt-get install llvm-22 clang-22 lld-22",
        missing.join(", ")
    );
    Ok(())
}

/// Runs a tool that must succeed, and gives its standard output.
pub(crate) fn run(tool: &str, args: &[&dyn AsRef<OsStr>]) -> Result<String> {
    let output = process::run(Command::new(tool).args(args), b"")?;
    ensure!(output.status.success(), "{tool} failed:\n{}", output.stderr);
    Ok(String::from_utf8(output.stdout)?)
}

/// Fails with the first of the instructions on which rewave and llvm-mc disagree.
pub(crate) fn ensure_agreement(faults: &[String]) -> Result<()> {
    let shown = &faults[..faults.len().min(40)];
    ensure!(faults.is_empty(), "{} disagreements:\n{}", faults.len(), shown.join("\n"));
    Ok(())
}

/// One instruction as llvm-mc prints and encodes it.
#[derive(Clone, Debug)]
pub(crate) struct Listed {
    pub(crate) text: String,
    pub(crate) bytes: Vec<u8>,
}

/// Stands after each input, so that answers stay in step when llvm-mc refuses one.
const SEPARATOR: (&str, [u8; 4]) = ("s_movk_i32 ttmp0, 0x7357", [0x57, 0x73, 0x6c, 0xb0]);

/// Assembles each line alone; `None` where llvm-mc refuses it.
pub(crate) fn assemble(cpu: &str, lines: &[String]) -> Result<Vec<Option<Listed>>> {
    let inputs: Vec<String> =
        lines.iter().map(|line| format!("{line}\n{}\n", SEPARATOR.0)).collect();
    Ok(ask(cpu, "--assemble", &inputs)?.into_iter().map(only).collect())
}

/// Disassembles each byte string alone; `None` unless it is exactly one instruction.
pub(crate) fn disassemble(cpu: &str, encodings: &[Vec<u8>]) -> Result<Vec<Option<Listed>>> {
    Ok(disassemble_all(cpu, encodings)?.into_iter().map(only).collect())
}

fn only(mut group: Vec<Listed>) -> Option<Listed> {
    group.pop().filter(|_| group.is_empty())
}

/// The instructions of each byte string, up to the first that is none.
pub(crate) fn disassemble_all(cpu: &str, encodings: &[Vec<u8>]) -> Result<Vec<Vec<Listed>>> {
    // Brackets make a group, whose rest the disassembler drops after an error.
    let inputs: Vec<String> =
        encodings.iter().map(|bytes| format!("{bytes:?}\n{:?}\n", SEPARATOR.1)).collect();
    ask(cpu, "--disassemble", &inputs)
}

/// A setting that follows a processor's name, as `:wavefrontsize64+` does.
pub(crate) const REGISTER_HALVES: &str = "real-true16+";

/// The target, with what llvm-mc needs to show the halves of its registers.
pub(crate) fn with_register_halves(target: Target) -> String {
    match target.always_names_halves() {
        true => target.to_string(),
        false => format!("{target}:{REGISTER_HALVES}"),
    }
}

/// Some inputs crash llvm-mc, which takes the answers just before with it. They count as refused.
fn ask(cpu: &str, mode: &str, inputs: &[String]) -> Result<Vec<Vec<Listed>>> {
    /// More answers than llvm-mc's buffer holds.
    const AFTER_A_CRASH: usize = 128;
    let mut answers = Vec::new();
    let mut batch = inputs.len();
    while answers.len() < inputs.len() {
        let rest = &inputs[answers.len()..];
        let asked = &rest[..batch.min(rest.len())];
        let given = listing(cpu, mode, &asked.concat())?;
        batch = match asked.len() - given.len() {
            0 => batch.saturating_add(1),
            _ if asked.len() == 1 => {
                answers.push(Vec::new());
                inputs.len()
            }
            missing => missing.div_ceil(2).min(AFTER_A_CRASH),
        };
        answers.extend(given);
    }
    Ok(answers)
}

fn listing(cpu: &str, mode: &str, input: &str) -> Result<Vec<Vec<Listed>>> {
    let mut settings = cpu.split(':');
    let cpu = format!("-mcpu={}", settings.next().unwrap_or_default());
    let mut command = Command::new("llvm-mc-22");
    command.args([TRIPLE, &cpu, mode, "--show-encoding"]);
    command.args(settings.map(|setting| format!("-mattr=+{}", setting.trim_end_matches('+'))));
    command.env("LLVM_DISABLE_SYMBOLIZATION", "1");
    let stdout = process::run(&mut command, input.as_bytes())?.stdout;
    let mut answers = Vec::new();
    let mut group = Vec::new();
    for line in String::from_utf8(stdout)?.lines() {
        let Some((text, bytes)) = line.split_once("; encoding: [") else { continue };
        if text.trim() == SEPARATOR.0 {
            answers.push(std::mem::take(&mut group));
        } else {
            let bytes = bytes.trim_end_matches(']').split(',');
            let bytes =
                bytes.filter_map(|byte| u8::from_str_radix(byte.strip_prefix("0x")?, 16).ok());
            group.push(Listed { text: text.trim().into(), bytes: bytes.collect() });
        }
    }
    Ok(answers)
}
