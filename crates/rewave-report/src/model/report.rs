//! A module's resource usage.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::{function::FunctionReport, target::Target};

/// The resource usage of a module. Cheap to clone.
///
/// Printed, it is the table of `rewave report`. Serialised, it is the JSON report of schema 1, and
/// any report of that schema can be read back. Another schema is an error that names it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Report {
    pub(crate) target: Option<Target>,
    pub(crate) generator: Generator,
    pub(crate) maxima: Option<Maxima>,
    pub(crate) functions: Pages,
}

type Page = Arc<[Arc<FunctionReport>]>;

/// The functions of a report, in pages that successive reports share.
#[derive(Clone, Debug, Eq)]
pub(crate) struct Pages {
    pages: Arc<[Page]>,
    length: usize,
}

impl Pages {
    pub(crate) fn new(pages: Arc<[Page]>) -> Self {
        Self { length: pages.iter().map(|page| page.len()).sum(), pages }
    }

    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = &Arc<FunctionReport>> + Clone {
        let mut functions = self.pages.iter().flat_map(|page| page.iter());
        (0..self.length).map(move |_| functions.next().expect("they were counted"))
    }

    /// The functions of the pages that `other` does not share.
    fn apart_from<'a>(&'a self, other: &Self) -> Vec<&'a FunctionReport> {
        let shared: FxHashSet<_> = other.pages.iter().map(Arc::as_ptr).collect();
        let own = self.pages.iter().filter(|page| !shared.contains(&Arc::as_ptr(page)));
        own.flat_map(|page| page.iter()).map(Arc::as_ref).collect()
    }
}

impl FromIterator<FunctionReport> for Pages {
    fn from_iter<I: IntoIterator<Item = FunctionReport>>(functions: I) -> Self {
        let page = functions.into_iter().map(Arc::new).collect();
        Self::new([page].into())
    }
}

/// Where the pages break makes no difference.
impl PartialEq for Pages {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl Report {
    /// What the module was compiled for; `None` if it names a target that is not supported.
    pub fn target(&self) -> Option<Target> {
        self.target
    }

    /// Whose code the figures describe.
    pub fn generator(&self) -> Generator {
        self.generator
    }

    /// `None` if a function that would count has errors.
    pub fn maxima(&self) -> Option<Maxima> {
        self.maxima
    }

    /// The functions that the module defines, in the order of its text.
    pub fn functions(&self) -> impl ExactSizeIterator<Item = &FunctionReport> + Clone {
        self.functions.iter().map(Arc::as_ref)
    }

    /// Searches for a function by its name, without `@`.
    pub fn function(&self, name: &str) -> Option<&FunctionReport> {
        self.functions().find(|function| function.name == name)
    }

    /// The functions that came or differ since an older report, in the order of the text, and then
    /// those that went. Between reports of one host it takes time only for what changed.
    pub fn changes_since<'a>(&'a self, older: &'a Report) -> Vec<FunctionChange<'a>> {
        let old = older.functions.apart_from(&self.functions);
        let mut by_name: FxHashMap<_, _> = old.iter().map(|&it| (it.name.as_str(), it)).collect();
        let mut changes = Vec::new();
        for after in self.functions.apart_from(&older.functions) {
            let before = by_name.remove(after.name.as_str());
            // A page that was made again still shares most of its functions.
            let is_same = before.is_some_and(|it| std::ptr::eq(it, after) || it == after);
            if !is_same {
                changes.push(FunctionChange { name: &after.name, before, after: Some(after) });
            }
        }
        for gone in old.into_iter().filter(|it| by_name.contains_key(it.name.as_str())) {
            changes.push(FunctionChange { name: &gone.name, before: Some(gone), after: None });
        }
        changes
    }
}

/// One function in two reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FunctionChange<'a> {
    /// The symbol, without `@`.
    pub name: &'a str,
    /// `None` if the function is new.
    pub before: Option<&'a FunctionReport>,
    /// `None` if it has gone.
    pub after: Option<&'a FunctionReport>,
}

/// Where machine code comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Generator {
    /// rewave's own back end.
    Native,
    /// The user's llc.
    Llvm,
    /// The input is assembly.
    Assembly,
    /// The input is a binary.
    Binary,
}

/// The largest local register counts among the functions that are not kernels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Maxima {
    /// Of [`Resources::num_vgpr`](crate::Resources::num_vgpr).
    pub num_vgpr: u32,
    /// Of [`Resources::num_agpr`](crate::Resources::num_agpr).
    pub num_agpr: u32,
    /// Of [`Resources::numbered_sgpr`](crate::Resources::numbered_sgpr).
    pub numbered_sgpr: u32,
}
