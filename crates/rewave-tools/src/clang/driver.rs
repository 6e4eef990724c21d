//! What clang's driver makes of a command line: where headers are looked for, and what else is read.

use std::path::Path;

use anyhow::Result;

use super::{
    front_end::FrontEnd,
    run::{Invocation, Runner},
    supplies::Missing,
};
use crate::{
    flags::Flag,
    footprint::Footprint,
    jobs::{Job, Pipeline},
    tool,
};

/// What the driver takes as signs of ROCm in a folder that it is pointed at.
const SIGNS_OF_ROCM: &[&str] =
    &["amdgcn/bitcode/ocml.bc", "ocml.bc", "bin/.hipVersion", "share/hip/version", "include/hip"];

pub(super) struct Driver {
    invocation: Invocation,
    /// The front end's, which has no words if the driver refused its own.
    job: Job,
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
            is_same && !driver.job.words.is_empty() && driver.footprint.is_current()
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
        let job = first_front_end(&log).unwrap_or_default();
        let words = &job.words;

        let is_ours = |path: &Path| {
            path.file_name() == runner.source.file_name().map(AsRef::as_ref)
                || path.starts_with(runner.scratch.path(""))
        };
        let outputs = words.windows(2).filter(|pair| pair[0] == "-o").map(|pair| &pair[1]);
        let outputs: Vec<_> = outputs.collect();
        let values = words.iter().filter(|word| !outputs.contains(word));
        let values = values.map(|word| word.split_once('=').map_or(&**word, |it| it.1));
        let configurations = log.lines().filter_map(|it| it.strip_prefix("Configuration file: "));
        for path in values
            .chain(configurations)
            .chain([job.program.as_str()])
            .map(|value| directory.join(value))
        {
            if path.is_file() && !is_ours(&path) {
                footprint.note(path);
            }
        }
        Ok(Driver { invocation, job, missing, footprint })
    }

    pub(super) fn pipeline(&self) -> Option<Pipeline> {
        Pipeline::of(&self.job, self.invocation.directory.as_std_path())
    }

    pub(super) fn front_end(&self) -> FrontEnd<'_> {
        FrontEnd { words: &self.job.words, directory: self.invocation.directory.as_std_path() }
    }
}

/// The driver prints each job as a line of quoted words, in which a path may have line breaks.
fn first_front_end(log: &str) -> Option<Job> {
    let line = log.split("\n \"").skip(1).find(|line| line.contains("\"-cc1\""))?;
    let mut words = shlex::split(&format!("\"{line}"))?;
    Some(Job { program: words.remove(0), words })
}
