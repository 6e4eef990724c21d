//! The list of function reports, in pages that successive versions share.

use std::sync::Arc;

use crate::FunctionReport;

const PAGE: usize = 64;

/// Copying, changing and comparing it cost a step for each page rather than each function.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Reports(Arc<Vec<Arc<[Arc<FunctionReport>]>>>);

impl Reports {
    pub(crate) fn len(&self) -> usize {
        self.0.last().map_or(0, |last| (self.0.len() - 1) * PAGE + last.len())
    }

    pub(crate) fn get(&self, position: usize) -> &FunctionReport {
        &self.0[position / PAGE][position % PAGE]
    }

    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = &FunctionReport> + Clone {
        (0..self.len()).map(|position| self.get(position))
    }

    pub(super) fn set(&mut self, position: usize, report: &Arc<FunctionReport>) {
        if !std::ptr::eq(self.get(position), &**report) {
            let page = &mut Arc::make_mut(&mut self.0)[position / PAGE];
            Arc::make_mut(page)[position % PAGE] = report.clone();
        }
    }

    /// The functions of the pages that `other` does not share.
    pub(crate) fn apart_from<'a>(&'a self, other: &Self) -> Vec<&'a FunctionReport> {
        let is_own = |(number, page): &(usize, _)| {
            other.0.get(*number).is_none_or(|theirs| !Arc::ptr_eq(*page, theirs))
        };
        let pages = self.0.iter().enumerate().filter(is_own);
        pages.flat_map(|(_, page)| page.iter().map(|report| &**report)).collect()
    }
}

impl FromIterator<Arc<FunctionReport>> for Reports {
    fn from_iter<I: IntoIterator<Item = Arc<FunctionReport>>>(reports: I) -> Self {
        Self(Arc::new(Vec::from_iter(reports).chunks(PAGE).map(Arc::from).collect()))
    }
}
