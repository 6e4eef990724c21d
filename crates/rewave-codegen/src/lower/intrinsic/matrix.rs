//! The `llvm.amdgcn` intrinsics of machine learning: matrix and dot products, and the shuffles
//! that feed them.

use rewave_ir::{
    self as ir,
    Amdgcn::{self, *},
    MatrixProduct,
};
use rewave_isa::{Flags, Opcode};

use super::{Lowered, Site};
use crate::{
    diagnostic::Result,
    lir::{Fields, IntOp, Op, Ty, Value, Values},
    lower::{Lowerer, Parts},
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
    let new = ["", "_2b", "_4b", "_16b"].into_iter().map(move |blocks| {
        format!("v_{family}_{result}_{shape}{blocks}_{}", inputs.trim_end_matches("_1k"))
    });
    [old].into_iter().chain(new)
}

fn dot_product(op: Amdgcn) -> Option<Opcode> {
    Some(match op {
        Fdot2 => Opcode::v_dot2_f32_f16,
        Fdot2F32Bf16 => Opcode::v_dot2_f32_bf16,
        Sdot2 => Opcode::v_dot2_i32_i16,
        Udot2 => Opcode::v_dot2_u32_u16,
        Sdot4 => Opcode::v_dot4_i32_i8,
        Udot4 => Opcode::v_dot4_u32_u8,
        Sdot8 => Opcode::v_dot8_i32_i4,
        Udot8 => Opcode::v_dot8_u32_u4,
        _ => return None,
    })
}

