//! Keeps the inputs in step with a file's contents, setting only the fields that differ.

use std::{hash::BuildHasher, mem::take, ops::Range, sync::Arc};

use rewave_ir::{
    limits::MODULE_BYTES,
    mentions,
    split::{self, Key},
};
use rewave_source::Generated;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use salsa::Setter;

use super::scheduler::{Scheduler, Stale};
use crate::{
    database::Database,
    inputs::{
        BODY, Batch, Document, Excerpt, FOCUS, Format, INTERFACE, Import, Item, ItemText, Module,
    },
    queries::source::{Producer, producer},
    text::Text,
};

/// A batch has about this much text. One with an edit in it is parsed whole.
const BATCH_BYTES: u64 = 1 << 17;

/// One change to a file.
pub(super) struct Change<'a> {
    db: &'a mut Database,
    module: Module,
    document: Document,
    focus: &'a mut Option<Item>,
    stale: Stale,
    removed: Vec<Item>,
}

impl<'a> Change<'a> {
    pub(super) fn new(
        db: &'a mut Database,
        document: Document,
        focus: &'a mut Option<Item>,
    ) -> Self {
        Self {
            module: db.view().module(),
            db,
            document,
            focus,
            stale: Stale::Focus,
            removed: Vec::new(),
        }
    }

    /// Tells the scheduler what has changed, and gives the document back.
    pub(super) fn finish(self, scheduler: &Scheduler) -> Document {
        scheduler.invalidate(self.stale);
        scheduler.release(self.removed);
        self.document
    }

    pub(super) fn replace_ir(&mut self, text: String) {
        self.end_import();
        self.end_generated();
        self.split(text);
    }

    /// Replaces the file by IR whose code is given.
    pub(super) fn replace_ir_and_code(&mut self, text: String, generated: Generated) {
        self.end_import();
        if self.module.generated_target(self.db) != generated.target() {
            self.module.set_generated_target(self.db).to(generated.target());
        }
        let before = self.module.symbols(self.db).to_vec();
        self.split(text);
        for symbol in before.into_iter().chain(self.module.symbols(self.db).to_vec()) {
            let function = generated.function(symbol.name(self.db));
            if symbol.imported(self.db).as_ref() != function {
                symbol.set_imported(self.db).to(function.cloned());
                function.inspect(|_| self.db.view().note_compiled(symbol));
            }
        }
        self.document.generated = Some(generated);
        self.stale = Stale::Anything;
    }

    fn end_generated(&mut self) {
        if self.document.generated.take().is_some() {
            self.module.set_generated_target(self.db).to(None);
            for symbol in self.module.symbols(self.db).to_vec() {
                symbol.set_imported(self.db).to(None);
            }
            self.stale = Stale::Anything;
        }
    }

    fn split(&mut self, text: String) {
        let document = &mut self.document;
        document.is_too_large = text.len() > MODULE_BYTES;
        let text = if document.is_too_large { String::new() } else { text };
        let (prefix, suffix) = split::common_ends(&document.text, &text);
        let old_length = document.text.len();
        let (removed, added) =
            split::resplit_between(&mut document.pieces, old_length, &text, prefix, suffix);
        document.text.set(text, prefix, suffix);
        self.update_items(&removed, added);
    }

    /// Expects a range that the text has checked.
    pub(super) fn edit_ir(&mut self, range: Range<usize>, new: &str) {
        self.end_generated();
        let Document { text, pieces, import, .. } = &mut self.document;
        if import.is_none() && text.len() - range.len() + new.len() <= MODULE_BYTES {
            let window = split::window(pieces, text.len(), range.clone());
            let mut nearby = text.slice(window.clone()).unwrap_or_default().into_owned();
            nearby.replace_range(range.start - window.start..range.end - window.start, new);
            if let Some((removed, added)) =
                split::resplit_window(pieces, text.len(), window, &nearby)
            {
                text.edit(range, new).expect("the range was checked");
                return self.update_items(&removed, added);
            }
        }
        let whole = [&text[..range.start], new, &text[range.end..]].concat();
        self.replace_ir(whole);
    }

