//! A module as text that `spirv-as` turns back into the same instructions.
//!
//! rspirv reads the words. Its own text loses half-precision numbers, infinities and NaNs, escapes
//! strings as Rust does and takes OpenCL.std's literals for ids, so those are written here.

use std::fmt::Write;

use rspirv::{
    binary::{Consumer, Disassemble, ParseAction, parse_words},
    dr::{Instruction, ModuleHeader, Operand},
    grammar::{OPENCL_STD_100_INSTRUCTION_TABLE, OperandKind},
    spirv::{FPRoundingMode, Op},
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Error, Result};

const HEADER_WORDS: usize = 5;

/// Expects words that [`link`](crate::link) has written.
pub fn disassemble(words: &[u32]) -> Result<String> {
    let (header, mut rest) = words.split_at(HEADER_WORDS);
    let mut readable = header.to_vec();
    let mut printer = Printer::default();
    // rspirv cannot read an `OpSpecConstantOp` with a list of indices, so it gets the inner one.
    while let Some(&first) = rest.first() {
        let (instruction, after) = rest.split_at((first >> 16) as usize);
        match *instruction {
            [_, ty, id, op, ref operands @ ..] if first & 0xffff == Op::SpecConstantOp as u32 => {
                readable.extend([(instruction.len() as u32 - 1) << 16 | op, ty, id]);
                readable.extend(operands);
                printer.constant_operations.insert(id);
            }
            _ => readable.extend(instruction),
        }
        rest = after;
    }
    parse_words(readable, &mut printer).map_err(|error| Error::new(error.to_string()))?;
    Ok(printer.text)
}

#[derive(Default)]
struct Printer {
    text: String,
    float_widths: FxHashMap<u32, u32>,
    constant_operations: FxHashSet<u32>,
}

impl Consumer for Printer {
    fn initialize(&mut self) -> ParseAction {
        ParseAction::Continue
    }

    fn finalize(&mut self) -> ParseAction {
        ParseAction::Continue
    }

    fn consume_header(&mut self, header: ModuleHeader) -> ParseAction {
        let (major, minor) = header.version();
        _ = writeln!(self.text, "; SPIR-V\n; Version: {major}.{minor}");
        ParseAction::Continue
    }

    fn consume_instruction(&mut self, instruction: Instruction) -> ParseAction {
        let Instruction { class, result_type, result_id, mut operands } = instruction;
        let mut name = class.opname;
        match (class.opcode, result_id, &mut *operands) {
            (Op::TypeFloat, Some(id), &mut [Operand::LiteralBit32(width)]) => {
                self.float_widths.insert(id, width);
            }
            (Op::Function, ..) => self.text.push('\n'),
            (Op::ExtInst, _, &mut [_, Operand::LiteralExtInstInteger(op), ref mut rest @ ..]) => {
                restore_literals(op, rest);
            }
            (op, Some(id), _) if self.constant_operations.contains(&id) => {
                name = "SpecConstantOp";
                operands.insert(0, Operand::LiteralSpecConstantOpInteger(op));
            }
            _ => {}
        }
        let result = result_id.map(|id| format!("%{id} = ")).unwrap_or_default();
        _ = write!(self.text, "{result:>10}Op{name}");
        if let Some(ty) = result_type {
            _ = write!(self.text, " %{ty}");
        }
        let constant_type = if class.opcode == Op::Constant { result_type } else { None };
        let float_width = constant_type.and_then(|ty| self.float_widths.get(&ty).copied());
        operands.iter().for_each(|each| _ = write!(self.text, " {}", operand(each, float_width)));
        self.text.push('\n');
        ParseAction::Continue
    }
}

fn restore_literals(opcode: u32, operands: &mut [Operand]) {
    let class = OPENCL_STD_100_INSTRUCTION_TABLE.lookup_opcode(opcode);
    for (operand, logical) in operands.iter_mut().zip(class.map_or(&[][..], |it| it.operands)) {
        let Operand::IdRef(word) = *operand else { continue };
        match (logical.kind, FPRoundingMode::from_u32(word)) {
            (OperandKind::LiteralInteger, _) => *operand = word.into(),
            (OperandKind::FPRoundingMode, Some(mode)) => *operand = mode.into(),
            _ => {}
        }
    }
}

fn operand(operand: &Operand, float_width: Option<u32>) -> String {
    match (operand, float_width) {
        (&Operand::LiteralBit32(bits), Some(width)) => float(bits.into(), width),
        (&Operand::LiteralBit64(bits), Some(width)) => float(bits, width),
        (Operand::LiteralString(text), _) => {
            format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
        }
        (&Operand::LiteralExtInstInteger(opcode), _)
            if let Some(class) = OPENCL_STD_100_INSTRUCTION_TABLE.lookup_opcode(opcode) =>
        {
            class.opname.to_owned()
        }
        (Operand::LiteralSpecConstantOpInteger(op), _) => format!("{op:?}"),
        _ => operand.disassemble(),
    }
}

/// Decimal where that reads back exactly, and otherwise hexadecimal.
fn float(bits: u64, width: u32) -> String {
    let fraction_bits = match width {
        16 => 10,
        32 if f32::from_bits(bits as u32).is_normal() => {
            return format!("{:?}", f32::from_bits(bits as u32));
        }
        32 => 23,
        _ if f64::from_bits(bits).is_normal() => return format!("{:?}", f64::from_bits(bits)),
        _ => 52,
    };
    let exponent_bits = width - 1 - fraction_bits;
    let sign = if bits >> (width - 1) == 1 { "-" } else { "" };
    let fraction = bits & ((1 << fraction_bits) - 1);
    let field = (bits >> fraction_bits) as i32 & ((1 << exponent_bits) - 1);
    // A subnormal number is written as if it were normal.
    let shift = match (field, fraction) {
        (0, 0) => return format!("{sign}0.0"),
        (0, _) => fraction_bits - fraction.ilog2(),
        _ => 0,
    };
    let exponent = field.max(1) - ((1 << (exponent_bits - 1)) - 1) - shift as i32;
    let digits = fraction_bits.div_ceil(4);
    let fraction = (fraction << shift & ((1 << fraction_bits) - 1)) << (4 * digits - fraction_bits);
    format!("{sign}0x1.{fraction:0digits$x}p{exponent:+}", digits = digits as usize)
}

#[cfg(test)]
mod tests {
    #[test]
    fn floats() {
        for (bits, width, text) in [
            (0x3c00, 16, "0x1.000p+0"),
            (0x8001, 16, "-0x1.000p-24"),
            (0x3fc0_0000, 32, "1.5"),
            (0x8000_0000, 32, "-0.0"),
            (0x7f80_0000, 32, "0x1.000000p+128"),
            (0x7fc0_0000, 32, "0x1.800000p+128"),
            (3, 64, "0x1.8000000000000p-1073"),
        ] {
            assert_eq!(super::float(bits, width), text);
        }
    }
}
