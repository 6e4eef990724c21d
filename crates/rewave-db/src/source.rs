//! Keeps the inputs in step with the module's text, setting only those that differ.

use std::ops::Range;

use rewave_ir::split::{self, Key};
use rustc_hash::FxHashMap;
use salsa::Setter;

use crate::{
    Text,
    database::{Database, Item, Module},
    excerpt::Excerpt,
};

/// The text and where its items are. Queries never see it, so moving an item recomputes nothing.
#[derive(Clone, Default)]
pub(crate) struct Source {
    pub(crate) text: Text,
    pub(crate) pieces: Vec<split::Item>,
    /// For each piece its input, unless it defines nothing or repeats an earlier key.
    pub(crate) items: Vec<Option<Item>>,
    /// For each input, its piece.
    pub(crate) places: FxHashMap<Item, usize>,
    /// The pieces that have no input.
    pub(crate) strays: Vec<usize>,
    /// The text was over the limit, and is held as empty.
    pub(crate) is_too_large: bool,
    /// While there is one, the text is assembly or empty, and has no pieces.
    pub(crate) import: Option<std::sync::Arc<crate::import::Import>>,
}

impl Source {
    pub(crate) fn replace(&mut self, db: &mut Database, text: String) {
        self.end_import(db);
        self.is_too_large = text.len() > crate::MAX_MODULE_BYTES;
        let text = if self.is_too_large { String::new() } else { text };
        let (prefix, suffix) = split::common_ends(&self.text, &text);
        let change =
            split::resplit_between(&mut self.pieces, self.text.len(), &text, prefix, suffix);
        self.text.set(text, prefix, suffix);
        self.take_pieces(db, change);
    }

    /// Expects a range that the text has checked.
    pub(crate) fn edit(&mut self, db: &mut Database, range: Range<usize>, new: &str) {
        let length = self.text.len();
        let fits =
            self.import.is_none() && length - range.len() + new.len() <= crate::MAX_MODULE_BYTES;
        let window = split::window(&self.pieces, length, range.clone());
        let mut near = self.text.slice(window.clone()).unwrap_or_default().into_owned();
        near.replace_range(range.start - window.start..range.end - window.start, new);
        let resplit = || split::resplit_window(&mut self.pieces, length, window, &near);
        if let Some(change) = fits.then(resplit).flatten() {
            self.text.edit(range, new).expect("the range was checked");
            self.take_pieces(db, change);
        } else {
            self.replace(db, [&self.text[..range.start], new, &self.text[range.end..]].concat());
        }
    }

    fn take_pieces(
        &mut self,
        db: &mut Database,
        (removed, added): (Vec<split::Item>, Range<usize>),
    ) {
        let keys = self.pieces[added.clone()].iter().map(|piece| &piece.key);
        if keys.eq(removed.iter().map(|piece| &piece.key)) {
            added.for_each(|index| self.set_text(db, index));
        } else {
            self.match_items(db);
        }
    }

    /// The slower path, for when items came, went or moved.
    fn match_items(&mut self, db: &mut Database) {
        db.ledger().forget_all();
        let mut places = FxHashMap::with_capacity_and_hasher(self.pieces.len(), Default::default());
        // The first items share the text. Later ones are copies, or each could keep a version alive.
        let shared = self.items.is_empty().then(|| self.text.shared());
        let mut is_new = vec![false; self.pieces.len()];
        let items = self.pieces.iter().enumerate().map(|(index, piece)| {
            let item = db.item_or_new(piece.key.clone()?, || {
                is_new[index] = true;
                match shared {
                    Some(whole) => Excerpt::within(whole, self.range(index)),
                    None => Excerpt::copy(self.text.slice(self.range(index)).unwrap_or_default()),
                }
            });
            (*places.entry(item).or_insert(index) == index).then_some(item)
        });
        let items = items.collect();
        let before = std::mem::replace(&mut self.items, items);
        for gone in before.into_iter().flatten().filter(|item| !places.contains_key(item)) {
            gone.set_text(db).to(Excerpt::default());
        }
        self.places = places;
        self.strays = (0..self.items.len()).filter(|&index| self.items[index].is_none()).collect();
        (0..self.items.len())
            .filter(|&index| !is_new[index])
            .for_each(|index| self.set_text(db, index));

        let is_symbol = |item: &Item| matches!(item.key(db), Key::Symbol(_));
        let symbols: Vec<_> = self.items.iter().flatten().copied().filter(is_symbol).collect();
        let module = Module::get(db);
        if module.symbols(db) != symbols {
            module.set_symbols(db).to(symbols);
        }
    }

    pub(crate) fn range(&self, piece: usize) -> Range<usize> {
        let span = &self.pieces[piece].span;
        span.start as usize..span.end as usize
    }

    fn set_text(&self, db: &mut Database, index: usize) {
        let text = self.text.slice(self.range(index)).unwrap_or_default();
        if let Some(item) = self.items[index].filter(|item| item.text(db) != text) {
            item.set_text(db).to(Excerpt::copy(text));
            db.ledger().note_edit(item);
        }
    }
}
