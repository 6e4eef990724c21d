//! What clang says of a part, in the words that it would have used of the source.

use std::fs;

use camino::Utf8Path;
use rewave_ir::slice::Origins;

/// The warning of a loop that could not be unrolled, which sources often turn off with a pragma.
const FAILED_PASS: &str = "-Wpass-failed";

/// From IR clang writes `warning: FILE:LINE:COLUMN: TEXT`, with the part's own number for the line.
pub(crate) fn placed(messages: &str, origins: &Origins, directory: &Utf8Path) -> String {
    let mut log = String::new();
    for message in messages.lines().filter(|line| !line.ends_with(" generated.")) {
        match Placed::read(message) {
            Some(placed) if placed.is_turned_off(directory) => continue,
            Some(Placed { level, file, line, column, text }) => {
                log += &format!("{file}:{}:{}: {level}: {text}", origins.line(line), column.max(1));
            }
            None => log += &message.replace("<unknown>:0:0: ", ""),
        }
        log.push('\n');
    }
    log
}

struct Placed<'a> {
    level: &'a str,
    file: &'a str,
    line: u32,
    column: u32,
    text: &'a str,
}

impl<'a> Placed<'a> {
    fn read(message: &'a str) -> Option<Self> {
        let (level, rest) = message.split_once(": ")?;
        rest.match_indices(": ").find_map(|(end, separator)| {
            let (rest_of_place, column) = rest[..end].rsplit_once(':')?;
            let (file, line) = rest_of_place.rsplit_once(':')?;
            let line = line.parse().ok().filter(|&line| line > 0)?;
            let text = &rest[end + separator.len()..];
            Some(Placed { level, file, line, column: column.parse().ok()?, text })
        })
    }

    /// IR does not keep such pragmas, so one counts for the whole of its file.
    fn is_turned_off(&self, directory: &Utf8Path) -> bool {
        let file = directory.join(self.file);
        let has_pragma = |bytes: Vec<u8>| String::from_utf8_lossy(&bytes).contains(FAILED_PASS);
        self.text.contains(FAILED_PASS) && file.is_file() && fs::read(file).is_ok_and(has_pragma)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_place_comes_first() {
        let said = "warning: a: b.hip:3:0: too slow: 1:2: x\nwarning: <unknown>:0:0: other\n2 warnings generated.\n";
        let log = placed(said, &Origins::default(), "/".into());
        assert_eq!(log, "a: b.hip:3:1: warning: too slow: 1:2: x\nwarning: other\n");
    }
}
