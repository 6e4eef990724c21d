//! Code that rewave did not generate: what its kernels declare, beside what they reach.

use rewave_isa::Target;
use rewave_resources::{
    Demand, Resources,
    recover::{Declared, Recovered},
};
use rustc_hash::FxHashMap;

use super::{
    calls::{flags_over_reach, reach},
    code::{info, local_usage, usage},
    findings::Finding,
    kernels::is_kernel,
    llvm,
    report::{add_launch, published},
    settings::target,
};
use crate::{
    Defect, DefectKind, FunctionReport, Generator, RegisterFile,
    database::{Db, Item, Module},
    explain::{DEFAULT_STACK_BYTES, Reached, lds_uses},
};

const FRAME_IS_UNKNOWN: u8 = 1;
const SPILLS_ARE_UNKNOWN: u8 = 2;

#[salsa::tracked(returns(copy))]
pub(crate) fn generator(db: &dyn Db) -> Generator {
    let of_ir = || if llvm::llc(db).is_some() { Generator::Llvm } else { Generator::Native };
    Module::get(db).imported(db).as_ref().map_or_else(of_ir, |contents| contents.generator)
}

pub(crate) fn is_foreign(db: &dyn Db) -> bool {
    generator(db) != Generator::Native
}

pub(crate) fn recovered(db: &dyn Db, function: Item) -> Option<&Recovered> {
    match generator(db) {
        Generator::Native => None,
        Generator::Llvm => llvm::recovered(db, function),
        _ => function.imported(db).as_deref(),
    }
}

/// `None` if the code is rewave's own, whose IR tells.
pub(crate) fn addresses_taken(db: &dyn Db) -> Option<Box<[Item]>> {
    let imported = Module::get(db).imported(db).as_ref().map(|it| it.address_taken.clone());
    imported.or_else(|| llvm::llc(db).map(|_| llvm::addresses_taken(db)))
}

/// IR, where there is any, tells more of a launch than the metadata does.
pub(crate) fn demand(db: &dyn Db, kernel: Item) -> Option<(Demand, bool)> {
    let Declared { mut demand, has_dynamic_lds, .. } = *recovered(db, kernel)?.declared.as_ref()?;
    let Some(info) = info(db, kernel) else { return Some((demand, has_dynamic_lds)) };
    demand.workgroup_size = info.workgroup_size;
    let variables = lds_uses(db, &Reached::by(db, kernel));
    Some((demand, has_dynamic_lds || variables.iter().any(|variable| variable.bytes.is_none())))
}

fn own_doubts(db: &dyn Db, function: Item) -> u8 {
    recovered(db, function).map_or(0, |it| {
        (u8::from(!it.is_frame_known) * FRAME_IS_UNKNOWN)
            | (u8::from(!it.are_spills_known) * SPILLS_ARE_UNKNOWN)
    })
}

#[salsa::tracked]
fn doubts(db: &dyn Db) -> FxHashMap<Item, u8> {
    flags_over_reach(db, |function| own_doubts(db, function))
}

/// Takes a report of what a function reaches, and adds what it declares and what is not known.
pub(crate) fn complete(db: &dyn Db, function: Item, report: &mut FunctionReport) {
    let Some(recovered) = recovered(db, function) else { return };
    let doubts = doubts(db).get(&function).copied().unwrap_or(0);
    report.code_bytes = Some(recovered.code.bytes.len() as u32);
    report.local.iter_mut().for_each(|it| it.is_stack_known = recovered.is_frame_known);
    report.resources.iter_mut().for_each(|it| it.is_stack_known = doubts & FRAME_IS_UNKNOWN == 0);
    if doubts & SPILLS_ARE_UNKNOWN != 0 {
        (report.vgpr_spills, report.sgpr_spills) = (None, None);
    }
    let Some(declared) = &recovered.declared else { return };
    let reached = usage(db, function).map(|_| reach(db, function).resources).unwrap_or_default();
    let has_recursion = declared.has_dynamic_stack && reached.has_recursion;
    report.reached = report.resources.replace(published(&Resources {
        num_vgpr: declared.vgprs,
        num_agpr: declared.agprs,
        numbered_sgpr: declared.sgprs,
        private_seg_size: declared.stack_bytes,
        has_recursion,
        has_dyn_sized_stack: declared.has_dynamic_stack
            && (reached.has_dyn_sized_stack || !has_recursion),
        ..reached
    }));
    report.defects = defects(db, function).to_vec();
    add_launch(db, function, report);
}

