//! The `llvm.amdgcn` intrinsics that query the dispatch, control the wave or stand for one
//! arithmetic instruction.

use rewave_ir::{
    Amdgcn::{self, *},
    Constant, IntPredicate, Type, UnusedInputs,
};
use rewave_isa::{Opcode, code::FixupKind, convention::WORKITEM_ID_BITS, target::Family};

use super::{Lowered, Site};
use crate::{
    diagnostic::{Result, unsupported},
    info::{WORKGROUP_IDS, WORKITEM_IDS},
    lir::{Directive, Format, Op, Space, Ty, Value, Values},
    lower::{
        Lowerer, Parts,
        arithmetic::{Float, by_format},
        shape::one,
    },
};

/// The instruction for an intrinsic that is overloaded on the format of its first operand.
#[rustfmt::skip]
fn float_instruction(op: Amdgcn, format: Format) -> Option<Opcode> {
    use {Format::*, Opcode::*};
    Some(match (op, format) {
        (Rcp, _) => by_format!(format, v_rcp_f16 v_rcp_f32 v_rcp_f64),
        (Rsq, _) => by_format!(format, v_rsq_f16 v_rsq_f32 v_rsq_f64),
        (Sqrt, _) => by_format!(format, v_sqrt_f16 v_sqrt_f32 v_sqrt_f64),
        (Fract, _) => by_format!(format, v_fract_f16 v_fract_f32 v_fract_f64),
        (FrexpMant, _) => by_format!(format, v_frexp_mant_f16 v_frexp_mant_f32 v_frexp_mant_f64),
        (FrexpExp, _) => by_format!(format, v_frexp_exp_i16_f16 v_frexp_exp_i32_f32 v_frexp_exp_i32_f64),
        (Class, _) => by_format!(format, v_cmp_class_f16 v_cmp_class_f32 v_cmp_class_f64),
        (DivFixup, _) => by_format!(format, v_div_fixup_f16 v_div_fixup_f32 v_div_fixup_f64),
        (Ldexp, F32) => v_ldexp_f32, (Ldexp, F64) => v_ldexp_f64,
        (DivFmas, F32) => v_div_fmas_f32, (DivFmas, F64) => v_div_fmas_f64,
        (Exp2, F16) => v_exp_f16, (Exp2, F32) => v_exp_f32,
        (Log, F16) => v_log_f16, (Log, F32) => v_log_f32,
        (Sin, F16) => v_sin_f16, (Sin, F32) => v_sin_f32,
        (Cos, F16) => v_cos_f16, (Cos, F32) => v_cos_f32,
        (Fmed3, F16) => v_med3_f16, (Fmed3, F32) => v_med3_f32,
        (TrigPreop, F64) => v_trig_preop_f64,
        _ => return None,
    })
}

/// The instruction for an intrinsic whose operands are the instruction's, and how many there are.
#[rustfmt::skip]
fn plain_instruction(op: Amdgcn) -> Option<(Opcode, usize)> {
    use Opcode::*;
    Some(match op {
        FMulLegacy => (v_mul_legacy_f32, 2),
        Cubeid => (v_cubeid_f32, 3), Cubema => (v_cubema_f32, 3),
        Cubesc => (v_cubesc_f32, 3), Cubetc => (v_cubetc_f32, 3),
        CvtPkrtz => (v_cvt_pkrtz_f16_f32, 2),
        CvtPknormI16 => (v_cvt_pknorm_i16_f32, 2), CvtPknormU16 => (v_cvt_pknorm_u16_f32, 2),
        CvtPkI16 => (v_cvt_pk_i16_i32, 2), CvtPkU16 => (v_cvt_pk_u16_u32, 2),
        CvtPkU8F32 => (v_cvt_pk_u8_f32, 3),
        MulI24 => (v_mul_i32_i24, 2), MulU24 => (v_mul_u32_u24, 2),
        MulhiI24 => (v_mul_hi_i32_i24, 2), MulhiU24 => (v_mul_hi_u32_u24, 2),
        Ubfe => (v_bfe_u32, 3), Sbfe => (v_bfe_i32, 3),
        Alignbit => (v_alignbit_b32, 3), Alignbyte => (v_alignbyte_b32, 3), Perm => (v_perm_b32, 3),
        Sffbh => (v_ffbh_i32, 1), Lerp => (v_lerp_u8, 3),
        SadU8 => (v_sad_u8, 3), SadHiU8 => (v_sad_hi_u8, 3), SadU16 => (v_sad_u16, 3),
        MsadU8 => (v_msad_u8, 3), PrngB32 => (v_prng_b32, 1),
        Dot4F32Fp8Fp8 => (v_dot4_f32_fp8_fp8, 3), Dot4F32Fp8Bf8 => (v_dot4_f32_fp8_bf8, 3),
        Dot4F32Bf8Fp8 => (v_dot4_f32_bf8_fp8, 3), Dot4F32Bf8Bf8 => (v_dot4_f32_bf8_bf8, 3),
        _ => return None,
    })
}