    /// Takes the pieces that were split again, as they were and by their new indices.
    fn update_items(&mut self, removed: &[split::Item], added: Range<usize>) {
        let keys = self.document.pieces[added.clone()].iter().map(|piece| &piece.key);
        if keys.ne(removed.iter().map(|piece| &piece.key)) {
            return self.match_items();
        }
        let edited: Vec<_> = added.filter_map(|piece| self.edited(piece)).collect();
        if let [(item, text)] = &edited[..]
            && text.has_body
        {
            self.move_focus(*item);
        }
        for (item, text) in edited {
            self.set_item(item, text);
        }
    }

    /// The input of a piece with its new text, if that differs.
    fn edited(&self, piece: usize) -> Option<(Item, ItemText)> {
        let item = self.document.items[piece]?;
        let text = self.document.text.slice(self.document.range(piece))?;
        if item.text(self.db) == text {
            return None;
        }
        Some((item, self.read(Excerpt::copy(text))))
    }

    fn read(&self, text: Excerpt) -> ItemText {
        let Some((header, body)) = split::header_and_body(&text) else {
            return ItemText { header: text.clone(), text, ..ItemText::default() };
        };
        // Leaving out what is not defined keeps the list the same while a name is being typed.
        let defined = |(name, usage): (std::borrow::Cow<'_, str>, _)| {
            Some((self.document.symbol_names.get(&*name)?.clone(), usage))
        };
        let mut mentions: Vec<_> = mentions::symbols(body).filter_map(defined).collect();
        mentions.sort_unstable();
        mentions.dedup();
        ItemText { has_body: true, header: Excerpt::copy(header), mentions: mentions.into(), text }
    }

    /// Makes one body the only one that salsa expects to change.
    ///
    /// All that comes of a body runs again when it becomes less durable, even if it is equal. Our own
    /// machine code is out of that reach, as it is keyed by its IR. SPIR-V and llc's code read
    /// other bodies, and would be generated again.
    fn move_focus(&mut self, function: Item) {
        if *self.focus == Some(function) || producer(self.db) != Producer::Native {
            return;
        }
        self.stale = Stale::NewFocus;
        if let Some(previous) = self.focus.replace(function) {
            let text = previous.set_text(self.db).to(Excerpt::default());
            previous.set_text(self.db).with_durability(BODY).to(text);
            previous.set_is_focus(self.db).to(false);
        }
        function.set_is_focus(self.db).to(true);
    }

    fn set_item(&mut self, item: Item, new: ItemText) {
        let is_focus = *self.focus == Some(item);
        let durability = if is_focus { FOCUS } else { new.durability() };
        if item.text(self.db) != &*new.text {
            self.dissolve_batch(item);
            item.set_text(self.db).with_durability(durability).to(new.text);
            self.stale = self.stale.max(if is_focus { Stale::Focus } else { Stale::Anything });
        }
        if item.header(self.db) != &*new.header {
            item.set_header(self.db).to(new.header);
            self.stale = Stale::Anything;
        }
        let mut mentions = new.mentions.into_vec();
        if is_focus {
            // They need only bound the calls. So those that come and go as one types count once.
            mentions.extend_from_slice(item.mentions(self.db));
            mentions.sort_unstable();
            mentions.dedup();
        }
        if item.mentions(self.db) != mentions {
            item.set_mentions(self.db).to(mentions.into());
            self.stale = Stale::Anything;
        }
    }

    /// A batch depends on all its members, so each edit of one would store them all again.
    fn dissolve_batch(&mut self, member: Item) {
        let Some((batch, _)) = member.batch(self.db) else { return };
        for function in batch.functions(self.db).to_vec() {
            function.set_batch(self.db).to(None);
        }
    }

    /// The slower path, for when items came, went or moved.
    fn match_items(&mut self) {
        self.stale = Stale::Anything;
        let names = self.document.pieces.iter().filter_map(|piece| match &piece.key {
            Some(Key::Symbol(name)) => Some(name.clone()),
            _ => None,
        });
        self.document.symbol_names = names.collect();

        let before = take(&mut self.document.items);
        // The first items share the text. Later ones are copies, or each could keep a version alive.
        let shared = before.is_empty().then(|| self.document.text.shared().clone());
        let has_cache = self.db.services.cache.is_some();
        let mut batcher = (before.is_empty() && has_cache).then(Batcher::default);
        let count = self.document.pieces.len();
        self.document.piece_of = FxHashMap::with_capacity_and_hasher(count, FxBuildHasher);
        let items = (0..count).map(|piece| self.match_item(piece, shared.as_ref(), &mut batcher));
        self.document.items = items.collect();
        batcher.iter_mut().for_each(|batcher| batcher.close(self.db));

        for gone in before.into_iter().flatten() {
            if !self.document.piece_of.contains_key(&gone) {
                self.set_item(gone, ItemText::default());
                self.removed.push(gone);
            }
        }
        let items = &self.document.items;
        self.document.strays = (0..count).filter(|&piece| items[piece].is_none()).collect();
        let is_symbol = |item: &Item| matches!(item.key(self.db), Key::Symbol(_));
        let (symbols, others): (Vec<_>, Vec<_>) =
            items.iter().flatten().copied().partition(is_symbol);
        self.set_symbols(symbols);
        if self.module.other_items(self.db) != others {
            self.module.set_other_items(self.db).to(others);
        }
    }

