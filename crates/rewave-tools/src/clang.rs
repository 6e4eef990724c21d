//! One source file's way to IR.

mod driver;
mod front_end;
mod job;
mod lookups;
mod output;
mod pragmas;
mod preamble;
mod probe;
mod run;
mod supplies;

use std::{fs, time::SystemTime};

use anyhow::{Context, Result, ensure};
use camino::Utf8PathBuf;

use self::{
    driver::Driver,
    job::Job,
    lookups::Lookups,
    preamble::Preamble,
    run::{Invocation, Run, Runner, Scratch, front_end_flags},
    supplies::Supplies,
};
pub use self::{
    job::Translation,
    lookups::front_end_footprint,
    output::{Level, Message},
    run::Interrupted,
};
use crate::{flags::DeviceCommand, footprint::Footprint, project::Project, tool::Tool};

/// Compiles one source file, and keeps what makes the next time quicker.
pub struct Clang {
    path: Utf8PathBuf,
    scratch: Option<Scratch>,
    driver: Option<Driver>,
    preamble: Option<Preamble>,
    /// Of the search for HIP's headers and the device libraries, when the driver was last used.
    searched: Footprint,
}

/// How far clang goes.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Product {
    /// It is optimised all the same for SPIR-V, or if the driver's jobs are not understood.
    UnoptimisedIr,
    #[default]
    OptimisedIr,
    Assembly,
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
    pub product: Product,
    /// Polled while clang runs. Once it holds, clang is ended and the result is [`Interrupted`].
    pub is_unwanted: Option<&'a dyn Fn() -> bool>,
    /// Told of errors after the precompiled headers, before a whole compilation confirms them.
    pub on_likely_errors: Option<&'a dyn Fn(Translation)>,
}

impl Clang {
    pub fn new(path: Utf8PathBuf) -> Self {
        Self { path, scratch: None, driver: None, preamble: None, searched: Footprint::default() }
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
        let supplies = Supplies::find(&command, &program);
        footprint.add(&supplies.footprint);
        let stops_early = request.product == Product::UnoptimisedIr && command.processor.is_some();
        let mut arguments = [supplies.flags.clone(), command.arguments].concat();
        if request.product == Product::Assembly {
            arguments.retain(|argument| argument != "-emit-llvm");
            // With those the driver stops at IR all the same.
            arguments.extend(["-fno-gpu-rdc", "-fno-offload-lto", "-fno-lto"].map(String::from));
        }
        let runner = Runner {
            invocation: Invocation { program, directory, arguments },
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
        if !self.searched.agrees_with(&supplies.footprint) {
            self.searched.clone_from(&supplies.footprint);
            self.driver = None;
        }
        let driver = Driver::kept_or_asked(&mut self.driver, &job.runner, &project.flags)?;
        footprint.add(&driver.footprint);
        let pipeline = if stops_early { driver.pipeline() } else { None };
        if pipeline.is_some() {
            job.runner.invocation.arguments.extend(front_end_flags(&["-disable-llvm-passes"]));
        }
        let run = loop {
            driver.missing.leave_out(&mut job.runner.invocation.arguments);
            let run = match request.is_repeated {
                true => compile_again(&job, driver, &mut self.preamble, request, footprint)?,
                false => compile_once(&job, request)?,
            };
            if run.succeeded || !driver.missing.learn(&run.log) {
                break run;
            }
        };
        let mut translation = Translation { pipeline, ..job.finish(&run)? };
        supplies.review(&mut translation, &driver.missing, &self.path)?;
        Ok(translation)
    }
}

fn compile_once(job: &Job<'_>, request: Request<'_>) -> Result<Run> {
    let mut arguments = job.runner.rule_flags();
    if request.unsaved.is_some() {
        arguments.extend(job.runner.stand_in(job.text)?);
    }
    job.runner.compile(&arguments, Scratch::IR)
}

/// Only what is certain is taken from the preamble, so one that is of no use costs only time.
fn compile_again(
    job: &Job<'_>,
    driver: &Driver,
    kept: &mut Option<Preamble>,
    request: Request<'_>,
    footprint: &mut Footprint,
) -> Result<Run> {
    let mut fallen_back = None;
    if let Some(preamble) = Preamble::kept_or_made(kept, job, driver)? {
        let (run, lookups, fallback) = preamble.compile_rest(job)?;
        let Some(fallback) = fallback else {
            footprint.add(&lookups.footprint);
            return Ok(run);
        };
        fallen_back = Some((preamble, fallback));
        if !run.succeeded
            && let Some(tell) = request.on_likely_errors
        {
            tell(job.finish(&run)?);
        }
    }
    let run = job.runner.compile(&job.runner.stand_in(job.text)?, Scratch::IR)?;
    let mut lookups = Lookups::new(driver.front_end());
    lookups.add(job.runner.source.as_ref(), job.text, &run.read);
    lookups.footprint.tear_if_changed_since(job.started);
    footprint.add(&lookups.footprint);
    // With the same files, only the preamble can have made the difference.
    if run.succeeded
        && !lookups.footprint.is_torn()
        && let Some((preamble, fallback)) = fallen_back
    {
        preamble.learn(fallback);
    }
    Ok(run)
}
