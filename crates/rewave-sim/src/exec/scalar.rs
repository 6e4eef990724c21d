//! Scalar arithmetic.

use rewave_isa::{Inst, Opcode, Operand, Reg};

use super::bits::{first_unlike_sign, ones, position, signed};
use super::{Behaviour, Unit, Usage, register};

/// From two operands and SCC, the result. A 32-bit operand has no upper bits, and a 32-bit
/// destination drops them.
type Compute = fn(u64, u64, &mut bool) -> u64;

enum Form {
    /// The destination takes a function of the sources.
    Plain(Compute),
    /// SCC then tells whether the result is non-zero.
    Tested(fn(u64, u64) -> u64),
    /// The destination is also the first operand.
    Update(Compute),
    /// EXEC takes a function of the source and itself; the destination takes the old EXEC.
    SaveExec(fn(u64, u64) -> u64),
    /// Both take the result.
    WriteExec(fn(u64, u64) -> u64),
    Compare(fn(u64, u64) -> bool),
}

pub(super) fn behaviour(inst: &Inst) -> Option<Behaviour> {
    let Some(form) = form(inst.opcode) else { return comparison(inst) };
    let usage = Usage::new(Unit::Salu, inst, usize::from(!matches!(form, Form::Compare(_))));
    let first = *inst.operands.first()?;
    let a = *inst.operands.get(1)?;
    let b = inst.operands.get(2).copied().unwrap_or(Operand::Off);
    let dst = register(inst, 0);
    match form {
        Form::Compare(test) => {
            usage.does(move |wave, _| wave.scc = test(wave.uniform(first), wave.uniform(a)))
        }
        Form::Tested(compute) => {
            let dst = dst?;
            usage.does(move |wave, _| {
                let result =
                    compute(wave.uniform(a), wave.uniform(b)) & ones(32 * u32::from(dst.dwords));
                wave.set_scalar(dst, result);
                wave.scc = result != 0;
            })
        }
        Form::Plain(compute) | Form::Update(compute) => {
            let updates = matches!(form, Form::Update(_));
            let (dst, (a, b)) = (dst?, if updates { (first, a) } else { (a, b) });
            usage.reading(updates.then_some(dst)).does(move |wave, _| {
                let result = compute(wave.uniform(a), wave.uniform(b), &mut wave.scc);
                wave.set_scalar(dst, result);
            })
        }
        Form::SaveExec(compute) | Form::WriteExec(compute) => {
            let dst = dst?;
            let saves = matches!(form, Form::SaveExec(_));
            let exec = Reg::new(Reg::EXEC.first, dst.dwords);
            usage.reading(exec).writing(exec).does(move |wave, _| {
                let old = wave.scalar(exec);
                wave.set_scalar(exec, compute(wave.uniform(a), old));
                wave.scc = wave.scalar(exec) != 0;
                wave.set_scalar(dst, if saves { old } else { wave.scalar(exec) });
            })
        }
    }
}

/// `s_cmp_*` and `s_cmpk_*`, by the parts of their names.
fn comparison(inst: &Inst) -> Option<Behaviour> {
    let (family, rest) = inst.opcode.name().strip_prefix("s_")?.split_once('_')?;
    let second_width = match family {
        "cmp" => 32,
        "cmpk" => 16,
        _ => return None,
    };
    let (relation, ty) = rest.split_once('_')?;
    let relation = super::vector::Relation::of_integers(relation)?;
    let is_signed = ty == "i32";
    let a = *inst.operands.first()?;
    let b = *inst.operands.get(1)?;
    Usage::new(Unit::Salu, inst, 0).does(move |wave, _| {
        let a = wave.uniform(a);
        let b = wave.uniform(b);
        wave.scc = if is_signed {
            relation.holds(signed(a, 32), signed(b, second_width))
        } else {
            relation.holds(a, b)
        };
    })
}

