//! Sets of bytes, by their addresses.

use std::ops::Range;

use rustc_hash::FxHashMap;

/// Each run of 64 bytes that the range touches: its number, and a bit for each byte touched.
#[inline]
fn words(bytes: Range<u64>) -> impl Iterator<Item = (u64, u64)> {
    (bytes.start / 64..bytes.end.div_ceil(64)).map(move |word| {
        let skipped_below = bytes.start.saturating_sub(64 * word);
        let skipped_above = (64 * word + 64).saturating_sub(bytes.end);
        (word, u64::MAX << skipped_below & u64::MAX >> skipped_above)
    })
}

/// For addresses that lie anywhere.
#[derive(Default)]
pub(crate) struct SparseBytes(FxHashMap<u64, u64>);

impl SparseBytes {
    pub(crate) fn insert(&mut self, bytes: Range<u64>) {
        words(bytes).for_each(|(word, bits)| *self.0.entry(word).or_default() |= bits);
    }

    pub(crate) fn has_any(&self, bytes: Range<u64>) -> bool {
        !self.0.is_empty() && words(bytes).any(|(word, bits)| self.word(word) & bits != 0)
    }

    pub(crate) fn has_all(&self, bytes: Range<u64>) -> bool {
        words(bytes).all(|(word, bits)| self.word(word) & bits == bits)
    }

    fn word(&self, word: u64) -> u64 {
        self.0.get(&word).copied().unwrap_or(0)
    }
}

/// For addresses that are all small.
#[derive(Clone, Default)]
pub(crate) struct DenseBytes {
    words: Vec<u64>,
    /// How many of the first words are full, which soon is most of them.
    full: usize,
}

impl DenseBytes {
    #[inline]
    pub(crate) fn insert(&mut self, bytes: Range<u64>) {
        let needed = bytes.end.div_ceil(64) as usize;
        if needed <= self.full {
            return;
        }
        if self.words.len() < needed {
            self.words.resize(needed, 0);
        }
        words(bytes).for_each(|(word, bits)| self.words[word as usize] |= bits);
        self.full += self.words[self.full..].iter().take_while(|&&word| word == u64::MAX).count();
    }

    #[inline]
    pub(crate) fn has_all(&self, bytes: Range<u64>) -> bool {
        let has = |(word, bits)| self.words.get(word as usize).is_some_and(|it| it & bits == bits);
        bytes.end <= 64 * self.full as u64 || words(bytes).all(has)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_across_words_holds_its_own_bytes_alone() {
        let mut sparse = SparseBytes::default();
        let mut dense = DenseBytes::default();
        sparse.insert(60..130);
        dense.insert(60..130);
        for byte in 0..200 {
            let is_inside = (60..130).contains(&byte);
            assert_eq!(sparse.has_any(byte..byte + 1), is_inside);
            assert_eq!(dense.has_all(byte..byte + 1), is_inside);
        }
        assert!(sparse.has_any(0..61) && !sparse.has_all(0..61) && sparse.has_all(60..130));
        dense.insert(0..60);
        assert!(dense.has_all(0..130) && !dense.has_all(0..131));
    }
}
