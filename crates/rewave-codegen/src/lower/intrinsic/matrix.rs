//! The `llvm.amdgcn` intrinsics of machine learning: matrix and dot products, the shuffles that
//! feed them, and 8-bit floats.

use rewave_ir as ir;
use rewave_isa::Opcode;

use super::{Lowered, Site};
use crate::{
    diagnostic::Result,
    lir::{Fields, Op, Ty, Value, Values},
    lower::Lowerer,
};

/// The mnemonics that `mfma.f32.32x32x8f16` and the like may stand for. Newer processors put the
/// number of blocks and an underscore after the shape, and the intrinsics do not.
fn mnemonics(name: &str) -> impl Iterator<Item = String> {
    let (family, rest) = name.split_once('.').unwrap_or_default();
    let (result, rest) = rest.split_once('.').unwrap_or_default();
    let (shape, inputs) =
        rest.split_at(rest.find(|c: char| c != 'x' && !c.is_ascii_digit()).unwrap_or(rest.len()));
    let inputs = inputs.trim_start_matches('.').replace('.', "_");
    let old = format!("v_{family}_{result}_{shape}{inputs}");
    let new = ["", "_2b", "_4b", "_16b"].map(|blocks| {
        format!("v_{family}_{result}_{shape}{blocks}_{}", inputs.trim_end_matches("_1k"))
    });
    [old].into_iter().chain(new)
}

fn dot_product(name: &str) -> Option<Opcode> {
    Some(match name {
        "fdot2" => Opcode::v_dot2_f32_f16,
        "sdot2" => Opcode::v_dot2_i32_i16,
        "udot2" => Opcode::v_dot2_u32_u16,
        "sdot4" => Opcode::v_dot4_i32_i8,
        "udot4" => Opcode::v_dot4_u32_u8,
        "sdot8" => Opcode::v_dot8_i32_i4,
        "udot8" => Opcode::v_dot8_u32_u4,
        _ => return None,
    })
}

