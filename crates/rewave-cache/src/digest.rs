//! Hashes that stand for values.

use std::hash::{Hash, Hasher};

/// A cryptographic hash of a value.
pub type Digest = [u8; 32];

pub fn digest(value: impl Hash) -> Digest {
    let mut transcript = Transcript(Vec::with_capacity(1 << 12));
    value.hash(&mut transcript);
    blake3::hash(&transcript.0).into()
}

/// Gathers what [`Hash`] writes, since BLAKE3 is fast only on long runs.
struct Transcript(Vec<u8>);

impl Hasher for Transcript {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    /// Lengths and discriminants are mostly small, and would otherwise be mostly zeroes.
    #[inline]
    fn write_usize(&mut self, value: usize) {
        match u8::try_from(value) {
            Ok(small) if small < u8::MAX => self.0.push(small),
            _ => self.0.extend([u8::MAX].into_iter().chain(value.to_le_bytes())),
        }
    }

    fn finish(&self) -> u64 {
        let hash = blake3::hash(&self.0);
        hash.as_bytes()[..8].iter().fold(0, |all, &byte| all << 8 | u64::from(byte))
    }
}
