//! A module's text, and positions in it.

use std::{
    borrow::Cow,
    fmt,
    ops::{Deref, Range},
    sync::{Arc, OnceLock},
};

use ropey::{
    Rope,
    str_utils::{byte_to_line_idx, line_to_byte_idx},
};

use crate::model::{BadRange, Location};

/// A replacement longer than this is cheaper to index afresh, if it is ever needed.
const LARGE_EDIT: usize = 1 << 20;
/// In characters. A string may be a whole variable's data.
const LONGEST_WORD: usize = 1 << 10;

/// Text that can be edited and searched by line in logarithmic time.
///
/// It also dereferences to one `str`, which after an edit by range takes a copy of the whole.
#[derive(Clone, Default)]
pub struct Text {
    /// At least one form is there, unless the text is empty. The other is made when it is asked for.
    flat: OnceLock<Arc<String>>,
    rope: OnceLock<Rope>,
}

/// What the columns of a [`Position`] count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Encoding {
    /// Bytes.
    Utf8,
    /// UTF-16 code units.
    Utf16,
    /// Characters.
    Utf32,
}

/// A place as editors name it. Lines end with LF, CRLF or CR.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    /// From 0.
    pub line: usize,
    /// From 0.
    pub column: usize,
}

impl From<String> for Text {
    fn from(text: String) -> Self {
        Self { flat: Arc::new(text).into(), rope: OnceLock::new() }
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        self.shared()
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}

impl Text {
    pub(crate) fn shared(&self) -> &Arc<String> {
        self.flat.get_or_init(|| self.rope.get().map(String::from).unwrap_or_default().into())
    }

    fn rope(&self) -> &Rope {
        self.rope.get_or_init(|| Rope::from_str(self.flat.get().map_or("", |flat| flat)))
    }

    /// In bytes.
    pub fn len(&self) -> usize {
        self.flat.get().map_or_else(|| self.rope().len_bytes(), |flat| flat.len())
    }

    /// Whether it has no characters.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// A range of bytes, unless it is a [`BadRange`].
    pub fn slice(&self, range: Range<usize>) -> Option<Cow<'_, str>> {
        match self.flat.get() {
            Some(flat) => flat.get(range).map(Cow::from),
            None => self.rope().get_byte_slice(range).map(Cow::from),
        }
    }

    /// The bytes of a line, counted from 0, without its ending. Past the last, the empty end.
    pub fn line_range(&self, line: usize) -> Range<usize> {
        let Some(text) = self.rope().get_line(line) else { return self.len()..self.len() };
        let ending = text.bytes_at(text.len_bytes()).reversed();
        let ending = ending.take_while(|byte| matches!(byte, b'\n' | b'\r')).count();
        let start = self.rope().line_to_byte(line);
        start..start + text.len_bytes() - ending
    }

    /// The offset of a position. One past the end of its line stands for that end.
    pub fn offset(&self, position: Position, encoding: Encoding) -> usize {
        let range = self.line_range(position.line);
        let (line, column) = (self.rope().byte_slice(range.clone()), position.column);
        let characters = match encoding {
            Encoding::Utf8 => line.byte_to_char(column.min(line.len_bytes())),
            Encoding::Utf16 => line.utf16_cu_to_char(column.min(line.len_utf16_cu())),
            Encoding::Utf32 => column.min(line.len_chars()),
        };
        range.start + line.char_to_byte(characters)
    }

    /// The position of the character that holds an offset, or else of the end.
    pub fn position(&self, offset: usize, encoding: Encoding) -> Position {
        let rope = self.rope();
        let (chunk, chunk_start, _, first_line) = rope.chunk_at_byte(offset.min(rope.len_bytes()));
        let end = chunk.floor_char_boundary(offset - chunk_start);
        let breaks = byte_to_line_idx(chunk, end);
        let line = first_line + breaks;
        // Most lines start in the same chunk, which spares two more searches of the rope.
        let before = match breaks {
            0 => rope.byte_slice(rope.line_to_byte(line)..chunk_start + end),
            _ => chunk[line_to_byte_idx(chunk, breaks)..end].into(),
        };
        let column = match encoding {
            Encoding::Utf8 => before.len_bytes(),
            Encoding::Utf16 => before.len_utf16_cu(),
            Encoding::Utf32 => before.len_chars(),
        };
        Position { line, column }
    }

