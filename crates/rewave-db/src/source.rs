//! Keeps the inputs in step with the module's text, setting only those that differ.

use rewave_ir::split::{self, Key};
use rustc_hash::FxHashSet;
use salsa::Setter;

use crate::database::{Database, Db, Item, Module};

/// The text and where its items are. Queries never see it, so moving an item recomputes nothing.
#[derive(Clone, Default)]
pub(crate) struct Source {
    pub(crate) text: String,
    pub(crate) pieces: Vec<split::Item>,
    /// For each piece its input, unless it defines nothing or repeats an earlier key.
    pub(crate) items: Vec<Option<Item>>,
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
        let (removed, added) = split::resplit(&mut self.pieces, &self.text, &text);
        self.text = text;
        let keys = self.pieces[added.clone()].iter().map(|piece| &piece.key);
        if keys.eq(removed.iter().map(|piece| &piece.key)) {
            added.for_each(|index| self.set_text(db, index));
        } else {
            self.match_items(db);
        }
    }

    /// The slower path, for when items came, went or moved.
    fn match_items(&mut self, db: &mut Database) {
        let mut present = FxHashSet::default();
        let items = self
            .pieces
            .iter()
            .map(|piece| Some(db.item(piece.key.clone()?)).filter(|&item| present.insert(item)));
        let before = std::mem::replace(&mut self.items, items.collect());
        for gone in before.into_iter().flatten().filter(|item| !present.contains(item)) {
            gone.set_text(db).to(Box::default());
        }
        (0..self.items.len()).for_each(|index| self.set_text(db, index));

        let is_symbol = |item: &Item| matches!(item.key(db), Key::Symbol(_));
        let symbols: Vec<_> = self.items.iter().flatten().copied().filter(is_symbol).collect();
        let module = Module::get(db);
        if module.symbols(db) != symbols {
            module.set_symbols(db).to(symbols);
        }
    }

    fn set_text(&self, db: &mut Database, index: usize) {
        let text = self.pieces[index].text(&self.text);
        if let Some(item) = self.items[index].filter(|item| item.text(db) != text) {
            item.set_text(db).to(text.into());
        }
    }
}
