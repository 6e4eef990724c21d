//! The memory models of AMDGPUUsage: the cache policy of each access, and the waits, write-backs and
//! invalidations around it. Threadgroup-split mode is refused. RDNA's rules are those of WGP
//! mode, which ask for all that CU mode does.

use rewave_ir::{Atomicity, MemoryFlags, Ordering, Scope};
use rewave_isa::{
    Opcode::{self, *},
    Target,
    target::{Family, Features},
};

use super::Place;
use crate::lir::{Builder, CachePolicy, Counters, Op, Space, Stability};

const NONE: CachePolicy = CachePolicy { sc0: false, sc1: false, nt: false, scope: 0 };
const SC0: CachePolicy = CachePolicy { sc0: true, ..NONE };
const SC1: CachePolicy = CachePolicy { sc1: true, ..NONE };
const BOTH: CachePolicy = CachePolicy { sc1: true, ..SC0 };

/// One generation's rules. Arrays of three go by scope: workgroup, agent, system. Arrays of two hold
/// the policy of a store and of a load.
struct Model {
    /// Whether a workgroup shares one vector cache that keeps its accesses in order.
    workgroup_shares_cache: bool,
    atomic: [[CachePolicy; 2]; 3],
    /// On a read-modify-write, `sc0` asks for the old value and says nothing of scope.
    update: [CachePolicy; 3],
    volatile: [CachePolicy; 2],
    nontemporal: [CachePolicy; 2],
    write_back: [&'static [(Opcode, CachePolicy)]; 3],
    invalidate: [&'static [(Opcode, CachePolicy)]; 3],
}

const GFX90A: Model = Model {
    workgroup_shares_cache: true,
    atomic: [[NONE, NONE], [NONE, SC0], [NONE, SC0]],
    update: [NONE; 3],
    volatile: [NONE, SC0],
    nontemporal: [CachePolicy { nt: true, ..SC0 }; 2],
    write_back: [&[], &[], &[(buffer_wbl2, NONE)]],
    invalidate: [
        &[],
        &[(buffer_wbinvl1_vol, NONE)],
        &[(buffer_invl2, NONE), (buffer_wbinvl1_vol, NONE)],
    ],
};

/// Its L2 is coherent with the system, and has no instructions to control it.
const GFX908: Model = {
    const FIRST_LEVEL: &[(Opcode, CachePolicy)] = &[(buffer_wbinvl1_vol, NONE)];
    Model { write_back: [&[]; 3], invalidate: [&[], FIRST_LEVEL, FIRST_LEVEL], ..GFX90A }
};

const GFX942: Model = Model {
    workgroup_shares_cache: true,
    atomic: [[SC0; 2], [SC1; 2], [BOTH; 2]],
    update: [NONE, NONE, SC1],
    volatile: [BOTH; 2],
    nontemporal: [CachePolicy { nt: true, ..NONE }; 2],
    write_back: [&[], &[(buffer_wbl2, SC1)], &[(buffer_wbl2, BOTH)]],
    invalidate: [&[], &[(buffer_inv, SC1)], &[(buffer_inv, BOTH)]],
};

const GFX11: Model = {
    const BOTH_LEVELS: &[(Opcode, CachePolicy)] = &[(buffer_gl1_inv, NONE), (buffer_gl0_inv, NONE)];
    Model {
        workgroup_shares_cache: false,
        atomic: [[NONE, SC0]; 3],
        update: [NONE; 3],
        volatile: [SC1, BOTH],
        nontemporal: [CachePolicy { nt: true, ..BOTH }, CachePolicy { nt: true, ..SC1 }],
        write_back: [&[]; 3],
        invalidate: [&[(buffer_gl0_inv, NONE)], BOTH_LEVELS, BOTH_LEVELS],
    }
};

/// `dlc` makes a load miss the second level too. From GFX11 on, `glc` does that.
const GFX10: Model = Model {
    atomic: [[NONE, SC0], [NONE, BOTH], [NONE, BOTH]],
    volatile: [NONE, BOTH],
    nontemporal: [CachePolicy { nt: true, ..SC0 }, CachePolicy { nt: true, ..NONE }],
    ..GFX11
};

const GFX12: Model = {
    const ENGINE: CachePolicy = CachePolicy { scope: 1, ..NONE };
    const DEVICE: CachePolicy = CachePolicy { scope: 2, ..NONE };
    const SYSTEM: CachePolicy = CachePolicy { scope: 3, ..NONE };
    Model {
        workgroup_shares_cache: false,
        atomic: [[ENGINE; 2], [DEVICE; 2], [SYSTEM; 2]],
        update: [ENGINE, DEVICE, SYSTEM],
        volatile: [SYSTEM; 2],
        // The temporal hint 1.
        nontemporal: [SC0; 2],
        write_back: [&[], &[], &[(global_wb, SYSTEM)]],
        invalidate: [&[(global_inv, ENGINE)], &[(global_inv, DEVICE)], &[(global_inv, SYSTEM)]],
    }
};

fn model(target: Target) -> &'static Model {
    match target.family() {
        Family::Gfx9 if target.has(Features::SCOPED_CACHE_POLICY) => &GFX942,
        Family::Gfx9 if target.has(Features::L2_MAINTENANCE) => &GFX90A,
        Family::Gfx9 => &GFX908,
        Family::Gfx10 => &GFX10,
        Family::Gfx11 => &GFX11,
        Family::Gfx12 => &GFX12,
    }
}

impl CachePolicy {
    pub(in crate::lower) fn made_volatile(self, target: Target, is_load: bool) -> CachePolicy {
        let CachePolicy { sc0, sc1, nt, scope } = model(target).volatile[usize::from(is_load)];
        CachePolicy { sc0: sc0 | self.sc0, sc1: sc1 | self.sc1, nt: nt | self.nt, scope }
    }
}

/// An atomic operation's ordering, narrowed to what its address space can be shared with.
#[derive(Clone, Copy)]
pub(super) struct Synchronisation {
    ordering: Ordering,
    /// The index of its scope in a [`Model`]. Within a wave nothing needs doing.
    level: Option<usize>,
    orders_lds: bool,
}

impl Synchronisation {
    pub(super) fn new(atomic: Atomicity, space: Space) -> Self {
        let level = match (atomic.scope, space) {
            (Scope::SingleThread | Scope::Wavefront, _) | (_, Space::Private) => None,
            (Scope::Workgroup, _) | (_, Space::Lds) => Some(0),
            (Scope::Cluster | Scope::Agent, _) => Some(1),
            (Scope::System, _) => Some(2),
        };
        Self {
            ordering: atomic.ordering,
            level,
            orders_lds: !(atomic.one_address_space && space == Space::Global),
        }
    }

