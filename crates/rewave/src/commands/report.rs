//! `rewave report`: the resource usage of every kernel and function.

mod list;
mod page;
mod summary;
mod targets;

use std::{
    io::{self, BufWriter, Write},
    process::ExitCode,
};

use anyhow::{Result, anyhow};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use rewave_db::Report;
use rewave_report::{
    check::Rule,
    print::{names::Labels, table::table},
    saved::{Described, Several},
    select,
    summary::Summary,
};

use crate::{
    diagnostics,
    selection::Selection,
    survey::{Inputs, Subject},
    text::common,
    usage::usage_error,
};

#[derive(clap::Args)]
pub(crate) struct Options {
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    selection: Selection,
    /// The figure by which kernels are the worst
    #[arg(long, value_name = "FIGURE", default_value = "occupancy", requires = "worst", value_parser = figure_parser())]
    by: Rule,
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

fn figure_parser() -> impl TypedValueParser<Value = Rule> {
    let named = |name: String| {
        Rule::MEASURED.into_iter().find(|it| it.name() == name).ok_or("no such figure")
    };
    PossibleValuesParser::new(Rule::MEASURED.map(Rule::name)).try_map(named)
}

/// What is kept of a subject.
struct Reported {
    /// Names are told apart among all of these, so that a label is the same whatever is selected.
    whole: Report,
    /// What `--name` leaves.
    named: Described,
    misses: Vec<String>,
    page: Option<String>,
}

/// Reports on the sound files and functions even if others have errors.
pub(crate) fn report(options: &Options) -> Result<ExitCode> {
    let inputs = &options.inputs;
    let is_several = inputs.are_several() || inputs.first.has_several_targets();
    let one_page =
        || usage_error("`--format html` takes one file and one target, and no `--summary`");
    if options.format == Format::Html && (is_several || options.selection.summary) {
        return Err(one_page());
    }
    let survey = inputs.survey(|subject| read(options, subject))?;
    let all = &survey.answers;
    if options.format == Format::Html && all.len() > 1 {
        return Err(one_page());
    }
    survey.warnings.iter().chain(&survey.absences).for_each(|it| diagnostics::show_warning(it));
    let misses = common(all.iter().map(|it| &it.misses[..]));
    misses.iter().for_each(|miss| diagnostics::show_failure(&anyhow!("{miss}")));
    let has_failed = survey.has_errors || !survey.failures.is_empty() || !misses.is_empty();
    let is_left_with_nothing = all.iter().all(|it| it.named.report.functions().len() == 0)
        && !misses.is_empty()
        || all.is_empty() && has_failed;
    if !is_left_with_nothing {
        let mut out = BufWriter::new(io::stdout().lock());
        write(&mut out, options, all, is_several || all.len() > 1)?;
        out.flush()?;
    }
    Ok(if has_failed { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

fn read(options: &Options, subject: &mut Subject<'_>) -> Result<Reported> {
    let selection = &options.selection;
    if options.inputs.are_several() {
        subject.described.file = Some(subject.input.name().into());
    } else {
        subject.add_hints()?;
    }
    let named = selection.narrow(&subject.described, &mut subject.diagnostics);
    let whole = subject.described.report.clone();
    let mut page = None;
    if options.format == Format::Html {
        let shown = worst_of_each(options, std::slice::from_ref(&named));
        page = Some(page::render(subject, &shown[0], &labels(options, [&whole]))?);
    }
    Ok(Reported { whole, misses: selection.misses(&named), named, page })
}

fn labels<'a>(options: &Options, reports: impl IntoIterator<Item = &'a Report>) -> Labels {
    if options.selection.full_names {
        return Labels::default();
    }
    Labels::new(reports.into_iter().flat_map(Report::functions).map(|it| &*it.name))
}

/// What `--worst` leaves of each report.
fn worst_of_each(options: &Options, all: &[Described]) -> Vec<Described> {
    let Some(count) = options.selection.worst else { return all.to_vec() };
    let worst = select::worst(all, count.get(), options.by);
    let own = |described: &Described| {
        let own = worst.iter().filter(|(each, _)| std::ptr::eq(*each, described));
        select::only(described, own.map(|&(_, kernel)| kernel))
    };
    all.iter().map(own).collect()
}

fn write(
    out: &mut impl Write,
    options: &Options,
    reported: &[Reported],
    is_several: bool,
) -> io::Result<()> {
    let Options { inputs, selection, .. } = options;
    let all: Vec<_> = reported.iter().map(|it| it.named.clone()).collect();
    match options.format {
        Format::Html => {
            reported.iter().flat_map(|it| &it.page).try_for_each(|it| out.write_all(it.as_bytes()))
        }
        Format::Json if selection.summary => write_json(out, &Summary::of(&all)),
        Format::Json if is_several => write_json(out, &Several::from(worst_of_each(options, &all))),
        Format::Json => write_json(out, &worst_of_each(options, &all)[0]),
        Format::Table if selection.summary => summary::write(out, &all),
        Format::Table => {
            let labels = labels(options, reported.iter().map(|it| &it.whole));
            let spell = &|symbol: &str| labels.of(symbol);
            match selection.worst {
                _ if !is_several => {
                    write!(out, "{}", table(&worst_of_each(options, &all)[0], spell))
                }
                Some(count) => {
                    list::write(out, inputs, &select::worst(&all, count.get(), options.by), spell)
                }
                None if inputs.are_several() || inputs.first.wants_all_targets() => {
                    list::write(out, inputs, &list::by_name(&all), spell)
                }
                None => targets::write(out, &all, spell),
            }
        }
    }
}

fn write_json(out: &mut impl Write, value: &impl serde::Serialize) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, value)?;
    writeln!(out)
}