    /// Replaces a range of bytes.
    pub fn edit(&mut self, range: Range<usize>, new: &str) -> Result<(), BadRange> {
        self.check(&range)?;
        self.rope();
        self.edit_rope(range, new);
        self.flat.take();
        Ok(())
    }

    pub(crate) fn check(&self, range: &Range<usize>) -> Result<(), BadRange> {
        self.slice(range.clone()).map(drop).ok_or_else(|| BadRange(range.clone()))
    }

    fn edit_rope(&mut self, range: Range<usize>, new: &str) {
        if let Some(rope) = self.rope.get_mut() {
            let start = rope.byte_to_char(range.start);
            rope.remove(start..rope.byte_to_char(range.end));
            rope.insert(start, new);
        }
    }

    /// Takes a text whose first `prefix` and last `suffix` bytes are those of this one.
    pub(crate) fn set(&mut self, text: String, prefix: usize, suffix: usize) {
        let (start, end) =
            (text.floor_char_boundary(prefix), text.ceil_char_boundary(text.len() - suffix));
        if end - start > LARGE_EDIT {
            self.rope.take();
        }
        self.edit_rope(start..self.len() - (text.len() - end), &text[start..end]);
        self.flat = Arc::new(text).into();
    }

    /// The bytes of the word that starts at an offset: a name, a keyword, a number or a string.
    /// It has at least one character, unless the line ends there.
    pub fn word_at(&self, offset: usize) -> Range<usize> {
        let rope = self.rope();
        let first = rope.byte_to_char(offset.min(rope.len_bytes()));
        let mut end = offset;
        let mut is_quoted = false;
        for character in rope.chars_at(first).take(LONGEST_WORD) {
            let is_separator = character.is_whitespace() || ",;()[]".contains(character);
            if matches!(character, '\n' | '\r') || (is_separator && !is_quoted && end > offset) {
                break;
            }
            is_quoted ^= character == '"';
            end += character.len_utf8();
        }
        offset..end
    }

    /// An offset with its line and column, as diagnostics count them.
    pub fn locate(&self, offset: usize) -> Location {
        let Position { line, column } = self.position(offset, Encoding::Utf32);
        let has_mark = line == 0 && column > 0 && self.rope().char(0) == '\u{feff}';
        Location { offset, line: line + 1, column: column + 1 - usize::from(has_mark) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_follow_the_encoding() {
        let text = Text::from("a\r\n\u{e9}\u{1f600}x\rz".to_owned());
        for (encoding, column) in [(Encoding::Utf8, 6), (Encoding::Utf16, 3), (Encoding::Utf32, 2)]
        {
            assert_eq!(text.position(9, encoding), Position { line: 1, column });
            assert_eq!(text.offset(Position { line: 1, column }, encoding), 9);
            assert_eq!(text.offset(Position { line: 0, column: 9 }, encoding), 1);
            assert_eq!(text.offset(Position { line: 2, column: 0 }, encoding), 11);
            assert_eq!(text.offset(Position { line: 7, column: 0 }, encoding), 12);
        }
    }

    #[test]
    fn positions_hold_throughout_a_long_text() {
        let lines = Vec::from_iter([0, 3, 700, 40, 1, 0, 1500, 9].map(|it| "\u{e9}".repeat(it)));
        let (text, mut start) = (Text::from(lines.join("\r\n")), 0);
        for (line, content) in lines.iter().enumerate() {
            for offset in 0..=content.len() {
                let expected = Position { line, column: offset / 2 };
                assert_eq!(text.position(start + offset, Encoding::Utf16), expected);
            }
            start += content.len() + 2;
        }
        assert_eq!(text.position(usize::MAX, Encoding::Utf8), Position { line: 7, column: 18 });
    }

    #[test]
    fn a_word_ends_at_a_separator_outside_quotes() {
        let text = Text::from("call @\"a b\"(i32 %\u{e9}, \"open\r\n".to_owned());
        let word = |offset| &text[text.word_at(offset)];
        assert_eq!(
            [0, 5, 16, 21, 26, 28].map(word),
            ["call", "@\"a b\"", "%\u{e9}", "\"open", "", ""]
        );
    }

    #[test]
    fn a_bad_range_changes_nothing() {
        let mut text = Text::from("\u{e9}x".to_owned());
        text.edit(2..3, "yz").unwrap();
        for (start, end) in [(1, 2), (3, 2), (4, 5)] {
            assert_eq!(text.edit(start..end, "!"), Err(BadRange(start..end)));
        }
        assert_eq!(&*text, "\u{e9}yz");
    }
}
