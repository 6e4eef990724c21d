//! `rewave watch`: builds, then rebuilds on every save.

mod saves;

use std::{
    collections::HashMap,
    io::{self, Write},
    process::ExitCode,
    time::Instant,
};

use anyhow::Result;
use camino::Utf8PathBuf;
use rewave_db::{Diagnostic, FunctionReport, Host, Report};
use serde::Serialize;

use self::saves::Saves;
use crate::{
    diagnostics,
    input::{Input, Module},
    output::{Form, Output},
    text::{readable, some_of},
    usage_error,
};

#[derive(clap::Args)]
pub(crate) struct Options {
    #[command(flatten)]
    input: Input,
    /// The file to keep up to date; a failed build leaves the last good one
    #[arg(long, short, value_name = "OUT")]
    output: Option<Utf8PathBuf>,
    /// What to write [default: by OUT's ending]
    #[arg(long, value_enum, value_name = "FORM", requires = "output")]
    emit: Option<Form>,
    /// How to tell of each build
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

/// One line of `--format json`.
#[derive(Default, Serialize)]
#[serde(tag = "event", rename = "built")]
struct Built {
    ok: bool,
    elapsed_ms: f64,
    compiled: Vec<String>,
    resources_changed: Vec<String>,
    diagnostics: Vec<Diagnostic>,
    /// Why the input could not be read or the output written.
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
    #[serde(skip)]
    movements: Vec<String>,
}

struct Session<'a> {
    options: &'a Options,
    output: Option<Output<'a>>,
    host: Host,
    /// That of the last build that had no errors.
    last_good: Option<Report>,
    /// Whether the last event was about the host's text, so that the same text needs no other.
    is_settled: bool,
}

pub(crate) fn watch(options: &Options) -> Result<ExitCode> {
    let input = &options.input;
    if input.is_standard_input() || options.output.as_ref().is_some_and(|path| path == "-") {
        return Err(usage_error("`watch` needs files, not `-`"));
    }
    let output =
        options.output.as_ref().map(|path| Output::new(path, options.emit, input)).transpose()?;
    // Watching starts before the first read, so that no save falls in between.
    let mut saves = Saves::of(&input.path)?;
    let mut session =
        Session { options, output, host: input.host()?, last_good: None, is_settled: false };
    loop {
        session.rebuild()?;
        saves.wait()?;
    }
}

impl Session<'_> {
    fn rebuild(&mut self) -> Result<()> {
        let started = Instant::now();
        let mut built = Built::default();
        let result = match self.options.input.read_module() {
            Ok(module) if self.is_settled && module.text() == Some(&**self.host.text()) => {
                return Ok(());
            }
            module => module.and_then(|module| self.build(module, &mut built)),
        };
        self.is_settled = result.is_ok();
        built.elapsed_ms = (started.elapsed().as_secs_f64() * 1e5).round() / 100.0;

        let mut out = io::stdout().lock();
        match self.options.format {
            Format::Json => {
                built.error = result.err().map(|error| format!("{error:#}"));
                writeln!(out, "{}", serde_json::to_string(&built)?)?;
            }
            Format::Text => {
                diagnostics::show(self.options.input.name(), self.host.text(), &built.diagnostics);
                result.unwrap_or_else(|error| diagnostics::show_failure(&error));
                write_text(&mut out, &built)?;
            }
        }
        Ok(out.flush()?)
    }

    fn build(&mut self, module: Module, built: &mut Built) -> Result<()> {
        self.options.input.load(&mut self.host, module)?;
        let snapshot = self.host.snapshot();
        built.diagnostics = snapshot.diagnostics()?;
        built.compiled = self.host.take_compiled();
        let report = snapshot.report()?;
        compare(self.last_good.as_ref(), &report, built);
        if !diagnostics::has_errors(&built.diagnostics) {
            self.output.as_ref().map(|output| output.write(&snapshot)).transpose()?;
            self.last_good = Some(report);
            built.ok = true;
        }
        Ok(())
    }
}

fn compare(old: Option<&Report>, new: &Report, built: &mut Built) {
    let old = old.into_iter().flat_map(Report::functions);
    let old: HashMap<_, _> = old.map(|function| (function.name.as_str(), function)).collect();
    for function in new.functions().filter(|function| function.resources.is_some()) {
        let before = old.get(function.name.as_str());
        if before.and_then(|before| before.resources) != function.resources {
            built.resources_changed.push(function.name.clone());
        }
        // A function's report is shared between builds for as long as it does not change.
        if let Some(&before) = before.filter(|&&before| !std::ptr::eq(before, function)) {
            built.movements.extend(movement(before, function));
        }
    }
}

fn movement(before: &FunctionReport, after: &FunctionReport) -> Option<String> {
    let figures = |function: &FunctionReport| {
        let resources = function.resources?;
        Some([
            ("VGPR", Some(resources.num_vgpr)),
            ("AGPR", Some(resources.num_agpr)),
            ("SGPR", Some(resources.numbered_sgpr)),
            ("stack", Some(resources.private_seg_size)),
            ("LDS", function.lds_bytes),
            ("VGPR spills", function.vgpr_spills),
            ("SGPR spills", function.sgpr_spills),
            ("waves", function.occupancy),
        ])
    };
    let moved =
        figures(before)?.into_iter().zip(figures(after)?).filter_map(|((name, old), (_, new))| {
            (old? != new?).then_some(())?;
            Some(format!("{name} {} -> {}", old?, new?))
        });
    let mut moved: Vec<_> = moved.collect();
    let is_open = |function: &FunctionReport| {
        function.resources.map(|it| it.has_dyn_sized_stack || it.has_recursion)
    };
    if is_open(before) != is_open(after) {
        moved.push(
            if is_open(after)? { "the stack is now dynamic" } else { "the stack is now fixed" }
                .into(),
        );
    }
    (!moved.is_empty()).then(|| format!("{}: {}", readable(&after.name), moved.join(", ")))
}

fn write_text(out: &mut impl Write, built: &Built) -> io::Result<()> {
    const SHOWN: usize = 20;
    let outcome = if built.ok { "built" } else { "failed" };
    let compiled =
        if built.compiled.is_empty() { "nothing".to_owned() } else { some_of(&built.compiled) };
    writeln!(out, "{outcome} in {:.1} ms; compiled {compiled}", built.elapsed_ms)?;
    built.movements.iter().take(SHOWN).try_for_each(|movement| writeln!(out, "  {movement}"))?;
    match built.movements.len().saturating_sub(SHOWN) {
        0 => Ok(()),
        more => writeln!(out, "  and the figures of {more} more functions"),
    }
}
