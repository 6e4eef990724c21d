//! Definitions and references, in IR and assembly. Names are found in the text, so
//! they work in a function that does not parse.

mod assembly;

use std::ops::Range;

use rewave_db::{Definition, Namespace};
use rewave_ir::mentions::{self, Mention};

use crate::{language::Language, view::View};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reference {
    pub range: Range<usize>,
    pub is_definition: bool,
}

/// What a name stands for.
pub(crate) enum Target {
    Global(Namespace, String),
    /// A value or a block.
    Local {
        name: String,
        function: Range<usize>,
        definition: Range<usize>,
    },
}

const SIGILS: [(char, Namespace); 5] = [
    ('@', Namespace::Symbol),
    ('%', Namespace::Type),
    ('$', Namespace::Comdat),
    ('#', Namespace::AttributeGroup),
    ('!', Namespace::Metadata),
];

impl View {
    /// Folds the names in an item of IR or in some lines of assembly, placed in the document.
    fn scan<T>(
        &self,
        range: Range<usize>,
        fold: impl FnOnce(&mut dyn Iterator<Item = Mention<'_>>) -> T,
    ) -> T {
        let text = self.text().slice(range.clone()).unwrap_or_default();
        let placed = |mut it: Mention<'_>| {
            it.range = range.start + it.range.start..range.start + it.range.end;
            Mention { name: it.name.into_owned().into(), ..it }
        };
        match self.language {
            Language::Ir => fold(&mut mentions::mentions(&text).map(placed)),
            Language::Assembly => fold(&mut assembly::mentions(&text).map(placed)),
            Language::Source => fold(&mut std::iter::empty()),
        }
    }

    pub(crate) fn find(&self, range: Range<usize>, sigil: char, name: &str) -> Vec<Reference> {
        // Only a name that needs quotes may be spelled with escapes.
        let is_plain = name.chars().all(|it| it.is_ascii_alphanumeric() || "._$".contains(it));
        if is_plain && !self.text().slice(range.clone()).is_some_and(|text| text.contains(name)) {
            return Vec::new();
        }
        self.scan(range, |all| {
            let found = all.filter(|it| it.sigil == sigil && it.name == name);
            found.map(|it| Reference { range: it.range, is_definition: it.is_definition }).collect()
        })
    }

    pub(crate) fn name_range(&self, definition: &Definition) -> Range<usize> {
        let start = definition.range.start;
        let first_line = start..self.text().line_range(self.line_of(start)).end;
        let is_it = |it: &Mention<'_>| it.is_definition && it.name == definition.name;
        self.scan(first_line, |mut all| (&mut all).find(is_it).map_or(start..start, |it| it.range))
    }

    pub(crate) fn target_at(&self, offset: usize) -> Option<(Range<usize>, Target)> {
        let around = match self.language {
            Language::Ir => self.snapshot.definitions(offset..offset).pop()?.range,
            _ => self.text().line_range(self.line_of(offset)),
        };
        let (sigil, name, range) = self.scan(around.clone(), |all| {
            let last = all.take_while(|it| it.range.start <= offset).last()?;
            Some((last.sigil, last.name.into_owned(), last.range))
        })?;
        if offset > range.end {
            return None;
        }
        // Within a function, a value or block hides a type of its name.
        let is_function = self.text().slice(around.clone())?.starts_with("de");
        if sigil == '%' && is_function {
            let mut mentions = self.find(around.clone(), '%', &name).into_iter();
            if let Some(found) = mentions.find(|it| it.is_definition) {
                let local = Target::Local { name, function: around, definition: found.range };
                return Some((range, local));
            }
        }
        let target = Target::Global(SIGILS.iter().find(|it| it.0 == sigil)?.1, name);
        Some((range, target))
    }

    pub fn definition(&self, offset: usize) -> Option<Range<usize>> {
        match self.target_at(offset)?.1 {
            Target::Local { definition, .. } => Some(definition),
            Target::Global(namespace, name) if self.language == Language::Ir => {
                Some(self.name_range(&self.snapshot.definition(namespace, &name)?))
            }
            Target::Global(..) => {
                Some(self.references(offset).into_iter().find(|it| it.is_definition)?.range)
            }
        }
    }

    pub fn references(&self, offset: usize) -> Vec<Reference> {
        match self.target_at(offset).map(|it| it.1) {
            None => Vec::new(),
            Some(Target::Local { name, function, .. }) => self.find(function, '%', &name),
            Some(Target::Global(_, name)) if self.language == Language::Assembly => {
                self.find(0..self.text().len(), '@', &name)
            }
            Some(Target::Global(namespace, name)) => {
                let sigil = SIGILS.iter().find(|it| it.1 == namespace).map_or('@', |it| it.0);
                let within = |item: Definition| {
                    let found = self.find(item.range, sigil, &name);
                    let is_shadowed =
                        item.namespace != namespace && found.iter().any(|it| it.is_definition);
                    if is_shadowed { Vec::new() } else { found }
                };
                self.snapshot.definitions(0..usize::MAX).into_iter().flat_map(within).collect()
            }
        }
    }
}
