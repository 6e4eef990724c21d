//! A changed function, and the way between its values and its source's.

use rewave_graph::Id;

use crate::{Function, Value};

/// Every value of the source keeps its number here, and new ones come after them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rewritten {
    pub function: Function,
    /// For each new value, the instruction of the source that it was made for.
    pub(super) origins: Box<[Value]>,
    /// The source's values that were replaced or erased, sorted, each with what stands for it.
    pub(super) successors: Box<[(Value, Option<Value>)]>,
}

impl Rewritten {
    fn source_len(&self) -> usize {
        self.function.values.len() - self.origins.len()
    }

    /// The value of the source whose place in the text a value has.
    pub fn origin(&self, value: Value) -> Value {
        value.index().checked_sub(self.source_len()).map_or(value, |new| self.origins[new])
    }

    /// What stands for a value of the source. `None` if it was erased and not replaced.
    pub fn successor(&self, value: Value) -> Option<Value> {
        match self.successors.binary_search_by_key(&value, |&(old, _)| old) {
            Ok(position) => self.successors[position].1,
            Err(_) => Some(value),
        }
    }

    /// Joins this with a rewriting of its own function, into one of the first source.
    pub fn then(self, later: Rewritten) -> Rewritten {
        let later_origins = later.origins.iter().map(|&origin| self.origin(origin));
        let origins = self.origins.iter().copied().chain(later_origins).collect();

        let follow =
            |&(old, new): &(Value, Option<Value>)| (old, new.and_then(|new| later.successor(new)));
        let mut successors: Vec<_> = self.successors.iter().map(follow).collect();
        successors
            .extend(later.successors.iter().filter(|(old, _)| old.index() < self.source_len()));
        // The sort is stable, so the first fate of a value is the one that is kept.
        successors.sort_by_key(|&(old, _)| old);
        successors.dedup_by_key(|&mut (old, _)| old);
        Rewritten { function: later.function, origins, successors: successors.into() }
    }
}
