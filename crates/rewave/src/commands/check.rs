//! `rewave check`: a gate for budgets, regressions and unsafe binaries.
//!
//! `baselines` and `configs` find what each subject is held to, `checked` judges it, `verdict`
//! gathers all that is to be said, `repeats` shortens that, and `formats` writes it.

mod baselines;
mod checked;
mod configs;
mod formats;
mod repeats;
mod tables;
mod verdict;

use std::{
    io::{self, BufWriter, Write},
    process::ExitCode,
};

use anyhow::Result;
use camino::Utf8PathBuf;

use self::{baselines::Baselines, checked::Gate, configs::Configs, verdict::Verdict};
use crate::{markup::Format, selection::Selection, survey::Inputs};

#[derive(clap::Args)]
pub(crate) struct Options {
    #[command(flatten)]
    inputs: Inputs,
    /// Budgets and waivers [default: the rewave.toml nearest to each file]
    #[arg(long, value_name = "FILE")]
    config: Option<Utf8PathBuf>,
    /// A saved JSON report; a kernel that is worse than there fails
    #[arg(long, value_name = "REPORT")]
    baseline: Option<Utf8PathBuf>,
    #[command(flatten)]
    selection: Selection,
    /// How to show the result
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

pub(crate) fn check(options: &Options) -> Result<ExitCode> {
    let inputs = &options.inputs;
    let gate = Gate {
        configs: Configs::new(options.config.as_deref())?,
        baselines: options.baseline.as_deref().map(|it| Baselines::read(it, inputs)).transpose()?,
        selection: &options.selection,
        finds_places: matches!(options.format, Format::Github),
    };
    let survey = inputs.survey(|subject| gate.check(subject))?;
    if survey.answers.is_empty() && !survey.failures.is_empty() && !inputs.are_several() {
        return Ok(ExitCode::FAILURE);
    }
    let verdict = Verdict::new(inputs, &gate, &survey);
    let mut out = BufWriter::new(io::stdout().lock());
    let written = formats::write(&mut out, options.format, &verdict).and_then(|()| out.flush());
    // A reader that has gone away must not turn a failure into a pass.
    if verdict.has_failed {
        return Ok(ExitCode::FAILURE);
    }
    written?;
    Ok(ExitCode::SUCCESS)
}
