//! The jobs that the compiler's driver would run, if they are those of one HIP file.

use std::{
    env,
    io::{self, IsTerminal},
    path::Path,
    process::Command,
};

use rewave_tools::{Unfamiliar, jobs::Job, process, vet_arguments};

use crate::reason::{Failure, Reason};

/// The starts of a front end's flags with which it reads, writes or says more than is reproduced
/// here. A wrapper, a configuration file or the environment can add them to any command line.
const UNREPRODUCED: &[&str] = &[
    "-H",
    "-R",
    "-add-plugin",
    "-coverage-",
    "-dwarf-debug-flags",
    "-fembed-",
    "-fgpu-rdc",
    "-flto",
    "-fmodule",
    "-fpass-plugin",
    "-fprofile",
    "-fsanitize=",
    "-ftime-",
    "-header-include-",
    "-include-pch",
    "-ivfsoverlay",
    "-load",
    "-opt-record-",
    "-plugin",
    "-record-command-line",
    "-serialize-diagnostic",
    "-split-dwarf",
    "-stack-usage",
    "-stats-file",
];

/// The one with a capital is hipcc's.
const SIGNS_OF_WARNINGS: [&str; 3] = ["warning: ", "Warning: ", "note: "];

/// Stands for the folder of temporary files in a plan, so that equal commands have equal plans.
const TEMPORARY: &str = "\0";

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Device {
    pub(crate) compile: Job,
    pub(crate) link: Job,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Plan {
    /// What the driver itself warns of.
    pub(crate) warnings: String,
    pub(crate) devices: Vec<Device>,
    pub(crate) bundle: Job,
    pub(crate) host: Job,
}

impl Plan {
    pub(crate) fn ask(
        compiler: &str,
        arguments: &[String],
        temporary: &Path,
    ) -> Result<Plan, Failure> {
        vet_arguments(arguments).map_err(|unfamiliar| match unfamiliar {
            Unfamiliar::NoObject => Reason::NoObject,
            Unfamiliar::Word(word) => Reason::flag(&word),
            Unfamiliar::ResponseFile => Reason::ResponseFile,
        })?;
        let mut question = Command::new(compiler);
        // The driver would decide this by its own standard error, which is not the user's.
        if io::stderr().is_terminal() && env::var_os("NO_COLOR").is_none() {
            question.arg("-fcolor-diagnostics");
        }
        // Response files are named as they were, since hipcc does not look into them.
        question.arg("-###").args(arguments).env("TMPDIR", temporary);
        let answer = process::run(&mut question, b"")?;
        if !answer.status.success() {
            return Err(Reason::CompilerError.into());
        }
        // As hipcc does under `HIPCC_VERBOSE`. It would say something else of the real command.
        if !answer.stdout.is_empty() {
            return Err(Reason::PrintsOutput.into());
        }
        Ok(Plan::read(&answer.stderr)?)
    }

    fn read(answer: &str) -> Result<Plan, Reason> {
        let mut jobs = Vec::new();
        let mut warnings = String::new();
        for line in answer.lines() {
            if line.starts_with(" \"") {
                let mut words = shlex::split(line).ok_or(Reason::OtherJobs)?;
                jobs.push(Job { program: words.remove(0), words });
            } else if line.contains("error: ") {
                return Err(Reason::CompilerError);
            } else if SIGNS_OF_WARNINGS.iter().any(|sign| line.contains(sign)) {
                warnings.extend([line, "\n"]);
            }
        }
        let front_ends = jobs.iter().filter(|job| job.has("-cc1"));
        let is_unreproduced = |word: &&String| UNREPRODUCED.iter().any(|it| word.starts_with(it));
        if let Some(word) = front_ends.flat_map(|job| &job.words).find(is_unreproduced) {
            return Err(Reason::flag(word));
        }
        name_temporaries(&mut jobs);
        let [devices @ .., bundle, host] = &jobs[..] else { return Err(Reason::OtherJobs) };
        let devices = devices.chunks(2).map(device).collect::<Option<Vec<_>>>();
        match devices {
            Some(devices) if !devices.is_empty() && embeds(host, bundle) => {
                Ok(Plan { warnings, devices, bundle: bundle.clone(), host: host.clone() })
            }
            _ => Err(Reason::OtherJobs),
        }
    }

    pub(crate) fn jobs(&self) -> impl Iterator<Item = &Job> {
        let devices = self.devices.iter().flat_map(|device| [&device.compile, &device.link]);
        devices.chain([&self.bundle, &self.host])
    }

    /// The plan with all that it writes in a folder, the object and the depfile too.
    pub(crate) fn in_folder(&self, folder: &str) -> Plan {
        let mut plan = self.clone();
        for flag in ["-o", "-dependency-file"].into_iter().filter(|flag| self.host.has(flag)) {
            let path = format!("{TEMPORARY}/host{flag}");
            plan.host = plan.host.without_values(&[flag]).with(&[flag, &path]);
        }
        let devices = plan.devices.iter_mut().flat_map(|it| [&mut it.compile, &mut it.link]);
        for job in devices.chain([&mut plan.bundle, &mut plan.host]) {
            job.words.iter_mut().for_each(|word| *word = word.replace(TEMPORARY, folder));
        }
        plan
    }
}

fn output(job: &Job) -> Option<&str> {
    job.value("-o").or_else(|| job.words.iter().find_map(|word| word.strip_prefix("-output=")))
}

/// Every output but the last job's is temporary, and has a random name.
fn name_temporaries(jobs: &mut [Job]) {
    for maker in 0..jobs.len().saturating_sub(1) {
        let Some(random) = output(&jobs[maker]).map(str::to_owned) else { continue };
        for word in jobs.iter_mut().flat_map(|job| &mut job.words) {
            if let Some(flag) = word.strip_suffix(&random) {
                *word = format!("{flag}{TEMPORARY}/job-{maker}");
            }
        }
    }
}

fn compiles_hip(job: &Job) -> bool {
    let ends_with_source = matches!(&job.words[..], [.., x, hip, _] if x == "-x" && hip == "hip");
    job.has("-cc1") && job.has("-emit-obj") && ends_with_source && output(job) != Some("-")
}

fn device(jobs: &[Job]) -> Option<Device> {
    let [compile, link] = jobs else { return None };
    let is_for_amd = compile.value("-triple")?.ends_with("-amd-amdhsa");
    let is_linked = link.has("-shared") && link.has(output(compile)?);
    if !(is_for_amd && compiles_hip(compile) && is_linked) {
        return None;
    }
    // Older drivers have every front end write the depfile, and the host's then replaces it.
    let compile = compile.without_values(&["-dependency-file", "-MT"]);
    Some(Device { compile, link: link.clone() })
}

fn embeds(host: &Job, bundle: &Job) -> bool {
    let embedded = host.value("-fcuda-include-gpubinary");
    let prints_depfile = host.value("-dependency-file") == Some("-");
    compiles_hip(host) && embedded.is_some() && embedded == output(bundle) && !prints_depfile
}

#[cfg(test)]
mod tests {
    use super::*;

    fn answer(random: &str) -> String {
        let jobs = format!(
            "clang -cc1 -triple amdgcn-amd-amdhsa -emit-obj -o /t/{random}.o -x hip a.hip
             lld -flavor gnu -shared -o /t/{random}.out /t/{random}.o
             bundler -input=/t/{random}.out -output=/t/{random}.hipfb
             clang -cc1 -emit-obj -fcuda-include-gpubinary /t/{random}.hipfb -o a.o -x hip a.hip"
        );
        let quoted =
            |line: &str| String::from_iter(line.split_whitespace().map(|it| format!(" \"{it}\"")));
        let jobs = Vec::from_iter(jobs.lines().map(quoted)).join("\n");
        format!("clang version 22\nclang: warning: unused\n{jobs}\n")
    }

    #[test]
    fn a_plan_does_not_depend_on_the_names_of_temporary_files() {
        let plan = Plan::read(&answer("x1")).unwrap();
        assert_eq!(plan, Plan::read(&answer("y2")).unwrap());
        assert_eq!(plan.warnings, "clang: warning: unused\n");
        assert_eq!(
            plan.in_folder("/ours").bundle.words,
            ["-input=/ours/job-1", "-output=/ours/job-2"]
        );
    }

    #[test]
    fn only_the_host_writes_the_depfile() {
        let flags = r#""-emit-obj" "-dependency-file" "a.d" "-MT" "a.o""#;
        let plan = Plan::read(&answer("x").replace(r#""-emit-obj""#, flags)).unwrap();
        assert_eq!(plan.devices, Plan::read(&answer("x")).unwrap().devices);
        assert_eq!(plan.host.value("-dependency-file"), Some("a.d"));
    }

    #[test]
    fn hipccs_own_warnings_are_kept() {
        let plan = Plan::read(&format!("Warning: deprecated\n{}", answer("x"))).unwrap();
        assert_eq!(plan.warnings, "Warning: deprecated\nclang: warning: unused\n");
    }

    #[test]
    fn other_jobs_are_left_to_the_compiler() {
        let read = |old, new| Plan::read(&answer("x").replace(old, new)).unwrap_err().to_string();
        assert_eq!(read("-emit-obj", "-fsanitize=address"), "it has -fsanitize");
        assert_eq!(read("warning", "error"), "the compiler reports an error");
        for (old, new) in
            [("-emit-obj", "-emit-llvm-bc"), ("amd-amdhsa", "nvidia-cuda"), ("\"a.o", "\"-")]
        {
            assert_eq!(read(old, new), Reason::OtherJobs.to_string());
        }
    }
}
