//! Text about several files or targets.

use std::collections::{BTreeSet, HashSet};

use rewave_db::Generator;
use rewave_report::print::table::origin;

/// Takes each target's lines. One is given once if it holds for all, and otherwise under the name of
/// each target that has it.
pub(crate) fn merged(lists: Vec<(String, Vec<String>)>) -> Vec<String> {
    let sets: Vec<HashSet<_>> = lists.iter().map(|(_, lines)| lines.iter().collect()).collect();
    let mut merged = Vec::new();
    for (index, (target, lines)) in lists.iter().enumerate() {
        for line in lines {
            if !sets.iter().all(|set| set.contains(line)) {
                merged.push(format!("{target}: {line}"));
            } else if index == 0 {
                merged.push(line.clone());
            }
        }
    }
    merged
}

/// The lines that every list has, in the order of the first.
pub(crate) fn common<'a>(mut lists: impl Iterator<Item = &'a [String]>) -> Vec<String> {
    let mut common = lists.next().unwrap_or_default().to_vec();
    for list in lists {
        common.retain(|line| list.contains(line));
    }
    common
}

/// Such as `1 file` or `2 files`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Whose code some reports describe.
pub(crate) fn origins(generators: impl Iterator<Item = Generator>) -> String {
    let origins: BTreeSet<_> = generators.map(origin).collect();
    Vec::from_iter(origins).join(" and ")
}
