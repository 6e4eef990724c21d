//! What the module says about itself as a whole.

use rewave_ir::{DeclarationKind, Metadata, TargetRequest, split::Key};
use rewave_isa::{
    Target,
    target::{Features, Setting, Triple},
};
use smol_str::SmolStr;

use super::{
    scope::Scope,
    symbols::{declaration, functions},
};
use crate::{
    database::Db,
    inputs::{Format, Item},
};

pub(crate) const MODULE_FLAGS: &str = "llvm.module.flags";

/// The function whose attributes speak for the module's target, and what they say.
#[salsa::tracked(returns(as_ref))]
pub(crate) fn named_target(db: &dyn Db) -> Option<(Item, TargetRequest)> {
    let request_of = |&function| Some((function, target_request(db, function)?));
    let requests: Vec<_> = functions(db).iter().filter_map(request_of).collect();
    let naming = requests.iter().find(|(_, request)| request.processor.is_some());
    let &(function, request) = naming.or(requests.first())?;
    let xnack = requests.iter().find_map(|(_, request)| request.xnack);
    let sramecc = requests.iter().find_map(|(_, request)| request.sramecc);
    Some((function, TargetRequest { xnack, sramecc, ..request.clone() }))
}

/// The error is a triple that is not one of ours.
#[salsa::tracked(returns(ref))]
pub(crate) fn triple(db: &dyn Db) -> Result<Triple, SmolStr> {
    let scope = Scope(db);
    let text = scope.text(Key::Triple).and_then(|item| rewave_ir::parse_setting(item, &scope));
    let text = text.unwrap_or_default();
    Triple::parse(&text).ok_or(text)
}

/// `None` if the module is for a target that is not supported, and then nothing is compiled.
#[salsa::tracked(returns(copy))]
pub(crate) fn target(db: &dyn Db) -> Option<Target> {
    if let Format::Assembly(target) | Format::Binary(target) = db.module().format(db) {
        return Some(target);
    }
    let triple = triple(db).as_ref().ok()?;
    let asked = named_target(db).map(|(_, request)| request.clone()).unwrap_or_default();
    let processor = asked.processor.as_deref().or(triple.processor.as_deref());
    let mut target = match db.module().generated_target(db).or(db.module().requested_target(db)) {
        Some(requested) => requested,
        None => {
            let usual = processor.map_or(Some(Target::GFX942), |name| name.parse().ok())?;
            if asked.wide_waves { usual.with_wave_size(64)? } else { usual }
        }
    };
    if processor.is_none_or(|name| name == target.name()) {
        let flag = |name| module_flag(db, &[name]).map(|value| value != 0);
        let choose = |requested, feature, is_on| match is_on {
            _ if requested != Setting::Any || !target.has(feature) => requested,
            Some(true) => Setting::On,
            Some(false) => Setting::Off,
            None => Setting::Any,
        };
        let sramecc =
            choose(target.sramecc, Features::SRAMECC, asked.sramecc.or(flag("amdgpu.sramecc")));
        let xnack = choose(target.xnack, Features::XNACK, asked.xnack.or(flag("amdgpu.xnack")));
        target = Target { sramecc, xnack, ..target };
        // A target has no way to ask for waves of 32, so it leaves the size to the IR.
        if asked.wide_waves {
            target = target.with_wave_size(64).unwrap_or(target);
        }
    }
    Some(target)
}

pub(crate) fn target_request(db: &dyn Db, function: Item) -> Option<&TargetRequest> {
    match &declaration(db, function)?.kind {
        DeclarationKind::Function { target, .. } => target.as_deref(),
        _ => None,
    }
}

/// The module's target, in the CU mode that this function asks for.
pub(crate) fn function_target(db: &dyn Db, function: Item) -> Option<Target> {
    let target = target(db)?;
    let asked = target_request(db, function).and_then(|request| request.cu_mode);
    Some(target.with_cu_mode(asked.unwrap_or(target.cu_mode)))
}

#[salsa::tracked(returns(deref))]
pub(crate) fn module_flags(db: &dyn Db) -> Vec<(SmolStr, Metadata)> {
    let scope = Scope(db);
    let text = scope.text(Key::NamedMetadata(MODULE_FLAGS.into())).unwrap_or_default();
    rewave_ir::parse_module_flags(text, &scope)
}

/// The number under any of these names.
fn module_flag(db: &dyn Db, names: &[&str]) -> Option<i128> {
    module_flags(db).iter().find(|(name, _)| names.contains(&name.as_str()))?.1.as_int()
}

/// The code object version that the IR was made for.
#[salsa::tracked(returns(copy))]
pub(crate) fn source_version(db: &dyn Db) -> u32 {
    // LLVM 16 to 18 spell it the second way.
    let flag = module_flag(db, &["amdhsa_code_object_version", "amdgpu_code_object_version"]);
    flag.and_then(|value| u32::try_from(value / 100).ok()).unwrap_or(6)
}

/// The version that is written.
pub(crate) fn code_object_version(db: &dyn Db) -> u32 {
    // Version 6 is version 5 with generic targets, so IR for the one suits the other.
    let is_generic = target(db).is_some_and(|target| target.processor.is_generic());
    if is_generic { 6 } else { source_version(db).clamp(5, 6) }
}

pub(crate) fn named_metadata(db: &dyn Db, name: &str) -> Vec<Metadata> {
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
