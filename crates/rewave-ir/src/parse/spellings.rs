//! Types of several tokens that were read lately. A function repeats a few of them all the time.

use crate::Type;

const LONGEST: usize = size_of::<u128>();

#[derive(Clone, Copy)]
struct Spelling {
    bytes: u128,
    mask: u128,
    len: u32,
    ty: Type,
}

#[derive(Default)]
pub(super) struct Spellings(Vec<Spelling>);

impl Spellings {
    const MOST: usize = 12;

    /// The type that `text` starts with, and its length.
    #[inline]
    pub(super) fn find(&self, text: &[u8]) -> Option<(Type, usize)> {
        let start = u128::from_le_bytes(*text.first_chunk()?);
        let found = self.0.iter().find(|it| start & it.mask == it.bytes)?;
        Some((found.ty, found.len as usize))
    }

    /// Notes a spelling if it is short and ends with the bracket `close`, after which nothing could
    /// make it another type.
    pub(super) fn add(&mut self, text: &[u8], close: u8, ty: Type) {
        if text.len() > LONGEST || text.last() != Some(&close) || text.contains(&b';') {
            return;
        }
        if self.0.len() == Self::MOST {
            self.0.clear();
        }
        let bytes = text.iter().rev().fold(0, |all, &byte| all << 8 | u128::from(byte));
        let mask = u128::MAX >> (8 * (LONGEST - text.len()));
        self.0.push(Spelling { bytes, mask, len: text.len() as u32, ty });
    }
}
