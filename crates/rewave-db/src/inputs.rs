//! All that queries know of the world.
//!
//! salsa skips a result if nothing as durable as the least durable of its inputs has changed. So
//! each field's durability says how it is edited:
//!
//! | Durability | Fields | A change makes salsa check |
//! |---|---|---|
//! | [`INTERFACE`] | Options, headers, mentions, types, metadata | Everything |
//! | [`BODY`] | The text of functions | All that comes of bodies |
//! | [`FOCUS`] | The body that was edited last; the [`Document`] | What comes of that body |

// salsa gives `Item` public constructors, which are of no use outside this crate.
#![expect(missing_docs)]

mod document;
mod excerpt;
mod import;

use std::{fmt, sync::Arc};

use rewave_codegen::PassSet;
use rewave_ir::{mentions::Use, split::Key};
use rewave_isa::Target;
use rewave_resources::recover::Recovered;
use rewave_tools::Llc;
use salsa::{Durability, plumbing::AsId};
use smol_str::SmolStr;

pub(crate) use self::{document::Document, excerpt::Excerpt, import::Import};
use crate::model::SpirvOptions;

pub(crate) const INTERFACE: Durability = Durability::HIGH;
pub(crate) const BODY: Durability = Durability::MEDIUM;
pub(crate) const FOCUS: Durability = Durability::LOW;

/// A function or another top-level item of a module. It is a key for queries, and stands for the
/// same name for as long as its file is open, whether or not the module defines that name.
#[salsa::input(constructor = from_fields)]
pub struct Item {
    pub(crate) key: Key,
    /// All that other symbols' code may depend on: the text without a function's body.
    #[returns(deref)]
    pub(crate) header: Excerpt,
    /// At least the defined symbols that a function's body names, sorted. They bound its calls, and unlike
    /// those they are known to stay the same while the body is typed in.
    #[returns(deref)]
    pub(crate) mentions: Box<[(SmolStr, Use)]>,
    /// The whole text, which is empty while the module has no such item.
    #[returns(deref)]
    pub(crate) text: Excerpt,
    /// Whether its text has the durability [`FOCUS`].
    #[default]
    #[returns(copy)]
    pub(crate) is_focus: bool,
    /// A function's batch, and its position there.
    #[default]
    #[returns(copy)]
    pub(crate) batch: Option<(Batch, u32)>,
    /// The function of this name, while the module is assembly or a binary, or came with its code.
    #[default]
    pub(crate) imported: Option<Arc<Recovered>>,
}

/// The fields of an [`Item`] that come from its text.
#[derive(Default)]
pub(crate) struct ItemText {
    pub(crate) header: Excerpt,
    pub(crate) mentions: Box<[(SmolStr, Use)]>,
    pub(crate) text: Excerpt,
    pub(crate) has_body: bool,
}

impl ItemText {
    pub(crate) fn durability(&self) -> Durability {
        if self.has_body { BODY } else { INTERFACE }
    }
}

impl Item {
    pub(crate) fn create(
        db: &(impl salsa::Database + ?Sized),
        key: Key,
        text: ItemText,
        batch: Option<(Batch, u32)>,
    ) -> Item {
        let text_durability = text.durability();
        Item::builder(key, text.header, text.mentions, text.text)
            .batch(batch)
            .durability(INTERFACE)
            .key_durability(Durability::NEVER_CHANGE)
            .text_durability(text_durability)
            .is_focus_durability(BODY)
            .batch_durability(BODY)
            .imported_durability(BODY)
            .new(db)
    }

    /// A symbol's name, without `@`. It is empty for any other item.
    pub fn name(self, db: &(impl salsa::Database + ?Sized)) -> &SmolStr {
        static NONE: SmolStr = SmolStr::new_static("");
        match self.key(db) {
            Key::Symbol(name) => name,
            _ => &NONE,
        }
    }
}

impl fmt::Debug for Item {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Item").field(&self.as_id()).finish()
    }
}

/// Neighbouring functions whose code the disk cache keeps in one entry.
#[salsa::input]
pub struct Batch {
    #[returns(deref)]
    pub(crate) functions: Vec<Item>,
}

/// What a file holds.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Format {
    #[default]
    Ir,
    Assembly(Target),
    Binary(Target),
}

#[salsa::input(singleton)]
pub(crate) struct Module {
    /// The node of the call graph that stands for whatever a pointer may lead to.
    #[returns(copy)]
    pub(crate) indirect: Item,
    #[default]
    #[returns(copy)]
    pub(crate) format: Format,
    /// If the IR came with its code, what that is for. The document holds it.
    #[default]
    #[returns(copy)]
    pub(crate) generated_target: Option<Target>,
    /// In the order of the text. Those of assembly or a binary are its functions.
    #[default]
    #[returns(deref)]
    pub(crate) symbols: Vec<Item>,
    /// The types, metadata and other items that are not symbols.
    #[default]
    #[returns(deref)]
    pub(crate) other_items: Vec<Item>,
    /// It changes with every edit, so only answers that hold places may read it.
    #[default]
    pub(crate) document: Document,
    #[default]
    #[returns(copy)]
    pub(crate) requested_target: Option<Target>,
    /// `None` under the native engine.
    #[default]
    #[returns(as_ref)]
    pub(crate) llc: Option<Llc>,
    #[default]
    #[returns(copy)]
    pub(crate) passes: PassSet,
    #[default]
    pub(crate) spirv: SpirvOptions,
}

impl Module {
    pub(crate) fn create(db: &dyn salsa::Database) -> Module {
        let key = Key::Symbol("<indirect call>".into());
        Module::builder(Item::create(db, key, ItemText::default(), None))
            .durability(INTERFACE)
            .indirect_durability(Durability::NEVER_CHANGE)
            .document_durability(FOCUS)
            .new(db)
    }
}
