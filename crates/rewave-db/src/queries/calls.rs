//! The call graph, and usage joined over it.

use rewave_ir::{Declaration, DeclarationKind, Initializer};
use rewave_resources::{Components, Maxima, Reach};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    code::{code, local_spills, usage},
    settings::target,
    symbols::{declaration, facts, follow, function_ir, functions},
};
use crate::database::{Db, Item, Module};

#[derive(Default, PartialEq, Eq)]
pub(crate) struct Callees {
    /// Distinct, with aliases followed.
    pub(crate) direct: Box<[Item]>,
    through_pointer: bool,
}

#[salsa::tracked]
pub(crate) fn callees(db: &dyn Db, function: Item) -> Callees {
    let Some(code) = code(db, function) else { return Callees::default() };
    let direct = distinct(code.callees.iter().map(|name| follow(db, name)));
    Callees { direct, through_pointer: code.has_indirect_call }
}

fn distinct(items: impl Iterator<Item = Item>) -> Box<[Item]> {
    let mut seen = FxHashSet::default();
    items.filter(|&item| seen.insert(item)).collect()
}

/// Whether a variable only instructs the compiler, as `llvm.used` does, and is not emitted.
pub(crate) fn is_directive(name: &str, declaration: &Declaration) -> bool {
    name.starts_with("llvm.") || declaration.section.as_deref() == Some("llvm.metadata")
}

/// The callable functions whose address a function or variable takes.
#[salsa::tracked(returns(deref))]
pub(crate) fn addresses_taken(db: &dyn Db, symbol: Item) -> Box<[Item]> {
    let names = match declaration(db, symbol) {
        Some(
            variable @ Declaration {
                kind:
                    DeclarationKind::Variable {
                        initializer: Some(Initializer::Data { relocations, .. }),
                        ..
                    },
                ..
            },
        ) if !is_directive(symbol.name(db), variable) => {
            relocations.iter().map(|each| &each.symbol).collect()
        }
        _ => function_ir(db, symbol).map(|ir| ir.addresses_taken()).unwrap_or_default(),
    };
    let is_callable =
        |&item: &Item| facts(db, item).is_some_and(|it| it.is_function() && !it.is_kernel());
    distinct(names.into_iter().map(|name| follow(db, name)).filter(is_callable))
}

/// Where a function pointer may lead.
#[salsa::tracked(returns(deref))]
fn indirect_targets(db: &dyn Db) -> Box<[Item]> {
    if let Some(targets) = super::foreign::addresses_taken(db) {
        return targets;
    }
    let symbols = Module::get(db).symbols(db).iter();
    distinct(symbols.flat_map(|&symbol| addresses_taken(db, symbol)).copied())
}

/// A node's edges. Calls through pointers all pass through one node, which keeps the graph linear.
pub(crate) fn edges(db: &dyn Db, node: Item, indirect: Item) -> impl Iterator<Item = Item> {
    let (direct, through_pointer) = if node == indirect {
        (indirect_targets(db), false)
    } else {
        let callees = callees(db, node);
        (&*callees.direct, callees.through_pointer)
    };
    direct.iter().copied().chain(through_pointer.then_some(indirect))
}

#[derive(PartialEq, Eq)]
struct CallGraph {
    /// The module's functions, then whatever else they reach.
    nodes: Vec<Item>,
    numbers: FxHashMap<Item, u32>,
    components: Components,
}

impl CallGraph {
    /// The member that stands for a component as the key of queries.
    fn leader(&self, component: u32) -> Item {
        self.nodes[self.components.members(component)[0] as usize]
    }

    fn component_of(&self, node: Item) -> Option<u32> {
        Some(self.components.of(*self.numbers.get(&node)?))
    }
}

#[salsa::tracked]
fn call_graph(db: &dyn Db) -> CallGraph {
    let indirect = Module::get(db).indirect(db);
    let mut nodes = functions(db).to_vec();
    let mut numbers: FxHashMap<_, _> = nodes.iter().copied().zip(0..).collect();
    let mut rows = Vec::with_capacity(nodes.len());
    while let Some(&node) = nodes.get(rows.len()) {
        let number = |callee| {
            *numbers.entry(callee).or_insert_with(|| {
                nodes.push(callee);
                nodes.len() as u32 - 1
            })
        };
        rows.push(edges(db, node, indirect).map(number).collect());
    }
    CallGraph { nodes, numbers, components: Components::new(&rows) }
}

