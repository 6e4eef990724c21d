//! One input of the command line, kept open by another program that asks about it and edits it.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Result, anyhow, bail, ensure};
use clap::Parser;
use rewave_db::{Emit, Explanation, Host, Parameter, Snapshot, WhatIf};
use rewave_report::saved::Described;
use rewave_sim::{CodePlace, Frame, Simulator, SourceLines};
use serde_json::Value;

use crate::{
    commands::why,
    diagnostics,
    input::{BuiltLines, CODE_OBJECT, FILE, Input, Module},
    reports,
};

/// A module as a program holds it, with no file.
pub enum Contents {
    Ir(String),
    Assembly(String),
    Binary(Vec<u8>),
}

/// What the command line would show on standard error.
pub struct Diagnostics {
    pub has_errors: bool,
    /// Without colours.
    pub text: String,
    pub json: Value,
}

pub struct Document {
    input: Input,
    host: Host,
    form: Form,
    /// Shared with the simulators that have been made since the last change.
    lines: Lines,
}

enum Form {
    Ir,
    Assembly,
    /// IR with clang's code for it, which an edit of the IR could not change.
    Compiled,
    Binary(Vec<u8>),
}

#[derive(Parser)]
#[command(no_binary_name = true, disable_help_flag = true)]
struct CommandLine {
    #[command(flatten)]
    input: Input,
}

impl Document {
    /// An empty document, with the flags that every command shares. [`read`](Self::read) fills it
    /// from the file `name`, and [`set`](Self::set) from memory.
    pub fn new(name: &str, flags: &[String]) -> Result<Document> {
        let arguments = flags.iter().map(String::as_str).chain(["--", name]);
        // clap's message holds its cause already.
        let parsed = CommandLine::try_parse_from(arguments).map_err(|error| anyhow!("{error}"));
        let CommandLine { input } = parsed?;
        let mut input = input.watching(&input.path);
        input.must_load = true;
        let host = input.host()?;
        Ok(Document { input, host, form: Form::Ir, lines: Lines::default() })
    }

    pub fn read(&mut self) -> Result<()> {
        let module = self.input.read_module()?;
        self.load(module)
    }

    pub fn set(&mut self, contents: Contents) -> Result<()> {
        self.load(match contents {
            Contents::Ir(text) => Module::Ir(text),
            Contents::Assembly(text) => Module::Assembly(text),
            Contents::Binary(bytes) => Module::Binary(bytes),
        })
    }

    fn load(&mut self, module: Module) -> Result<()> {
        let form = match &module {
            Module::Ir(_) => Form::Ir,
            Module::Assembly(_) => Form::Assembly,
            Module::Compiled(..) => Form::Compiled,
            Module::Binary(bytes) => Form::Binary(bytes.clone()),
        };
        self.release_lines();
        self.input.load(&mut self.host, FILE, module)?;
        self.form = form;
        Ok(())
    }

    /// What makes the same code in a document with the same flags and target, with no file to read.
    pub fn contents(&self) -> Result<Contents> {
        Ok(match &self.form {
            Form::Ir => Contents::Ir(self.host.text(FILE).to_string()),
            Form::Assembly => Contents::Assembly(self.host.text(FILE).to_string()),
            Form::Compiled => Contents::Binary(self.code_object()?),
            Form::Binary(bytes) => Contents::Binary(bytes.clone()),
        })
    }

    /// The target, unless it is left to the contents.
    pub fn target(&self) -> Option<String> {
        self.host.target(FILE).map(|target| target.to_string())
    }

    /// Empty for a binary.
    pub fn text(&self) -> &str {
        self.host.text(FILE)
    }

    /// Replaces the IR by IR, or the assembly by assembly.
    pub fn set_text(&mut self, text: String) -> Result<()> {
        match self.form {
            Form::Ir => self.set(Contents::Ir(text)),
            Form::Assembly => self.set(Contents::Assembly(text)),
            Form::Compiled => bail!("clang has made this code: edit its source, and reload it"),
            Form::Binary(_) => bail!("a binary has no text to edit"),
        }
    }

    pub fn set_function(&mut self, definition: &str) -> Result<()> {
        ensure!(matches!(self.form, Form::Ir), "only a module made from IR takes a function");
        self.release_lines();
        Ok(self.host.set_function(FILE, definition)?)
    }

    /// A change waits for every snapshot, so the one that simulators ask for lines must go first.
    fn release_lines(&mut self) {
        *self.lines.lock() = None;
        self.lines = Lines::default();
    }

    fn snapshot(&self) -> Result<Snapshot> {
        self.input.snapshot(&self.host)
    }

    /// Compiles what has changed.
    pub fn diagnostics(&self) -> Result<Diagnostics> {
        let snapshot = self.snapshot()?;
        let found = snapshot.diagnostics()?;
        let has_errors = diagnostics::has_errors(&found);
        let placed = self.input.place(&snapshot, found)?;
        let styled = self.input.render(&snapshot, &placed);
        let text = anstream::adapter::strip_str(&styled).to_string();
        Ok(Diagnostics { has_errors, text, json: serde_json::to_value(placed)? })
    }

    /// The functions whose code was generated since the last call.
    pub fn take_compiled(&self) -> Vec<String> {
        self.host.take_compiled(FILE)
    }

    pub fn code_object(&self) -> Result<Vec<u8>> {
        match &self.form {
            Form::Binary(bytes) if bytes.starts_with(CODE_OBJECT) => Ok(bytes.clone()),
            _ => Ok(self.snapshot()?.build(Emit::CodeObject)?),
        }
    }

    pub fn assembly(&self) -> Result<String> {
        Ok(String::from_utf8(self.snapshot()?.build(Emit::Assembly)?)?)
    }

    pub fn report(&self) -> Result<Described> {
        let snapshot = self.snapshot()?;
        reports::describe(&self.input, &snapshot, snapshot.report_with_hints()?)
    }

    /// A function's explanation, and the same in words.
    pub fn why(&self, function: &str, launch: WhatIf) -> Result<(Explanation, String)> {
        why::explain(&self.input, &self.snapshot()?, function, launch)
    }

    pub fn parameters(&self, function: &str) -> Result<Option<Vec<Parameter>>> {
        Ok(self.snapshot()?.parameters(function)?)
    }

    /// It knows the source lines of a build until the document changes.
    pub fn simulator(&self) -> Result<Simulator> {
        let simulator = self.input.load_code_object(&self.code_object()?)?;
        if matches!(self.form, Form::Binary(_)) {
            return Ok(simulator);
        }
        let lines = self.input.built_lines(self.snapshot()?);
        *self.lines.lock() = Some(lines);
        Ok(simulator.with_source_lines(self.lines.clone()))
    }
}

/// Source lines that can be taken back from a simulator.
#[derive(Clone, Default)]
struct Lines(Arc<Mutex<Option<BuiltLines>>>);

impl Lines {
    fn lock(&self) -> MutexGuard<'_, Option<BuiltLines>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl SourceLines for Lines {
    fn frames(&self, place: CodePlace<'_>) -> Vec<Frame> {
        self.lock().as_ref().map(|lines| lines.frames(place)).unwrap_or_default()
    }
}
