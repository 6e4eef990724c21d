//! Tokens. The lexer allocates nothing and leaves keywords for the parser to tell apart.

use std::borrow::Cow;

use memchr::memchr2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Word,
    /// `name:`
    Label,
    /// `%name`
    Local,
    /// `@name`
    Global,
    /// `$name`
    Comdat,
    /// `!name`, `!7` or `!"text"`
    Metadata,
    /// `#7` or `#dbg_value`
    Hash,
    /// `^7`
    Summary,
    Number,
    String,
    Punctuation(u8),
    /// A string or comment that never ends.
    Unterminated,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token<'a> {
    pub(crate) kind: Kind,
    pub(crate) start: u32,
    /// Without the sigil or colon, but with any quotes.
    pub(crate) text: &'a str,
}

#[derive(Clone)]
pub(crate) struct Lexer<'a> {
    pub(crate) text: &'a str,
    /// The end of the last token.
    pub(crate) position: usize,
}

static IS_NAME_BYTE: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0u8;
    while byte < 128 {
        table[byte as usize] =
            byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'$' | b'.' | b'_');
        byte += 1;
    }
    table
};

/// The longest token that is read without looking for the end of the text.
const SHORT: usize = 40;

#[derive(Clone, Copy)]
struct Start {
    kind: Kind,
    /// How many bytes its text leaves out.
    sigil: u8,
    has_name: bool,
}

/// The tokens that their first byte tells apart.
static COMMON_STARTS: [Option<Start>; 256] = {
    const fn named(kind: Kind, sigil: u8) -> Option<Start> {
        Some(Start { kind, sigil, has_name: true })
    }
    let mut table = [None; 256];
    let mut byte = 0u8;
    while byte < 128 {
        table[byte as usize] = match byte {
            b'a'..=b'z' => named(Kind::Word, 0),
            b'0'..=b'9' | b'-' => named(Kind::Number, 0),
            b'%' => named(Kind::Local, 1),
            b'@' => named(Kind::Global, 1),
            b'!' => named(Kind::Metadata, 1),
            b'#' => named(Kind::Hash, 1),
            b'=' | b'(' | b')' | b'[' | b']' | b'<' | b'>' | b'{' | b'}' => {
                Some(Start { kind: Kind::Punctuation(byte), sigil: 0, has_name: false })
            }
            _ => None,
        };
        byte += 1;
    }
    table
};

pub(crate) fn is_name_byte(byte: u8) -> bool {
    IS_NAME_BYTE[usize::from(byte)]
}

impl<'a> Lexer<'a> {
    pub(crate) fn at(text: &'a str, position: usize) -> Self {
        Self { text, position }
    }

