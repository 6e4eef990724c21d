//! What clang says of a part, in the words that it would have used of the source.

use std::{borrow::Cow, fs, path::Path};

use camino::Utf8Path;
use rewave_ir::slice::Origins;
use rewave_tools::Translation;

/// What the front end gave and read. IR does not keep its pragmas about warnings.
#[derive(Clone, Copy)]
pub(crate) struct Front<'a> {
    /// Without its IR.
    pub(crate) translation: &'a Translation,
    /// The source's path, with the editor's text for it.
    pub(crate) unsaved: Option<(&'a Utf8Path, &'a str)>,
}

impl Front<'_> {
    /// From IR clang writes `warning: FILE:LINE:COLUMN: TEXT`, with the part's own number for the
    /// line. `None` if only a run on the source can tell what it would say.
    pub(crate) fn place(self, messages: &str, origins: &Origins) -> Option<String> {
        let mut log = String::new();
        for message in messages.lines().filter(|line| !line.ends_with(" generated.")) {
            if message.contains("<stdin>:") {
                return None;
            }
            let placed = Placed::read(message, origins);
            if let Some(flag) = flag_of(message) {
                if placed.as_ref().is_some_and(|it| self.ignores(flag, it)) {
                    continue;
                }
                if self.translation.dependencies.iter().any(|it| self.text(it).contains(flag)) {
                    return None;
                }
            }
            log += &match placed {
                Some(Placed { level, file, line, column, text }) => {
                    format!("{file}:{line}:{}: {level}: {text}\n", column.max(1))
                }
                None => message.replace("<unknown>:0:0: ", "") + "\n",
            };
        }
        Some(log)
    }

    fn ignores(self, flag: &str, placed: &Placed<'_>) -> bool {
        let file = self.translation.directory.join(placed.file);
        is_ignored(&self.text(file.as_ref()), placed.line, flag)
    }

    fn text(&self, file: &Path) -> Cow<'_, str> {
        match self.unsaved {
            Some((path, text)) if path == file => text.into(),
            // `#line` can name a pipe.
            _ if !file.is_file() => "".into(),
            _ => String::from_utf8_lossy(&fs::read(file).unwrap_or_default()).into_owned().into(),
        }
    }
}

/// `-Wname` of a message that ends in `[-Wname]` or `[-Wname=value]`.
fn flag_of(message: &str) -> Option<&str> {
    let flag = message.strip_suffix(']')?.rsplit_once(" [")?.1.split('=').next()?;
    flag.starts_with("-W").then_some(flag)
}

/// Whether a file's own pragmas turn a warning off at a line, which counts from 1.
fn is_ignored(text: &str, line: u32, flag: &str) -> bool {
    let mut saved = Vec::new();
    let mut is_ignored = false;
    for line in text.lines().take(line as usize) {
        let words = line.trim_start().strip_prefix('#').unwrap_or_default().split_whitespace();
        match Vec::from_iter(words)[..] {
            ["pragma", _, "diagnostic", "push", ..] => saved.push(is_ignored),
            ["pragma", _, "diagnostic", "pop", ..] => is_ignored = saved.pop().unwrap_or_default(),
            ["pragma", _, "diagnostic", action, named, ..] if named.contains(flag) => {
                is_ignored = action == "ignored";
            }
            _ => {}
        }
    }
    is_ignored
}

struct Placed<'a> {
    level: &'a str,
    file: &'a str,
    line: u32,
    column: u32,
    text: &'a str,
}

impl<'a> Placed<'a> {
    fn read(message: &'a str, origins: &Origins) -> Option<Self> {
        let (level, rest) = message.split_once(": ")?;
        rest.match_indices(": ").find_map(|(end, separator)| {
            let (rest_of_place, column) = rest[..end].rsplit_once(':')?;
            let (file, line) = rest_of_place.rsplit_once(':')?;
            let line = origins.line(line.parse().ok().filter(|&line| line > 0)?);
            let text = &rest[end + separator.len()..];
            Some(Placed { level, file, line, column: column.parse().ok()?, text })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn place(source: &str, said: &str) -> Option<String> {
        let dependencies = vec!["/k.hip".into()];
        let translation =
            Translation { directory: "/".into(), dependencies, ..Translation::default() };
        let front = Front { translation: &translation, unsaved: Some(("/k.hip".into(), source)) };
        front.place(said, &Origins::default())
    }

    #[test]
    fn the_place_comes_first() {
        let said = "warning: a: b.hip:3:0: slow: 1:2: x\nwarning: <unknown>:0:0: other\n2 warnings generated.\n";
        assert_eq!(
            place("", said).unwrap(),
            "a: b.hip:3:1: warning: slow: 1:2: x\nwarning: other\n"
        );
    }

    #[test]
    fn a_pragma_turns_a_warning_off_or_leaves_it_to_clang() {
        let place = |pragmas: &[&str]| {
            let lines = pragmas.iter().map(|pragma| format!("#pragma clang diagnostic {pragma}\n"));
            place(&String::from_iter(lines), "warning: k.hip:4:1: x [-Wpass-failed=unroll]")
        };
        let ignored = "ignored \"-Wpass-failed\"";
        assert_eq!(place(&[]).unwrap(), "k.hip:4:1: warning: x [-Wpass-failed=unroll]\n");
        assert_eq!(place(&["push", ignored]).unwrap(), "");
        assert_eq!(place(&["push", ignored, "pop"]), None);
        assert_eq!(place(&["error \"-Wpass-failed\""]), None);
    }
}
