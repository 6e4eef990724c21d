//! One workgroup's place in the order of a launch's accesses to global memory.
//!
//! Data passes from one workgroup to another by a release fence, an atomic store, an atomic load
//! that sees it, and an acquire fence. Barriers extend both ends to a whole workgroup.

use super::access::{Fence, Kind, Origin, Stamp};
use super::order::{Clock, Order, Release};

/// What a wave has learnt, and has made ready to hand over.
#[derive(Clone, Copy, Default)]
struct View {
    /// Through atomic loads. This orders all but plain loads, which a cache may answer.
    observed: Clock,
    /// As of the last acquire fence.
    acquired: Clock,
    /// When it last had a release fence.
    fenced: u32,
}

#[derive(Clone, Copy, Default)]
struct Member {
    view: View,
    /// It has a store that no fence has followed.
    is_unfenced: bool,
    /// When it last updated LDS atomically, and when it made the last update that another wave saw.
    contributed: u32,
    met: u32,
}

pub(crate) struct Knowledge {
    group: u32,
    /// Advances at each barrier, fence and release.
    time: u32,
    barriers: u32,
    last_barrier: u32,
    /// Its waves have had a [`Fence::Local`] since the last barrier.
    has_local_fence: bool,
    waves: Vec<Member>,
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
            has_local_fence: false,
            waves: vec![Member::default(); waves],
            released: None,
        }
    }

    fn tick(&mut self) -> u32 {
        self.time = self.time.saturating_add(1);
        self.time
    }

    fn member(&mut self, wave: u8) -> &mut Member {
        &mut self.waves[usize::from(wave)]
    }

    /// Takes note of a barrier at the first thing that any wave does after it.
    pub(super) fn catch_up(&mut self, origin: Origin, order: &mut Order) {
        if self.released.take_if(|(by, _)| *by != origin).is_some() {
            self.tick();
        }
        if origin.barriers <= self.barriers {
            return;
        }
        self.barriers = origin.barriers;
        self.last_barrier = self.tick();
        self.has_local_fence = false;
        let shared = self.waves.iter().fold(View::default(), |all, Member { view, .. }| View {
            observed: order.join(all.observed, view.observed),
            acquired: order.join(all.acquired, view.acquired),
            fenced: all.fenced.max(view.fenced),
        });
        self.waves.iter_mut().for_each(|member| member.view = shared);
    }

    pub(super) fn fence(&mut self, wave: u8, fence: Fence) {
        let time = self.tick();
        let member = self.member(wave);
        match fence {
            Fence::Acquire => member.view.acquired = member.view.observed,
            Fence::Release => {
                member.view.fenced = time;
                member.is_unfenced = false;
            }
            Fence::Contribute => member.contributed = time,
            Fence::Meet(seen) => {
                let members = self.waves.iter_mut().enumerate();
                members
                    .filter(|(wave, _)| seen >> wave & 1 != 0)
                    .for_each(|(_, it)| it.met = it.contributed);
            }
            Fence::Local => self.has_local_fence = true,
        }
    }

    /// Takes note of an access, and gives its stamp.
    pub(super) fn stamp(&mut self, Origin { at, wave, .. }: Origin, kind: Kind) -> Stamp {
        self.member(wave).is_unfenced |= kind.writes() && !kind.is_atomic();
        Stamp { at, group: self.group, time: self.time, wave, kind }
    }

    /// What a wave's atomic store hands over. Unless a release fence `is_explicit`, it is a wait for
    /// the wave's stores, which compilers leave out when there are none.
    pub(super) fn release(
        &mut self,
        origin: Origin,
        is_explicit: bool,
        order: &mut Order,
    ) -> Clock {
        if let Some((_, clock)) = self.released {
            return clock;
        }
        let time = self.tick();
        let member = self.member(origin.wave);
        if !is_explicit && !member.is_unfenced {
            member.view.fenced = time;
        }
        let View { observed, fenced, .. } = member.view;
        let mut release = Release {
            group: self.group,
            wave: origin.wave,
            time,
            barrier: self.last_barrier,
            fence: fenced,
        };
        // Waves that have met count as having passed a barrier just now.
        if self.has_local_fence || self.waves.iter().any(|it| it.met > self.last_barrier) {
            release.barrier = time;
            release.fence = self.waves.iter().fold(fenced, |latest, it| latest.max(it.view.fenced));
        }
        let own = order.release(release);
        let clock = order.join(own, observed);
        self.released = Some((origin, clock));
        clock
    }

    pub(super) fn observe(&mut self, wave: u8, clock: Clock, order: &mut Order) {
        let view = &mut self.member(wave).view;
        view.observed = order.join(view.observed, clock);
    }

    pub(super) fn observed(&self, wave: u8) -> Clock {
        self.waves[usize::from(wave)].view.observed
    }

    pub(super) fn acquired(&self, wave: u8) -> Clock {
        self.waves[usize::from(wave)].view.acquired
    }

    /// Whether an access by one of its own waves comes before all that any of them does now.
    pub(super) fn has_settled(&self, access: &Stamp) -> bool {
        let met = self.waves[usize::from(access.wave)].met;
        self.has_local_fence || access.time < self.last_barrier.max(met)
    }
}
