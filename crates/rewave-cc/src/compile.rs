//! One command, from its arguments to its outputs.

use std::{cell::Cell, collections::HashMap, env, ffi::OsString, fs, path::Path, time::SystemTime};

use rewave_cache::{Cache, Digest, memoize};
use rewave_tools::{
    Footprint,
    cleanup::Temporary,
    jobs::{Job, Jobserver, Pipeline, Store, identity},
};
use serde::{Deserialize, Serialize};

use crate::{
    device::DeviceModule,
    front_end,
    host::HostModule,
    inputs::{Inputs, is_untraceable, read_digest},
    lines,
    parts::{BackEnd, PartCompiler, compile_all},
    plan::{Device, Plan},
    reason::{Failure, Reason},
    run::run,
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

enum Module<'a> {
    Device(DeviceModule<'a>),
    Host(HostModule<'a>),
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
        let Some(cache) = cache else { return Ok(self.run(None, back_end)?.compiled) };
        let mut programs = Footprint::default();
        let mut identities = Vec::<(&str, Digest)>::new();
        for Job { program, .. } in self.plan.jobs() {
            if identities.iter().all(|(known, _)| known != program) {
                let identity = identity(program.as_ref(), cache, &mut programs);
                identities.push((program, identity.ok_or(Reason::OtherJobs)?));
            }
        }
        // The first job is a front end's, and all of those are one program's.
        let store = Store { cache, identity: identities[0].1 };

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
        let run = || self.run(Some(store), back_end).map_err(|error| failure.set(error)).ok();
        let stored = memoize(cache, key, is_current, run);
        stored.map(|stored| stored.compiled).ok_or_else(|| failure.into_inner())
    }

    fn run(
        &self,
        store: Option<Store<'_>>,
        back_end: Option<BackEnd<'_>>,
    ) -> Result<Stored, Failure> {
        let folder = self.temporary_folder()?;
        let plan = self.plan.in_folder(folder);
        let (devices, host) = self.read_modules(&plan, store, back_end)?;

        let modules = Vec::from_iter(devices.iter().map(DeviceModule::parts).chain([host.parts()]));
        let mut objects = compile_all(&modules, &self.jobserver)?;
        let host_objects = objects.pop().flatten();
        let links = Vec::from_iter(devices.iter().zip(&objects));
        let linked = self.jobserver.map(&links, |(device, objects)| device.link(objects));
        let mut messages = plan.warnings.clone();
        messages += &linked.into_iter().collect::<Result<String, _>>()?;
        messages += &run(&plan.bundle)?.stderr;
        let (object, traced) = host.finish(host_objects, &plan.devices[0].link.program)?;
        messages += &traced.messages;

        let runs = Vec::from_iter(devices.iter().map(|device| &device.traced).chain([&traced]));
        let mut footprint = front_end::footprint(&runs, self.source())?;
        let mut code_objects = Vec::new();
        for device in &plan.devices {
            for file in device.link.named_files(Path::new("")).filter(|it| !it.starts_with(folder))
            {
                footprint.note(file);
            }
            code_objects.push(fs::read(device.link.value("-o").ok_or(Reason::OtherJobs)?)?);
        }
        footprint.tear_if_changed_since(self.started);
        let mut words = plan.jobs().flat_map(|job| &job.words);
        let is_traceable = !words.any(|word| is_untraceable(word.as_bytes()));
        let inputs = if is_traceable { Inputs::record(&footprint) } else { None };
        let depfile = plan.host.value("-dependency-file").map(fs::read).transpose()?;
        Ok(Stored { compiled: Compiled { object, depfile, messages, code_objects }, inputs })
    }

    /// Runs the front ends side by side.
    fn read_modules<'a>(
        &self,
        plan: &'a Plan,
        store: Option<Store<'a>>,
        back_end: Option<BackEnd<'a>>,
    ) -> Result<(Vec<DeviceModule<'a>>, HostModule<'a>), Failure> {
        let compiler = |job, back_end| -> Result<_, Failure> {
            let pipeline = Pipeline::of(job, &env::current_dir()?).ok_or(Reason::OtherJobs)?;
            Ok(PartCompiler { pipeline, store, back_end })
        };
        let read = |device: &Option<&'a Device>| match device {
            Some(device) => {
                DeviceModule::read(device, compiler(&device.compile, back_end)?).map(Module::Device)
            }
            None => HostModule::read(&plan.host, compiler(&plan.host, None)?).map(Module::Host),
        };
        let sides = Vec::from_iter(plan.devices.iter().map(Some).chain([None]));
        let mut devices = Vec::new();
        for module in self.jobserver.map(&sides, read) {
            match module? {
                Module::Device(device) => devices.push(device),
                Module::Host(host) => return Ok((devices, host)),
            }
        }
        unreachable!("the host's comes last")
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
