//! Chooses the branches. Selection makes a block for every edge that might need moves, and most
//! stay empty.
//!
//! Jumps are threaded through empty pieces, and short skips are dropped. What is still reachable keeps
//! its order, and falls through where it can.

use rewave_isa::{Flags, Format, Opcode};

use super::stream::{CauseChange, Label, Piece, Stream};
use crate::{
    finish::{self, Block, Item},
    index::Table,
    origin::Origin,
};

/// Running this many instructions with no lane active is cheaper than a branch round them.
const NOT_WORTH_SKIPPING: usize = 6;

/// The causes of the code. Here their pieces are the final blocks.
pub(crate) struct Causes(Vec<CauseChange>);

impl Causes {
    /// `offsets` has that of each item of each block.
    pub(crate) fn locate(&self, offsets: &[Vec<u32>]) -> Box<[Origin]> {
        self.0.iter().map(|it| Origin::new(offsets[it.piece][it.item], it.cause)).collect()
    }
}

/// `header` goes before all else.
pub(super) fn lay_out(code: Stream, header: Option<Block>) -> (Vec<Block>, Causes) {
    let Stream { mut pieces, mut causes, labels, .. } = code;
    let destinations = Destinations::thread(&pieces, labels);
    drop_short_skips(&mut pieces, &destinations);
    let is_reachable = find_reachable(&pieces, &destinations);

    let mut blocks = Vec::with_capacity(pieces.len() + 1);
    blocks.extend(header);
    // The block that each reachable piece becomes.
    let mut numbers = Vec::with_capacity(pieces.len());
    let mut next_number = blocks.len();
    for &is_reachable in &is_reachable {
        numbers.push(next_number);
        next_number += usize::from(is_reachable);
    }

    causes.retain(|change| is_reachable[change.piece]);
    causes.dedup_by_key(|change| change.cause);
    for change in &mut causes {
        change.piece = numbers[change.piece];
    }

    let block_of = |label| numbers[destinations.of(label)];
    for (piece, is_reachable) in pieces.into_iter().zip(is_reachable) {
        if is_reachable {
            let mut items = piece.items;
            let branch = piece.branch.map(|(opcode, label)| (opcode, block_of(label)));
            add_branches(&mut items, branch, piece.next.map(block_of), blocks.len() + 1);
            blocks.push(items);
        }
    }
    (blocks, Causes(causes))
}

struct Destinations {
    labels: Table<Label, usize>,
    /// For each piece, the first one with something in it that it leads to.
    onward: Vec<usize>,
}

impl Destinations {
    fn thread(pieces: &[Piece], labels: Table<Label, usize>) -> Destinations {
        let mut onward: Vec<usize> = (0..pieces.len()).collect();
        // Backwards, so that a forward chain collapses in one pass. The entry stays, even if empty.
        for (index, piece) in pieces.iter().enumerate().skip(1).rev() {
            if piece.items.is_empty()
                && piece.branch.is_none()
                && let Some(next) = piece.next
            {
                onward[index] = onward[labels[next]];
            }
        }
        Destinations { labels, onward }
    }

    fn of(&self, label: Label) -> usize {
        self.onward[self.labels[label]]
    }
}

/// Lets the wave run through a few harmless instructions that it would skip with no lane active.
fn drop_short_skips(pieces: &mut [Piece], destinations: &Destinations) {
    for index in 0..pieces.len() {
        if let Piece { branch: Some((Opcode::s_cbranch_execnz, body)), next: Some(skip), .. } =
            pieces[index]
            && let Piece { items, branch: None, next: Some(after) } = &pieces[destinations.of(body)]
            && destinations.of(*after) == destinations.of(skip)
            && items.len() <= NOT_WORTH_SKIPPING
            && items.iter().all(is_harmless)
        {
            pieces[index].branch = None;
            pieces[index].next = Some(body);
        }
    }
}

/// Whether it does no harm, and reads no lane, when none is active.
fn is_harmless(item: &Item) -> bool {
    let Item::Inst(inst) = item else { return false };
    let reads_a_lane = matches!(
        inst.opcode,
        Opcode::v_readfirstlane_b32 | Opcode::v_readlane_b32 | Opcode::v_writelane_b32
    );
    match inst.opcode.format() {
        Format::Sop1 | Format::Sop2 | Format::Sopc => {
            !inst.opcode.is(Flags::CALL | Flags::NO_FALLTHROUGH | Flags::WRITES_EXEC)
        }
        format => format.is_valu() && !reads_a_lane,
    }
}

fn find_reachable(pieces: &[Piece], destinations: &Destinations) -> Vec<bool> {
    let mut is_reachable = vec![false; pieces.len()];
    let mut worklist = vec![0];
    while let Some(index) = worklist.pop() {
        if is_reachable[index] {
            continue;
        }
        is_reachable[index] = true;
        let piece = &pieces[index];
        worklist.extend(piece.branch.map(|(_, label)| destinations.of(label)));
        worklist.extend(piece.next.map(|label| destinations.of(label)));
    }
    is_reachable
}

/// Ends a block that may take `branch` and else goes to `next`, and is laid out before `following`.
fn add_branches(
    items: &mut Block,
    branch: Option<(Opcode, usize)>,
    next: Option<usize>,
    following: usize,
) {
    if let Some((opcode, taken)) = branch
        && Some(taken) != next
    {
        if taken == following
            && let Some(other) = next
            && let Some(inverse) = finish::inverse(opcode)
        {
            items.push(Item::Branch(inverse, other));
            return;
        }
        items.push(Item::Branch(opcode, taken));
    }
    if let Some(next) = next
        && next != following
    {
        items.push(Item::Branch(Opcode::s_branch, next));
    }
}
