//! The rule that tells Make or Ninja what an output is made from.
//!
//! Some characters have no spelling that both read. These become `?`, which Make matches as a
//! wildcard. Ninja then finds no such file and builds every time, so its output is never stale.

use std::path::{Path, PathBuf};

/// Each file also gets an empty rule, so that Make carries on when a header is removed.
pub(crate) fn rules(output: &Path, files: &[PathBuf]) -> Vec<u8> {
    // Make reads `=` in a target or in the first prerequisite as an assignment, and `%` in a target
    // as a pattern.
    let has = |file: &Path, byte| file.as_os_str().as_encoded_bytes().contains(&byte);
    let mut files: Vec<_> = files.iter().collect();
    files.sort_by_key(|file| has(file, b'='));
    let mut rule = spelled(output, b"=%");
    rule.push(b':');
    let mut empty_rules = Vec::new();
    for (index, file) in files.into_iter().enumerate() {
        let name = spelled(file, if index == 0 { b"=" } else { b"" });
        rule.extend([b" \\\n  ", &name[..]].concat());
        if !name.contains(&b'=') && !name.contains(&b'%') {
            empty_rules.extend([&name[..], b":\n"].concat());
        }
    }
    [rule, empty_rules].join(&b'\n')
}

fn spelled(path: &Path, also_unspellable: &[u8]) -> Vec<u8> {
    let bytes = path.as_os_str().as_encoded_bytes();
    let is_unspellable = |index: usize| match bytes[index] {
        b';' | b'|' | b'*' | b'?' => true,
        b'\\' => !cfg!(windows),
        b' ' | b':' | b'&' | b')' if index + 1 == bytes.len() => true,
        byte => byte.is_ascii_control() || also_unspellable.contains(&byte),
    };
    let is_pattern = (0..bytes.len()).any(is_unspellable);
    let mut name = Vec::new();
    for (index, &byte) in bytes.iter().enumerate() {
        match byte {
            _ if is_unspellable(index) => name.push(b'?'),
            b'[' if is_pattern => name.push(b'?'),
            b' ' | b'#' | b':' => name.extend([b'\\', byte]),
            b'$' => name.extend(b"$$"),
            _ => name.push(byte),
        }
    }
    name
}
