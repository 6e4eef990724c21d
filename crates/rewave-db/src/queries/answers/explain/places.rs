//! From instructions to the module's text and to the source that it was compiled from.

use rewave_ir::{Positions, Value, debug};
use rewave_object::image::{self, Image};
use rewave_resources::recover::Span;
use rustc_hash::FxHashMap;

use crate::{
    database::Db,
    inputs::Item,
    model::{Location, Place, SourceLine},
    queries::{
        code::llc,
        source::{Producer, Scope, parsed_function, producer},
    },
};

/// Where a function starts. It stays equal while the text after that changes.
#[salsa::tracked(returns(copy))]
fn start(db: &dyn Db, function: Item) -> Location {
    let document = db.document();
    document.text.locate(document.start_of(function, function.name(db)).unwrap_or(0))
}

/// The places of one function's values.
pub(super) struct Places<'db> {
    db: &'db dyn Db,
    text: &'db str,
    start: Location,
    /// Within the function's text, where each line after the first starts.
    line_starts: Vec<usize>,
    positions: &'db Positions,
    debug_locations: FxHashMap<Value, u32>,
}

impl<'db> Places<'db> {
    pub(super) fn of(db: &'db dyn Db, function: Item) -> Self {
        let text = function.text(db);
        let breaks = memchr::memchr2_iter(b'\n', b'\r', text.as_bytes());
        let breaks = breaks.filter(|&at| !text[at..].starts_with("\r\n"));
        let positions = &parsed_function(db, function).positions;
        Places {
            db,
            text,
            start: start(db, function),
            line_starts: breaks.map(|at| at + 1).collect(),
            positions,
            debug_locations: positions.debug_locations.iter().copied().collect(),
        }
    }

    pub(super) fn value(&self, value: Value) -> Place {
        let offset = self.positions.of(value) as usize;
        let line = self.line_starts.partition_point(|&start| start <= offset);
        let node = self.debug_locations.get(&value);
        let lines = node.map(|&node| debug::source_lines(node, &Scope(self.db)));
        let source = (lines.iter().flatten())
            .map(|it| SourceLine::new(&it.file, it.line, it.column, it.function.as_deref()));
        Place {
            offset: Some(self.start.offset + offset),
            line: Some(self.start.line + line),
            source: source.collect(),
        }
    }

    /// The name of the IR value that is defined at a place in this function.
    pub(super) fn name(&self, place: &Place) -> Option<String> {
        let rest = self.text.get(place.offset?.checked_sub(self.start.offset)?..)?;
        debug::value_name(rest.split(['\n', '\r']).next()?)
    }
}

/// For code that rewave did not generate, where each run of instructions starts, and its place.
pub(super) fn of_foreign_code(db: &dyn Db, function: Item) -> Vec<(u32, Place)> {
    let Some((image, span)) = span(db, function) else { return Vec::new() };
    // The rows of llc's output are in a text that the user never sees.
    let rows = match producer(db) {
        Producer::Llc => &[],
        _ => image.sections[span.section].rows_in(&span.range),
    };
    let place = |(index, (offset, lines)): (usize, (u32, Option<image::Inlined>))| {
        let source = (lines.iter().flat_map(|lines| lines.iter()))
            .map(|it| SourceLine::new(&it.file, it.line, it.column, it.function.as_deref()));
        let in_text =
            rows.get(index).map(|row| db.document().text.locate(row.text_offset as usize));
        let place = Place {
            offset: in_text.map(|location| location.offset),
            line: in_text.map(|location| location.line),
            source: source.collect(),
        };
        (offset, place)
    };
    image
        .source_lines(span.section, span.range.clone())
        .into_iter()
        .enumerate()
        .map(place)
        .collect()
}

fn span(db: &dyn Db, function: Item) -> Option<(&Image, &Span)> {
    if producer(db) == Producer::Llc {
        return llc::span(db, function);
    }
    let import = db.document().import.as_ref()?;
    let span = import.span(function.name(db))?;
    Some((&import.images[span.image], span))
}
