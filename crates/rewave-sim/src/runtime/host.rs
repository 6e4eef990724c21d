//! The host's side of a launch.

use crate::memory::GlobalMemory;

/// Each run of a launch starts from a clone.
#[derive(Clone)]
pub(super) struct Host;

impl Host {
    pub(super) fn new() -> Host {
        Host
    }

    /// The value of a hidden argument that leads to a service. There is none yet, so all are null.
    pub(super) fn hidden_value(&self, _kind: &str) -> u64 {
        0
    }

    /// Answers what waves have asked for, and says whether there was anything.
    pub(super) fn serve(&mut self, _memory: &mut GlobalMemory) -> bool {
        false
    }

    /// Gives what the kernel printed.
    pub(super) fn finish(self, _memory: &mut GlobalMemory) -> String {
        String::new()
    }
}
