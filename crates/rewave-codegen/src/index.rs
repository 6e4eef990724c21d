//! Dense indices, and the vectors that they index.

use std::{
    marker::PhantomData,
    ops::{Deref, DerefMut, Index, IndexMut},
};

use smallvec::SmallVec;

pub(crate) trait Id: Copy {
    fn new(index: usize) -> Self;
    fn index(self) -> usize;
}

/// Declares an index type that prints as `prefix` and its number.
macro_rules! id {
    ($(#[$meta:meta])* $name:ident, $prefix:literal) => {
        $(#[$meta])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub(crate) struct $name(pub(crate) u32);

        impl $crate::index::Id for $name {
            fn new(index: usize) -> Self {
                Self(index as u32)
            }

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

/// A vector with a value for every index of one kind. Unlike an `ArenaMap`, it has no holes to
/// test for.
#[derive(Clone, Debug)]
pub(crate) struct Table<I, T>(Vec<T>, PhantomData<I>);

impl<I: Id, T> Table<I, T> {
    pub(crate) fn filled(value: T, len: usize) -> Self
    where
        T: Clone,
    {
        Self(vec![value; len], PhantomData)
    }

    pub(crate) fn add(&mut self, value: T) -> I {
        self.0.push(value);
        I::new(self.0.len() - 1)
    }

    pub(crate) fn ids(&self) -> impl DoubleEndedIterator<Item = I> + use<I, T> {
        (0..self.0.len()).map(I::new)
    }

    pub(crate) fn entries(&self) -> impl DoubleEndedIterator<Item = (I, &T)> {
        self.0.iter().enumerate().map(|(index, value)| (I::new(index), value))
    }
}

impl<I, T> Default for Table<I, T> {
    fn default() -> Self {
        Self(Vec::new(), PhantomData)
    }
}

impl<I, T> FromIterator<T> for Table<I, T> {
    fn from_iter<It: IntoIterator<Item = T>>(values: It) -> Self {
        Self(values.into_iter().collect(), PhantomData)
    }
}

impl<I, T> Deref for Table<I, T> {
    type Target = Vec<T>;

    fn deref(&self) -> &Vec<T> {
        &self.0
    }
}

impl<I, T> DerefMut for Table<I, T> {
    fn deref_mut(&mut self) -> &mut Vec<T> {
        &mut self.0
    }
}

impl<I: Id, T> Index<I> for Table<I, T> {
    type Output = T;

    fn index(&self, id: I) -> &T {
        &self.0[id.index()]
    }
}

impl<I: Id, T> IndexMut<I> for Table<I, T> {
    fn index_mut(&mut self, id: I) -> &mut T {
        &mut self.0[id.index()]
    }
}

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

/// A list of values for every index of one kind, all in one allocation.
pub(crate) struct Groups<I, T> {
    starts: Table<I, u32>,
    values: Vec<T>,
}

impl<I: Id, T: Copy> Groups<I, T> {
    /// Each index gets its values in the order in which they stand in `pairs`.
    pub(crate) fn new(len: usize, pairs: &[(I, T)]) -> Self {
        let mut starts = Table::filled(0, len + 1);
        pairs.iter().for_each(|&(key, _)| starts[key] += 1);
        let mut end = 0;
        for start in starts.iter_mut() {
            end += *start;
            *start = end;
        }
        let mut values: Vec<T> = pairs.iter().map(|&(_, value)| value).collect();
        for &(key, value) in pairs.iter().rev() {
            starts[key] -= 1;
            values[starts[key] as usize] = value;
        }
        Self { starts, values }
    }
}

impl<I: Id, T> Index<I> for Groups<I, T> {
    type Output = [T];

    fn index(&self, id: I) -> &[T] {
        &self.values[self.starts[id] as usize..self.starts[I::new(id.index() + 1)] as usize]
    }
}
