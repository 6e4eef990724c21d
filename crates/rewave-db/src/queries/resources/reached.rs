//! The part of the call graph below one function.

use std::{cmp::Reverse, collections::BTreeMap};

use rewave_graph::Components;
use rewave_ir::Constant;
use rustc_hash::FxHashMap;

use super::{graph::callees, local::usage, reach::reach};
use crate::{
    database::Db,
    inputs::Item,
    model::{LdsUse, RegisterFile},
    queries::source::{facts, function_body},
};

pub(crate) struct Reached {
    /// Breadth first, so the function itself comes first.
    pub(crate) nodes: Vec<Item>,
    numbers: FxHashMap<Item, u32>,
    /// For each node, the caller through which it was found.
    parents: Vec<u32>,
    edges: Vec<Vec<u32>>,
}

impl Reached {
    pub(crate) fn by(db: &dyn Db, function: Item) -> Reached {
        let mut nodes = vec![function];
        let mut numbers = FxHashMap::from_iter([(function, 0)]);
        let mut parents = vec![0];
        let mut edges = Vec::new();
        while let Some(&node) = nodes.get(edges.len()) {
            let caller = edges.len() as u32;
            let number = |callee| {
                *numbers.entry(callee).or_insert_with(|| {
                    nodes.push(callee);
                    parents.push(caller);
                    nodes.len() as u32 - 1
                })
            };
            edges.push(callees(db, node).iter().copied().map(number).collect());
        }
        Reached { nodes, numbers, parents, edges }
    }

    /// The nearest of the functions that use the most registers themselves, and their count.
    pub(crate) fn heaviest(&self, db: &dyn Db, file: RegisterFile) -> Option<(Item, u32)> {
        let count = |&node: &Item| Some((node, file.count(&usage(db, node)?.resources)));
        self.nodes.iter().rev().filter_map(count).max_by_key(|&(_, count)| count)
    }

    pub(crate) fn path(&self, db: &dyn Db, to: Item) -> Vec<String> {
        let caller = |&node: &u32| (node != 0).then(|| self.parents[node as usize]);
        let mut path: Vec<_> = std::iter::successors(Some(self.numbers[&to]), caller).collect();
        path.reverse();
        self.names(db, &path)
    }

    pub(crate) fn calls(&self, db: &dyn Db) -> Vec<[String; 2]> {
        let calls =
            (0..).zip(&self.edges).flat_map(|(from, row)| row.iter().map(move |&to| [from, to]));
        calls.map(|ends| ends.map(|node| self.nodes[node as usize].name(db).to_string())).collect()
    }

    fn names(&self, db: &dyn Db, nodes: &[u32]) -> Vec<String> {
        nodes.iter().map(|&node| self.nodes[node as usize].name(db).to_string()).collect()
    }

    /// Of a cycle on the way, it names the member that is entered and the one that is left.
    pub(crate) fn deepest_stack(&self, db: &dyn Db) -> Vec<String> {
        let components = Components::new(&self.edges);
        let depth = |node: u32| reach(db, self.nodes[node as usize]).resources.private_seg_size;
        let mut path = vec![0];
        loop {
            let component = components.of(path[path.len() - 1]);
            let members = components.members(component).iter();
            let calls = members
                .flat_map(|&from| self.edges[from as usize].iter().map(move |&to| (from, to)));
            let exits = calls.filter(|&(_, to)| components.of(to) != component && depth(to) > 0);
            let Some((from, to)) = exits.rev().max_by_key(|&(_, to)| depth(to)) else { break };
            path.extend([from, to]);
        }
        path.dedup();
        self.names(db, &path)
    }

    /// The members of each, nearest first.
    pub(crate) fn cycles(&self, db: &dyn Db) -> Vec<Vec<Item>> {
        let components = Components::new(&self.edges);
        let members = |cycle| {
            let members = components.members(cycle).iter().map(|&it| self.nodes[it as usize]);
            members.filter(|&member| member != db.indirect()).collect()
        };
        (0..components.count()).rev().filter(|&it| components.is_cycle(it)).map(members).collect()
    }
}

/// The largest first. Machine code does not name LDS variables, so only IR tells of them.
pub(crate) fn lds_uses(db: &dyn Db, reached: &Reached) -> Vec<LdsUse> {
    let mut uses = BTreeMap::new();
    for (function, ir) in reached.nodes.iter().filter_map(|&it| Some((it, function_body(db, it)?)))
    {
        for (value, _) in ir.values.iter() {
            if let Some(&Constant::Global(global)) = ir.constant(value)
                && let name = &ir.globals[global]
                && let Some(variable) = facts(db, db.symbol(name)).and_then(|it| it.variable())
                && variable.is_lds()
            {
                let bytes = Some(variable.size).filter(|&size| size > 0);
                let new = || LdsUse { name: name.to_string(), bytes, functions: Vec::new() };
                uses.entry(name).or_insert_with(new).functions.push(function.name(db).to_string());
            }
        }
    }
    let mut uses: Vec<_> = uses.into_values().collect();
    uses.sort_by_key(|each| Reverse(each.bytes));
    uses
}
