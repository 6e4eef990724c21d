//! The memory behind `malloc` and `new`.
//!
//! The device libraries' allocator runs in the kernel. It asks the host for each large block, and for
//! the slabs that it cuts into small ones. All its state is in the device's memory, and so outlasts a
//! launch.

use std::collections::VecDeque;
use std::sync::Arc;

use super::layout::{self, HEAP_BLOCKS, HEAP_HEADER, Initial, put};
use crate::fault::Cause;
use crate::memory::{GlobalMemory, Region, Role, junk_bytes};

const MAX_HEAP_BYTES: u64 = 1 << 30;

const HEADER_BYTES: usize = 128 << 10;
/// For each size of block, the header counts how many slabs it has room to list. Older libraries set
/// the count themselves, and newer ones leave it to the runtime.
const SLAB_ROOM: u64 = 4096;
const SLAB_ROOM_STRIDE: u64 = 128;
const BLOCK_SIZES: u64 = 16;
const LISTED_SLABS: u32 = 256;

/// The allocator finds a small block's slab by clearing the low bits of its address.
const SLAB_BYTES: u64 = 2 << 20;
/// And it knows a large block by this alignment.
const PAGE_BYTES: u64 = 4096;
/// Between blocks, so that a stray address is blamed on the right one.
const GAP_BYTES: u64 = 128 << 10;
/// So many freed blocks are remembered, for the message of a later use.
const REMEMBERED: usize = 1024;

#[derive(Clone, Default)]
pub(super) struct Heap {
    /// No address is given twice in a launch, so that a block's next owner cannot race with its last.
    next: u64,
    used: u64,
    freed: VecDeque<u64>,
    /// The size of the first request that there was no room for.
    refused: Option<u64>,
}

impl Heap {
    /// Takes up what earlier launches have allocated.
    pub(super) fn new(memory: &GlobalMemory) -> Heap {
        let blocks = memory.regions().iter().filter(|region| HEAP_BLOCKS.contains(&region.base));
        Heap {
            next: blocks.clone().next_back().map_or(HEAP_BLOCKS.start, Region::end),
            used: blocks.map(|block| charge(block.bytes.len() as u64)).sum(),
            ..Heap::default()
        }
    }

    /// Gives the address of the allocator's header.
    pub(super) fn map_header(memory: &mut GlobalMemory) -> u64 {
        static EMPTY: Initial = Initial::new(|| {
            let mut header = vec![0; HEADER_BYTES];
            for size in 0..BLOCK_SIZES {
                put(&mut header, SLAB_ROOM + size * SLAB_ROOM_STRIDE, &LISTED_SLABS.to_le_bytes());
            }
            header.into()
        });
        if memory.overlapping(HEAP_HEADER, HEADER_BYTES as u64).is_none() {
            layout::map(memory, "the heap's header", HEAP_HEADER, &EMPTY);
        }
        HEAP_HEADER
    }

    /// Gives null if there is no room.
    pub(super) fn allocate(&mut self, memory: &mut GlobalMemory, size: u64) -> u64 {
        if size == 0 {
            return 0;
        }
        let (name, role, alignment) = match size {
            SLAB_BYTES => ("a slab of the heap", Role::Slab, SLAB_BYTES),
            _ => ("a block of the heap", Role::Data, PAGE_BYTES),
        };
        let base = (self.next + GAP_BYTES).next_multiple_of(alignment);
        if size > MAX_HEAP_BYTES
            || self.used + charge(size) > MAX_HEAP_BYTES
            || !HEAP_BLOCKS.contains(&(base + size))
        {
            self.refused.get_or_insert(size);
            return 0;
        }
        let bytes = junk_bytes(size as usize).into();
        memory.insert(Region { name: name.into(), base, bytes, role });
        self.next = base + size;
        self.used += charge(size);
        base
    }

    pub(super) fn free(&mut self, memory: &mut GlobalMemory, address: u64) -> Result<(), Cause> {
        if self.freed.contains(&address) {
            return Err(Cause::Service(format!("the block at {address:#x} is freed twice")));
        }
        let block = HEAP_BLOCKS.contains(&address).then(|| memory.free(address)).flatten();
        let Some(block) = block else {
            let problem = format!("{address:#x} is freed, but is no block of the heap");
            return Err(Cause::Service(problem));
        };
        self.used -= charge(block.len() as u64);
        layout::map(memory, "a freed block of the heap", address, &Arc::default());
        self.freed.push_back(address);
        if self.freed.len() > REMEMBERED
            && let Some(oldest) = self.freed.pop_front()
        {
            memory.free(oldest);
        }
        Ok(())
    }

    /// Why `malloc` has given a null pointer, if it has.
    pub(super) fn exhaustion(&self) -> Option<String> {
        let limit = MAX_HEAP_BYTES >> 30;
        let size = self.refused?;
        Some(format!("`malloc` gave null, as the heap of {limit} GiB had no room for {size} bytes"))
    }

    pub(super) fn finish(self, memory: &mut GlobalMemory) {
        for address in self.freed {
            memory.free(address);
        }
    }
}

/// What a block counts for against the limit.
fn charge(size: u64) -> u64 {
    size.next_multiple_of(PAGE_BYTES)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_later_launch_takes_over_the_blocks_and_their_share_of_the_limit() {
        let mut memory = GlobalMemory::default();
        let mut first = Heap::new(&memory);
        let block = first.allocate(&mut memory, 5000);
        let slab = first.allocate(&mut memory, SLAB_BYTES);
        assert_eq!([block % PAGE_BYTES, slab % SLAB_BYTES], [0, 0]);
        first.finish(&mut memory);

        let mut second = Heap::new(&memory);
        assert_eq!(second.allocate(&mut memory, MAX_HEAP_BYTES - SLAB_BYTES), 0);
        assert!(second.exhaustion().is_some());
        assert!(second.allocate(&mut memory, 5000) > slab + SLAB_BYTES);
        second.free(&mut memory, block).unwrap();
        second.finish(&mut memory);
        assert_eq!(memory.regions().len(), 2);
    }
}
