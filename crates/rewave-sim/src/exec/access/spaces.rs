//! Moves a wave's bytes to and from each memory, and tells the sanitizer.

use std::hash::BuildHasher;

use rewave_isa::Reg;
use rustc_hash::FxBuildHasher;

use super::lanes::{Places, Run, Staged};
use super::ordering::lds_kind;
use super::{Atomic, Shape, Transfer};
use crate::bytes::little_endian;
use crate::exec::Machine;
use crate::fault::{Cause, Stop};
use crate::memory::DenseBytes;
use crate::port::span;
use crate::sanitizer::{Kind, Storage, Store, UnwrittenReads};
use crate::wave::{Poll, lanes_of};

impl Machine<'_, '_> {
    /// `kind` is that of the lanes that go to global memory.
    pub(super) fn transfer(
        &mut self,
        places: &Places,
        what: Transfer,
        kind: Kind,
    ) -> Result<(), Stop> {
        let in_lds = lds_kind(what, self.polls);
        match what {
            Transfer::Load(shape, to) => {
                self.load(places, shape.bytes, kind, in_lds)?.scatter(self.wave, shape, to);
                Ok(())
            }
            Transfer::LoadToLds(shape, offset) => {
                let loaded = self.load(places, shape.bytes, kind, in_lds)?;
                self.copy_to_lds(loaded, shape, offset)
            }
            Transfer::Store(shape, from) => {
                let staged = Staged::gather(self.wave, shape, from);
                self.store_global(places, &staged, kind)?;
                self.store_lds(places, &staged, in_lds)?;
                self.store_scratch(places, &staged)
            }
            Transfer::Atomic { atomic, operands, result } => {
                self.modify(places, atomic, operands, result)
            }
        }
    }

    fn load(
        &mut self,
        places: &Places,
        len: usize,
        kind: Kind,
        in_lds: Kind,
    ) -> Result<Staged, Stop> {
        let mut staged = Staged::zeroes(len);
        let origin = self.origin();
        for run in places.global_runs(len) {
            let loaded =
                self.global.load(origin, kind, run.address, &mut staged.bytes[run.bytes.clone()]);
            loaded.map_err(|stop| {
                blame(stop, &run, len, |at| self.global.memory().read(at, len).err())
            })?;
        }
        if kind.observes() {
            self.note_poll(places, &staged);
        }
        self.load_lds(places, &mut staged, in_lds)?;
        for lane in lanes_of(places.scratch) {
            self.load_scratch(lane, places.addresses[lane], staged.lane_mut(lane))?;
        }
        Ok(staged)
    }

    fn note_poll(&mut self, places: &Places, found: &Staged) {
        let Some(lane) = lanes_of(places.global).next() else { return };
        let value = FxBuildHasher.hash_one(found.bytes);
        self.wave.note_poll(Poll { at: self.origin().at, address: places.addresses[lane], value });
    }

