//! `rewave run`: runs kernels in the simulator.

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use anyhow::{Context, Result};
use camino::Utf8PathBuf;
use rewave_sim::{Launch, LaunchFile, Outcome, RunError, Site, Stats};
use rewave_tools::text::{self, Syntax};
use serde::Serialize;

use crate::input::Input;

/// How many elements of a buffer the text format shows.
const SHOWN_ELEMENTS: usize = 256;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// A JSON file with one launch or a list of them
    #[arg(long, value_name = "FILE")]
    launch: Utf8PathBuf,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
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

    let is_json_list = matches!((options.format, &file), (Format::Json, LaunchFile::List(_)));
    let (open, separator, close) = if is_json_list { ("[\n", ",", "]\n") } else { ("", "", "") };
    let mut out = BufWriter::new(io::stdout().lock());
    let mut status = ExitCode::SUCCESS;
    out.write_all(open.as_bytes())?;
    for (index, launch) in file.launches().iter().enumerate() {
        let result = simulator.run(launch);
        if result.is_err() {
            status = ExitCode::FAILURE;
        }
        match options.format {
            Format::Text => write_text(&mut out, launch, &result)?,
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
#[serde(untagged)]
enum Json<'a> {
    Finished(&'a Outcome),
    Failed {
        error: String,
        /// Where a fault happened.
        #[serde(flatten)]
        site: Option<&'a Site>,
    },
}

impl<'a> From<&'a Result<Outcome, RunError>> for Json<'a> {
    fn from(result: &'a Result<Outcome, RunError>) -> Self {
        match result {
            Ok(outcome) => Json::Finished(outcome),
            Err(RunError::Fault(fault)) => {
                Json::Failed { error: fault.to_string(), site: Some(&fault.site) }
            }
            Err(error) => Json::Failed { error: error.to_string(), site: None },
        }
    }
}

fn write_text(
    out: &mut impl Write,
    launch: &Launch,
    result: &Result<Outcome, RunError>,
) -> io::Result<()> {
    let outcome = match result {
        Ok(outcome) => outcome,
        Err(error) => return writeln!(io::stderr(), "error: {error}"),
    };
    let Stats { instructions, estimated_cycles, .. } = outcome.stats;
    writeln!(
        out,
        "{}: {instructions} instructions, an estimated {estimated_cycles} cycles",
        launch.kernel
    )?;
    for (index, buffer) in &outcome.buffers {
        let count = buffer.bytes.len() / buffer.ty.size();
        let shown: Vec<String> = buffer.spelled().take(SHOWN_ELEMENTS).collect();
        let rest = if count > SHOWN_ELEMENTS { ", ... (--format json gives all)" } else { "" };
        writeln!(out, "  argument {index}, {count} x {}: {}{rest}", buffer.ty, shown.join(", "))?;
    }
    out.flush()?;
    outcome.findings.iter().try_for_each(|finding| writeln!(io::stderr(), "warning: {finding}"))
}
