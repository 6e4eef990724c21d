//! The stream of lines: comments taken off, macros and repeats expanded, conditionals followed.

use std::{borrow::Cow, rc::Rc};

use rustc_hash::FxHashMap;

use crate::{Assembler, Result, text};

/// How deeply macros and repeats may nest.
const MOST_DEPTH: usize = 100;
/// How much text they may give in all. Each line counts as at least [`LINE_BYTES`].
const MOST_BYTES: usize = 1 << 27;
const LINE_BYTES: usize = 16;

#[derive(Clone)]
pub(crate) struct Line<'a> {
    pub(crate) code: Cow<'a, str>,
    pub(crate) comment: &'a str,
    pub(crate) offset: u32,
}

struct Macro<'a> {
    parameters: Vec<Parameter>,
    body: Vec<Line<'a>>,
}

struct Parameter {
    name: String,
    default: String,
    is_required: bool,
    takes_the_rest: bool,
}

struct Expansion<'a> {
    lines: std::vec::IntoIter<Line<'a>>,
    /// How many conditionals were open at its start.
    conditions: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Branch {
    Taken,
    Awaited,
    Passed,
}

pub(crate) struct Expander<'a> {
    text: &'a str,
    position: usize,
    macros: FxHashMap<String, Rc<Macro<'a>>>,
    expansions: Vec<Expansion<'a>>,
    /// The open conditionals, each with its offset.
    conditions: Vec<(Branch, u32)>,
    calls: usize,
    spent: usize,
}

