//! Instructions, whose operands may hold symbols and expressions.

use std::fmt::Write;

use rewave_isa::{Encoded, Flags, Operand, Parsed, encode, parse};
use rewave_object::image::{Row, SectionKind};

use crate::{
    Assembler, Result,
    data::NOP,
    expression::{Expression, Value},
    resolve::{Field, Fixup},
    symbols::{NEXT_FREE_SGPR, NEXT_FREE_VGPR},
    text,
};

/// Stands where an instruction could not be read. No target decodes it.
const UNDECODABLE: [u8; 4] = [0xff; 4];
/// Stands for an expression that is resolved later, while the rest of the instruction is parsed.
const PLACEHOLDER: &str = ".Lexpression";
const MOST_BYTES: usize = 4096;

impl Assembler<'_> {
    pub(crate) fn instruction(&mut self, text: &str, comment: &str) -> Result<()> {
        if self.section().kind != SectionKind::Code {
            return Err(format!("the section `{}` cannot hold code", self.section().name));
        }
        let (section, start) = self.position();
        let is_spill = ["Folded Spill", "Folded Reload", "Reload Reuse"];
        let is_spill = is_spill.iter().any(|mark| comment.ends_with(mark));
        let row = Row {
            offset: start as u32,
            text_offset: self.at,
            source: self.source.clone(),
            is_spill,
        };
        self.section().rows.push(row);

        let (encoded, pending) = match self.encode(text) {
            Ok(encoded) => encoded,
            Err(message) => return self.emit(&UNDECODABLE, 4).and(Err(message)),
        };
        self.emit(encoded.bytes(), encoded.bytes().len() as u64)?;
        if let Some((field, expression)) = pending {
            let offset = start + u64::from(encoded.literal_offset().unwrap_or(0));
            if self.padding.follows(self.fixups.len()) {
                self.emit(&NOP, 4)?;
            }
            self.fixups.push(Fixup { section, offset, field, expression, at: self.at });
        }
        Ok(())
    }

    fn encode(&mut self, text: &str) -> Result<(Encoded, Option<(Field, Expression)>)> {
        let target = self.image.target;
        let (folded, mut pending);
        let Parsed { inst, expression } = match parse(target, text) {
            Ok(plain @ Parsed { expression: None, .. }) => {
                pending = None;
                plain
            }
            _ if text.len() > MOST_BYTES => {
                return Err(format!("this instruction is longer than {MOST_BYTES} bytes"));
            }
            _ => {
                (folded, pending) = self.fold(text);
                parse(target, &folded).map_err(|error| error.message)?
            }
        };
        if let Some((_, name)) = expression.filter(|&(_, text)| text != PLACEHOLDER) {
            pending = Some(self.expression(name)?);
        }
        for reg in inst.operands.iter().flat_map(|operand| operand.registers()) {
            let end = i64::from(reg.index()) + i64::from(reg.dwords);
            if reg.is_vgpr() || reg.is_sgpr() {
                self.symbols
                    .raise(if reg.is_vgpr() { NEXT_FREE_VGPR } else { NEXT_FREE_SGPR }, end);
            }
        }
        let encoded = encode(target, &inst).map_err(|error| error.to_string())?;
        let is_wide = inst.operands.iter().any(|it| matches!(it, Operand::WideLiteral(_)));
        let field = match inst.opcode.is(Flags::BRANCH) {
            true => Field::Branch,
            false if is_wide => Field::WideLiteral,
            false => Field::Literal,
        };
        if pending.is_some() && field == Field::Literal && encoded.literal_offset().is_none() {
            return Err("this operand must be known here".into());
        }
        Ok((encoded, pending.map(|expression| (field, expression))))
    }

    /// Replaces each constant expression by its value, and one that is not by [`PLACEHOLDER`].
    fn fold(&mut self, text: &str) -> (String, Option<Expression>) {
        let (mnemonic, mut rest) = text::word(text);
        let mut folded = mnemonic.to_owned();
        let mut pending = None;
        let mut starts_operand = true;
        let mut brackets = 0;
        while let Some(first) = rest.chars().next() {
            let (word, after) = text::word(rest);
            let is_modifier = brackets == 0 && !word.is_empty() && after.starts_with(':');
            if starts_operand
                && !first.is_whitespace()
                && !is_modifier
                && let Ok((expression, after)) = self.leading_expression(rest)
            {
                let is_constant = expression.symbols().next().is_none();
                if let (true, Ok(Value::Number(value))) = (is_constant, self.evaluate(&expression))
                {
                    write!(folded, "{value}").expect("a string takes any text");
                    rest = after;
                    continue;
                } else if brackets == 0 && pending.is_none() && expression.is_compound() {
                    folded.push_str(PLACEHOLDER);
                    (rest, pending) = (after, Some(expression));
                    continue;
                }
            }
            let (token, after) = rest.split_at(word.len().max(first.len_utf8()));
            brackets += i32::from(first == '[') - i32::from(first == ']');
            if !first.is_whitespace() {
                starts_operand = matches!(first, ',' | '[' | ':' | '(' | '|');
            }
            folded.push_str(token);
            rest = after;
        }
        (folded, pending)
    }
}
