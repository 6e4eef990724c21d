//! Global memory: the code object's segments and one launch's allocations.

use std::borrow::Cow;
use std::ops::Range;

use crate::fault::Cause;

/// Allocations lie this far apart, so that a stray address is blamed on the right one.
const SPACING: u64 = 1 << 34;
const FIRST_ALLOCATION: u64 = 0x2000_0000_0000;
const ALIGNMENT: u64 = 256;

pub(crate) struct Region<'a> {
    pub(crate) name: Cow<'a, str>,
    pub(crate) base: u64,
    pub(crate) bytes: Cow<'a, [u8]>,
    pub(crate) writable: bool,
}

impl Region<'_> {
    pub(crate) fn range(&self, address: u64, len: usize) -> Option<Range<usize>> {
        let start = usize::try_from(address.checked_sub(self.base)?).ok()?;
        let end = start.checked_add(len)?;
        (end <= self.bytes.len()).then_some(start..end)
    }

    fn distance(&self, address: u64) -> u64 {
        let end = self.base + self.bytes.len() as u64;
        self.base.saturating_sub(address).max(address.saturating_sub(end))
    }
}

pub(crate) struct GlobalMemory<'a> {
    /// By address.
    regions: Vec<Region<'a>>,
    /// For each region, the bytes that vector stores have written. The scalar cache does not see
    /// such stores. Empty until the first.
    bypassed: Vec<Vec<bool>>,
}

impl<'a> GlobalMemory<'a> {
    /// Starts from the loaded image, which is copied only where it is written.
    pub(crate) fn new(image: &'a [Region<'static>]) -> Self {
        let borrow = |region: &'a Region<'static>| Region {
            name: Cow::Borrowed(&*region.name),
            bytes: Cow::Borrowed(&*region.bytes),
            ..*region
        };
        let regions = image.iter().map(borrow).collect();
        GlobalMemory { regions, bypassed: vec![Vec::new(); image.len()] }
    }

    /// Places an allocation across a 4 GiB boundary, where a lost carry shows.
    pub(crate) fn allocate(&mut self, name: String, bytes: Vec<u8>, writable: bool) -> u64 {
        let boundary = FIRST_ALLOCATION + self.regions.len() as u64 * SPACING;
        let base = boundary - (bytes.len() as u64 / 2).next_multiple_of(ALIGNMENT);
        self.regions.push(Region { name: name.into(), base, bytes: bytes.into(), writable });
        self.bypassed.push(Vec::new());
        base
    }

    /// Takes back the bytes of the allocation at `base`.
    pub(crate) fn take(&mut self, base: u64) -> Vec<u8> {
        let index = self.index(base);
        std::mem::take(&mut self.regions[index].bytes).into_owned()
    }

    /// The last region that starts at or before the address, or else the first.
    fn index(&self, address: u64) -> usize {
        self.regions.partition_point(|region| region.base <= address).saturating_sub(1)
    }

    pub(crate) fn read(&self, address: u64, len: usize) -> Result<&[u8], Cause> {
        let region = &self.regions[self.index(address)];
        let range = region.range(address, len).ok_or_else(|| self.stray(address, len))?;
        Ok(&region.bytes[range])
    }

    pub(crate) fn write(&mut self, address: u64, len: usize) -> Result<&mut [u8], Cause> {
        let index = self.index(address);
        let range = self.regions[index].range(address, len);
        let range = range.ok_or_else(|| self.stray(address, len))?;
        let region = &mut self.regions[index];
        if !region.writable {
            return Err(Cause::ReadOnly(region.name.to_string()));
        }
        Ok(&mut region.bytes.to_mut()[range])
    }

    pub(crate) fn write_past_scalar_cache(
        &mut self,
        address: u64,
        len: usize,
    ) -> Result<&mut [u8], Cause> {
        let index = self.index(address);
        let region = &self.regions[index];
        let bypassed = &mut self.bypassed[index];
        if let Some(range) = region.range(address, len) {
            if bypassed.is_empty() {
                *bypassed = vec![false; region.bytes.len()];
            }
            bypassed[range].fill(true);
        }
        self.write(address, len)
    }

    /// Only a whole dword counts, since a scalar load of one byte also fetches its neighbours.
    pub(crate) fn is_stale_in_scalar_cache(&self, address: u64) -> bool {
        let index = self.index(address);
        let range = self.regions[index].range(address, 4);
        range.and_then(|range| self.bypassed[index].get(range)) == Some(&[true; 4])
    }

    pub(crate) fn invalidate_scalar_cache(&mut self) {
        self.bypassed.iter_mut().for_each(Vec::clear);
    }

    /// A scalar load may run past a region's end within its own alignment, and finds junk there.
    pub(crate) fn read_widened(&self, address: u64, out: &mut [u8]) -> Result<(), Cause> {
        let region = &self.regions[self.index(address)];
        let alignment = 1 << (address | out.len() as u64).trailing_zeros();
        let needed = out.len() - alignment + 1;
        let range = region.range(address, needed).ok_or_else(|| self.stray(address, out.len()))?;
        let available = &region.bytes[range.start..];
        for (place, byte) in out.iter_mut().enumerate() {
            *byte = available.get(place).copied().unwrap_or(super::junk(place as u32) as u8);
        }
        Ok(())
    }

    #[cold]
    fn stray(&self, address: u64, len: usize) -> Cause {
        let nearest = self.regions.iter().min_by_key(|region| region.distance(address));
        match nearest.filter(|region| region.distance(address) < SPACING / 2) {
            Some(region) => Cause::OutOfBounds {
                what: region.name.to_string(),
                offset: address.wrapping_sub(region.base) as i64,
                len,
                size: region.bytes.len(),
            },
            None => Cause::Unmapped(address),
        }
    }
}
