//! `rewave why`: what limits a function's occupancy, and what fills its scratch.

use std::{
    io::{self, Write},
    process::ExitCode,
};

use anyhow::{Context, Result, bail};
use rewave_db::{Explanation, Report, Snapshot, WhatIf};
use rewave_report::print::{
    names::{Labels, Pattern, as_typed, printable, readable, some_of, spellings},
    table::origin,
};

use crate::input::{Input, Metadata};

#[derive(clap::Args)]
pub(crate) struct Options {
    #[command(flatten)]
    input: Input,
    /// The function's symbol, its label in a table, or its name in C++ or Rust with or without parameters
    function: String,
    /// Explain a launch with this many work-items in a workgroup
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    workgroup_size: Option<u32>,
    /// Explain a launch that adds this much LDS
    #[arg(long, value_name = "BYTES")]
    dynamic_lds: Option<u32>,
    /// How to show the explanation
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

pub(crate) fn why(options: &Options) -> Result<ExitCode> {
    let (snapshot, is_sound) = options.input.analyse()?;
    let mut launch = WhatIf::default();
    launch.workgroup_size = options.workgroup_size;
    launch.dynamic_lds = options.dynamic_lds;
    let (explanation, text) = explain(&options.input, &snapshot, &options.function, launch)?;

    let mut out = io::stdout().lock();
    match options.format {
        Format::Json => writeln!(out, "{}", serde_json::to_string_pretty(&explanation)?)?,
        Format::Text => out.write_all(text.as_bytes())?,
    }
    out.flush()?;
    Ok(if is_sound { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// A function's explanation, and the same in words.
pub(crate) fn explain(
    input: &Input,
    snapshot: &Snapshot,
    function: &str,
    launch: WhatIf,
) -> Result<(Explanation, String)> {
    let report = snapshot.report()?;
    let labels = Labels::new(report.functions().map(|function| &*function.name));
    let symbol = find(&report, &labels, function.trim_start_matches('@'))?;
    let triton = Metadata::beside(&input.path)?;
    let mut what_if = triton.map(|metadata| metadata.what_if(symbol)).unwrap_or_default();
    what_if.workgroup_size = launch.workgroup_size.or(what_if.workgroup_size);
    what_if.dynamic_lds = launch.dynamic_lds.or(what_if.dynamic_lds);
    let explanation = snapshot.why(symbol, what_if)?.context("the function is gone")?;

    let target = report.target().map(|it| format!("{it}, ")).unwrap_or_default();
    let mut text = format!("{} ({target}{})\n", readable(symbol), origin(report.generator()));
    for paragraph in explanation.paragraphs(&|symbol| labels.of(symbol)) {
        text += &format!("\n{}\n", paragraph.heading);
        for line in &paragraph.lines {
            text += &format!("  {}\n", printable(line));
        }
    }
    Ok((explanation, text))
}

fn find<'a>(report: &'a Report, labels: &Labels, wanted: &str) -> Result<&'a str> {
    if let Some(function) = report.function(wanted) {
        return Ok(&function.name);
    }
    let symbols: Vec<_> = report.functions().map(|function| function.name.as_str()).collect();
    let typed = as_typed(wanted);
    if let Some(labelled) = symbols.iter().find(|symbol| as_typed(&labels.of(symbol)) == typed) {
        return Ok(labelled);
    }
    // A label from a table of other functions too may leave out other arguments.
    let label = wanted.contains('…').then(|| Pattern::from(wanted.to_owned()));
    let is_named = |symbol: &&str| match &label {
        Some(label) => label.matches(symbol),
        None => spellings(symbol).iter().any(|name| as_typed(name) == typed),
    };
    let mut named: Vec<_> = symbols.iter().copied().filter(is_named).collect();
    // A function's name stands for its first version, if a source's parts or a library's code objects
    // have several.
    let is_copy = |symbol: &&str| symbol.contains(".copy.") || symbol.contains('#');
    if !named.iter().all(is_copy) {
        named.retain(|symbol| !is_copy(symbol));
    }
    match named[..] {
        [only] => Ok(only),
        [] if symbols.is_empty() => bail!("the input defines no function"),
        [] => bail!(
            "there is no function `{wanted}`; there are {}",
            some_of(&symbols, &|it| labels.of(it))
        ),
        _ => {
            let line = |symbol: &&str| format!("\n  {} ({})", readable(symbol), printable(symbol));
            bail!("`{wanted}` may be any of:{}", named.iter().map(line).collect::<String>())
        }
    }
}
