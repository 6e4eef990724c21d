//! The figures that stand over each function.

use std::ops::Range;

use crate::{
    figures::{FigureRow, Standing},
    groups::{Group, Member},
    view::{Result, View},
};

/// Editors put all the lenses of a line in one row, and cut off what does not fit.
const MOST_IN_A_ROW: usize = 3;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lens {
    /// The function's name, or in a source file its first line.
    pub range: Range<usize>,
    pub text: String,
    /// `None` for the lens that stands for all the functions of its line.
    pub function: Option<String>,
}

impl View {
    /// For the functions that start in a range. The first lens of each line names the engine.
    pub fn lenses(&self, range: Range<usize>) -> Result<Vec<Lens>> {
        let engine = self.origin()?.engine();
        let mut lenses = Vec::new();
        for group in self.groups(range)? {
            let mut row = row(&group);
            if let Some(engine) = engine {
                let note = if self.is_partial() { " (still compiling)" } else { "" };
                row[0].text = format!("{engine}{note}: {}", row[0].text);
            }
            lenses.extend(row);
        }
        Ok(lenses)
    }
}

fn row(group: &Group) -> Vec<Lens> {
    let lens = |member: &Member, figures: String| Lens {
        range: group.heading.clone(),
        text: format!("{} {figures}", member.label).trim_start().to_owned(),
        function: Some(member.symbol.clone()),
    };
    if let [only] = &group.members[..] {
        return vec![lens(only, only.standing.line())];
    }
    let mut summary = group.count();
    let mut shown = group.worst_first();
    if shown.len() > MOST_IN_A_ROW {
        let rows: Vec<_> = shown.iter().map(|member| member.standing.now).collect();
        summary += &format!(", {}", FigureRow::spans(&rows));
        // The worst of all, and the worst that the last edit moved if that is another.
        let moved = shown.iter().copied().find(|member| member.standing.before.is_some());
        shown.truncate(1);
        shown.extend(moved.filter(|moved| moved.symbol != shown[0].symbol));
    }
    // A caveat that holds for all is said once.
    let first = group.members[0].standing;
    let is_shared = group.members.iter().all(|member| member.standing.caveat == first.caveat);
    let text = if is_shared { first.with_caveat(&summary) } else { summary };
    let mut row = vec![Lens { range: group.heading.clone(), text, function: None }];
    for member in shown {
        let caveat = if is_shared { None } else { member.standing.caveat };
        row.push(lens(member, Standing { caveat, ..member.standing }.brief_line()));
    }
    row
}