fn form(opcode: Opcode) -> Option<Form> {
    use Form::*;
    use Opcode::*;
    Some(match opcode {
        // `indexed` has already applied M0 to the relative moves.
        s_mov_b32 | s_mov_b64 | s_movrels_b32 | s_movrels_b64 | s_movreld_b32 | s_movreld_b64 => {
            Plain(|a, _, _| a)
        }
        s_movk_i32 => Plain(|k, _, _| signed(k, 16) as u64),
        s_cselect_b32 | s_cselect_b64 => Plain(|a, b, scc| if *scc { a } else { b }),
        s_cmov_b32 | s_cmov_b64 => Update(|d, a, scc| if *scc { a } else { d }),
        s_cmovk_i32 => Update(|d, k, scc| if *scc { signed(k, 16) as u64 } else { d }),

        s_add_u32 => Plain(|a, b, scc| carry(a + b, scc)),
        s_addc_u32 => Plain(|a, b, scc| carry(a + b + u64::from(*scc), scc)),
        s_sub_u32 => Plain(|a, b, scc| carry(a.wrapping_sub(b), scc)),
        s_subb_u32 => Plain(|a, b, scc| carry(a.wrapping_sub(b + u64::from(*scc)), scc)),
        s_lshl1_add_u32 => Plain(|a, b, scc| carry((a << 1) + b, scc)),
        s_lshl2_add_u32 => Plain(|a, b, scc| carry((a << 2) + b, scc)),
        s_lshl3_add_u32 => Plain(|a, b, scc| carry((a << 3) + b, scc)),
        s_lshl4_add_u32 => Plain(|a, b, scc| carry((a << 4) + b, scc)),
        s_add_i32 => Plain(|a, b, scc| overflow(signed(a, 32) + signed(b, 32), scc)),
        s_sub_i32 => Plain(|a, b, scc| overflow(signed(a, 32) - signed(b, 32), scc)),
        s_addk_i32 => Update(|d, k, scc| overflow(signed(d, 32) + signed(k, 16), scc)),
        s_add_u64 => Plain(|a, b, _| a.wrapping_add(b)),
        s_sub_u64 => Plain(|a, b, _| a.wrapping_sub(b)),
        s_mul_u64 => Plain(|a, b, _| a.wrapping_mul(b)),
        s_mul_i32 => Plain(|a, b, _| a * b),
        s_mulk_i32 => Update(|d, k, _| (signed(d, 32) * signed(k, 16)) as u64),
        s_mul_hi_u32 => Plain(|a, b, _| (a * b) >> 32),
        s_mul_hi_i32 => Plain(|a, b, _| ((signed(a, 32) * signed(b, 32)) >> 32) as u64),
        s_min_u32 => Plain(|a, b, scc| first_if(a < b, a, b, scc)),
        s_max_u32 => Plain(|a, b, scc| first_if(a > b, a, b, scc)),
        s_min_i32 => Plain(|a, b, scc| first_if((a as i32) < b as i32, a, b, scc)),
        s_max_i32 => Plain(|a, b, scc| first_if(a as i32 > b as i32, a, b, scc)),
        s_abs_i32 => Tested(|a, _| signed(a, 32).unsigned_abs()),
        s_absdiff_i32 => Tested(|a, b| signed(a.wrapping_sub(b), 32).unsigned_abs()),

        s_not_b32 | s_not_b64 => Tested(|a, _| !a),
        s_and_b32 | s_and_b64 => Tested(|a, b| a & b),
        s_or_b32 | s_or_b64 => Tested(|a, b| a | b),
        s_xor_b32 | s_xor_b64 => Tested(|a, b| a ^ b),
        s_andn2_b32 | s_andn2_b64 => Tested(|a, b| a & !b),
        s_orn2_b32 | s_orn2_b64 => Tested(|a, b| a | !b),
        s_nand_b32 | s_nand_b64 => Tested(|a, b| !(a & b)),
        s_nor_b32 | s_nor_b64 => Tested(|a, b| !(a | b)),
        s_xnor_b32 | s_xnor_b64 => Tested(|a, b| !(a ^ b)),

        s_and_saveexec_b32 | s_and_saveexec_b64 => SaveExec(|a, exec| a & exec),
        s_or_saveexec_b32 | s_or_saveexec_b64 => SaveExec(|a, exec| a | exec),
        s_xor_saveexec_b32 | s_xor_saveexec_b64 => SaveExec(|a, exec| a ^ exec),
        s_andn1_saveexec_b32 | s_andn1_saveexec_b64 => SaveExec(|a, exec| !a & exec),
        s_andn2_saveexec_b32 | s_andn2_saveexec_b64 => SaveExec(|a, exec| a & !exec),
        s_orn1_saveexec_b32 | s_orn1_saveexec_b64 => SaveExec(|a, exec| !a | exec),
        s_orn2_saveexec_b32 | s_orn2_saveexec_b64 => SaveExec(|a, exec| a | !exec),
        s_nand_saveexec_b32 | s_nand_saveexec_b64 => SaveExec(|a, exec| !(a & exec)),
        s_nor_saveexec_b32 | s_nor_saveexec_b64 => SaveExec(|a, exec| !(a | exec)),
        s_xnor_saveexec_b32 | s_xnor_saveexec_b64 => SaveExec(|a, exec| !(a ^ exec)),
        s_andn1_wrexec_b32 | s_andn1_wrexec_b64 => WriteExec(|a, exec| !a & exec),
        s_andn2_wrexec_b32 | s_andn2_wrexec_b64 => WriteExec(|a, exec| a & !exec),

        s_lshl_b32 => Tested(|a, b| a << (b & 31)),
        s_lshl_b64 => Tested(|a, b| a << (b & 63)),
        s_lshr_b32 => Tested(|a, b| a >> (b & 31)),
        s_lshr_b64 => Tested(|a, b| a >> (b & 63)),
        s_ashr_i32 => Tested(|a, b| (signed(a, 32) >> (b & 31)) as u64),
        s_ashr_i64 => Tested(|a, b| (a as i64 >> (b & 63)) as u64),
        s_bfm_b32 => Plain(|a, b, _| ones(a as u32 & 31) << (b & 31)),
        s_bfm_b64 => Plain(|a, b, _| ones(a as u32 & 63) << (b & 63)),
        s_bfe_u32 => Tested(|a, b| a >> (b & 31) & ones(field_width(b))),
        s_bfe_u64 => Tested(|a, b| a >> (b & 63) & ones(field_width(b))),
        s_bfe_i32 => Tested(|a, b| signed_field(signed(a, 32) >> (b & 31), b)),
        s_bfe_i64 => Tested(|a, b| signed_field(a as i64 >> (b & 63), b)),
        s_sext_i32_i8 => Plain(|a, _, _| signed(a, 8) as u64),
        s_sext_i32_i16 => Plain(|a, _, _| signed(a, 16) as u64),
        s_pack_ll_b32_b16 => Plain(|a, b, _| a & 0xffff | b << 16),
        s_pack_lh_b32_b16 => Plain(|a, b, _| a & 0xffff | b & 0xffff_0000),
        s_pack_hl_b32_b16 => Plain(|a, b, _| a >> 16 | b << 16),
        s_pack_hh_b32_b16 => Plain(|a, b, _| a >> 16 | b & 0xffff_0000),

        s_brev_b32 => Plain(|a, _, _| a.reverse_bits() >> 32),
        s_brev_b64 => Plain(|a, _, _| a.reverse_bits()),
        s_bcnt0_i32_b32 => Tested(|a, _| (a as u32).count_zeros().into()),
        s_bcnt0_i32_b64 => Tested(|a, _| a.count_zeros().into()),
        s_bcnt1_i32_b32 | s_bcnt1_i32_b64 => Tested(|a, _| a.count_ones().into()),
        s_ff0_i32_b32 => Plain(|a, _, _| position(a.trailing_ones(), 32).into()),
        s_ff0_i32_b64 => Plain(|a, _, _| position(a.trailing_ones(), 64).into()),
        s_ff1_i32_b32 | s_ff1_i32_b64 => Plain(|a, _, _| position(a.trailing_zeros(), 64).into()),
        s_flbit_i32_b32 => Plain(|a, _, _| position((a as u32).leading_zeros(), 32).into()),
        s_flbit_i32_b64 => Plain(|a, _, _| position(a.leading_zeros(), 64).into()),
        s_flbit_i32 => Plain(|a, _, _| first_unlike_sign(a, 32).into()),
        s_flbit_i32_i64 => Plain(|a, _, _| first_unlike_sign(a, 64).into()),
        s_bitset0_b32 => Update(|d, a, _| d & !(1 << (a & 31))),
        s_bitset0_b64 => Update(|d, a, _| d & !(1 << (a & 63))),
        s_bitset1_b32 => Update(|d, a, _| d | 1 << (a & 31)),
        s_bitset1_b64 => Update(|d, a, _| d | 1 << (a & 63)),
        s_bitcmp0_b32 => Compare(|a, b| a >> (b & 31) & 1 == 0),
        s_bitcmp0_b64 => Compare(|a, b| a >> (b & 63) & 1 == 0),
        s_bitcmp1_b32 => Compare(|a, b| a >> (b & 31) & 1 == 1),
        s_bitcmp1_b64 => Compare(|a, b| a >> (b & 63) & 1 == 1),
        s_wqm_b32 | s_wqm_b64 => Tested(|a, _| gather(|bit| a >> (bit & !3) & 15 != 0)),
        s_quadmask_b32 | s_quadmask_b64 => {
            Tested(|a, _| gather(|bit| a.unbounded_shr(4 * bit) & 15 != 0))
        }
        s_bitreplicate_b64_b32 => Plain(|a, _, _| gather(|bit| a >> (bit / 2) & 1 != 0)),
        _ => return None,
    })
}

fn carry(exact: u64, scc: &mut bool) -> u64 {
    *scc = exact >> 32 != 0;
    exact
}

fn overflow(exact: i64, scc: &mut bool) -> u64 {
    *scc = i32::try_from(exact).is_err();
    exact as u64
}

fn first_if(condition: bool, a: u64, b: u64, scc: &mut bool) -> u64 {
    *scc = condition;
    if condition { a } else { b }
}

fn field_width(control: u64) -> u32 {
    (control >> 16 & 0x7f) as u32
}

fn signed_field(shifted: i64, control: u64) -> u64 {
    signed(shifted as u64, field_width(control)) as u64
}

fn gather(is_set: impl Fn(u32) -> bool) -> u64 {
    (0..64).map(|bit| u64::from(is_set(bit)) << bit).sum()
}
