//! Runs a front end, and finds out all that it read.

use std::{env, fs, path::Path};

use rewave_tools::{Footprint, front_end_footprint, jobs::Job};

use crate::{reason::Failure, run::run};

/// What a front end's job gave, besides its output.
pub(crate) struct Traced {
    pub(crate) messages: String,
    pub(crate) footprint: Footprint,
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
    let directory = env::current_dir()?;
    let source = Path::new(job.source());
    let mut footprint = front_end_footprint(&job.words, &directory, source, &fs::read(list)?);
    for file in job.named_files(&directory) {
        footprint.note(file);
    }
    Ok(Traced { messages: output.stderr, footprint })
}

/// The same, as far as the IR that the optimiser would get.
pub(crate) fn trace_to_ir(job: &Job) -> Result<(Traced, Option<String>), Failure> {
    let traced = trace(&job.replacing("-emit-obj", &["-emit-llvm", "-disable-llvm-passes"]))?;
    let ir = fs::read(job.value("-o").unwrap_or_default())?;
    Ok((traced, String::from_utf8(ir).ok()))
}
