//! One name without its namespaces, parameters and casts.

use super::{
    brackets::{outer_lists, split_outside},
    demangle::{Detail, demangled, printable, split_repeat},
};

/// A function's name with its template arguments, but no namespaces, parameters or casts.
pub fn short(symbol: &str) -> String {
    let (first, repeat) = split_repeat(symbol);
    let name = plain(first, Detail::Name).map(|name| shorten(&name));
    printable(name.as_deref().unwrap_or(first)) + repeat
}

/// A function's parameters, shortened likewise and in their brackets. Only C++ tells them.
pub(super) fn short_parameters(symbol: &str) -> Option<String> {
    let signature = plain(symbol, Detail::Parameters)?;
    let mut lists = outer_lists(&signature).into_iter();
    let list = lists.rfind(|list| signature[..list.start].ends_with('('))?;
    Some(printable(&format!("({})", shorten_list(&signature[list]))))
}

/// The name alone, as its definition spells it.
pub fn identifier(short: &str) -> &str {
    let last = split_outside(short, "::").pop().unwrap_or_default();
    last.split('<').next().unwrap_or_default()
}

/// Whether a short name is that of a function template, outside any class template.
pub fn is_instantiation(short: &str) -> bool {
    short.ends_with('>') && split_outside(short, "::").len() == 1
}

/// Without what nobody writes in C++: a namespace that has no name, and Rust's `::` before arguments.
fn plain(symbol: &str, detail: Detail) -> Option<String> {
    Some(demangled(symbol, detail)?.replace("(anonymous namespace)::", "").replace("::<", "<"))
}

/// A name, a type or a constant. It recurses no deeper than the demanglers, which have limits.
fn shorten(term: &str) -> String {
    let term = term.trim();
    if let Some(referent) = term.strip_prefix('&') {
        // In C++ it is the address of a function, which has its result before its name.
        return match split_outside(referent, " ").pop() {
            Some(function) if function.ends_with(')') => shorten_path(function),
            _ => format!("&{}", shorten(referent)),
        };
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
    // A lambda is told by its number.
    if let Some((_, number)) = segment.strip_prefix("{lambda(").and_then(|it| it.rsplit_once(')')) {
        return format!("{{lambda{number}");
    }
    if !segment.starts_with(|it: char| it.is_alphabetic() || it == '_' || it == '<')
        || segment.starts_with("operator")
    {
        return segment.to_owned();
    }
    let without_parameters = split_outside(segment, "(")[0];
    let Some((name, rest)) = without_parameters.split_once('<') else {
        return without_parameters.to_owned();
    };
    let Some((list, suffix)) = rest.rsplit_once('>') else { return segment.to_owned() };
    format!("{name}<{}>{suffix}", shorten_list(list))
}

fn shorten_list(list: &str) -> String {
    let terms: Vec<_> = split_outside(list, ",").into_iter().map(shorten).collect();
    terms.join(", ")
}
