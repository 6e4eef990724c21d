//! Diagnostics: the compiler's, clang's, and remarks on the figures.

use std::ops::Range;

use rewave_db::{DiagnosticCode, Namespace, Severity};
use rewave_tools::Message;

use crate::{
    remarks::Level,
    source::Source,
    view::{Result, View},
};

/// All are sent after every keystroke, so no more than these of each kind.
const MOST: usize = 200;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    pub range: Range<usize>,
    pub level: Level,
    /// Only the compiler's own have one.
    pub code: Option<DiagnosticCode>,
    pub message: String,
}

impl View {
    pub fn problems(&self) -> Result<Vec<Problem>> {
        let mut problems = Vec::new();
        if let Some(source) = &self.source {
            let messages = source.translation.messages.iter().take(MOST);
            problems.extend(messages.map(|message| from_clang(source, message)));
            // The IR is then an older one, whose lines have moved.
            if source.has_errors() {
                return Ok(problems);
            }
        }
        self.add_diagnostics(&mut problems)?;
        self.add_remarks(&mut problems)?;
        Ok(problems)
    }

    fn add_diagnostics(&self, problems: &mut Vec<Problem>) -> Result<()> {
        let mut diagnostics = self.snapshot.diagnostics()?;
        diagnostics.sort_by_key(|diagnostic| diagnostic.severity != Severity::Error);
        for diagnostic in diagnostics.into_iter().take(MOST) {
            let range = match &self.source {
                Some(source) => {
                    let lines = self.snapshot.source_lines(diagnostic.location.offset)?;
                    source.text.word_at(source.offset(&lines).unwrap_or(0))
                }
                None => diagnostic.range(),
            };
            let level = match diagnostic.severity {
                Severity::Error => Level::Error,
                _ => Level::Warning,
            };
            let code = Some(diagnostic.code);
            problems.push(Problem { range, level, code, message: diagnostic.message });
        }
        Ok(())
    }

    fn add_remarks(&self, problems: &mut Vec<Problem>) -> Result<()> {
        let history = self.history()?;
        let mut remarks: Vec<_> = history.remarks().collect();
        remarks.sort_by_key(|(_, remark)| remark.level);
        for (name, remark) in remarks.into_iter().take(MOST) {
            if let Some(function) = self.snapshot.definition(Namespace::Symbol, name)
                && let Some(range) = self.heading(&function)?
            {
                let message = remark.message.clone();
                problems.push(Problem { range, level: remark.level, code: None, message });
            }
        }
        Ok(())
    }
}

fn from_clang(source: &Source, message: &Message) -> Problem {
    let level = match message.level {
        rewave_tools::Level::Error => Level::Error,
        rewave_tools::Level::Warning => Level::Warning,
    };
    let problem = |range, message| Problem { range, level, code: None, message };
    match &message.place {
        Some((file, line, column)) if source.is(file) => {
            problem(source.word(*line, *column), message.text.clone())
        }
        // What is said of a header goes on the line that includes it.
        Some((file, line, _)) => {
            let range = source.word(message.included_at.unwrap_or(1), 0);
            problem(range, format!("{file}:{line}: {}", message.text))
        }
        None => problem(source.word(1, 0), message.text.clone()),
    }
}