    fn store_global(&mut self, places: &Places, staged: &Staged, kind: Kind) -> Result<(), Stop> {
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

    fn load_lds(&mut self, places: &Places, staged: &mut Staged, kind: Kind) -> Result<(), Stop> {
        let len = staged.len;
        if !self.reach_lds(places, len, kind)? {
            return Ok(());
        }
        for lane in lanes_of(places.lds) {
            copy(staged.lane_mut(lane), &self.lds.bytes[places.addresses[lane] as usize..]);
        }
        let origin = self.origin();
        let Some(watch) = &mut self.watch else { return Ok(()) };
        let runs = places.runs(places.lds, len).map(|run| {
            let loaded = &mut staged.bytes[run.bytes];
            let written = &self.lds.written;
            check_written(
                &mut watch.unwritten,
                origin.at,
                written,
                run.address,
                loaded,
                Storage::Lds,
            );
            span(run.address, loaded.len())
        });
        match &mut watch.lds {
            Some(races) => races.load(origin, self.wave.progress(), kind, runs),
            None => runs.for_each(drop),
        }
        Ok(())
    }

    fn store_lds(&mut self, places: &Places, staged: &Staged, kind: Kind) -> Result<(), Stop> {
        let len = staged.len;
        if !self.reach_lds(places, len, kind)? {
            return Ok(());
        }
        let origin = self.origin();
        if let Some(watch) = &mut self.watch {
            let runs = places.runs(places.lds, len).map(|run| {
                let new = &staged.bytes[run.bytes];
                let old = &self.lds.bytes[run.address as usize..][..new.len()];
                let bytes = span(run.address, new.len());
                self.lds.written.insert(bytes.clone());
                (bytes, Store { old, new })
            });
            match &mut watch.lds {
                Some(races) => races.store(origin, self.wave.progress(), kind, runs),
                None => runs.for_each(drop),
            }
        }
        for lane in lanes_of(places.lds) {
            let address = places.addresses[lane] as usize;
            copy(&mut self.lds.bytes[address..][..len], staged.lane(lane));
        }
        Ok(())
    }

    /// Checks the bounds and the pending loads to LDS, and says whether any lane goes there.
    fn reach_lds(&mut self, places: &Places, len: usize, kind: Kind) -> Result<bool, Stop> {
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
        Ok(places.lds != 0)
    }

    /// Each lane's bytes go to M0 plus the offset plus 4 bytes a lane, or 16 if they are more.
    fn copy_to_lds(&mut self, mut loaded: Staged, shape: Shape, offset: i32) -> Result<(), Stop> {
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

    fn load_scratch(&mut self, lane: usize, offset: u64, out: &mut [u8]) -> Result<(), Stop> {
        let at = self.origin().at;
        let stack = self.wave.scratch.reach(lane, offset as i64, out.len());
        let stack = stack.map_err(|cause| cause.in_lane(lane))?;
        out.copy_from_slice(&stack.bytes[offset as usize..][..out.len()]);
        if let Some(watch) = &mut self.watch {
            check_written(&mut watch.unwritten, at, &stack.written, offset, out, Storage::Scratch);
        }
        Ok(())
    }

    fn store_scratch(&mut self, places: &Places, staged: &Staged) -> Result<(), Stop> {
        for lane in lanes_of(places.scratch) {
            let offset = places.addresses[lane];
            let stack = self.wave.scratch.reach(lane, offset as i64, staged.len);
            let stack = stack.map_err(|cause| cause.in_lane(lane))?;
            stack.bytes[offset as usize..][..staged.len].copy_from_slice(staged.lane(lane));
            stack.written.insert(span(offset, staged.len));
        }
        Ok(())
    }

    /// The lanes take turns, from the lowest.
    fn modify(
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
            self.read_for_atomic(&one, lane, found.lane_mut(lane))?;
            if kind == Kind::Exchange {
                self.wave.timing.exchanging(one.addresses[lane], self.concerns);
            }
            let [a, b] = operands.map(|reg| reg.map_or(0, |reg| self.wave.value(reg.into(), lane)));
            let lds_mode = (one.lds != 0).then_some(self.wave.mode);
            let new = atomic.apply(little_endian(found.lane(lane)), a, b, lds_mode);
            left.lane_mut(lane).copy_from_slice(&new.to_le_bytes()[..len]);
            self.store_global(&one, &left, kind)?;
            self.store_lds(&one, &left, kind)?;
            self.store_scratch(&one, &left)?;
        }
        if let Some(result) = result {
            found.scatter(self.wave, Shape::whole(len), result);
            self.note_poll(places, &found);
        }
        Ok(())
    }

    /// The sanitizer counts an atomic operation as one access, when it stores.
    fn read_for_atomic(&mut self, place: &Places, lane: usize, out: &mut [u8]) -> Result<(), Stop> {
        let address = place.addresses[lane];
        let in_lane = |cause: Cause| cause.in_lane(lane);
        if place.global != 0 {
            out.copy_from_slice(self.global.memory().read(address, out.len()).map_err(in_lane)?);
        } else if place.lds != 0 {
            let range = self.lds.range(address, out.len()).map_err(in_lane)?;
            out.copy_from_slice(&self.lds.bytes[range]);
            let at = self.origin().at;
            if let Some(watch) = &mut self.watch {
                check_written(
                    &mut watch.unwritten,
                    at,
                    &self.lds.written,
                    address,
                    out,
                    Storage::Lds,
                );
            }
        } else if place.scratch != 0 {
            self.load_scratch(lane, address, out)?;
        } else {
            return Ok(());
        }
        check_alignment(address, out.len()).map_err(in_lane)
    }
}

/// Fills `to` from the start of `from`. The usual lengths need no call.
#[inline]
fn copy(to: &mut [u8], from: &[u8]) {
    match to.len() {
        2 => to.copy_from_slice(&from[..2]),
        4 => to.copy_from_slice(&from[..4]),
        8 => to.copy_from_slice(&from[..8]),
        16 => to.copy_from_slice(&from[..16]),
        len => to.copy_from_slice(&from[..len]),
    }
}

pub(super) fn check_alignment(address: u64, len: usize) -> Result<(), Cause> {
    if address.is_multiple_of(len as u64) { Ok(()) } else { Err(Cause::MisalignedAtomic(len)) }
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

/// Takes note of loaded bytes that nothing has written, and lets a probe replace them.
#[inline]
fn check_written(
    reads: &mut UnwrittenReads,
    at: u32,
    written: &DenseBytes,
    address: u64,
    loaded: &mut [u8],
    storage: fn(u64) -> Storage,
) {
    if written.has_all(span(address, loaded.len())) {
        return;
    }
    let mut fill = None;
    for (byte, address) in loaded.iter_mut().zip(address..) {
        if !written.has_all(span(address, 1)) {
            let fill = *fill.get_or_insert_with(|| reads.note(at, storage(address)));
            *byte = fill.unwrap_or(*byte);
        }
    }
}
