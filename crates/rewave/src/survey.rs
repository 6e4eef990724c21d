//! Takes any number of files and folders through their analysis, for `report` and `check`.
//!
//! The modules form layers, from the lowest:
//!
//! 1. `files` lists what is to be read, and `parts` analyses a binary's code objects one by one.
//! 2. `subject` is one file's code for one target, and `outcome` what comes of a file.
//! 3. `binary` and `text` each give the subjects of one kind of file to a command.
//! 4. This module shares the files among threads, and gathers what they come to.

mod binary;
mod files;
mod outcome;
mod parts;
mod subject;
mod text;

use std::{collections::HashSet, num::NonZeroUsize};

use anyhow::{Context, Result};
use camino::Utf8PathBuf;
use rayon::prelude::*;
use rewave_db::Target;
use rewave_object::read::agree;

pub(crate) use self::subject::Subject;
use self::{
    files::{File, Listed},
    outcome::Outcome,
    subject::Ask,
};
use crate::{
    diagnostics,
    input::{Content, Input, Mcpu},
    progress::Meter,
    usage::usage_error,
};

#[derive(clap::Args)]
#[command(mut_arg("path", |arg| arg.index(1).help("LLVM IR, assembly, a binary, source for clang, a folder, or `-`")))]
pub(crate) struct Inputs {
    #[command(flatten)]
    pub(crate) first: Input,
    /// More files and folders
    #[arg(index = 2, value_name = "MORE")]
    more: Vec<Utf8PathBuf>,
}

/// What all the inputs come to. Their diagnostics and `failures` have been shown.
pub(crate) struct Survey<T> {
    /// For each file in turn, and each of its targets.
    pub(crate) answers: Vec<T>,
    /// Why a file, or a part of one, gave no answer.
    pub(crate) failures: Vec<String>,
    /// What was passed over or read in another's place.
    pub(crate) warnings: Vec<String>,
    /// One for each target that `--mcpu` lists and no input holds.
    pub(crate) absences: Vec<String>,
    /// Whether any file has errors.
    pub(crate) has_errors: bool,
}

impl Inputs {
    /// Whether there may be more than one file, whatever the folders turn out to hold.
    pub(crate) fn are_several(&self) -> bool {
        !self.more.is_empty() || self.first.path.is_dir()
    }

    pub(crate) fn paths(&self) -> impl Iterator<Item = &Utf8PathBuf> {
        [&self.first.path].into_iter().chain(&self.more)
    }

    /// Gives what `ask` makes of each file's code for each of its targets.
    pub(crate) fn survey<T: Send>(
        &self,
        ask: impl Fn(&mut Subject<'_>) -> Result<T> + Sync,
    ) -> Result<Survey<T>> {
        if self.first.wants_all_targets() && self.first.mcpu.len() > 1 {
            return Err(usage_error("`--mcpu all` cannot be part of a list"));
        }
        let Listed { files, errors, warnings } = files::find(self.paths());
        let threads = self.first.jobs.map_or(0, NonZeroUsize::get);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
        // The files share the threads between them.
        let jobs = NonZeroUsize::new(pool.current_num_threads() / files.len().max(1));
        let meter = Meter::new(files.iter().map(|file| file.size).sum());
        let reading = Reading { inputs: self, jobs, meter: &meter, ask: &ask };
        let read_all = || pool.install(|| files.par_iter().map(|it| reading.file(it)).collect());
        let mut outcomes: Vec<_> =
            if self.are_several() { meter.show(read_all) } else { read_all() };
        outcomes.extend(errors.into_iter().map(Outcome::failed));
        outcomes.extend(warnings.into_iter().map(Outcome::warned));
        self.gather(outcomes)
    }

    fn gather<T>(&self, outcomes: Vec<Outcome<T>>) -> Result<Survey<T>> {
        let (mut answers, mut targets) = (Vec::new(), Vec::new());
        let (mut failures, mut warnings) = (Vec::new(), Vec::new());
        let mut has_errors = false;
        let mut told = HashSet::new();
        for outcome in outcomes {
            diagnostics::print(&outcome.diagnostics);
            for failure in outcome.failures {
                if failure.is::<clap::Error>() {
                    return Err(failure);
                }
                // One bad configuration fails every file alike.
                let message = format!("{failure:#}");
                if told.insert(message.clone()) {
                    diagnostics::show_failure(&failure);
                    failures.push(message);
                }
            }
            answers.extend(outcome.answers);
            targets.extend(outcome.targets);
            warnings.extend(outcome.warnings);
            has_errors |= outcome.first_error.is_some();
        }
        // What could not be read may be what holds them.
        let absences =
            if failures.is_empty() && !has_errors { self.absences(&targets) } else { Vec::new() };
        Ok(Survey { answers, failures, warnings, absences, has_errors })
    }

    fn absences(&self, held: &[Target]) -> Vec<String> {
        let listed = self.first.mcpu.iter().filter_map(Mcpu::target);
        let is_held = |wanted: Target| held.iter().any(|&it| agree(it.into(), wanted.into()));
        let absent = listed.filter(|&wanted| !is_held(wanted));
        absent.map(|target| format!("no input holds code for {target}")).collect()
    }
}

/// What every file is read with.
struct Reading<'a, T> {
    inputs: &'a Inputs,
    jobs: Option<NonZeroUsize>,
    meter: &'a Meter,
    ask: Ask<'a, T>,
}

impl<T: Send> Reading<'_, T> {
    /// A dump that cannot be read gives way to a code object, which is the same code, with a warning.
    fn file(&self, file: &File) -> Outcome<T> {
        let outcome = self.read(file);
        let (Some(fault), Some(stand_in)) = (outcome.first_fault(), &file.stand_in) else {
            return outcome;
        };
        let mut other = self.read(stand_in);
        if other.first_fault().is_some() {
            return outcome;
        }
        other.warnings.push(format!("{fault}; {} is read instead", stand_in.path));
        other
    }

    fn read(&self, file: &File) -> Outcome<T> {
        let mut input = self.inputs.first.for_file(&file.path);
        input.jobs = self.jobs.or(Some(NonZeroUsize::MIN));
        // A target that is listed twice counts once.
        let mut listed = HashSet::new();
        input.mcpu.retain(|entry| listed.insert(entry.target().map(|it| it.to_string())));
        let is_alone = !self.inputs.are_several();
        let share = self.meter.share(file.size);
        let read = || match input.open()? {
            Content::Binary(source) => {
                let read = || binary::read(&input, file, &*source, &share, self.ask);
                let outcome = if is_alone { self.meter.show(read) } else { read() };
                outcome.with_context(|| format!("cannot read {}", input.name()))
            }
            Content::Text(bytes) => text::read(&input, file, bytes, is_alone, self.ask),
        };
        let mut outcome = read().unwrap_or_else(Outcome::failed);
        outcome.escape_in_failures(input.name());
        outcome
    }
}
