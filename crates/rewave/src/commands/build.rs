//! `rewave build`: compiles a module.

use std::process::ExitCode;

use anyhow::Result;
use camino::Utf8PathBuf;

use crate::{
    input::Input,
    output::{Form, Output},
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
}

pub(crate) fn build(options: &Options) -> Result<ExitCode> {
    let output = Output::new(&options.output, options.emit, &options.input)?;
    let (snapshot, is_sound) = options.input.analyse()?;
    if !is_sound {
        return Ok(ExitCode::FAILURE);
    }
    output.write(&snapshot)?;
    Ok(ExitCode::SUCCESS)
}
