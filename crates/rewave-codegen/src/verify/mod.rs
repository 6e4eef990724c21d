//! Checks, between passes, what the passes assume of each form of the function.
//!
//! The checks run only in builds with debug assertions, which include the tests and the fuzzer. They
//! work out what they need afresh, so that they do not inherit a pass's mistakes.

/// Gives up with a message unless a condition holds.
macro_rules! require {
    ($condition:expr, $($message:tt)+) => {
        if !$condition {
            return Err(format!($($message)+));
        }
    };
}
pub(crate) use require;

mod low;
mod low_types;
mod machine;
mod machine_operands;
mod order;
#[cfg(test)]
mod tests;

pub(crate) use self::{low::lir, machine::mir, order::ordered_lir};

/// The first broken rule, with its place.
pub(crate) type Verdict = Result<(), String>;

/// Runs a check if debug assertions are on, and blames `pass` if it fails. The panic becomes an
/// internal error on the one function.
#[inline]
#[track_caller]
pub(crate) fn after(pass: &str, check: impl FnOnce() -> Verdict) {
    if cfg!(debug_assertions)
        && let Err(problem) = check()
    {
        panic!("after the pass `{pass}`: {problem}");
    }
}
