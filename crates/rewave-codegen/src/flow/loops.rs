//! The loop forest of a function whose blocks are numbered in reverse postorder.

use smallvec::SmallVec;

use crate::{
    index::{Table, id},
    lir::{Block, Function},
};

id!(Loop, "loop");

#[derive(Clone, Debug)]
pub(crate) struct LoopData {
    pub(crate) header: Block,
    /// The last block with an edge back to the header.
    pub(crate) latch: Block,
    pub(crate) parent: Option<Loop>,
}

/// An inner loop has a lower number than the loops around it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Forest {
    pub(crate) loops: Table<Loop, LoopData>,
    pub(crate) innermost: Table<Block, Option<Loop>>,
}

impl Forest {
    /// `None` if some cycle has more than one entry.
    pub(super) fn find(
        function: &Function,
        predecessors: &Table<Block, SmallVec<[Block; 4]>>,
    ) -> Option<Forest> {
        let mut forest = Forest {
            loops: Table::default(),
            innermost: Table::filled(None, function.blocks.len()),
        };
        // Leads from a block towards the header of the outermost loop found round it so far.
        let mut collapsed: Table<Block, Block> = function.blocks.ids().collect();
        for header in function.blocks.ids().rev() {
            let mut pending: Vec<_> =
                predecessors[header].iter().copied().filter(|&from| from >= header).collect();
            let Some(&latch) = pending.iter().max() else { continue };
            let this = forest.loops.add(LoopData { header, latch, parent: None });
            forest.innermost[header] = Some(this);
            while let Some(mut block) = pending.pop() {
                while collapsed[block] != block {
                    collapsed[block] = collapsed[collapsed[block]];
                    block = collapsed[block];
                }
                if block < header {
                    return None;
                }
                if block != header {
                    match forest.innermost[block] {
                        Some(inner) => forest.loops[inner].parent = Some(this),
                        None => forest.innermost[block] = Some(this),
                    }
                    collapsed[block] = header;
                    pending.extend(&predecessors[block]);
                }
            }
        }
        Some(forest)
    }

    /// The loops round a block, from the inside out.
    pub(crate) fn around(&self, block: Block) -> impl Iterator<Item = Loop> {
        std::iter::successors(self.innermost[block], |&inner| self.loops[inner].parent)
    }

    pub(crate) fn headed_by(&self, block: Block) -> Option<Loop> {
        self.innermost[block].filter(|&it| self.loops[it].header == block)
    }

    /// The loops that hold `from` but not `to`, from the inside out.
    pub(crate) fn left(&self, from: Block, to: Block) -> impl Iterator<Item = Loop> {
        let mut around_to = self.around(to).peekable();
        self.around(from).take_while(move |&candidate| {
            while around_to.next_if(|&it| it < candidate).is_some() {}
            around_to.peek() != Some(&candidate)
        })
    }
}
