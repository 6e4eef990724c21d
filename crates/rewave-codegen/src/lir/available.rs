//! Value numbering: the nodes that a new one may be replaced by.
//!
//! The table is a small cache and forgets freely. That costs a repeated instruction now and then,
//! and saves the registers that a distant reuse would tie up.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::{Block, Function, Op, Ty, Value};

const MOST_SETS: usize = 2048;
/// A node of another block is reused only if fewer than this many have been made since.
const REACH: u32 = 400;

#[derive(Clone, Copy)]
struct Entry {
    value: Value,
    block: Block,
    /// More of its hash, so that a miss need not look at the node.
    tag: u32,
}

pub(super) struct Available {
    /// Two entries for each hash, the newer first.
    sets: Vec<[Entry; 2]>,
    /// By block: whether it dominates the one that is being built.
    dominates: Vec<bool>,
    /// What is older than the last call is cheaper made again than kept across it.
    pub(super) last_call: Value,
}

/// Where in the table a node belongs.
#[derive(Clone, Copy)]
pub(super) struct Set(usize, u32);

impl Available {
    pub(super) fn new(expected_nodes: usize) -> Available {
        // The first node of a function is undefined, so it matches nothing.
        let empty = Entry { value: Value(0), block: Function::ENTRY, tag: 0 };
        let sets = vec![[empty; 2]; expected_nodes.next_power_of_two().clamp(32, MOST_SETS)];
        Available { sets, dominates: Vec::new(), last_call: Value(0) }
    }

    pub(super) fn set_dominates(&mut self, block: Block, dominates: bool) {
        let index = block.0 as usize;
        self.dominates.resize(self.dominates.len().max(index + 1), false);
        self.dominates[index] = dominates;
    }

    pub(super) fn find(
        &self,
        function: &Function,
        here: Block,
        op: Op,
        args: &[Value],
    ) -> Result<Value, Set> {
        let hash = FxBuildHasher.hash_one((op, args));
        let set = hash as usize & (self.sets.len() - 1);
        let tag = (hash >> 32) as u32;
        let serves = |entry: &&Entry| {
            let node = &function.nodes[entry.value];
            let is_link = matches!(op, Op::Address(_) | Op::Linked(_));
            let reaches = || {
                self.dominates.get(entry.block.0 as usize) == Some(&true)
                    && function.nodes.len() as u32 - entry.value.0 < REACH
                    && node.ty != Ty::Bool
                    && !op.sees_other_lanes()
            };
            entry.tag == tag
                && node.op == op
                && node.args[..] == *args
                && (entry.value > self.last_call || is_link)
                && (entry.block == here || reaches())
        };
        self.sets[set].iter().find(serves).map(|entry| entry.value).ok_or(Set(set, tag))
    }

    pub(super) fn insert(&mut self, Set(set, tag): Set, value: Value, block: Block) {
        self.sets[set] = [Entry { value, block, tag }, self.sets[set][0]];
    }
}
