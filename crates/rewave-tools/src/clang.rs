//! One source file's way to IR.

mod driver;
mod lookups;
mod output;
mod pragmas;
mod preamble;
mod probe;
mod run;

use std::{fs, path::PathBuf, time::SystemTime};

use anyhow::{Context, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};

pub use self::output::{Level, Message};
use self::{
    driver::Driver,
    lookups::Lookups,
    preamble::Preamble,
    run::{Invocation, Run, Runner, Scratch},
};
use crate::{Footprint, Tool, flags::DeviceCommand, project::Project};

/// Compiles one source file, and keeps what makes the next time quicker.
pub struct Clang {
    path: Utf8PathBuf,
    scratch: Option<Scratch>,
    driver: Option<Driver>,
    preamble: Option<Preamble>,
}

/// What one compilation is asked for.
#[derive(Clone, Copy, Default)]
pub struct Request<'a> {
    /// The user's own, which may be any. They come after those that the project's files give.
    pub flags: &'a [String],
    /// A target id, which overrides that of the flags.
    pub target: Option<&'a str>,
    /// An editor's buffer, to read in place of the file.
    pub unsaved: Option<&'a str>,
    /// Whether more compilations will follow. The headers are then precompiled, and they and the
    /// places where they were looked for go into the footprint.
    pub is_repeated: bool,
    /// Polled while clang runs. Once it holds, clang is ended and the result is [`Interrupted`].
    pub is_unwanted: Option<&'a dyn Fn() -> bool>,
    /// Told of errors after the precompiled headers, before a whole compilation confirms them.
    pub on_likely_errors: Option<&'a dyn Fn(Translation)>,
}

#[derive(Clone, Debug, Default)]
pub struct Translation {
    /// `None` if there are errors.
    pub ir: Option<String>,
    /// The diagnostics as clang writes them.
    pub log: String,
    pub messages: Vec<Message>,
    /// The source, its headers, and the files that gave flags.
    pub dependencies: Vec<PathBuf>,
    /// What the paths of the debug information are relative to.
    pub directory: Utf8PathBuf,
}

#[derive(Debug, thiserror::Error)]
#[error("clang was interrupted")]
pub struct Interrupted;

/// One translation under way.
struct Job<'a> {
    runner: Runner<'a>,
    text: &'a [u8],
    /// A file that changes after this may have been read as it was before.
    started: SystemTime,
    /// Ours, about the target.
    warning: Option<String>,
    /// The source and the files that gave flags.
    inputs: Vec<PathBuf>,
}

impl Clang {
    pub fn new(path: Utf8PathBuf) -> Self {
        Self { path, scratch: None, driver: None, preamble: None }
    }

    /// Adds what it looks at to `footprint`, even if it fails.
    pub fn translate(
        &mut self,
        request: Request<'_>,
        footprint: &mut Footprint,
    ) -> Result<Translation> {
        let path = camino::absolute_utf8(&self.path)?;
        // The driver hands the bare name to the front end, which reads `@NAME` as a file of flags.
        let is_misread = path.file_name().is_some_and(|name| name.starts_with('@'));
        ensure!(!is_misread, "clang cannot compile {path}, as its name starts with `@`");
        let text = match request.unsaved {
            Some(text) => text.into(),
            None => {
                footprint.note(&path);
                fs::read(&path).with_context(|| format!("cannot read {path}"))?
            }
        };
        let project = Project::of(&path, request.flags, footprint)?;
        project.ensure_trusted()?;
        let command =
            DeviceCommand::new(&path, request.target, &project.flags, project.defaults(&path))?;
        let program = Tool::Clang.find().with_context(|| {
            format!("{path} needs clang, which was not found: install it, or set CLANG to its path")
        })?;
        // Old temporary files may be cleared away under a program that runs for days.
        if !self.scratch.as_ref().is_some_and(Scratch::exists) {
            self.scratch = Some(Scratch::new()?);
        }
        let directory = project.directory.clone();
        let runner = Runner {
            invocation: Invocation { program, directory, arguments: command.arguments },
            source: &path,
            scratch: self.scratch.as_ref().expect("it has been made"),
            is_unwanted: request.is_unwanted,
        };
        let mut job = Job {
            runner,
            text: &text,
            started: SystemTime::now(),
            warning: command.warning,
            inputs: project.files.iter().chain([&path]).map(Into::into).collect(),
        };
        let run = if request.is_repeated {
            let driver = Driver::kept_or_asked(&mut self.driver, &job.runner, &project.flags)?;
            footprint.add(&driver.footprint);
            job.runner.invocation.set_library(driver.has_library);
            job.compile_again(driver, &mut self.preamble, request, footprint)?
        } else {
            job.compile_once(request)?
        };
        job.finish(&run)
    }
}

impl Job<'_> {
    fn compile_once(&mut self, request: Request<'_>) -> Result<Run> {
        let mut arguments = self.runner.rule_flags();
        if request.unsaved.is_some() {
            arguments.extend(self.runner.stand_in(self.text)?);
        }
        let run = self.runner.compile(&arguments, Scratch::IR)?;
        if !output::lacks_library(&run.log) {
            return Ok(run);
        }
        self.runner.invocation.set_library(false);
        self.runner.compile(&arguments, Scratch::IR)
    }

    /// Only what is beyond doubt is taken from the preamble, so one that is of no use costs only time.
    fn compile_again(
        &self,
        driver: &Driver,
        kept: &mut Option<Preamble>,
        request: Request<'_>,
        footprint: &mut Footprint,
    ) -> Result<Run> {
        let mut doubted = None;
        if let Some(preamble) = Preamble::kept_or_made(kept, self, driver)? {
            let (run, lookups, doubt) = preamble.compile_rest(self)?;
            let Some(doubt) = doubt else {
                footprint.add(&lookups.footprint);
                return Ok(run);
            };
            doubted = Some((preamble, doubt));
            if !run.succeeded
                && let Some(tell) = request.on_likely_errors
            {
                tell(self.finish(&run)?);
            }
        }
        let run = self.runner.compile(&self.runner.stand_in(self.text)?, Scratch::IR)?;
        let mut lookups = Lookups::new(driver, &self.runner);
        lookups.add(self.runner.source.as_ref(), self.text, &run.read);
        lookups.footprint.doubt_changes_since(self.started);
        footprint.add(&lookups.footprint);
        // With the same files, only the preamble can have made the difference.
        if run.succeeded
            && !lookups.footprint.is_torn()
            && let Some((preamble, doubt)) = doubted
        {
            preamble.settle(doubt);
        }
        Ok(run)
    }

    fn finish(&self, run: &Run) -> Result<Translation> {
        let directory: &Utf8Path = &self.runner.invocation.directory;
        let ir = run.succeeded.then(|| self.runner.scratch.read_ir(Scratch::IR)).transpose()?;
        let mut messages: Vec<_> = self.warning.iter().cloned().map(Message::warning).collect();
        let mut log: String = self.warning.iter().map(|it| format!("warning: {it}\n")).collect();
        messages.extend(output::messages(&run.log, directory, run.succeeded));
        log += &run.log;
        // clang's two lists differ in whether they spell out `./`.
        let files = self.inputs.iter().chain(&run.read);
        let mut dependencies: Vec<PathBuf> = files.map(|it| it.components().collect()).collect();
        dependencies.sort_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
        dependencies.dedup();
        Ok(Translation { ir, log, messages, dependencies, directory: directory.into() })
    }
}
