//! Users' names, as people read them.

/// A symbol, demangled if it is C++'s.
pub(crate) fn readable(symbol: &str) -> String {
    let demangled = || cpp_demangle::Symbol::new(symbol).ok()?.demangle().ok();
    printable(
        &symbol.starts_with("_Z").then(demangled).flatten().unwrap_or_else(|| symbol.to_owned()),
    )
}

/// A readable name without its result, template arguments and parameters.
pub(crate) fn bare(name: &str) -> &str {
    name.split(['(', '<']).next().and_then(|head| head.rsplit(' ').next()).unwrap_or(name)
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
