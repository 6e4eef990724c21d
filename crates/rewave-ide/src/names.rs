//! Short names for C++ functions, and what tells a template's instantiations apart.

use rewave_report::print::names::{qualified, readable};
use rustc_hash::FxHashMap;

/// Lists of arguments that are longer than this leave out those that all instantiations share.
const LONGEST_WHOLE_LIST: usize = 32;

/// A function's name with its template arguments, but no namespaces, parameters or casts.
pub(crate) fn short(symbol: &str) -> String {
    shorten(&qualified(symbol).replace("(anonymous namespace)::", ""))
}

/// The name alone, as its definition spells it.
pub(crate) fn identifier(short: &str) -> &str {
    let last = split_outside(short, "::").pop().unwrap_or_default();
    last.split('<').next().unwrap_or_default()
}

/// A label for each of the functions that start on one line. No two are equal, and that of a lone
/// function that is no template is empty.
pub(crate) fn labels(symbols: &[&str]) -> Vec<String> {
    let names: Vec<_> = symbols.iter().map(|symbol| short(symbol)).collect();
    let mut labels = match argument_lists(&names) {
        Some(lists) => argument_labels(&lists),
        None if names.len() == 1 && !names[0].contains('<') => vec![String::new()],
        None => names,
    };
    // What was left out may be all that differs.
    for longer in [qualified, readable, str::to_owned] {
        let mut counts = FxHashMap::<String, usize>::default();
        for label in &labels {
            *counts.entry(label.clone()).or_default() += 1;
        }
        for (label, symbol) in labels.iter_mut().zip(symbols) {
            if counts[label] > 1 {
                *label = longer(symbol);
            }
        }
    }
    labels
}

/// The arguments of each, if all are instantiations of one function template.
fn argument_lists(names: &[String]) -> Option<Vec<Vec<&str>>> {
    let template = identifier(names.first()?);
    let mut lists = Vec::new();
    for name in names {
        if split_outside(name, "::").len() > 1 {
            return None;
        }
        let list = name.strip_prefix(template)?.strip_prefix('<')?.strip_suffix('>')?;
        lists.push(split_outside(list, ", "));
    }
    Some(lists)
}

fn argument_labels(lists: &[Vec<&str>]) -> Vec<String> {
    let is_long = lists.iter().any(|list| list.join(", ").len() > LONGEST_WHOLE_LIST);
    let is_shared = |index| lists.iter().all(|list| list.get(index) == lists[0].get(index));
    let is_left_out = |index| is_long && lists.len() > 1 && is_shared(index);
    let left_out: Vec<_> = (0..lists[0].len()).map(is_left_out).collect();
    let label = |list: &Vec<&str>| {
        let mut shown = list.clone();
        for (argument, &is_left_out) in shown.iter_mut().zip(&left_out) {
            if is_left_out {
                *argument = "…";
            }
        }
        shown.dedup_by(|a, b| *a == "…" && *b == "…");
        format!("<{}>", shown.join(", "))
    };
    lists.iter().map(label).collect()
}

/// A name, a type or a constant. It recurses no deeper than the demangler, which has a limit.
fn shorten(term: &str) -> String {
    let term = term.trim();
    // The address of a function has the type of its result before its name.
    if let Some(function) = term.strip_prefix('&') {
        return shorten_path(split_outside(function, " ").pop().unwrap_or_default());
    }
    // A number has a cast before it, unless it is an `int`.
    if let Some((_, number)) = term.rsplit_once(')')
        && term.starts_with('(')
        && number.parse::<i128>().is_ok()
    {
        return number.to_owned();
    }
    let words: Vec<_> = split_outside(term, " ").into_iter().map(shorten_path).collect();
    words.join(" ")
}

/// A scope stays only if it has template arguments, or holds something with no name of its own.
fn shorten_path(path: &str) -> String {
    let segments = split_outside(path, "::");
    let is_nameless = |it: &str| it.starts_with(['{', '$']) || it.starts_with("operator()");
    let mut kept = Vec::new();
    for (index, segment) in segments.iter().enumerate() {
        if segment.contains('<') || segments.get(index + 1).is_none_or(|next| is_nameless(next)) {
            kept.push(shorten_segment(segment));
        }
    }
    kept.join("::")
}

fn shorten_segment(segment: &str) -> String {
    if !segment.starts_with(|it: char| it.is_alphabetic() || it == '_')
        || segment.starts_with("operator")
    {
        return segment.to_owned();
    }
    let without_parameters = split_outside(segment, "(")[0];
    let Some((name, rest)) = without_parameters.split_once('<') else {
        return without_parameters.to_owned();
    };
    let Some((list, suffix)) = rest.rsplit_once('>') else { return segment.to_owned() };
    let arguments: Vec<_> = split_outside(list, ",").into_iter().map(shorten).collect();
    format!("{name}<{}>{suffix}", arguments.join(", "))
}

/// Splits at each separator that is outside all brackets. There is always a first part.
fn split_outside<'a>(text: &'a str, separator: &str) -> Vec<&'a str> {
    let mut parts = Vec::new();
    let mut start = 0;
    let mut depth = 0_usize;
    for (offset, character) in text.char_indices() {
        if depth == 0 && offset >= start && text[offset..].starts_with(separator) {
            parts.push(&text[start..offset]);
            start = offset + separator.len();
        }
        match character {
            '<' | '(' | '{' | '[' => depth += 1,
            '>' | ')' | '}' | ']' => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    parts.push(&text[start..]);
    parts
}

#[cfg(test)]
mod tests {
    /// `test_data/ide/names/`: each line has the symbols of functions that start on one line.
    #[test]
    fn labels() {
        rewave_fixtures::check_all("ide/names", &["txt"], |fixture| {
            let mut shown = String::new();
            for line in fixture.text.lines().filter(|line| !line.starts_with('#')) {
                let symbols: Vec<_> = line.split(' ').collect();
                for (symbol, label) in symbols.iter().zip(super::labels(&symbols)) {
                    shown += &format!("`{label}` for {}\n", super::short(symbol));
                }
                shown.push('\n');
            }
            shown
        });
    }
}
