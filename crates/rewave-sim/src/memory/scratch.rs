//! A wave's private memory.

use super::{DenseBytes, LANES};
use crate::fault::Cause;

/// One lane's share.
#[derive(Default)]
pub(crate) struct Stack {
    pub(crate) bytes: Vec<u8>,
    pub(crate) written: DenseBytes,
}

pub(crate) struct Scratch {
    /// Each lane's bytes so far. They are made as they are reached, since stacks are mostly unused.
    lanes: Vec<Stack>,
    size: u32,
    /// Where the wave's share starts in memory, its lanes interleaved dword by dword.
    pub(crate) base: u64,
}

impl Scratch {
    pub(crate) fn new(base: u64, bytes_per_lane: u32) -> Self {
        Scratch { lanes: Vec::new(), size: bytes_per_lane, base }
    }

    pub(crate) fn stacks(&self) -> &[Stack] {
        &self.lanes
    }

    /// A lane's stack, which then holds the bytes asked for.
    pub(crate) fn reach(
        &mut self,
        lane: usize,
        offset: i64,
        len: usize,
    ) -> Result<&mut Stack, Cause> {
        if offset < 0 || offset + len as i64 > i64::from(self.size) {
            return Err(Cause::StackOverflow { offset, len, size: self.size });
        }
        if self.lanes.is_empty() {
            self.lanes.resize_with(LANES, Stack::default);
        }
        let end = offset as usize + len;
        let stack = &mut self.lanes[lane];
        if stack.bytes.len() < end {
            let places = stack.bytes.len()..end.next_multiple_of(64);
            stack
                .bytes
                .extend(places.map(|place| super::junk((place * LANES + lane) as u32) as u8));
        }
        Ok(stack)
    }
}
