//! Encoded instructions that remember where their ids are, so that they can be renumbered.

use rspirv::{binary::Assemble, dr::Operand, spirv::Op};
use serde::{Deserialize, Serialize};

use crate::id::Id;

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
        let start = self.words.len();
        self.words.push(op as u32);
        [ty, id].into_iter().flatten().for_each(|id| self.push_id(id));
        for operand in &operands {
            match *operand {
                Operand::IdRef(id) => self.push_id(Id(id)),
                _ => operand.assemble_into(&mut self.words),
            }
        }
        let len = self.words.len() - start;
        self.has_overflowed |= len > MAX_WORDS;
        self.words[start] |= (len as u32) << 16;
    }

    #[inline]
    fn push_id(&mut self, id: Id) {
        self.ids.push(self.words.len() as u32);
        self.words.push(id.0);
    }

    pub(crate) fn reserve(&mut self, words: usize) {
        self.words.reserve(words);
        self.ids.reserve(words);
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
