//! The code so far: pieces of straight-line code, and what each instruction is there for.

use rewave_isa::{Flags, Format, Inst, Opcode, Operand, Reg, Target};

use super::{dual, reorder};
use crate::{
    finish::Item,
    index::{Table, id},
    mir,
    origin::Cause,
};

id!(Label, "label");

/// How many items back an instruction is looked for, to pair with another or to fill a wait state.
const PARTNER_REACH: usize = 16;
const FILLER_REACH: usize = 64;

/// The first labels are the blocks'.
impl From<mir::Block> for Label {
    fn from(block: mir::Block) -> Label {
        Label(block.0)
    }
}

/// Straight-line code, and where it goes.
#[derive(Default)]
pub(super) struct Piece {
    pub(super) items: Vec<Item>,
    pub(super) branch: Option<(Opcode, Label)>,
    /// Where it goes if the branch is not taken. `None` after a return.
    pub(super) next: Option<Label>,
}

/// The item from which on a cause holds.
#[derive(Clone, Copy)]
pub(super) struct CauseChange {
    pub(super) piece: usize,
    pub(super) item: usize,
    pub(super) cause: Cause,
}

pub(super) struct Stream {
    target: Target,
    /// Whether two instructions may be issued as one.
    may_pair: bool,
    /// The items of the last piece before this one stay where they are.
    first_movable: usize,
    /// That of what is added next.
    pub(super) cause: Cause,
    /// In layout order. The last is being filled.
    pub(super) pieces: Vec<Piece>,
    pub(super) causes: Vec<CauseChange>,
    /// The piece that each label stands for.
    pub(super) labels: Table<Label, usize>,
}

impl Stream {
    pub(super) fn new(
        target: Target,
        may_pair: bool,
        blocks: usize,
        expected_causes: usize,
    ) -> Stream {
        Stream {
            target,
            may_pair,
            first_movable: 0,
            cause: Cause::default(),
            pieces: Vec::with_capacity(blocks),
            causes: Vec::with_capacity(expected_causes),
            labels: Table::filled(0, blocks),
        }
    }

    /// A label that must be started later.
    pub(super) fn new_label(&mut self) -> Label {
        self.labels.add(0)
    }

    /// Starts a piece. The one before does not lead to it unless it says so.
    pub(super) fn start(&mut self, label: Label) {
        self.labels[label] = self.pieces.len();
        self.pieces.push(Piece::default());
        self.first_movable = 0;
    }

    fn piece(&mut self) -> &mut Piece {
        self.pieces.last_mut().expect("a piece has been started")
    }

    pub(super) fn reserve(&mut self, items: usize) {
        self.piece().items.reserve(items);
    }

    /// Ends the piece with a conditional branch.
    pub(super) fn branch(&mut self, opcode: Opcode, label: Label) {
        self.piece().branch = Some((opcode, label));
    }

    /// Says where the piece goes unless it branches.
    pub(super) fn go_to(&mut self, label: Label) {
        self.piece().next = Some(label);
    }

    pub(super) fn item(&mut self, item: Item) {
        self.piece().items.push(item);
        self.note_cause();
    }

    pub(super) fn push(&mut self, inst: Inst) {
        self.build(inst.opcode, |place| *place = inst);
    }

    /// Not for atomics, whose modifiers depend on their operands.
    pub(super) fn add<const N: usize>(&mut self, opcode: Opcode, operands: [Operand; N]) {
        self.build(opcode, |inst| inst.operands.extend(operands));
    }

    /// Adds an instruction that is filled in where it lies, as it is too large to move cheaply.
    #[inline]
    pub(super) fn build(&mut self, opcode: Opcode, fill: impl FnOnce(&mut Inst)) {
        if let Item::Inst(inst) = self.piece().items.push_mut(Item::Inst(Inst::bare(opcode))) {
            fill(inst);
        }
        if !(self.may_pair && self.pair_last()) {
            self.note_cause();
        }
    }

    /// Keeps what is added from now on after all that has been.
    pub(super) fn keep_order(&mut self) {
        self.first_movable = self.piece().items.len();
    }

    /// Where the items start that may change places with the last one.
    fn window_start(&mut self, reach: usize) -> Option<usize> {
        // What moves takes another's cause, so the frame's moves must not hide among the program's.
        let is_alike = self.causes.last()?.cause.purpose == self.cause.purpose;
        let start = self.piece().items.len().saturating_sub(reach + 1).max(self.first_movable);
        is_alike.then_some(start)
    }

    /// Issues the last instruction together with an earlier one, and says whether it could.
    fn pair_last(&mut self) -> bool {
        let target = self.target;
        let Some(start) = self.window_start(PARTNER_REACH) else { return false };
        let items = &mut self.piece().items;
        let Some(dual::Pairing { partner, both, is_early }) = dual::find(target, &items[start..])
        else {
            return false;
        };
        if is_early {
            items[start + partner] = Item::Inst(both);
            items.pop();
            return true;
        }
        let last = items.len() - 1;
        items[last] = Item::Inst(both);
        self.note_cause();
        self.remove(start + partner);
        true
    }

    /// Moves an earlier instruction after the last, a write of `m0`, where it saves an `s_nop`.
    pub(super) fn fill_wait_state(&mut self) {
        let Some(start) = self.window_start(FILLER_REACH) else { return };
        let items = &self.piece().items;
        let can_sink = |&index: &usize| match &items[index] {
            Item::Inst(inst) if reorder::is_plain_arithmetic(inst) => {
                items[index + 1..].iter().all(|item| reorder::can_pass(inst, item))
            }
            // An access of LDS can pass the write of `m0`, which it does not read, but nothing else.
            Item::Inst(inst) if index + 2 == items.len() && inst.opcode.format() == Format::Ds => {
                !inst.opcode.is(Flags::READS_M0) && !inst.modifiers.gds
            }
            _ => false,
        };
        // The one that fills an earlier wait state stays there.
        let writes_m0 = |item: &Item| matches!(item, Item::Inst(it) if it.written().eq([Reg::M0]));
        let is_free = |&index: &usize| !items[..index].last().is_some_and(writes_m0);
        if let Some(index) = (start..items.len()).rev().filter(is_free).find(can_sink) {
            let filler = self.remove(index);
            self.item(filler);
        }
    }

    /// Takes an item out of the last piece, which has others after it.
    fn remove(&mut self, index: usize) -> Item {
        let piece = self.pieces.len() - 1;
        let is_later = |it: &&CauseChange| it.piece == piece && it.item > index;
        let first_later = self.causes.len() - self.causes.iter().rev().take_while(is_later).count();
        self.causes[first_later..].iter_mut().for_each(|change| change.item -= 1);
        // A cause that had only this item goes with it.
        if let Some([own, next]) = self.causes.get(first_later - 1..=first_later)
            && own.item == next.item
        {
            self.causes.remove(first_later - 1);
        }
        self.piece().items.remove(index)
    }

    /// Notes that of the last item. Each piece starts afresh, as the one before may be dropped.
    fn note_cause(&mut self) {
        let piece = self.pieces.len() - 1;
        let item = self.piece().items.len() - 1;
        if self.causes.last().is_none_or(|last| last.piece != piece || last.cause != self.cause) {
            if self.causes.last().is_some_and(|last| last.cause.purpose != self.cause.purpose) {
                self.first_movable = item;
            }
            self.causes.push(CauseChange { piece, item, cause: self.cause });
        }
    }
}
