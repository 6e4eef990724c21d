//! A workgroup's local data share.

use std::ops::Range;

use super::DenseBytes;
use crate::fault::Cause;

#[derive(Clone, Default)]
pub(crate) struct Lds {
    pub(crate) bytes: Vec<u8>,
    /// Kept only under the sanitizer.
    pub(crate) written: DenseBytes,
}

impl Lds {
    pub(crate) fn new(size: u32) -> Self {
        Lds { bytes: super::junk_bytes(size as usize), written: DenseBytes::default() }
    }

    /// Hardware would drop an access out of bounds silently, which no program means.
    #[inline]
    pub(crate) fn range(&self, address: u64, len: usize) -> Result<Range<usize>, Cause> {
        let range = address as usize..address as usize + len;
        if range.end <= self.bytes.len() { Ok(range) } else { Err(self.stray(address, len)) }
    }

    #[cold]
    fn stray(&self, address: u64, len: usize) -> Cause {
        let offset = i64::from(address as i32);
        let size = self.bytes.len();
        Cause::OutOfBounds { what: "LDS".to_owned(), offset, len, size, address: None }
    }
}
