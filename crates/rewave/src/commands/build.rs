//! `rewave build`: compiles a module.

use std::{
    collections::BTreeSet,
    io::{self, Write},
    path::PathBuf,
    process::ExitCode,
    time::{Duration, Instant},
};

use anyhow::Result;
use camino::Utf8PathBuf;

use crate::{
    input::{Input, SpirvFlags},
    output::{Destination, Form, Output, depfile, save},
    usage::usage_error,
};

#[derive(clap::Args)]
pub(crate) struct Options {
    #[command(flatten)]
    input: Input,
    /// The file to write, or `-` for standard output
    #[arg(long, short, value_name = "OUT")]
    output: Utf8PathBuf,
    /// What to write [default: by OUT's ending]
    #[arg(long, value_enum, value_name = "FORM")]
    emit: Option<Form>,
    /// Write the files that OUT is made from, as a rule for Make or Ninja
    #[arg(long, value_name = "FILE")]
    depfile: Option<Utf8PathBuf>,
    /// Show on standard error where the time went
    #[arg(long)]
    timings: bool,
    #[command(flatten)]
    spirv: SpirvFlags,
}

pub(crate) fn build(options: &Options) -> Result<ExitCode> {
    let output = Output::new(&options.output, options.emit, &options.input)?;
    let started = Instant::now();
    let mut input = options.input.with_spirv(&options.spirv, output.is_spirv());
    input.records_timings = options.timings;
    output.prepare(&mut input);
    if output.is_bundle && input.has_several_targets() {
        return build_for_each_target(options, &input, &output);
    }
    let (module, reading) = (input.read_module()?, started.elapsed());
    let (snapshot, is_sound) = input.analyse_module(module)?;
    if !is_sound {
        return Ok(ExitCode::FAILURE);
    }
    let files = input.dependencies();
    output.spare(&files)?;
    let (bytes, saving) = (output.build(&snapshot)?, Instant::now());
    write(options, &output, &bytes, &files)?;
    if options.timings {
        let within = snapshot.timings().into_iter().map(|it| (it.stage, it.duration));
        let stages = [("read the input", reading)].into_iter().chain(within);
        let stages = stages.chain([("write the output", saving.elapsed())]);
        write_timings(&Vec::from_iter(stages), started.elapsed())?;
    }
    Ok(ExitCode::SUCCESS)
}

fn build_for_each_target(
    options: &Options,
    input: &Input,
    output: &Output<'_>,
) -> Result<ExitCode> {
    if options.timings {
        return Err(usage_error("`--timings` takes one target"));
    }
    // A source may read other headers for each target.
    let mut files = BTreeSet::new();
    let code_objects = input.on_each_target(|snapshot, is_sound| {
        files.extend(input.dependencies());
        if is_sound { output.build_part(snapshot).map(Some) } else { Ok(None) }
    })?;
    let Some(code_objects) = code_objects.into_iter().collect::<Option<Vec<_>>>() else {
        return Ok(ExitCode::FAILURE);
    };
    let files = Vec::from_iter(files);
    output.spare(&files)?;
    write(options, output, &output.bundle(&code_objects)?, &files)?;
    Ok(ExitCode::SUCCESS)
}

/// Saves the output, and the rule that says it is made from `files`.
fn write(options: &Options, output: &Output<'_>, bytes: &[u8], files: &[PathBuf]) -> Result<()> {
    if let Some(path) = &options.depfile {
        if let Ok(depfile @ Destination::File(_)) = Destination::of(path)
            && (depfile.is_among(files)
                || Destination::of(output.path).is_ok_and(|it| it == depfile))
        {
            return Err(usage_error(format!("the depfile `{path}` is an input or the output")));
        }
        save(path, &depfile::rules(output.path.as_ref(), files))?;
    }
    output.save(bytes)
}

fn write_timings(stages: &[(&str, Duration)], elapsed: Duration) -> io::Result<()> {
    let (mut out, total) = (io::stderr().lock(), stages.iter().map(|it| it.1).sum::<Duration>());
    let milliseconds = |time: Duration| 1e3 * time.as_secs_f64();
    for &(stage, time) in stages {
        let share = 100.0 * time.div_duration_f64(total);
        writeln!(out, "{:10.2} ms {share:5.1}%  {stage}", milliseconds(time))?;
    }
    writeln!(out, "{:10.2} ms         all threads together", milliseconds(total))?;
    writeln!(out, "{:10.2} ms         on the clock", milliseconds(elapsed))
}
