//! Global memory.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use crate::exec::Machine;
use crate::exec::access::lanes::{Places, Run, Staged};
use crate::fault::{Cause, Stop};
use crate::sanitizer::{Kind, Watch};
use crate::wave::{Poll, lanes_of};

impl Machine<'_, '_> {
    pub(super) fn load_global(
        &mut self,
        places: &Places,
        staged: &mut Staged,
        kind: Kind,
    ) -> Result<(), Stop> {
        let len = staged.len;
        let origin = self.origin();
        let mut last: Option<Run> = None;
        for run in places.global_runs(len) {
            // Often all lanes load one value.
            if let Some(last) = &last
                && (last.address, last.bytes.len()) == (run.address, run.bytes.len())
            {
                staged.bytes.copy_within(last.bytes.clone(), run.bytes.start);
                continue;
            }
            let loaded =
                self.global.load(origin, kind, run.address, &mut staged.bytes[run.bytes.clone()]);
            loaded.map_err(|stop| {
                blame(stop, &run, len, |at| self.global.memory().read(at, len).err())
            })?;
            if let Some(Watch { group, probe: Some(probe), .. }) = self.watch.as_deref() {
                let loaded = &mut staged.bytes[run.bytes.clone()];
                probe.fill_contested(origin.at, *group, origin.wave, run.address, loaded);
            }
            last = Some(run);
        }
        if kind.observes() {
            self.note_poll(places, staged);
        }
        Ok(())
    }

    pub(super) fn note_poll(&mut self, places: &Places, found: &Staged) {
        let Some(lane) = lanes_of(places.global).next() else { return };
        let value = FxBuildHasher.hash_one(found.bytes);
        self.wave.note_poll(Poll { at: self.origin().at, address: places.addresses[lane], value });
    }

    pub(super) fn store_global(
        &mut self,
        places: &Places,
        staged: &Staged,
        kind: Kind,
    ) -> Result<(), Stop> {
        let origin = self.origin();
        let len = staged.len;
        places.global_runs(len).try_for_each(|run| {
            self.wave.timing.storing(run.address, run.bytes.len(), self.concerns);
            let stored =
                self.global.store(origin, kind, run.address, &staged.bytes[run.bytes.clone()]);
            stored.map_err(|stop| {
                blame(stop, &run, len, |at| self.global.memory().check_store(at, len).err())
            })
        })
    }
}

/// Narrows a run's fault to the first lane that `fails` by itself.
#[cold]
fn blame(stop: Stop, run: &Run, len: usize, fails: impl Fn(u64) -> Option<Cause>) -> Stop {
    let mut lanes = 0..run.bytes.len() / len;
    let own =
        |n: usize| Some(fails(run.address.wrapping_add((n * len) as u64))?.in_lane(run.lane + n));
    match stop {
        Stop::Suspend => stop,
        Stop::Fault { .. } => lanes.find_map(own).unwrap_or(stop.in_lane(run.lane)),
    }
}
