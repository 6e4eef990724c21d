//! Global memory as one workgroup reaches it.
//!
//! A launch means what it would if its workgroups ran one after another. To use all cores, they run
//! *ahead* on memory that nobody changes, and keep a log. Each log is then committed in its turn,
//! unless the workgroup has read something that an earlier one has since written.

use std::ops::Range;

use crate::bytes::span;
use crate::fault::{Cause, Stop};
use crate::memory::{GlobalMemory, Region, Role, SparseBytes};
use crate::sanitizer::{Fence, GlobalRaces, Kind, Knowledge, Origin, Store};

/// Bounds the memory that a workgroup takes while it runs ahead.
const MAX_LOG_BYTES: usize = 8 << 20;

/// What all workgroups of a launch share.
pub(crate) struct Shared {
    pub(crate) memory: GlobalMemory,
    pub(crate) races: Option<GlobalRaces>,
    /// How many stores have changed anything.
    pub(crate) changes: u64,
    /// What vector stores have written, which the scalar cache does not see.
    bypassed: SparseBytes,
    /// What has been written since workgroups last ran ahead.
    fresh: SparseBytes,
}

impl Shared {
    pub(crate) fn new(memory: GlobalMemory, races: Option<GlobalRaces>) -> Shared {
        let (bypassed, fresh) = Default::default();
        Shared { memory, races, changes: 0, bypassed, fresh }
    }

    /// To be called before workgroups run ahead.
    pub(crate) fn settle(&mut self) {
        self.fresh = SparseBytes::default();
    }

    /// Does what the log says, unless the workgroup would have read something else in its turn.
    pub(crate) fn commit(&mut self, log: &Log, knowledge: &mut Knowledge) -> bool {
        // The host may have unmapped a block of the heap since.
        let is_outdated = log.events.iter().any(|event| match *event {
            Event::Load { address, len, .. } => {
                let is_unmapped = self.memory.read(address, len as usize).is_err();
                is_unmapped || self.fresh.has_any(span(address, len as usize))
            }
            Event::Store { address, len, .. } => {
                self.memory.check_store(address, len as usize).is_err()
            }
            Event::Fence { .. } => false,
        });
        if is_outdated {
            return false;
        }
        let mut stored = &log.stored[..];
        for event in &log.events {
            match *event {
                Event::Load { origin, address, len } => {
                    self.note_load(knowledge, origin, Kind::Read, span(address, len as usize));
                }
                Event::Store { origin, kind, address, len } => {
                    let (bytes, rest) = stored.split_at(len as usize);
                    stored = rest;
                    self.store(knowledge, origin, kind, address, bytes).expect("it was checked");
                    self.bypassed.insert(span(address, bytes.len()));
                }
                Event::Fence { origin, fence } => self.fence(knowledge, origin, fence),
            }
        }
        true
    }

    fn note_load(
        &mut self,
        knowledge: &mut Knowledge,
        origin: Origin,
        kind: Kind,
        bytes: Range<u64>,
    ) {
        if let Some(races) = &mut self.races
            && let Some(region) = watched(&self.memory, bytes.start, kind)
        {
            races.access(knowledge, origin, kind, region, bytes, None);
        }
    }

    fn store(
        &mut self,
        knowledge: &mut Knowledge,
        origin: Origin,
        kind: Kind,
        address: u64,
        new: &[u8],
    ) -> Result<(), Cause> {
        let bytes = span(address, new.len());
        let old = self.memory.read(address, new.len())?;
        if let Some(races) = &mut self.races
            && let Some(region) = watched(&self.memory, address, kind)
        {
            races.access(knowledge, origin, kind, region, bytes.clone(), Some(Store { old, new }));
        }
        self.changes += u64::from(old != new);
        self.memory.write(address, new.len())?.copy_from_slice(new);
        self.fresh.insert(bytes);
        Ok(())
    }

    fn fence(&mut self, knowledge: &mut Knowledge, origin: Origin, fence: Fence) {
        if let Some(races) = &mut self.races {
            races.fence(knowledge, origin, fence);
        }
    }
}

/// Calls to the host order nothing, so a `printf` hides no race. Nothing in a slab races, but an atomic
/// operation there may be the program's own, and order its other accesses.
fn watched(memory: &GlobalMemory, address: u64, kind: Kind) -> Option<&Region> {
    memory.region(address).filter(|region| match region.role {
        Role::ReadOnly | Role::Runtime => false,
        Role::Data => true,
        Role::Slab => kind.is_atomic(),
    })
}

