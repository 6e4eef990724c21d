//! Finds the saved report that a file's code for a target is held to.

use std::{cmp::Reverse, collections::BTreeSet};

use anyhow::{Context, Result, bail};
use camino::Utf8Path;
use rewave_report::saved::Described;

use crate::{
    reports,
    survey::{Inputs, Subject},
};

const SEPARATORS: [char; 2] = ['/', '\\'];

pub(super) struct Baselines {
    pub(super) reports: Vec<Described>,
    has_several_files: bool,
    has_several_targets: bool,
}

impl Baselines {
    pub(super) fn read(path: &Utf8Path, inputs: &Inputs) -> Result<Baselines> {
        let bytes = std::fs::read(path).with_context(|| format!("cannot read {path}"))?;
        Ok(Baselines {
            reports: reports::read_saved(bytes, path.as_str())?,
            has_several_files: inputs.are_several(),
            has_several_targets: inputs.first.has_several_targets(),
        })
    }

    /// The index of its report, or `None` if its file is new.
    pub(super) fn find(&self, subject: &Subject<'_>) -> Result<Option<usize>> {
        let of_file = self.of_file(subject);
        if of_file.is_empty() && self.has_several_files {
            return Ok(None);
        }
        let target = subject.described.target();
        let is_for_target = |&&index: &&usize| self.reports[index].target() == target;
        let matching: Vec<_> = of_file.iter().filter(is_for_target).collect();
        match (&matching[..], &of_file[..]) {
            ([only], _) => Ok(Some(**only)),
            // One report serves one target whatever it was made for, with a warning.
            ([], [only]) if !self.has_several_targets => Ok(Some(*only)),
            _ => {
                let of = format!(" of {}", subject.input.name());
                let of = if self.has_several_files { &of } else { "" };
                bail!(
                    "the baseline has {} reports{of} for {target}, and must have one",
                    matching.len()
                )
            }
        }
    }

    /// The reports whose paths end as the file's does, and of those the ones that do so for longest.
    /// So the two builds may lie in different folders.
    fn of_file(&self, subject: &Subject<'_>) -> Vec<usize> {
        let all = 0..self.reports.len();
        let files: BTreeSet<_> = self.reports.iter().map(|it| &it.file).collect();
        if files.len() == 1 && !self.has_several_files {
            return all.collect();
        }
        let likeness = |index: usize| {
            let saved = self.reports[index].file.as_deref().unwrap_or_default();
            Likeness::of(saved, subject.input.name())
        };
        let least = subject.tail.components().count();
        let best = all.clone().map(likeness).max().filter(|it| it.shared_steps >= least);
        all.filter(|&index| Some(likeness(index)) == best).collect()
    }
}

/// How well a saved path fits a file's. Each field decides only where those before it are equal.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Likeness {
    shared_steps: usize,
    /// `new/k.co` goes with `old/k.co`, and not with `old/tests/k.co`.
    shortness: Reverse<usize>,
    /// A build may hold two versions of a library.
    has_same_version: bool,
}

impl Likeness {
    fn of(saved: &str, file: &str) -> Likeness {
        let name = |path| str::rsplit(path, SEPARATORS).next();
        Likeness {
            shared_steps: steps(saved).zip(steps(file)).take_while(|(a, b)| a == b).count(),
            shortness: Reverse(steps(saved).count()),
            has_same_version: name(saved) == name(file),
        }
    }
}

/// The steps of a path from any system, the last first. A library's version is no part of its name.
fn steps(path: &str) -> impl Iterator<Item = &str> {
    let steps = path.rsplit(SEPARATORS).filter(|step| !step.is_empty());
    steps.map(|step| {
        let unnumbered = step.trim_end_matches(|it: char| it.is_ascii_digit() || it == '.');
        if unnumbered.ends_with(".so") { unnumbered } else { step }
    })
}
