//! One command, from its arguments to its outputs.

use std::{cell::Cell, collections::HashMap, env, ffi::OsString, fs, path::Path, time::SystemTime};

use rewave_cache::{Cache, Digest, memoize};
use rewave_tools::{Footprint, cleanup::Temporary, front_end_footprint};
use serde::{Deserialize, Serialize};

use crate::{
    device::{BackEnd, DeviceCompiler},
    inputs::{Inputs, is_untraceable, read_digest},
    job::Job,
    jobserver::Jobserver,
    lines,
    plan::Plan,
    programs,
    reason::{Failure, Reason},
};

/// What a command gives. Nothing has been written yet.
#[derive(Serialize, Deserialize)]
pub struct Compiled {
    pub object: Vec<u8>,
    pub depfile: Option<Vec<u8>>,
    /// For standard error.
    pub messages: String,
    /// One for each device.
    pub code_objects: Vec<Vec<u8>>,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    compiled: Compiled,
    /// `None` if the result must not be used again.
    inputs: Option<Inputs>,
}

/// A command that is understood.
pub struct Launcher {
    /// With no particular folder for its temporary files.
    plan: Plan,
    temporary: Temporary,
    jobserver: Jobserver,
    started: SystemTime,
}

impl Launcher {
    pub fn new(compiler: &str, arguments: &[String]) -> Result<Launcher, Failure> {
        let jobserver = Jobserver::of_make();
        let started = SystemTime::now();
        let temporary = Temporary::folder()?;
        let plan = Plan::ask(compiler, arguments, temporary.path())?;
        Ok(Launcher { plan, temporary, jobserver, started })
    }

    pub fn source(&self) -> &str {
        self.plan.host.source()
    }

    pub fn object_path(&self) -> &str {
        self.plan.host.value("-o").unwrap_or_default()
    }

    pub fn depfile_path(&self) -> Option<&str> {
        self.plan.host.value("-dependency-file")
    }

    fn temporary_folder(&self) -> Result<&str, Failure> {
        Ok(self.temporary.path().to_str().ok_or(Reason::System)?)
    }

    /// Without a `back_end`, the code is LLVM's.
    pub fn compile(
        &self,
        cache: Option<&Cache>,
        back_end: Option<BackEnd<'_>>,
    ) -> Result<Compiled, Failure> {
        let mut programs = Footprint::default();
        let mut identities = Vec::<(&str, Digest)>::new();
        for job in self.plan.jobs() {
            if identities.iter().all(|&(program, _)| program != job.program) {
                identities
                    .push((&job.program, programs::identity(&job.program, cache, &mut programs)?));
            }
        }
        // The first job compiles for a device.
        let identity = identities[0].1;
        let compiler = DeviceCompiler { identity, cache, jobserver: &self.jobserver, back_end };
        let Some(cache) = cache else { return Ok(self.run(&compiler)?.compiled) };

        let source = read_digest(Path::new(self.source())).ok_or(Reason::CompilerError)?;
        let key = (
            &self.plan,
            &identities,
            env::current_dir()?,
            environment(),
            source,
            back_end.is_some(),
        );
        let is_current = |stored: &Option<Stored>| {
            let inputs = stored.as_ref().and_then(|stored| stored.inputs.as_ref());
            inputs.is_some_and(Inputs::are_current) && programs.is_current()
        };
        let failure = Cell::new(Failure::from(Reason::System));
        let run = || self.run(&compiler).map_err(|error| failure.set(error)).ok();
        let stored = memoize(cache, key, is_current, run);
        stored.map(|stored| stored.compiled).ok_or_else(|| failure.into_inner())
    }

    fn run(&self, compiler: &DeviceCompiler<'_>) -> Result<Stored, Failure> {
        let folder = self.temporary_folder()?;
        let plan = self.plan.in_folder(folder);
        let mut footprint = Footprint::default();
        let mut messages = plan.warnings.clone();
        let mut code_objects = Vec::new();
        for device in &plan.devices {
            let compile = |listing: &[&str]| compiler.compile(device, listing);
            messages += &self.traced(&device.compile, &mut footprint, compile)?;
            for file in device.link.named_files().filter(|file| !file.starts_with(folder)) {
                footprint.note(file);
            }
            code_objects.push(fs::read(device.link.value("-o").ok_or(Reason::OtherJobs)?)?);
        }
        messages += &plan.bundle.run(b"")?.stderr;

        let object = format!("{folder}/object");
        let depfile = self.depfile_path().map(|_| format!("{folder}/depfile"));
        let mut host = plan.host.without_values(&["-o", "-dependency-file"]).with(&["-o", &object]);
        let compile_host = |listing: &[&str]| {
            let mut listing = listing;
            // Listing system headers would put them into a depfile that is to have none.
            if depfile.is_some() && !host.has("-sys-header-deps") {
                host.replacing("-emit-obj", &["-Eonly"]).with(listing).run(b"")?;
                listing = &[];
            }
            if let Some(depfile) = &depfile {
                host = host.with(&["-dependency-file", depfile]);
            }
            Ok(host.with(listing).run(b"")?.stderr)
        };
        messages += &self.traced(&plan.host, &mut footprint, compile_host)?;

        footprint.tear_if_changed_since(self.started);
        let mut words = plan.jobs().flat_map(|job| &job.words);
        let is_traceable = !words.any(|word| is_untraceable(word.as_bytes()));
        let inputs = if is_traceable { Inputs::record(&footprint) } else { None };
        let depfile = depfile.map(fs::read).transpose()?;
        Ok(Stored {
            compiled: Compiled { object: fs::read(object)?, depfile, messages, code_objects },
            inputs,
        })
    }

    /// Has `compile` run a front end with flags that list its headers, and notes all that it read.
    fn traced(
        &self,
        job: &Job,
        footprint: &mut Footprint,
        compile: impl FnOnce(&[&str]) -> Result<String, Failure>,
    ) -> Result<String, Failure> {
        let list = format!("{}/headers", self.temporary_folder()?);
        fs::write(&list, "")?;
        let messages = compile(&["-sys-header-deps", "-header-include-file", &list])?;
        let source = Path::new(job.source());
        footprint.add(&front_end_footprint(
            &job.words,
            &env::current_dir()?,
            source,
            &fs::read(list)?,
        ));
        for file in job.named_files() {
            footprint.note(file);
        }
        Ok(messages)
    }

    /// Where each function for a device is defined, as `FILE:LINE`.
    pub fn lines_of_functions(&self, device: usize) -> HashMap<String, String> {
        lines::of_functions(&self.plan.devices[device].compile).unwrap_or_default()
    }
}

/// The variables that LLVM's tools read themselves. Those of the driver show in its jobs.
fn environment() -> Vec<(OsString, OsString)> {
    const PREFIXES: [&str; 5] =
        ["CLANG_", "COMPRESSED_BUNDLE_", "LLD_", "LLVM_", "OFFLOAD_BUNDLER_"];
    let is_read =
        |name: &OsString| PREFIXES.iter().any(|it| name.to_string_lossy().starts_with(it));
    let mut variables = Vec::from_iter(env::vars_os().filter(|(name, _)| is_read(name)));
    variables.sort();
    variables
}
