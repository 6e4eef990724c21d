//! Turns programs into IR for the GPU, and into the results that the host gives.
//!
//! Starting clang costs more than compiling a program does. So its front end is run directly, on
//! several programs at once, with the flags that its driver would have passed.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::fuzz::process::execute;
use crate::fuzz::program::{Generate, Level, Plan, Program, expected_file};

const CLANG: &str = "clang-22";
const SOURCE: &str = "program.c";

pub(in crate::fuzz) struct Clang {
    host: Vec<String>,
    /// By [`Level`].
    gpu: [Vec<String>; 2],
}

impl Clang {
    /// With `sanitize`, undefined behaviour stops the host's run.
    pub(in crate::fuzz) fn new(cpu: &str, sanitize: bool) -> Result<Clang> {
        let sanitizer =
            if sanitize { "-fsanitize=undefined,local-bounds -fsanitize-trap=all" } else { "" };
        let gpu = |level: Level| {
            front_end_flags(&format!(
                "--target=amdgcn-amd-amdhsa -mcpu={cpu} -nogpulib -S -emit-llvm -{level:?}"
            ))
        };
        let host = front_end_flags(&format!("-c -fexcess-precision=16 {sanitizer}"))?;
        Ok(Clang { host, gpu: [gpu(Level::O0)?, gpu(Level::O2)?] })
    }
}

impl Generate for Clang {
    fn source(&self) -> &'static str {
        SOURCE
    }

    fn generate(&self, plan: Plan) -> Program {
        super::generate(plan)
    }

    fn prepare(&self, batch: &[(Program, PathBuf)], levels: &[Level]) -> Result<()> {
        let scratch = tempfile::tempdir()?;
        let files = |name: &'static str| batch.iter().map(move |(_, folder)| folder.join(name));
        let clang = |command: &mut Command| execute(command, scratch.path())?.succeeded();
        let compile = |flags: &[String]| clang(Command::new(CLANG).args(flags).args(files(SOURCE)));

        // Each program runs as a constructor, in the order of linking, and prints a line a lane.
        compile(&self.host)?;
        clang(Command::new(CLANG).args(files("program.o")).args(["-lm", "-o", "host"]))?;
        let printed =
            execute(&mut Command::new(scratch.path().join("host")), scratch.path())?.succeeded()?;
        let mut lines = printed.split_inclusive('\n');
        for (program, folder) in batch {
            let expected: String = lines.by_ref().take(program.lanes as usize).collect();
            for wave_size in [32, 64] {
                fs::write(folder.join(expected_file(wave_size)), &expected)?;
            }
        }

        for &level in levels {
            compile(&self.gpu[level as usize])?;
            for ir in files("program.ll") {
                let text = for_any_target(&fs::read_to_string(&ir)?);
                fs::write(ir.with_file_name(format!("{level:?}.ll")), text)?;
                fs::remove_file(ir)?;
            }
        }
        Ok(())
    }
}

/// Drops the attributes that name a processor and its features.
fn for_any_target(module: &str) -> String {
    let words = module.split(' ').filter(|word| !word.starts_with("\"target-"));
    words.collect::<Vec<_>>().join(" ")
}

/// Without an output file, so that each result goes beside its source.
fn front_end_flags(driver_flags: &str) -> Result<Vec<String>> {
    const COMMON: &str = "-### -std=gnu17 -ffp-contract=off -fno-math-errno -Wno-everything \
                          -Werror=return-type -x c /dev/null";
    let mut driver = Command::new(CLANG);
    driver.args(driver_flags.split_whitespace()).args(COMMON.split_whitespace());
    let finished = execute(&mut driver, Path::new("."))?;
    let job = finished.stderr.lines().find(|line| line.contains("\"-cc1\""));
    let job = job.filter(|_| finished.code == Some(0)).with_context(|| finished.complaint())?;
    let mut words = job.split('"').skip(3).step_by(2);
    let mut flags = Vec::new();
    while let Some(word) = words.next() {
        match word {
            "-o" | "-main-file-name" => drop(words.next()),
            "/dev/null" => {}
            _ => flags.push(word.to_owned()),
        }
    }
    Ok(flags)
}
