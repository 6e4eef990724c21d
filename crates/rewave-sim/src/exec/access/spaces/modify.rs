//! Read-modify-write operations, on any memory.

use rewave_isa::Reg;

use crate::bytes::little_endian;
use crate::exec::Machine;
use crate::exec::access::lanes::{Places, Staged};
use crate::exec::access::{Atomic, Shape};
use crate::fault::{Cause, Stop};
use crate::sanitizer::{Fence, Kind};
use crate::wave::lanes_of;

impl Machine<'_, '_> {
    /// The lanes take turns, from the lowest.
    pub(super) fn modify(
        &mut self,
        places: &Places,
        atomic: Atomic,
        operands: [Option<Reg>; 2],
        result: Option<Reg>,
    ) -> Result<(), Stop> {
        if places.global != 0 {
            self.global.await_turn()?;
        }
        let kind = atomic.kind(result.is_some());
        let len = atomic.bytes;
        let mut found = Staged::zeroes(len);
        let mut left = Staged::zeroes(len);
        let mut one = Places::at(places.addresses);
        for lane in lanes_of(self.wave.exec()) {
            [one.global, one.lds, one.scratch] =
                [places.global, places.lds, places.scratch].map(|mask| mask & 1 << lane);
            self.read_for_atomic(&one, lane, &mut found)?;
            if kind == Kind::Exchange {
                self.wave.timing.exchanging(one.addresses[lane], self.concerns);
            }
            let [a, b] = operands.map(|reg| reg.map_or(0, |reg| self.wave.value(reg.into(), lane)));
            let lds_mode = (one.lds != 0).then_some(self.wave.mode);
            let new = atomic.apply(little_endian(found.lane(lane)), a, b, lds_mode);
            left.lane_mut(lane).copy_from_slice(&new.to_le_bytes()[..len]);
            // Adding zero is a way to poll, as a compare-and-swap that fails is.
            let only_reads = kind == Kind::Update && left.lane(lane) == found.lane(lane);
            let kind = if only_reads { Kind::Exchange } else { kind };
            self.store_global(&one, &left, kind)?;
            self.store_lds(&one, &left, kind)?;
            self.store_scratch(&one, &left)?;
        }
        self.report_update(places);
        if let Some(result) = result {
            found.scatter(self.wave, Shape::whole(len), result);
            self.note_poll(places, &found);
        }
        Ok(())
    }

    /// Changes a dword of LDS once for the whole wave, and gives its old value.
    pub(in crate::exec::access) fn modify_counter(
        &mut self,
        address: u32,
        change: impl FnOnce(u32) -> u32,
    ) -> Result<u32, Stop> {
        let place = Places { lds: 1, ..Places::at([address.into(); _]) };
        let mut staged = Staged::zeroes(4);
        self.lds.range(address.into(), 4)?;
        self.fetch_lds(&place, &mut staged);
        let old = little_endian(staged.lane(0)) as u32;
        staged.lane_mut(0).copy_from_slice(&change(old).to_le_bytes());
        self.store_lds(&place, &staged, Kind::Update)?;
        self.report_update(&place);
        Ok(old)
    }

    fn report_update(&mut self, places: &Places) {
        if places.lds != 0 && self.watch.is_some() {
            self.report_meeting();
            self.global.fence(self.origin(), Fence::Contribute);
        }
    }

    /// The sanitizer counts an atomic operation as one access, when it stores.
    fn read_for_atomic(
        &mut self,
        place: &Places,
        lane: usize,
        found: &mut Staged,
    ) -> Result<(), Stop> {
        let address = place.addresses[lane];
        let len = found.len;
        let in_lane = |cause: Cause| cause.in_lane(lane);
        if place.global != 0 {
            found
                .lane_mut(lane)
                .copy_from_slice(self.global.memory().read(address, len).map_err(in_lane)?);
        } else if place.lds != 0 {
            self.lds.range(address, len).map_err(in_lane)?;
            self.fetch_lds(place, found);
        } else if place.scratch != 0 {
            self.load_scratch(lane, address, found.lane_mut(lane))?;
        } else {
            return Ok(());
        }
        check_alignment(address, len).map_err(in_lane)
    }
}

pub(in crate::exec::access) fn check_alignment(address: u64, len: usize) -> Result<(), Cause> {
    if address.is_multiple_of(len as u64) { Ok(()) } else { Err(Cause::MisalignedAtomic(len)) }
}
