//! One input under `watch`: when it is built again, and what is told of that.

use std::{
    env,
    io::{self, Write},
    path::Path,
    process::Command,
    time::Instant,
};

use anyhow::{Context, Result, anyhow, ensure};
use rewave_db::{FunctionChange, Host, Report};
use rewave_report::print::names::{printable, readable, some_of};
use rewave_source::Generated;
use rewave_tools::Footprint;
use serde::Serialize;

use super::{
    kept::Kept,
    options::{Format, Options},
    table,
};
use crate::{
    changes::{Changes, Follower},
    diagnostics,
    input::{FILE, Input, Module, Placed},
    progress,
};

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

/// What is followed for each input.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Side {
    Input,
    Output,
}

/// The input's index, and the side.
type Key = (usize, Side);

pub(super) struct Session<'a> {
    options: &'a Options,
    index: usize,
    input: Input,
    host: Host,
    /// That which the host was given with its text.
    code: Option<Generated>,
    kept: Option<Kept<'a>>,
    follower: Follower<Key>,
    /// The working folder, which may be removed and made anew.
    home: &'a Path,
    /// That of the last build that had no errors, or an empty one.
    last_good: Report,
    /// Whether the last event was about the host's text, so that the same text needs no other.
    is_settled: bool,
    /// Whether the input was last read and compiled without errors.
    is_sound: bool,
    /// Why the last build failed, if not for its diagnostics, and what it had looked at.
    failure: Option<(String, Footprint)>,
    /// Whether the output has been overwritten and restored since the input last changed.
    is_contested: bool,
}

impl<'a> Session<'a> {
    pub(super) fn new(
        options: &'a Options,
        index: usize,
        input: Input,
        kept: Option<Kept<'a>>,
        follower: Follower<Key>,
        home: &'a Path,
    ) -> Result<Self> {
        let host = input.host_for(None)?;
        Ok(Session {
            options,
            index,
            input,
            last_good: host.snapshot(FILE).report()?,
            host,
            code: None,
            kept,
            follower,
            home,
            is_settled: false,
            is_sound: false,
            failure: None,
            is_contested: false,
        })
    }

    pub(super) fn update(&mut self, side: Side, changes: &mut Changes<Key>) -> Result<()> {
        match side {
            Side::Input => {
                self.is_contested = false;
                self.rebuild(changes)
            }
            Side::Output => self.restore(changes),
        }
    }

    fn has_lost_output(&self) -> bool {
        self.is_sound && self.kept.as_ref().is_some_and(Kept::is_lost)
    }

    /// Something has touched the output, if only this session.
    fn restore(&mut self, changes: &mut Changes<Key>) -> Result<()> {
        _ = env::set_current_dir(self.home);
        let Some(kept) = &self.kept else { return Ok(()) };
        let path = kept.output.path;
        // Taken first, so that a loss just after the test is not accepted.
        let footprint = kept.look();
        if !self.has_lost_output() {
            self.accept_output(Some(footprint));
            return Ok(());
        }
        // Two programs that each restored their own would never rest.
        if path.exists() && std::mem::replace(&mut self.is_contested, true) {
            diagnostics::show_warning(&format!(
                "another program keeps writing {path}, which is left as it is until the next save"
            ));
            return Ok(());
        }
        self.rebuild(changes)
    }

    fn read(&mut self) -> (Result<Module>, Footprint) {
        if let Err(error) = env::set_current_dir(self.home) {
            let mut footprint = Footprint::default();
            footprint.note(self.home);
            return (Err(error).context("the working folder is gone"), footprint);
        }
        let (module, footprint) = self.input.read_with_footprint();
        let module = module.and_then(|module| self.follow_target().map(|()| module));
        (module, footprint)
    }

    /// Triton's JSON may name another target by now.
    fn follow_target(&mut self) -> Result<()> {
        let target = self.input.target()?;
        if self.host.options().target != target {
            let mut options = self.host.options().clone();
            options.target = target;
            self.host.set_options(options);
            self.is_settled = false;
        }
        Ok(())
    }

    fn rebuild(&mut self, changes: &mut Changes<Key>) -> Result<()> {
        let started = Instant::now();
        let (mut module, mut footprint) = self.read();
        // A save in place starts by emptying the file, and may have come just before the read.
        if module.as_ref().is_ok_and(|module| module.text() == Some("")) {
            changes.settle();
            (module, footprint) = self.read();
        }
        let is_unchanged = self.is_settled && module.as_ref().is_ok_and(|it| self.is_loaded(it));
        if !is_unchanged || self.has_lost_output() {
            let mut built = Built { input: self.input.name().into(), ..Built::default() };
            self.is_sound = false;
            let result = module.and_then(|module| self.build(module, &mut built));
            self.is_settled = result.is_ok();
            built.elapsed_ms = (started.elapsed().as_secs_f64() * 1e5).round() / 100.0;
            built.error = result.err().map(|error| format!("{error:#}"));
            self.conclude(&built, &footprint)?;
        }
        self.follower.follow((self.index, Side::Input), footprint);
        Ok(())
    }

