//! Dominance by the semi-NCA algorithm, without recursion.

use super::{Edges, index};
use crate::{Block, Function};

const UNREACHABLE: usize = usize::MAX;

pub struct Dominators {
    /// Each block's number in depth-first preorder.
    numbers: Vec<usize>,
    /// By number: the range of its subtree in a preorder of the dominator tree.
    subtrees: Vec<std::ops::Range<usize>>,
    /// By number.
    immediate: Vec<Block>,
    preorder: Vec<Block>,
}

impl Dominators {
    pub fn of(function: &Function) -> Self {
        Self::new(function, &super::predecessors(function))
    }

    pub(super) fn new(function: &Function, predecessors: &[Edges]) -> Self {
        let mut numbers = vec![UNREACHABLE; function.blocks.len()];
        let (mut order, mut parents) = (Vec::new(), Vec::new());
        let mut pending = vec![(function.entry(), 0)];
        while let Some((block, parent)) = pending.pop() {
            if numbers[index(block)] == UNREACHABLE {
                let number = order.len();
                numbers[index(block)] = number;
                order.push(block);
                parents.push(parent);
                let successors = function.terminator(block).successors();
                pending.extend(successors.into_iter().map(|successor| (successor, number)));
            }
        }

        // `lowest[v]` is the least semidominator on the compressed path from v to `ancestors[v]`.
        let count = order.len();
        let mut semi: Vec<_> = (0..count).collect();
        let (mut lowest, mut ancestors, mut path) = (semi.clone(), parents.clone(), Vec::new());
        for block in (1..count).rev() {
            let sources =
                predecessors[index(order[block])].iter().map(|&source| numbers[index(source)]);
            for source in sources.filter(|&source| source != UNREACHABLE) {
                let mut node = source;
                while node > block && ancestors[node] > block {
                    path.push(node);
                    node = ancestors[node];
                }
                while let Some(below) = path.pop() {
                    lowest[below] = lowest[below].min(lowest[node]);
                    ancestors[below] = ancestors[node];
                    node = below;
                }
                semi[block] = semi[block].min(lowest[source]);
            }
            lowest[block] = semi[block];
        }

        let mut immediate = parents;
        for block in 1..count {
            while immediate[block] > semi[block] {
                immediate[block] = immediate[immediate[block]];
            }
        }

        let mut sizes = vec![1; count];
        for block in (1..count).rev() {
            sizes[immediate[block]] += sizes[block];
        }
        // Each range grows to its full size as the children take their places in it.
        let mut subtrees = vec![0..1; count];
        for block in 1..count {
            let start = subtrees[immediate[block]].end;
            subtrees[immediate[block]].end += sizes[block];
            subtrees[block] = start..start + 1;
        }
        let mut preorder = order.clone();
        subtrees.iter().zip(&order).for_each(|(subtree, &block)| preorder[subtree.start] = block);
        let immediate = immediate.into_iter().map(|number| order[number]).collect();
        Self { numbers, subtrees, immediate, preorder }
    }

    /// The reachable blocks, each followed by all that it dominates.
    pub fn preorder(&self) -> &[Block] {
        &self.preorder
    }

    /// Of a reachable block. The entry is its own.
    pub fn immediate(&self, block: Block) -> Block {
        self.immediate[self.numbers[index(block)]]
    }

    pub(super) fn is_reachable(&self, block: Block) -> bool {
        self.numbers[index(block)] != UNREACHABLE
    }

    pub(super) fn dominates(&self, above: Block, below: Block) -> bool {
        let subtree = |block| self.subtrees.get(self.numbers[index(block)]);
        subtree(above)
            .zip(subtree(below))
            .is_some_and(|(above, below)| above.contains(&below.start))
    }
}
