//! What is wrong with the target and the other settings of a module.

use rewave_ir::{meaning, split::Key};
use rewave_isa::{Target, target::Triple};

use super::finding::Finding;
use crate::{
    database::Db,
    inputs::Item,
    model::DiagnosticCode::{CannotCompile, TargetMismatch, UnsupportedTarget},
    queries::source::{
        MODULE_FLAGS, Producer, module_flags, named_metadata, named_target, producer,
        source_version, target, target_request, triple,
    },
};

const NEWEST_CODE_OBJECT_VERSION: u32 = 6;

/// Whether the native engine is asked for a target that rewave only reads.
pub(crate) fn check_engine(db: &dyn Db) -> Option<Finding> {
    if producer(db) != Producer::Native {
        return None;
    }
    let name = target(db).filter(|target| !target.is_compiled())?.name();
    let message =
        format!("rewave's own engine does not compile for {name}: `--engine llvm` takes it");
    Some(Finding::error(UnsupportedTarget, 0, message))
}

pub(super) fn check_setting(db: &dyn Db, key: &Key) -> Option<Finding> {
    match key {
        Key::Triple if producer(db) != Producer::Spirv => check_triple(db),
        Key::NamedMetadata(name) if name == MODULE_FLAGS => {
            let version = source_version(db);
            let message = format!("code object version {version} is not supported");
            let is_too_new = version > NEWEST_CODE_OBJECT_VERSION;
            is_too_new.then(|| Finding::error(UnsupportedTarget, 0, message))
        }
        _ => None,
    }
}

fn check_triple(db: &dyn Db) -> Option<Finding> {
    match triple(db) {
        // A function's processor overrides the triple's, and is checked on that function.
        Ok(_) if named_target(db).is_some_and(|(_, it)| it.processor.is_some()) => None,
        Ok(Triple { processor: Some(processor), .. }) => check_processor(db, processor, 0),
        Ok(triple) => check_family(db, triple),
        Err(triple) => {
            let message = format!(
                "the triple `{triple}` is not supported: only `amdgcn-amd-amdhsa` and its \
                 newer spellings are, and with rewave's own engine `spirv64`"
            );
            Some(Finding::error(UnsupportedTarget, 0, message))
        }
    }
}

/// Whether named metadata asks for something that the native engine does not do.
pub(super) fn check_metadata(db: &dyn Db, key: &Key) -> Option<Finding> {
    let Key::NamedMetadata(name) = key else { return None };
    let checked = if name == MODULE_FLAGS {
        module_flags(db)
            .iter()
            .try_for_each(|(name, value)| meaning::check_module_flag(name, value))
    } else {
        meaning::check_named_metadata(name, || named_metadata(db, name).len())
    };
    checked.err().map(|message| Finding::error(CannotCompile, 0, message))
}

pub(super) fn names_target(db: &dyn Db, function: Item) -> bool {
    named_target(db).is_some_and(|(naming, _)| *naming == function)
}

/// What is wrong with the target, if this is the function that names it.
pub(super) fn check_named_target(db: &dyn Db, function: Item, offset: u32) -> Option<Finding> {
    let (_, request) = named_target(db).filter(|(naming, _)| *naming == function)?;
    check_processor(db, request.processor.as_deref()?, offset)
}

/// A module has one processor and one mode of XNACK and of ECC: the first that a function names.
pub(super) fn check_agreement(db: &dyn Db, function: Item) -> Option<Finding> {
    let (_, first) = named_target(db)?;
    let asked = target_request(db, function)?;
    let modes = [("xnack", asked.xnack, first.xnack), ("sramecc", asked.sramecc, first.sramecc)];
    for (name, here, there) in modes {
        if here.zip(there).is_some_and(|(here, there)| here != there) {
            let message = format!("this function and an earlier one disagree on `{name}`");
            return Some(Finding::error(TargetMismatch, 0, message));
        }
    }
    let here = asked.processor.as_ref()?;
    let target = target(db)?;
    if here == first.processor.as_ref()? || here == target.name() {
        return None;
    }
    let message = format!("this function was made for {here}, and is compiled for {target}");
    Some(Finding::warning(TargetMismatch, 0, message))
}

/// A triple that names only a family leaves the processor to be chosen.
fn check_family(db: &dyn Db, triple: &Triple) -> Option<Finding> {
    let target = target(db)?;
    let family = triple.family.as_deref()?;
    if triple.covers(target.name()) {
        return None;
    }
    let made_for = format!("this IR was made for the {family} family");
    Some(if db.module().requested_target(db).is_some() {
        Finding::warning(TargetMismatch, 0, format!("{made_for}, and is compiled for {target}"))
    } else {
        Finding::error(TargetMismatch, 0, format!("{made_for}: choose one of its processors"))
    })
}

fn check_processor(db: &dyn Db, named: &str, offset: u32) -> Option<Finding> {
    match (db.module().requested_target(db), named.parse::<Target>()) {
        (None, Err(error)) => Some(Finding::error(UnsupportedTarget, offset, error.to_string())),
        (Some(requested), _) if requested.name() != named => {
            let message = format!("this IR was made for {named}, and is compiled for {requested}");
            Some(Finding::warning(TargetMismatch, offset, message))
        }
        _ => None,
    }
}
