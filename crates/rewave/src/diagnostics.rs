//! Shows diagnostics on standard error.

use std::io::Write;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use rewave_db::{Diagnostic, Severity};
use rewave_report::print::names::{printable, readable};

/// More than these of each severity are only counted.
const SHOWN: usize = 100;
/// A longer line is named but not shown.
const LONGEST_LINE: usize = 20_000;

pub(crate) fn has_errors(diagnostics: &[Diagnostic]) -> bool {
    diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error)
}

pub(crate) fn render(path: &str, text: &str, diagnostics: &[Diagnostic]) -> String {
    let path = &printable(path);
    let mut rendered = String::new();
    let (mut errors, mut warnings) = (0, 0);
    for diagnostic in diagnostics {
        let (level, count) = match diagnostic.severity {
            Severity::Error => (Level::ERROR, &mut errors),
            _ => (Level::WARNING, &mut warnings),
        };
        *count += 1;
        if *count <= SHOWN {
            rendered += &styled(snippet(level, path, text, diagnostic));
            rendered += "\n";
        }
    }
    for (count, what) in [(errors, "errors"), (warnings, "warnings")] {
        if count > SHOWN {
            let title = format!("{} more {what} are not shown", count - SHOWN);
            rendered += &styled(Group::with_title(Level::NOTE.primary_title(title)));
        }
    }
    rendered
}

/// An error that has no place in the input.
pub(crate) fn show_failure(error: &anyhow::Error) {
    print(&render_failure(&format!("{error:#}")));
}

pub(crate) fn render_failure(message: &str) -> String {
    styled(Group::with_title(Level::ERROR.primary_title(message)))
}

/// A warning that has no place in the input.
pub(crate) fn show_warning(message: &str) {
    print(&styled(Group::with_title(Level::WARNING.primary_title(printable(message)))));
}

fn snippet<'a>(
    level: Level<'a>,
    path: &'a str,
    text: &'a str,
    diagnostic: &Diagnostic,
) -> Group<'a> {
    let location = diagnostic.location;
    let title = level.primary_title(printable(&diagnostic.message));
    // A binary has no text.
    if text.is_empty() {
        return title.element(Origin::path(path));
    }
    let (before, after) = text.split_at(location.offset);
    let before = before.rsplit('\n').next().unwrap_or_default().trim_start_matches('\u{feff}');
    let after = after.lines().next().unwrap_or_default();
    if before.len() + after.len() > LONGEST_LINE {
        return title.element(Origin::path(path).line(location.line).char_column(location.column));
    }
    let line = &text[location.offset - before.len()..location.offset + after.len()];
    let word = diagnostic.range().len().min(after.len());
    let label = diagnostic.symbol.as_deref().map(|symbol| format!("in {}", readable(symbol)));
    let mark = AnnotationKind::Primary.span(before.len()..before.len() + word).label(label);
    title.element(Snippet::source(line).path(path).line_start(location.line).annotation(mark))
}

fn styled(group: Group<'_>) -> String {
    Renderer::styled().render(&[group]) + "\n"
}

/// Takes what has been rendered, and drops its colours if they are not wanted.
pub(crate) fn print(rendered: &str) {
    // There is nowhere left to report a failure to write to standard error.
    let _ = write!(anstream::stderr(), "{rendered}");
}
