//! What a kernel declares: its LDS and its descriptor.

use rewave_object::write::Descriptor;
use rewave_resources::{KernelLds, LdsVariable};
use smol_str::SmolStr;

use super::{
    calls::reach,
    code::{info, usage},
    settings::function_target,
    symbols::{facts, functions},
};
use crate::database::{Db, Item};

pub(crate) fn is_kernel(db: &dyn Db, function: Item) -> bool {
    match facts(db, function) {
        Some(facts) => facts.is_kernel(),
        None => function.imported(db).as_ref().is_some_and(|it| it.declared.is_some()),
    }
}

/// The LDS variables that a function, or what it reaches, finds through tables.
pub(crate) fn reached_lds(db: &dyn Db, function: Item) -> impl Iterator<Item = LdsVariable<'_>> {
    reach(db, function).lds_variables.iter().filter_map(move |name| {
        let variable = facts(db, db.symbol(name))?.variable()?;
        Some(LdsVariable { name, size: variable.size, align: variable.align })
    })
}

#[salsa::tracked(returns(as_ref))]
pub(crate) fn lds_layout(db: &dyn Db, kernel: Item) -> Option<KernelLds> {
    let own = &info(db, kernel)?.lds;
    Some(KernelLds::lay_out(&own.variables, own.bytes, own.dynamic_align, reached_lds(db, kernel)))
}

/// For each variable that a callable function names, its offset in each kernel, by id.
#[salsa::tracked(returns(deref))]
pub(crate) fn lds_tables(db: &dyn Db) -> Vec<(SmolStr, Vec<u32>)> {
    let usages = functions(db).iter().filter_map(|&function| usage(db, function));
    let names = usages.flat_map(|usage| usage.lds_variables.iter().cloned());
    let names: rewave_resources::NameSet = names.collect();
    if names.is_empty() {
        return Vec::new();
    }
    let kernels = functions(db).iter().filter(|&&function| is_kernel(db, function));
    let layouts: Vec<_> = kernels.filter_map(|&kernel| lds_layout(db, kernel)).collect();
    let offsets = |name: &str| layouts.iter().map(|layout| layout.offset(name)).collect();
    names.iter().map(|name| (name.clone(), offsets(name))).collect()
}

/// `None` unless it is a kernel with code.
#[salsa::tracked(returns(as_ref))]
pub(crate) fn descriptor(db: &dyn Db, kernel: Item) -> Option<Descriptor> {
    let setup = &info(db, kernel)?.kernel.as_ref()?.setup;
    usage(db, kernel)?;
    let lds_bytes = lds_layout(db, kernel)?.bytes;
    Some(Descriptor::new(
        function_target(db, kernel)?,
        setup,
        &reach(db, kernel).resources,
        lds_bytes,
    ))
}