enum Event {
    Load { origin: Origin, address: u64, len: u32 },
    Store { origin: Origin, kind: Kind, address: u64, len: u32 },
    Fence { origin: Origin, fence: Fence },
}

/// What a workgroup has done to global memory while it ran ahead.
#[derive(Default)]
pub(crate) struct Log {
    events: Vec<Event>,
    /// The bytes of all stores, one after another.
    stored: Vec<u8>,
    written: SparseBytes,
}

impl Log {
    pub(crate) fn is_full(&self) -> bool {
        size_of_val(&self.events[..]) + self.stored.len() > MAX_LOG_BYTES
    }
}

pub(crate) enum Port<'a> {
    Ahead(&'a Shared, &'a mut Log),
    InTurn(&'a mut Shared, &'a mut Knowledge),
}

impl Port<'_> {
    fn shared(&self) -> &Shared {
        match self {
            Port::Ahead(shared, _) => shared,
            Port::InTurn(shared, _) => shared,
        }
    }

    pub(crate) fn memory(&self) -> &GlobalMemory {
        &self.shared().memory
    }

    /// For an instruction that communicates, before it has changed anything.
    pub(crate) fn await_turn(&self) -> Result<(), Stop> {
        match self {
            Port::Ahead(..) => Err(Stop::Suspend),
            Port::InTurn(..) => Ok(()),
        }
    }

    #[inline]
    pub(crate) fn load(
        &mut self,
        origin: Origin,
        kind: Kind,
        address: u64,
        out: &mut [u8],
    ) -> Result<(), Stop> {
        out.copy_from_slice(self.memory().read(address, out.len())?);
        let bytes = span(address, out.len());
        match self {
            Port::Ahead(_, log) if kind != Kind::Read || log.written.has_any(bytes.clone()) => {
                return Err(Stop::Suspend);
            }
            Port::Ahead(_, log) => {
                log.events.push(Event::Load { origin, address, len: out.len() as u32 });
            }
            Port::InTurn(shared, knowledge) => shared.note_load(knowledge, origin, kind, bytes),
        }
        Ok(())
    }

    /// A store by the vector unit.
    pub(crate) fn store(
        &mut self,
        origin: Origin,
        kind: Kind,
        address: u64,
        new: &[u8],
    ) -> Result<(), Stop> {
        self.memory().check_store(address, new.len())?;
        let bytes = span(address, new.len());
        match self {
            Port::Ahead(_, log) => {
                log.events.push(Event::Store { origin, kind, address, len: new.len() as u32 });
                log.stored.extend_from_slice(new);
                log.written.insert(bytes);
            }
            Port::InTurn(shared, knowledge) => {
                shared.store(knowledge, origin, kind, address, new)?;
                shared.bypassed.insert(bytes);
            }
        }
        Ok(())
    }

    /// A store that goes through the scalar cache.
    pub(crate) fn store_scalars(
        &mut self,
        origin: Origin,
        kind: Kind,
        address: u64,
        new: &[u8],
    ) -> Result<(), Stop> {
        let Port::InTurn(shared, knowledge) = self else { return Err(Stop::Suspend) };
        shared.memory.check_store(address, new.len())?;
        Ok(shared.store(knowledge, origin, kind, address, new)?)
    }

    pub(crate) fn fence(&mut self, origin: Origin, fence: Fence) {
        match self {
            Port::Ahead(_, log) => log.events.push(Event::Fence { origin, fence }),
            Port::InTurn(shared, knowledge) => shared.fence(knowledge, origin, fence),
        }
    }

    /// Only a whole dword counts, since a scalar load of one byte also fetches its neighbours.
    pub(crate) fn is_stale_in_scalar_cache(&self, address: u64) -> Result<bool, Stop> {
        let is_stale = self.shared().bypassed.has_all(span(address, 4));
        // An earlier workgroup may yet invalidate the cache.
        if is_stale {
            self.await_turn()?;
        }
        Ok(is_stale)
    }

    pub(crate) fn invalidate_scalar_cache(&mut self) -> Result<(), Stop> {
        let Port::InTurn(shared, _) = self else { return Err(Stop::Suspend) };
        shared.bypassed = SparseBytes::default();
        Ok(())
    }
}
