//! Where the runtime keeps its own memory, which is well below the code objects and allocations.

use std::ops::Range;
use std::sync::{Arc, LazyLock};

use crate::bytes::little_endian;
use crate::fault::Cause;
use crate::memory::{GlobalMemory, Region, Role};

const FIRST: u64 = 0x0c00_0000_0000;
const SPACING: u64 = 1 << 36;

pub(super) const HOSTCALL_BUFFER: u64 = FIRST;
pub(super) const HOSTCALL_PAYLOADS: u64 = FIRST + SPACING;
pub(super) const PRINTF_BUFFER: u64 = FIRST + 2 * SPACING;
pub(super) const HEAP_HEADER: u64 = FIRST + 3 * SPACING;
pub(super) const HEAP_BLOCKS: Range<u64> = FIRST + 4 * SPACING..FIRST + 60 * SPACING;

/// What a buffer holds at first. Most kernels that list a service never call it, so all launches share
/// these bytes, and only one that writes them pays for a copy.
pub(super) type Initial = LazyLock<Arc<Vec<u8>>>;

/// Maps memory that only the device libraries and the host are meant to touch.
pub(super) fn map(memory: &mut GlobalMemory, name: &str, base: u64, bytes: &Arc<Vec<u8>>) {
    memory.insert(Region { name: name.into(), base, bytes: bytes.clone(), role: Role::Runtime });
}

pub(super) fn unmap(memory: &mut GlobalMemory, base: u64) {
    memory.retain(|region| region.base != base);
}

/// Sets a field of memory that is not mapped yet.
pub(super) fn put(bytes: &mut [u8], offset: u64, value: &[u8]) {
    bytes[offset as usize..][..value.len()].copy_from_slice(value);
}

pub(super) fn load(memory: &GlobalMemory, address: u64, len: usize) -> Result<u64, Cause> {
    memory.read(address, len).map(little_endian)
}

pub(super) fn store(memory: &mut GlobalMemory, address: u64, value: &[u8]) -> Result<(), Cause> {
    memory.write(address, value.len())?.copy_from_slice(value);
    Ok(())
}
