//! Moving through tokens.

use smol_str::SmolStr;

use super::{Parser, Result};
use crate::{
    Error,
    lexer::{Kind, Lexer, Token},
    limits,
};

#[cold]
pub(super) fn fail<T>(offset: u32, message: impl Into<String>) -> Result<T> {
    Err(Box::new(Error::new(offset, message)))
}

impl<'a> Parser<'a> {
    #[inline(always)]
    pub(super) fn bump(&mut self) -> Token<'a> {
        let token = self.token;
        self.lexer.read_into(&mut self.token);
        token
    }

    /// The text from the current token on.
    #[inline]
    pub(super) fn rest(&self) -> &'a [u8] {
        &self.lexer.text.as_bytes()[self.token.start as usize..]
    }

    /// Moves past this many bytes of [`Self::rest`], which must not end inside a token.
    #[inline]
    pub(super) fn skip_bytes(&mut self, count: usize) {
        self.lexer.position = self.token.start as usize + count;
        self.bump();
    }

    /// Moves past several tokens at once, if they are spelled just so.
    #[inline(always)]
    pub(super) fn eat_spelling(&mut self, spelling: &str) -> bool {
        debug_assert!(spelling.ends_with(' '), "the last token must not be able to go on");
        let found = self.rest().starts_with(spelling.as_bytes());
        if found {
            self.skip_bytes(spelling.len());
        }
        found
    }

    #[inline(always)]
    pub(super) fn at(&self, punctuation: u8) -> bool {
        matches!(self.token.kind, Kind::Punctuation(byte) if byte == punctuation)
    }

    /// The current token if it is a word, and otherwise nothing.
    #[inline]
    pub(super) fn word(&self) -> &'a str {
        if self.token.kind == Kind::Word { self.token.text } else { "" }
    }

    #[inline(always)]
    pub(super) fn eat(&mut self, punctuation: u8) -> bool {
        let found = self.at(punctuation);
        if found {
            self.bump();
        }
        found
    }

    #[inline(always)]
    pub(super) fn eat_word(&mut self, word: &str) -> bool {
        let found = self.token.is_word(word);
        if found {
            self.bump();
        }
        found
    }

    #[inline]
    pub(super) fn eat_keyword<T>(&mut self, lookup: impl FnOnce(&str) -> Option<T>) -> Option<T> {
        if self.token.kind != Kind::Word {
            return None;
        }
        let found = lookup(self.token.text)?;
        self.bump();
        Some(found)
    }

    /// Takes a comma that leads to another operand, and leaves one that leads to `!name`.
    #[inline]
    pub(super) fn eat_operand_comma(&mut self) -> bool {
        if !self.at(b',') {
            return false;
        }
        let leads_to_metadata = match self.rest() {
            [b',', b' ', b'a'..=b'z', ..] => false,
            [b',', b' ', b'!', b'a'..=b'z', ..] => true,
            _ => self.lexer.clone().next().kind == Kind::Metadata,
        };
        !leads_to_metadata && self.eat(b',')
    }

    #[inline(always)]
    pub(super) fn expect(&mut self, punctuation: u8) -> Result<()> {
        if self.eat(punctuation) { Ok(()) } else { self.expected_quoted(char::from(punctuation)) }
    }

    /// Moves past the current token and this punctuation, which mostly need not be made a token.
    #[inline(always)]
    pub(super) fn bump_and_expect(&mut self, punctuation: u8) -> Result<()> {
        if self.lexer.text.as_bytes()[self.lexer.position..].starts_with(&[b' ', punctuation]) {
            self.lexer.position += 2;
            self.bump();
            return Ok(());
        }
        self.bump();
        self.expect(punctuation)
    }

    #[inline(always)]
    pub(super) fn expect_word(&mut self, word: &str) -> Result<()> {
        if self.eat_word(word) { Ok(()) } else { self.expected_quoted(word) }
    }

    #[inline]
    pub(super) fn expect_kind(&mut self, kind: Kind, what: &str) -> Result<Token<'a>> {
        if self.token.kind == kind { Ok(self.bump()) } else { self.expected(what) }
    }

    pub(super) fn expect_keyword<T>(
        &mut self,
        lookup: impl FnOnce(&str) -> Option<T>,
        what: &str,
    ) -> Result<T> {
        self.eat_keyword(lookup).map_or_else(|| self.expected(what), Ok)
    }

    pub(super) fn expect_end(&mut self) -> Result<()> {
        self.expect_kind(Kind::End, "a new function, variable or other top-level item").map(drop)
    }

    #[cold]
    fn expected_quoted<T>(&self, what: impl std::fmt::Display) -> Result<T> {
        self.expected(&format!("`{what}`"))
    }

    #[cold]
    pub(super) fn expected<T>(&self, what: &str) -> Result<T> {
        let Token { kind, start, .. } = self.token;
        let spelling = &self.lexer.text[start as usize..self.lexer.position];
        let shown = spelling[..spelling.floor_char_boundary(40)].lines().next().unwrap_or_default();
        match kind {
            Kind::End => fail(start, format!("expected {what}, but the definition ends here")),
            Kind::Unterminated => fail(start, "this string or comment is never closed"),
            _ => fail(start, format!("expected {what}, found `{shown}`")),
        }
    }

    #[inline]
    pub(super) fn unsigned<T: TryFrom<u64>>(&mut self) -> Result<T> {
        let number = if self.token.kind == Kind::Number { self.token.number() } else { None };
        let Some(number) = number else { return self.expected("a whole number") };
        let start = self.bump().start;
        T::try_from(number).or_else(|_| fail(start, "this number is too large"))
    }

    pub(super) fn string(&mut self) -> Result<SmolStr> {
        Ok(SmolStr::new(self.expect_kind(Kind::String, "a string")?.name()))
    }

    /// Items with commas between them, up to and including `close`.
    #[inline]
    pub(super) fn list(
        &mut self,
        close: u8,
        mut item: impl FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        if self.eat(close) {
            return Ok(());
        }
        loop {
            item(self)?;
            if !self.eat(b',') {
                return self.expect(close);
            }
        }
    }

    /// Skips from `(` to its partner, and returns the text between them.
    pub(super) fn skip_parentheses(&mut self) -> Result<&'a str> {
        let start = self.token.start;
        if !self.at(b'(') {
            return self.expected_quoted('(');
        }
        let mut open = 0u32;
        loop {
            match self.token.kind {
                Kind::Punctuation(b'(') => open += 1,
                Kind::Punctuation(b')') => open -= 1,
                Kind::End => return fail(start, "this `(` is never closed"),
                _ => {}
            }
            if open > 0 {
                self.lexer.skip_to_bracket();
            }
            let end = self.bump().start;
            if open == 0 {
                return Ok(&self.lexer.text[start as usize + 1..end as usize]);
            }
        }
    }

    /// Every recursion in the parser passes through here.
    pub(super) fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == limits::NESTING {
            return too_deep(self.token.start);
        }
        self.depth += 1;
        let result = parse(self);
        self.depth -= 1;
        result
    }

    /// Parses what follows the `=` of another item. Its errors are placed at `mention`.
    pub(super) fn in_definition<T>(
        &mut self,
        text: &'a str,
        mention: Token<'a>,
        parse: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let outer = (std::mem::replace(&mut self.lexer, Lexer::at(text, 0)), self.token);
        for _ in 0..3 {
            self.bump();
        }
        let result = parse(self);
        (self.lexer, self.token) = outer;
        result.map_err(|mut error| {
            error.offset = mention.start;
            if !error.message.starts_with("in `") {
                let sigil = if mention.kind == Kind::Local { '%' } else { '!' };
                error.message = format!("in `{sigil}{}`: {}", mention.text, error.message);
            }
            error
        })
    }
}

pub(super) fn too_deep<T>(offset: u32) -> Result<T> {
    fail(offset, format!("this is nested more than {} deep", limits::NESTING))
}