/// The instruction for an intrinsic with an effect, and whether it takes a 16-bit constant.
fn wave_instruction(op: Amdgcn) -> Option<(Opcode, bool)> {
    Some(match op {
        SBarrier => (Opcode::s_barrier, false),
        SDcacheInv => (Opcode::s_dcache_inv, false),
        SDcacheInvVol => (Opcode::s_dcache_inv_vol, false),
        SDcacheWb => (Opcode::s_dcache_wb, false),
        SDcacheWbVol => (Opcode::s_dcache_wb_vol, false),
        Endpgm => (Opcode::s_endpgm, false),
        SWaitcnt => (Opcode::s_waitcnt, true),
        SWaitLoadcnt => (Opcode::s_wait_loadcnt, true),
        SWaitStorecnt => (Opcode::s_wait_storecnt, true),
        SWaitDscnt => (Opcode::s_wait_dscnt, true),
        SWaitKmcnt => (Opcode::s_wait_kmcnt, true),
        SWaitExpcnt => (Opcode::s_wait_expcnt, true),
        SWaitSamplecnt => (Opcode::s_wait_samplecnt, true),
        SWaitBvhcnt => (Opcode::s_wait_bvhcnt, true),
        SBarrierWait => (Opcode::s_barrier_wait, true),
        SNop => (Opcode::s_nop, true),
        SSleep => (Opcode::s_sleep, true),
        SSetprio => (Opcode::s_setprio, true),
        SSethalt => (Opcode::s_sethalt, true),
        SIncperflevel => (Opcode::s_incperflevel, true),
        SDecperflevel => (Opcode::s_decperflevel, true),
        _ => return None,
    })
}

