//! Races on LDS between the waves of a workgroup.
//!
//! A wave's clock counts its operations as its wait counters do. A barrier tells every wave how far
//! the others' had been *waited for*, since an access that is pending may land on either side.

use std::ops::Range;

use super::access::{Fence, Kind, Origin, Stamp, Store};
use super::cell::{Cell, Judge, ONE_GROUP};
use super::races::{Lack, Race, Races, Space};
use super::shadow::{EvenPage, pages};

/// How many runs of loaded bytes may wait to be entered in the shadow.
const MAX_DEFERRED: usize = 1 << 16;

/// How many of a wave's operations have started, and how many are done: first those of LDS, then
/// those of vector memory, which count the loads to LDS.
#[derive(Clone, Copy, Default)]
pub(crate) struct Progress {
    pub(crate) issued: [u32; 2],
    pub(crate) done: [u32; 2],
}

impl Progress {
    pub(crate) const ENDED: Progress = Progress { issued: [u32::MAX; 2], done: [u32::MAX; 2] };

    fn advance(&mut self, to: Progress) {
        for counter in 0..2 {
            self.issued[counter] = self.issued[counter].max(to.issued[counter]);
            self.done[counter] = self.done[counter].max(to.done[counter]);
        }
    }
}

fn counter(kind: Kind) -> usize {
    usize::from(kind == Kind::Copy)
}

fn stamp(Origin { at, wave, .. }: Origin, progress: Progress, kind: Kind) -> Stamp {
    Stamp { at, group: 0, time: progress.issued[counter(kind)], wave, kind }
}

/// What one wave knows of every wave's progress.
struct View<'a>(&'a [Progress]);

impl View<'_> {
    #[cold]
    fn race(&self, address: u64, earlier: Stamp, later: Stamp) -> Race {
        let issued = self.0[usize::from(earlier.wave)].issued[counter(earlier.kind)];
        let lack = if earlier.time <= issued { Lack::Wait } else { Lack::Synchronisation };
        Race { space: Space::Lds, address, earlier, later, lack }
    }
}

impl Judge for View<'_> {
    #[inline]
    fn is_ordered(&mut self, earlier: &Stamp, _: &Stamp) -> bool {
        earlier.time <= self.0[usize::from(earlier.wave)].done[counter(earlier.kind)]
    }
}

#[derive(Clone, Default)]
struct Shadow {
    cell: Cell<ONE_GROUP>,
    /// A bit for each wave whose read-modify-write has led to the value.
    contributors: u32,
}

type Page = EvenPage<Shadow>;

pub(crate) struct LdsRaces {
    pages: Vec<Page>,
    /// By the wave that knows it.
    known: Vec<Vec<Progress>>,
    /// Each wave's progress at its latest read-modify-write.
    contributed: Vec<Progress>,
    /// The times of each wave's latest stores, by counter.
    stored: Vec<[u32; 2]>,
    /// Loads that came after every store, each with the end of its part of `deferred_bytes`. Mostly a
    /// barrier follows before the next store does, and then the shadow never needs them.
    deferred: Vec<(Stamp, usize)>,
    deferred_bytes: Vec<Range<u32>>,
    /// What the running instruction's observations mean for global memory.
    pub(crate) meeting: Option<Fence>,
    pub(crate) races: Races,
}

impl LdsRaces {
    pub(super) fn new(waves: usize, bytes: usize) -> LdsRaces {
        let nothing = vec![Progress::default(); waves];
        let known = vec![nothing.clone(); waves];
        let pages = (0..bytes.div_ceil(Page::BYTES as usize)).map(|_| Page::new()).collect();
        LdsRaces {
            pages,
            known,
            contributed: nothing,
            stored: vec![[0; 2]; waves],
            deferred: Vec::new(),
            deferred_bytes: Vec::new(),
            meeting: None,
            races: Races::default(),
        }
    }

    pub(crate) fn forget_accesses(&mut self) {
        self.pages = Vec::new();
        self.deferred = Vec::new();
        self.deferred_bytes = Vec::new();
    }

    /// `arrivals` has each wave's progress when it reached the barrier that this wave leaves.
    pub(crate) fn pass_barrier(&mut self, wave: usize, arrivals: impl Iterator<Item = Progress>) {
        self.known[wave].iter_mut().zip(arrivals).for_each(|(known, it)| known.advance(it));
    }

