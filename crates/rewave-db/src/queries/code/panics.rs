//! Keeps a bug in a back end to the function that shows it.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use serde::{Deserialize, Serialize};

/// Why a back end gave no result. `E` is its own kind of error.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Failure<E> {
    Refused(E),
    /// With what the panic said.
    Panicked(String),
}

pub(crate) fn contain<T, E>(work: impl FnOnce() -> Result<T, E>) -> Result<T, Failure<E>> {
    match catch_unwind(AssertUnwindSafe(work)) {
        Ok(result) => result.map_err(Failure::Refused),
        Err(payload) if payload.is::<salsa::Cancelled>() => resume_unwind(payload),
        Err(payload) => {
            let formatted = payload.downcast_ref::<String>().map(String::as_str);
            let cause = formatted.or(payload.downcast_ref::<&str>().copied());
            Err(Failure::Panicked(cause.unwrap_or("a panic").to_owned()))
        }
    }
}

/// [`contain`], for work that only shows something and need not say why it cannot.
pub(crate) fn unless_it_panics<T>(work: impl FnOnce() -> Option<T>) -> Option<T> {
    contain(|| work().ok_or(())).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_failure() {
        let result = contain::<(), ()>(|| resume_unwind(Box::new("no such lane")));
        assert_eq!(result, Err(Failure::Panicked("no such lane".into())));
    }
}
