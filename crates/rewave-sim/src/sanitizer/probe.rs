//! A run in which some loads find another value, to see whether that changes the launch's result.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::memory::SparseBytes;

pub(crate) struct Probe {
    pub(crate) subject: Subject,
    pub(crate) fill: u8,
    /// Sorted.
    pub(crate) instructions: Vec<u32>,
}

/// Where the probe's instructions find its fill.
#[derive(Clone)]
pub(crate) enum Subject {
    /// In what nothing has written.
    Unwritten,
    /// In what another wave of their workgroup stores to, with no barrier between.
    Contested(Arc<Contested>),
}

impl Probe {
    pub(super) fn fills_unwritten(&self, at: u32) -> bool {
        matches!(self.subject, Subject::Unwritten) && self.instructions.binary_search(&at).is_ok()
    }

    /// For a load from global memory.
    pub(crate) fn fill_contested(
        &self,
        at: u32,
        group: u32,
        wave: u8,
        address: u64,
        loaded: &mut [u8],
    ) {
        let Subject::Contested(contested) = &self.subject else { return };
        if self.instructions.binary_search(&at).is_err() {
            return;
        }
        let stores = contested.0.get(&group).into_iter().flatten();
        for (_, stored) in stores.filter(|&(&writer, _)| writer != wave) {
            let bytes = loaded.iter_mut().zip(address..);
            bytes
                .filter(|&(_, address)| stored.has_any(address..address + 1))
                .for_each(|(byte, _)| *byte = self.fill);
        }
    }
}

/// By workgroup and wave, the bytes of global memory that it stores while another of the waves loads them.
#[derive(Default)]
pub(crate) struct Contested(FxHashMap<u32, FxHashMap<u8, SparseBytes>>);

impl Contested {
    pub(super) fn insert(&mut self, group: u32, wave: u8, bytes: Range<u64>) {
        self.0.entry(group).or_default().entry(wave).or_default().insert(bytes);
    }
}