/// A node's share of the call graph. It stays equal while edges change elsewhere.
#[derive(PartialEq, Eq)]
enum Place {
    /// Another member leads the node's component.
    Follows(Item),
    Leads {
        members: Box<[Item]>,
        exits: Box<[Item]>,
        is_cycle: bool,
    },
}

#[salsa::tracked(returns(as_ref))]
fn component(db: &dyn Db, node: Item) -> Option<Place> {
    let graph = call_graph(db);
    let (components, number) = (&graph.components, graph.component_of(node)?);
    if graph.leader(number) != node {
        return Some(Place::Follows(graph.leader(number)));
    }
    let members = components.members(number).iter().map(|&member| graph.nodes[member as usize]);
    let mut exits: Box<_> =
        components.exits(number).iter().map(|&exit| graph.leader(exit)).collect();
    // Components are renumbered by edits elsewhere.
    exits.sort_unstable_by_key(salsa::plumbing::AsId::as_id);
    Some(Place::Leads { members: members.collect(), exits, is_cycle: components.is_cycle(number) })
}

/// The resource symbols of a node, which all members of its component share.
///
/// It asks for those of its callees, so [`join_callees_first`] must have run in this revision.
#[salsa::tracked]
pub(crate) fn reach(db: &dyn Db, node: Item) -> Reach {
    let unknown = || Reach::unknown(node.name(db).clone());
    match (component(db, node), target(db)) {
        (Some(&Place::Follows(leader)), _) => reach(db, leader).clone(),
        (Some(Place::Leads { members, exits, is_cycle }), Some(target)) => {
            let members: Vec<_> = members.iter().filter_map(|&member| usage(db, member)).collect();
            let exits: Vec<_> = exits.iter().map(|&exit| reach(db, exit)).collect();
            let is_pointer = || node == Module::get(db).indirect(db) && !exits.is_empty();
            if members.is_empty() && !is_pointer() {
                return unknown();
            }
            rewave_resources::join(target, &members, *is_cycle, &exits)
        }
        _ => unknown(),
    }
}

/// Brings [`reach`] up to date from the leaves upwards, so that it never nests deeply, whether it
/// is computed or only revalidated.
pub(crate) fn join_callees_first(db: &dyn Db) {
    let graph = call_graph(db);
    for component in 0..graph.components.count() {
        reach(db, graph.leader(component));
    }
}

/// Spilled VGPRs and SGPRs, summed over all that a function reaches. Most have none and no entry.
#[salsa::tracked]
fn spill_totals(db: &dyn Db) -> FxHashMap<Item, [u32; 2]> {
    let CallGraph { nodes, components, .. } = call_graph(db);
    let local: Vec<_> = functions(db).iter().map(|&function| local_spills(db, function)).collect();
    let [vgprs, sgprs] = [0, 1].map(|file| {
        let weights = (0..).zip(&local).map(|(node, spills)| (node, spills[file]));
        components.sums_over_reach(&weights.filter(|&(_, count)| count > 0).collect::<Vec<_>>())
    });
    let totals = (0..).map(|node| components.of(node) as usize).map(|at| [vgprs[at], sgprs[at]]);
    nodes.iter().copied().zip(totals).filter(|&(_, spills)| spills != [0, 0]).collect()
}

/// For each function, the flags of all that it reaches, if there are any.
pub(crate) fn flags_over_reach(db: &dyn Db, own: impl Fn(Item) -> u8) -> FxHashMap<Item, u8> {
    let CallGraph { nodes, components, .. } = call_graph(db);
    let mut flags: Vec<u8> = Vec::new();
    for component in 0..components.count() {
        let members = components.members(component).iter().map(|&it| own(nodes[it as usize]));
        let exits = components.exits(component).iter().map(|&exit| flags[exit as usize]);
        flags.push(members.chain(exits).fold(0, |all, each| all | each));
    }
    let joined = (0..).map(|node| flags[components.of(node) as usize]);
    nodes.iter().copied().zip(joined).filter(|&(_, flags)| flags != 0).collect()
}

pub(crate) fn spills(db: &dyn Db, function: Item) -> [u32; 2] {
    spill_totals(db).get(&function).copied().unwrap_or_default()
}

/// `None` if a function that would count has no code.
#[salsa::tracked(returns(copy))]
pub(crate) fn maxima(db: &dyn Db) -> Option<Maxima> {
    let callable = functions(db).iter().filter(|&&each| !super::kernels::is_kernel(db, each));
    let usages: Option<Vec<_>> = callable.map(|&function| usage(db, function)).collect();
    Some(rewave_resources::maxima(usages?.into_iter()))
}