impl Lowerer<'_> {
    pub(super) fn matrix_product(&mut self, site: &Site, kind: MatrixProduct) -> Result<Parts> {
        let result = match kind {
            MatrixProduct::Mfma => self.mfma(site, false)?,
            MatrixProduct::SparseMfma => self.mfma(site, true)?,
            MatrixProduct::ScaledMfma => self.scaled_mfma(site)?,
            MatrixProduct::Wmma => self.wmma(site)?,
        };
        self.result_of(site, result)
    }

    pub(super) fn transposing_read(
        &mut self,
        site: &Site,
        element_bits: u8,
        bits: u8,
    ) -> Result<Parts> {
        let opcode = Opcode::from_name(&format!("ds_read_b{bits}_tr_b{element_bits}"));
        let opcode = self.available(site, opcode.ok_or_else(|| self.lacks(site))?)?;
        let [pointer] = site.exactly()?;
        if self.source.ty(pointer) != ir::Type::PTR_LDS {
            return site.unsupported_type(self.types, self.source.ty(pointer));
        }
        let place = self.place(pointer, 16)?;
        let result = self.b.transposing_load(opcode, place);
        self.result_of(site, result)
    }

    pub(super) fn matrix_intrinsic(&mut self, site: &Site, op: Amdgcn) -> Lowered {
        let result = match op {
            Permlane16Swap | Permlane32Swap => {
                let opcode = if op == Permlane16Swap {
                    Opcode::v_permlane16_swap_b32
                } else {
                    Opcode::v_permlane32_swap_b32
                };
                let [a, b, fetch_inactive, bound] = site.exactly()?;
                let pair = [self.tuple(site, a, 1)?, self.tuple(site, b, 1)?];
                let fields = self.row_fields(site, fetch_inactive, bound)?;
                let pair = self.b.pack(&pair);
                self.b.emit(Op::Accumulate(self.available(site, opcode)?, fields), Ty::B64, &[pair])
            }
            Permlane16 | Permlanex16 => {
                let opcode = if op == Permlane16 {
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
            Permlane16Var | Permlanex16Var => {
                let opcode = if op == Permlane16Var {
                    Opcode::v_permlane16_var_b32
                } else {
                    Opcode::v_permlanex16_var_b32
                };
                let opcode = self.available(site, opcode)?;
                let [old, source, lane, fetch_inactive, bound] = site.exactly()?;
                let op = Op::Accumulate(opcode, self.row_fields(site, fetch_inactive, bound)?);
                return self
                    .each_dword([source, lane, old], |b, x| b.emit(op, Ty::B32, &x))
                    .map(Some);
            }
            Sudot4 | Sudot8 => self.mixed_dot_product(site, op)?,
            Sdot4 | Sdot8 if self.target.forms(Opcode::v_dot4_i32_iu8).is_some() => {
                self.mixed_dot_product(site, op)?
            }
            _ if let Some(opcode) = dot_product(op) => {
                let [a, b, c, clamp] = site.exactly()?;
                let opcode = self.available(site, opcode)?;
                let operands = self.operands(site, opcode, &[a, b, c])?;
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
            _ => return Ok(None),
        };
        self.result_of(site, result).map(Some)
    }

    pub(super) fn result_of(&mut self, site: &Site, result: Value) -> Result<Parts> {
        let image = self.b.limbs(result);
        if self.types.bits(site.ty) != 32 * image.len() as u64 {
            return site.unsupported_type(self.types, site.ty);
        }
        Ok(self.b.read_image(self.types, site.ty, &image, 0))
    }

    /// RDNA has one instruction for each width, which is told the signs of its factors.
    fn mixed_dot_product(&mut self, site: &Site, op: Amdgcn) -> Result<Value> {
        let opcode = if matches!(op, Sdot4 | Sudot4) {
            Opcode::v_dot4_i32_iu8
        } else {
            Opcode::v_dot8_i32_iu4
        };
        let (factors, fields) = match *site.args {
            [a, b, c, clamp] if matches!(op, Sdot4 | Sdot8) => (
                [a, b, c],
                Fields { neg: 3, clamp: self.immediate(site, clamp)? != 0, ..Fields::default() },
            ),
            _ => {
                let [a_signed, a, b_signed, b, c, clamp] = site.exactly()?;
                ([a, b, c], self.integer_fields(site, [a_signed, b_signed, clamp])?)
            }
        };
        let operands = self.operands(site, self.available(site, opcode)?, &factors)?;
        Ok(self.b.emit(Op::Accumulate(opcode, fields), Ty::B32, &operands))
    }

    /// From whether each factor is signed, and whether the sum saturates.
    fn integer_fields(&self, site: &Site, flags: [ir::Value; 3]) -> Result<Fields> {
        let [a, b, clamp] = flags.map(|flag| self.immediate(site, flag).map(|it| it as u8 & 1));
        Ok(Fields { neg: a? | b? << 1, clamp: clamp? == 1, ..Fields::default() })
    }

    fn scaled_mfma(&mut self, site: &Site) -> Result<Value> {
        let opcode = self.named_instruction(site)?;
        let [a, b, accumulator, a_format, b_format, a_byte, a_scales, b_byte, b_scales] =
            site.exactly()?;
        let cbsz = self.immediate(site, a_format)?;
        let blgp = self.immediate(site, b_format)?;
        let mut operands = Values::new();
        let mut scales = Values::new();
        let mut scale_bytes = [0; 2];
        for (factor, format, scale, byte) in
            [(a, cbsz, a_scales, a_byte), (b, blgp, b_scales, b_byte)]
        {
            // A narrow format may come in a vector that is longer than it needs.
            let ty = self.source.ty(factor);
            let parts = self.parts(factor)?;
            let image = self.b.image(self.types, ty, &parts);
            let dwords =
                [8, 8, 6, 6, 4].get(format as usize).and_then(|&dwords| image.get(..dwords));
            let Some(dwords) = dwords else { return site.unsupported_type(self.types, ty) };
            operands.push(self.b.pack(dwords));
            let scale = self.tuple(site, scale, 1)?;
            let scale = self.b.lshr(scale, 8 * (self.immediate(site, byte)? % 4));
            // The instruction picks the byte itself.
            let (dword, byte) = match self.b.function.as_immediate(scale, IntOp::LShr) {
                Some((dword, bits @ (8 | 16 | 24))) => (dword, bits as u8 / 8),
                _ => (scale, 0),
            };
            scale_bytes[scales.len()] = byte;
            scales.push(dword);
        }
        // As in LLVM, two scales of zero mean none.
        let is_plain = [a_scales, b_scales].iter().all(|&it| self.source.int(it) == Some(0));
        let opcode = if is_plain { opcode.unscaled().unwrap_or(opcode) } else { opcode };
        if !is_plain {
            operands.extend(scales);
        }
        let dwords = opcode.info().operands[0].dwords;
        operands.push(self.tuple(site, accumulator, dwords)?);
        let fields =
            Fields { scale_bytes, cbsz: cbsz as u8, blgp: blgp as u8, ..Fields::default() };
        Ok(self.b.emit(Op::Accumulate(opcode, fields), Ty::Dwords(dwords), &operands))
    }

    /// The vector instruction that has an intrinsic's name.
    pub(super) fn named_instruction(&self, site: &Site) -> Result<Opcode> {
        let opcode = Opcode::from_name(&format!("v_{}", site.short_name().replace('.', "_")));
        self.available(site, opcode.ok_or_else(|| self.lacks(site))?)
    }

    fn mfma(&mut self, site: &Site, is_sparse: bool) -> Result<Value> {
        let mut opcodes =
            mnemonics(site.short_name()).filter_map(|mnemonic| Opcode::from_name(&mnemonic));
        let Some(opcode) = opcodes.find(|&opcode| self.target.forms(opcode).is_some()) else {
            return Err(self.lacks(site));
        };
        let ty = Ty::Dwords(opcode.info().operands[0].dwords);
        let [a, b, accumulator, fourth, fifth, sixth] = site.exactly()?;
        let field = |value| self.immediate(site, value).map(|number| number as u8);
        if !is_sparse {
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

    fn wmma(&mut self, site: &Site) -> Result<Value> {
        let opcode = self.named_instruction(site)?;
        let integers = |flags| self.integer_fields(site, flags);
        let ([a, b, c], indices, fields) = match *site.args {
            [a_signed, a, b_signed, b, c, indices, clamp] => {
                ([a, b, c], Some(indices), integers([a_signed, b_signed, clamp])?)
            }
            [a_signed, a, b_signed, b, c, clamp] => {
                ([a, b, c], None, integers([a_signed, b_signed, clamp])?)
            }
            [a, b, c, indices] if opcode.is(Flags::TIED) => {
                ([a, b, c], Some(indices), Fields::default())
            }
            [a, b, c, high_half] => {
                let op_sel = (self.immediate(site, high_half)? as u8 & 1) << 2;
                ([a, b, c], None, Fields { op_sel, ..Fields::default() })
            }
            _ => (site.exactly()?, None, Fields::default()),
        };
        // A sparse product takes the indices as its third source, and accumulates in its result.
        let dwords = self.target.operand_dwords(opcode, &opcode.info().operands[0]);
        let mut operands = self.operands(site, opcode, &[a, b, indices.unwrap_or(c)])?;
        if opcode.is(Flags::TIED) {
            operands.push(self.tuple(site, c, dwords)?);
        }
        Ok(self.b.emit(Op::Accumulate(opcode, fields), Ty::Dwords(dwords), &operands))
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
    pub(super) fn operands(
        &mut self,
        site: &Site,
        opcode: Opcode,
        values: &[ir::Value],
    ) -> Result<Values> {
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
