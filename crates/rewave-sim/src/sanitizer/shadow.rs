//! A value for each byte of a page. Neighbouring bytes share one until an access tells them apart.

use std::ops::Range;

/// Cells of one size, which are quick to find. One odd access makes them all small, so this is for LDS.
pub(super) struct EvenPage<T> {
    /// A cell stands for `1 << shift` bytes.
    shift: u32,
    cells: Vec<T>,
}

impl<T: Clone + Default> EvenPage<T> {
    pub(super) const BYTES: u64 = 1024;

    pub(super) fn new() -> Self {
        EvenPage { shift: Self::BYTES.ilog2(), cells: vec![T::default()] }
    }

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

/// Cells that are cut only where an access starts or ends.
pub(super) struct CutPage<T> {
    /// Each with its end, and starting where the one before ends.
    cells: Vec<(u16, T)>,
}

impl<T: Clone + Default> CutPage<T> {
    pub(super) const BYTES: u64 = 256;

    pub(super) fn new() -> Self {
        CutPage { cells: vec![(Self::BYTES as u16, T::default())] }
    }

    /// The cells of some of the page's bytes, each with how many bytes it stands for.
    #[inline]
    pub(super) fn cells(&mut self, bytes: Range<usize>) -> impl Iterator<Item = (&mut T, usize)> {
        let first = self.cut(bytes.start as u16);
        let last = self.cut(bytes.end as u16);
        let mut start = bytes.start;
        self.cells[first..last].iter_mut().map(move |(end, cell)| {
            let end = usize::from(*end);
            (cell, end - std::mem::replace(&mut start, end))
        })
    }

    /// Gives the number of cells before the cut.
    #[inline]
    fn cut(&mut self, at: u16) -> usize {
        if at == 0 {
            return 0;
        }
        let index = self.cells.partition_point(|&(end, _)| end < at);
        if self.cells[index].0 != at {
            // Most pages are cut once or twice, and cells are large.
            if self.cells.len() == self.cells.capacity() {
                self.cells.reserve_exact(self.cells.len());
            }
            self.cells.insert(index, (at, self.cells[index].1.clone()));
        }
        index + 1
    }
}

/// Each page of this size that an access touches: its number, and the bytes within it.
#[inline]
pub(super) fn pages(bytes: Range<u64>, size: u64) -> impl Iterator<Item = (u64, Range<usize>)> {
    (bytes.start / size..bytes.end.div_ceil(size)).map(move |page| {
        let base = page * size;
        let start = bytes.start.saturating_sub(base);
        let end = (bytes.end - base).min(size);
        (page, start as usize..end as usize)
    })
}
