//! Modules that are machine code already: assembly and binaries. Each function is an input.

use std::{fmt, sync::Arc};

use rewave_ir::split::Key;
use rewave_isa::Target;
use rewave_object::{image::Image, read, write};
use rewave_resources::recover::{Program, Span, recover};
use rustc_hash::FxHashSet;
use salsa::Setter;

use crate::{
    BuildError, Emit, Generator,
    database::{Database, Db, Item, Module},
    queries::{
        findings::{Finding, findings},
        llvm,
    },
    source::Source,
};

/// Whether a file is one for [`Host::set_binary`](crate::Host::set_binary), by its first bytes.
pub fn is_binary(bytes: &[u8]) -> bool {
    read::is_binary(bytes)
}

/// Why a binary cannot be read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BinaryError(String);

impl fmt::Display for BinaryError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for BinaryError {}

/// What queries know of an import as a whole.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Contents {
    pub(crate) generator: Generator,
    pub(crate) target: Target,
    pub(crate) functions: Vec<Item>,
    pub(crate) address_taken: Box<[Item]>,
}

/// All that has places in it, which queries never see.
pub(crate) struct Import {
    generator: Generator,
    pub(crate) images: Vec<Image>,
    pub(crate) program: Program,
    errors: Vec<rewave_asm::Error>,
    /// For each symbol of assembly, its offset in the text.
    definitions: Vec<u32>,
}

impl Import {
    pub(crate) fn binary(bytes: &[u8], target: Option<Target>) -> Result<Import, BinaryError> {
        let read = read::images(bytes, target).and_then(|images| Ok((recover(&images)?, images)));
        let (program, images) = read.map_err(|error| BinaryError(error.to_string()))?;
        let (errors, definitions) = Default::default();
        Ok(Import { generator: Generator::Binary, images, program, errors, definitions })
    }

    fn assembly(text: &str, target: Option<Target>) -> Import {
        let rewave_asm::Assembled { image, mut errors, definitions } =
            rewave_asm::assemble(text, target);
        let images = vec![image];
        let program = recover(&images).unwrap_or_else(|error| {
            if errors.is_empty() {
                errors.push(rewave_asm::Error { offset: 0, message: error.to_string() });
            }
            Program::default()
        });
        Import { generator: Generator::Assembly, images, program, errors, definitions }
    }

    pub(crate) fn is_assembly(&self) -> bool {
        self.generator == Generator::Assembly
    }

    /// Where the text has a function's label.
    pub(crate) fn definition(&self, span: &Span) -> Option<u32> {
        self.definitions.get(span.symbol?).copied()
    }

    /// Each with the offset that it counts from, and its symbol, in the order of the text.
    pub(crate) fn findings<'a>(&self, db: &'a dyn Db) -> Vec<(u32, Option<&'a Key>, Finding)> {
        let errors = self.errors.iter();
        let mut found: Vec<_> =
            errors.map(|error| (error.offset, None, Finding::error(0, &error.message))).collect();
        for (function, span) in &self.program.functions {
            let item = db.symbol(&function.name);
            // Where assembly has errors, they are why a function cannot be decoded.
            if self.errors.is_empty() || crate::queries::code::usage(db, item).is_some() {
                let start = self.definition(span).unwrap_or(0);
                found.extend(
                    findings(db, item).iter().map(|it| (start, Some(item.key(db)), it.clone())),
                );
            }
        }
        found.sort_by_key(|&(start, ..)| start);
        found
    }
}

impl Source {
    pub(crate) fn import_assembly(
        &mut self,
        db: &mut Database,
        text: String,
        target: Option<Target>,
    ) {
        if text.len() > crate::MAX_MODULE_BYTES {
            return self.replace(db, text);
        }
        let import = Import::assembly(&text, target);
        self.import(db, text, import);
    }

    pub(crate) fn import(&mut self, db: &mut Database, text: String, import: Import) {
        if self.import.is_none() {
            self.replace(db, String::new());
        }
        let mut functions = Vec::new();
        for (function, _) in &import.program.functions {
            let item = db.symbol(&function.name);
            if item.imported(db).as_ref() != Some(function) {
                item.set_imported(db).to(Some(function.clone()));
                db.note_compiled(item);
            }
            functions.push(item);
        }
        let address_taken = import.program.address_taken.iter().map(|it| db.symbol(it)).collect();
        let (generator, target) = (import.generator, import.images[0].target);
        set_contents(db, Some(Contents { generator, target, functions, address_taken }));
        (self.text, self.import) = (text.into(), Some(Arc::new(import)));
    }

    pub(crate) fn end_import(&mut self, db: &mut Database) {
        if self.import.take().is_some() {
            self.text = crate::Text::default();
            db.ledger().forget_all();
            set_contents(db, None);
        }
    }
}

fn set_contents(db: &mut Database, contents: Option<Contents>) {
    let module = Module::get(db);
    if *module.imported(db) == contents {
        return;
    }
    let present: FxHashSet<_> = contents.iter().flat_map(|it| &it.functions).copied().collect();
    let before = module.set_imported(db).to(contents);
    for gone in before.into_iter().flat_map(|it| it.functions).filter(|it| !present.contains(it)) {
        gone.set_imported(db).to(None);
    }
}

/// The build of code that rewave did not generate; `None` if it did.
pub(crate) fn write(
    db: &dyn Db,
    source: &Source,
    emit: Emit,
) -> Option<Result<Vec<u8>, BuildError>> {
    let unwritable = |reason: &str| BuildError::Unwritable(reason.into());
    let images = match (source.import.as_deref(), emit) {
        (Some(Import { generator: Generator::Binary, images, .. }), _) => {
            return Some(match (&images[..], emit) {
                ([Image { loadable: Some(file), .. }], Emit::CodeObject) => Ok(file.to_vec()),
                ([_], Emit::CodeObject) => {
                    Err(unwritable("this is a relocatable object; link it with `ld.lld -shared`"))
                }
                (_, Emit::CodeObject) => Err(unwritable("the input holds several code objects")),
                _ => {
                    Err(unwritable("a binary can only be written as the code object that it holds"))
                }
            });
        }
        (Some(_), Emit::Assembly) => return Some(Ok(source.text.as_bytes().to_vec())),
        (Some(import), _) => Some(import.images.iter().collect()),
        (None, _) if llvm::llc(db).is_none() => return None,
        (None, Emit::Assembly) => {
            return Some(llvm::whole_assembly(db).map_err(|it| unwritable(&it)));
        }
        (None, _) => llvm::images(db),
    };
    let link = if emit == Emit::Object { write::merge_images } else { write::link_images };
    let written =
        images.map(|images| link(&images).map_err(|error| unwritable(&error.to_string())));
    Some(written.unwrap_or(Err(BuildError::HasErrors)))
}
