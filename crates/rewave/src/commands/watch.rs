//! `rewave watch`: builds, then rebuilds on every save.

mod kept;
mod session;
mod table;

use std::{collections::BTreeSet, env, process::ExitCode};

use anyhow::{Context, Result};
use camino::Utf8PathBuf;

use self::{
    kept::Kept,
    session::{Session, Side},
};
use crate::{
    changes::Changes,
    input::{Input, SpirvFlags},
    output::{Form, Output},
    usage::usage_error,
};

#[derive(clap::Args)]
pub(crate) struct Options {
    #[command(flatten)]
    input: Input,
    /// More inputs, each a module of its own
    #[arg(value_name = "MORE")]
    more: Vec<Utf8PathBuf>,
    /// The file to keep up to date, or with several inputs the folder; a failed build leaves the last
    /// good one
    #[arg(long, short, value_name = "OUT")]
    output: Option<Utf8PathBuf>,
    /// What to write [default: by OUT's ending, or hsaco in a folder]
    #[arg(long, value_enum, value_name = "FORM", requires = "output")]
    emit: Option<Form>,
    /// How to tell of each build
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// A shell command to run after each good build, with REWAVE_INPUT and REWAVE_OUTPUT set
    #[arg(long, value_name = "COMMAND")]
    exec: Option<String>,
    #[command(flatten)]
    spirv: SpirvFlags,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

pub(crate) fn watch(options: &Options) -> Result<ExitCode> {
    let paths: Vec<_> = [&options.input.path].into_iter().chain(&options.more).collect();
    if paths.iter().copied().chain(&options.output).any(|path| path == "-") {
        return Err(usage_error("`watch` needs files, not `-`"));
    }
    if options.input.has_several_targets() {
        return Err(usage_error("`watch` takes one target"));
    }
    let outputs = outputs(options, &paths)?;
    let folder = options.output.as_deref().filter(|_| paths.len() > 1);
    let home = env::current_dir().context("the working folder is gone")?;
    let (mut changes, follower) = Changes::new();
    let mut sessions = Vec::new();
    for (index, path) in paths.into_iter().enumerate() {
        path.metadata().with_context(|| format!("cannot watch {path}"))?;
        let input = options.input.watching(path);
        let output =
            outputs.get(index).map(|it| Output::new(it, options.emit, &input)).transpose()?;
        let input = input.with_spirv(&options.spirv, output.as_ref().is_some_and(Output::is_spirv));
        let kept = output.map(|output| Kept::new(output, folder));
        sessions.push(Session::new(options, index, input, kept, follower.clone(), &home)?);
    }
    let mut due = BTreeSet::from_iter((0..sessions.len()).map(|index| (index, Side::Input)));
    loop {
        for (index, side) in due {
            sessions[index].update(side, &mut changes)?;
        }
        due = changes.wait();
    }
}

/// One for each input, or none.
fn outputs(options: &Options, inputs: &[&Utf8PathBuf]) -> Result<Vec<Utf8PathBuf>> {
    let Some(folder) = options.output.as_ref().filter(|_| inputs.len() > 1) else {
        return Ok(Vec::from_iter(options.output.clone()));
    };
    let (ending, mut outputs) = (options.emit.map_or("hsaco", Form::ending), Vec::new());
    for input in inputs {
        let output = folder.join(format!("{}.{ending}", input.file_stem().unwrap_or_default()));
        if outputs.contains(&output) {
            return Err(usage_error(format!("two inputs would both be written to `{output}`")));
        }
        if output.canonicalize().is_ok_and(|it| {
            inputs.iter().any(|other| other.canonicalize().is_ok_and(|other| other == it))
        }) {
            return Err(usage_error(format!("the output `{output}` is an input")));
        }
        outputs.push(output);
    }
    std::fs::create_dir_all(folder).with_context(|| format!("cannot make the folder {folder}"))?;
    Ok(outputs)
}
