//! What the pointer is told.

use std::ops::Range;

use rewave_db::WhatIf;

use crate::{Result, View, navigation::Target};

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
            // The rest of a source file is for clangd to explain.
            let lenses = self.lenses(offset..offset)?;
            let texts =
                lenses.iter().map(|lens| Ok(self.why(&lens.function, spell)?.unwrap_or_default()));
            let text = texts.collect::<Result<Vec<_>>>()?.join("\n");
            return Ok(lenses.first().map(|lens| Hover { range: lens.range.clone(), text }));
        }
        let Some((range, target)) = self.target_at(offset) else { return Ok(None) };
        let is_label = |name: &Range<usize>| {
            self.text().slice(name.end..name.end + 1).is_some_and(|it| it == ":")
        };
        let text = match &target {
            Target::Local { definition, .. } if is_label(definition) => None,
            Target::Local { definition, .. } => {
                self.snapshot.value(definition.start)?.map(|value| {
                    let name = self.text().slice(definition.clone()).unwrap_or_default();
                    let lanes = match value.is_uniform {
                        Some(true) => "\nUniform: equal in all active lanes.",
                        Some(false) => "\nDivergent: it may differ between lanes.",
                        None => "",
                    };
                    format!("{} {name}{lanes}", value.ty)
                })
            }
            Target::Global(namespace, name) => {
                let is_symbol = *namespace == rewave_db::Namespace::Symbol;
                let why = if is_symbol { self.why(name, spell)? } else { None };
                why.or_else(|| {
                    let text =
                        self.text().slice(self.snapshot.definition(*namespace, name)?.range)?;
                    Some(text.lines().next()?.chars().take(SHOWN_CHARACTERS).collect())
                })
            }
        };
        Ok(text.map(|text| Hover { range, text }))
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
