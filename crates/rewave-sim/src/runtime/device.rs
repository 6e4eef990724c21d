//! A GPU's memory, which lasts from one launch to the next.

use super::dispatch::Dispatch;
use super::findings::Reporter;
use super::grid::{Options, Start};
use super::host::Host;
use super::{Simulator, find_kernel, image, probing};
use crate::memory::{GlobalMemory, Region, Role};
use crate::sanitizer::Checks;
use crate::{Elements, Launch, Outcome, RunError};

/// A buffer's descriptor holds no more bits, and the apertures lie above.
const ADDRESS_LIMIT: u64 = 1 << 48;

#[derive(Debug, thiserror::Error)]
pub enum MemoryError {
    #[error("{len} bytes at {address:#x} would overlap {other}")]
    Overlap { address: u64, len: usize, other: String },
    #[error("{0:#x} is not an address that a GPU can map")]
    Unmappable(u64),
    #[error("no allocation starts at {0:#x}")]
    NotAllocated(u64),
    #[error("{0}")]
    Access(String),
    #[error("the code object has no variable `{0}`")]
    NoVariable(String),
    #[error("a device holds at most {} code objects", image::MAX_LOADED)]
    TooManyCodeObjects,
}

/// Holds allocations, and the global variables of each code object that has run on it.
#[derive(Default)]
pub struct Device {
    memory: GlobalMemory,
    /// The simulator whose code object is in each slot.
    loaded: Vec<Option<u64>>,
}

impl Device {
    /// Gives the address. Findings and faults call the allocation by its `name`.
    pub fn allocate(&mut self, name: &str, bytes: Vec<u8>) -> u64 {
        self.memory.allocate(name, bytes, Role::Data)
    }

    /// For a copy of host memory, so that pointers into it keep their meaning.
    pub fn allocate_at(
        &mut self,
        address: u64,
        name: &str,
        bytes: Vec<u8>,
    ) -> Result<(), MemoryError> {
        let len = bytes.len();
        if address == 0 || address.saturating_add(len as u64) > ADDRESS_LIMIT {
            return Err(MemoryError::Unmappable(address));
        }
        if let Some(other) = self.memory.overlapping(address, len as u64) {
            return Err(MemoryError::Overlap { address, len, other: other.name.to_string() });
        }
        let region =
            Region { name: name.into(), base: address, bytes: bytes.into(), role: Role::Data };
        self.memory.insert(region);
        Ok(())
    }

    /// Makes a kernel's store to the allocation at `address` a fault.
    pub fn protect(&mut self, address: u64) -> Result<(), MemoryError> {
        let region = self.memory.region(address).filter(|region| region.base == address);
        let region = region.ok_or(MemoryError::NotAllocated(address))?.clone();
        self.memory.retain(|other| other.base != address);
        self.memory.insert(Region { role: Role::ReadOnly, ..region });
        Ok(())
    }

    /// Gives what the allocation held.
    pub fn free(&mut self, address: u64) -> Result<Vec<u8>, MemoryError> {
        self.memory.free(address).ok_or(MemoryError::NotAllocated(address))
    }

    pub fn read(&self, address: u64, len: usize) -> Result<&[u8], MemoryError> {
        self.memory.read(address, len).map_err(|cause| MemoryError::Access(cause.to_string()))
    }

    pub fn write(&mut self, address: u64, bytes: &[u8]) -> Result<(), MemoryError> {
        let place = self.memory.write(address, bytes.len());
        place.map_err(|cause| MemoryError::Access(cause.to_string()))?.copy_from_slice(bytes);
        Ok(())
    }

    /// The address and the size of a global variable.
    pub fn global(&mut self, simulator: &Simulator, name: &str) -> Result<(u64, u64), MemoryError> {
        let variable = simulator.image.variables.iter().find(|variable| variable.name == name);
        let variable = variable.ok_or_else(|| MemoryError::NoVariable(name.to_owned()))?;
        Ok((self.load(simulator)?.wrapping_add(variable.address), variable.size))
    }

    /// Forgets a code object's global variables.
    pub fn unload(&mut self, simulator: &Simulator) {
        if let Some(slot) = self.slot(Some(simulator.id)) {
            self.loaded[slot] = None;
            let segments = image::base(slot)..image::base(slot) + image::MAX_BYTES;
            self.memory.retain(|region| !segments.contains(&region.base));
        }
    }

    fn slot(&self, id: Option<u64>) -> Option<usize> {
        self.loaded.iter().position(|&loaded| loaded == id)
    }

    /// Gives the code object's base address.
    fn load(&mut self, simulator: &Simulator) -> Result<u64, MemoryError> {
        if let Some(slot) = self.slot(Some(simulator.id)) {
            return Ok(image::base(slot));
        }
        let is_free = |&slot: &usize| {
            self.loaded.get(slot).is_none_or(Option::is_none)
                && self.memory.overlapping(image::base(slot), image::MAX_BYTES).is_none()
        };
        let slot = (0..image::MAX_LOADED).find(is_free).ok_or(MemoryError::TooManyCodeObjects)?;
        self.loaded.resize(self.loaded.len().max(slot + 1), None);
        self.loaded[slot] = Some(simulator.id);
        let segments = simulator.image.place(image::base(slot));
        segments.into_iter().for_each(|segment| self.memory.insert(segment));
        Ok(image::base(slot))
    }

    /// A launch that does not finish leaves the device's memory as it was.
    pub fn launch(
        &mut self,
        simulator: &Simulator,
        launch: &Launch,
        options: &Options,
    ) -> Result<Outcome, RunError> {
        let refuse = |why| RunError::Refused(format!("cannot launch `{}`: {why}", launch.kernel));
        let kernel = find_kernel(&simulator.kernels, &launch.kernel).map_err(RunError::Refused)?;
        let base = self.load(simulator).map_err(|error| refuse(error.to_string()))?;
        let mut memory = self.memory.clone();
        let host = Host::new(&kernel.metadata, &mut memory);
        let dispatch = Dispatch::new(simulator, base, kernel, launch, &host, &mut memory);
        let dispatch = dispatch.map_err(refuse)?;

        let start = Start::new(&dispatch, memory, host, options);
        let checks = if options.sanitize { Checks::All } else { Checks::None };
        let mut run = start.run(checks, launch.max_instructions)?;
        let spare_loads = probing::spare_loads(&start, &run)?;
        run.global_races.acquit(&spare_loads);
        let dependences = probing::dependences(&start, &run)?;
        let reporter = Reporter { dispatch: &dispatch, run: &run };
        let findings = reporter.findings(&dependences);
        if let Some(failure) = &run.failure {
            return Err(RunError::Fault(reporter.fault(failure, findings)));
        }

        drop(start);
        let mut memory = run.memory;
        let buffers = dispatch.buffers.iter().filter_map(|buffer| {
            let ty = buffer.owned?;
            Some((buffer.index, Elements { ty, bytes: memory.free(buffer.address)? }))
        });
        let buffers = buffers.collect();
        for address in dispatch.temporaries {
            memory.free(address);
        }
        self.memory = memory;
        Ok(Outcome { buffers, findings, stats: run.stats, output: run.output })
    }
}
