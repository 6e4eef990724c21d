//! An item's text.

use std::{
    fmt,
    ops::{Deref, Range},
    sync::Arc,
};

/// A range of a string that others may share.
#[derive(Clone, Default)]
pub(crate) struct Excerpt(Option<(Arc<String>, Range<usize>)>);

impl Excerpt {
    /// Keeps all of `whole` in memory.
    pub(crate) fn within(whole: &Arc<String>, range: Range<usize>) -> Self {
        Self(Some((whole.clone(), range)))
    }

    pub(crate) fn copy(text: impl Into<String>) -> Self {
        let text = Arc::new(text.into());
        Self::within(&text, 0..text.len())
    }
}

impl Deref for Excerpt {
    type Target = str;

    fn deref(&self) -> &str {
        self.0.as_ref().map_or("", |(whole, range)| &whole[range.clone()])
    }
}

impl fmt::Debug for Excerpt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}
