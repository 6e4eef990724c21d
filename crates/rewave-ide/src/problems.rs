//! Diagnostics: the compiler's, clang's, and remarks on the figures.

use std::{cmp::Reverse, ops::Range};

use rewave_db::{Diagnostic, DiagnosticCode, Namespace, Severity};
use rewave_report::print::names;
use rewave_tools::Message;
use rustc_hash::FxHashMap;

use crate::{
    remarks::{Level, Topic},
    source::Source,
    view::{Result, View},
};

/// All are sent after every keystroke, so no more than these of each kind.
const MOST: usize = 200;
/// Where more functions than this have one kind of problem at one place, they share a diagnostic.
const MOST_AT_A_PLACE: usize = 3;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    pub range: Range<usize>,
    pub level: Level,
    /// Only the compiler's own have one.
    pub code: Option<DiagnosticCode>,
    pub message: String,
}

/// A problem whose message has yet to say which function it is about.
struct Finding {
    problem: Problem,
    topic: Topic,
    weight: u32,
    symbol: Option<String>,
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
        for findings in [self.diagnostics()?, self.remarks()?] {
            let mut found = match self.source {
                Some(_) => name_functions(findings),
                None => findings.into_iter().map(|it| it.problem).collect(),
            };
            found.truncate(MOST);
            problems.extend(found);
        }
        Ok(problems)
    }

    /// In a source file, any number of findings may end up as one problem.
    fn most_findings(&self) -> usize {
        if self.source.is_some() { usize::MAX } else { MOST }
    }

    /// Errors first.
    fn diagnostics(&self) -> Result<Vec<Finding>> {
        let mut findings = Vec::new();
        let mut diagnostics = self.snapshot.diagnostics()?;
        if let Some(config) = self.history()?.config() {
            let is_waived =
                |it: &Diagnostic| Some(config.waives(it.symbol.as_ref()?, it.rule.as_ref()?));
            diagnostics.retain(|diagnostic| is_waived(diagnostic) != Some(true));
        }
        diagnostics.sort_by_key(|diagnostic| diagnostic.severity != Severity::Error);
        for diagnostic in diagnostics.into_iter().take(self.most_findings()) {
            let range = match &self.source {
                Some(source) => {
                    let lines = self.snapshot.source_lines(diagnostic.location.offset)?;
                    let offset = source.offset(&lines).unwrap_or(0);
                    // What is said of a whole function has a line, but no column.
                    let is_whole = lines.iter().all(|line| line.column.is_none());
                    let name = match &diagnostic.symbol {
                        Some(symbol) if is_whole => self.name_on_line(offset, symbol),
                        _ => None,
                    };
                    name.unwrap_or_else(|| source.text.word_at(offset))
                }
                None => diagnostic.range(),
            };
            let level = match diagnostic.severity {
                Severity::Error => Level::Error,
                _ => Level::Warning,
            };
            let code = diagnostic.code;
            findings.push(Finding {
                problem: Problem { range, level, code: Some(code), message: diagnostic.message },
                topic: Topic::Compiler(code),
                weight: 0,
                symbol: diagnostic.symbol,
            });
        }
        Ok(findings)
    }

    /// The gravest first.
    fn remarks(&self) -> Result<Vec<Finding>> {
        let mut findings = Vec::new();
        let history = self.history()?;
        let mut remarks: Vec<_> = history.remarks().collect();
        remarks.sort_by_key(|(_, remark)| remark.level);
        for (name, remark) in remarks.into_iter().take(self.most_findings()) {
            if !self.is_unused_twin(name)
                && let Some(function) = self.snapshot.definition(Namespace::Symbol, name)
                && let Some(heading) = self.heading(&function)?
            {
                let range = self.name_on_line(heading.start, name).unwrap_or(heading);
                let message = remark.message.clone();
                findings.push(Finding {
                    problem: Problem { range, level: remark.level, code: None, message },
                    topic: remark.topic,
                    weight: remark.weight,
                    symbol: Some(function.name),
                });
            }
        }
        Ok(findings)
    }

    /// Where the line of a source file at an offset has a function's name.
    fn name_on_line(&self, offset: usize, symbol: &str) -> Option<Range<usize>> {
        self.source.as_ref()?;
        let line = self.text().line_range(self.line_of(offset));
        let text = self.text().slice(line.clone())?;
        let name = names::short(symbol);
        let name = names::identifier(&name);
        let is_in_word = |it: char| it.is_alphanumeric() || it == '_';
        let (start, _) = text.match_indices(name).find(|&(start, _)| {
            !text[..start].ends_with(is_in_word)
                && !text[start + name.len()..].starts_with(is_in_word)
        })?;
        Some(line.start + start..line.start + start + name.len())
    }
}

/// In a source file, a place does not tell which function is meant.
fn name_functions(findings: Vec<Finding>) -> Vec<Problem> {
    let mut index_of = FxHashMap::default();
    let mut groups: Vec<Vec<Finding>> = Vec::new();
    for finding in findings {
        let key = (finding.problem.range.clone(), finding.problem.level, finding.topic);
        let index = *index_of.entry(key).or_insert(groups.len());
        groups.resize_with(groups.len().max(index + 1), Vec::new);
        groups[index].push(finding);
    }
    let mut problems = Vec::new();
    for mut alike in groups {
        alike.sort_by_key(|finding| Reverse(finding.weight));
        let more = alike.len().saturating_sub(MOST_AT_A_PLACE);
        let named = alike.into_iter().take(MOST_AT_A_PLACE).map(Finding::named);
        if more == 0 {
            problems.extend(named);
            continue;
        }
        let named = Vec::from_iter(named);
        let lines: Vec<_> = named.iter().map(|problem| problem.message.as_str()).collect();
        let message = format!("{}\nand {more} more of this kind", lines.join("\n"));
        problems.push(Problem { message, ..named[0].clone() });
    }
    problems
}

impl Finding {
    fn named(self) -> Problem {
        let mut message = with_short_names(&self.problem.message);
        if let Some(name) = self.symbol.as_deref().map(names::short)
            && !message.contains(&format!("`{name}`"))
        {
            message = format!("{name}: {message}");
        }
        Problem { message, ..self.problem }
    }
}

/// The compiler quotes symbols as the IR has them, such as `` `@_Z1fi` ``.
fn with_short_names(message: &str) -> String {
    let mut parts = message.split("`@");
    let mut shown = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        shown += &match part.split_once('`') {
            Some((symbol, rest)) => format!("`{}`{rest}", names::short(symbol.trim_matches('"'))),
            None => format!("`@{part}"),
        };
    }
    shown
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
