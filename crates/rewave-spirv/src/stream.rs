//! Encoded instructions that remember where their ids are, so that they can be renumbered.

use std::sync::LazyLock;

use rspirv::{
    binary::Assemble,
    dr::{Instruction, Operand},
    grammar::{self, INSTRUCTION_TABLE},
    spirv::Op,
};
use serde::{Deserialize, Serialize};

use crate::registry::Id;

/// An instruction's length has 16 bits.
pub(crate) const MAX_WORDS: usize = 0xffff;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Stream {
    pub(crate) words: Vec<u32>,
    /// Indices into `words`.
    ids: Vec<u32>,
    /// An instruction was too long to encode, so the words are of no use.
    pub(crate) has_overflowed: bool,
}

impl Stream {
    pub(crate) fn push(&mut self, op: Op, ty: Option<Id>, id: Option<Id>, operands: Vec<Operand>) {
        let (start, results) = (self.words.len(), ty.iter().chain(&id).count());
        let mut position = start + 1 + results;
        self.ids.extend(start as u32 + 1..position as u32);
        for operand in &operands {
            if let Operand::IdRef(_) = operand {
                self.ids.push(position as u32);
            }
            position += match operand {
                Operand::LiteralBit64(_) => 2,
                Operand::LiteralString(text) => text.len() / 4 + 1,
                _ => 1,
            };
        }
        self.has_overflowed |= position - start > MAX_WORDS;
        let (result_type, result_id) = (ty.map(|ty| ty.0), id.map(|id| id.0));
        Instruction { class: class(op), result_type, result_id, operands }
            .assemble_into(&mut self.words);
    }

    /// An instruction with no result.
    pub(crate) fn state(&mut self, op: Op, operands: Vec<Operand>) {
        self.push(op, None, None, operands);
    }

    pub(crate) fn append(&mut self, other: &Self) {
        let start = self.words.len() as u32;
        self.words.extend_from_slice(&other.words);
        self.ids.extend(other.ids.iter().map(|position| start + position));
        self.has_overflowed |= other.has_overflowed;
    }

    /// Appends instructions under their final ids, which are not tracked any further.
    pub(crate) fn append_renumbered(&mut self, other: &Self, renumber: impl Fn(Id) -> Id) {
        let start = self.words.len();
        self.words.extend_from_slice(&other.words);
        for &position in &other.ids {
            let word = &mut self.words[start + position as usize];
            *word = renumber(Id(*word)).0;
        }
    }
}

/// rspirv searches its table from the start, which is too slow for every instruction.
fn class(op: Op) -> &'static grammar::Instruction<'static> {
    const CORE_OPCODES: u32 = 512;
    static CORE: LazyLock<Vec<Option<&grammar::Instruction<'_>>>> = LazyLock::new(|| {
        let mut classes = vec![None; CORE_OPCODES as usize];
        for class in INSTRUCTION_TABLE.iter().filter(|it| (it.opcode as u32) < CORE_OPCODES) {
            classes[class.opcode as usize] = Some(class);
        }
        classes
    });
    CORE.get(op as usize).copied().flatten().unwrap_or_else(|| INSTRUCTION_TABLE.get(op))
}

/// A list of operands, each an [`Id`] or any other kind that rspirv knows.
macro_rules! operands {
    ($($operand:expr),* $(,)?) => {{
        // Many lists get a few more, and growing them would be most of their cost.
        let mut operands = Vec::with_capacity(6);
        operands.extend([$(rspirv::dr::Operand::from($operand)),*]);
        operands
    }};
}
pub(crate) use operands;

impl From<Id> for Operand {
    fn from(id: Id) -> Self {
        Self::IdRef(id.0)
    }
}
