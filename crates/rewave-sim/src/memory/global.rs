//! Global memory: the segments of code objects, and allocations.

use std::ops::Range;
use std::sync::Arc;

use crate::fault::Cause;

/// Allocations lie this far apart, so that a stray address is blamed on the right one.
const SPACING: u64 = 1 << 34;
/// Beyond this many, they must lie closer to fit the address space.
const WIDELY_SPACED: usize = 1024;
const CLOSE_SPACING: u64 = 1 << 20;
const FIRST_ALLOCATION: u64 = 0x2000_0000_0000;
const ALIGNMENT: u64 = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    ReadOnly,
    /// What a kernel leaves here is its result.
    Data,
    /// Shared with the host by the runtime's own protocols, which the sanitizer leaves alone.
    Runtime,
    /// The heap's small blocks, mixed with the allocator's own records of them.
    Slab,
}

#[derive(Clone)]
pub(crate) struct Region {
    pub(crate) name: Arc<str>,
    pub(crate) base: u64,
    pub(crate) bytes: Arc<Vec<u8>>,
    pub(crate) role: Role,
}

impl Region {
    #[inline]
    pub(crate) fn range(&self, address: u64, len: usize) -> Option<Range<usize>> {
        let start = usize::try_from(address.checked_sub(self.base)?).ok()?;
        let end = start.checked_add(len)?;
        (end <= self.bytes.len()).then_some(start..end)
    }

    pub(crate) fn end(&self) -> u64 {
        self.base + self.bytes.len() as u64
    }

    fn distance(&self, address: u64) -> u64 {
        self.base.saturating_sub(address).max(address.saturating_sub(self.end()))
    }
}

/// A clone is a snapshot: a region is copied only once it is written.
#[derive(Clone, Default)]
pub(crate) struct GlobalMemory {
    /// By address.
    regions: Vec<Region>,
}

impl GlobalMemory {
    /// Places an allocation across a 4 GiB boundary, where a lost carry shows.
    pub(crate) fn allocate(&mut self, name: &str, bytes: Vec<u8>, role: Role) -> u64 {
        let len = bytes.len() as u64;
        let spacing = if self.regions.len() < WIDELY_SPACED { SPACING } else { CLOSE_SPACING };
        let place_after = |end: u64| {
            let boundary = (end + spacing / 2 + len).next_multiple_of(spacing);
            boundary - (len / 2).next_multiple_of(ALIGNMENT)
        };
        let mut base = place_after(FIRST_ALLOCATION);
        for region in self.regions.iter().filter(|region| region.end() >= FIRST_ALLOCATION) {
            if base + len + spacing / 2 <= region.base {
                break;
            }
            base = base.max(place_after(region.end()));
        }
        self.insert(Region { name: name.into(), base, bytes: bytes.into(), role });
        base
    }

    /// A region that starts at `base` or has any of the bytes that follow it.
    pub(crate) fn overlapping(&self, base: u64, len: u64) -> Option<&Region> {
        let last = self.region(base.saturating_add(len.max(1) - 1))?;
        (last.base >= base || last.end() > base).then_some(last)
    }

    /// Its place must be free.
    pub(crate) fn insert(&mut self, region: Region) {
        self.regions.insert(self.count_up_to(region.base), region);
    }

    /// Takes back the bytes of the region that starts at `base`.
    pub(crate) fn free(&mut self, base: u64) -> Option<Vec<u8>> {
        let index = self.regions.binary_search_by_key(&base, |region| region.base).ok()?;
        Some(Arc::unwrap_or_clone(self.regions.remove(index).bytes))
    }

    pub(crate) fn retain(&mut self, keeps: impl FnMut(&Region) -> bool) {
        self.regions.retain(keeps);
    }

    pub(crate) fn regions(&self) -> &[Region] {
        &self.regions
    }

    #[inline]
    fn count_up_to(&self, address: u64) -> usize {
        self.regions.partition_point(|region| region.base <= address)
    }

    /// The last region that starts at or before the address.
    #[inline]
    pub(crate) fn region(&self, address: u64) -> Option<&Region> {
        self.regions[..self.count_up_to(address)].last()
    }

    /// The region that an address is in, or has most likely strayed from.
    pub(crate) fn nearest(&self, address: u64) -> Option<&Region> {
        let nearest = self.regions.iter().min_by_key(|region| region.distance(address));
        nearest.filter(|region| region.distance(address) < SPACING / 2)
    }

    #[inline]
    fn locate(&self, address: u64, len: usize) -> Result<(usize, Range<usize>), Cause> {
        let index = self.count_up_to(address).checked_sub(1);
        let found = index.and_then(|index| Some((index, self.regions[index].range(address, len)?)));
        found.ok_or_else(|| self.stray(address, len))
    }

    #[inline]
    pub(crate) fn read(&self, address: u64, len: usize) -> Result<&[u8], Cause> {
        let (index, range) = self.locate(address, len)?;
        Ok(&self.regions[index].bytes[range])
    }

    /// Fails as a store by a kernel would.
    pub(crate) fn check_store(&self, address: u64, len: usize) -> Result<(), Cause> {
        let region = &self.regions[self.locate(address, len)?.0];
        match region.role {
            Role::ReadOnly => Err(Cause::ReadOnly(region.name.to_string())),
            Role::Data | Role::Runtime | Role::Slab => Ok(()),
        }
    }

    /// The host may write what is read-only to kernels.
    pub(crate) fn write(&mut self, address: u64, len: usize) -> Result<&mut [u8], Cause> {
        let (index, range) = self.locate(address, len)?;
        Ok(&mut Arc::make_mut(&mut self.regions[index].bytes)[range])
    }

    /// How much of a scalar load is mapped. It may run past a region's end within its own alignment.
    pub(crate) fn mapped_part(&self, address: u64, len: usize) -> Result<usize, Cause> {
        let alignment = 1 << (address | len as u64).trailing_zeros();
        let needed = len - alignment + 1;
        let region = self.region(address).filter(|it| it.range(address, needed).is_some());
        let region = region.ok_or_else(|| self.stray(address, len))?;
        Ok(len.min((region.end() - address) as usize))
    }

    #[cold]
    fn stray(&self, address: u64, len: usize) -> Cause {
        match self.nearest(address) {
            Some(region) => Cause::OutOfBounds {
                what: region.name.to_string(),
                offset: address.wrapping_sub(region.base) as i64,
                len,
                size: region.bytes.len(),
                address: Some(address),
            },
            None => Cause::Unmapped(address),
        }
    }
}
