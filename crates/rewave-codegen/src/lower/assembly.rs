//! Inline assembly: its constraints and operands. Its text is read once registers are known.

use rewave_ir::{self as ir, TypeKind};
use rewave_isa::Reg;

use super::{Lowerer, Parts};
use crate::{
    Diagnostic,
    diagnostic::{Result, unsupported},
    lir::{Assembly, Author, Constraint, Op, Ty},
};

/// The widest register tuple.
const MAX_OPERAND_DWORDS: u64 = 32;

/// Reads `v7`, `s[4:7]` or `vcc`.
fn register(name: &str) -> Option<Reg> {
    match name {
        "m0" => return Some(Reg::M0),
        "vcc" => return Some(Reg::VCC),
        "vcc_lo" => return Some(Reg::VCC_LO),
        "vcc_hi" => return Some(Reg::VCC_HI),
        _ => {}
    }
    let (file, [first, last]) = numbered_registers(name)?;
    let first = u8::try_from(first).ok()?;
    let last = u8::try_from(last).ok()?;
    let dwords = last.checked_sub(first)?.checked_add(1)?;
    match file {
        "s" if u16::from(last) < Reg::SGPR_COUNT => Some(Reg::sgpr(first.into(), dwords)),
        "v" => Some(Reg::vgpr(first.into(), dwords)),
        "a" => Some(Reg::agpr(first.into(), dwords)),
        _ => None,
    }
}

/// The file's letter, and the first and last index.
fn numbered_registers(name: &str) -> Option<(&str, [u32; 2])> {
    let (file, indices) = name.split_at_checked(1)?;
    let indices = indices.trim_start_matches('[').trim_end_matches(']');
    let (first, last) = indices.split_once(':').unwrap_or((indices, indices));
    Some((file, [first.parse().ok()?, last.parse().ok()?]))
}

fn in_braces(text: &str) -> Option<&str> {
    text.strip_prefix('{')?.strip_suffix('}')
}

