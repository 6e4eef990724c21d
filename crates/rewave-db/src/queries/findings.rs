//! Each item's errors and warnings, placed within its own text.

use std::borrow::Cow;

use rewave_ir::{
    Declaration, DeclarationKind, Initializer, Parsed, Resolved, address_space, limits, meaning,
    split::Key,
};
use rewave_isa::{Target, target::Triple};
use rewave_object::write::Descriptor;
use rewave_resources::{Demand, Resources};
use rustc_hash::FxHashSet;

use super::{
    calls::{edges, is_directive, reach},
    code::{local_usage, machine_code, usage},
    kernels::{descriptor, is_kernel},
    recall::recalled,
    settings::{self, named_target, source_version},
    spirv::{self, is_spirv},
    symbols::{
        Scope, check_references, facts, is_emitted_function, parsed_declaration, parsed_function,
        resolved,
    },
};
use crate::{
    Severity,
    database::{Db, Item, Module},
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Finding {
    pub(crate) severity: Severity,
    pub(crate) offset: u32,
    pub(crate) message: String,
}

impl Finding {
    pub(crate) fn error(offset: u32, message: impl Into<String>) -> Self {
        Self { severity: Severity::Error, offset, message: message.into() }
    }

    pub(crate) fn warning(offset: u32, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(offset, message) }
    }
}

impl From<&rewave_ir::Error> for Finding {
    fn from(error: &rewave_ir::Error) -> Self {
        Self::error(error.offset, &error.message)
    }
}

/// Sorted by offset.
pub(crate) fn findings(db: &dyn Db, item: Item) -> Cow<'_, [Finding]> {
    match item.key(db) {
        // Debug information has very many nodes, each quicker to check than to remember.
        Key::Metadata(_) if !super::foreign::is_foreign(db) => {
            rewave_ir::check_item(item.text(db), &Scope(db)).iter().map(Finding::from).collect()
        }
        _ => remembered_findings(db, item).into(),
    }
}

#[salsa::tracked(returns(deref))]
fn remembered_findings(db: &dyn Db, item: Item) -> Box<[Finding]> {
    let mut found = Vec::new();
    match item.key(db) {
        // llc is the judge of its own input.
        key if super::foreign::is_foreign(db) => {
            found.extend(setting(db, key));
            found.extend(target_finding(db, item, 0));
            found.extend(super::foreign::findings(db, item));
        }
        Key::Symbol(_) => symbol(db, item, &mut found),
        key => {
            found
                .extend(rewave_ir::check_item(item.text(db), &Scope(db)).iter().map(Finding::from));
            found.extend(setting(db, key));
            found.extend(check_metadata(db, key).err().map(|message| Finding::error(0, message)));
        }
    }
    found.sort_by_key(|finding| finding.offset);
    found.into()
}

fn setting(db: &dyn Db, key: &Key) -> Option<Finding> {
    match key {
        Key::Triple if is_spirv(db) => None,
        Key::Triple => match settings::triple(db) {
            Ok(_) if named_target(db).is_some_and(|(_, it)| it.processor.is_some()) => None,
            Ok(Triple { processor: Some(processor), .. }) => processor_finding(db, processor, 0),
            Ok(triple) => family_finding(db, triple),
            Err(triple) => {
                let message = format!(
                    "the triple `{triple}` is not supported: only `amdgcn-amd-amdhsa` and its \
                     newer spellings are, and with rewave's own engine `spirv64`"
                );
                Some(Finding::error(0, message))
            }
        },
        Key::NamedMetadata(name) if name == settings::MODULE_FLAGS => {
            let version = Some(source_version(db)).filter(|&version| version > 6)?;
            Some(Finding::error(0, format!("code object version {version} is not supported")))
        }
        _ => None,
    }
}

/// Whether named metadata asks for something that the native engine does not do.
fn check_metadata(db: &dyn Db, key: &Key) -> Result<(), String> {
    match key {
        Key::NamedMetadata(name) if name == settings::MODULE_FLAGS => {
            let mut flags = settings::module_flags(db).iter();
            flags.try_for_each(|(name, value)| meaning::check_module_flag(name, value))
        }
        Key::NamedMetadata(name) => {
            meaning::check_named_metadata(name, || settings::named_metadata(db, name).len())
        }
        _ => Ok(()),
    }
}

