//! Sets of symbols that flow up the call graph.

use rpds::RedBlackTreeSetSync;
use smol_str::SmolStr;

/// Sorted names. A caller shares the tree of its largest callee, so a long chain stays about linear
/// even if each link adds a name.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct NameSet(RedBlackTreeSetSync<SmolStr>);

impl NameSet {
    pub(crate) fn union<'a>(sets: impl Iterator<Item = &'a NameSet> + Clone) -> NameSet {
        let Some(NameSet(largest)) = sets.clone().max_by_key(|set| set.len()) else {
            return Self::default();
        };
        let mut union = largest.clone();
        for name in sets.filter(|set| !set.0.ptr_eq(largest)).flat_map(NameSet::iter) {
            if !union.contains(name) {
                union.insert_mut(name.clone());
            }
        }
        NameSet(union)
    }

    pub fn iter(&self) -> impl Iterator<Item = &SmolStr> {
        self.0.iter()
    }

    pub fn contains(&self, name: &str) -> bool {
        self.0.contains(name)
    }

    pub fn len(&self) -> usize {
        self.0.size()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl FromIterator<SmolStr> for NameSet {
    fn from_iter<I: IntoIterator<Item = SmolStr>>(names: I) -> Self {
        NameSet(names.into_iter().collect())
    }
}