    #[inline]
    pub(crate) fn next(&mut self) -> Token<'a> {
        let mut token = Token { kind: Kind::End, start: 0, text: "" };
        self.read_into(&mut token);
        token
    }

    /// Spares the parser a copy of each token, which would stall on the stores just before it.
    pub(crate) fn read_into(&mut self, token: &mut Token<'a>) {
        match self.common_token() {
            Some(common) => *token = common,
            None => self.read_any_into(token),
        }
    }

    /// Passes over what is left of the line up to a round bracket, a string or a comment. Debug
    /// information is mostly such text.
    pub(crate) fn skip_to_bracket(&mut self) {
        let stops = |byte, _| {
            (byte == b'(')
                | (byte == b')')
                | (byte == b'\n')
                | (byte == b'\r')
                | may_hide_tokens(byte)
        };
        let stop = scan(self.text.as_bytes(), self.position, stops).unwrap_or(self.text.len());
        self.position += self.text.as_bytes()[self.position..stop].trim_ascii_end().len();
    }

    /// A short word, number or name, or punctuation, after the spacing that LLVM prints.
    #[inline(always)]
    fn common_token(&mut self) -> Option<Token<'a>> {
        let window: &[u8; 3 + SHORT + 1] =
            self.text.as_bytes().get(self.position..)?.first_chunk()?;
        if window[0] == b',' {
            self.position += 1;
            let start = self.position as u32 - 1;
            return Some(Token { kind: Kind::Punctuation(b','), start, text: "," });
        }
        let gap = match window {
            [b'\n', b' ', b' ', ..] => 3,
            [first, ..] => usize::from(*first == b' '),
        };
        let start = self.position + gap;
        let window = &window[gap..][..=SHORT];
        let Start { kind, sigil, has_name } = COMMON_STARTS[usize::from(window[0])]?;
        let sigil = usize::from(sigil);
        let mut len = 1;
        if has_name {
            len += window[1..].iter().position(|&byte| !is_name_byte(byte))?;
            if len == sigil || matches!(window[len], b':' | b'+') {
                return None;
            }
        }
        let text = self.text.get(start + sigil..start + len)?;
        self.position = start + len;
        Some(Token { kind, start: start as u32, text })
    }

    #[inline(never)]
    fn read_any_into(&mut self, token: &mut Token<'a>) {
        *token = self.any_token();
    }

    #[inline(always)]
    fn any_token(&mut self) -> Token<'a> {
        let bytes = self.text.as_bytes();
        let mut start = self.position;
        loop {
            let Some(&byte) = bytes.get(start) else {
                return self.token(Kind::End, start, start, start);
            };
            let sigil = match byte {
                b' ' | b'\n' | b'\t' | b'\r' | 0x0c => {
                    start += 1;
                    continue;
                }
                b';' => {
                    start = line_end(bytes, start);
                    continue;
                }
                b'/' if bytes.get(start + 1) == Some(&b'*') => {
                    match closing(bytes, start + 2, b"*/") {
                        Ok(end) => {
                            start = end;
                            continue;
                        }
                        Err(end) => return self.token(Kind::Unterminated, start, start, end),
                    }
                }
                b'%' => Kind::Local,
                b'@' => Kind::Global,
                b'!' => Kind::Metadata,
                b'#' => Kind::Hash,
                b'^' => Kind::Summary,
                b'$' if bytes.get(name_end(bytes, start)) != Some(&b':') => Kind::Comdat,
                b'"' => {
                    return match closing(bytes, start + 1, b"\"") {
                        Ok(end) => self.label_or(Kind::String, start, end),
                        Err(end) => self.token(Kind::Unterminated, start, start, end),
                    };
                }
                b'0'..=b'9' | b'-' | b'+' => {
                    let mut end = name_end(bytes, start + 1);
                    if bytes.get(end) == Some(&b'+') && matches!(bytes[end - 1] | 0x20, b'e' | b'p')
                    {
                        end = name_end(bytes, end + 1);
                    }
                    return self.label_or(Kind::Number, start, end);
                }
                _ if is_name_byte(byte) => {
                    return self.label_or(Kind::Word, start, name_end(bytes, start + 1));
                }
                _ => {
                    let end = self.text.ceil_char_boundary(start + 1);
                    return self.token(Kind::Punctuation(byte), start, start, end);
                }
            };
            return match name_end(bytes, start + 1) {
                end if end > start + 1 => self.token(sigil, start, start + 1, end),
                end if bytes.get(end) == Some(&b'"') => match closing(bytes, end + 1, b"\"") {
                    Ok(end) => self.token(sigil, start, start + 1, end),
                    Err(end) => self.token(Kind::Unterminated, start, start, end),
                },
                end => self.token(Kind::Punctuation(byte), start, start, end),
            };
        }
    }

    #[inline(always)]
    fn token(&mut self, kind: Kind, start: usize, text_start: usize, end: usize) -> Token<'a> {
        self.position = end;
        Token { kind, start: start as u32, text: &self.text[text_start..end] }
    }

    #[inline(always)]
    fn label_or(&mut self, kind: Kind, start: usize, end: usize) -> Token<'a> {
        let mut token = self.token(kind, start, start, end);
        if self.text.as_bytes().get(end) == Some(&b':') {
            token.kind = Kind::Label;
            self.position += 1;
        }
        token
    }
}

#[inline(always)]
fn name_end(bytes: &[u8], mut position: usize) -> usize {
    while position < bytes.len() && is_name_byte(bytes[position]) {
        position += 1;
    }
    position
}

/// The next byte that passes the test, which also sees the byte after it, or 0 at the end.
#[inline(always)]
pub(crate) fn scan(
    bytes: &[u8],
    mut position: usize,
    stops: impl Fn(u8, u8) -> bool,
) -> Option<usize> {
    const STEP: usize = 16;
    // Without an early exit, and with a test that has none, a step is a few vector instructions.
    while let Some(window) = bytes[position..].first_chunk::<{ STEP + 1 }>()
        && (0..STEP).fold(0, |any, at| any | u8::from(stops(window[at], window[at + 1]))) == 0
    {
        position += STEP;
    }
    (position..bytes.len()).find(|&at| stops(bytes[at], bytes.get(at + 1).copied().unwrap_or(0)))
}

