//! Settles the branches. Selection makes a block for every edge that might need moves, and most
//! stay empty.

use rewave_isa::{Flags, Format, Opcode};

use crate::{
    Cause, Origin,
    finish::{self, Item},
    index::{Table, id},
};

id!(Label, "label");

/// Running this many instructions with no lane active is cheaper than a branch round them.
const NOT_WORTH_SKIPPING: usize = 6;
/// Where a kernel starts if the firmware has preloaded its arguments.
const PRELOADED_ENTRY: u32 = 256;

/// Straight-line code, and where it goes.
#[derive(Default)]
pub(super) struct Piece {
    pub(super) items: Vec<Item>,
    pub(super) branch: Option<(Opcode, Label)>,
    /// Where it goes if the branch is not taken. `None` after a return.
    pub(super) next: Option<Label>,
}

/// The causes of the code, by block and item.
pub(crate) struct Causes(Vec<(usize, usize, Cause)>);

impl Causes {
    pub(crate) fn locate(&self, offsets: &[Vec<u32>]) -> Box<[Origin]> {
        let locate = |&(block, item, cause): &(usize, usize, Cause)| {
            Origin::new(offsets[block][item], cause)
        };
        self.0.iter().map(locate).collect()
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

pub(super) fn lay_out(
    mut pieces: Vec<Piece>,
    mut causes: Vec<(usize, usize, Cause)>,
    labels: &Table<Label, usize>,
    mut header: Vec<Item>,
) -> (Vec<finish::Block>, Causes) {
    // For each piece, the first one with something in it that it leads to.
    let mut onward: Vec<usize> = (0..pieces.len()).collect();
    for (index, piece) in pieces.iter().enumerate().rev() {
        if let (true, None, Some(next)) =
            (piece.items.is_empty() && index > 0, piece.branch, piece.next)
        {
            onward[index] = onward[labels[next]];
        }
    }
    let resolve = |label: Label| onward[labels[label]];

    for index in 0..pieces.len() {
        if let Piece { branch: Some((Opcode::s_cbranch_execnz, body)), next: Some(skip), .. } =
            pieces[index]
            && let Piece { ref items, branch: None, next: Some(after), .. } = pieces[resolve(body)]
            && resolve(after) == resolve(skip)
            && items.len() <= NOT_WORTH_SKIPPING
            && items.iter().all(is_harmless)
        {
            (pieces[index].branch, pieces[index].next) = (None, Some(body));
        }
    }

    let mut is_reached = vec![false; pieces.len()];
    let mut pending = vec![0];
    while let Some(index) = pending.pop() {
        if !std::mem::replace(&mut is_reached[index], true) {
            pending.extend(
                pieces[index]
                    .branch
                    .map(|branch| branch.1)
                    .into_iter()
                    .chain(pieces[index].next)
                    .map(resolve),
            );
        }
    }
    let mut blocks = Vec::with_capacity(pieces.len() + 1);
    if !header.is_empty() {
        header.extend([Item::Branch(Opcode::s_branch, 1), Item::Align(PRELOADED_ENTRY)]);
        blocks.push(header);
    }
    let mut count = blocks.len();
    let number = |&is_reached: &bool| {
        count += usize::from(is_reached);
        count - 1
    };
    let numbers: Vec<usize> = is_reached.iter().map(number).collect();
    causes.retain_mut(|(piece, ..)| is_reached[std::mem::replace(piece, numbers[*piece])]);
    causes.dedup_by_key(|(.., cause)| *cause);
    for (Piece { mut items, branch, next }, _) in
        pieces.into_iter().zip(is_reached).filter(|entry| entry.1)
    {
        let following = blocks.len() + 1;
        let mut next = next.map(|label| numbers[resolve(label)]);
        match (branch.map(|(opcode, label)| (opcode, numbers[resolve(label)])), next) {
            (Some((_, taken)), Some(other)) if taken == other => {}
            (Some((opcode, taken)), Some(other))
                if let Some(inverse) = finish::inverse(opcode).filter(|_| taken == following) =>
            {
                items.push(Item::Branch(inverse, other));
                next = None;
            }
            (branch, _) => items.extend(branch.map(|(opcode, taken)| Item::Branch(opcode, taken))),
        }
        items.extend(
            next.filter(|&next| next != following).map(|next| Item::Branch(Opcode::s_branch, next)),
        );
        blocks.push(items);
    }
    (blocks, Causes(causes))
}
