//! Where a source file's lines have gone since clang last gave IR for it.

use std::ops::Range;

use rewave_db::{BadRange, Encoding, Text};

#[derive(Clone, Default)]
pub(crate) struct Drift {
    /// The edits that took or gave line breaks, in order.
    splices: Vec<Splice>,
    /// How many of those the IR has seen, if it is only part of the module. The last whole one has seen none.
    seen: usize,
}

/// Some whole lines that were replaced by others. Lines count from 1.
#[derive(Clone)]
struct Splice {
    removed: Range<usize>,
    added: usize,
}

impl Drift {
    /// Makes an edit, and takes note of it.
    pub(crate) fn edit(
        &mut self,
        text: &mut Text,
        range: Range<usize>,
        new: &str,
    ) -> Result<(), BadRange> {
        let old = text.clone();
        text.edit(range.clone(), new)?;
        let line_of = |text: &Text, offset| text.position(offset, Encoding::Utf8).line;
        let first = line_of(&old, range.start);
        let removed = line_of(&old, range.end) - first;
        let added = line_of(text, range.start + new.len()).saturating_sub(first);
        if removed > 0 || added > 0 {
            // A line that is broken or joined goes with its first word.
            let before = old.slice(old.line_range(first).start..range.start).unwrap_or_default();
            let start = if before.trim().is_empty() { first + 1 } else { first + 2 };
            self.splices.push(Splice { removed: start..start + removed, added });
        }
        Ok(())
    }

    /// There is IR for the text as it is now.
    pub(crate) fn catch_up(&mut self, is_partial: bool) {
        if !is_partial {
            self.splices.clear();
        }
        self.seen = self.splices.len();
    }

    /// The last whole IR is back.
    pub(crate) fn fall_back(&mut self) {
        self.seen = 0;
    }

    /// `None` if it has been deleted.
    pub(crate) fn follow(&self, mut line: usize) -> Option<usize> {
        for Splice { removed, added } in &self.splices[self.seen..] {
            if line >= removed.end {
                line = line - removed.len() + added;
            } else if line >= removed.start {
                return None;
            }
        }
        Some(line)
    }
}
