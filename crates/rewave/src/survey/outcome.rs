//! What comes of one file. It is held back, so that threads do not change the order of the output.

use anyhow::{Error, anyhow};
use rewave_db::{Severity, Target};
use rewave_report::print::names::printable;

use super::subject::{Ask, Subject};

pub(super) struct Outcome<T> {
    pub(super) answers: Vec<T>,
    /// Of its subjects.
    pub(super) targets: Vec<Target>,
    pub(super) failures: Vec<Error>,
    pub(super) warnings: Vec<String>,
    /// As they are to be shown.
    pub(super) diagnostics: String,
    /// Among the diagnostics, with its place.
    pub(super) first_error: Option<String>,
}

/// The warning for code that is passed over because of its targets.
pub(super) fn unknown_targets(file: &str, ids: &str) -> String {
    format!("{file}: rewave does not know {ids}, whose code is left out")
}

impl<T> Outcome<T> {
    pub(super) fn new() -> Self {
        Outcome {
            answers: Vec::new(),
            targets: Vec::new(),
            failures: Vec::new(),
            warnings: Vec::new(),
            diagnostics: String::new(),
            first_error: None,
        }
    }

    pub(super) fn failed(error: Error) -> Self {
        Outcome { failures: vec![error], ..Outcome::new() }
    }

    pub(super) fn warned(warning: String) -> Self {
        Outcome { warnings: vec![warning], ..Outcome::new() }
    }

    /// A line break in a file's name would let the rest pass for a message of its own.
    pub(super) fn escape_in_failures(&mut self, name: &str) {
        let escaped = printable(name);
        for failure in &mut self.failures {
            let message = format!("{failure:#}");
            if escaped != name && message.contains(name) {
                *failure = anyhow!(message.replace(name, &escaped));
            }
        }
    }

    pub(super) fn first_fault(&self) -> Option<String> {
        self.failures.first().map(|it| format!("{it:#}")).or_else(|| self.first_error.clone())
    }

    pub(super) fn of(subject: &mut Subject<'_>, ask: Ask<'_, T>) -> Self {
        let error = subject.diagnostics.iter().find(|it| it.severity == Severity::Error);
        let file = subject.input.name();
        let first_error = error.map(|it| format!("{file}:{}: {}", it.location.line, it.message));
        let targets = Vec::from_iter(subject.described.report.target());
        match ask(subject) {
            Ok(answer) => Outcome { answers: vec![answer], targets, first_error, ..Outcome::new() },
            Err(error) => Outcome { targets, first_error, ..Outcome::failed(error) },
        }
    }

    pub(super) fn add(&mut self, other: Outcome<T>) {
        self.answers.extend(other.answers);
        self.targets.extend(other.targets);
        self.failures.extend(other.failures);
        self.warnings.extend(other.warnings);
        self.diagnostics += &other.diagnostics;
        self.first_error = self.first_error.take().or(other.first_error);
    }
}
