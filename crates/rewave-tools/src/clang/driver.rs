//! What clang's driver makes of a command line: where headers are looked for, and what else is read.

use std::path::Path;

use anyhow::Result;

use super::{
    front_end::FrontEnd,
    run::{Invocation, Runner},
    supplies::Missing,
};
use crate::{flags::Flag, footprint::Footprint, tool};

/// What the driver takes as signs of ROCm in a folder that it is pointed at.
const SIGNS_OF_ROCM: &[&str] =
    &["amdgcn/bitcode/ocml.bc", "ocml.bc", "bin/.hipVersion", "share/hip/version", "include/hip"];

pub(super) struct Driver {
    invocation: Invocation,
    /// The front end's command line, or nothing if the driver refused its own.
    words: Vec<String>,
    pub(super) missing: Missing,
    /// Of clang itself, and of files such as the device libraries.
    pub(super) footprint: Footprint,
}

impl Driver {
    pub(super) fn kept_or_asked<'a>(
        kept: &'a mut Option<Driver>,
        runner: &Runner<'_>,
        flags: &[Flag],
    ) -> Result<&'a mut Driver> {
        let fits = |driver: &Driver| {
            let is_same = driver.invocation == runner.invocation;
            is_same && !driver.words.is_empty() && driver.footprint.is_current()
        };
        let driver = match kept.take() {
            Some(driver) if fits(&driver) => driver,
            _ => Driver::ask(runner, flags)?,
        };
        Ok(kept.insert(driver))
    }

    fn ask(runner: &Runner<'_>, flags: &[Flag]) -> Result<Driver> {
        let invocation = runner.invocation.clone();
        let directory = invocation.directory.as_std_path();
        let mut footprint = Footprint::default();
        footprint.note(&invocation.program);
        let named = flags.iter().filter_map(Flag::folder).map(|folder| directory.join(folder));
        for folder in named.chain([tool::rocm_folder()]) {
            for sign in SIGNS_OF_ROCM {
                footprint.note(folder.join(sign));
            }
        }

        // The driver wants an input that exists, and a buffer need not.
        let mut question = runner.stand_in(b"")?;
        question.push("-###".into());
        let mut log = runner.run(&question)?.log;
        let mut missing = Missing::default();
        while missing.learn(&log) {
            let mut runner = runner.clone();
            missing.leave_out(&mut runner.invocation.arguments);
            log = runner.run(&question)?.log;
        }
        let line = log.split_once("\"-cc1\"").map(|(_, line)| line);
        let words = line.and_then(shlex::split).unwrap_or_default();

        let is_ours = |path: &Path| {
            path.file_name() == runner.source.file_name().map(AsRef::as_ref)
                || path.starts_with(runner.scratch.path(""))
        };
        let outputs = words.windows(2).filter(|pair| pair[0] == "-o").map(|pair| &pair[1]);
        let outputs: Vec<_> = outputs.collect();
        let values = words.iter().filter(|word| !outputs.contains(word));
        let values = values.map(|word| word.split_once('=').map_or(&**word, |it| it.1));
        let configurations = log.lines().filter_map(|it| it.strip_prefix("Configuration file: "));
        for path in values.chain(configurations).map(|value| directory.join(value)) {
            if path.is_file() && !is_ours(&path) {
                footprint.note(path);
            }
        }
        Ok(Driver { invocation, words, missing, footprint })
    }

    pub(super) fn front_end(&self) -> FrontEnd<'_> {
        FrontEnd { words: &self.words, directory: self.invocation.directory.as_std_path() }
    }
}
