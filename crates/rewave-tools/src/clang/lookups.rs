//! Where clang looked for headers, which it does not tell. A file that appears in such a place may
//! shadow a header, or answer an `#include` or `__has_include` that found nothing.
//!
//! So every name in every file that it read is looked for in every folder that it searches.
//! Conditionals are not followed, since a place too many costs only a needless rebuild.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

use bstr::ByteSlice;
use rustc_hash::FxHashSet;

use super::{front_end::FrontEnd, output};
use crate::footprint::Footprint;

/// All that a run of the front end read or looked for, given its command line, its source, and the
/// list of headers that `-header-include-file` made it write.
pub fn front_end_footprint(
    words: &[String],
    directory: &Path,
    source: &Path,
    header_list: &[u8],
) -> Footprint {
    let mut lookups = Lookups::new(FrontEnd { words, directory });
    let source = directory.join(source);
    lookups.footprint.note_read(&source);
    lookups.add(&source, &text_of(&source), &output::headers(header_list, directory));
    lookups.footprint
}

#[derive(Clone, Default)]
pub(super) struct Lookups {
    pub(super) footprint: Footprint,
    /// Those that exist, without links.
    search_folders: BTreeSet<PathBuf>,
    /// The names that have been looked for in all of those.
    searched: FxHashSet<PathBuf>,
    scanned: FxHashSet<PathBuf>,
    /// The folders of the files in which a macro gives a header's name.
    computing_folders: BTreeSet<PathBuf>,
    /// What such a macro may come to.
    guesses: FxHashSet<PathBuf>,
    /// The folders of all files.
    folders: BTreeSet<PathBuf>,
    /// The quoted names in macros, which are looked for beside the file that expands them.
    expanded_names: BTreeSet<PathBuf>,
}

impl Lookups {
    pub(super) fn new(front_end: FrontEnd<'_>) -> Lookups {
        let mut lookups = Lookups::default();
        let folders = front_end.search_folders().filter_map(|it| lookups.footprint.resolve(&it));
        lookups.search_folders = folders.collect();
        lookups.scan(front_end.directory, front_end.directives().as_bytes());
        lookups
    }

    /// Takes a source, and the headers that clang read for it.
    pub(super) fn add(&mut self, source: &Path, text: &[u8], headers: &[PathBuf]) {
        self.scan(source.parent().unwrap_or(source), text);
        for header in headers {
            if self.scanned.insert(header.clone()) {
                self.footprint.note_read(header);
                self.scan(header.parent().unwrap_or(header), &text_of(header));
            }
        }
        for folder in &self.folders {
            for name in &self.expanded_names {
                self.footprint.resolve_in(folder, name);
            }
        }
        if self.computing_folders.is_empty() {
            return;
        }
        let folders: Vec<_> = self.search_folders.union(&self.computing_folders).collect();
        // A name that was pasted together shows only in the header that it led to.
        for header in headers {
            let real = self.footprint.resolve(header).unwrap_or_default();
            let names = folders.iter().filter_map(|folder| real.strip_prefix(folder).ok());
            self.guesses.extend(names.map(PathBuf::from));
        }
        for folder in folders {
            for name in &self.guesses {
                self.footprint.resolve_in(folder, name);
            }
        }
    }

    fn scan(&mut self, folder: &Path, text: &[u8]) {
        let Some(folder) = self.footprint.resolve(folder) else { return };
        let found = Mentions::of(text);
        for (name, is_quoted) in found.names {
            if is_quoted {
                self.footprint.resolve_in(&folder, &name);
            }
            if !self.searched.contains(&name) {
                for searched in &self.search_folders {
                    self.footprint.resolve_in(searched, &name);
                }
                self.searched.insert(name);
            }
        }
        for name in &found.tested_names {
            self.footprint.resolve_in(&folder, name);
        }
        self.expanded_names.extend(found.expanded_names);
        self.folders.insert(folder.clone());
        if found.computes_name {
            self.computing_folders.insert(folder);
        }
        self.guesses.extend(found.guesses);
    }
}

/// Nothing for a pipe or a device, which could block.
pub(super) fn text_of(header: &Path) -> Vec<u8> {
    if header.is_file() { fs::read(header).unwrap_or_default() } else { Vec::new() }
}

/// What one file's directives say.
#[derive(Default)]
struct Mentions {
    /// Each header's name, and whether it is in quotes, and so looked for beside the file too.
    names: Vec<(PathBuf, bool)>,
    computes_name: bool,
    guesses: Vec<PathBuf>,
    /// The quoted names that its macros ask about.
    expanded_names: Vec<PathBuf>,
    /// What stands in quotes in its conditions, where a macro may ask about it.
    tested_names: Vec<PathBuf>,
}

