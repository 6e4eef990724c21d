//! The database of one source file's parts.

use std::{collections::BTreeSet, panic::resume_unwind, sync::Arc};

use rewave_cache::{Cache, Digest};
use rewave_ir::{
    partition::{Linking, Partition, partition, without_use_list_orders},
    slice::Origins,
};
use rewave_isa::Target;
use rewave_tools::{
    Footprint, Interrupted,
    jobs::{self, Outcome, Pipeline, Step, Store},
};

use crate::code::Code;

/// Polled while clang runs. Once it holds, clang is ended.
pub type IsUnwanted = Arc<dyn Fn() -> bool + Send + Sync>;

#[salsa::db]
pub(crate) trait Db: salsa::Database {
    fn services(&self) -> &Services;
}

/// Neither can make an answer differ.
#[derive(Clone, Default)]
pub(crate) struct Services {
    pub(crate) cache: Option<Cache>,
    pub(crate) is_unwanted: Option<IsUnwanted>,
}

#[salsa::db]
#[derive(Clone, Default)]
pub(crate) struct Database {
    pub(crate) services: Services,
    storage: salsa::Storage<Self>,
}

#[salsa::db]
impl salsa::Database for Database {}

#[salsa::db]
impl Db for Database {
    fn services(&self) -> &Services {
        &self.services
    }
}

#[salsa::input(singleton)]
pub(crate) struct File {
    /// From the front end.
    #[returns(deref)]
    pub(crate) ir: String,
    pub(crate) pipeline: Pipeline,
    /// What LLVM's code is read as. `None` if only IR is wanted.
    #[returns(copy)]
    pub(crate) code_target: Option<Target>,
}

/// A module for the optimiser. Its text is its identity, so what comes of it outlasts any edit that
/// leaves the text as it is.
#[salsa::tracked]
pub(crate) struct Part<'db> {
    #[returns(deref)]
    pub(crate) text: String,
}

#[derive(salsa::SalsaValue)]
pub(crate) struct Cut<'db> {
    pub(crate) parts: Vec<Part<'db>>,
    /// For each part.
    pub(crate) origins: Vec<Arc<Origins>>,
    /// The functions that the optimiser must remove, if the parts are to stand for the whole.
    pub(crate) addressed: BTreeSet<String>,
}

/// `None` if the module cannot be cut. One of C or C++ is left whole, since another module may call
/// any of its functions through a pointer.
#[salsa::tracked(no_eq, returns(as_ref))]
pub(crate) fn cut(db: &dyn Db) -> Option<Cut<'_>> {
    let file = File::get(db);
    let linking = match file.pipeline(db) {
        pipeline if pipeline.internalises_functions() => Linking::Internalised,
        pipeline if pipeline.is_for_opencl() => Linking::Kept,
        _ => return None,
    };
    let Partition { parts, addressed } = partition(file.ir(db), linking)?;
    let parts = parts.into_iter().map(|part| (Part::new(db, part.text), Arc::new(part.origins)));
    let (parts, origins) = parts.unzip();
    Some(Cut { parts, origins, addressed })
}

#[salsa::tracked(returns(copy))]
pub(crate) fn whole(db: &dyn Db) -> Part<'_> {
    Part::new(db, File::get(db).ir(db).into())
}

pub(crate) struct Optimised {
    pub(crate) ir: String,
    /// The same with the order of each value's uses, if LLVM is to generate the code.
    ordered: Option<String>,
    pub(crate) messages: String,
}

/// `None` if clang fails.
#[salsa::tracked(no_eq, returns(as_ref))]
pub(crate) fn optimised<'db>(db: &'db dyn Db, part: Part<'db>) -> Option<Optimised> {
    let is_for_llvm = File::get(db).code_target(db).is_some();
    let step = if is_for_llvm { Step::OptimiseForLlvm } else { Step::Optimise };
    let Outcome { output, messages } = run(db, step, part.text(db));
    let ir = String::from_utf8(output?).ok()?;
    Some(match is_for_llvm {
        true => Optimised { ir: without_use_list_orders(&ir), ordered: Some(ir), messages },
        false => Optimised { ir, ordered: None, messages },
    })
}

pub(crate) struct Assembly {
    pub(crate) text: String,
    pub(crate) messages: String,
}

/// `None` if clang fails, or no code is wanted.
#[salsa::tracked(no_eq, returns(as_ref))]
pub(crate) fn assembly<'db>(db: &'db dyn Db, part: Part<'db>) -> Option<Assembly> {
    let ir = optimised(db, part)?.ordered.as_ref()?;
    let Outcome { output, messages } = run(db, Step::Generate, ir);
    Some(Assembly { text: String::from_utf8_lossy(&output?).into(), messages })
}

#[salsa::tracked(no_eq, returns(as_ref))]
pub(crate) fn code<'db>(db: &'db dyn Db, part: Part<'db>) -> Option<Arc<Code>> {
    let target = File::get(db).code_target(db)?;
    Code::read(&assembly(db, part)?.text, target).ok().map(Arc::new)
}

/// Only the disk cache needs it.
#[salsa::tracked(returns(copy))]
pub(crate) fn identity(db: &dyn Db) -> Option<Digest> {
    let program = File::get(db).pipeline(db).program();
    jobs::identity(program.as_ref(), db.services().cache.as_ref()?, &mut Footprint::default())
}

fn run(db: &dyn Db, step: Step, ir: &str) -> Outcome {
    let Services { cache, is_unwanted } = db.services();
    // Unwinding leaves no memo behind, as salsa's own cancellation does.
    let poll = || {
        if is_unwanted.as_ref().is_some_and(|is_unwanted| is_unwanted()) {
            resume_unwind(Box::new(Interrupted));
        }
    };
    poll();
    let store = cache.as_ref().zip(identity(db)).map(|(cache, identity)| Store { cache, identity });
    File::get(db).pipeline(db).run(step, ir, store, &poll)
}