fn symbol(db: &dyn Db, item: Item, found: &mut Vec<Finding>) {
    let Some(Parsed { value, errors, references }) = parsed_declaration(db, item) else { return };
    found.extend(errors.iter().map(Finding::from));
    let Some(declaration) = value else { return };
    // A broken alias has a message of its own.
    if resolved(db, item).is_some() {
        found.extend(check_references(db, references).iter().map(Finding::from));
    }
    if is_spirv(db) && spirv::is_definition(db, item) {
        found.extend(parsed_function(db, item).errors.iter().map(Finding::from));
        if found.is_empty() {
            found.extend(spirv::findings(db, item));
        }
    } else if is_emitted_function(declaration) {
        found.extend(target_conflict(db, item));
        function(db, item, found);
    } else if found.is_empty() {
        found.extend(data(db, item, declaration).map(|message| Finding::error(0, message)));
    }
    if let Some(section) = &declaration.section
        && is_spirv(db)
        && !is_directive(item.name(db), declaration)
        && facts(db, item).is_some_and(|facts| facts.defined)
    {
        found.push(Finding::error(0, format!("SPIR-V cannot express the section `{section}`")));
    }
}

/// What is wrong with a variable or alias that parses.
fn data(db: &dyn Db, item: Item, declaration: &Declaration) -> Option<String> {
    use address_space::{CONSTANT, FLAT, GLOBAL, LDS};
    let name = item.name(db);
    let is_lds = |item| facts(db, item).and_then(|it| it.variable()).is_some_and(|it| it.is_lds());
    match &declaration.kind {
        DeclarationKind::Function { .. } => None,
        DeclarationKind::Variable { facts, .. } if is_directive(name, declaration) => {
            let runs_code = name == "llvm.global_ctors" || name == "llvm.global_dtors";
            (runs_code && facts.size > 0)
                .then(|| "global constructors and destructors are not supported".into())
        }
        DeclarationKind::Variable { .. } if is_spirv(db) => None,
        DeclarationKind::Variable { facts, .. }
            if !matches!(facts.address_space, FLAT | GLOBAL | LDS | CONSTANT) =>
        {
            Some(format!("variables in address space {} are not supported", facts.address_space))
        }
        DeclarationKind::Variable { initializer, .. } => {
            let Some(Initializer::Data { relocations, .. }) = initializer else { return None };
            let target = &relocations.iter().find(|each| is_lds(db.symbol(&each.symbol)))?.symbol;
            Some(format!("`@{target}` is in LDS, so its address cannot initialise a variable"))
        }
        DeclarationKind::Alias { .. } => Some(match resolved(db, item) {
            None => format!(
                "this alias reaches no symbol: its target is missing or has errors, \
                 or leads through a circle or more than {} aliases",
                limits::ALIAS_CHAIN
            ),
            Some(_) if is_lds(item) => "aliases of LDS variables are not supported".into(),
            Some(Resolved { facts, .. }) if !facts.defined => {
                "an alias must stand for a definition".into()
            }
            Some(Resolved { facts, aliasee }) => {
                let size = facts.variable().map_or(0, |variable| variable.size);
                let offset = aliasee.as_ref()?.1;
                (offset as u64 > size)
                    .then(|| "this alias points outside its variable, or into a function".into())?
            }
        }),
    }
}

/// What is wrong with the target, if this is the function that names it.
fn target_finding(db: &dyn Db, item: Item, here: u32) -> Option<Finding> {
    let (_, request) = named_target(db).filter(|(function, _)| *function == item)?;
    processor_finding(db, request.processor.as_deref()?, here)
}

/// A module has one processor and one mode of XNACK and of ECC: the first that a function names.
fn target_conflict(db: &dyn Db, function: Item) -> Option<Finding> {
    let (_, settled) = named_target(db)?;
    let asked = settings::target_request(db, function)?;
    let modes =
        [("xnack", asked.xnack, settled.xnack), ("sramecc", asked.sramecc, settled.sramecc)];
    for (name, here, there) in modes {
        if here.zip(there).is_some_and(|(here, there)| here != there) {
            let message = format!("this function and an earlier one disagree on `{name}`");
            return Some(Finding::error(0, message));
        }
    }
    let (here, there) = asked.processor.as_ref().zip(settled.processor.as_ref())?;
    let target = settings::target(db)?;
    let message = format!("this function was made for {here}, and is compiled for {target}");
    (here != there && here != target.name()).then(|| Finding::warning(0, message))
}

/// A triple that names only a family leaves the processor to be chosen.
fn family_finding(db: &dyn Db, triple: &Triple) -> Option<Finding> {
    let target = settings::target(db)?;
    let family = triple.family.as_deref()?;
    if triple.covers(target.name()) {
        return None;
    }
    let made_for = format!("this IR was made for the {family} family");
    Some(match Module::get(db).requested_target(db) {
        Some(_) => Finding::warning(0, format!("{made_for}, and is compiled for {target}")),
        None => Finding::error(0, format!("{made_for}: choose one of its processors")),
    })
}

fn processor_finding(db: &dyn Db, named: &str, here: u32) -> Option<Finding> {
    match (Module::get(db).requested_target(db), named.parse::<Target>()) {
        (None, Err(error)) => Some(Finding::error(here, error.to_string())),
        (Some(requested), _) if requested.name() != named => {
            let message = format!("this IR was made for {named}, and is compiled for {requested}");
            Some(Finding::warning(here, message))
        }
        _ => None,
    }
}

