//! Sets of symbols that flow up the call graph.

use std::{ops::Deref, sync::Arc};

use smol_str::SmolStr;

/// Sorted names. A caller that adds nothing shares its callee's set, so a long chain stays linear.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct NameSet(Option<Arc<[SmolStr]>>);

impl NameSet {
    pub(crate) fn union<'a>(sets: impl Iterator<Item = &'a NameSet> + Clone) -> NameSet {
        let Some(largest) = sets.clone().max_by_key(|set| set.len()) else {
            return Self::default();
        };
        let others = sets.filter(|set| !std::ptr::eq(&set[..], &largest[..]));
        let added: Vec<_> = others
            .flat_map(|set| set.iter())
            .filter(|name| largest.binary_search(name).is_err())
            .collect();
        if added.is_empty() {
            largest.clone()
        } else {
            largest.iter().chain(added).cloned().collect()
        }
    }
}

impl FromIterator<SmolStr> for NameSet {
    fn from_iter<I: IntoIterator<Item = SmolStr>>(names: I) -> Self {
        let mut names: Vec<_> = names.into_iter().collect();
        names.sort();
        names.dedup();
        Self((!names.is_empty()).then(|| names.into()))
    }
}

impl Deref for NameSet {
    type Target = [SmolStr];

    fn deref(&self) -> &[SmolStr] {
        self.0.as_deref().unwrap_or_default()
    }
}
