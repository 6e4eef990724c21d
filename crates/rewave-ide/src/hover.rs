//! What the pointer is told.

use std::ops::Range;

use rewave_db::{Namespace, WhatIf};
use rewave_report::print::{Row, columns};

use crate::{
    figures::{FigureRow, is_worth_showing},
    groups::Member,
    navigation::Target,
    view::{Result, View},
};

/// A longer definition is cut off.
const SHOWN_CHARACTERS: usize = 400;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hover {
    pub range: Range<usize>,
    /// Plain lines.
    pub text: String,
}

impl View {
    pub fn hover(&self, offset: usize) -> Result<Option<Hover>> {
        if self.source.is_some() {
            return self.hover_in_source(offset);
        }
        let Some((range, target)) = self.target_at(offset) else { return Ok(None) };
        let text = match target {
            Target::Local { definition, .. } => self.describe_value(definition)?,
            Target::Global(Namespace::Symbol, name) => {
                self.why(&name)?.or_else(|| self.first_line(Namespace::Symbol, &name))
            }
            Target::Global(namespace, name) => self.first_line(namespace, &name),
        };
        Ok(text.map(|text| Hover { range, text }))
    }

    /// Only on a function's first line. The rest of a source file is for clangd to explain.
    fn hover_in_source(&self, offset: usize) -> Result<Option<Hover>> {
        let Some(group) = self.groups(offset..offset)?.pop() else { return Ok(None) };
        let members = group.worst_first();
        let worst = &members[0].symbol;
        let text = if members.len() == 1 {
            self.why(worst)?.unwrap_or_default()
        } else {
            format!(
                "{} ({})\n\n{}\nThe worst is {}:\n{}",
                group.count(),
                self.origin()?.describe(),
                table(&members),
                self.name(worst),
                self.explanation(worst)?,
            )
        };
        Ok(Some(Hover { range: group.heading, text }))
    }

    /// By the range of its name where it is defined. `None` for a label.
    fn describe_value(&self, name: Range<usize>) -> Result<Option<String>> {
        if self.text().slice(name.end..name.end + 1).is_some_and(|next| next == ":") {
            return Ok(None);
        }
        let Some(value) = self.snapshot.value(name.start)? else { return Ok(None) };
        let lanes = match value.is_uniform {
            Some(true) => "\nUniform: equal in all active lanes.",
            Some(false) => "\nDivergent: it may differ between lanes.",
            None => "",
        };
        Ok(Some(format!("{} {}{lanes}", value.ty, self.text().slice(name).unwrap_or_default())))
    }

    fn first_line(&self, namespace: Namespace, name: &str) -> Option<String> {
        let text = self.text().slice(self.snapshot.definition(namespace, name)?.range)?;
        Some(text.lines().next()?.chars().take(SHOWN_CHARACTERS).collect())
    }

    fn why(&self, function: &str) -> Result<Option<String>> {
        let Some(figures) = self.figures(function)? else { return Ok(None) };
        let name = self.name(function);
        let origin = self.origin()?.describe();
        Ok(Some(format!("{name} ({origin})\n{figures}\n{}", self.explanation(function)?)))
    }

    /// Each paragraph follows an empty line.
    fn explanation(&self, function: &str) -> Result<String> {
        let mut text = String::new();
        let Some(why) = self.snapshot.why(function, WhatIf::default())? else { return Ok(text) };
        for paragraph in why.paragraphs(&|symbol| self.name(symbol)) {
            text += &format!("\n{}\n", paragraph.heading);
            text.extend(paragraph.lines.iter().map(|line| format!("  {line}\n")));
        }
        Ok(text)
    }
}

/// A row for each, without the rarer figures while they are zero in all.
fn table(members: &[&Member]) -> String {
    let mut rows = vec![Row::new([""; 0], "")];
    rows.extend(members.iter().map(|it| Row::new([""; 0], it.standing.with_caveat(&it.label))));
    let cells: Vec<_> = members.iter().map(|member| member.standing.cells()).collect();
    for (index, name) in FigureRow::NAMES.into_iter().enumerate() {
        let column = cells.iter().map(|row| row[index].as_deref());
        if column.clone().flatten().any(|cell| is_worth_showing(name, cell)) {
            for (row, cell) in rows.iter_mut().zip([Some(name)].into_iter().chain(column)) {
                row.cells.push(cell.unwrap_or("-").to_owned());
            }
        }
    }
    columns(&rows).to_string().lines().flat_map(|line| [line.trim_end(), "\n"]).collect()
}