impl Mentions {
    fn of(text: &[u8]) -> Mentions {
        let mut found = Mentions::default();
        let mut lines = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text).lines();
        while let Some(line) = lines.next() {
            let Some((before, directive)) = line.split_once_str("#") else { continue };
            if !matches!(before.trim_ascii_end(), [] | [.., b'*', b'/']) {
                continue;
            }
            let mut directive = directive.to_vec();
            while directive.pop_if(|last| *last == b'\\').is_some() {
                directive.extend(lines.next().unwrap_or_default());
            }
            // A comment carries a directive on to the line that ends it. What looks like its start
            // may be in a string, so those lines are also read for themselves.
            let mut following = lines.clone();
            while ends_in_comment(&directive)
                && let Some(next) = following.next()
            {
                directive.extend(next.find("*/").map_or(&[][..], |end| &next[end..]));
                while directive.pop_if(|last| *last == b'\\').is_some() {
                    directive.extend(following.next().unwrap_or_default());
                }
            }
            found.read_directive(without_blanks(&directive));
        }
        found
    }

    fn read_directive(&mut self, directive: &[u8]) {
        let (keyword, rest) = split_word(directive);
        match keyword {
            b"include" | b"include_next" | b"import" | b"embed" => self.read_name(rest),
            b"if" | b"elif" | b"define" => {
                for start in rest.find_iter("__has_") {
                    let (operator, after) = split_word(&rest[start..]);
                    let is_defined = keyword == b"define" && start == 0;
                    if !matches!(
                        operator,
                        b"__has_include" | b"__has_include_next" | b"__has_embed"
                    ) || is_defined
                    {
                        continue;
                    }
                    match after.strip_prefix(b"(") {
                        Some(operand) => self.read_name(without_blanks(operand)),
                        // Another name for the operator, whose uses cannot be told from other macros'.
                        None => self.computes_name |= keyword == b"define",
                    }
                }
                let quoted =
                    rest.split_str("\"").skip(1).step_by(2).map(|it| it.to_path_lossy().into());
                if keyword != b"define" {
                    self.tested_names.extend(quoted);
                } else if rest.contains_str("__has_") {
                    self.expanded_names.extend(quoted);
                }
                self.guess_names(rest);
            }
            _ => {}
        }
    }

    fn read_name(&mut self, text: &[u8]) {
        match enclosed(text) {
            Some(name) => self.names.push((name.to_path_lossy().into(), text[0] == b'"')),
            None => self.computes_name = true,
        }
    }

    /// Anything in quotes or angle brackets, and any word with an ending, which `#` can quote.
    fn guess_names(&mut self, text: &[u8]) {
        let starts = (0..text.len()).filter(|&start| matches!(text[start], b'"' | b'<'));
        let enclosed = starts.filter_map(|start| enclosed(&text[start..]));
        let words = text.split(|byte| !byte.is_ascii_alphanumeric() && !b"_./+-".contains(byte));
        let has_ending = |word: &&[u8]| word.contains(&b'.') && !word[0].is_ascii_digit();
        let names = enclosed.chain(words.filter(has_ending));
        self.guesses.extend(names.map(|name| name.to_path_lossy().into()));
    }
}

fn ends_in_comment(text: &[u8]) -> bool {
    text.rsplit_once_str("/*").is_some_and(|(_, comment)| !comment.contains_str("*/"))
}

/// The name in `"name"` or `<name>` at the start.
fn enclosed(text: &[u8]) -> Option<&[u8]> {
    let close = match text.first()? {
        b'"' => "\"",
        b'<' => ">",
        _ => return None,
    };
    Some(text[1..].split_once_str(close)?.0)
}

/// The identifier at the start, and what follows it.
fn split_word(text: &[u8]) -> (&[u8], &[u8]) {
    let length = text.iter().take_while(|it| it.is_ascii_alphanumeric() || **it == b'_').count();
    (&text[..length], without_blanks(&text[length..]))
}

/// Without the spaces and comments at its start.
fn without_blanks(mut text: &[u8]) -> &[u8] {
    while let Some(comment) = text.trim_ascii_start().strip_prefix(b"/*") {
        text = comment.split_once_str("*/").map_or(&[], |(_, rest)| rest);
    }
    text.trim_ascii_start()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_found_however_they_are_written() {
        let text = "\u{feff}#include \"a b.h\"\r\n  # /* */ include_next<c/d.h> // #include <no>\n\
            /* */ #if defined(__has_include) && \\\r\n __has_include ( \"e.h\" )\n\
            #define __has_include(x) 0\nputs(\"#include <no>\");\n#embed \"f.bin\"";
        let found = Mentions::of(text.as_bytes());
        let expected = [("a b.h", true), ("c/d.h", false), ("e.h", true), ("f.bin", true)];
        assert_eq!(found.names, expected.map(|(name, is_quoted)| (name.into(), is_quoted)));
        assert!(!found.computes_name);
    }

    #[test]
    fn a_header_is_awaited_beside_the_file_that_asks_for_it() {
        for (header, source) in [
            ("#define HAVE __has_include(\"local.h\")", "#if HAVE"),
            ("#define HAS __has_include", "#if HAS(\"local.h\")"),
            ("", "#if 1 /* a\n b */ && __has_include(\"local.h\")"),
        ] {
            let folder = tempfile::tempdir().unwrap();
            let root = folder.path();
            fs::create_dir(root.join("inc")).unwrap();
            fs::create_dir(root.join("src")).unwrap();
            fs::write(root.join("inc/cfg.h"), header).unwrap();
            fs::write(root.join("src/a.hip"), source).unwrap();
            let footprint = front_end_footprint(&[], root, "src/a.hip".as_ref(), b"inc/cfg.h\n");
            assert!(footprint.is_current());
            fs::write(root.join("src/local.h"), "").unwrap();
            assert!(!footprint.is_current(), "{source}");
        }
    }

    #[test]
    fn a_name_that_a_macro_gives_is_guessed() {
        for text in [
            "#define NAME \"sub/n.h\"\n#include NAME",
            "#define HAS(x) __has_include(x)\n#if HAS(<sub/n.h>)",
            "#define QUOTE(x) #x\n#if __has_include(QUOTE(sub/n.h))",
        ] {
            let found = Mentions::of(text.as_bytes());
            assert!(found.computes_name && found.guesses.contains(&"sub/n.h".into()), "{text}");
        }
    }
}