    /// A flag for the code generator can change clang's code and leave its IR.
    fn is_loaded(&self, module: &Module) -> bool {
        let has_same_code = match (module.code(), &self.code) {
            (Some(new), Some(old)) => new.is_same_as(old),
            (new, old) => new.is_none() && old.is_none(),
        };
        has_same_code && module.text() == Some(&**self.host.text(FILE))
    }

    /// Tells of a build and runs its command.
    fn conclude(&mut self, built: &Built, footprint: &Footprint) -> Result<()> {
        let failure = built.error.clone().map(|error| (error, footprint.clone()));
        let last = std::mem::replace(&mut self.failure, failure);
        let is_old_news = last.is_some_and(|(error, before)| {
            built.error == Some(error) && before.agrees_with(footprint)
        });
        let command = if built.ok { self.options.exec.as_ref() } else { None };
        // Whoever reads of the build may touch the output at once, and that must be noticed.
        if command.is_none() {
            self.accept_output(self.kept.as_ref().map(Kept::look));
        }
        if !is_old_news {
            self.tell(built)?;
        }
        if let Some(command) = command {
            self.execute(command).unwrap_or_else(|error| diagnostics::show_failure(&error));
            // The command may strip the output or move it away, which must not start a loop.
            self.accept_output(self.kept.as_ref().map(Kept::look));
        }
        Ok(())
    }

    fn accept_output(&mut self, footprint: Option<Footprint>) {
        if let Some((kept, footprint)) = self.kept.as_mut().zip(footprint) {
            kept.footprint = footprint.clone();
            self.follower.follow((self.index, Side::Output), footprint);
        }
    }

    fn tell(&self, built: &Built) -> Result<()> {
        let mut out = io::stdout().lock();
        match self.options.format {
            Format::Json => writeln!(out, "{}", serde_json::to_string(built)?)?,
            Format::Text => {
                self.input.show(&self.host.snapshot(FILE), &built.diagnostics);
                if let Some(error) = &built.error {
                    diagnostics::show_failure(&anyhow!("{error}"));
                }
                self.write_text(&mut out, built)?;
            }
        }
        Ok(out.flush()?)
    }

    fn build(&mut self, module: Module, built: &mut Built) -> Result<()> {
        self.code = module.code().cloned();
        self.input.load(&mut self.host, FILE, module)?;
        let snapshot = self.host.snapshot(FILE);
        let found = progress::show(&snapshot.progress(), || snapshot.diagnostics())?;
        self.is_sound = !diagnostics::has_errors(&found);
        built.diagnostics = self.input.place(&snapshot, found)?;
        built.compiled = self.host.take_compiled(FILE);
        let report = snapshot.report()?;
        let changes = report.changes_since(&self.last_good);
        let has_moved = |change: &&FunctionChange<'_>| {
            let now = change.after.and_then(|it| it.resources);
            now.is_some() && now != change.before.and_then(|it| it.resources)
        };
        built.resources_changed =
            changes.iter().filter(has_moved).map(|it| it.name.into()).collect();
        if self.is_sound {
            if let Some(kept) = &mut self.kept {
                kept.write(&snapshot, &self.input.dependencies())?;
            }
            if self.options.format == Format::Text {
                table::write(&mut built.table, &changes)?;
            }
            self.last_good = report;
            built.ok = true;
        }
        Ok(())
    }

    fn write_text(&self, out: &mut impl Write, built: &Built) -> io::Result<()> {
        if self.options.has_several_inputs() {
            write!(out, "{}: ", printable(&built.input))?;
        }
        let outcome = if built.ok { "built" } else { "failed" };
        let compiled = if built.compiled.is_empty() {
            "nothing".to_owned()
        } else {
            some_of(&built.compiled, &readable)
        };
        writeln!(out, "{outcome} in {:.1} ms; compiled {compiled}", built.elapsed_ms)?;
        out.write_all(&built.table)
    }

    /// Paths reach the command through its environment, so the shell never reads them as code.
    fn execute(&self, text: &str) -> Result<()> {
        let (shell, flag) = if cfg!(windows) { ("cmd", "/C") } else { ("/bin/sh", "-c") };
        let mut command = Command::new(shell);
        command.args([flag, text]).env("REWAVE_INPUT", &self.input.path);
        command.envs(self.kept.as_ref().map(|kept| ("REWAVE_OUTPUT", kept.output.path)));
        if self.options.format == Format::Json {
            command.stdout(io::stderr());
        }
        let status = command.status().with_context(|| format!("cannot run `{text}`"))?;
        ensure!(status.success(), "`{text}` failed ({status})");
        Ok(())
    }
}
