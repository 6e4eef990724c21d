//! Tells a deadlock from workgroups that poll while they work.

/// A deadlock is found if its state repeats within this many rounds.
const LONGEST_PERIOD: u64 = 16;

/// Rounds in which every parked workgroup has had a turn, and memory has stayed as it was.
#[derive(Default)]
pub(super) struct Standstill {
    rounds: u64,
    sample: u64,
}

impl Standstill {
    /// Counts one more, and says whether the workgroups have been in their `state` before. Hashing it
    /// is slow, so it is sampled ever more seldom, and compared only just after that.
    pub(super) fn repeats(&mut self, state: impl FnOnce() -> u64) -> bool {
        self.rounds += 1;
        let since_sample = self.rounds - (1 << self.rounds.ilog2());
        if self.rounds < LONGEST_PERIOD || since_sample > LONGEST_PERIOD {
            return false;
        }
        if since_sample == 0 {
            self.sample = state();
            return false;
        }
        state() == self.sample
    }
}