pub(crate) fn findings(db: &dyn Db, item: Item) -> Vec<Finding> {
    let mut found = llvm::findings(db, item);
    if let Some(Err(error)) = local_usage(db, item) {
        found.push(Finding::warning(
            0,
            format!("the figures of `{}` are unknown: {error}", item.name(db)),
        ));
    }
    if is_kernel(db, item) {
        found.extend(defects(db, item).iter().map(|defect| Finding::warning(0, &defect.message)));
    }
    found
}

/// Nothing here rests on what is assumed of unknown callees.
#[salsa::tracked(returns(deref))]
fn defects(db: &dyn Db, kernel: Item) -> Vec<Defect> {
    let declared = recovered(db, kernel).and_then(|it| it.declared.as_ref());
    let (Some(declared), Some(target)) = (declared, target(db)) else { return Vec::new() };
    let (name, mut defects) = (kernel.name(db), Vec::new());
    let mut add =
        |kind, rest: String| defects.push(Defect { kind, message: format!("`{name}` {rest}") });
    let reached = std::cell::LazyCell::new(|| Reached::by(db, kernel));
    let counts = [declared.vgprs, declared.agprs, declared.sgprs];
    for (file, declared) in RegisterFile::ALL.into_iter().zip(counts) {
        if file.count(&reach(db, kernel).resources) > declared
            && let Some((user, needed)) = reached.heaviest(db, file).filter(|it| it.1 > declared)
        {
            let (path, user) = (reached.path(db, user), user.name(db));
            let route =
                if path.len() > 1 { format!(" ({})", path.join(" -> ")) } else { String::new() };
            add(
                DefectKind::DeclaredRegisters,
                format!("declares {declared} {file}, but `{user}` uses {needed}{route}"),
            );
        }
    }
    if let Some(shortfall) = stack_shortfall(db, kernel, declared, &reached) {
        add(DefectKind::DeclaredStack, shortfall);
    }
    if let Some(obstacle) = launch_obstacle(target, declared.demand) {
        add(DefectKind::Launch, format!("cannot launch: {obstacle}"));
    }
    defects
}

fn stack_shortfall(
    db: &dyn Db,
    kernel: Item,
    declared: &Declared,
    reached: &impl std::ops::Deref<Target = Reached>,
) -> Option<String> {
    let (reach, bytes) = (reach(db, kernel), declared.stack_bytes);
    // The runtime gives a kernel with a dynamic stack at least its default.
    let given = if declared.has_dynamic_stack { bytes.max(DEFAULT_STACK_BYTES) } else { bytes };
    if reach.least_stack > given {
        let path = reached.deepest_stack(db).join(" -> ");
        let needed = reach.least_stack;
        return Some(format!(
            "declares {bytes} bytes of stack, but its code reaches {needed} ({path})"
        ));
    }
    let is_open = reach.resources.has_recursion || reach.resources.has_dyn_sized_stack;
    (is_open && !declared.has_dynamic_stack).then_some(())?;
    let grows = |&&it: &&Item| usage(db, it).is_some_and(|it| it.resources.has_dyn_sized_stack);
    let cause = match reached.cycles(db).first() {
        Some(cycle) => format!("`{}` recurses", cycle[0].name(db)),
        None => format!("`{}` allocates at run time", reached.nodes.iter().find(grows)?.name(db)),
    };
    Some(format!("declares a fixed stack of {bytes} bytes, but {cause}"))
}

/// Why the largest workgroup cannot start.
pub(crate) fn launch_obstacle(target: Target, demand: Demand) -> Option<String> {
    let Demand { vector_registers: needed, workgroup_size: (_, size), lds_bytes, .. } = demand;
    let target = target.with_cu_mode(demand.cu_mode);
    let (limits, allowed) =
        (target.limits(), target.vector_budget(target.min_waves_for_workgroup(size)));
    Some(if size > limits.max_workgroup_size {
        format!("a workgroup has at most {} work-items, not {size}", limits.max_workgroup_size)
    } else if needed > allowed {
        format!("it takes {needed} vector registers, and a workgroup of {size} leaves it {allowed}")
    } else if lds_bytes > limits.lds_bytes {
        format!("it takes {lds_bytes} bytes of LDS, and {} has {}", target.name(), limits.lds_bytes)
    } else {
        return None;
    })
}
