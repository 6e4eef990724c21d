//! A wave's private memory.

use super::LANES;
use crate::fault::Cause;

pub(crate) struct Scratch {
    /// Each lane's bytes so far. They are made as they are reached, since stacks are mostly unused.
    lanes: Box<[Vec<u8>; LANES]>,
    size: u32,
    /// Where the wave's share starts in memory, its lanes interleaved dword by dword.
    pub(crate) base: u64,
}

impl Scratch {
    pub(crate) fn new(base: u64, bytes_per_lane: u32) -> Self {
        Scratch { lanes: Box::new([const { Vec::new() }; LANES]), size: bytes_per_lane, base }
    }

    pub(crate) fn bytes(
        &mut self,
        lane: usize,
        offset: i64,
        len: usize,
    ) -> Result<&mut [u8], Cause> {
        if offset < 0 || offset + len as i64 > i64::from(self.size) {
            return Err(Cause::StackOverflow { offset, len, size: self.size });
        }
        let start = offset as usize;
        let end = offset as usize + len;
        let bytes = &mut self.lanes[lane];
        if bytes.len() < end {
            let places = bytes.len()..end.next_multiple_of(64);
            bytes.extend(places.map(|place| super::junk((place * LANES + lane) as u32) as u8));
        }
        Ok(&mut bytes[start..end])
    }
}
