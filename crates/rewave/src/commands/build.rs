//! `rewave build`: compiles a module.

use std::process::ExitCode;

use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};

use crate::{
    input::Input,
    output::{Form, Output, replace},
    usage_error,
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
}

pub(crate) fn build(options: &Options) -> Result<ExitCode> {
    let output = Output::new(&options.output, options.emit, &options.input)?;
    let (snapshot, is_sound) = options.input.analyse()?;
    if !is_sound {
        return Ok(ExitCode::FAILURE);
    }
    if let Some(path) = &options.depfile {
        let files = options.input.dependencies();
        let real = path.canonicalize().ok();
        if *path == options.output
            || real.is_some() && files.iter().any(|it| it.canonicalize().ok() == real)
        {
            return Err(usage_error(format!("the depfile `{path}` is an input or the output")));
        }
        let rules = rules(&options.output, &files);
        replace(path.as_std_path(), rules.as_bytes())
            .with_context(|| format!("cannot write {path}"))?;
    }
    output.write(&snapshot)?;
    Ok(ExitCode::SUCCESS)
}

/// Each file also gets an empty rule, so that Make carries on when a header is removed.
fn rules(output: &Utf8Path, files: &[Utf8PathBuf]) -> String {
    let escaped = |path: &Utf8Path| {
        let text = path.as_str().replace('$', "$$");
        [" ", "#", ":"].iter().fold(text, |text, it| text.replace(it, &format!("\\{it}")))
    };
    let prerequisites: String = files.iter().map(|it| format!(" \\\n  {}", escaped(it))).collect();
    let empty: String = files.iter().map(|it| format!("{}:\n", escaped(it))).collect();
    format!("{}:{prerequisites}\n{empty}", escaped(output))
}
