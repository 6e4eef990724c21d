//! Text about several targets.

use std::collections::HashSet;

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
