//! Dense indices, and the vectors that they index.

pub(crate) use rewave_graph::{Groups, Id, Table};
use smallvec::SmallVec;

/// Declares an index type that prints as `prefix` and its number.
macro_rules! id {
    ($(#[$meta:meta])* $name:ident, $prefix:literal) => {
        $(#[$meta])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub(crate) struct $name(pub(crate) u32);

        impl $crate::index::Id for $name {
            #[inline]
            fn new(index: usize) -> Self {
                Self(index as u32)
            }

            #[inline]
            fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                write!(f, concat!($prefix, "{}"), self.0)
            }
        }
    };
}
pub(crate) use id;

/// As `SmallVec::from_slice`, without a call of `memcpy` for a few values.
#[inline]
pub(crate) fn short_list<T: Copy, const N: usize>(values: &[T]) -> SmallVec<[T; N]> {
    match *values {
        [] => SmallVec::new(),
        [only] => SmallVec::from_buf_and_len([only; N], 1),
        [.., last] if values.len() <= N => {
            let padded = std::array::from_fn(|at| *values.get(at).unwrap_or(&last));
            SmallVec::from_buf_and_len(padded, values.len())
        }
        _ => SmallVec::from_slice(values),
    }
}
