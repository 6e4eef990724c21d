//! Reads expressions from their text.

use rewave_object::image::relocation;

use crate::{
    Assembler, Result,
    expression::{Expression, Step, Value},
    text,
};

const MOST_DEPTH: u32 = 200;

/// Longer spellings come first. As in GNU as, `|` binds more tightly than `+`.
const OPERATORS: [(&str, u8); 19] = [
    ("||", 1),
    ("&&", 2),
    ("==", 3),
    ("!=", 3),
    ("<>", 3),
    ("<=", 3),
    (">=", 3),
    ("<<", 6),
    (">>", 6),
    ("<", 3),
    (">", 3),
    ("+", 4),
    ("-", 4),
    ("|", 5),
    ("^", 5),
    ("&", 5),
    ("*", 6),
    ("/", 6),
    ("%", 6),
];

const FUNCTIONS: &[&str] =
    &["max", "min", "instprefsize", "or", "alignto", "totalnumvgprs", "extrasgprs", "occupancy"];

const SUFFIXES: [(&str, u32); 10] = [
    ("@rel32@lo", relocation::REL32_LO),
    ("@rel32@hi", relocation::REL32_HI),
    ("@rel32", relocation::REL32),
    ("@rel64", relocation::REL64),
    ("@gotpcrel32@lo", relocation::GOT32_LO),
    ("@gotpcrel32@hi", relocation::GOT32_HI),
    ("@gotpcrel", relocation::GOT32),
    ("@abs32@lo", relocation::ABS32_LO),
    ("@abs32@hi", relocation::ABS32_HI),
    ("@abs64", relocation::ABS64),
];

impl Assembler<'_> {
    /// An expression that is all of `text`.
    pub(crate) fn expression(&mut self, text: &str) -> Result<Expression> {
        match self.leading_expression(text)? {
            (expression, rest) if rest.trim().is_empty() => Ok(expression),
            (_, rest) => Err(text::expected("the end of the expression", rest)),
        }
    }

    pub(crate) fn leading_expression<'t>(
        &mut self,
        text: &'t str,
    ) -> Result<(Expression, &'t str)> {
        let mut steps = Vec::new();
        let rest = self.operation(text, 0, 0, &mut steps)?;
        Ok((Expression(steps), rest))
    }

    /// A value that must be known here.
    pub(crate) fn constant(&mut self, text: &str) -> Result<i64> {
        let expression = self.expression(text)?;
        self.symbols.number(self.evaluate(&expression)?)
    }

    pub(crate) fn count(&mut self, text: &str) -> Result<u64> {
        let count = self.constant(text)?;
        count.try_into().map_err(|_| format!("{count} is negative"))
    }

    pub(crate) fn evaluate(&self, expression: &Expression) -> Result<Value> {
        expression.evaluate(&self.symbols, self.image.target)
    }

    /// Reads operators that bind more tightly than `above`.
    fn operation<'t>(
        &mut self,
        text: &'t str,
        above: u8,
        depth: u32,
        steps: &mut Vec<Step>,
    ) -> Result<&'t str> {
        let mut rest = self.operand(text.trim_start(), depth, steps)?;
        loop {
            let next = rest.trim_start();
            match OPERATORS.iter().find(|(operator, _)| next.starts_with(operator)) {
                Some(&(operator, level)) if level > above => {
                    rest = self.operation(&next[operator.len()..], level, depth, steps)?;
                    steps.push(Step::Binary(operator));
                }
                _ => return Ok(rest),
            }
        }
    }

    fn operand<'t>(&mut self, text: &'t str, depth: u32, steps: &mut Vec<Step>) -> Result<&'t str> {
        if depth > MOST_DEPTH {
            return Err(format!("this expression nests more than {MOST_DEPTH} deep"));
        }
        let close = |rest: &'t str| {
            rest.trim_start().strip_prefix(')').ok_or_else(|| text::expected("`)`", rest))
        };
        let (word, after) = text::word(text);
        let (step, rest) = match *text.as_bytes() {
            [sign @ (b'-' | b'+' | b'~' | b'!'), ..] => {
                (Step::Unary(sign), self.operand(text[1..].trim_start(), depth + 1, steps)?)
            }
            [b'(', ..] => return close(self.operation(&text[1..], 0, depth + 1, steps)?),
            [b'\'', character, b'\'', ..] => (Step::Number(character.into()), &text[3..]),
            [b'0'..=b'9', ..] => (self.numeral(word)?, after),
            _ if let Some(mut rest) = after.strip_prefix('(') => {
                let name = FUNCTIONS.iter().find(|&&name| name == word);
                let name = name.ok_or_else(|| format!("there is no function `{word}`"))?;
                let mut count = 1;
                rest = self.operation(rest, 0, depth + 1, steps)?;
                while let Some(next) = rest.trim_start().strip_prefix(',') {
                    (rest, count) = (self.operation(next, 0, depth + 1, steps)?, count + 1);
                }
                (Step::Call(name, count), close(rest)?)
            }
            _ => {
                let (name, trimmed) =
                    text::name(text).ok_or_else(|| text::expected("a value", text))?;
                let rest = if word.is_empty() { trimmed } else { after };
                let symbol =
                    if word == "." { self.here() } else { self.symbols.get(&name, self.at) };
                let suffix = SUFFIXES.iter().find(|(suffix, _)| rest.starts_with(suffix));
                match (suffix, self.symbols.value(symbol)) {
                    (Some(&(suffix, kind)), _) => {
                        (Step::Symbol(symbol, Some(kind)), &rest[suffix.len()..])
                    }
                    (None, Value::Number(number)) => (Step::Number(number), rest),
                    (None, _) => (Step::Symbol(symbol, None), rest),
                }
            }
        };
        steps.push(step);
        Ok(rest)
    }

    /// A number, or a numbered label such as `1b`.
    fn numeral(&mut self, word: &str) -> Result<Step> {
        if let Some(number) = word.strip_suffix(['b', 'f']).and_then(|it| it.parse().ok()) {
            return Ok(Step::Symbol(
                self.symbols.numbered(number, word.ends_with('f'), self.at),
                None,
            ));
        }
        let (radix, digits) = match word.as_bytes() {
            [b'0', b'x' | b'X', ..] => (16, &word[2..]),
            [b'0', b'b' | b'B', ..] => (2, &word[2..]),
            [b'0', _, ..] => (8, &word[1..]),
            _ => (10, word),
        };
        let value = u64::from_str_radix(digits, radix);
        Ok(Step::Number(value.map_err(|_| format!("`{word}` is no 64-bit integer"))? as i64))
    }
}
