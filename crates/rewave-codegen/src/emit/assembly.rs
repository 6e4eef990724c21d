//! The text of inline assembly, with its operands filled in.

use std::fmt::Write;

use rewave_isa::{Flags, Opcode};

use super::{Emitter, layout::Label};
use crate::{
    Diagnostic,
    diagnostic::{Result, unsupported},
    finish::Item,
    lir::{Async, Constraint},
    mir::{self, Source},
};

fn error(message: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(format!("in inline assembly: {message}"))
}

/// Replaces `$0`, `${0:n}`, `${:uid}` and `$$`.
fn substitute(template: &str, operands: &[mir::Operand], site: u32) -> Result<String> {
    let (mut text, mut rest) = (String::new(), template);
    while let Some((before, after)) = rest.split_once('$') {
        text.push_str(before);
        let reference;
        (reference, rest) = match after.strip_prefix('{') {
            Some(inner) => inner.split_once('}').ok_or_else(|| error("`${` is not closed"))?,
            None if after.starts_with('$') => after.split_at(1),
            None => {
                after.split_at(after.find(|c: char| !c.is_ascii_digit()).unwrap_or(after.len()))
            }
        };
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

enum Statement<'a> {
    Label(&'a str),
    Instruction(&'a str),
}

fn statements(text: &str) -> Vec<Statement<'_>> {
    let mut statements = Vec::new();
    for line in text.lines() {
        let mut line = line
            .split(';')
            .next()
            .and_then(|code| code.split("//").next())
            .unwrap_or_default()
            .trim();
        let is_name = |name: &str| {
            !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "_.$".contains(c))
        };
        while let Some((name, rest)) = line.split_once(':').filter(|(name, _)| is_name(name)) {
            statements.push(Statement::Label(name));
            line = rest.trim_start();
        }
        statements.extend(
            (!line.is_empty() && !line.starts_with('#')).then_some(Statement::Instruction(line)),
        );
    }
    statements
}

/// The index of the statement that defines a label. `1b` and `1f` are the nearest `1:` each way.
fn find_label(statements: &[Statement], from: usize, reference: &str) -> Option<usize> {
    let defines = |name: &str, index: usize| matches!(statements[index], Statement::Label(label) if label == name);
    let numbered =
        |suffix| reference.strip_suffix(suffix).filter(|digits| digits.parse::<u32>().is_ok());
    match (numbered('b'), numbered('f')) {
        (Some(name), _) => (0..from).rfind(|&index| defines(name, index)),
        (_, Some(name)) => (from..statements.len()).find(|&index| defines(name, index)),
        _ => (0..statements.len()).find(|&index| defines(reference, index)),
    }
}

impl Emitter<'_> {
    pub(super) fn inline_assembly(&mut self, site: u32, inst: &mir::Inst) -> Result<()> {
        let assembly = &self.source.assembly[site as usize];
        let mut operands = inst.operands.to_vec();
        let constraints = assembly.outputs.iter().chain(&assembly.inputs);
        for (index, &constraint) in constraints.enumerate() {
            operands[index] = match constraint {
                Constraint::Staged(reg) => mir::Operand::physical(reg),
                Constraint::Tied(output) => {
                    mir::Operand::physical(operands[usize::from(output)].reg())
                }
                _ => continue,
            };
            if index >= assembly.outputs.len() {
                self.copy(&operands[index..=index], &inst.operands[index..=index]);
            }
        }
        let text = substitute(&assembly.template, &operands, site)?;
        let statements = statements(&text);
        let labels: Vec<Label> = statements.iter().map(|_| self.labels.add(0)).collect();
        for (index, statement) in statements.iter().enumerate() {
            let mut falls_through = true;
            if let Statement::Instruction(line) = *statement {
                if line.starts_with('.') {
                    return unsupported(format_args!("the directive `{line}` in inline assembly"));
                }
                let parsed = rewave_isa::parse(self.target, line)
                    .map_err(|problem| error(format_args!("{problem}, in `{line}`")))?;
                let opcode = parsed.inst.opcode;
                match parsed.expression {
                    None if !opcode.is(Flags::BRANCH) => {
                        if assembly.is_async && opcode.format().is_vmem() {
                            self.item(Item::Async(Async::Load));
                        }
                        self.item(Item::Asm(parsed.inst));
                        continue;
                    }
                    Some((_, name)) if opcode.is(Flags::BRANCH) && !opcode.is(Flags::CALL) => {
                        let target = find_label(&statements, index, name).ok_or_else(|| {
                            error(format_args!("this statement has no label `{name}`"))
                        })?;
                        falls_through = opcode != Opcode::s_branch;
                        match falls_through {
                            true => self.piece().branch = Some((opcode, labels[target])),
                            false => self.piece().next = Some(labels[target]),
                        }
                    }
                    _ => {
                        return unsupported(format_args!(
                            "the symbol or distance in the inline assembly `{line}`"
                        ));
                    }
                }
            }
            if falls_through {
                self.piece().next = Some(labels[index]);
            }
            self.start(labels[index]);
        }
        self.copy(inst.definitions(), &operands[..assembly.outputs.len()]);
        Ok(())
    }
}
