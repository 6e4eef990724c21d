//! Runs clang once.

use std::{fs, path::PathBuf, process::Command};

use anyhow::{Context, Result, bail};
use camino::{Utf8Path, Utf8PathBuf};

use super::output;
use crate::{cleanup::Temporary, process::Process};

#[derive(Debug, thiserror::Error)]
#[error("clang was interrupted")]
pub struct Interrupted;

/// A command line without its input and output, and where it runs.
#[derive(Clone, PartialEq)]
pub(super) struct Invocation {
    pub(super) program: PathBuf,
    pub(super) directory: Utf8PathBuf,
    pub(super) arguments: Vec<String>,
}

/// The private folder of one source file.
pub(super) struct Scratch {
    folder: Utf8PathBuf,
    _owner: Temporary,
}

impl Scratch {
    pub(super) const IR: &str = "out.ll";

    pub(super) fn new() -> Result<Scratch> {
        let owner = Temporary::folder().context("cannot make a temporary folder")?;
        Ok(Scratch { folder: owner.path().to_owned().try_into()?, _owner: owner })
    }

    pub(super) fn exists(&self) -> bool {
        self.folder.is_dir()
    }

    pub(super) fn path(&self, name: &str) -> Utf8PathBuf {
        self.folder.join(name)
    }

    pub(super) fn read_ir(&self, name: &str) -> Result<String> {
        let mut ir = fs::read_to_string(self.path(name)).context("cannot read clang's output")?;
        // The comment before this has the source's path as it is, line breaks included.
        ir.drain(..ir.find("\nsource_filename = \"").unwrap_or(0));
        Ok(ir)
    }
}

/// How clang ended, and what it wrote to standard error.
pub(super) struct Outcome {
    pub(super) succeeded: bool,
    pub(super) log: String,
}

/// What a run of clang left, apart from its output file.
#[derive(Clone)]
pub(super) struct Run {
    pub(super) succeeded: bool,
    pub(super) log: String,
    /// The headers that it entered, even if it failed, and what its rule lists.
    pub(super) read: Vec<PathBuf>,
}

#[derive(Clone)]
pub(super) struct Runner<'a> {
    pub(super) invocation: Invocation,
    pub(super) source: &'a Utf8Path,
    pub(super) scratch: &'a Scratch,
    pub(super) is_unwanted: Option<&'a dyn Fn() -> bool>,
}

/// Flags for the front end itself. For HIP, the driver drops its own ways to ask for these.
pub(super) fn front_end_flags(flags: &[&str]) -> Vec<String> {
    flags.iter().flat_map(|&flag| ["-Xclang", flag]).map(String::from).collect()
}

impl Runner<'_> {
    /// The source's path, relative if it can be, so that the IR is the same in any checkout.
    pub(super) fn spelled_source(&self) -> &Utf8Path {
        let relative = self.source.strip_prefix(&self.invocation.directory).ok();
        relative.filter(|path| !path.as_str().starts_with(['-', '@'])).unwrap_or(self.source)
    }

    /// The flags that make clang read `text` under the source's name.
    pub(super) fn stand_in(&self, text: &[u8]) -> Result<Vec<String>> {
        self.stand_in_from("buffer", text)
    }

    /// The same with a copy of another name, for a run beside the usual one.
    pub(super) fn stand_in_from(&self, name: &str, text: &[u8]) -> Result<Vec<String>> {
        let copy = self.scratch.path(name);
        let overlay = copy.with_extension("json");
        let file =
            serde_json::json!({"type": "file", "name": self.source, "external-contents": copy});
        let roots = serde_json::json!({"version": 0, "use-external-names": false, "roots": [file]});
        fs::write(&copy, text)?;
        fs::write(&overlay, roots.to_string())?;
        Ok(vec!["-ivfsoverlay".into(), overlay.into()])
    }

    /// The flags that ask for a rule too. It adds the files that were embedded or only asked about,
    /// but spells some paths wrongly, and is removed after an error.
    pub(super) fn rule_flags(&self) -> Vec<String> {
        front_end_flags(&["-dependency-file", self.scratch.path("rule").as_str(), "-MT", "out"])
    }

    pub(super) fn compile(&self, more: &[String], output: &str) -> Result<Run> {
        let headers = self.scratch.path("headers");
        let rule = self.scratch.path("rule");
        fs::write(&headers, "")?;
        fs::write(&rule, "")?;
        // With some flags clang succeeds and writes nothing.
        _ = fs::remove_file(self.scratch.path(output));
        let mut arguments =
            front_end_flags(&["-sys-header-deps", "-header-include-file", headers.as_str()]);
        arguments.extend(["-o".into(), self.scratch.path(output).into()]);
        arguments.extend_from_slice(more);
        let Outcome { succeeded, log } = self.run(&arguments)?;

        let directory = self.invocation.directory.as_std_path();
        let mut read = output::headers(&fs::read(headers).unwrap_or_default(), directory);
        let listed = output::prerequisites(&fs::read(rule).unwrap_or_default(), directory);
        read.extend(listed.into_iter().filter(|file| file.is_file()));
        read.retain(|file| !file.starts_with(&self.scratch.folder));
        Ok(Run { succeeded, log, read })
    }

    pub(super) fn run(&self, more: &[String]) -> Result<Outcome> {
        self.finish(self.start(more)?)
    }

    pub(super) fn start(&self, more: &[String]) -> Result<Process> {
        let Invocation { program, directory, arguments } = &self.invocation;
        let mut command = Command::new(program);
        command.current_dir(directory).args(arguments).args(more).arg(self.spelled_source());
        // Its own temporary files then go with ours.
        command.env("TMPDIR", &self.scratch.folder);
        Ok(Process::start(&mut command, b"")?)
    }

    pub(super) fn finish(&self, mut process: Process) -> Result<Outcome> {
        let output = loop {
            if let Some(output) = process.wait_briefly()? {
                break output;
            }
            if self.is_unwanted.is_some_and(|is_unwanted| is_unwanted()) {
                bail!(Interrupted);
            }
        };
        let succeeded = output.status.success();
        let mut log = output.stderr;
        if !succeeded && !log.contains("error: ") {
            let program = self.invocation.program.display();
            log += &format!("error: {program} failed ({})\n", output.status);
        }
        Ok(Outcome { succeeded, log })
    }
}
