//! Joins the results of some parts.

use std::sync::Arc;

use rewave_ir::{
    partition::{OptimisedPart, merge},
    slice::Origins,
    split::{Key, is_definition, split},
};
use rewave_tools::Translation;
use rustc_hash::FxHashMap;

use crate::{
    code::Code,
    generated::Generated,
    queries::{Cut, Db, File, Part, assembly, code, optimised},
    warnings::Front,
};

/// What has come of a source file.
#[derive(Default)]
pub struct Compiled {
    /// Its IR is optimised.
    pub translation: Translation,
    /// LLVM's code for that IR, if it was asked for.
    pub code: Option<Generated>,
    /// Whether some kernels are left out, and will follow.
    pub is_partial: bool,
}

/// The results of one part.
pub(crate) struct Built<'db> {
    ir: &'db str,
    code: Option<&'db Arc<Code>>,
    messages: String,
    origins: Arc<Origins>,
}

impl<'db> Built<'db> {
    /// `None` if clang fails on it.
    pub(crate) fn of(db: &'db dyn Db, part: Part<'db>, origins: Arc<Origins>) -> Option<Self> {
        let optimised = optimised(db, part)?;
        let mut built =
            Built { ir: &optimised.ir, code: None, messages: optimised.messages.clone(), origins };
        if File::get(db).code_target(db).is_some() {
            built.code = Some(code(db, part)?);
            built.messages += &assembly(db, part)?.messages;
        }
        Some(built)
    }

    pub(crate) fn at(db: &'db dyn Db, cut: &Cut<'db>, position: usize) -> Option<Self> {
        Built::of(db, cut.parts[position], cut.origins[position].clone())
    }

    /// Whether its figures are those that it has in the whole module. A call that leaves the module
    /// or goes through a pointer takes the greatest figures of all the module's functions.
    pub(crate) fn stands_alone(&self, cut: &Cut<'_>) -> bool {
        split(self.ir).iter().all(|item| {
            let Some(Key::Symbol(name)) = &item.key else { return true };
            let text = item.text(self.ir);
            let is_outside = text.starts_with("declare") && !name.starts_with("llvm.");
            !(is_outside || is_definition(text) && cut.addressed.contains(name.as_str()))
        })
    }

    /// For a module that was not cut. `None` if its messages need a run on the source.
    pub(crate) fn into_whole(self, front: Front<'_>) -> Option<Compiled> {
        let mut compiled = with_messages(front, std::slice::from_ref(&self))?;
        compiled.translation.ir = Some(self.ir.into());
        if let Some(code) = self.code {
            compiled.code.get_or_insert_default().add(
                code.clone(),
                self.origins,
                &FxHashMap::default(),
            );
        }
        Some(compiled)
    }
}

/// `None` if their messages need a run on the source.
pub(crate) fn join(front: Front<'_>, parts: &[Built<'_>]) -> Option<Compiled> {
    let texts = parts.iter().map(|part| OptimisedPart { text: part.ir, origins: &part.origins });
    let function = |part: usize, name: &str| Some(&parts[part].code?.functions.get(name)?.0);
    let merged =
        merge(&Vec::from_iter(texts), |name, [a, b]| function(a, name) == function(b, name));

    let mut compiled = with_messages(front, parts)?;
    compiled.translation.ir = Some(merged.text);
    for (part, names) in parts.iter().zip(&merged.functions) {
        if let Some(code) = part.code {
            compiled.code.get_or_insert_default().add(code.clone(), part.origins.clone(), names);
        }
    }
    Some(compiled)
}

fn with_messages(front: Front<'_>, parts: &[Built<'_>]) -> Option<Compiled> {
    let mut translation = front.translation.clone();
    for part in parts {
        translation.add_log(&front.place(&part.messages, &part.origins)?);
    }
    Some(Compiled { translation, ..Compiled::default() })
}
