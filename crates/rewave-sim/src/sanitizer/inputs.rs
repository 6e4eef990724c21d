//! Loads from buffers that nothing has stored to.
//!
//! Most buffers stay so, and then their loads need no shadow. They are only listed, in case a store comes.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::access::{Kind, Stamp};
use crate::memory::Region;

/// With more loads than one for this many bytes, a shadow is the smaller record.
const BYTES_PER_LOAD: usize = 4;

type Loads = Vec<(Stamp, Range<u64>)>;

/// By the region's address. `None` once it has a shadow.
#[derive(Default)]
pub(super) struct Inputs(FxHashMap<u64, Option<Loads>>);

impl Inputs {
    /// Lists an access, or else gives the earlier loads that the shadow must take before it.
    pub(super) fn defer(
        &mut self,
        region: &Region,
        now: Stamp,
        bytes: Range<u64>,
    ) -> Result<(), Loads> {
        let entry = self.0.entry(region.base).or_insert(Some(Vec::new()));
        match entry {
            Some(loads)
                if now.kind == Kind::Read && loads.len() < region.bytes.len() / BYTES_PER_LOAD =>
            {
                loads.push((now, bytes));
                Ok(())
            }
            _ => Err(entry.take().unwrap_or_default()),
        }
    }
}
