//! Response files. They are read here, so that clang gets no flag that rewave has not seen.

use std::mem;

use anyhow::{Context, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};

use super::flag::{Flag, parse};
use crate::{
    footprint::Footprint,
    text::{self, Syntax},
};

/// Files may name others, and so each other.
const MOST_FILES: usize = 1000;

/// Reads flags that were written for clang to run in `folder`. Response files are added to `files`.
pub(crate) fn read(
    words: &[String],
    folder: &Utf8Path,
    files: &mut Vec<Utf8PathBuf>,
    footprint: &mut Footprint,
) -> Result<Vec<Flag>> {
    Ok(parse(expand(words, folder, files, footprint)?))
}

/// Puts the words of each `@FILE` in its place. As in clang, every FILE is relative to `folder`.
fn expand(
    words: &[String],
    folder: &Utf8Path,
    files: &mut Vec<Utf8PathBuf>,
    footprint: &mut Footprint,
) -> Result<Vec<String>> {
    let mut pending: Vec<_> = words.iter().rev().cloned().collect();
    let mut expanded = Vec::new();
    while let Some(word) = pending.pop() {
        let Some(name) = word.strip_prefix('@') else {
            expanded.push(word);
            continue;
        };
        let path = folder.join(name);
        ensure!(
            files.len() < MOST_FILES,
            "the response file {path} names itself, or too many others"
        );
        ensure!(footprint.note(&path), "there is no response file {path}");
        let text =
            text::read(&path, Syntax::Plain).with_context(|| format!("cannot read {path}"))?;
        let inner =
            split(&text).with_context(|| format!("{path} has a quotation that does not end"))?;
        pending.extend(inner.into_iter().rev());
        files.push(path);
    }
    Ok(expanded)
}

/// Finds the words that clang would. Unlike a shell, it has no comments and no empty words, and a
/// backslash escapes any character anywhere.
fn split(text: &str) -> Option<Vec<String>> {
    let mut words = Vec::new();
    let mut word = String::new();
    let mut quote = None;
    let mut characters = text.chars();
    while let Some(character) = characters.next() {
        match character {
            '\\' => word.push(characters.next().unwrap_or('\\')),
            _ if quote == Some(character) => quote = None,
            _ if quote.is_some() => word.push(character),
            '"' | '\'' => quote = Some(character),
            ' ' | '\t' | '\r' | '\n' => words.push(mem::take(&mut word)),
            _ => word.push(character),
        }
    }
    words.push(word);
    words.retain(|word| !word.is_empty());
    quote.is_none().then_some(words)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_split_as_clang_splits_them() {
        for (text, expected) in [
            ("-DA\r\n\t-DB ", &["-DA", "-DB"][..]),
            (r#""-DA=1 2" -DB='"x"' a\ b"#, &["-DA=1 2", "-DB=\"x\"", "a b"]),
            ("-DA # -fplugin=p.so", &["-DA", "#", "-fplugin=p.so"]),
            (r#"'a\'b' "a\nb" c\"#, &["a'b", "anb", "c\\"]),
            ("-D '' -DA", &["-D", "-DA"]),
        ] {
            assert_eq!(split(text).unwrap(), expected, "{text}");
        }
        assert_eq!(split("-DA='1"), None);
    }
}