impl<'a> Expander<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        let position = text.len() - text.trim_start_matches('\u{feff}').len();
        let (macros, expansions, conditions) = Default::default();
        Expander { text, position, macros, expansions, conditions, calls: 0, spent: 0 }
    }

    pub(crate) fn next_line(&mut self) -> Option<Line<'a>> {
        while let Some(expansion) = self.expansions.last_mut() {
            match expansion.lines.next() {
                Some(line) => return Some(line),
                None => self.expansions.pop(),
            };
        }
        (self.position < self.text.len()).then(|| self.read_line())
    }

    fn read_line(&mut self) -> Line<'a> {
        let text = self.text;
        let bytes = self.text.as_bytes();
        let line_end =
            |from| memchr::memchr2(b'\n', b'\r', &bytes[from..]).map_or(bytes.len(), |n| from + n);
        let blanks = bytes[self.position..].iter().take_while(|byte| matches!(byte, b' ' | b'\t'));
        let offset = self.position + blanks.count();
        let mut start = offset;
        let mut at = offset;
        let mut end = line_end(offset);
        // What came before block comments.
        let mut before = String::new();
        let code_end = loop {
            if bytes.get(offset) == Some(&b'#') {
                break start;
            }
            let Some(length) = memchr::memchr3(b';', b'/', b'"', &bytes[at..end]) else {
                break end;
            };
            at += length;
            match bytes[at..end] {
                [b';', ..] | [b'/', b'/', ..] => break at,
                [b'/', b'*', ..] => {
                    before.extend([&text[start..at], " "]);
                    at = text[at + 2..].find("*/").map_or(text.len(), |length| at + length + 4);
                    (start, end) = (at, if at > end { line_end(at) } else { end });
                }
                [b'"', ..] => at = end - text::string(&text[at..end]).map_or(0, |it| it.1.len()),
                _ => at += 1,
            }
        };
        self.position = end + 1;
        let code = if before.is_empty() {
            text[start..code_end].trim().into()
        } else {
            (before + &text[start..code_end]).trim().to_owned().into()
        };
        let comment = text[code_end..end].trim_start_matches([';', '/']).trim();
        Line { code, comment, offset: offset as u32 }
    }

    /// The file's text up to a line that starts with `end`, which is skipped.
    pub(crate) fn verbatim(&mut self, end: &str) -> Result<&'a str> {
        if self.expansions.iter().any(|expansion| expansion.lines.len() > 0) {
            let message = format!("a block up to `{end}` is not supported in a macro or repeat");
            return self.body(&[], &[end]).and(Err(message));
        }
        let rest = self.text.get(self.position..).unwrap_or_default();
        let starts_line = |&at: &usize| {
            let before = rest[..at].trim_end_matches([' ', '\t']);
            before.is_empty() || before.ends_with(['\n', '\r'])
        };
        let length = memchr::memmem::find_iter(rest.as_bytes(), end).find(starts_line);
        self.position += length.map_or(rest.len(), |length| length + end.len());
        Ok(&rest[..length.ok_or_else(|| format!("there is no `{end}` for this"))?])
    }

    /// The lines up to the one of `ends` that is not matched by one of `starts`.
    fn body(&mut self, starts: &[&str], ends: &[&str]) -> Result<Vec<Line<'a>>> {
        let mut lines = Vec::new();
        let mut depth = 0;
        while let Some(line) = self.next_line() {
            let (word, _) = text::word(&line.code);
            if ends.contains(&word) && depth == 0 {
                return Ok(lines);
            }
            depth += i32::from(starts.contains(&word)) - i32::from(ends.contains(&word));
            lines.extend(Some(line).filter(|line| !line.code.is_empty()));
        }
        Err(format!("there is no `{}` for this", ends[0]))
    }

    pub(crate) fn is_macro(&self, name: &str) -> bool {
        !self.macros.is_empty() && self.macros.contains_key(name)
    }

    fn define(&mut self, header: &str) -> Result<()> {
        let body = self.body(&[".macro"], &[".endm", ".endmacro"])?;
        let (name, rest) = text::name(header).ok_or_else(|| text::expected("a name", header))?;
        let parameter = |word: &str| {
            let (head, default) = word.split_once('=').unwrap_or((word, ""));
            let (name, kind) = head.split_once(':').unwrap_or((head, ""));
            Parameter {
                name: name.trim().into(),
                default: default.trim().into(),
                is_required: kind == "req",
                takes_the_rest: kind == "vararg",
            }
        };
        let parameters = arguments(rest.trim_start_matches(',')).into_iter().map(parameter);
        let defined = Rc::new(Macro { parameters: parameters.collect(), body });
        match self.macros.insert(name.to_string(), defined) {
            Some(_) => Err(format!("the macro `{name}` is defined twice")),
            None => Ok(()),
        }
    }

    pub(crate) fn call(&mut self, name: &str, operands: &str, offset: u32) -> Result<()> {
        let called = self.macros[name].clone();
        let parameters = called.parameters.iter();
        let mut values: Vec<_> = parameters.map(|it| (&*it.name, &*it.default)).collect();
        for (index, argument) in arguments(operands).into_iter().enumerate() {
            let named = argument.split_once('=').and_then(|(key, value)| {
                Some((values.iter().position(|(name, _)| *name == key.trim())?, value.trim()))
            });
            let (index, value) = named.unwrap_or((index, argument));
            let parameter = called.parameters.get(index);
            if parameter.ok_or_else(|| format!("too many arguments for `{name}`"))?.takes_the_rest {
                values[index].1 = &operands[value.as_ptr().addr() - operands.as_ptr().addr()..];
                break;
            } else if !value.is_empty() {
                values[index].1 =
                    value.strip_prefix('"').and_then(|it| it.strip_suffix('"')).unwrap_or(value);
            }
        }
        let mut given = called.parameters.iter().zip(&values);
        if let Some((missing, _)) =
            given.find(|(it, (_, value))| it.is_required && value.is_empty())
        {
            return Err(format!("`{name}` needs a value for `{}`", missing.name));
        }
        let mut lines = Vec::new();
        self.substitute(&called.body, &values, ('@', self.calls), &mut lines)?;
        lines.iter_mut().for_each(|line| line.offset = offset);
        self.calls += 1;
        self.enter(lines)
    }

    /// Expands the body that follows once for each of `values`, which `parameter` stands for.
    fn repeat<'v>(&mut self, parameter: &str, values: impl Iterator<Item = &'v str>) -> Result<()> {
        let body = self.body(&[".rept", ".rep", ".irp", ".irpc"], &[".endr"])?;
        let mut lines = vec![];
        for (index, value) in values.enumerate().take_while(|_| !body.is_empty()) {
            self.substitute(&body, &[(parameter, value)], ('+', index), &mut lines)?;
        }
        self.enter(lines)
    }

    fn substitute(
        &mut self,
        body: &[Line<'a>],
        values: &[(&str, &str)],
        (counter, count): (char, usize),
        out: &mut Vec<Line<'a>>,
    ) -> Result<()> {
        for line in body {
            let mut line = line.clone();
            if let Some((first, rest)) = line.code.split_once('\\') {
                let mut code = first.to_owned();
                for piece in rest.split('\\') {
                    let (word, after) = text::word(piece);
                    if let Some((_, value)) =
                        values.iter().find(|it| it.0 == word && !word.is_empty())
                    {
                        code.extend([value, after]);
                    } else if let Some(after) = piece.strip_prefix(counter) {
                        code.extend([&count.to_string(), after]);
                    } else {
                        code.extend(piece.strip_prefix("()").map_or(["\\", piece], |it| ["", it]));
                    }
                    self.check_size(code.len())?;
                }
                line.code = code.trim().to_owned().into();
            }
            self.spent += line.code.len().max(LINE_BYTES);
            self.check_size(0)?;
            out.push(line);
        }
        Ok(())
    }

    fn check_size(&mut self, pending: usize) -> Result<()> {
        if self.spent + pending <= MOST_BYTES {
            return Ok(());
        }
        self.stop();
        Err(format!("macros and repeats give more than the limit of {MOST_BYTES} bytes"))
    }

    fn enter(&mut self, lines: Vec<Line<'a>>) -> Result<()> {
        if self.expansions.len() == MOST_DEPTH {
            self.stop();
            return Err(format!("macros and repeats nest more than {MOST_DEPTH} deep"));
        }
        let conditions = self.conditions.len();
        self.expansions.push(Expansion { lines: lines.into_iter(), conditions });
        Ok(())
    }

    /// Reads no further.
    pub(crate) fn stop(&mut self) {
        self.position = self.text.len();
        self.expansions.clear();
        self.conditions.clear();
    }

    pub(crate) fn is_skipping(&self) -> bool {
        self.conditions.last().is_some_and(|&(branch, _)| branch != Branch::Taken)
    }

    /// The offset of a conditional that has not ended.
    pub(crate) fn open_conditional(&self) -> Option<u32> {
        self.conditions.last().map(|&(_, offset)| offset)
    }
}

