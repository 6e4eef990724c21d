//! The part of the call graph below one function.

use std::{cmp::Reverse, collections::BTreeMap};

use rewave_graph::Components;
use rustc_hash::FxHashMap;

use super::lookups::Program;
use crate::model::{LdsUse, RegisterFile};

pub(super) struct Reached<'a, P: Program> {
    program: &'a P,
    /// Breadth first, so the root comes first, and a node's number is its index here.
    pub(super) nodes: Vec<P::Function>,
    numbers: FxHashMap<P::Function, u32>,
    /// For each node, the caller through which it was found.
    parents: Vec<u32>,
    edges: Vec<Vec<u32>>,
}

/// The number of the function that the others are below.
const ROOT: u32 = 0;

impl<'a, P: Program> Reached<'a, P> {
    pub(super) fn by(program: &'a P, root: P::Function) -> Self {
        let mut nodes = vec![root];
        let mut numbers = FxHashMap::from_iter([(root, ROOT)]);
        let mut parents = vec![ROOT];
        let mut edges = Vec::new();
        // The nodes that have no row of edges yet are the worklist.
        while let Some(&node) = nodes.get(edges.len()) {
            let caller = edges.len() as u32;
            let number = |callee| {
                *numbers.entry(callee).or_insert_with(|| {
                    nodes.push(callee);
                    parents.push(caller);
                    nodes.len() as u32 - 1
                })
            };
            edges.push(program.callees(node).iter().copied().map(number).collect());
        }
        Reached { program, nodes, numbers, parents, edges }
    }

    fn name(&self, node: u32) -> String {
        self.program.name(self.nodes[node as usize]).to_owned()
    }

    /// The nearest of the functions that use the most registers themselves, and their count.
    pub(super) fn heaviest(&self, file: RegisterFile) -> Option<(P::Function, u32)> {
        let count = |&node| Some((node, file.count(&self.program.usage(node)?.resources)));
        // `max_by_key` gives the last of equals.
        self.nodes.iter().rev().filter_map(count).max_by_key(|&(_, count)| count)
    }

    /// A shortest chain of calls from the root.
    pub(super) fn path(&self, to: P::Function) -> Vec<String> {
        let mut node = self.numbers[&to];
        let mut path = vec![self.name(node)];
        while node != ROOT {
            node = self.parents[node as usize];
            path.push(self.name(node));
        }
        path.reverse();
        path
    }

    fn calls_of(&self, caller: u32) -> impl DoubleEndedIterator<Item = [u32; 2]> {
        self.edges[caller as usize].iter().map(move |&callee| [caller, callee])
    }

    /// Each caller with each of its callees.
    pub(super) fn calls(&self) -> Vec<[String; 2]> {
        let calls = (0..self.nodes.len() as u32).flat_map(|caller| self.calls_of(caller));
        calls.map(|ends| ends.map(|node| self.name(node))).collect()
    }

    /// Of a cycle on the way, it names the member that is entered and the one that is left.
    pub(super) fn deepest_stack(&self) -> Vec<String> {
        let components = Components::new(&self.edges);
        let depth = |node: u32| {
            let reach = self.program.reach(self.nodes[node as usize]);
            reach.resources.private_seg_size
        };
        let deepest_exit = |component| {
            let calls = components.members(component).iter().flat_map(|&it| self.calls_of(it));
            let exits = calls.filter(|&[_, to]| components.of(to) != component && depth(to) > 0);
            exits.rev().max_by_key(|&[_, to]| depth(to))
        };
        let mut path = vec![ROOT];
        let mut component = components.of(ROOT);
        while let Some([from, to]) = deepest_exit(component) {
            path.extend([from, to]);
            component = components.of(to);
        }
        // Outside cycles, a component is left by the function that entered it.
        path.dedup();
        path.into_iter().map(|node| self.name(node)).collect()
    }

    /// The members of each, nearest first.
    pub(super) fn cycles(&self) -> Vec<Vec<P::Function>> {
        let components = Components::new(&self.edges);
        let members = |cycle| {
            let members = components.members(cycle).iter().map(|&it| self.nodes[it as usize]);
            members.filter(|&member| member != self.program.indirect()).collect()
        };
        // Components are numbered callees first.
        (0..components.count()).rev().filter(|&it| components.is_cycle(it)).map(members).collect()
    }

    /// The largest first. Machine code does not name LDS variables, so only IR tells of them.
    pub(super) fn lds_uses(&self) -> Vec<LdsUse> {
        let mut uses = BTreeMap::new();
        for &function in &self.nodes {
            for (name, size) in self.program.named_lds(function) {
                let variable = uses.entry(name).or_insert_with(|| LdsUse {
                    name: name.to_owned(),
                    bytes: (size > 0).then_some(size),
                    functions: Vec::new(),
                });
                variable.functions.push(self.program.name(function).to_owned());
            }
        }
        let mut uses = Vec::from_iter(uses.into_values());
        uses.sort_by_key(|variable| Reverse(variable.bytes));
        uses
    }
}
