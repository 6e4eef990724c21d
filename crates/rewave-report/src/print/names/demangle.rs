//! The whole names that the symbols of C++ and Rust stand for.

use std::fmt::{self, Write};

use cpp_demangle::DemangleOptions;

/// A symbol can refer to its own parts, so a short one can stand for gigabytes.
const LONGEST_NAME: usize = 1 << 16;

/// How much of a function's signature is spelt.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Detail {
    /// The name, with its scopes and template arguments.
    Name,
    /// Also the parameters.
    Parameters,
    /// Also the result.
    Result,
    /// Also the hashes by which Rust tells instances and crates apart.
    Hashes,
}

/// A symbol, demangled if it is C++'s or Rust's.
pub fn readable(symbol: &str) -> String {
    spelt(symbol, Detail::Result)
}

pub(super) fn spelt(symbol: &str, detail: Detail) -> String {
    let (first, repeat) = split_repeat(symbol);
    printable(demangled(first, detail).as_deref().unwrap_or(first)) + repeat
}

/// Takes off the `#2` of a name that an earlier code object has too.
pub(super) fn split_repeat(symbol: &str) -> (&str, &str) {
    let first = symbol.trim_end_matches(|it: char| it.is_ascii_digit()).strip_suffix('#');
    symbol.split_at(first.map_or(symbol.len(), str::len))
}

pub(super) fn looks_mangled(symbol: &str) -> bool {
    symbol.starts_with("_Z") || symbol.starts_with("_R")
}

pub(super) fn demangled(symbol: &str, detail: Detail) -> Option<String> {
    // The demanglers would take a plain name such as `f` for a type.
    if !looks_mangled(symbol) {
        return None;
    }
    let mut name = Bounded(String::new());
    if symbol.starts_with("_R") || has_rust_hash(symbol) {
        let parsed = rustc_demangle::try_demangle(symbol).ok()?;
        match detail {
            Detail::Hashes => write!(name, "{parsed}").ok()?,
            _ => write!(name, "{parsed:#}").ok()?,
        }
    } else {
        let options = match detail {
            Detail::Name => DemangleOptions::new().no_return_type().no_params(),
            Detail::Parameters => DemangleOptions::new().no_return_type(),
            Detail::Result | Detail::Hashes => DemangleOptions::new(),
        };
        let parsed = cpp_demangle::Symbol::new(symbol.as_bytes()).ok()?;
        parsed.structured_demangle(&mut name, &options).ok()?;
    }
    Some(name.0)
}

/// Rust's older symbols are valid C++, but for a last segment that is `h` and 16 digits.
fn has_rust_hash(symbol: &str) -> bool {
    let last = symbol.rsplit_once("17h").and_then(|(_, last)| last.split_at_checked(16));
    last.is_some_and(|(hash, rest)| {
        hash.bytes().all(|it| it.is_ascii_hexdigit()) && (rest == "E" || rest.starts_with("E."))
    })
}

struct Bounded(String);

impl Write for Bounded {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        if self.0.len() > LONGEST_NAME {
            return Err(fmt::Error);
        }
        self.0.write_str(text)
    }
}

/// Text with its control characters escaped, so that it cannot steer a terminal.
pub fn printable(text: &str) -> String {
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
