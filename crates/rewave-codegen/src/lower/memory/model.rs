//! The memory model of AMDGPUUsage for gfx942, without threadgroup-split mode: the cache policy of
//! each access, and the waits, write-backs and invalidations around it.
//!
//! A workgroup shares one vector cache that keeps its accesses in order, so up to that scope only
//! LDS needs waiting for.

use rewave_ir::{Atomicity, MemoryFlags, Ordering, Scope};
use rewave_isa::Opcode;

use super::Place;
use crate::lir::{Builder, CachePolicy, Counters, Op, Space, Stability};

fn scope_policy(scope: Scope) -> CachePolicy {
    CachePolicy {
        sc0: matches!(scope, Scope::Workgroup | Scope::System),
        sc1: scope > Scope::Workgroup,
        nt: false,
    }
}

/// An atomic operation's ordering, narrowed to what its address space can be shared with.
#[derive(Clone, Copy)]
pub(super) struct Synchronisation {
    ordering: Ordering,
    scope: Scope,
    orders_lds: bool,
}

impl Synchronisation {
    pub(super) fn new(atomic: Atomicity, space: Space) -> Self {
        let widest = match space {
            Space::Private => Scope::SingleThread,
            Space::Lds => Scope::Workgroup,
            Space::Flat | Space::Global => Scope::System,
        };
        let orders_lds = !(atomic.one_address_space && space == Space::Global);
        Self { ordering: atomic.ordering, scope: atomic.scope.min(widest), orders_lds }
    }

    /// On a read-modify-write, `sc0` asks for the old value and says nothing of scope.
    pub(super) fn update_policy(self) -> CachePolicy {
        CachePolicy { sc1: self.scope == Scope::System, ..CachePolicy::default() }
    }
}

impl Builder {
    fn wait_for(&mut self, sync: Synchronisation) {
        let counters = Counters {
            vm: sync.scope > Scope::Workgroup,
            lgkm: sync.orders_lds && sync.scope >= Scope::Workgroup,
        };
        if counters != Counters::default() {
            self.effect(Op::Wait(counters), &[]);
        }
    }

    fn control_cache(&mut self, opcode: Opcode, scope: Scope) {
        if scope > Scope::Workgroup {
            self.effect(Op::CacheControl(opcode, scope_policy(scope)), &[]);
        }
    }

    pub(super) fn release(&mut self, sync: Synchronisation) {
        if sync.ordering.releases() {
            self.control_cache(Opcode::buffer_wbl2, sync.scope);
            self.wait_for(sync);
        }
    }

    pub(super) fn acquire(&mut self, sync: Synchronisation) {
        if sync.ordering.acquires() {
            self.wait_for(sync);
            self.control_cache(Opcode::buffer_inv, sync.scope);
        }
    }

    pub(crate) fn fence(&mut self, atomic: Atomicity) {
        let sync = Synchronisation::new(atomic, Space::Flat);
        self.release(sync);
        self.acquire(sync);
    }

    /// Does a load or store with what its flags and its ordering ask for.
    pub(super) fn ordered_access<T>(
        &mut self,
        mut place: Place,
        flags: MemoryFlags,
        atomic: Option<Atomicity>,
        is_load: bool,
        access: impl FnOnce(&mut Self, Place) -> T,
    ) -> T {
        let is_volatile = flags.contains(MemoryFlags::VOLATILE);
        if is_volatile || atomic.is_some() {
            (place.ordered, place.stability) = (true, Stability::Mutable);
        }
        let sync = atomic
            .filter(|it| it.ordering != Ordering::Unordered)
            .map(|it| Synchronisation::new(it, place.space));
        let is_cached = place.space != Space::Lds;
        place.cache = match sync {
            _ if !is_cached => CachePolicy::default(),
            Some(sync) => scope_policy(sync.scope),
            None if is_volatile => scope_policy(Scope::System),
            None => CachePolicy {
                nt: flags.contains(MemoryFlags::NONTEMPORAL),
                ..CachePolicy::default()
            },
        };
        match sync {
            Some(sync) if !is_load => self.release(sync),
            Some(sync) if sync.ordering == Ordering::SeqCst => self.wait_for(sync),
            _ => {}
        }
        let result = access(self, place);
        match sync {
            Some(sync) if is_load => self.acquire(sync),
            None if is_volatile && is_cached => {
                self.effect(Op::Wait(Counters { vm: true, lgkm: false }), &[])
            }
            _ => {}
        }
        result
    }
}
