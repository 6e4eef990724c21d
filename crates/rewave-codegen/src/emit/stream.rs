//! The code so far: pieces of straight-line code, and what each instruction is there for.

use rewave_isa::{Inst, Opcode, Operand, Target};

use super::dual;
use crate::{
    finish::Item,
    index::{Table, id},
    mir,
    origin::Cause,
};

id!(Label, "label");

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
        if !(self.may_pair && self.pair_last_two()) {
            self.note_cause();
        }
    }

    /// Says whether they could be issued as one.
    fn pair_last_two(&mut self) -> bool {
        // A pair has one cause, so the frame's moves must not hide among the program's.
        let is_alike =
            self.causes.last().is_some_and(|last| last.cause.purpose == self.cause.purpose);
        let target = self.target;
        let items = &mut self.piece().items;
        if let [.., Item::Inst(first), Item::Inst(second)] = &mut items[..]
            && is_alike
            && let Some(both) = dual::pair(target, first, second)
        {
            *first = both;
            items.pop();
            return true;
        }
        false
    }

    /// Notes that of the last item. Each piece starts afresh, as the one before may be dropped.
    fn note_cause(&mut self) {
        let piece = self.pieces.len() - 1;
        let item = self.piece().items.len() - 1;
        if self.causes.last().is_none_or(|last| last.piece != piece || last.cause != self.cause) {
            self.causes.push(CauseChange { piece, item, cause: self.cause });
        }
    }
}
