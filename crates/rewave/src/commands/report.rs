//! `rewave report`: the resource usage of every kernel and function.

mod folder;
mod html;
mod targets;

use std::{
    io::{self, BufWriter, Write},
    process::ExitCode,
};

use anyhow::Result;
use rewave_report::saved::Several;

use crate::{input::Input, reports, usage::usage_error};

#[derive(clap::Args)]
#[command(mut_arg("path", |arg| arg.help("LLVM IR, assembly, a binary, source for clang, a folder such as Triton's cache, or `-`")))]
pub(crate) struct Options {
    #[command(flatten)]
    input: Input,
    /// How to show the report
    #[arg(long, value_enum, default_value_t = Format::Table)]
    format: Format,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Table,
    Json,
    /// One page that needs no other file
    Html,
}

/// Reports on the sound functions even if others have errors.
pub(crate) fn report(options: &Options) -> Result<ExitCode> {
    let input = &options.input;
    let is_folder = input.path.is_dir();
    let is_several = is_folder || input.has_several_targets();
    if is_several && options.format == Format::Html {
        return Err(usage_error("`--format html` takes one file and one target"));
    }
    let mut out = BufWriter::new(io::stdout().lock());
    let (all, is_sound) = if is_folder {
        folder::describe(input)?
    } else {
        let each = input.on_each_target(|snapshot, is_sound| {
            let described = reports::describe(input, snapshot, snapshot.report_with_hints()?)?;
            if options.format == Format::Html {
                html::write(&mut out, input, snapshot, &described)?;
            }
            Ok((described, is_sound))
        })?;
        let is_sound = each.iter().all(|&(_, is_sound)| is_sound);
        (each.into_iter().map(|(described, _)| described).collect(), is_sound)
    };
    match options.format {
        Format::Table if is_folder => folder::write(&mut out, &input.path, &all)?,
        Format::Table if is_several => targets::write(&mut out, &all)?,
        Format::Table => write!(out, "{}", all[0])?,
        Format::Json if is_several => write_json(&mut out, &Several::from(all))?,
        Format::Json => write_json(&mut out, &all[0])?,
        Format::Html => {}
    }
    out.flush()?;
    Ok(if is_sound { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn write_json(out: &mut impl Write, value: &impl serde::Serialize) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, value)?;
    writeln!(out)
}