impl Lowerer<'_> {
    pub(super) fn input_intrinsic(&mut self, site: &Site, input: UnusedInputs) -> Parts {
        let value = self.dispatch_input(input);
        let parts = self.b.limbs(value);
        self.within(site.call.result.range.as_deref(), site.ty, parts)
    }

    pub(super) fn target_intrinsic(&mut self, site: &Site, op: Amdgcn) -> Lowered {
        let result = match op {
            KernargSegmentPtr => self.inputs.kernarg.unwrap_or_else(|| self.b.constant(0, Ty::B64)),
            WavefrontSize => self.b.dword(self.target.wave_size()),
            GroupStaticSize if self.source.is_kernel() => self.linked(FixupKind::StaticLdsSize),
            IsShared | IsPrivate => {
                let pointer = self.scalar(site.exactly::<1>()?[0])?;
                self.b
                    .points_into(pointer, if op == IsShared { Space::Lds } else { Space::Private })
            }
            SMemtime => return self.read_clock(site, Opcode::s_memtime),
            SMemrealtime => return self.read_clock(site, Opcode::s_memrealtime),
            SSendmsgRtn => {
                let (opcode, ty) = match self.types.bits(site.ty) {
                    64 => (Opcode::s_sendmsg_rtn_b64, Ty::B64),
                    _ => (Opcode::s_sendmsg_rtn_b32, Ty::B32),
                };
                let message = self.field(site, 1)?;
                self.b.emit(Op::Salu(self.available(site, opcode)?), ty, &[message])
            }
            SGetpc => self.b.emit(Op::Salu(Opcode::s_getpc_b64), Ty::B64, &[]),
            WaveId => {
                let [_, _, packed] =
                    self.inputs.trap_temporaries.ok_or_else(|| self.lacks(site))?;
                let shifted = self.b.lshr(packed, 25);
                self.b.and(shifted, 31)
            }
            SGetreg => {
                let field = self.immediate(site, site.args[0])?;
                self.b.hardware_register(field & 0xffff)
            }
            SSetreg => {
                let field = self.immediate(site, site.args[0])?;
                let value = self.scalar(site.args[1])?;
                self.b.set_hardware_register(field & 0xffff, value);
                return Ok(Some(Parts::new()));
            }
            SSendmsg | SSendmsghalt => {
                let operands = [self.field(site, 2)?, self.parts(site.args[1])?[0]];
                let opcode = if op == SSendmsg { Opcode::s_sendmsg } else { Opcode::s_sendmsghalt };
                self.b.effect(Op::SendMessage(opcode), &operands);
                return Ok(Some(Parts::new()));
            }
            SBarrierSignal => {
                let opcode = self.available(site, Opcode::s_barrier_signal)?;
                let [number] = site.exactly()?;
                let number = self.b.dword(self.immediate(site, number)?);
                self.b.effect(Op::Salu(opcode), &[number]);
                return Ok(Some(Parts::new()));
            }
            SchedBarrier => {
                let [mask] = site.exactly()?;
                let mask = self.immediate(site, mask)? as u16;
                self.b.effect(Op::Schedule(Directive::Barrier(mask)), &[]);
                return Ok(Some(Parts::new()));
            }
            SchedGroupBarrier => {
                let [mask, size, _pipeline] = site.exactly()?;
                let mask = self.immediate(site, mask)? as u16;
                let size = self.immediate(site, size)?.try_into().unwrap_or(u16::MAX);
                self.b.effect(Op::Schedule(Directive::Group { mask, size }), &[]);
                return Ok(Some(Parts::new()));
            }
            IglpOpt => {
                let [strategy] = site.exactly()?;
                if let Some(directive) = Directive::of_strategy(self.immediate(site, strategy)?) {
                    self.b.effect(Op::Schedule(directive), &[]);
                }
                return Ok(Some(Parts::new()));
            }
            WaveBarrier => {
                // A wait for nothing is no instruction, but the scheduler moves no access across it.
                self.b.effect(Op::Wait(Default::default()), &[]);
                return Ok(Some(Parts::new()));
            }
            _ if let Some((opcode, has_field)) = wave_instruction(op) => {
                // Where it is missing, a signal and a wait stand in for it.
                if opcode != Opcode::s_barrier {
                    self.available(site, opcode)?;
                }
                let field = if has_field { Some(self.field(site, 1)?) } else { None };
                self.b.effect(Op::Salu(opcode), field.as_slice());
                return Ok(Some(Parts::new()));
            }
            _ => return self.arithmetic_instruction(site, op),
        };
        Ok(Some(self.b.limbs(result)))
    }

    /// `exec` and its halves. The other registers that LLVM names hold nothing that a program set.
    pub(super) fn read_register(&mut self, site: &Site) -> Lowered {
        let name = match self.source.constant(site.args[0]) {
            Some(Constant::Metadata(node)) => node.items().first().and_then(|it| it.as_str()),
            _ => None,
        };
        let name = name.unwrap_or_default();
        let halves = match (name, site.ty) {
            ("exec", Type::I64) => 0..2,
            ("exec_lo", Type::I32) => 0..1,
            ("exec_hi", Type::I32) => 1..2,
            _ => {
                let ty = self.types.display(site.ty);
                return unsupported(format_args!("reading the register `{name}` as `{ty}`"));
            }
        };
        let active = self.b.boolean(true);
        let mask = self.b.emit(Op::Ballot, Ty::B64, &[active]);
        let dwords = self.b.dwords(mask);
        Ok(Some(Parts::from_slice(&dwords[halves])))
    }

    pub(super) fn read_cycles(&mut self, site: &Site) -> Lowered {
        /// The 32 bits of `SHADER_CYCLES`, as an operand of `s_getreg_b32`. The upper ones are next.
        const CYCLES: u32 = 29 | 31 << 11;
        let zero = self.b.dword(0);
        let b = &mut self.b;
        Ok(Some(Parts::from_slice(&match self.target.family() {
            Family::Gfx9 | Family::Gfx10 => return self.read_clock(site, Opcode::s_memtime),
            Family::Gfx11 => [b.hardware_register(29 | 19 << 11), zero],
            Family::Gfx12 => {
                // If the low half wraps between the readings, that moment is the answer.
                let [before, low, high] =
                    [CYCLES + 1, CYCLES, CYCLES + 1].map(|field| b.hardware_register(field));
                let is_same = b.compare_limbs(IntPredicate::Eq, &[before], &[high]);
                [b.select_limbs(is_same, &[low], &[zero])[0], high]
            }
        })))
    }

    pub(super) fn read_steady_clock(&mut self, site: &Site) -> Lowered {
        const GET_REAL_TIME: u32 = 131;
        if self.target.forms(Opcode::s_sendmsg_rtn_b64).is_none() {
            return self.read_clock(site, Opcode::s_memrealtime);
        }
        let message = self.b.dword(GET_REAL_TIME);
        let time = self.b.emit(Op::Salu(Opcode::s_sendmsg_rtn_b64), Ty::B64, &[message]);
        Ok(Some(self.b.limbs(time)))
    }

    /// The first of `count` arguments, as an instruction's 16-bit field.
    fn field(&mut self, site: &Site, count: usize) -> Result<Value> {
        if site.args.len() != count {
            return unsupported(format_args!(
                "`llvm.{}` with {} arguments",
                site.name,
                site.args.len()
            ));
        }
        let number = self.immediate(site, site.args[0])?;
        Ok(self.b.dword(number & 0xffff))
    }

    fn dispatch_input(&mut self, input: UnusedInputs) -> Value {
        if let Some([x, y_and_z, _]) = self.inputs.trap_temporaries
            && WORKGROUP_IDS.contains(input)
        {
            return match input {
                UnusedInputs::WORKGROUP_ID_X => x,
                UnusedInputs::WORKGROUP_ID_Y => self.b.and(y_and_z, 0xffff),
                _ => self.b.lshr(y_and_z, 16),
            };
        }
        let dimension = WORKITEM_IDS.iter().position(|id| id == input);
        if let Some(&id) = dimension.and_then(|it| self.inputs.separate_workitem_ids.get(it)) {
            return id;
        }
        let found = self.inputs.implicit.iter().find(|(it, _)| it.what.contains(input));
        let &(.., value) = found.expect("function info enables every input that is read");
        let Some(dimension) = dimension else { return value };
        let mask = (self.largest_workitem_id(dimension) + 1).next_power_of_two().min(1024) - 1;
        let shifted = self.b.lshr(value, WORKITEM_ID_BITS * dimension as u32);
        self.b.and(shifted, mask)
    }

    /// Each argument as one value. `None` if one has more than two dwords.
    pub(super) fn short_operands(&mut self, site: &Site) -> Result<Option<Values>> {
        let mut operands = Values::new();
        for &argument in site.args {
            let ty = self.source.ty(argument);
            let parts = self.parts(argument)?;
            let image = if ty == Type::I1 { parts } else { self.b.image(self.types, ty, &parts) };
            if image.len() > 2 {
                return Ok(None);
            }
            operands.push(self.b.pack(&image));
        }
        Ok(Some(operands))
    }

    fn arithmetic_instruction(&mut self, site: &Site, op: Amdgcn) -> Lowered {
        let format = site.args.first().map(|&first| self.source.ty(first));
        let format = format.filter(|ty| [Type::HALF, Type::FLOAT, Type::DOUBLE].contains(ty));
        let format = format.map(|ty| Float::of(ty).format());
        let Some(operands) = self.short_operands(site)? else { return Ok(None) };
        let opcode = match (op, format, &operands[..]) {
            (
                DivScale,
                Some(format @ (Format::F32 | Format::F64)),
                &[numerator, denominator, _],
            ) => {
                let scaled =
                    if self.immediate(site, site.args[2])? != 0 { numerator } else { denominator };
                let opcode = if format == Format::F64 {
                    Opcode::v_div_scale_f64
                } else {
                    Opcode::v_div_scale_f32
                };
                let results = self.b.emit_results(
                    Op::Valu(opcode),
                    &[format.ty(), Ty::Bool],
                    &[scaled, denominator, numerator],
                );
                return Ok(Some(
                    self.b.limbs(results[0]).into_iter().chain([results[1]]).collect(),
                ));
            }
            (_, Some(format), _) if let Some(opcode) = float_instruction(op, format) => opcode,
            _ if let Some((opcode, count)) = plain_instruction(op) => {
                if count != operands.len() || self.types.bits(site.ty) != 32 {
                    return site.unsupported_type(self.types, site.ty);
                }
                opcode
            }
            _ => return Ok(None),
        };
        self.available(site, opcode)?;
        if site.ty == Type::I1 {
            return Ok(Some(one(self.b.valu(opcode, Ty::Bool, &operands))));
        }
        let result =
            self.b.valu(opcode, Ty::Dwords(self.types.bits(site.ty).div_ceil(32) as u8), &operands);
        let image = self.b.dwords(result);
        Ok(Some(self.b.read_image(self.types, site.ty, &image, 0)))
    }
}
