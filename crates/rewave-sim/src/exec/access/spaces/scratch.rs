//! A lane's private memory.

use crate::bytes::span;
use crate::exec::Machine;
use crate::exec::access::lanes::{Places, Staged};
use crate::fault::Stop;
use crate::sanitizer::Storage;
use crate::wave::lanes_of;

impl Machine<'_, '_> {
    pub(super) fn load_scratch(
        &mut self,
        lane: usize,
        offset: u64,
        out: &mut [u8],
    ) -> Result<(), Stop> {
        let at = self.origin().at;
        let stack = self.wave.scratch.reach(lane, offset as i64, out.len());
        let stack = stack.map_err(|cause| cause.in_lane(lane))?;
        out.copy_from_slice(&stack.bytes[offset as usize..][..out.len()]);
        if let Some(watch) = &mut self.watch {
            watch.check_load(at, &stack.written, offset, out, Storage::Scratch);
        }
        Ok(())
    }

    pub(super) fn store_scratch(&mut self, places: &Places, staged: &Staged) -> Result<(), Stop> {
        for lane in lanes_of(places.scratch) {
            let offset = places.addresses[lane];
            let stack = self.wave.scratch.reach(lane, offset as i64, staged.len);
            let stack = stack.map_err(|cause| cause.in_lane(lane))?;
            stack.bytes[offset as usize..][..staged.len].copy_from_slice(staged.lane(lane));
            stack.written.insert(span(offset, staged.len));
        }
        Ok(())
    }
}
