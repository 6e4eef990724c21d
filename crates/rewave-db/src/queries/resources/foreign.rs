//! Code that rewave did not generate: what it does not tell, and what its kernels declare wrongly.

use std::cell::LazyCell;

use rewave_resources::recover::{Declared, Recovered};
use rustc_hash::FxHashMap;

use super::{
    graph::call_graph, launch::launch_obstacle, local::usage, reach::reach, reached::Reached,
};
use crate::{
    database::Db,
    inputs::Item,
    model::{DEFAULT_STACK_BYTES, Defect, DefectKind, RegisterFile},
    queries::{code::recovered, source::target},
};

/// The figures that machine code leaves open.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Unknowns {
    pub(crate) stack: bool,
    pub(crate) spills: bool,
}

impl Unknowns {
    fn of(function: &Recovered) -> Self {
        Self { stack: !function.is_frame_known, spills: !function.are_spills_known }
    }

    fn union(self, other: Self) -> Self {
        Self { stack: self.stack || other.stack, spills: self.spills || other.spills }
    }
}

/// What is unknown of a function or of anything that it reaches.
pub(crate) fn unknowns(db: &dyn Db, function: Item) -> Unknowns {
    module_unknowns(db).get(&function).copied().unwrap_or_default()
}

#[salsa::tracked]
fn module_unknowns(db: &dyn Db) -> FxHashMap<Item, Unknowns> {
    let graph = call_graph(db);
    let mut by_component: Vec<Unknowns> = Vec::new();
    let mut by_function = FxHashMap::default();
    for component in 0..graph.components.count() {
        let own = graph.members(component).filter_map(|member| recovered(db, member));
        let below = graph.components.exits(component).iter().map(|&it| by_component[it as usize]);
        let all = own.map(Unknowns::of).chain(below).fold(Unknowns::default(), Unknowns::union);
        by_component.push(all);
        if all != Unknowns::default() {
            by_function.extend(graph.members(component).map(|member| (member, all)));
        }
    }
    by_function
}

/// Nothing here rests on what is assumed of unknown callees.
#[salsa::tracked(returns(deref))]
pub(crate) fn defects(db: &dyn Db, kernel: Item) -> Vec<Defect> {
    let declared = recovered(db, kernel).and_then(|it| it.declared.as_ref());
    let (Some(declared), Some(target)) = (declared, target(db)) else { return Vec::new() };
    let mut defects = Vec::new();
    let mut add = |kind, rest: String| {
        defects.push(Defect { kind, message: format!("`{}` {rest}", kernel.name(db)) });
    };
    // Only a defect needs the graph below the kernel, to name its cause.
    let reached = LazyCell::new(|| Reached::by(db, kernel));
    let counts = [declared.vgprs, declared.agprs, declared.sgprs];
    for (file, declared) in RegisterFile::ALL.into_iter().zip(counts) {
        if file.count(&reach(db, kernel).resources) > declared
            && let Some((user, needed)) = reached.heaviest(db, file)
            && needed > declared
        {
            let path = reached.path(db, user);
            let user = user.name(db);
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
    reached: &LazyCell<Reached, impl FnOnce() -> Reached>,
) -> Option<String> {
    let reach = reach(db, kernel);
    let bytes = declared.stack_bytes;
    // The runtime gives a kernel with a dynamic stack at least its default.
    let given = if declared.has_dynamic_stack { bytes.max(DEFAULT_STACK_BYTES) } else { bytes };
    if reach.least_stack > given {
        let path = reached.deepest_stack(db).join(" -> ");
        let needed = reach.least_stack;
        return Some(format!(
            "declares {bytes} bytes of stack, but its code reaches {needed} ({path})"
        ));
    }
    let is_unbounded = reach.resources.has_recursion || reach.resources.has_dyn_sized_stack;
    if !is_unbounded || declared.has_dynamic_stack {
        return None;
    }
    let grows = |&&it: &&Item| usage(db, it).is_some_and(|it| it.resources.has_dyn_sized_stack);
    let cause = match reached.cycles(db).first() {
        Some(cycle) => format!("`{}` recurses", cycle[0].name(db)),
        None => format!("`{}` allocates at run time", reached.nodes.iter().find(grows)?.name(db)),
    };
    Some(format!("declares a fixed stack of {bytes} bytes, but {cause}"))
}
