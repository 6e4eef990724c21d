//! Leaves out the arguments that do not help to tell names apart.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::brackets::{outer_lists, split_outside};

const LEFT_OUT: &str = "…";
/// Arguments that take no more room than this all stay.
const LONGEST_WHOLE_LIST: usize = 32;
/// The same, for a name that has no other of its template beside it.
const LONGEST_LONE_LIST: usize = 64;

/// Each name, with `…` for the arguments that all of its template share or that earlier ones imply.
pub(super) fn contrast(names: &[&str]) -> Vec<String> {
    abridge(names, &vec![0; names.len()], LONGEST_LONE_LIST)
}

/// The indices of each set of equal keys.
pub(super) fn groups<K: Hash + Eq>(keys: impl IntoIterator<Item = K>) -> Vec<Vec<usize>> {
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for (index, class) in classes(keys).into_iter().enumerate() {
        groups.resize_with(groups.len().max(class + 1), Vec::new);
        groups[class].push(index);
    }
    groups
}

/// A number for each key, from 0, which only equal keys share.
fn classes<K: Hash + Eq>(keys: impl IntoIterator<Item = K>) -> Vec<usize> {
    let mut numbers = FxHashMap::default();
    let number = |key| {
        let next = numbers.len();
        *numbers.entry(key).or_insert(next)
    };
    keys.into_iter().map(number).collect()
}

/// A name or a type, such as `Tile<float, 4>::load<true>`.
struct Term<'a> {
    text: &'a str,
    /// What stands before, between and after the lists.
    frame: Vec<&'a str>,
    lists: Vec<Vec<&'a str>>,
}

impl<'a> Term<'a> {
    fn new(text: &'a str) -> Self {
        let mut term = Term { text, frame: Vec::new(), lists: Vec::new() };
        let mut end = 0;
        for list in outer_lists(text) {
            term.frame.push(&text[end..list.start]);
            end = list.end;
            term.lists.push(split_outside(&text[list], ", "));
        }
        term.frame.push(&text[end..]);
        term
    }

    fn length_of_lists(&self) -> usize {
        self.text.len() - self.frame.iter().map(|it| it.len()).sum::<usize>()
    }
}

/// Texts whose numbers in `known` differ are told apart already.
fn abridge(texts: &[&str], known: &[usize], longest_lone_list: usize) -> Vec<String> {
    let terms: Vec<_> = texts.iter().map(|text| Term::new(text)).collect();
    let mut abridged = vec![String::new(); texts.len()];
    for group in groups(terms.iter().map(|term| &term.frame)) {
        let members: Vec<_> = group.iter().map(|&index| &terms[index]).collect();
        let is_lone = members.iter().all(|it| it.text == members[0].text);
        let longest = if is_lone { longest_lone_list } else { LONGEST_WHOLE_LIST };
        let shown = if members.iter().all(|it| it.length_of_lists() <= longest) {
            members.iter().map(|it| it.text.to_owned()).collect()
        } else {
            abridge_alike(&members, classes(group.iter().map(|&index| known[index])))
        };
        for (index, text) in group.into_iter().zip(shown) {
            abridged[index] = text;
        }
    }
    abridged
}

/// For terms of one frame. An argument stays if it parts two that nothing before it does.
fn abridge_alike(terms: &[&Term<'_>], mut known: Vec<usize>) -> Vec<String> {
    let frame = &terms[0].frame;
    let mut abridged = vec![frame[0].to_owned(); terms.len()];
    for (list, after) in frame[1..].iter().enumerate() {
        let mut shown = vec![Vec::new(); terms.len()];
        let longest = terms.iter().map(|term| term.lists[list].len()).max().unwrap_or(0);
        for position in 0..longest {
            let at_position = terms.iter().map(|term| term.lists[list].get(position));
            let column: Vec<_> = at_position.map(|it| it.copied().unwrap_or_default()).collect();
            let refined = classes(known.iter().zip(&column));
            let arguments = if refined == known {
                vec![LEFT_OUT.to_owned(); terms.len()]
            } else {
                abridge(&column, &known, LONGEST_WHOLE_LIST)
            };
            for ((shown, argument), whole) in shown.iter_mut().zip(arguments).zip(column) {
                shown.extend((!whole.is_empty()).then_some(argument));
            }
            known = refined;
        }
        for (text, mut arguments) in abridged.iter_mut().zip(shown) {
            arguments.dedup_by(|a, b| a == LEFT_OUT && b == LEFT_OUT);
            *text += &arguments.join(", ");
            *text += after;
        }
    }
    abridged
}
