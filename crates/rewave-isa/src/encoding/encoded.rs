//! What the encoder gives.

/// The longest instruction is an image access with a scattered address.
pub(super) const MAX_BYTES: usize = 20;

/// The bytes of one instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoded {
    bytes: [u8; MAX_BYTES],
    len: u8,
    literal_len: u8,
}

/// The constant after an instruction.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Literal {
    Dword(u32),
    Wide(u64),
}

impl Encoded {
    #[inline]
    pub(super) fn new(word: u128, len: usize, literal: Option<Literal>) -> Encoded {
        let (word, literal_len) = match literal {
            None => (word, 0),
            Some(Literal::Dword(bits)) => (word | u128::from(bits) << (8 * len), 4),
            Some(Literal::Wide(bits)) => (word | u128::from(bits) << (8 * len), 8),
        };
        let mut bytes = [0; MAX_BYTES];
        bytes[..16].copy_from_slice(&word.to_le_bytes());
        Encoded { bytes, len: len as u8 + literal_len, literal_len }
    }

    /// Grows by whole dwords if the byte lies beyond the end.
    pub(super) fn set_byte(&mut self, at: usize, value: u8) {
        self.bytes[at] = value;
        self.len = self.len.max((at as u8 + 1).next_multiple_of(4));
    }

    pub(super) fn word(&self) -> u128 {
        u128::from_le_bytes(self.bytes.as_chunks().0[0])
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
        (self.literal_len > 0).then(|| u32::from(self.len - self.literal_len))
    }
}
