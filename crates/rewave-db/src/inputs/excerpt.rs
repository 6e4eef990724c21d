//! An item's text.

use std::{
    ops::{Deref, Range},
    sync::Arc,
};

/// A range of a string that others may share.
#[derive(Clone, Default)]
pub struct Excerpt {
    whole: Option<Arc<String>>,
    range: Range<u32>,
}

impl Excerpt {
    /// Keeps all of `whole` in memory.
    pub(crate) fn within(whole: &Arc<String>, range: Range<usize>) -> Self {
        Self { whole: Some(whole.clone()), range: range.start as u32..range.end as u32 }
    }

    pub(crate) fn copy(text: impl Into<String>) -> Self {
        let text = Arc::new(text.into());
        Self::within(&text, 0..text.len())
    }
}

impl Deref for Excerpt {
    type Target = str;

    fn deref(&self) -> &str {
        let range = self.range.start as usize..self.range.end as usize;
        self.whole.as_ref().map_or("", |whole| &whole[range])
    }
}
