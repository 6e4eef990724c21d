//! Symbols within sentences.

use super::demangle::looks_mangled;

/// Turns a symbol into what is shown.
pub type Spell<'a> = &'a dyn Fn(&str) -> String;

/// The first few symbols, and how many more there are.
pub fn some_of(symbols: &[impl AsRef<str>], spell: Spell<'_>) -> String {
    const SHOWN: usize = 5;
    let shown: Vec<_> = symbols.iter().take(SHOWN).map(|symbol| spell(symbol.as_ref())).collect();
    match symbols.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// A message with its symbols spelt anew: those that are mangled, and any that stands alone between
/// backticks.
pub fn respell(message: &str, spell: Spell<'_>) -> String {
    let is_in_symbol = |it: char| it.is_alphanumeric() || "_.$#".contains(it);
    let mut respelt = String::new();
    let mut rest = message;
    while let Some(start) = rest.find(is_in_symbol) {
        let (before, from_word) = rest.split_at(start);
        let end = from_word.find(|it| !is_in_symbol(it)).unwrap_or(from_word.len());
        let (run, after) = from_word.split_at(end);
        // A full stop ends the sentence.
        let word = run.trim_end_matches('.');
        respelt += before;
        if looks_mangled(word) || before.ends_with('`') && after.starts_with('`') {
            respelt += &spell(word);
        } else {
            respelt += word;
        }
        respelt += &run[word.len()..];
        rest = after;
    }
    respelt + rest
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_symbols_are_respelt() {
        let respelt = super::respell("`a` is a caller of _Z1fv#2.", &|it| format!("[{it}]"));
        assert_eq!(respelt, "`[a]` is a caller of [_Z1fv#2].");
    }
}
