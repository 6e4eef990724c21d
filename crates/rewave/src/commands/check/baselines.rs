//! Finds the saved report that a file's code for a target is held to.

use std::collections::BTreeSet;

use anyhow::{Context, Result, bail};
use camino::Utf8Path;
use rewave_report::saved::Described;

use crate::{
    reports,
    survey::{Inputs, Subject},
};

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
        let likeness = |index: usize| match &self.reports[index].file {
            Some(file) => {
                steps(file).zip(steps(subject.input.name())).take_while(|(a, b)| a == b).count()
            }
            None => 0,
        };
        let least = subject.tail.components().count();
        let best = all.clone().map(likeness).fold(least, usize::max);
        all.filter(|&index| likeness(index) == best).collect()
    }
}

/// The steps of a path from any system, the last first. A library's version is no part of its name.
fn steps(path: &str) -> impl Iterator<Item = &str> {
    let steps = path.rsplit(['/', '\\']).filter(|step| !step.is_empty());
    steps.map(|step| {
        let unnumbered = step.trim_end_matches(|it: char| it.is_ascii_digit() || it == '.');
        if unnumbered.ends_with(".so") { unnumbered } else { step }
    })
}
