//! `rewave watch`: builds, then rebuilds on every save.

mod saves;
mod table;

use std::{
    io::{self, Write},
    process::{Command, ExitCode},
    time::Instant,
};

use anyhow::{Context, Result, ensure};
use camino::Utf8PathBuf;
use rewave_db::{FileId, FunctionChange, Host, Report};
use serde::Serialize;

use self::saves::Saves;
use crate::{
    diagnostics,
    input::{Input, Module, Placed, SpirvFlags},
    output::{Form, Output},
    progress,
    text::{printable, some_of},
    usage_error,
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

/// One line of `--format json`.
#[derive(Default, Serialize)]
#[serde(tag = "event", rename = "built")]
struct Built {
    input: String,
    ok: bool,
    elapsed_ms: f64,
    compiled: Vec<String>,
    resources_changed: Vec<String>,
    diagnostics: Vec<Placed>,
    /// Why the input could not be read or the output written.
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
    #[serde(skip)]
    table: Vec<u8>,
}

/// The state of one input.
struct Session<'a> {
    options: &'a Options,
    input: Input,
    output: Option<Output<'a>>,
    file: FileId,
    /// That of the last build that had no errors, or an empty one.
    last_good: Report,
    /// Whether the last event was about the host's text, so that the same text needs no other.
    is_settled: bool,
}

pub(crate) fn watch(options: &Options) -> Result<ExitCode> {
    let paths: Vec<_> = [&options.input.path].into_iter().chain(&options.more).collect();
    if paths.iter().copied().chain(&options.output).any(|path| path == "-") {
        return Err(usage_error("`watch` needs files, not `-`"));
    }
    let outputs = outputs(options, &paths)?;
    let host = options.input.with_spirv(&options.spirv, false).host()?;
    let (mut host, mut saves, mut sessions) = (host, Saves::new()?, Vec::new());
    for (index, path) in paths.into_iter().enumerate() {
        let input = options.input.watching(path);
        let output =
            outputs.get(index).map(|it| Output::new(it, options.emit, &input)).transpose()?;
        let input = input.with_spirv(&options.spirv, output.as_ref().is_some_and(Output::is_spirv));
        // Watching starts before the first read, so that no save falls in between.
        saves.add(path, index).with_context(|| format!("cannot watch {path}"))?;
        let file = FileId(index as u32);
        let last_good = host.snapshot(file).report()?;
        sessions.push(Session { options, input, output, file, last_good, is_settled: false });
    }
    let mut due = std::collections::BTreeSet::from_iter(0..sessions.len());
    loop {
        for index in due {
            sessions[index].rebuild(&mut host, &mut saves)?;
        }
        due = saves.wait()?;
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

impl Session<'_> {
    fn rebuild(&mut self, host: &mut Host, saves: &mut Saves) -> Result<()> {
        let started = Instant::now();
        let mut built = Built { input: self.input.name().into(), ..Built::default() };
        let mut module = self.input.read_module();
        // A save in place starts by emptying the file, and may have come just before the read.
        if module.as_ref().is_ok_and(|module| module.text() == Some("")) {
            saves.settle()?;
            module = self.input.read_module();
        }
        for file in self.input.dependencies() {
            // A header may be named before its folder exists.
            _ = saves.add(&file, self.file.0 as usize);
        }
        let result = match module {
            Ok(module) if self.is_settled && module.text() == Some(&**host.text(self.file)) => {
                return Ok(());
            }
            module => module.and_then(|module| self.build(host, module, &mut built)),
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
                self.input.show(&host.snapshot(self.file), &built.diagnostics);
                result.unwrap_or_else(|error| diagnostics::show_failure(&error));
                self.write_text(&mut out, &built)?;
            }
        }
        out.flush()?;
        if let Some(command) = self.options.exec.as_ref().filter(|_| built.ok) {
            self.execute(command).unwrap_or_else(|error| diagnostics::show_failure(&error));
        }
        Ok(())
    }

    fn build(&mut self, host: &mut Host, module: Module, built: &mut Built) -> Result<()> {
        self.input.load(host, self.file, module)?;
        let snapshot = host.snapshot(self.file);
        let found = progress::show(&snapshot.progress(), || snapshot.diagnostics())?;
        let is_sound = !diagnostics::has_errors(&found);
        built.diagnostics = self.input.place(&snapshot, found)?;
        built.compiled = host.take_compiled(self.file);
        let report = snapshot.report()?;
        let changes = report.changes_since(&self.last_good);
        let has_moved = |change: &&FunctionChange<'_>| {
            let now = change.after.and_then(|it| it.resources);
            now.is_some() && now != change.before.and_then(|it| it.resources)
        };
        built.resources_changed =
            changes.iter().filter(has_moved).map(|it| it.name.into()).collect();
        if is_sound {
            self.output.as_ref().map(|output| output.write(&snapshot)).transpose()?;
            if self.options.format == Format::Text {
                table::write(&mut built.table, &changes)?;
            }
            (self.last_good, built.ok) = (report, true);
        }
        Ok(())
    }

    fn write_text(&self, out: &mut impl Write, built: &Built) -> io::Result<()> {
        if !self.options.more.is_empty() {
            write!(out, "{}: ", printable(&built.input))?;
        }
        let outcome = if built.ok { "built" } else { "failed" };
        let compiled =
            if built.compiled.is_empty() { "nothing".to_owned() } else { some_of(&built.compiled) };
        writeln!(out, "{outcome} in {:.1} ms; compiled {compiled}", built.elapsed_ms)?;
        out.write_all(&built.table)
    }

    /// Paths reach the command through its environment, so the shell never reads them as code.
    fn execute(&self, text: &str) -> Result<()> {
        let (shell, flag) = if cfg!(windows) { ("cmd", "/C") } else { ("/bin/sh", "-c") };
        let mut command = Command::new(shell);
        command.args([flag, text]).env("REWAVE_INPUT", &self.input.path);
        command.envs(self.output.as_ref().map(|output| ("REWAVE_OUTPUT", output.path)));
        if self.options.format == Format::Json {
            command.stdout(io::stderr());
        }
        let status = command.status().with_context(|| format!("cannot run `{text}`"))?;
        ensure!(status.success(), "`{text}` failed ({status})");
        Ok(())
    }
}
