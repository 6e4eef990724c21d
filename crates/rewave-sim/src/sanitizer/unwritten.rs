//! Reads of registers, LDS and scratch that nothing has written.
//!
//! Compilers make many that do no harm, such as saving a register that holds nothing yet. So these
//! are only suspects, until a [probe](super::Probe) shows that another value there changes the launch's result.

use std::fmt;

use rewave_isa::Reg;

use super::Watch;
use crate::bytes::span;
use crate::memory::DenseBytes;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Storage {
    Register(Reg),
    /// With the byte's offset.
    Lds(u64),
    Scratch(u64),
}

impl fmt::Display for Storage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Storage::Register(reg) => write!(f, "{reg}"),
            Storage::Lds(offset) => write!(f, "byte {offset} of LDS"),
            Storage::Scratch(offset) => write!(f, "byte {offset} of scratch"),
        }
    }
}

impl Watch {
    /// Takes note of loaded bytes that nothing has written, and lets a probe replace them.
    #[inline]
    pub(crate) fn check_load(
        &mut self,
        at: u32,
        written: &DenseBytes,
        address: u64,
        loaded: &mut [u8],
        storage: fn(u64) -> Storage,
    ) {
        if written.has_all(span(address, loaded.len())) {
            return;
        }
        for (byte, address) in loaded.iter_mut().zip(address..) {
            if !written.has_all(span(address, 1)) {
                *byte = self.note_unwritten(at, storage(address)).unwrap_or(*byte);
            }
        }
    }

    /// Takes note of one, and gives the byte that a probe wants it to find.
    pub(crate) fn note_unwritten(&mut self, at: u32, storage: Storage) -> Option<u8> {
        self.unwritten_reads.entry(at).or_insert(storage);
        let probe = self.probe.as_ref()?;
        probe.fills_unwritten(at).then_some(probe.fill)
    }
}
