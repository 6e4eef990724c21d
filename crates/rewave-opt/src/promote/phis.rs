//! Gives a piece a phi wherever different writes of it meet and it may still be read.

use rewave_graph::{Dominators, Graph, Groups, Table};
use rewave_ir::{Block, Function, Rewriter, Value};

use super::{pieces::Pieces, variables::Variables};

/// For each block, its new phis, each after the index of its piece.
pub(super) type Phis = Table<Block, Vec<(usize, Value)>>;

/// For each piece, some blocks.
struct Summary {
    writers: Groups<usize, Block>,
    /// Those that leave nothing of what it held before them.
    overwriters: Groups<usize, Block>,
    /// Those that need what it held before them.
    readers: Groups<usize, Block>,
}

pub(super) fn place(
    function: &Function,
    dominators: &Dominators<Block>,
    variables: &Variables,
    pieces: &Pieces,
    rewriter: &mut Rewriter<'_>,
) -> Phis {
    let count = function.blocks.len();
    let mut phis = Phis::filled(Vec::new(), count);
    let summary = summarise(dominators.preorder(), variables, pieces);
    let frontiers = dominators.frontiers(function);
    let mut edges = Vec::new();
    for &from in dominators.preorder() {
        edges.extend(function.successors(from).map(|to| (to, from)));
    }
    let predecessors = Groups::new(count, &edges);

    // A block is in one of these sets while it holds the current piece, so they need no clearing.
    let mut overwrites = Table::filled(None, count);
    let mut live_in = Table::filled(None, count);
    let mut is_join = Table::filled(None, count);
    let mut worklist = Vec::new();
    for (index, piece) in pieces.all.iter().enumerate() {
        let mark = Some(index);
        summary.overwriters[index].iter().for_each(|&block| overwrites[block] = mark);
        worklist.extend_from_slice(&summary.readers[index]);
        while let Some(block) = worklist.pop() {
            if live_in[block].replace(index) != mark {
                worklist
                    .extend(predecessors[block].iter().filter(|&&from| overwrites[from] != mark));
            }
        }

        worklist.extend_from_slice(&summary.writers[index]);
        while let Some(block) = worklist.pop() {
            for &join in &frontiers[block] {
                if is_join[join].replace(index) == mark {
                    continue;
                }
                worklist.push(join);
                if live_in[join] == mark {
                    phis[join].push((index, rewriter.add_phi(join, piece.ty, piece.alloca)));
                }
            }
        }
    }
    phis
}

fn summarise(blocks: &[Block], variables: &Variables, pieces: &Pieces) -> Summary {
    let count = pieces.all.len();
    // Each list, with the last block that each piece has in it.
    let [mut writers, mut overwriters, mut readers] =
        [(); 3].map(|()| (Vec::new(), vec![None; count]));
    for &block in blocks {
        let note = |(list, last): &mut (Vec<_>, Vec<Option<Block>>), piece: usize| {
            if last[piece].replace(block) != Some(block) {
                list.push((piece, block));
            }
        };
        for access in &variables.accesses[block] {
            let overwritten =
                if access.is_write { pieces.overwritten(variables, access) } else { 0..0 };
            for piece in pieces.touched(variables, access) {
                if overwritten.contains(&piece) {
                    note(&mut overwriters, piece);
                } else if overwriters.1[piece] != Some(block) {
                    // A write to part of a piece reads the rest.
                    note(&mut readers, piece);
                }
                if access.is_write {
                    note(&mut writers, piece);
                }
            }
        }
    }
    let [writers, overwriters, readers] =
        [writers, overwriters, readers].map(|(list, _)| Groups::new(count, &list));
    Summary { writers, overwriters, readers }
}
