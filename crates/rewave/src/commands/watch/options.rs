//! The flags of `watch`, and the outputs that they ask for.

use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};

use crate::{
    input::{Input, SpirvFlags},
    output::Form,
    usage::usage_error,
};

#[derive(clap::Args)]
pub(crate) struct Options {
    #[command(flatten)]
    pub(super) input: Input,
    /// More inputs, each a module of its own
    #[arg(value_name = "MORE")]
    more: Vec<Utf8PathBuf>,
    /// The file to keep up to date, or with several inputs the folder; a failed build leaves the last
    /// good one
    #[arg(long, short, value_name = "OUT")]
    pub(super) output: Option<Utf8PathBuf>,
    /// What to write [default: by OUT's ending, or hsaco in a folder]
    #[arg(long, value_enum, value_name = "FORM", requires = "output")]
    pub(super) emit: Option<Form>,
    /// How to tell of each build
    #[arg(long, value_enum, default_value_t = Format::Text)]
    pub(super) format: Format,
    /// A shell command to run after each good build, with REWAVE_INPUT and REWAVE_OUTPUT set
    #[arg(long, value_name = "COMMAND")]
    pub(super) exec: Option<String>,
    #[command(flatten)]
    pub(super) spirv: SpirvFlags,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub(super) enum Format {
    Text,
    Json,
}

impl Options {
    pub(super) fn inputs(&self) -> impl Iterator<Item = &Utf8PathBuf> {
        [&self.input.path].into_iter().chain(&self.more)
    }

    pub(super) fn has_several_inputs(&self) -> bool {
        !self.more.is_empty()
    }

    /// With several inputs, the output is a folder.
    pub(super) fn folder(&self) -> Option<&Utf8Path> {
        if self.has_several_inputs() { self.output.as_deref() } else { None }
    }

    /// One for each input, or none.
    pub(super) fn outputs(&self) -> Result<Vec<Utf8PathBuf>> {
        let Some(folder) = self.folder() else { return Ok(Vec::from_iter(self.output.clone())) };
        let ending = self.emit.map_or("hsaco", Form::ending);
        let real_inputs: Vec<_> = self.inputs().filter_map(|it| it.canonicalize().ok()).collect();
        let mut outputs = Vec::new();
        for input in self.inputs() {
            let output = folder.join(format!("{}.{ending}", input.file_stem().unwrap_or_default()));
            if outputs.contains(&output) {
                return Err(usage_error(format!("two inputs would both be written to `{output}`")));
            }
            if output.canonicalize().is_ok_and(|real| real_inputs.contains(&real)) {
                return Err(usage_error(format!("the output `{output}` is an input")));
            }
            outputs.push(output);
        }
        let made = std::fs::create_dir_all(folder);
        made.with_context(|| format!("cannot make the folder {folder}"))?;
        Ok(outputs)
    }
}
