//! Whether a server is worth asking.
//!
//! Timeouts alone would let a server that is just within them waste that time on every entry. So a
//! process keeps one account: waiting draws on it, and a hit pays in the time that it saved.

use std::time::{Duration, Instant};

use super::settings::Access;

/// How long a server that failed is left alone.
pub(super) const REST: Duration = Duration::from_secs(60);
const OPENING_SECONDS: f64 = 1.0;
/// A good past excuses only so much.
const MAX_SECONDS: f64 = 10.0;
/// Computing pays in this share of its time, or an empty server would never be filled.
const SHARE_OF_COMPUTING: f64 = 0.1;
/// So many misses in a row show that the user of an editor is typing.
const INTERACTIVE_MISSES: u32 = 4;

pub(super) struct Patience {
    access: Access,
    /// In seconds, summed over threads.
    balance: f64,
    misses_in_a_row: u32,
    reads_resume: Option<Instant>,
    writes_resume: Option<Instant>,
}

impl Patience {
    pub(super) fn new(access: Access) -> Self {
        Self {
            access,
            balance: OPENING_SECONDS,
            misses_in_a_row: 0,
            reads_resume: None,
            writes_resume: None,
        }
    }

    pub(super) fn may_read(&mut self, now: Instant) -> bool {
        if self.reads_resume.take_if(|time| *time <= now).is_some() {
            self.balance = self.balance.max(OPENING_SECONDS);
        }
        self.reads_resume.is_none() && self.balance > 0.0
    }

    /// The balance has no say: a write follows a miss, which would otherwise have been for nothing.
    pub(super) fn may_write(&self, now: Instant) -> bool {
        let has_resumed = |time: Option<Instant>| time.is_none_or(|time| time <= now);
        self.access == Access::ReadWrite
            && has_resumed(self.reads_resume)
            && has_resumed(self.writes_resume)
    }

    pub(super) fn waited(&mut self, time: Duration) {
        self.balance -= time.as_secs_f64();
    }

    pub(super) fn computed(&mut self, time: Duration) {
        self.pay_in(time.as_secs_f64() * SHARE_OF_COMPUTING);
    }

    pub(super) fn hit(&mut self, saved: Duration) {
        self.misses_in_a_row = 0;
        self.pay_in(saved.as_secs_f64());
    }

    /// Only a hit ends a run of misses, so typing that goes on costs one request for each rest.
    pub(super) fn missed(&mut self, now: Instant) {
        self.misses_in_a_row = self.misses_in_a_row.saturating_add(1);
        if self.access == Access::Interactive && self.misses_in_a_row >= INTERACTIVE_MISSES {
            self.rest_until(now + REST);
        }
    }

    pub(super) fn rest_until(&mut self, time: Instant) {
        self.reads_resume = Some(time);
    }

    pub(super) fn stop_writing_until(&mut self, time: Instant) {
        self.writes_resume = Some(time);
    }

    fn pay_in(&mut self, seconds: f64) {
        self.balance = (self.balance + seconds).min(MAX_SECONDS);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many of 10,000 entries are asked for, given the milliseconds of a request and a result.
    fn requests(wait: u64, cost: u64, is_hit: bool) -> usize {
        let mut patience = Patience::new(Access::ReadWrite);
        let now = Instant::now();
        let mut count = 0;
        for _ in 0..10_000 {
            let is_asked = patience.may_read(now);
            if is_asked {
                count += 1;
                patience.waited(Duration::from_millis(wait));
            }
            if is_asked && is_hit {
                patience.hit(Duration::from_millis(cost));
            } else {
                patience.computed(Duration::from_millis(cost));
            }
        }
        count
    }

    #[test]
    fn a_server_is_asked_while_it_pays() {
        assert_eq!(requests(300, 400, true), 10_000);
        assert_eq!(requests(20, 400, false), 10_000);
        // One second, and a tenth of the ten that computing takes.
        assert_eq!(requests(300, 1, false), 7);
        assert_eq!(requests(300, 1, true), 7);
    }

    #[test]
    fn a_rest_ends_and_clears_the_debt() {
        let mut patience = Patience::new(Access::ReadWrite);
        let now = Instant::now();
        patience.waited(Duration::from_secs(10));
        patience.rest_until(now + REST);
        assert!(!patience.may_read(now + REST / 2) && !patience.may_write(now + REST / 2));
        assert!(patience.may_read(now + REST) && patience.may_write(now + REST));
    }

    #[test]
    fn typing_asks_once_a_minute() {
        let mut patience = Patience::new(Access::Interactive);
        let start = Instant::now();
        let mut asked = Vec::new();
        for second in 0..200 {
            let now = start + Duration::from_secs(second);
            if patience.may_read(now) {
                asked.push(second);
                patience.missed(now);
            }
        }
        assert_eq!(asked, [0, 1, 2, 3, 63, 123, 183]);
    }
}
