//! From instructions to the module's text and to the source that it was compiled from.

use std::{cell::OnceCell, fmt};

use rewave_ir::{Value, debug};
use rewave_object::image::{self, Image};
use rewave_resources::recover::Span;
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::{
    Snapshot,
    database::{Db, Item},
    queries::{
        llvm,
        symbols::{Scope, parsed_function},
    },
    source::Source,
};

/// Where something comes from, as far as the input tells.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct Place {
    /// In bytes from the start of the module's text.
    pub offset: Option<usize>,
    /// In the module's text, from 1.
    pub line: Option<usize>,
    /// By debug information: the place itself, then each call that it was inlined through.
    pub source: Vec<SourceLine>,
}

/// A place in a source file.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct SourceLine {
    /// As the debug information spells it.
    pub file: String,
    /// From 1.
    pub line: u32,
    /// From 1.
    pub column: Option<u32>,
    /// The function that the source has here.
    pub function: Option<String>,
}

impl SourceLine {
    pub(crate) fn new(file: &str, line: u32, column: u32, function: Option<&str>) -> SourceLine {
        let column = Some(column).filter(|&column| column > 0);
        SourceLine { file: file.into(), line, column, function: function.map(Into::into) }
    }
}

impl Place {
    /// Whether the input tells anything.
    pub fn is_known(&self) -> bool {
        self.line.is_some() || !self.source.is_empty()
    }

    /// Equal for places on one line.
    pub(super) fn line_key(&self) -> (Option<String>, Option<usize>) {
        let in_source = |it: &SourceLine| (Some(it.file.clone()), Some(it.line as usize));
        self.source.first().map_or((None, self.line), in_source)
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.source[..], self.line) {
            ([], None) => f.write_str("an unknown line"),
            ([], Some(line)) => write!(f, "line {line}"),
            ([own, calls @ ..], _) => {
                write!(f, "{}:{}", own.file, own.line)?;
                for (index, call) in calls.iter().enumerate() {
                    f.write_str(if index == 0 { ", inlined at " } else { ", " })?;
                    match call.file == self.source[index].file {
                        true => write!(f, "line {}", call.line)?,
                        false => write!(f, "{}:{}", call.file, call.line)?,
                    }
                }
                Ok(())
            }
        }
    }
}

pub(super) struct Places<'a> {
    pub(super) db: &'a dyn Db,
    source: &'a Source,
    spans: OnceCell<FxHashMap<&'a str, &'a Span>>,
}

impl<'a> Places<'a> {
    pub(super) fn new(snapshot: &'a Snapshot) -> Self {
        Places { db: &snapshot.db, source: &snapshot.source, spans: OnceCell::new() }
    }

    fn in_text(&self, offset: u32) -> Place {
        let line = self.source.text.locate(offset as usize).line;
        Place { offset: Some(offset as usize), line: Some(line), source: Vec::new() }
    }

    /// Finds the places of one function's values.
    pub(super) fn of_values(&self, function: Item) -> impl Fn(Value) -> Place {
        let start =
            self.source.places.get(&function).map_or(0, |&it| self.source.pieces[it].span.start);
        let positions = &parsed_function(self.db, function).positions;
        let locations: FxHashMap<_, _> = positions.debug_locations.iter().copied().collect();
        move |value| {
            let lines = locations.get(&value).map(|&it| debug::source_lines(it, &Scope(self.db)));
            let lines = lines.iter().flatten();
            let source = lines
                .map(|it| SourceLine::new(&it.file, it.line, it.column, it.function.as_deref()));
            Place { source: source.collect(), ..self.in_text(start + positions.of(value)) }
        }
    }

    /// The name of the IR value that is defined at a place.
    pub(super) fn name(&self, place: &Place) -> Option<String> {
        let offset = place.offset.filter(|_| self.source.import.is_none())?;
        let end = self.source.text.line_range(place.line? - 1).end;
        debug::value_name(&self.source.text.slice(offset..end)?)
    }

    /// For code that rewave did not generate, where each run of instructions starts, and its place.
    pub(super) fn of_foreign_code(&self, function: Item) -> Vec<(u32, Place)> {
        let Some((image, span)) = self.span(function) else { return Vec::new() };
        let rows = image.sections[span.section].rows_in(&span.range);
        let lines = image.source_lines(span.section, span.range.clone()).into_iter().enumerate();
        let place = |(index, (offset, lines)): (usize, (u32, Option<image::Inlined>))| {
            let lines = lines.iter().flat_map(|lines| lines.iter());
            let source = lines
                .map(|it| SourceLine::new(&it.file, it.line, it.column, it.function.as_deref()));
            // The rows of llc's output are in a text that the user never sees.
            let row = rows.get(index).filter(|_| self.source.import.is_some());
            let in_text = row.map(|row| self.in_text(row.text_offset)).unwrap_or_default();
            (offset, Place { source: source.collect(), ..in_text })
        };
        lines.map(place).collect()
    }

    fn span(&self, function: Item) -> Option<(&'a Image, &'a Span)> {
        let Some(import) = &self.source.import else { return llvm::span(self.db, function) };
        let find = || import.program.functions.iter().map(|(it, span)| (&*it.name, span)).collect();
        let span = *self.spans.get_or_init(find).get(function.name(self.db).as_str())?;
        Some((&import.images[span.image], span))
    }
}
