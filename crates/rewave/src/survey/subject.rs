//! One file's code for one target, as a command sees it.

use std::cell::{OnceCell, RefCell};

use anyhow::{Context, Result};
use camino::Utf8Path;
use rewave_db::{Diagnostic, Snapshot};
use rewave_report::{join::Homes, print::names::Labels, saved::Described};

use super::parts::{Binary, Part};
use crate::input::Input;

/// What a command makes of a subject.
pub(super) type Ask<'a, T> = &'a (dyn Fn(&mut Subject<'_>) -> Result<T> + Sync);

pub(crate) struct Subject<'a> {
    pub(crate) input: &'a Input,
    /// Its path from the folder that the command line names, or else its name alone.
    pub(crate) tail: &'a Utf8Path,
    pub(crate) described: Described,
    /// Those that the command leaves here are shown after it.
    pub(crate) diagnostics: Vec<Diagnostic>,
    pub(super) code: Code<'a>,
    pub(super) labels: OnceCell<Labels>,
}

pub(super) enum Code<'a> {
    Whole(&'a Snapshot),
    Parts {
        binary: &'a Binary<'a>,
        parts: &'a [&'a Part],
        homes: &'a Homes,
        /// The part that was asked about last.
        open: &'a RefCell<Option<(usize, Snapshot)>>,
    },
}

/// Where to ask about a function.
pub(crate) struct Home<'a> {
    pub(crate) snapshot: Snapshot,
    /// What the snapshot calls it.
    pub(crate) name: &'a str,
    part: Option<(&'a Homes, usize)>,
}

impl Home<'_> {
    /// What the subject's report calls a symbol of the snapshot.
    pub(crate) fn joined<'a>(&'a self, symbol: &'a str) -> &'a str {
        self.part.map_or(symbol, |(homes, part)| homes.joined(part, symbol))
    }
}

impl Subject<'_> {
    /// A function's name, shortened to what tells it from the subject's others.
    pub(crate) fn label(&self, symbol: &str) -> String {
        let symbols = self.described.report.functions().map(|function| &*function.name);
        self.labels.get_or_init(|| Labels::new(symbols)).of(symbol)
    }

    /// The module's text. A binary has none.
    pub(crate) fn text(&self) -> &str {
        if let Code::Whole(snapshot) = self.code { snapshot.text() } else { "" }
    }

    /// Adds the performance hints to the report, if there is IR to tell them.
    pub(crate) fn add_hints(&mut self) -> Result<()> {
        if let Code::Whole(snapshot) = self.code {
            self.described.report = snapshot.report_with_hints()?;
        }
        Ok(())
    }

    /// A binary's code object is read again for this, so it pays to ask in the order of the report.
    pub(crate) fn home<'a>(&'a self, symbol: &'a str) -> Result<Home<'a>> {
        match &self.code {
            Code::Whole(snapshot) => {
                Ok(Home { snapshot: (*snapshot).clone(), name: symbol, part: None })
            }
            Code::Parts { binary, parts, homes, open } => {
                let (part, name) = homes.of(symbol).context("the function is gone")?;
                let kept = open.take().filter(|&(last, _)| last == part);
                let snapshot = kept.map_or_else(|| binary.open(parts[part]), |(_, it)| Ok(it))?;
                open.replace(Some((part, snapshot.clone())));
                Ok(Home { snapshot, name, part: Some((*homes, part)) })
            }
        }
    }
}
