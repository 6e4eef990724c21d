//! Which pieces of a module share a part.
//!
//! Starting a compiler costs as much as a small kernel does, so pieces are grouped. Whether a group
//! ends after a piece depends on that piece alone, so an edit moves no other boundary.

use std::{collections::BTreeMap, hash::BuildHasher};

use rustc_hash::FxBuildHasher;

/// A group of one template's instances has about this many lines of IR. An edit to the template
/// changes them all, so little is lost if it is large.
pub(super) const FAMILY_LINES: u64 = 12_000;
/// A group of unrelated pieces has about this many. A family with fewer joins those.
const MIXED_LINES: u64 = 1_500;

/// The smallest set of symbols that can stand alone.
pub(super) struct Piece<'a> {
    /// The first name among its roots.
    pub(super) name: &'a str,
    pub(super) roots: Vec<usize>,
    pub(super) lines: u64,
}

/// The roots of each group.
pub(super) fn group(mut pieces: Vec<Piece<'_>>) -> Vec<Vec<usize>> {
    pieces.sort_unstable_by_key(|piece| piece.name);
    let mut families = BTreeMap::<_, Vec<_>>::new();
    for piece in pieces {
        families.entry(family(piece.name)).or_default().push(piece);
    }
    let mut groups = Vec::new();
    let mut mixed = Vec::new();
    for members in families.into_values() {
        if members.iter().map(|piece| piece.lines).sum::<u64>() < MIXED_LINES {
            mixed.extend(members);
        } else {
            groups.extend(join_neighbours(members, FAMILY_LINES));
        }
    }
    groups.extend(join_neighbours(mixed, MIXED_LINES));
    groups
}

fn join_neighbours(pieces: Vec<Piece<'_>>, usual_lines: u64) -> Vec<Vec<usize>> {
    let ends_group =
        |piece: &Piece<'_>| FxBuildHasher.hash_one(piece.name) % usual_lines < piece.lines;
    let roots = |group: &[Piece<'_>]| group.iter().flat_map(|it| &it.roots).copied().collect();
    pieces.split_inclusive(ends_group).map(roots).collect()
}

/// A mangled name up to its template arguments or parameters. Any other name is its own family.
fn family(name: &str) -> &str {
    let Some(mut rest) = name.strip_prefix("_Z") else { return name };
    loop {
        let unqualified = rest.trim_start_matches(['L', 'N']);
        let identifier = unqualified.trim_start_matches(|it: char| it.is_ascii_digit());
        let length = unqualified[..unqualified.len() - identifier.len()].parse().ok();
        match length.and_then(|length: usize| identifier.get(length..)) {
            Some(after) => rest = after,
            None => return &name[..name.len() - rest.len()],
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn instances_of_a_template_are_one_family() {
        assert_eq!(family("_ZL4ropeILb1EfEvPT0_"), "_ZL4rope");
        assert_eq!(family("_ZN3lib12_GLOBAL__N_14sortIiEEvPT_"), "_ZN3lib12_GLOBAL__N_14sort");
        assert_eq!(family("_Z99short"), "_Z");
        assert_eq!(family("plain"), "plain");
    }

    #[test]
    fn a_small_kernel_never_joins_a_large_one() {
        let pieces =
            [("_Z1aIiEv", 2000), ("_Z1aIjEv", 2000), ("_Z1bv", 1), ("_Z1cv", 4000), ("d", 1)];
        let piece = |(root, (name, lines))| Piece { name, roots: vec![root], lines };
        let groups = group(pieces.into_iter().enumerate().map(piece).collect());
        assert!(groups.ends_with(&[vec![3], vec![2, 4]]), "{groups:?}");
    }
}