    /// The input of a piece, brought up to date. `None` for a stray.
    fn match_item(
        &mut self,
        piece: usize,
        shared: Option<&Arc<String>>,
        batcher: &mut Option<Batcher>,
    ) -> Option<Item> {
        let key = self.document.pieces[piece].key.clone()?;
        let range = self.document.range(piece);
        let mut text = Some(self.read(match shared {
            Some(whole) => Excerpt::within(whole, range),
            None => Excerpt::copy(self.document.text.slice(range)?),
        }));
        // A new item is born with its fields, since setting each would take a revision.
        let mut is_batched = false;
        let item = self.db.view().item_or_insert_with(key, |key| {
            let text = text.take().expect("it is taken only here");
            let slot = batcher.as_mut().filter(|_| text.has_body).map(|it| it.next_slot(self.db));
            is_batched = slot.is_some();
            Item::create(self.db, key, text, slot)
        });
        if *self.document.piece_of.entry(item).or_insert(piece) != piece {
            return None;
        }
        if let Some(text) = text {
            self.set_item(item, text);
        }
        if is_batched && let Some(batcher) = batcher {
            batcher.push(self.db, item);
        }
        Some(item)
    }

    fn set_symbols(&mut self, symbols: Vec<Item>) {
        if self.module.symbols(self.db) != symbols {
            self.module.set_symbols(self.db).to(symbols);
        }
    }

    /// Replaces the file by assembly or a binary, each of whose functions is an input.
    pub(super) fn import(&mut self, format: Format, text: String, import: Import) {
        if self.document.import.is_none() {
            self.replace_ir(String::new());
        }
        let mut functions = Vec::new();
        for (function, _) in &import.program.functions {
            let item = self.db.view().symbol(&function.name);
            if item.imported(self.db).as_ref() != Some(function) {
                item.set_imported(self.db).to(Some(function.clone()));
                self.db.view().note_compiled(item);
            }
            functions.push(item);
        }
        self.set_imported_functions(format, functions);
        self.document.text = text.into();
        self.document.import = Some(import);
    }

    fn end_import(&mut self) {
        if self.document.import.take().is_some() {
            self.document.text = Text::default();
            self.set_imported_functions(Format::Ir, Vec::new());
        }
    }

    fn set_imported_functions(&mut self, format: Format, functions: Vec<Item>) {
        self.stale = Stale::Anything;
        let present: FxHashSet<_> = functions.iter().copied().collect();
        for before in self.module.symbols(self.db).to_vec() {
            if !present.contains(&before) {
                before.set_imported(self.db).to(None);
            }
        }
        self.set_symbols(functions);
        if self.module.format(self.db) != format {
            self.module.set_format(self.db).to(format);
        }
    }
}

/// Groups the functions of a file that has just been opened.
#[derive(Default)]
struct Batcher {
    open: Option<Batch>,
    functions: Vec<Item>,
}

impl Batcher {
    fn next_slot(&mut self, db: &Database) -> (Batch, u32) {
        let create = || Batch::builder(Vec::new()).durability(INTERFACE).new(db);
        (*self.open.get_or_insert_with(create), self.functions.len() as u32)
    }

    /// Whether a batch ends after a function depends on that function alone. So in another process,
    /// an edit moves no boundary but the one after itself.
    fn push(&mut self, db: &mut Database, function: Item) {
        self.functions.push(function);
        let hash = FxBuildHasher.hash_one(function.name(db));
        if hash % BATCH_BYTES < function.text(db).len() as u64 {
            self.close(db);
        }
    }

    fn close(&mut self, db: &mut Database) {
        if let Some(batch) = self.open.take() {
            batch.set_functions(db).to(take(&mut self.functions));
        }
    }
}
