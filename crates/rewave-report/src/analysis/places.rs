//! From instructions to the module's text and to the source that it was compiled from.

use rewave_ir::{ModuleScope, Positions, Value, debug};
use rewave_object::image::Image;
use rewave_resources::recover::Span;
use rustc_hash::FxHashMap;

use crate::model::{Place, SourceLine};

/// A point in the module's text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct TextPosition {
    /// In bytes.
    pub offset: usize,
    /// From 1.
    pub line: usize,
}

/// The places of one function's values.
pub struct Places<'a> {
    scope: &'a dyn ModuleScope,
    text: &'a str,
    start: TextPosition,
    /// Within the function's text, where each line after the first starts.
    line_starts: Vec<usize>,
    positions: &'a Positions,
    debug_locations: FxHashMap<Value, u32>,
}

impl<'a> Places<'a> {
    /// Takes a function's text and what its parser noted. Places count from the start of that text.
    pub fn new(scope: &'a dyn ModuleScope, text: &'a str, positions: &'a Positions) -> Self {
        let breaks = memchr::memchr2_iter(b'\n', b'\r', text.as_bytes());
        // `\r\n` is one break, which ends with its second byte.
        let breaks = breaks.filter(|&at| !text[at..].starts_with("\r\n"));
        Places {
            scope,
            text,
            start: TextPosition { offset: 0, line: 1 },
            line_starts: breaks.map(|at| at + 1).collect(),
            positions,
            debug_locations: positions.debug_locations.iter().copied().collect(),
        }
    }

    /// The same, counted from the start of the module's text.
    pub(super) fn in_module(self, start: TextPosition) -> Self {
        Places { start, ..self }
    }

    pub(super) fn value(&self, value: Value) -> Place {
        let offset = self.positions.of(value) as usize;
        let line = self.line_starts.partition_point(|&start| start <= offset);
        let node = self.debug_locations.get(&value);
        Place {
            offset: Some(self.start.offset + offset),
            line: Some(self.start.line + line),
            source: node.map(|&node| source_lines(node, self.scope)).unwrap_or_default(),
        }
    }

    /// The name of the IR value that is defined at a place in this function.
    pub(super) fn name(&self, place: &Place) -> Option<String> {
        let offset = place.offset?.checked_sub(self.start.offset)?;
        let rest_of_line = self.text.get(offset..)?.split(['\n', '\r']).next()?;
        debug::value_name(rest_of_line)
    }
}

/// The place that a `!dbg` node names, then each call that it was inlined through.
pub fn source_lines(node: u32, scope: &dyn ModuleScope) -> Vec<SourceLine> {
    let lines = debug::source_lines(node, scope).into_iter();
    lines.map(|it| SourceLine::new(&it.file, it.line, it.column, it.function.as_deref())).collect()
}

/// Where each run of a function's instructions starts, and its place. `locate` finds an offset of
/// the assembly that the image was made of, if that is the module's text.
pub fn places_in_image(
    image: &Image,
    span: &Span,
    locate: impl Fn(usize) -> Option<TextPosition>,
) -> Vec<(u32, Place)> {
    // An image that was assembled has a row for each run. A binary has none.
    let mut rows = image.sections[span.section].rows_in(&span.range).iter();
    let mut runs = Vec::new();
    for (offset, inlined) in image.source_lines(span.section, span.range.clone()) {
        let position = rows.next().and_then(|row| locate(row.text_offset as usize));
        let lines = inlined.as_deref().unwrap_or_default().iter();
        let source =
            lines.map(|it| SourceLine::new(&it.file, it.line, it.column, it.function.as_deref()));
        let place = Place {
            offset: position.map(|position| position.offset),
            line: position.map(|position| position.line),
            source: source.collect(),
        };
        runs.push((offset, place));
    }
    runs
}
