//! What the encoder gives.

/// The bytes of one instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoded {
    bytes: [u8; 16],
    len: u8,
    has_literal: bool,
}

impl Encoded {
    #[inline]
    pub(super) fn new(word: u128, len: usize, literal: Option<u32>) -> Encoded {
        let word = word | literal.map_or(0, |literal| u128::from(literal) << (8 * len));
        let has_literal = literal.is_some();
        Encoded {
            bytes: word.to_le_bytes(),
            len: len as u8 + 4 * u8::from(has_literal),
            has_literal,
        }
    }

    pub(super) fn word(&self) -> u128 {
        u128::from_le_bytes(self.bytes)
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes[..usize::from(self.len)]
    }

    #[inline]
    pub fn append_to(&self, code: &mut Vec<u8>) {
        // A copy of a fixed length needs no call.
        let end = code.len() + usize::from(self.len);
        code.extend_from_slice(&self.bytes);
        code.truncate(end);
    }

    /// Where in the instruction its literal starts.
    pub fn literal_offset(&self) -> Option<u32> {
        self.has_literal.then(|| u32::from(self.len) - 4)
    }
}
