//! Pragmas whose effect a precompiled header forgets.
//!
//! They are looked for anywhere in a file's text, since `_Pragma` can stand anywhere. One too many
//! costs only time.

use bstr::ByteSlice;

/// Whether a file of the preamble may leave such a pragma in force, or define a macro that uses one.
pub(super) fn outlast(text: &[u8]) -> bool {
    let count = |words: &str| text.find_iter(words).count();
    let is_in_operator = |start: usize| {
        let line = text[..start].rfind_byte(b'\n').map_or(0, |end| end + 1);
        !text[line..start].trim_ascii_end().ends_with(b"pragma")
    };
    count("visibility push") > count("visibility pop")
        || count("redefine_extname") + count("clang section") > 0
        || macro_stack_uses(text).any(|it| it.is_pop && is_in_operator(it.start))
}

/// Whether a file after the preamble restores a macro that it has not saved itself.
pub(super) fn pop_earlier_macro(text: &[u8]) -> bool {
    let mut saved = Vec::new();
    for StackUse { is_pop, name, .. } in macro_stack_uses(text) {
        if !is_pop {
            saved.push(name);
        } else if let Some(index) = saved.iter().position(|&it| it == name) {
            saved.swap_remove(index);
        } else {
            return true;
        }
    }
    false
}

/// A `push_macro` or a `pop_macro`.
struct StackUse<'a> {
    start: usize,
    is_pop: bool,
    /// The operand as it is written.
    name: &'a [u8],
}

fn macro_stack_uses(text: &[u8]) -> impl Iterator<Item = StackUse<'_>> {
    text.find_iter("_macro").filter_map(|middle| {
        let verb = ["push", "pop"].into_iter().find(|it| text[..middle].ends_with_str(it))?;
        let operand = text[middle + "_macro".len()..].trim_ascii_start().strip_prefix(b"(")?;
        let name = operand.split_once_str(")")?.0.trim_ascii();
        Some(StackUse { start: middle - verb.len(), is_pop: verb == "pop", name })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pragmas_are_found_however_they_are_written() {
        for (text, outlasts, pops) in [
            ("#pragma push_macro(\"A\")\n# pragma pop_macro ( \"A\" )", false, false),
            ("#pragma push_macro(\"A\")\n#pragma pop_macro(\"B\")", false, true),
            ("#define END _Pragma(\"pop_macro(\\\"A\\\")\")", true, true),
            ("#pragma GCC visibility push(default)\n#pragma GCC visibility pop", false, false),
            ("_Pragma(\"GCC visibility push(default)\")", true, false),
            ("#pragma redefine_extname f g", true, false),
            ("// See pop_macro.", false, false),
        ] {
            let found = (outlast(text.as_bytes()), pop_earlier_macro(text.as_bytes()));
            assert_eq!(found, (outlasts, pops), "{text}");
        }
    }
}