    pub(super) fn update_policy(self, target: Target) -> CachePolicy {
        self.level.map_or(NONE, |level| model(target).update[level])
    }
}

impl Builder {
    fn wait_for(&mut self, sync: Synchronisation) {
        if let Some(level) = sync.level {
            let vm = level > 0 || !model(self.target).workgroup_shares_cache;
            self.effect(Op::Wait(Counters { vm, lgkm: sync.orders_lds }), &[]);
        }
    }

    fn control_caches(&mut self, sync: Synchronisation, by_level: [&[(Opcode, CachePolicy)]; 3]) {
        for &(opcode, policy) in sync.level.map_or(&[][..], |level| by_level[level]) {
            self.effect(Op::CacheControl(opcode, policy), &[]);
        }
    }

    pub(super) fn release(&mut self, sync: Synchronisation) {
        if sync.ordering.releases() {
            self.control_caches(sync, model(self.target).write_back);
            self.wait_for(sync);
        }
    }

    pub(super) fn acquire(&mut self, sync: Synchronisation) {
        if sync.ordering.acquires() {
            self.wait_for(sync);
            self.control_caches(sync, model(self.target).invalidate);
        }
    }

    pub(crate) fn fence(&mut self, atomic: Atomicity) {
        let sync = Synchronisation::new(atomic, Space::Flat);
        let nodes_before = self.function.nodes.len();
        self.release(sync);
        self.acquire(sync);
        // A wait for nothing is no instruction, but no access moves across it.
        if self.function.nodes.len() == nodes_before {
            self.effect(Op::Wait(Counters::default()), &[]);
        }
    }

    /// On GFX12 a store to the system that is not atomic could overtake what went before it.
    pub(in crate::lower) fn before_plain_store(&mut self, cache: CachePolicy) {
        const SYSTEM: u8 = 3;
        if cache.scope == SYSTEM {
            self.effect(Op::Wait(Counters { vm: true, lgkm: false }), &[]);
        }
    }

    /// A volatile access completes before the next begins, so that all are seen in their order.
    pub(in crate::lower) fn after_volatile_if(&mut self, is_volatile: bool) {
        if is_volatile {
            self.effect(Op::Wait(Counters { vm: true, lgkm: false }), &[]);
        }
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
            place.ordered = true;
            place.stability = Stability::Mutable;
        }
        let sync = atomic
            .filter(|it| it.ordering != Ordering::Unordered)
            .map(|it| Synchronisation::new(it, place.space));
        let model = model(self.target);
        let direction = usize::from(is_load);
        let is_cached = place.space != Space::Lds;
        place.cache = match sync {
            _ if !is_cached => NONE,
            Some(sync) => sync.level.map_or(NONE, |level| model.atomic[level][direction]),
            None if is_volatile => model.volatile[direction],
            None if flags.contains(MemoryFlags::NONTEMPORAL) => model.nontemporal[direction],
            None => NONE,
        };
        match sync {
            Some(sync) if !is_load => self.release(sync),
            Some(sync) if sync.ordering == Ordering::SeqCst => self.wait_for(sync),
            None if !is_load => self.before_plain_store(place.cache),
            _ => {}
        }
        let result = access(self, place);
        match sync {
            Some(sync) if is_load => self.acquire(sync),
            None => self.after_volatile_if(is_volatile && is_cached),
            _ => {}
        }
        result
    }
}
