//! What the module says about itself as a whole.

use rewave_ir::{Metadata, split::Key};
use rewave_isa::{Target, target::Setting};
use smol_str::SmolStr;

use super::symbols::Scope;
use crate::database::{Db, Item, Module};

pub(crate) const MODULE_FLAGS: &str = "llvm.module.flags";

/// The first function whose attributes name a target, and that target's id.
#[salsa::tracked(returns(as_ref))]
pub(crate) fn named_target(db: &dyn Db) -> Option<(Item, SmolStr)> {
    super::settled::outline(db).named_target.clone()
}

/// A triple that is not one of ours.
#[salsa::tracked(returns(as_ref))]
pub(crate) fn foreign_triple(db: &dyn Db) -> Option<SmolStr> {
    let scope = Scope(db);
    let triple = rewave_ir::parse_setting(scope.text(Key::Triple)?, &scope)?;
    let mut parts = triple.split('-');
    let is_ours = matches!(
        (parts.next(), parts.nth(1)),
        (Some("amdgcn" | ""), None | Some("amdhsa" | "unknown" | ""))
    );
    (!is_ours).then_some(triple)
}

/// `None` if the module is for a target that is not supported, and then nothing is compiled.
#[salsa::tracked(returns(copy))]
pub(crate) fn target(db: &dyn Db) -> Option<Target> {
    if let Some(contents) = Module::get(db).imported(db) {
        return Some(contents.target);
    }
    if foreign_triple(db).is_some() {
        return None;
    }
    let named = named_target(db).map(|(_, id)| id.parse::<Target>().ok());
    match (Module::get(db).requested_target(db), named) {
        (Some(requested), Some(Some(named))) if requested.processor == named.processor => {
            let either = |first, second| if first == Setting::Any { second } else { first };
            let sramecc = either(requested.sramecc, named.sramecc);
            Some(Target { sramecc, xnack: either(requested.xnack, named.xnack), ..requested })
        }
        (Some(requested), _) => Some(requested),
        (None, named) => named.unwrap_or(Some(Target::GFX942)),
    }
}

/// The code object version that the IR was made for.
#[salsa::tracked(returns(copy))]
pub(crate) fn source_version(db: &dyn Db) -> u32 {
    let scope = Scope(db);
    let text = scope.text(Key::NamedMetadata(MODULE_FLAGS.into())).unwrap_or_default();
    let flags = rewave_ir::parse_module_flags(text, &scope);
    // LLVM 16 to 18 spell it the second way.
    let names = ["amdhsa_code_object_version", "amdgpu_code_object_version"];
    let flag = flags.iter().find(|(name, _)| names.contains(&name.as_str()));
    flag.and_then(|(_, value)| u32::try_from(value.as_int()? / 100).ok()).unwrap_or(6)
}

/// The version that is written.
pub(crate) fn code_object_version(db: &dyn Db) -> u32 {
    source_version(db).clamp(5, 6)
}

fn named_metadata(db: &dyn Db, name: &str) -> Vec<Metadata> {
    let scope = Scope(db);
    let text = scope.text(Key::NamedMetadata(name.into())).unwrap_or_default();
    rewave_ir::parse_named_metadata(text, &scope)
}

#[salsa::tracked(returns(copy))]
pub(crate) fn opencl_version(db: &dyn Db) -> Option<[u32; 2]> {
    match named_metadata(db, "opencl.ocl.version").first()?.items() {
        &[Metadata::Int(major), Metadata::Int(minor), ..] => Some([major as u32, minor as u32]),
        _ => None,
    }
}

#[salsa::tracked(returns(deref))]
pub(crate) fn printf_formats(db: &dyn Db) -> Vec<SmolStr> {
    let nodes = named_metadata(db, "llvm.printf.fmts");
    nodes.iter().filter_map(|node| Some(node.items().first()?.as_str()?.into())).collect()
}
