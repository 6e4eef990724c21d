//! A value for each byte of a page. Neighbouring bytes share one until an access tells them apart.

use std::ops::Range;

pub(super) const PAGE_BYTES: u64 = 1024;

pub(super) struct Page<T> {
    /// A cell stands for `1 << shift` bytes.
    shift: u32,
    cells: Vec<T>,
}

impl<T: Default> Default for Page<T> {
    fn default() -> Self {
        Page { shift: PAGE_BYTES.ilog2(), cells: vec![T::default()] }
    }
}

impl<T: Clone> Page<T> {
    /// The cells of some of the page's bytes, and how many bytes each stands for.
    #[inline]
    pub(super) fn cells(&mut self, bytes: Range<usize>) -> (&mut [T], usize) {
        let needed = (bytes.start | bytes.end).trailing_zeros();
        if needed < self.shift {
            self.refine(needed);
        }
        (&mut self.cells[bytes.start >> self.shift..bytes.end >> self.shift], 1 << self.shift)
    }

    #[cold]
    fn refine(&mut self, shift: u32) {
        let coarser = self.shift - shift;
        let count = self.cells.len() << coarser;
        self.cells = (0..count).map(|index| self.cells[index >> coarser].clone()).collect();
        self.shift = shift;
    }
}

/// Each page that an access touches: its number, and the bytes within it.
#[inline]
pub(super) fn pages(bytes: Range<u64>) -> impl Iterator<Item = (u64, Range<usize>)> {
    (bytes.start / PAGE_BYTES..bytes.end.div_ceil(PAGE_BYTES)).map(move |page| {
        let base = page * PAGE_BYTES;
        let start = bytes.start.saturating_sub(base);
        let end = (bytes.end - base).min(PAGE_BYTES);
        (page, start as usize..end as usize)
    })
}
