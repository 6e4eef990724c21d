//! What the pointer is told.

use std::ops::Range;

use rewave_db::{Namespace, WhatIf};

use crate::{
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
    /// `spell` turns a symbol into what is shown.
    pub fn hover(&self, offset: usize, spell: &dyn Fn(&str) -> String) -> Result<Option<Hover>> {
        if self.source.is_some() {
            return self.hover_in_source(offset, spell);
        }
        let Some((range, target)) = self.target_at(offset) else { return Ok(None) };
        let text = match target {
            Target::Local { definition, .. } => self.describe_value(definition)?,
            Target::Global(Namespace::Symbol, name) => {
                self.why(&name, spell)?.or_else(|| self.first_line(Namespace::Symbol, &name))
            }
            Target::Global(namespace, name) => self.first_line(namespace, &name),
        };
        Ok(text.map(|text| Hover { range, text }))
    }

    /// Only on a function's first line. The rest of a source file is for clangd to explain.
    fn hover_in_source(
        &self,
        offset: usize,
        spell: &dyn Fn(&str) -> String,
    ) -> Result<Option<Hover>> {
        let lenses = self.lenses(offset..offset)?;
        let mut texts = Vec::new();
        for lens in &lenses {
            texts.push(self.why(&lens.function, spell)?.unwrap_or_default());
        }
        Ok(lenses.first().map(|lens| Hover { range: lens.range.clone(), text: texts.join("\n") }))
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

    fn why(&self, function: &str, spell: &dyn Fn(&str) -> String) -> Result<Option<String>> {
        let Some(why) = self.snapshot.why(function, WhatIf::default())? else { return Ok(None) };
        let Some(figures) = self.history()?.line(&why.report) else { return Ok(None) };
        let mut text = format!("{}: {figures}\n", spell(function));
        for paragraph in why.paragraphs(spell) {
            text += &format!("\n{}\n", paragraph.heading);
            text.extend(paragraph.lines.iter().map(|line| format!("  {line}\n")));
        }
        Ok(Some(text))
    }
}
