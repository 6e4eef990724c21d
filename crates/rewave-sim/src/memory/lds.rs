//! A workgroup's local data share.

use crate::fault::Cause;

pub(crate) struct Lds(Vec<u8>);

impl Lds {
    pub(crate) fn new(size: u32) -> Self {
        Lds(super::junk_bytes(size as usize))
    }

    /// Hardware would drop an access out of bounds silently, which no program means.
    pub(crate) fn bytes(&mut self, address: u32, len: usize) -> Result<&mut [u8], Cause> {
        let size = self.0.len();
        self.0.get_mut(address as usize..).and_then(|rest| rest.get_mut(..len)).ok_or_else(|| {
            let offset = i64::from(address as i32);
            Cause::OutOfBounds { what: "LDS".to_owned(), offset, len, size }
        })
    }
}
