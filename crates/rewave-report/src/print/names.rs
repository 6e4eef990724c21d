//! Symbols, as people read and type them.

/// A symbol, demangled if it is C++'s.
pub fn readable(symbol: &str) -> String {
    let demangled = mangled(symbol).and_then(|parsed| parsed.demangle().ok());
    printable(demangled.as_deref().unwrap_or(symbol))
}

/// [`readable`], without the function's result and parameters.
pub fn qualified(symbol: &str) -> String {
    let options = cpp_demangle::DemangleOptions::new().no_return_type().no_params();
    let demangled = mangled(symbol).and_then(|parsed| parsed.demangle_with_options(&options).ok());
    printable(demangled.as_deref().unwrap_or(symbol))
}

fn mangled(symbol: &str) -> Option<cpp_demangle::BorrowedSymbol<'_>> {
    // The demangler would take a plain name such as `f` for a type.
    if !symbol.starts_with("_Z") {
        return None;
    }
    cpp_demangle::Symbol::new(symbol.as_bytes()).ok()
}

/// Every way to name a function: its symbol, and its C++ name with or without its result, its
/// parameters and its template arguments.
pub fn spellings(symbol: &str) -> Vec<String> {
    let mut spellings = vec![symbol.to_owned(), readable(symbol)];
    let Some(parsed) = mangled(symbol) else { return spellings };
    let demangle = |options| parsed.demangle_with_options(&options).unwrap_or_default();
    let options = cpp_demangle::DemangleOptions::new().no_return_type();
    let with_parameters = demangle(options);
    let bare = demangle(options.no_params());
    // Nobody types the name of a namespace that has none.
    let unnested = |name: &str| name.replace("(anonymous namespace)::", "");
    spellings.push(without_template_arguments(&unnested(&bare)));
    spellings.extend([unnested(&with_parameters), with_parameters, unnested(&bare), bare]);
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
    name.chars().filter(is_outside).collect()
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

/// The first few symbols, and how many more there are.
pub fn some_of(symbols: &[impl AsRef<str>]) -> String {
    const SHOWN: usize = 5;
    let shown: Vec<_> =
        symbols.iter().take(SHOWN).map(|symbol| readable(symbol.as_ref())).collect();
    match symbols.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
