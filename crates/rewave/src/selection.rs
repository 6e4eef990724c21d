//! The flags by which `report` and `check` show less than everything.

use std::num::NonZeroUsize;

use rewave_db::{Diagnostic, Severity};
use rewave_report::{print::names::Pattern, saved::Described, select};

#[derive(clap::Args)]
pub(crate) struct Selection {
    /// Only the functions that match, and their callees; `*` and `?` are wildcards. May be repeated
    #[arg(long = "name", value_name = "PATTERN")]
    names: Vec<Pattern>,
    /// Show only the worst N
    #[arg(long, value_name = "N", conflicts_with = "summary")]
    pub(crate) worst: Option<NonZeroUsize>,
    /// Show only a row for each target
    #[arg(long)]
    pub(crate) summary: bool,
    /// Do not shorten the names of C++ and Rust
    #[arg(long)]
    pub(crate) full_names: bool,
}

impl Selection {
    pub(crate) fn has_names(&self) -> bool {
        !self.names.is_empty()
    }

    /// How many rows of a list are shown.
    pub(crate) fn most_shown(&self) -> usize {
        if self.summary { 0 } else { self.worst.map_or(usize::MAX, NonZeroUsize::get) }
    }

    /// What `--name` leaves of a report. The warnings about other functions go too.
    pub(crate) fn narrow(
        &self,
        described: &Described,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Described {
        if !self.has_names() {
            return described.clone();
        }
        let named = select::named(described, &self.names);
        let is_kept = |symbol: &str| named.report.function(symbol).is_some();
        diagnostics.retain(|it| {
            it.severity == Severity::Error || it.symbol.as_deref().is_none_or(is_kept)
        });
        named
    }

    /// A message for each pattern that matches nothing in a report.
    pub(crate) fn misses(&self, described: &Described) -> Vec<String> {
        let functions = described.report.functions();
        let is_missed = |pattern: &&Pattern| !functions.clone().any(|it| pattern.matches(&it.name));
        let message = |pattern| {
            format!("no function matches `{pattern}`; a part of a name needs `*` around it")
        };
        self.names.iter().filter(is_missed).map(message).collect()
    }
}
