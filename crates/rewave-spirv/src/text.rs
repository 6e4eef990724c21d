//! A module as text that `spirv-as` turns back into the same instructions.
//!
//! rspirv's own disassembly of a module loses half-precision numbers, infinities and NaNs, and
//! escapes strings as Rust does, so those operands are written here.

use std::fmt::Write;

use rspirv::{
    binary::Disassemble,
    dr::{self, Instruction, Operand},
    grammar::OPENCL_STD_100_INSTRUCTION_TABLE,
    spirv::{Dim, Op},
};
use rustc_hash::FxHashMap;

use crate::{Error, Result};

pub fn disassemble(words: &[u32]) -> Result<String> {
    let module = dr::load_words(words).map_err(|error| Error::new(error.to_string()))?;
    let (major, minor) = module.header.as_ref().map_or((1, 0), dr::ModuleHeader::version);
    let mut text = format!("; SPIR-V\n; Version: {major}.{minor}\n");
    let mut float_widths = FxHashMap::default();
    for instruction in module.all_inst_iter() {
        let Instruction { class, result_type, result_id, operands } = instruction;
        match (class.opcode, result_id, operands.first()) {
            (Op::TypeFloat, &Some(id), Some(&Operand::LiteralBit32(width))) => {
                float_widths.insert(id, width);
            }
            (Op::Function, ..) => text.push('\n'),
            _ => {}
        }
        let result = result_id.map(|id| format!("%{id} = ")).unwrap_or_default();
        _ = write!(text, "{result:>10}Op{}", class.opname);
        if let Some(ty) = result_type {
            _ = write!(text, " %{ty}");
        }
        let constant_type = result_type.filter(|_| class.opcode == Op::Constant);
        let float_width = constant_type.and_then(|ty| float_widths.get(&ty).copied());
        operands.iter().for_each(|each| _ = write!(text, " {}", operand(each, float_width)));
        text.push('\n');
    }
    Ok(text)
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
        (Operand::Dim(Dim::DimBuffer), _) => "Buffer".to_owned(),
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
