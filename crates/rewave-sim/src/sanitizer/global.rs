//! Races on global memory between workgroups, and between the waves of one.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::access::{Fence, Kind, Origin, Stamp, Store};
use super::cell::{ALL_GROUPS, Cell, Judge};
use super::inputs::Inputs;
use super::knowledge::Knowledge;
use super::order::{Clock, Order};
use super::probe::Contested;
use super::races::{Lack, Race, Races, Space};
use super::shadow::{CutPage, pages};
use crate::memory::Region;

#[derive(Clone, Default)]
struct Shadow {
    cell: Cell<ALL_GROUPS>,
    /// What an atomic load of these bytes learns.
    released: Clock,
}

type Page = CutPage<Shadow>;

pub(crate) struct GlobalRaces {
    /// Whether a release fence is an instruction of its own.
    has_write_back: bool,
    inputs: Inputs,
    pages: FxHashMap<u64, Page>,
    order: Order,
    pub(crate) races: Races,
    pub(crate) contested: Contested,
}

impl GlobalRaces {
    pub(crate) fn new(has_write_back: bool) -> GlobalRaces {
        let (inputs, pages, order, races, contested) = Default::default();
        GlobalRaces { has_write_back, inputs, pages, order, races, contested }
    }

    pub(crate) fn fence(&mut self, knowledge: &mut Knowledge, origin: Origin, fence: Fence) {
        knowledge.catch_up(origin, &mut self.order);
        knowledge.fence(origin.wave, fence);
    }

    pub(crate) fn access(
        &mut self,
        knowledge: &mut Knowledge,
        origin: Origin,
        kind: Kind,
        region: &Region,
        bytes: Range<u64>,
        store: Option<Store<'_>>,
    ) {
        let GlobalRaces { order, races, .. } = self;
        knowledge.catch_up(origin, order);
        let released = match kind.writes() && kind != Kind::Write {
            true => knowledge.release(origin, self.has_write_back, order),
            false => Clock::default(),
        };
        let now = knowledge.stamp(origin, kind);
        let Err(earlier_loads) = self.inputs.defer(region, now, bytes.clone()) else { return };
        for (load, bytes) in earlier_loads {
            for (page, part) in pages(bytes, Page::BYTES) {
                let cells = self.pages.entry(page).or_insert_with(Page::new).cells(part);
                cells.for_each(|(shadow, _)| shadow.cell.remember_load(&load));
            }
        }
        let mut done = 0;
        for (page, part) in pages(bytes.clone(), Page::BYTES) {
            for (shadow, size) in self.pages.entry(page).or_insert_with(Page::new).cells(part) {
                let mut judge = Viewer { knowledge, order, races };
                let rival = match store {
                    None => shadow.cell.load(&now, &mut judge),
                    Some(store) => {
                        shadow.cell.store(&now, || store.keeps(done..done + size), &mut judge)
                    }
                };
                if let Some(earlier) = rival {
                    let address = bytes.start + done as u64;
                    judge.report(address, earlier, now);
                    if let Some((_, store)) = Race::within_group(earlier, now) {
                        self.contested.insert(
                            store.group,
                            store.wave,
                            address..address + size as u64,
                        );
                    }
                }
                // Only now, or an update would order itself after the store that it races with.
                if kind.observes() {
                    knowledge.observe(now.wave, shadow.released, order);
                    races.note_guess(shadow.cell.guess_for(&now));
                }
                if kind.writes() {
                    let kept = if kind.modifies() { shadow.released } else { Clock::default() };
                    shadow.released = order.join(kept, released);
                }
                done += size;
            }
        }
    }
}

struct Viewer<'a> {
    knowledge: &'a Knowledge,
    order: &'a mut Order,
    races: &'a mut Races,
}

impl Viewer<'_> {
    #[cold]
    fn report(&mut self, address: u64, earlier: Stamp, later: Stamp) {
        if self.races.has(&earlier, &later) {
            return;
        }
        let observed = self.knowledge.observed(later.wave);
        let lack = if self.order.covers(observed, &earlier) {
            Lack::Acquire
        } else if self.order.follows(observed, &earlier) {
            Lack::Release
        } else {
            Lack::Synchronisation
        };
        self.races.add(Race { space: Space::Global, address, earlier, later, lack });
    }
}

impl Judge for Viewer<'_> {
    fn is_ordered(&mut self, earlier: &Stamp, now: &Stamp) -> bool {
        let is_one_group = earlier.group == now.group;
        if is_one_group && self.knowledge.has_settled(earlier) {
            return true;
        }
        // A race that is known needs no second walk through the whole graph.
        if self.races.has(earlier, now) {
            return false;
        }
        let observed = self.knowledge.observed(now.wave);
        match now.kind {
            // The waves share their caches, and need no fence that machine code shows.
            _ if is_one_group => self.order.follows(observed, earlier),
            Kind::Read => self.order.covers(self.knowledge.acquired(now.wave), earlier),
            _ => self.order.covers(observed, earlier),
        }
    }
}
