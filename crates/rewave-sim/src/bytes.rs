//! Numbers as memory holds them, and where they lie.

use std::ops::Range;

/// The value of up to eight bytes.
pub(crate) fn little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte))
}

/// The addresses of an access.
#[inline]
pub(crate) fn span(address: u64, len: usize) -> Range<u64> {
    address..address.saturating_add(len as u64)
}
