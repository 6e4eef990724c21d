//! Response files. They are read here, so that clang gets no flag that rewave has not seen.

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
        let inner = shlex::split(&text.replace("\r\n", "\n"));
        let inner = inner.with_context(|| format!("{path} has a quotation that does not end"))?;
        pending.extend(inner.into_iter().rev());
        files.push(path);
    }
    Ok(expanded)
}
