//! Names and patterns, as people type them.

use std::fmt;

use serde::Deserialize;
use wildmatch::WildMatch;

use super::{
    demangle::{Detail, demangled, split_repeat},
    short::{short, short_parameters},
};

/// Every way to name a function: its symbol, and its name in C++ or Rust with or without its result,
/// its parameters, its template arguments and its namespaces. A repeat may leave out its `#2`.
pub fn spellings(symbol: &str) -> Vec<String> {
    let (first, repeat) = split_repeat(symbol);
    let mut spellings = vec![first.to_owned()];
    let details = [Detail::Result, Detail::Parameters, Detail::Name];
    if let [Some(whole), Some(signature), Some(name)] = details.map(|it| demangled(first, it)) {
        // Nobody types the name of a namespace that has none.
        let unnested = |name: &str| name.replace("(anonymous namespace)::", "");
        let short = short(first);
        spellings.extend([&unnested(&name), &short].map(|it| without_template_arguments(it)));
        spellings.extend(demangled(first, Detail::Hashes).filter(|it| *it != whole));
        spellings.extend(short_parameters(first).map(|list| format!("{short}{list}")));
        spellings.extend([unnested(&signature), unnested(&name), whole, signature, name, short]);
    }
    if !repeat.is_empty() {
        let numbered: Vec<_> = spellings.iter().map(|it| format!("{it}{repeat}")).collect();
        spellings.extend(numbered);
    }
    spellings
}

/// A C++ name without needless spaces, or the casts that the demangler puts before numbers, as
/// in `fill<(unsigned long)2>`.
pub fn as_typed(name: &str) -> String {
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
    name.replace("::<", "<").chars().filter(is_outside).collect()
}

/// With `*` and `?`. It matches a symbol, or any of its [`spellings`].
#[derive(Clone, Deserialize)]
#[serde(from = "String")]
pub struct Pattern {
    written: WildMatch,
    /// For names as `why` takes them.
    typed: WildMatch,
}

impl From<String> for Pattern {
    fn from(text: String) -> Self {
        // So a label from a table is a pattern too.
        let typed = WildMatch::new(&as_typed(&text).replace('…', "*"));
        Pattern { written: WildMatch::new(&text), typed }
    }
}

impl Default for Pattern {
    fn default() -> Self {
        String::from("*").into()
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.written.fmt(f)
    }
}

impl Pattern {
    pub fn matches(&self, symbol: &str) -> bool {
        let is_match =
            |name: &String| self.written.matches(name) || self.typed.matches(&as_typed(name));
        // Demangling is slow, and the usual pattern is `*`.
        self.written.matches(symbol) || spellings(symbol).iter().any(is_match)
    }
}

#[cfg(test)]
mod tests {
    use super::Pattern;

    #[test]
    fn a_space_before_a_word_counts() {
        let pattern = Pattern::from(String::from("* gemm<*"));
        assert!(pattern.matches("_Z4gemmILi1EEvPi"));
        assert!(!pattern.matches("_Z12batched_gemmILi1EEvPi"));
    }

    #[test]
    fn a_name_matches_its_repeats_and_a_label_its_function() {
        let matches =
            |text: &str| Pattern::from(text.to_owned()).matches("_ZN3lib4gemmIfLj8EEEvPi#2");
        assert!(["lib::gemm", "gemm", "gemm<float, 8>#2", "gemm<…, 8>"].map(matches) == [true; 4]);
        assert!(["gemm#3", "gemm<…, 4>"].map(matches) == [false; 2]);
    }
}
