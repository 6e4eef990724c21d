//! Asks the assembler which forms, modifiers and constants each vector opcode takes.

use std::collections::HashMap;

use anyhow::Result;
use rewave_isa::Target;
use rewave_isa::target::{Family, Features, Processor};

use super::Row;
use crate::llvm;

/// The encodings of the probes that assembled, by row, name of the probe and source.
type Answers = HashMap<(usize, &'static str, usize), Vec<u8>>;

#[derive(Default)]
struct Probes {
    keys: Vec<(usize, &'static str, usize)>,
    lines: Vec<String>,
}

impl Probes {
    fn add(&mut self, key: (usize, &'static str, usize), line: String) {
        self.keys.push(key);
        self.lines.push(line);
    }

    fn ask(self, tool: &str) -> Result<Answers> {
        let answers = self.keys.into_iter().zip(llvm::assemble(tool, &self.lines)?);
        Ok(answers.filter_map(|(key, listed)| Some((key, listed?.bytes))).collect())
    }
}

pub(super) fn forms(processor: Processor, tool: &str, rows: &mut [Row]) -> Result<()> {
    // Only these patterns take 64-bit sources.
    let pattern = match processor.limits().family {
        Family::Gfx9 if Target::new(processor).has(Features::WIDE_DPP) => "row_newbcast:1",
        Family::Gfx9 => "row_shl:1",
        Family::Gfx10 | Family::Gfx11 | Family::Gfx12 => "row_share:1",
    };
    let forms = [
        ("E64", "_e64", "", 8),
        ("SDWA", "_sdwa", "", 8),
        ("DPP", "_dpp", pattern, 8),
        ("E64_DPP", "_e64_dpp", pattern, 12),
    ];
    let mut probes = Probes::default();
    for (index, row) in rows.iter().enumerate() {
        let is_short = matches!(row.format, "Vop1" | "Vop2" | "Vopc");
        for (form, suffix, control, _) in forms {
            if is_short || form == "E64_DPP" && row.format.starts_with("Vop") {
                probes.add(
                    (index, form, 0),
                    format!("{}{suffix} {} {control}", row.spelling, row.sample.join(", ")),
                );
            }
        }
    }
    let answers = probes.ask(tool)?;
    for (index, row) in rows.iter_mut().enumerate() {
        for (form, _, _, len) in forms {
            if answers.get(&(index, form, 0)).is_some_and(|bytes| bytes.len() == len) {
                row.forms.push(form);
            }
        }
        let first_source = row.sample.len() - row.sources.len();
        for (at, _) in row.sample.iter().enumerate().filter(|(_, text)| text.ends_with(".l")) {
            row.forms.push(if at == 0 && first_source > 0 {
                "HALF_DST"
            } else {
                ["HALF0", "HALF1", "HALF2"][at.saturating_sub(first_source)]
            });
        }
    }
    Ok(())
}

fn takes_modifiers(row: &Row) -> bool {
    row.format.starts_with("Vop") || row.format == "Vinterp"
}

/// Spellings that give the inline constant beside them for just some types.
const HALF: (&str, &str) = ("0x3800", "0.5");
const BRAIN: (&str, &str) = ("0x3f00", "0.5");
const SHORT: (&str, &str) = ("0xffff", "-1");
const DOUBLE: (&str, &str) = ("0x3fe0000000000000", "0.5");

pub(super) fn modifiers_and_types(tool: &str, rows: &mut [Row]) -> Result<()> {
    let mut probes = Probes::default();
    for (index, row) in rows.iter().enumerate().filter(|(_, row)| takes_modifiers(row)) {
        let suffix = if row.forms.contains(&"E64") { "_e64" } else { "" };
        let line = |operands: &[String], modifier: &str| {
            format!("{}{suffix} {} {modifier}", row.spelling, operands.join(", "))
        };
        let bit = |set: usize, len: usize| {
            (0..len).map(|i| if i == set { "1" } else { "0" }).collect::<Vec<_>>().join(",")
        };
        probes.add((index, "plain", 0), line(&row.sample, ""));
        probes.add((index, "CLAMP", 0), line(&row.sample, "clamp"));
        probes.add((index, "OMOD", 0), line(&row.sample, "mul:2"));
        let count = row.sources.len();
        // A permute's two bits are flags, and belong to no operand.
        let is_permute = row.spelling.contains("permlane");
        let selectors = if is_permute { 2 } else { count + usize::from(row.format != "Vop3p") };
        probes.add(
            (index, "OP_SEL", 0),
            line(&row.sample, &format!("op_sel:[{}]", bit(selectors.saturating_sub(1), selectors))),
        );
        for source in 0..count {
            let at = row.sample.len() - count + source;
            let with = |text: String| {
                let mut operands = row.sample.clone();
                operands[at] = text;
                line(&operands, "")
            };
            probes.add((index, "NEG", source), with(format!("-{}", row.sample[at])));
            probes.add(
                (index, "NEG", source),
                line(&row.sample, &format!("neg_lo:[{}]", bit(source, count))),
            );
            probes.add((index, "ABS", 0), with(format!("|{}|", row.sample[at])));
            for constant in [BRAIN.0, HALF.0, HALF.1, SHORT.0, SHORT.1, DOUBLE.0] {
                probes.add((index, constant, source), with(constant.into()));
            }
        }
    }
    let answers = probes.ask(tool)?;
    for (index, row) in rows.iter_mut().enumerate().filter(|(_, row)| takes_modifiers(row)) {
        // The assembler accepts some modifiers only to drop them.
        let plain = answers.get(&(index, "plain", 0));
        let takes = |probe, source| {
            answers.get(&(index, probe, source)).is_some_and(|bytes| Some(bytes) != plain)
        };
        let is_inline = |(bits, inline), source| {
            takes(bits, source)
                && answers.get(&(index, bits, source)) == answers.get(&(index, inline, source))
        };
        row.forms
            .extend(["ABS", "CLAMP", "OMOD", "OP_SEL"].into_iter().filter(|form| takes(*form, 0)));
        let has_literal = row.sources.iter().any(|source| source.field == "Imm32");
        for (source, operand) in row.sources.iter_mut().enumerate() {
            let negates = takes("NEG", source) && !has_literal;
            if negates {
                row.forms.push(["NEG0", "NEG1", "NEG2"][source]);
            }
            operand.ty = match operand.field {
                "MaskSrc" | "Attribute" | "Parameter" => continue,
                _ if has_literal => match row.name.rsplit('_').next() {
                    Some("f16") => "F16",
                    Some("f64") => "F64",
                    _ => "F32",
                },
                _ if is_inline(HALF, source) => {
                    if is_inline(SHORT, source) {
                        "F16"
                    } else {
                        "PackedF16"
                    }
                }
                _ if is_inline(BRAIN, source) => {
                    if is_inline(SHORT, source) {
                        "Bf16"
                    } else {
                        "PackedBf16"
                    }
                }
                _ if operand.ty == "B16" => continue,
                _ if row.name.starts_with("v_mfma_f64") => "F64",
                _ if operand.dwords == 2 && is_inline(DOUBLE, source) => {
                    if negates {
                        "F64"
                    } else {
                        operand.ty
                    }
                }
                _ if negates && row.name.contains("f32") => "F32",
                _ => "B32",
            };
        }
    }
    Ok(())
}
