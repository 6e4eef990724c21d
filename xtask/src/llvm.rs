//! Running LLVM 22's tools.

use std::ffi::OsStr;
use std::io::{Seek, Write};
use std::process::{Command, Output};

use anyhow::{Context, Result, ensure};

pub(crate) const TRIPLE: &str = "-triple=amdgcn-amd-amdhsa";

/// Fails, naming what to install, unless every tool starts.
pub(crate) fn require(tools: &[&str]) -> Result<()> {
    let starts = |tool: &str| Command::new(tool).arg("--version").output().is_ok();
    let missing: Vec<&str> = tools.iter().copied().filter(|tool| !starts(tool)).collect();
    ensure!(
        missing.is_empty(),
        "not on PATH: {}. On Debian: apt-get install llvm-22 clang-22 lld-22",
        missing.join(", ")
    );
    Ok(())
}

/// Runs a tool that must succeed, and gives its standard output.
pub(crate) fn run(tool: &str, args: &[&dyn AsRef<OsStr>]) -> Result<String> {
    let output =
        Command::new(tool).args(args).output().with_context(|| format!("cannot run {tool}"))?;
    ensure!(output.status.success(), "{tool} failed:\n{}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?)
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
    let input: String = lines.iter().map(|line| format!("{line}\n{}\n", SEPARATOR.0)).collect();
    listing(cpu, "--assemble", &input, lines.len())
}

/// Disassembles each byte string alone; `None` unless it is exactly one instruction.
pub(crate) fn disassemble(cpu: &str, encodings: &[Vec<u8>]) -> Result<Vec<Option<Listed>>> {
    // Brackets make a group that the disassembler takes or drops whole.
    let input: String =
        encodings.iter().map(|bytes| format!("{bytes:?}\n{:?}\n", SEPARATOR.1)).collect();
    listing(cpu, "--disassemble", &input, encodings.len())
}

/// A setting that follows a processor's name, as `:wavefrontsize64+` does.
pub(crate) const REGISTER_HALVES: &str = "real-true16+";

fn listing(cpu: &str, mode: &str, input: &str, count: usize) -> Result<Vec<Option<Listed>>> {
    let mut stdin = tempfile::tempfile()?;
    stdin.write_all(input.as_bytes())?;
    stdin.rewind()?;
    let mut settings = cpu.split(':');
    let cpu = format!("-mcpu={}", settings.next().unwrap_or_default());
    let Output { stdout, .. } = Command::new("llvm-mc-22")
        .args([TRIPLE, &cpu, mode, "--show-encoding"])
        .args(settings.map(|setting| format!("-mattr=+{}", setting.trim_end_matches('+'))))
        .stdin(stdin)
        .stderr(std::process::Stdio::null())
        .output()
        .context("cannot run llvm-mc-22")?;
    let (mut answers, mut group) = (Vec::new(), Vec::new());
    for line in String::from_utf8(stdout)?.lines() {
        let Some((text, bytes)) = line.split_once("; encoding: [") else { continue };
        if text.trim() == SEPARATOR.0 {
            answers.push(group.pop().filter(|_| group.is_empty()));
            group.clear();
        } else {
            let bytes = bytes.trim_end_matches(']').split(',');
            let bytes =
                bytes.filter_map(|byte| u8::from_str_radix(byte.strip_prefix("0x")?, 16).ok());
            group.push(Listed { text: text.trim().into(), bytes: bytes.collect() });
        }
    }
    ensure!(answers.len() == count, "llvm-mc-22 answered {} of {count} probes", answers.len());
    Ok(answers)
}
