//! Names and tables, as people read them.

use std::{
    collections::HashSet,
    io::{self, Write},
};

/// A symbol, demangled if it is C++'s.
pub(crate) fn readable(symbol: &str) -> String {
    let demangled = || cpp_demangle::Symbol::new(symbol).ok()?.demangle().ok();
    printable(
        &symbol.starts_with("_Z").then(demangled).flatten().unwrap_or_else(|| symbol.to_owned()),
    )
}

/// Every way to name a function: its symbol, and its C++ name with or without its result, its
/// parameters and its template arguments.
pub(crate) fn spellings(symbol: &str) -> Vec<String> {
    let mut spellings = vec![symbol.to_owned(), readable(symbol)];
    if symbol.starts_with("_Z")
        && let Ok(parsed) = cpp_demangle::Symbol::new(symbol)
    {
        let whole = cpp_demangle::DemangleOptions::new();
        for options in [whole.no_return_type(), whole.no_params().no_return_type()] {
            let name = parsed.demangle_with_options(&options).unwrap_or_default();
            spellings.push(name.replace("(anonymous namespace)::", ""));
            spellings.push(name);
        }
        spellings.push(without_template_arguments(&spellings[spellings.len() - 2]));
    }
    spellings
}

/// A C++ name without needless spaces, or the casts that the demangler puts before numbers, as
/// in `fill<(unsigned long)2>`.
pub(crate) fn as_typed(name: &str) -> String {
    let mut typed = String::new();
    let is_in_word = |it: char| it.is_alphanumeric() || it == '_';
    let mut follows_space = false;
    for character in name.chars() {
        if character.is_whitespace() {
            follows_space = true;
            continue;
        }
        // A space counts only where it starts a word after another, or after a wildcard.
        let follows_word = typed.ends_with(|it| is_in_word(it) || it == '*' || it == '?');
        if std::mem::take(&mut follows_space) && follows_word && is_in_word(character) {
            typed.push(' ');
        }
        let starts_number = character.is_ascii_digit() || character == '-';
        if starts_number && typed.ends_with(')') {
            typed.truncate(typed.rfind('(').unwrap_or(0));
        }
        typed.push(character);
    }
    typed
}

fn without_template_arguments(name: &str) -> String {
    let mut depth = 0;
    let is_outside = |&character: &char| {
        let was_outside = depth == 0;
        depth += i32::from(character == '<') - i32::from(character == '>');
        was_outside && depth == 0
    };
    name.chars().filter(is_outside).collect()
}

/// Text with its control characters escaped, so that it cannot steer a terminal.
pub(crate) fn printable(text: &str) -> String {
    let mut printable = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() {
            printable.extend(character.escape_default());
        } else {
            printable.push(character);
        }
    }
    printable
}

/// The first few symbols, and how many more there are.
pub(crate) fn some_of(symbols: &[impl AsRef<str>]) -> String {
    const SHOWN: usize = 5;
    let shown: Vec<_> =
        symbols.iter().take(SHOWN).map(|symbol| readable(symbol.as_ref())).collect();
    match symbols.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// Each row's cells, aligned to the right, and then its label. Labels come last, so that a long name
/// leaves the figures in line.
pub(crate) fn write_columns(
    out: &mut impl Write,
    rows: &[(Vec<String>, String)],
) -> io::Result<()> {
    let width = |column| rows.iter().filter_map(|row| row.0.get(column)).map(String::len).max();
    let widths: Vec<_> = (0..).map_while(width).collect();
    for (cells, label) in rows {
        cells.iter().zip(&widths).try_for_each(|(cell, width)| write!(out, "{cell:>width$}  "))?;
        writeln!(out, "{label}")?;
    }
    Ok(())
}

/// Lines about several targets: once if they hold for all, and otherwise under each target's name.
pub(crate) fn merged(lists: Vec<(String, Vec<String>)>) -> Vec<String> {
    let sets: Vec<HashSet<_>> = lists.iter().map(|list| list.1.iter().collect()).collect();
    let mut merged = Vec::new();
    for (index, (target, lines)) in lists.iter().enumerate() {
        for line in lines {
            match sets.iter().all(|set| set.contains(line)) {
                true => merged.extend((index == 0).then(|| line.clone())),
                false => merged.push(format!("{target}: {line}")),
            }
        }
    }
    merged
}
