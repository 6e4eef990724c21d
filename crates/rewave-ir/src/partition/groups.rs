//! Which pieces of a module share a part.
//!
//! Starting a compiler costs as much as a small kernel does, so pieces are grouped. Whether a group
//! ends after a piece depends on that piece alone, so an edit moves no other boundary. If it takes a
//! family to another class of size, the one group that the family joins changes too.

use std::{collections::BTreeMap, hash::BuildHasher};

use rustc_hash::FxBuildHasher;

/// A group has about this many lines of IR, which take LLVM some tenths of a second.
pub(super) const GROUP_LINES: u64 = 24_000;
/// An edit to a template changes all its instances. With this many lines, they share with no others.
const LARGE_FAMILY: u64 = 8_000;
/// Families with fewer lines than this keep to themselves, in groups of about twice as many. So an
/// edit to a small kernel stays quick.
const SMALL_FAMILY: u64 = 1_000;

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
    let mut medium = Vec::new();
    let mut small = Vec::new();
    for members in families.into_values() {
        match members.iter().map(|piece| piece.lines).sum() {
            ..SMALL_FAMILY => small.extend(members),
            LARGE_FAMILY.. => groups.extend(join_neighbours(members, GROUP_LINES)),
            _ => medium.extend(members),
        }
    }
    groups.extend(join_neighbours(medium, GROUP_LINES));
    groups.extend(join_neighbours(small, 2 * SMALL_FAMILY));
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
            [("_Z1aIiEv", 5000), ("_Z1aIjEv", 5000), ("_Z1bv", 1), ("_Z1cv", 4000), ("d", 1)];
        let piece = |(root, (name, lines))| Piece { name, roots: vec![root], lines };
        let groups = group(pieces.into_iter().enumerate().map(piece).collect());
        assert!(groups.ends_with(&[vec![3], vec![2, 4]]), "{groups:?}");
    }
}