    /// For all lanes of a load.
    pub(crate) fn load(
        &mut self,
        origin: Origin,
        progress: Progress,
        kind: Kind,
        runs: impl Iterator<Item = Range<u64>>,
    ) {
        let now = stamp(origin, progress, kind);
        if kind == Kind::Read
            && self.follows_all_stores(now.wave.into())
            && self.deferred_bytes.len() < MAX_DEFERRED
        {
            self.deferred_bytes.extend(runs.map(|bytes| bytes.start as u32..bytes.end as u32));
            self.deferred.push((now, self.deferred_bytes.len()));
            return;
        }
        self.take_deferred();
        for bytes in runs {
            self.visit(&now, bytes, |shadow, view, _| shadow.cell.load(&now, view));
        }
    }

    /// For all lanes of a store, or one of a read-modify-write.
    pub(crate) fn store<'a>(
        &mut self,
        origin: Origin,
        progress: Progress,
        kind: Kind,
        runs: impl Iterator<Item = (Range<u64>, Store<'a>)>,
    ) {
        let now = stamp(origin, progress, kind);
        self.take_deferred();
        self.stored[usize::from(now.wave)][counter(kind)] = now.time;
        if kind.modifies() {
            self.contributed[usize::from(now.wave)] = progress;
        }
        for (bytes, store) in runs {
            self.visit(&now, bytes, |Shadow { cell, contributors }, view, part| {
                *contributors = if kind.modifies() { *contributors | 1 << now.wave } else { 0 };
                cell.store(&now, || store.keeps(part), view)
            });
        }
    }

    fn follows_all_stores(&self, wave: usize) -> bool {
        let mut others = self.stored.iter().zip(&self.known[wave]).enumerate();
        others.all(|(other, (stored, known))| {
            other == wave || stored[0] <= known.done[0] && stored[1] <= known.done[1]
        })
    }

    /// Enters the deferred loads in the shadow, but for those that every wave comes after.
    fn take_deferred(&mut self) {
        let mut start = 0;
        for (load, end) in self.deferred.drain(..) {
            let runs = &self.deferred_bytes[std::mem::replace(&mut start, end)..end];
            let wave = usize::from(load.wave);
            let mut views = self.known.iter().enumerate();
            if views.all(|(other, known)| other == wave || load.time <= known[wave].done[0]) {
                continue;
            }
            for (page, part) in
                runs.iter().flat_map(|run| pages(run.start.into()..run.end.into(), Page::BYTES))
            {
                let shadows = self.pages[page as usize].cells(part).0;
                shadows.iter_mut().for_each(|shadow| shadow.cell.remember_load(&load));
            }
        }
        self.deferred_bytes.clear();
    }

    /// `record` gets each shadow with its part of the access, and gives what it races with.
    #[inline]
    fn visit(
        &mut self,
        now: &Stamp,
        bytes: Range<u64>,
        mut record: impl FnMut(&mut Shadow, &mut View<'_>, Range<usize>) -> Option<Stamp>,
    ) {
        let mut view = View(&self.known[usize::from(now.wave)]);
        let mut done = 0;
        for (page, part) in pages(bytes.clone(), Page::BYTES) {
            let (shadows, size) = self.pages[page as usize].cells(part);
            for shadow in shadows {
                if let Some(earlier) = record(shadow, &mut view, done..done + size) {
                    self.races.add(view.race(bytes.start + done as u64, earlier, *now));
                }
                done += size;
            }
        }
        // Only now, or an update would order itself after the store that it races with.
        if now.kind.observes() {
            self.observe(now, bytes);
        }
    }

    /// LDS serves a wave in order, so whoever sees an access has seen all that the wave did before.
    fn observe(&mut self, now: &Stamp, bytes: Range<u64>) {
        let wave = usize::from(now.wave);
        let mut sources = 0u32;
        for (page, part) in pages(bytes, Page::BYTES) {
            for Shadow { cell, contributors } in self.pages[page as usize].cells(part).0 {
                self.races.note_guess(cell.guess_for(now));
                sources |= *contributors;
                let last = cell.last_plain_store();
                if last.kind == Kind::UnmarkedWrite && !last.kind.conflicts_with(now.kind) {
                    let done = &mut self.known[wave][usize::from(last.wave)].done[0];
                    *done = last.time.max(*done);
                    sources |= 1 << last.wave;
                    if last.wave != now.wave {
                        self.meeting = Some(Fence::Local);
                    }
                }
            }
        }
        sources &= !(1 << wave);
        self.meeting = match self.meeting {
            Some(Fence::Meet(others)) => Some(Fence::Meet(sources | others)),
            None if sources != 0 => Some(Fence::Meet(sources)),
            meeting => meeting,
        };
        for source in (0..self.known.len()).filter(|&it| sources >> it & 1 != 0) {
            let mut contributed = self.contributed[source];
            contributed.done[0] = contributed.issued[0];
            self.known[wave][source].advance(contributed);
            for other in 0..self.known.len() {
                let known = self.known[source][other];
                self.known[wave][other].advance(known);
            }
        }
    }
}
