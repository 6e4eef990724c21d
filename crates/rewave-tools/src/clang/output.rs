//! Reads clang's diagnostics and its list of headers.

use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use camino::{Utf8Path, Utf8PathBuf};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Error,
    Warning,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    pub level: Level,
    pub text: String,
    /// The file, with the line and the column in bytes, both from 1.
    pub place: Option<(Utf8PathBuf, usize, usize)>,
    /// The line of the source file whose `#include` led there, if it is in a header.
    pub included_at: Option<usize>,
}

impl Message {
    pub(super) fn warning(text: String) -> Message {
        Message { level: Level::Warning, text, place: None, included_at: None }
    }
}

impl std::fmt::Display for Message {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if let Some((file, line, column)) = &self.place {
            write!(f, "{}:{line}:{column}: ", file.file_name().unwrap_or_default())?;
        }
        f.write_str(&self.text)
    }
}

/// If clang failed, at least one is an error.
pub(super) fn messages(log: &str, directory: &Utf8Path, succeeded: bool) -> Vec<Message> {
    let mut messages = Vec::new();
    let mut included_at = None;
    let mut is_in_chain = false;
    for line in log.lines().filter(|line| !line.starts_with(' ')) {
        let includer = line.strip_prefix("In file included from ");
        // The first line of a chain is the source file's own.
        if !is_in_chain && let Some(includer) = includer {
            included_at = includer.rsplit(':').nth(1).and_then(|line| line.parse().ok());
        }
        is_in_chain = includer.is_some();
        let labels = [
            ("fatal error: ", Level::Error),
            ("error: ", Level::Error),
            ("warning: ", Level::Warning),
        ];
        let labelled = labels.into_iter().filter_map(|(label, level)| {
            let (before, text) = line.split_once(label)?;
            Some((if before.is_empty() { before } else { before.strip_suffix(": ")? }, text, level))
        });
        let Some((before, text, level)) = labelled.min_by_key(|it| it.0.len()) else { continue };
        let place = || {
            let (rest, column) = before.rsplit_once(':')?;
            let (file, line) = rest.rsplit_once(':')?;
            Some((directory.join(file), line.parse().ok()?, column.parse().ok()?))
        };
        if !before.contains(": note") {
            messages.push(Message { level, text: text.into(), place: place(), included_at });
        }
    }
    if !succeeded && messages.iter().all(|message| message.level != Level::Error) {
        let text = format!("clang failed: {}", log.trim());
        messages.push(Message { level: Level::Error, text, place: None, included_at: None });
    }
    messages
}

/// The list that `-header-include-file` writes: a path to a line, escaped as in a C string.
pub(super) fn headers(list: &[u8], directory: &Path) -> Vec<PathBuf> {
    let header = |line: &[u8]| {
        let mut bytes = line.iter().copied();
        let mut path = Vec::new();
        while let Some(byte) = bytes.next() {
            path.extend(match byte {
                b'\\' => bytes.next().map(|escaped| if escaped == b'n' { b'\n' } else { escaped }),
                _ => Some(byte),
            });
        }
        directory.join(path.to_path_lossy())
    };
    list.lines().map(header).collect()
}

/// The prerequisites of a rule in Make's syntax.
pub(super) fn prerequisites(rule: &[u8], directory: &Path) -> Vec<PathBuf> {
    // No path has a NUL, so it can stand for an escaped space.
    let rule =
        rule.replace("\\\n", " ").replace("\\ ", "\0").replace("\\#", "#").replace("$$", "$");
    let words = rule.split(|byte| matches!(byte, b' ' | b'\n')).filter(|word| !word.is_empty());
    words.skip(1).map(|word| directory.join(word.replace("\0", " ").to_path_lossy())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn messages_keep_their_places() {
        let log = "In file included from /p/k.hip:3:\nIn file included from a.h:1:\n\
            b: c.h:7:2: warning: error: not one [-W#warnings]\n    7 | #warning error: not one\n\
            /p/k.hip:9:5: note: see error: this\nclang: fatal error: no input\n1 error generated.\n";
        let found = messages(log, "/p".into(), false);
        assert_eq!((found[0].level, found[0].included_at), (Level::Warning, Some(3)));
        assert_eq!(found[0].place, Some(("/p/b: c.h".into(), 7, 2)));
        assert_eq!((found.len(), &*found[1].text, &found[1].place), (2, "no input", &None));
    }

    #[test]
    fn paths_are_unescaped() {
        let found = prerequisites(b"out: a\\ b.cl \\\n  /usr/$$x\\#.h\n", "/p".as_ref());
        assert_eq!(found, ["/p/a b.cl", "/usr/$x#.h"].map(Path::new));
        let found = headers(b"a \\\\n\\n\\\".h\n/b.h\n", "/p".as_ref());
        assert_eq!(found, ["/p/a \\n\n\".h", "/b.h"].map(Path::new));
    }
}