impl Lowerer<'_> {
    pub(super) fn inline_assembly(
        &mut self,
        result: ir::Type,
        source: &ir::InlineAsm,
        call: &ir::Call,
    ) -> Result<Parts> {
        let constraints = || source.constraints.split(',').filter(|text| !text.is_empty());
        let output_count = constraints().filter(|text| text.starts_with('=')).count();
        let result_types = match self.types.kind(result) {
            TypeKind::Void => vec![],
            TypeKind::Struct { fields, .. } if output_count > 1 => fields.to_vec(),
            _ => vec![result],
        };
        let input_count = constraints().filter(|text| !text.starts_with(['=', '~'])).count();
        if (output_count, input_count) != (result_types.len(), call.arguments.len()) {
            return Err(Diagnostic::error(
                "the constraints of this inline assembly do not match its operands",
            ));
        }
        let mut assembly = Assembly {
            template: source.template.clone(),
            outputs: vec![],
            inputs: vec![],
            clobbers: vec![],
            author: Author::Program,
        };
        self.check_named_registers(&source.constraints)?;
        let mut output_types = Vec::new();
        let mut operands = Vec::new();
        let named = constraints()
            .filter_map(|text| register(in_braces(text.trim_start_matches(['=', '&', '~']))?));
        let mut next_agpr = named
            .filter(|reg| reg.is_agpr())
            .map(|reg| reg.index() + u16::from(reg.dwords))
            .max()
            .unwrap_or(0);
        for text in constraints() {
            if let Some(clobber) = text.strip_prefix('~') {
                // Memory, `scc`, `m0` and `exec` hold nothing of the compiler's across an instruction.
                assembly
                    .clobbers
                    .extend(in_braces(clobber).and_then(register).filter(|&reg| reg != Reg::M0));
            } else if let Some(output) = text.strip_prefix('=') {
                let ty = self.operand_type(result_types[output_types.len()])?;
                assembly.outputs.push(register_constraint(
                    output.trim_start_matches('&'),
                    ty,
                    self.target.mask_dwords(),
                    &mut next_agpr,
                )?);
                output_types.push(ty);
            } else {
                let value = call.arguments[operands.len()].value;
                let ty = self.operand_type(self.source.ty(value))?;
                let parts = self.parts(value)?;
                let image = if ty == Ty::Bool {
                    parts
                } else {
                    self.b.image(self.types, self.source.ty(value), &parts)
                };
                let operand = self.b.pack(&image);
                let unused = 64u32.saturating_sub(self.scalar_bits(value));
                let constant =
                    self.b.as_constant(operand).map(|bits| (bits << unused) as i64 >> unused);
                assembly.inputs.push(match (text.parse::<u8>(), constant) {
                    (Ok(output), _) if output_types.get(usize::from(output)) == Some(&ty) => {
                        Constraint::Tied(output)
                    }
                    (_, Some(number))
                        if text.contains(['i', 'n', 'I', 'J', 'A', 'B', 'C'])
                            && in_braces(text).is_none() =>
                    {
                        Constraint::Immediate(number)
                    }
                    _ => register_constraint(text, ty, self.target.mask_dwords(), &mut next_agpr)?,
                });
                operands.push(operand);
            }
        }
        self.b.function.assembly.push(assembly);
        let site = self.b.function.assembly.len() as u32 - 1;
        let mut parts = Parts::new();
        for (output, ty) in self
            .b
            .emit_results(Op::Assembly(site), &output_types, &operands)
            .into_iter()
            .zip(result_types)
        {
            let image = self.b.dwords(output);
            parts.extend(self.b.read_image(self.types, ty, &image, 0));
        }
        Ok(parts)
    }

    fn check_named_registers(&self, constraints: &str) -> Result<()> {
        let limits = self.target.limits();
        let names = constraints
            .split(',')
            .filter_map(|it| in_braces(it.trim_start_matches(['=', '&', '~'])));
        for name in names {
            let Some((file, [_, last])) = numbered_registers(name) else { continue };
            let count = match file {
                "s" => limits.addressable_sgprs,
                "v" => limits.addressable_vgprs,
                "a" => limits.addressable_agprs,
                _ => continue,
            };
            if last >= count {
                let target = self.target.name();
                return Err(Diagnostic::error(format!(
                    "this inline assembly names `{name}`, but {target} has no `{file}{last}`"
                )));
            }
        }
        Ok(())
    }

    fn operand_type(&self, ty: ir::Type) -> Result<Ty> {
        match self.types.bits(ty).div_ceil(32) {
            _ if ty == ir::Type::I1 => Ok(Ty::Bool),
            dwords @ 1..=MAX_OPERAND_DWORDS => Ok(Ty::Dwords(dwords as u8)),
            _ => unsupported(format_args!(
                "an inline assembly operand of type `{}`",
                self.types.display(ty)
            )),
        }
    }
}

fn register_constraint(
    text: &str,
    ty: Ty,
    mask_dwords: u8,
    next_agpr: &mut u16,
) -> Result<Constraint> {
    let fits = |reg: &Reg| {
        if ty == Ty::Bool {
            reg.is_scalar() && reg.dwords == mask_dwords
        } else {
            reg.dwords == ty.dwords()
        }
    };
    match in_braces(text) {
        Some(name) if let Some(reg) = register(name).filter(fits) => {
            Ok(if reg.is_agpr() || reg == Reg::M0 {
                Constraint::Staged(reg)
            } else {
                Constraint::Fixed(reg)
            })
        }
        None if text == "a" && ty != Ty::Bool && *next_agpr + u16::from(ty.dwords()) < 256 => {
            let reg = Reg::agpr(next_agpr.next_multiple_of(2), ty.dwords());
            *next_agpr = reg.index() + u16::from(reg.dwords);
            Ok(Constraint::Staged(reg))
        }
        None if text.contains('*') => unsupported("an indirect operand of inline assembly"),
        None if text.contains('v') && ty != Ty::Bool => Ok(Constraint::Vector),
        None if text.contains(['s', 'r']) => Ok(Constraint::Scalar),
        _ => unsupported(format_args!(
            "the inline assembly constraint `{text}` on an operand of this type"
        )),
    }
}