fn function(db: &dyn Db, item: Item, found: &mut Vec<Finding>) {
    let names_target = || named_target(db).is_some_and(|(function, _)| *function == item);
    if recalled(db, item).is_some() && !is_kernel(db, item) && !names_target() {
        return;
    }
    let parsed = parsed_function(db, item);
    let here = parsed.positions.name;
    found.extend(parsed.errors.iter().map(Finding::from));
    found.extend(target_finding(db, item, here));
    for diagnostic in machine_code(db, item).iter().flat_map(|compiled| &compiled.diagnostics) {
        let offset = diagnostic.at.map_or(here, |value| parsed.positions.of(value));
        found.push(match diagnostic.severity {
            rewave_codegen::Severity::Error => Finding::error(offset, &diagnostic.message),
            rewave_codegen::Severity::Warning => Finding::warning(offset, &diagnostic.message),
        });
    }
    if let Some(Err(error)) = local_usage(db, item) {
        found.push(Finding::error(here, error.to_string()));
    }
    if is_kernel(db, item)
        && let (Some(descriptor), Some(target)) =
            (descriptor(db, item), settings::function_target(db, item))
    {
        kernel(db, item, target, descriptor, here, found);
    }
}

/// Whether a kernel can be launched with all that it reaches.
fn kernel(
    db: &dyn Db,
    item: Item,
    target: Target,
    descriptor: &Descriptor,
    here: u32,
    found: &mut Vec<Finding>,
) {
    let (limits, reach) = (target.limits(), reach(db, item));
    for (what, needed, limit) in [
        ("stack for each lane", reach.least_stack, limits.max_frame_bytes),
        ("LDS", descriptor.lds_bytes, limits.lds_bytes),
    ] {
        if needed > limit {
            let message = format!(
                "this kernel needs {needed} bytes of {what}, and {} has {limit}",
                target.name()
            );
            found.push(Finding::error(here, message));
        }
    }

    let (needed, size) = (descriptor.vgpr_count, descriptor.setup.workgroup_size.1);
    let allowed = target.vector_budget(target.min_waves_for_workgroup(size));
    let (wanted, (waves, _)) =
        (descriptor.setup.waves_per_eu.0, Demand::of(descriptor).occupancy(target));
    if needed > allowed {
        let blame = blame(db, item, target, allowed);
        let message = format!(
            "this kernel needs {needed} vector registers, but its workgroup of {size} leaves it {allowed}: {blame}"
        );
        found.push(Finding::error(here, message));
    } else if needed > target.vector_budget(wanted) {
        let blame = blame(db, item, target, target.vector_budget(wanted));
        let message =
            format!("this kernel asks for {wanted} waves per SIMD and gets {waves}: {blame}");
        found.push(Finding::warning(here, message));
    }

    // Those that the module defines have errors of their own.
    let is_absent =
        |name: &&smol_str::SmolStr| !facts(db, db.symbol(name)).is_some_and(|it| it.defined);
    if let Some(name) = reach.unknown_callees.iter().find(is_absent) {
        let callee = if name == Module::get(db).indirect(db).name(db) {
            "a call through a pointer".to_owned()
        } else {
            format!("`@{name}`")
        };
        let message = format!(
            "this kernel reaches {callee}, whose code is not in the input; \
             it is assumed to use its caller's whole register budget and a dynamic stack"
        );
        found.push(Finding::warning(here, message));
    }
}

/// Names the functions that take a kernel past `allowed` vector registers.
fn blame(db: &dyn Db, kernel: Item, target: Target, allowed: u32) -> String {
    let indirect = Module::get(db).indirect(db);
    let culprit = |file: &str, count: fn(&Resources) -> u32| {
        let most = count(&reach(db, kernel).resources);
        let (mut pending, mut seen, mut last) = (vec![kernel], FxHashSet::default(), kernel);
        while let Some(node) = pending.pop() {
            match usage(db, node) {
                Some(usage) if count(&usage.resources) == most => {
                    return format!("`@{}` uses {most} {file}", node.name(db));
                }
                Some(_) => last = node,
                None => {}
            }
            let sets_it =
                |&callee: &Item| seen.insert(callee) && count(&reach(db, callee).resources) == most;
            pending.extend(edges(db, node, indirect).filter(sets_it));
        }
        format!("`@{}` calls unknown code that may use {most} {file}", last.name(db))
    };
    let vgprs = || culprit("VGPRs", |resources| resources.num_vgpr);
    match reach(db, kernel).resources {
        Resources { num_vgpr, .. } if target.total_vgprs(num_vgpr, 0) > allowed => vgprs(),
        _ => format!("{} and {}", vgprs(), culprit("AGPRs", |resources| resources.num_agpr)),
    }
}
