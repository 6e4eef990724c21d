//! What a kernel declares: its LDS and its descriptor.

use rewave_object::write::Descriptor;
use rewave_resources::{KernelLds, LdsVariable};
use smol_str::SmolStr;

use super::{local::usage, reach::reach, totals::tabled_lds_variables};
use crate::{
    database::Db,
    inputs::Item,
    queries::{
        code::native::info,
        source::{facts, function_target, functions, is_kernel},
    },
};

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
    let names = tabled_lds_variables(db);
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
    let target = function_target(db, kernel)?;
    Some(Descriptor::new(target, setup, &reach(db, kernel).resources, lds_bytes))
}
