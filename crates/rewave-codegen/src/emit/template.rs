//! The text of inline assembly: its operands, its statements and its labels.

use std::fmt::{Display, Write};

use crate::{
    diagnostic::{Diagnostic, Result},
    mir::{Operand, Source},
};

pub(super) fn error(message: impl Display) -> Diagnostic {
    Diagnostic::error(format!("in inline assembly: {message}"))
}

/// Replaces `$0`, `${0:n}`, `${:uid}` and `$$`.
pub(super) fn substitute(template: &str, operands: &[Operand], site: u32) -> Result<String> {
    let mut text = String::new();
    let mut rest = template;
    while let Some((before, after)) = rest.split_once('$') {
        text.push_str(before);
        let (reference, after) = split_reference(after)?;
        rest = after;
        let (number, modifier) = reference.split_once(':').unwrap_or((reference, ""));
        let operand = number.parse().ok().and_then(|index: usize| operands.get(index));
        let written = match (operand.map(|operand| (operand.source(), operand.reg())), modifier) {
            (Some((Source::Const(bits), _)), "n") => {
                write!(text, "{}", (bits as i64).wrapping_neg())
            }
            (Some((Source::Const(bits), _)), "" | "c") => write!(text, "{}", bits as i64),
            (Some((_, reg)), "" | "r") => write!(text, "{reg}"),
            (None, "uid") => write!(text, "{site}"),
            (None, "comment") => text.write_str(";"),
            _ if reference == "$" => text.write_str("$"),
            _ => return Err(error(format_args!("`${reference}` names no operand"))),
        };
        written.map_err(error)?;
    }
    Ok(text + rest)
}

/// Splits what follows a `$` into the reference, without its braces, and the rest.
fn split_reference(text: &str) -> Result<(&str, &str)> {
    if let Some(inner) = text.strip_prefix('{') {
        return inner.split_once('}').ok_or_else(|| error("`${` is not closed"));
    }
    let digits = text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len());
    Ok(text.split_at(if text.starts_with('$') { 1 } else { digits }))
}

#[derive(PartialEq)]
pub(super) enum Statement<'a> {
    Label(&'a str),
    Instruction(&'a str),
}

pub(super) fn statements(text: &str) -> Vec<Statement<'_>> {
    let mut statements = Vec::new();
    for line in text.lines() {
        let mut line = without_comment(line).trim();
        while let Some((name, rest)) = line.split_once(':')
            && is_name(name)
        {
            statements.push(Statement::Label(name));
            line = rest.trim_start();
        }
        if !line.is_empty() && !line.starts_with('#') {
            statements.push(Statement::Instruction(line));
        }
    }
    statements
}

fn without_comment(line: &str) -> &str {
    let start = [";", "//"].into_iter().filter_map(|mark| line.find(mark)).min();
    &line[..start.unwrap_or(line.len())]
}

fn is_name(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || "_.$".contains(c))
}

/// The index of the statement that defines a label. `1b` and `1f` are the nearest `1:` each way.
pub(super) fn find_label(statements: &[Statement], from: usize, reference: &str) -> Option<usize> {
    let defines = |name, index: usize| statements[index] == Statement::Label(name);
    let numbered =
        |suffix| reference.strip_suffix(suffix).filter(|digits| digits.parse::<u32>().is_ok());
    if let Some(name) = numbered('b') {
        (0..from).rfind(|&index| defines(name, index))
    } else if let Some(name) = numbered('f') {
        (from..statements.len()).find(|&index| defines(name, index))
    } else {
        (0..statements.len()).find(|&index| defines(reference, index))
    }
}
