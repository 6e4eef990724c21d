//! `rewave run`: runs kernels in the simulator.

use std::collections::BTreeMap;
use std::io::{self, BufWriter, Write};
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use rewave_sim::{
    Device, Fault, Launch, LaunchFile, Outcome, RunError, Save, Simulator, Site, Stats,
    WrittenArgument,
};
use rewave_tools::text::{self, Syntax};
use serde::Serialize;

use crate::input::Input;
use crate::output::Destination;

/// How many elements of a buffer the text format shows.
const SHOWN_ELEMENTS: usize = 256;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// A JSON file with one launch or a list of them
    #[arg(long, value_name = "FILE")]
    launch: Utf8PathBuf,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Do not look for races, divergent barriers and uninitialised values
    #[arg(long)]
    no_sanitize: bool,
    /// How many threads run workgroups [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZero<usize>>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

/// Runs every launch, even after one has failed.
pub(crate) fn run(input: &Input, options: &Options) -> Result<ExitCode> {
    let path = &options.launch;
    let text = text::read(path, Syntax::Plain).with_context(|| format!("cannot read {path}"))?;
    let file = LaunchFile::parse(&text).with_context(|| format!("{path} is not a launch file"))?;
    let Some(simulator) = input.simulator()? else { return Ok(ExitCode::FAILURE) };
    // Freeing the database of its source lines takes longer than leaving it to the end of the process.
    let simulator = Box::leak(Box::new(simulator));

    let folder = path.as_std_path().parent().unwrap_or(Path::new(""));
    let mut inputs = input.dependencies();
    inputs.push(path.into());

    let how = rewave_sim::Options {
        sanitize: !options.no_sanitize,
        threads: options.threads,
        ..Default::default()
    };

    let is_json_list = matches!((options.format, &file), (Format::Json, LaunchFile::List(_)));
    let (open, separator, close) = if is_json_list { ("[\n", ",", "]\n") } else { ("", "", "") };
    let mut out = BufWriter::new(io::stdout().lock());
    let mut status = ExitCode::SUCCESS;
    out.write_all(open.as_bytes())?;
    for (index, launch) in file.launches().iter().enumerate() {
        let result = run_one(simulator, &how, launch, folder, &inputs);
        if result.is_err() {
            status = ExitCode::FAILURE;
        }
        match options.format {
            Format::Text => write_text(&mut out, &launch.kernel, &result)?,
            Format::Json => {
                serde_json::to_writer(&mut out, &Json::from(&result)).map_err(io::Error::from)?;
                writeln!(
                    out,
                    "{}",
                    if index + 1 < file.launches().len() { separator } else { "" }
                )?;
            }
        }
    }
    out.write_all(close.as_bytes())?;
    out.flush()?;
    Ok(status)
}

#[derive(Serialize)]
struct Finished {
    /// Without the buffers that were saved.
    #[serde(flatten)]
    outcome: Outcome,
    /// By argument index.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    saved: BTreeMap<usize, String>,
}

/// Reads a launch's files from `folder`, runs it, and saves what it asks for, but over none of `inputs`.
fn run_one(
    simulator: &Simulator,
    how: &rewave_sim::Options,
    written: &Launch<WrittenArgument>,
    folder: &Path,
    inputs: &[PathBuf],
) -> Result<Finished> {
    let (launch, saves) = written.load(folder).map_err(anyhow::Error::msg)?;
    let cannot_write = |save: &Save| format!("cannot write {}", save.path.display());
    // A bad path is worth knowing of before a long run.
    let mut destinations = Vec::new();
    for save in &saves {
        let destination = destination(save, inputs).with_context(|| cannot_write(save))?;
        if matches!(destination, Destination::File(_))
            && let Some(other) = destinations.iter().position(|it| *it == destination)
        {
            bail!("{}: argument {} is saved there too", cannot_write(save), saves[other].index);
        }
        destinations.push(destination);
    }
    let mut outcome = Device::default().launch(simulator, &launch, how)?;
    let mut saved = BTreeMap::new();
    for (save, destination) in saves.iter().zip(destinations) {
        let buffer = outcome.buffers.remove(&save.index).context("only a buffer can be saved")?;
        destination.write(&save.encode(buffer)).with_context(|| cannot_write(save))?;
        saved.insert(save.index, save.path.display().to_string());
    }
    Ok(Finished { outcome, saved })
}

fn destination(save: &Save, inputs: &[PathBuf]) -> Result<Destination> {
    let destination = Destination::of(<&Utf8Path>::try_from(save.path.as_path())?)?;
    ensure!(!destination.is_among(inputs), "it is an input");
    ensure!(destination != Destination::StandardOutput, "standard output is for the results");
    Ok(destination)
}

#[derive(Serialize)]
#[serde(untagged)]
enum Json<'a> {
    Finished(&'a Finished),
    Failed {
        error: String,
        /// Where a fault happened.
        #[serde(flatten)]
        site: Option<&'a Site>,
        /// What was printed before a fault.
        #[serde(skip_serializing_if = "Option::is_none")]
        output: Option<&'a str>,
    },
}

impl<'a> From<&'a Result<Finished>> for Json<'a> {
    fn from(result: &'a Result<Finished>) -> Self {
        match result {
            Ok(finished) => Json::Finished(finished),
            Err(error) => {
                let site = fault(error).map(|fault| &fault.site);
                let output = fault(error).map(|fault| fault.output.as_str());
                Json::Failed { error: format!("{error:#}"), site, output }
            }
        }
    }
}

fn fault(error: &anyhow::Error) -> Option<&Fault> {
    if let Some(RunError::Fault(fault)) = error.downcast_ref() { Some(fault) } else { None }
}

/// What a kernel has printed, as whole lines.
fn write_output(out: &mut impl Write, output: &str) -> io::Result<()> {
    out.write_all(output.as_bytes())?;
    if output.is_empty() || output.ends_with('\n') { Ok(()) } else { writeln!(out) }
}

fn write_text(out: &mut impl Write, kernel: &str, result: &Result<Finished>) -> io::Result<()> {
    let Finished { outcome, saved } = match result {
        Ok(finished) => finished,
        Err(error) => {
            fault(error).into_iter().try_for_each(|fault| write_output(out, &fault.output))?;
            out.flush()?;
            return writeln!(io::stderr(), "error: {error:#}");
        }
    };
    write_output(out, &outcome.output)?;
    let Stats { instructions, estimated_cycles, .. } = outcome.stats;
    writeln!(out, "{kernel}: {instructions} instructions, an estimated {estimated_cycles} cycles")?;
    for (index, buffer) in &outcome.buffers {
        let count = buffer.bytes.len() / buffer.ty.size();
        let shown: Vec<String> = buffer.spelled().take(SHOWN_ELEMENTS).collect();
        let rest = if count > SHOWN_ELEMENTS { ", ... (--format json gives all)" } else { "" };
        writeln!(out, "  argument {index}, {count} x {}: {}{rest}", buffer.ty, shown.join(", "))?;
    }
    for (index, path) in saved {
        writeln!(out, "  argument {index}: saved to {path}")?;
    }
    out.flush()?;
    outcome.findings.iter().try_for_each(|finding| writeln!(io::stderr(), "warning: {finding}"))
}
