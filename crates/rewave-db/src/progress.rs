//! How far a long analysis has come.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

/// Counts the steps, which are functions or runs of llc, of a file's current analysis.
/// Any thread may watch it, and unlike a snapshot it holds up no change.
#[derive(Clone, Debug, Default)]
pub struct Progress(Arc<[AtomicUsize; 2]>);

impl Progress {
    /// How many steps are done.
    pub fn done(&self) -> usize {
        self.0[0].load(Relaxed)
    }

    /// How many there are in this stage of the analysis.
    pub fn total(&self) -> usize {
        self.0[1].load(Relaxed)
    }

    pub(crate) fn start(&self, total: usize) {
        self.0[0].store(0, Relaxed);
        self.0[1].store(total, Relaxed);
    }

    pub(crate) fn advance(&self) {
        self.0[0].fetch_add(1, Relaxed);
    }
}
