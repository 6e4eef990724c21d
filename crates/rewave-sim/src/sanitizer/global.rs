//! Races on global memory between workgroups, and between the waves of one.
//!
//! Data passes from one workgroup to another by a release fence, an atomic store, an atomic load
//! that sees it, and an acquire fence. Barriers extend both ends to a whole workgroup.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::access::{Fence, Kind, Origin, Stamp, Store};
use super::cell::{ALL_GROUPS, Cell, Judge};
use super::order::{Clock, Order, Release};
use super::races::{Lack, Race, Races, Space};
use super::shadow::{Page, pages};

/// What a wave has learnt of other workgroups.
#[derive(Clone, Copy, Default)]
struct View {
    /// Through atomic loads. This orders all but plain loads, which a cache may answer.
    observed: Clock,
    /// As of the last acquire fence.
    acquired: Clock,
}

/// One workgroup's place in the order.
pub(crate) struct Knowledge {
    group: u32,
    /// Advances at each barrier, fence and release.
    time: u32,
    barriers: u32,
    last_barrier: u32,
    last_fence: u32,
    /// Its waves have had a [`Fence::Local`] since the last barrier.
    has_met: bool,
    /// A bit for each wave with a store that no fence has followed.
    unfenced: u32,
    /// By wave.
    views: Vec<View>,
    /// The latest release, which the other lanes of its instruction share.
    released: Option<(Origin, Clock)>,
}

impl Knowledge {
    pub(crate) fn new(group: u32, waves: usize) -> Knowledge {
        Knowledge {
            group,
            time: 1,
            barriers: 0,
            last_barrier: 0,
            last_fence: 0,
            has_met: false,
            unfenced: 0,
            views: vec![View::default(); waves],
            released: None,
        }
    }

    fn tick(&mut self) -> u32 {
        self.time = self.time.saturating_add(1);
        self.time
    }

    /// Before this time, all its waves' accesses are ordered with what any does now.
    fn settled(&self) -> u32 {
        if self.has_met { self.time.saturating_add(1) } else { self.last_barrier }
    }

    /// Takes note of a barrier at the first thing that any wave does after it.
    fn catch_up(&mut self, origin: Origin, order: &mut Order) {
        if self.released.is_some_and(|(by, _)| by != origin) {
            self.released = None;
            self.tick();
        }
        if origin.barriers <= self.barriers {
            return;
        }
        self.barriers = origin.barriers;
        self.last_barrier = self.tick();
        self.has_met = false;
        let shared = self.views.iter().fold(View::default(), |all, view| View {
            observed: order.join(all.observed, view.observed),
            acquired: order.join(all.acquired, view.acquired),
        });
        self.views.fill(shared);
    }
}

#[derive(Clone, Default)]
struct Shadow {
    cell: Cell<ALL_GROUPS>,
    /// What an atomic load of these bytes learns.
    released: Clock,
}

pub(crate) struct GlobalRaces {
    /// Whether a release fence is an instruction of its own. Elsewhere it is a wait for the wave's
    /// stores, which compilers leave out when there are none.
    has_write_back: bool,
    pages: FxHashMap<u64, Page<Shadow>>,
    order: Order,
    pub(crate) races: Races,
}

impl GlobalRaces {
    pub(crate) fn new(has_write_back: bool) -> GlobalRaces {
        let (pages, order, races) = Default::default();
        GlobalRaces { has_write_back, pages, order, races }
    }

    pub(crate) fn fence(&mut self, knowledge: &mut Knowledge, origin: Origin, fence: Fence) {
        knowledge.catch_up(origin, &mut self.order);
        match fence {
            Fence::Acquire => {
                let view = &mut knowledge.views[usize::from(origin.wave)];
                view.acquired = view.observed;
            }
            Fence::Local => knowledge.has_met = true,
            Fence::Release => {
                knowledge.last_fence = knowledge.tick();
                knowledge.unfenced &= !(1 << origin.wave);
            }
        }
    }

