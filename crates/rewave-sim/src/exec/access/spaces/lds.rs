//! LDS.

use crate::bytes::span;
use crate::exec::Machine;
use crate::exec::access::Shape;
use crate::exec::access::lanes::{Places, Staged};
use crate::fault::Stop;
use crate::sanitizer::{Kind, Storage, Store};
use crate::wave::lanes_of;

impl Machine<'_, '_> {
    pub(super) fn load_lds(
        &mut self,
        places: &Places,
        staged: &mut Staged,
        kind: Kind,
    ) -> Result<(), Stop> {
        if places.lds == 0 {
            return Ok(());
        }
        let len = staged.len;
        self.reach_lds(places, len, kind)?;
        self.fetch_lds(places, staged);
        let origin = self.origin();
        if let Some(races) = self.watch.as_mut().and_then(|watch| watch.lds.as_mut()) {
            let runs = places.runs(places.lds, len).map(|run| span(run.address, run.bytes.len()));
            races.load(origin, self.wave.progress(), kind, runs);
            self.report_meeting();
        }
        Ok(())
    }

    /// The places must be in bounds.
    pub(super) fn fetch_lds(&mut self, places: &Places, staged: &mut Staged) {
        for lane in lanes_of(places.lds) {
            copy(staged.lane_mut(lane), &self.lds.bytes[places.addresses[lane] as usize..]);
        }
        let at = self.origin().at;
        let Some(watch) = &mut self.watch else { return };
        for lane in lanes_of(places.lds) {
            let address = places.addresses[lane];
            watch.check_load(at, &self.lds.written, address, staged.lane_mut(lane), Storage::Lds);
        }
    }

    pub(super) fn store_lds(
        &mut self,
        places: &Places,
        staged: &Staged,
        kind: Kind,
    ) -> Result<(), Stop> {
        if places.lds == 0 {
            return Ok(());
        }
        let len = staged.len;
        self.reach_lds(places, len, kind)?;
        let origin = self.origin();
        if let Some(races) = self.watch.as_mut().and_then(|watch| watch.lds.as_mut()) {
            let runs = places.runs(places.lds, len).map(|run| {
                let new = &staged.bytes[run.bytes];
                let old = &self.lds.bytes[run.address as usize..][..new.len()];
                (span(run.address, new.len()), Store { old, new })
            });
            races.store(origin, self.wave.progress(), kind, runs);
        }
        for lane in lanes_of(places.lds) {
            let address = places.addresses[lane];
            copy(&mut self.lds.bytes[address as usize..][..len], staged.lane(lane));
            if self.watch.is_some() {
                self.lds.written.insert(span(address, len));
            }
        }
        Ok(())
    }

    /// Waves that meet in LDS order their accesses to global memory too.
    pub(super) fn report_meeting(&mut self) {
        let races = self.watch.as_mut().and_then(|watch| watch.lds.as_mut());
        if let Some(fence) = races.and_then(|races| races.meeting.take()) {
            self.global.fence(self.origin(), fence);
        }
    }

    /// Checks the bounds and the pending loads to LDS.
    fn reach_lds(&mut self, places: &Places, len: usize, kind: Kind) -> Result<(), Stop> {
        let timing = &mut self.wave.timing;
        let is_loading = timing.is_loading_to_lds();
        for lane in lanes_of(places.lds) {
            let address = places.addresses[lane];
            self.lds.range(address, len).map_err(|cause| cause.in_lane(lane))?;
            if kind == Kind::Copy {
                timing.loading_to_lds(address as u32, len);
            } else if is_loading {
                timing.touching_lds(address as u32, len, self.concerns);
            }
        }
        Ok(())
    }

    /// Each lane's bytes go to M0 plus the offset plus 4 bytes a lane, or 16 if they are more.
    pub(super) fn copy_to_lds(
        &mut self,
        mut loaded: Staged,
        shape: Shape,
        offset: i32,
    ) -> Result<(), Stop> {
        let exec = self.wave.exec();
        if shape.bytes < 4 {
            let narrow = std::mem::replace(&mut loaded, Staged::zeroes(4));
            for lane in lanes_of(exec) {
                let dword = shape.extend(narrow.narrow(lane), 0);
                loaded.lane_mut(lane).copy_from_slice(&dword.to_le_bytes());
            }
        }
        let stride = if shape.bytes > 4 { 16 } else { 4 };
        let base = self.wave.m0() & 0x3ffff;
        let address = |lane: usize| base.wrapping_add_signed(offset + stride * lane as i32).into();
        let places = Places { lds: exec, ..Places::at(std::array::from_fn(address)) };
        self.store_lds(&places, &loaded, Kind::Copy)
    }
}

/// Fills `to` from the start of `from`. The usual lengths need no call.
#[inline(always)]
fn copy(to: &mut [u8], from: &[u8]) {
    match to.len() {
        2 => to.copy_from_slice(&from[..2]),
        4 => to.copy_from_slice(&from[..4]),
        8 => to.copy_from_slice(&from[..8]),
        16 => to.copy_from_slice(&from[..16]),
        len => to.copy_from_slice(&from[..len]),
    }
}