impl Lowerer<'_> {
    pub(super) fn matrix_intrinsic(&mut self, site: &Site) -> Lowered {
        let name = &site.name["amdgcn.".len()..];
        let result = match name {
            _ if name.starts_with("mfma.") || name.starts_with("smfmac.") => {
                self.matrix_product(site, name)?
            }
            _ if name.starts_with("wmma.") => self.wave_matrix_product(site, name)?,
            "permlane16.swap" | "permlane32.swap" => {
                let opcode = if name == "permlane16.swap" {
                    Opcode::v_permlane16_swap_b32
                } else {
                    Opcode::v_permlane32_swap_b32
                };
                let [a, b, fetch_inactive, bound] = site.exactly()?;
                let (pair, fields) = (
                    [self.tuple(site, a, 1)?, self.tuple(site, b, 1)?],
                    self.row_fields(site, fetch_inactive, bound)?,
                );
                let pair = self.b.pack(&pair);
                self.b.emit(Op::Accumulate(self.available(site, opcode)?, fields), Ty::B64, &[pair])
            }
            "permlane16" | "permlanex16" => {
                let opcode = if name == "permlane16" {
                    Opcode::v_permlane16_b32
                } else {
                    Opcode::v_permlanex16_b32
                };
                let [old, source, low, high, fetch_inactive, bound] = site.exactly()?;
                let op = Op::Accumulate(
                    self.available(site, opcode)?,
                    self.row_fields(site, fetch_inactive, bound)?,
                );
                let selectors = [self.tuple(site, low, 1)?, self.tuple(site, high, 1)?];
                return self
                    .each_dword([source, old], |b, [x, old]| {
                        b.emit(op, Ty::B32, &[x, selectors[0], selectors[1], old])
                    })
                    .map(Some);
            }
            _ if name.starts_with("ds.read.tr") => {
                // `ds.read.tr16.b64` is `ds_read_b64_tr_b16`.
                let (element, width) =
                    name["ds.read.tr".len()..].split_once('.').unwrap_or_default();
                let opcode = Opcode::from_name(&format!("ds_read_{width}_tr_b{element}"))
                    .ok_or_else(|| self.lacks(site))?;
                let (opcode, [pointer]) = (self.available(site, opcode)?, site.exactly()?);
                if self.source.ty(pointer) != ir::Type::PTR_LDS {
                    return site.unsupported_type(self.types, self.source.ty(pointer));
                }
                let place = self.place(pointer, 16)?;
                self.b.transposing_load(opcode, place)
            }
            _ if let Some(opcode) = dot_product(name) => {
                let [a, b, c, clamp] = site.exactly()?;
                let (opcode, operands) =
                    (self.available(site, opcode)?, self.operands(site, opcode, &[a, b, c])?);
                self.b.emit(
                    if self.immediate(site, clamp)? != 0 {
                        Op::Clamped(opcode)
                    } else {
                        Op::Valu(opcode)
                    },
                    Ty::B32,
                    &operands,
                )
            }
            "cvt.f32.fp8" | "cvt.f32.bf8" | "cvt.pk.f32.fp8" | "cvt.pk.f32.bf8" => {
                let (opcode, ty, bits) = match name {
                    "cvt.f32.fp8" => (Opcode::v_cvt_f32_fp8, Ty::B32, 8),
                    "cvt.f32.bf8" => (Opcode::v_cvt_f32_bf8, Ty::B32, 8),
                    "cvt.pk.f32.fp8" => (Opcode::v_cvt_pk_f32_fp8, Ty::B64, 16),
                    _ => (Opcode::v_cvt_pk_f32_bf8, Ty::B64, 16),
                };
                let [packed, which] = site.exactly()?;
                let (packed, which) =
                    (self.operands(site, opcode, &[packed])?[0], self.immediate(site, which)?);
                let mut field = self.b.lshr(packed, bits * (which % 4) % 32);
                if self.b.as_constant(field).is_some() {
                    field = self.b.zero_extend(field, bits);
                }
                self.b.valu(self.available(site, opcode)?, ty, &[field])
            }
            "cvt.pk.fp8.f32" | "cvt.pk.bf8.f32" => {
                let opcode = if name == "cvt.pk.fp8.f32" {
                    Opcode::v_cvt_pk_fp8_f32
                } else {
                    Opcode::v_cvt_pk_bf8_f32
                };
                let [a, b, old, is_high] = site.exactly()?;
                let (operands, shift) = (
                    self.operands(site, opcode, &[a, b])?,
                    16 * (self.immediate(site, is_high)? % 2),
                );
                let pair = self.b.valu(self.available(site, opcode)?, Ty::B32, &operands);
                let merged =
                    [self.b.dword(0xffff << shift), self.b.shl(pair, shift), self.parts(old)?[0]];
                self.b.valu(Opcode::v_bfi_b32, Ty::B32, &merged)
            }
            _ => return Ok(None),
        };
        let image = self.b.limbs(result);
        if self.types.bits(site.ty) != 32 * image.len() as u64 {
            return site.unsupported_type(self.types, site.ty);
        }
        Ok(Some(self.b.read_image(self.types, site.ty, &image, 0)))
    }

    fn matrix_product(&mut self, site: &Site, name: &str) -> Result<Value> {
        let mut opcodes = mnemonics(name).filter_map(|mnemonic| Opcode::from_name(&mnemonic));
        let Some(opcode) = opcodes.find(|&opcode| self.target.forms(opcode).is_some()) else {
            return Err(self.lacks(site));
        };
        let ty = Ty::Dwords(opcode.info().operands[0].dwords);
        let [a, b, accumulator, fourth, fifth, sixth] = site.exactly()?;
        let field = |value| self.immediate(site, value).map(|number| number as u8);
        if name.starts_with("mfma.") {
            let fields = Fields {
                cbsz: field(fourth)?,
                abid: field(fifth)?,
                blgp: field(sixth)?,
                ..Fields::default()
            };
            let operands = self.operands(site, opcode, &[a, b, accumulator])?;
            return Ok(self.b.emit(Op::Accumulate(opcode, fields), ty, &operands));
        }
        // A sparse product takes the indices as its third source, and accumulates in its result.
        let fields = Fields { cbsz: field(fifth)?, abid: field(sixth)?, ..Fields::default() };
        let mut operands = self.operands(site, opcode, &[a, b, fourth])?;
        operands.push(self.tuple(site, accumulator, ty.dwords())?);
        Ok(self.b.emit(Op::Accumulate(opcode, fields), ty, &operands))
    }

    fn wave_matrix_product(&mut self, site: &Site, name: &str) -> Result<Value> {
        let opcode = Opcode::from_name(&format!("v_{}", name.replace('.', "_")))
            .ok_or_else(|| self.lacks(site))?;
        let opcode = self.available(site, opcode)?;
        let flag = |value| self.immediate(site, value).map(|number| number as u8 & 1);
        let (matrices, fields) = match *site.args {
            [a_signed, a, b_signed, b, c, clamp] => (
                [a, b, c],
                Fields {
                    neg: flag(a_signed)? | flag(b_signed)? << 1,
                    clamp: flag(clamp)? == 1,
                    ..Fields::default()
                },
            ),
            [a, b, c, high_half] => {
                ([a, b, c], Fields { op_sel: flag(high_half)? << 2, ..Fields::default() })
            }
            _ => (site.exactly()?, Fields::default()),
        };
        let operands = self.operands(site, opcode, &matrices)?;
        Ok(self.b.emit(Op::Accumulate(opcode, fields), self.b.ty(operands[2]), &operands))
    }

    fn row_fields(
        &self,
        site: &Site,
        fetch_inactive: ir::Value,
        bound: ir::Value,
    ) -> Result<Fields> {
        let op_sel =
            self.immediate(site, fetch_inactive)? & 1 | (self.immediate(site, bound)? & 1) << 1;
        Ok(Fields { op_sel: op_sel as u8, ..Fields::default() })
    }

    /// Values as the sources of an instruction, whose sizes they must have.
    fn operands(&mut self, site: &Site, opcode: Opcode, values: &[ir::Value]) -> Result<Values> {
        values
            .iter()
            .zip(opcode.info().sources())
            .map(|(&value, about)| {
                self.tuple(site, value, self.target.operand_dwords(opcode, about))
            })
            .collect()
    }

    pub(super) fn tuple(&mut self, site: &Site, value: ir::Value, dwords: u8) -> Result<Value> {
        let ty = self.source.ty(value);
        if self.types.bits(ty).div_ceil(32) != dwords.into() {
            return site.unsupported_type(self.types, ty);
        }
        let parts = self.parts(value)?;
        let image = self.b.image(self.types, ty, &parts);
        Ok(self.b.pack(&image))
    }
}