/// Whether a string or a comment may start with this byte.
#[inline(always)]
pub(crate) fn may_hide_tokens(byte: u8) -> bool {
    (byte == b'"') | (byte == b';') | (byte == b'/')
}

pub(crate) fn line_end(bytes: &[u8], position: usize) -> usize {
    memchr2(b'\n', b'\r', &bytes[position..]).map_or(bytes.len(), |length| position + length)
}

/// Where a string or block comment ends, just past `delimiter`. One that is left open is cut off
/// at the next line that starts an item with a keyword, so that it spoils nothing beyond.
pub(crate) fn closing(bytes: &[u8], mut position: usize, delimiter: &[u8]) -> Result<usize, usize> {
    while let Some(length) = memchr2(delimiter[0], b'\n', &bytes[position..]) {
        position += length;
        let rest = &bytes[position..];
        if rest.starts_with(delimiter) {
            return Ok(position + delimiter.len());
        }
        let starts = |keyword: &str| rest.starts_with(keyword.as_bytes());
        if starts("\ndefine ") || starts("\ndeclare ") || starts("\nattributes ") {
            return Err(position);
        }
        position += 1;
    }
    Err(bytes.len())
}

impl<'a> Token<'a> {
    #[inline(always)]
    pub(crate) fn is_word(&self, word: &str) -> bool {
        matches!(self.kind, Kind::Word) && self.text == word
    }

    /// The value of a token that is all digits, such as `%7`.
    #[inline]
    pub(crate) fn number(&self) -> Option<u64> {
        const NEVER_OVERFLOWS: usize = u64::MAX.ilog10() as usize;
        if !(1..=NEVER_OVERFLOWS).contains(&self.text.len()) {
            // Rust would take a sign.
            return if self.text.starts_with('+') { None } else { self.text.parse().ok() };
        }
        self.text.bytes().try_fold(0u64, |value, byte| {
            let digit = byte.wrapping_sub(b'0');
            (digit < 10).then(|| 10 * value + u64::from(digit))
        })
    }

    pub(crate) fn is_quoted(&self) -> bool {
        self.text.starts_with('"')
    }

    /// The bytes that a name or string stands for.
    pub(crate) fn bytes(&self) -> Cow<'a, [u8]> {
        let Some(mut rest) = self.text.strip_prefix('"').and_then(|text| text.strip_suffix('"'))
        else {
            return self.text.as_bytes().into();
        };
        if !rest.contains('\\') {
            return rest.as_bytes().into();
        }
        let mut bytes = Vec::with_capacity(rest.len());
        while let Some((plain, escaped)) = rest.split_once('\\') {
            bytes.extend_from_slice(plain.as_bytes());
            let digits = escaped.get(..2).filter(|digits| !digits.starts_with('+'));
            let code = digits.and_then(|digits| u8::from_str_radix(digits, 16).ok());
            bytes.push(code.unwrap_or(b'\\'));
            rest = match code {
                Some(_) => &escaped[2..],
                None => escaped.strip_prefix('\\').unwrap_or(escaped),
            };
        }
        bytes.extend_from_slice(rest.as_bytes());
        bytes.into()
    }

    /// [`Self::bytes`] as text.
    pub(crate) fn name(&self) -> Cow<'a, str> {
        if !self.is_quoted() {
            return self.text.into();
        }
        match self.bytes() {
            Cow::Borrowed(bytes) => String::from_utf8_lossy(bytes),
            Cow::Owned(bytes) => String::from_utf8_lossy(&bytes).into_owned().into(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_short_way_reads_what_the_general_one_does() {
        let pieces: Vec<_> =
            " | |\n  |\r\n|\t|a|i32|7|-|1.5e|+|:|%|@|!|#|$|\"|,|<|;|/|*|\u{e9}|abcdefghijkl"
                .split('|')
                .collect();
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let text: String = (0..60).map(|_| pieces[random.usize(..pieces.len())]).collect();
            let mut quick = Lexer::at(&text, 0);
            let mut general = Lexer::at(&text, 0);
            while general.position < text.len() {
                let [a, b] =
                    [quick.next(), general.any_token()].map(|it| (it.kind, it.start, it.text));
                assert_eq!((a, quick.position), (b, general.position), "{text:?}");
            }
        }
    }
}
