//! Diagnostics: the compiler's, clang's, and remarks on the figures.

use std::ops::Range;

use rewave_db::{Namespace, Severity};

use crate::{Result, View, source::Source};

/// All are sent after every keystroke, so no more than these of the compiler's, and of remarks.
const MOST: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Error,
    Warning,
    Note,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    pub range: Range<usize>,
    pub level: Level,
    pub message: String,
}

impl View {
    pub fn problems(&self) -> Result<Vec<Problem>> {
        let mut problems = self.source.as_deref().map(from_clang).unwrap_or_default();
        // The IR is then an older one, whose lines have moved.
        if self.source.as_ref().is_some_and(|source| source.has_errors()) {
            return Ok(problems);
        }
        let mut diagnostics = self.snapshot.diagnostics()?;
        diagnostics.sort_by_key(|diagnostic| diagnostic.severity != Severity::Error);
        for diagnostic in diagnostics.into_iter().take(MOST) {
            let offset = diagnostic.location.offset;
            let offset = match &self.source {
                Some(source) => source.offset(&self.snapshot.source_lines(offset)?).unwrap_or(0),
                None => offset,
            };
            let level =
                if diagnostic.severity == Severity::Error { Level::Error } else { Level::Warning };
            problems.push(Problem {
                range: self.text().word_at(offset),
                level,
                message: diagnostic.message,
            });
        }

        let history = self.history()?;
        let remarks =
            history.remarks.iter().flat_map(|(name, all)| all.iter().map(move |it| (name, it)));
        let mut remarks: Vec<_> = remarks.collect();
        remarks.sort_by_key(|(_, remark)| remark.0);
        for (name, (level, message)) in remarks.into_iter().take(MOST) {
            if let Some(function) = self.snapshot.definition(Namespace::Symbol, name)
                && let Some(range) = self.heading(&function)?
            {
                problems.push(Problem { range, level: *level, message: message.clone() });
            }
        }
        Ok(problems)
    }
}

fn from_clang(source: &Source) -> Vec<Problem> {
    let problem = |message: &rewave_tools::Message| {
        let is_error = message.level == rewave_tools::Level::Error;
        let level = if is_error { Level::Error } else { Level::Warning };
        let (range, message) = match &message.place {
            Some((file, line, column)) if source.is(file) => {
                (source.word(*line, *column), message.text.clone())
            }
            Some((file, line, _)) => (
                source.word(message.included_at.unwrap_or(1), 0),
                format!("{file}:{line}: {}", message.text),
            ),
            None => (source.word(1, 0), message.text.clone()),
        };
        Problem { range, level, message }
    };
    source.translation.messages.iter().take(MOST).map(problem).collect()
}
