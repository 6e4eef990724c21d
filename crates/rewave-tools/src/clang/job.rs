//! One translation, and what it comes to.

use std::{path::PathBuf, time::SystemTime};

use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};

use super::{
    output::{self, Message},
    run::{Run, Runner, Scratch},
};
use crate::jobs::Pipeline;

#[derive(Clone, Debug, Default)]
pub struct Translation {
    /// `None` if there are errors. It is assembly if that was asked for.
    pub ir: Option<String>,
    /// What clang would do next, if the IR is not optimised yet.
    pub pipeline: Option<Pipeline>,
    /// The diagnostics as clang writes them.
    pub log: String,
    pub messages: Vec<Message>,
    /// The source, its headers, and the files that gave flags.
    pub dependencies: Vec<PathBuf>,
    /// What the paths of the debug information are relative to.
    pub directory: Utf8PathBuf,
    /// What the IR needs of device libraries that are missing. One warning stands for them all.
    pub missing_symbols: Vec<String>,
    pub missing_libraries: Option<MissingLibraries>,
}

/// Why clang has run without the device libraries.
#[derive(Clone, Debug)]
pub struct MissingLibraries {
    pub(super) trouble: String,
    pub(super) is_opencl: bool,
}

impl Translation {
    /// Adds diagnostics in clang's form.
    pub fn add_log(&mut self, log: &str) {
        self.messages.extend(output::messages(log, &self.directory, true));
        self.log += log;
    }

    /// Adds a warning of ours.
    pub(super) fn warn(&mut self, text: String) {
        self.log += &format!("warning: {text}\n");
        self.messages.push(Message::warning(text));
    }
}

/// One translation under way.
pub(super) struct Job<'a> {
    pub(super) runner: Runner<'a>,
    pub(super) text: &'a [u8],
    /// A file that changes after this may have been read as it was before.
    pub(super) started: SystemTime,
    /// Ours, about the target.
    pub(super) warning: Option<String>,
    /// The source and the files that gave flags.
    pub(super) inputs: Vec<PathBuf>,
}

impl Job<'_> {
    pub(super) fn finish(&self, run: &Run) -> Result<Translation> {
        let directory: &Utf8Path = &self.runner.invocation.directory;
        let ir = if run.succeeded { Some(self.runner.scratch.read_ir(Scratch::IR)?) } else { None };
        let mut messages: Vec<_> = self.warning.iter().cloned().map(Message::warning).collect();
        let mut log: String = self.warning.iter().map(|it| format!("warning: {it}\n")).collect();
        messages.extend(output::messages(&run.log, directory, run.succeeded));
        log += &run.log;
        // clang's two lists differ in whether they spell out `./`.
        let files = self.inputs.iter().chain(&run.read);
        let mut dependencies: Vec<PathBuf> = files.map(|it| it.components().collect()).collect();
        dependencies.sort_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
        dependencies.dedup();
        let directory = directory.into();
        Ok(Translation { ir, log, messages, dependencies, directory, ..Translation::default() })
    }
}
