//! A file's text, and where its items are.

use std::ops::Range;

use rewave_ir::split;
use rewave_source::Generated;
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use super::{Item, import::Import};
use crate::text::Text;

#[derive(Default)]
pub(crate) struct Document {
    pub(crate) text: Text,
    /// The top-level items of IR, as they were split.
    pub(crate) pieces: Vec<split::Item>,
    /// For each piece its input, unless it defines nothing or repeats an earlier key.
    pub(crate) items: Vec<Option<Item>>,
    /// For each input, the index of its piece.
    pub(crate) piece_of: FxHashMap<Item, usize>,
    /// The pieces that have no input.
    pub(crate) strays: Vec<usize>,
    /// Those of the symbols among the pieces.
    pub(crate) symbol_names: FxHashSet<SmolStr>,
    /// The text was over the limit, and is held as empty.
    pub(crate) is_too_large: bool,
    /// While there is one, the text is assembly or empty, and has no pieces.
    pub(crate) import: Option<Import>,
    /// clang's code for the IR, if it came with any.
    pub(crate) generated: Option<Generated>,
}

impl Document {
    pub(crate) fn range(&self, piece: usize) -> Range<usize> {
        let span = &self.pieces[piece].span;
        span.start as usize..span.end as usize
    }

    /// Where an item starts. For a function of assembly that is its label.
    pub(crate) fn start_of(&self, item: Item, name: &str) -> Option<usize> {
        match &self.import {
            Some(import) => import.label(import.span(name)?),
            None => Some(self.range(*self.piece_of.get(&item)?).start),
        }
    }
}