    pub(crate) fn access(
        &mut self,
        knowledge: &mut Knowledge,
        origin: Origin,
        kind: Kind,
        bytes: Range<u64>,
        store: Option<Store<'_>>,
    ) {
        knowledge.catch_up(origin, &mut self.order);
        let releases = kind.writes() && kind != Kind::Write;
        let released = if releases { self.release(knowledge, origin) } else { Clock::default() };
        knowledge.unfenced |= u32::from(kind.writes() && !kind.is_atomic()) << origin.wave;

        let Origin { at, wave, .. } = origin;
        let now = Stamp { at, group: knowledge.group, time: knowledge.time, wave, kind };
        let settled = knowledge.settled();
        let view = &mut knowledge.views[usize::from(wave)];
        let mut judge = Viewer { view, settled, order: &mut self.order, races: &mut self.races };
        let mut done = 0;
        for (page, part) in pages(bytes.clone()) {
            let (shadows, size) = self.pages.entry(page).or_default().cells(part);
            for shadow in shadows {
                if kind.observes() {
                    judge.observe(shadow, &now);
                }
                let rival = match store {
                    None => shadow.cell.load(&now, &mut judge),
                    Some(store) => {
                        let kept = if kind.modifies() { shadow.released } else { Clock::default() };
                        shadow.released = judge.order.join(kept, released);
                        shadow.cell.store(&now, || store.keeps(done..done + size), &mut judge)
                    }
                };
                if let Some(earlier) = rival {
                    judge.report(bytes.start + done as u64, earlier, now);
                }
                done += size;
            }
        }
    }

    /// What a wave's atomic store hands over.
    fn release(&mut self, knowledge: &mut Knowledge, origin: Origin) -> Clock {
        if let Some((_, clock)) = knowledge.released {
            return clock;
        }
        let time = knowledge.tick();
        if !self.has_write_back && knowledge.unfenced >> origin.wave & 1 == 0 {
            knowledge.last_fence = time;
        }
        let own = self.order.release(Release {
            group: knowledge.group,
            wave: origin.wave,
            time,
            barrier: knowledge.settled(),
            fence: knowledge.last_fence,
        });
        let clock = self.order.join(own, knowledge.views[usize::from(origin.wave)].observed);
        knowledge.released = Some((origin, clock));
        clock
    }
}

struct Viewer<'a> {
    view: &'a mut View,
    settled: u32,
    order: &'a mut Order,
    races: &'a mut Races,
}

impl Viewer<'_> {
    fn observe(&mut self, shadow: &Shadow, now: &Stamp) {
        self.view.observed = self.order.join(self.view.observed, shadow.released);
        if let Some(load) = shadow.cell.load_before(now).filter(|_| now.kind == Kind::Exchange) {
            self.races.note_guess(load);
        }
    }

    #[cold]
    fn report(&mut self, address: u64, earlier: Stamp, later: Stamp) {
        if self.races.has(&earlier, &later) {
            return;
        }
        let lack = if self.order.covers(self.view.observed, &earlier) {
            Lack::Acquire
        } else if self.order.follows(self.view.observed, &earlier) {
            Lack::Release
        } else {
            Lack::Synchronisation
        };
        self.races.add(Race { space: Space::Global, address, earlier, later, lack });
    }
}

impl Judge for Viewer<'_> {
    fn is_ordered(&mut self, earlier: &Stamp, now: &Stamp) -> bool {
        if earlier.group == now.group {
            // The waves share their caches, and need no fence that machine code shows.
            return earlier.time < self.settled || self.order.follows(self.view.observed, earlier);
        }
        let clock = if now.kind == Kind::Read { self.view.acquired } else { self.view.observed };
        // A race that is known needs no second walk through the whole graph.
        !self.races.has(earlier, now) && self.order.covers(clock, earlier)
    }
}
