//! Runs a front end, and finds out all that it read.

use std::{env, fs, path::Path};

use rewave_tools::{Footprint, front_end_footprint, jobs::Job};

use crate::{reason::Failure, run::run};

/// What a front end's job gave, besides its output.
pub(crate) struct Traced {
    pub(crate) messages: String,
    job: Job,
    /// As clang lists them.
    headers: Vec<u8>,
}

/// The list of headers is left beside the job's output.
pub(crate) fn trace(job: &Job) -> Result<Traced, Failure> {
    let list = format!("{}.headers", job.value("-o").unwrap_or_default());
    fs::write(&list, "")?;
    let listing = ["-sys-header-deps", "-header-include-file", &list];
    // Listing system headers would put them into a depfile that is to have none.
    let output = if job.has("-dependency-file") && !job.has("-sys-header-deps") {
        let mut scan = job.without_values(&["-dependency-file"]).with(&listing);
        scan.words.retain(|word| word != "-emit-obj" && word != "-emit-llvm");
        run(&scan.with(&["-Eonly"]))?;
        run(job)?
    } else {
        run(&job.with(&listing))?
    };
    Ok(Traced { messages: output.stderr, job: job.clone(), headers: fs::read(list)? })
}

/// The same, as far as the IR that the optimiser would get.
pub(crate) fn trace_to_ir(job: &Job) -> Result<(Traced, Option<String>), Failure> {
    let traced = trace(&job.replacing("-emit-obj", &["-emit-llvm", "-disable-llvm-passes"]))?;
    let ir = fs::read(job.value("-o").unwrap_or_default())?;
    Ok((traced, String::from_utf8(ir).ok()))
}

/// All that the front ends of one source read or looked for. They share most of their headers, so
/// those are gone through once, as if each had searched the others' folders too.
pub(crate) fn footprint(runs: &[&Traced], source: &str) -> Result<Footprint, Failure> {
    let directory = env::current_dir()?;
    let words = Vec::from_iter(runs.iter().flat_map(|run| &run.job.words).cloned());
    let headers = Vec::from_iter(runs.iter().flat_map(|run| &run.headers).copied());
    let mut footprint = front_end_footprint(&words, &directory, Path::new(source), &headers);
    for file in runs.iter().flat_map(|run| run.job.named_files(&directory)) {
        footprint.note(file);
    }
    Ok(footprint)
}