/// Splits at commas, and at spaces that have no operator beside them.
fn arguments(text: &str) -> Vec<&str> {
    const OPERATORS: &[char] = &['+', '-', '*', '/', '%', '<', '>', '=', '!', '&', '|', '^'];
    let mut arguments = Vec::new();
    for item in text::list(text.trim()) {
        let mut start = 0;
        let mut depth = 0;
        let mut is_quoted = false;
        let mut last = ' ';
        let mut follows_space = false;
        for (at, c) in item.char_indices() {
            if c.is_whitespace() {
                follows_space = true;
                continue;
            }
            let is_joined = OPERATORS.contains(&c) || OPERATORS.contains(&last);
            if follows_space && depth == 0 && !is_quoted && !is_joined {
                arguments.push(item[start..at].trim_end());
                start = at;
            }
            depth += i32::from(matches!(c, '(' | '[')) - i32::from(matches!(c, ')' | ']'));
            (is_quoted, last, follows_space) = (is_quoted ^ (c == '"'), c, false);
        }
        arguments.push(&item[start..]);
    }
    arguments
}

impl Assembler<'_> {
    /// `None` unless the directive is one of macros and repeats.
    pub(crate) fn expansion(&mut self, directive: &str, operands: &str) -> Option<Result<()>> {
        Some(match directive {
            ".macro" => self.input.define(operands),
            ".purgem" => {
                let missing = || format!("there is no macro `{operands}`");
                self.input.macros.remove(operands).map(drop).ok_or_else(missing)
            }
            ".exitm" => {
                let left = self.input.expansions.pop().ok_or("`.exitm` is outside a macro".into());
                left.map(|expansion| self.input.conditions.truncate(expansion.conditions))
            }
            ".rept" | ".rep" => {
                let count = self.count(operands);
                let values = std::iter::repeat_n("", count.clone().unwrap_or(0) as usize);
                self.input.repeat("", values).and(count.map(drop))
            }
            ".irp" | ".irpc" => text::name_and_rest(operands).and_then(|(name, values)| {
                let characters = values.split_inclusive(|_| true).collect();
                let values = if directive == ".irp" { arguments(values) } else { characters };
                self.input.repeat(&name, values.into_iter())
            }),
            ".endm" | ".endmacro" | ".endr" => Err(format!("`{directive}` ends nothing")),
            _ => return None,
        })
    }

    /// `None` unless the directive is part of a conditional.
    pub(crate) fn conditional(&mut self, directive: &str, operands: &str) -> Option<Result<()>> {
        let (before, test) = match directive {
            ".else" | ".elseif" | ".endif" => match self.input.conditions.pop() {
                None => return Some(Err(format!("`{directive}` has no `.if`"))),
                Some(_) if directive == ".endif" => return Some(Ok(())),
                Some((branch, _)) => (branch, directive.strip_prefix(".elseif")),
            },
            _ if self.input.is_skipping() => (Branch::Passed, Some(directive.strip_prefix(".if")?)),
            _ => (Branch::Awaited, Some(directive.strip_prefix(".if")?)),
        };
        let holds = match test {
            Some(test) if before == Branch::Awaited => self.holds(test, operands),
            _ => Ok(true),
        };
        let branch = match (before, &holds) {
            (Branch::Awaited, Ok(true)) => Branch::Taken,
            (Branch::Awaited, Ok(false)) => Branch::Awaited,
            _ => Branch::Passed,
        };
        self.input.conditions.push((branch, self.at));
        Some(holds.map(drop))
    }

    fn holds(&mut self, test: &str, operands: &str) -> Result<bool> {
        let are_equal = || matches!(text::list(operands)[..], [a, b] if a == b);
        Ok(match test {
            "def" => self.symbols.is_defined(&text::only_name(operands)?),
            "ndef" | "notdef" => !self.symbols.is_defined(&text::only_name(operands)?),
            "b" => operands.is_empty(),
            "nb" => !operands.is_empty(),
            "c" | "eqs" => are_equal(),
            "nc" | "nes" => !are_equal(),
            "" | "ne" => self.constant(operands)? != 0,
            "eq" => self.constant(operands)? == 0,
            "gt" => self.constant(operands)? > 0,
            "ge" => self.constant(operands)? >= 0,
            "lt" => self.constant(operands)? < 0,
            "le" => self.constant(operands)? <= 0,
            _ => return Err(format!("unknown directive `.if{test}`")),
        })
    }
}
