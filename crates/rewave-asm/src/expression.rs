//! Expressions, held in postfix order so that evaluating one needs no recursion.

use rewave_isa::Target;
use rewave_object::image::relocation;

use crate::{
    Assembler, Result,
    symbols::{Symbol, Symbols},
    text,
};

const MOST_DEPTH: u32 = 200;

#[derive(Clone, Debug, Default)]
pub(crate) struct Expression(Vec<Step>);

#[derive(Clone, Copy, Debug)]
enum Step {
    Number(i64),
    /// With the relocation that its `@` suffix asks for.
    Symbol(Symbol, Option<u32>),
    Unary(u8),
    Binary(&'static str),
    Call(&'static str, usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Value {
    Number(i64),
    /// The symbol is a label, or is not defined.
    Address {
        symbol: Symbol,
        addend: i64,
        relocation: Option<u32>,
    },
}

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

impl Expression {
    pub(crate) fn address(symbol: Symbol, relocation: u32, addend: i64) -> Expression {
        let symbol = Step::Symbol(symbol, Some(relocation));
        Expression(vec![symbol, Step::Number(addend), Step::Binary("+")])
    }

    /// Those whose values were not yet numbers when it was read.
    pub(crate) fn symbols(&self) -> impl Iterator<Item = Symbol> {
        self.0.iter().filter_map(|step| match *step {
            Step::Symbol(symbol, _) => Some(symbol),
            _ => None,
        })
    }

    /// Whether it is more than a name with signs before it, which may as well be a register.
    pub(crate) fn is_compound(&self) -> bool {
        self.0.iter().any(|step| !matches!(step, Step::Symbol(_, None) | Step::Unary(_)))
    }

    pub(crate) fn evaluate(&self, symbols: &Symbols, target: Target) -> Result<Value> {
        let mut stack: Vec<Value> = Vec::new();
        for &step in &self.0 {
            let mut pop = || stack.pop().expect("the parser puts operands first");
            let value = match step {
                Step::Number(number) => Value::Number(number),
                Step::Symbol(symbol, suffix) => match (symbols.value(symbol), suffix) {
                    (Value::Address { symbol, addend, .. }, Some(_)) => {
                        Value::Address { symbol, addend, relocation: suffix }
                    }
                    (Value::Number(n), Some(relocation::ABS32_HI)) => Value::Number(n >> 32),
                    (value, _) => value,
                },
                Step::Unary(operator) => {
                    let operand = symbols.number(pop())?;
                    Value::Number(match operator {
                        b'-' => operand.wrapping_neg(),
                        b'~' => !operand,
                        b'!' => (operand == 0).into(),
                        _ => operand,
                    })
                }
                Step::Binary(operator) => {
                    let (right, left) = (pop(), pop());
                    binary(operator, left, right, symbols)?
                }
                Step::Call(name, count) => {
                    let arguments = stack.drain(stack.len() - count..).map(|it| symbols.number(it));
                    Value::Number(call(name, &arguments.collect::<Result<Vec<_>>>()?, target)?)
                }
            };
            stack.push(value);
        }
        Ok(stack[0])
    }
}

fn binary(operator: &str, left: Value, right: Value, symbols: &Symbols) -> Result<Value> {
    match (operator, left, right) {
        ("+", Value::Number(_), Value::Address { .. }) => return binary("+", right, left, symbols),
        ("+" | "-", Value::Address { symbol, addend, relocation }, Value::Number(n)) => {
            let addend = addend.wrapping_add(if operator == "-" { n.wrapping_neg() } else { n });
            return Ok(Value::Address { symbol, addend, relocation });
        }
        ("-", ..)
            if let (Some(left), Some(right)) = (symbols.place(left), symbols.place(right))
                && left.0 == right.0 =>
        {
            return Ok(Value::Number(left.1.wrapping_sub(right.1)));
        }
        _ => {}
    }
    let (a, b) = (symbols.number(left)?, symbols.number(right)?);
    let truth = |holds: bool| -i64::from(holds);
    Ok(Value::Number(match operator {
        "/" | "%" if b == 0 => return Err("division by zero".into()),
        "+" => a.wrapping_add(b),
        "-" => a.wrapping_sub(b),
        "*" => a.wrapping_mul(b),
        "/" => a.wrapping_div(b),
        "%" => a.wrapping_rem(b),
        "<<" => a.wrapping_shl(b as u32),
        ">>" => (a as u64).wrapping_shr(b as u32) as i64,
        "&" => a & b,
        "|" => a | b,
        "^" => a ^ b,
        "&&" => (a != 0 && b != 0).into(),
        "||" => (a != 0 || b != 0).into(),
        "==" => truth(a == b),
        "<" => truth(a < b),
        "<=" => truth(a <= b),
        ">" => truth(a > b),
        ">=" => truth(a >= b),
        _ => truth(a != b),
    }))
}

/// The lines of 128 bytes to fetch as a kernel starts, as far as the descriptor's field holds them.
fn prefetched_lines(code_bytes: u32, target: Target) -> u32 {
    // A target without the field answers as GFX11 does.
    let most = (1 << target.prefetch_size_bits().max(6)) - 1;
    code_bytes.div_ceil(128).min(most)
}

fn call(name: &str, arguments: &[i64], target: Target) -> Result<i64> {
    let count = |value: i64| value.clamp(0, 1 << 30) as u32;
    let align = |value: i64, to: i64| (value as u64).checked_next_multiple_of(to as u64);
    let by_vgprs = |[most, granule, file]: [i64; 3], vgprs: i64| {
        let taken = align(vgprs.max(1), granule)?;
        Some(((file as u64 / taken) as i64).max(1).min(most))
    };
    let value = match (name, arguments) {
        ("max", _) => arguments.iter().copied().max(),
        ("or", _) => arguments.iter().copied().reduce(|a, b| a | b),
        ("alignto", &[value, to]) => align(value, to).map(|value| value as i64),
        ("totalnumvgprs", &[agprs, vgprs]) => {
            Some(target.total_vgprs(count(vgprs), count(agprs)).into())
        }
        ("extrasgprs", &[vcc, flat_scratch, xnack]) => {
            use rewave_isa::target::Setting::{Off, On};
            let target = Target { xnack: if xnack == 0 { Off } else { On }, ..target };
            Some(target.extra_sgprs(vcc != 0, flat_scratch != 0).into())
        }
        ("min", _) => arguments.iter().copied().min(),
        ("instprefsize", &[bytes]) => Some(prefetched_lines(count(bytes), target).into()),
        ("occupancy", &[most, granule, file, generation, limit, sgprs, vgprs]) => {
            // The table of LLVM 22, which wrote this form.
            let by_sgprs = match sgprs {
                _ if generation >= 9 => limit,
                ..=80 => 10,
                81..=88 => 9,
                89..=100 => 8,
                _ => 7,
            };
            by_vgprs([most, granule, file], vgprs).map(|waves| waves.min(limit).min(by_sgprs))
        }
        ("occupancy", &[most, granule, file, limit, _, _, _, sgprs, vgprs]) => {
            let by_sgprs = target.waves_for_sgprs(count(sgprs)).into();
            by_vgprs([most, granule, file], vgprs).map(|waves| waves.min(limit).min(by_sgprs))
        }
        _ => None,
    };
    value.ok_or_else(|| format!("`{name}` cannot take these arguments"))
}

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
