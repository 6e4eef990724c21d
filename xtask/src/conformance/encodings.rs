//! Every opcode in every encoding, with varied operands and modifiers, against llvm-mc.

use anyhow::{Context, Result};
use fastrand::Rng;
use rewave_isa::target::{Features, Processor};
use rewave_isa::{
    Encoding, Extra, Flags, Inst, Opcode, Operand, OperandType, Reg, Target, decode, encode,
    is_inline_constant, parse,
};

use super::forms;
use crate::{llvm, processors};

/// How often each form is mutated.
const STEPS: usize = 150;

pub(super) fn check() -> Result<String> {
    let (mut forms, mut instructions, mut faults) = (0, 0, Vec::new());
    for target in processors::targets_with_own_table() {
        let mut varied = Vec::new();
        let mut random = Rng::with_seed(1);
        let plain = forms::of(target, &mut random)?;
        for form in &plain {
            if let Err(error) = vary(target, form.clone(), &mut random, &mut varied) {
                faults.push(format!("{target}: {error:#}"));
            }
        }
        forms += plain.len();
        instructions += plain.len() + varied.len();
        let may_be_refused =
            |inst: &Inst| is_loosely_checked(target, inst) && !plain.contains(inst);
        let names_halves = |inst: &Inst| {
            let text = inst.display(target).to_string();
            let halves = target.forms(inst.opcode).map_or(0, |forms| forms.half_mask());
            halves & inst.modifiers.op_sel != 0 || text.contains(".l") || text.contains(".h")
        };
        let (halves, whole): (Vec<_>, Vec<_>) =
            plain.iter().cloned().chain(varied).partition(names_halves);
        compare(target, &target.to_string(), &whole, may_be_refused, &mut faults)?;
        compare(target, &llvm::with_register_halves(target), &halves, may_be_refused, &mut faults)?;
    }
    llvm::ensure_agreement(&faults)?;
    Ok(format!("{instructions} instructions in {forms} forms agree with llvm-mc"))
}

/// Whether rewave only reads it, and so takes some mixes of operands that llvm-mc refuses.
fn is_loosely_checked(target: Target, inst: &Inst) -> bool {
    let is_dot = |half: &Inst| half.opcode.is(Flags::DOT);
    let pairs_dot = inst.halves().is_some_and(|halves| halves.iter().any(is_dot));
    let has_scalar_scale = inst.opcode.unscaled().is_some()
        && inst.operands[4..].iter().any(|scale| !scale.reg().is_some_and(Reg::is_vgpr));
    inst.is_opaque() || target.has(Features::LONG_DUALS) || pairs_dot || has_scalar_scale
}

/// Instructions that llvm-mc 22 mishandles, though it takes their siblings.
fn trips_llvm(target: Target, inst: &Inst) -> bool {
    let returns_agpr = inst.written().any(Reg::is_agpr);
    let has_constant = |bits| inst.operands.contains(&Operand::Const(bits));
    match inst.opcode {
        // It drops `sc1`.
        _ if target.processor == Processor::Gfx90a
            && inst.opcode.is(Flags::ATOMIC)
            && inst.modifiers.sc1 =>
        {
            inst.opcode.name().contains("_f")
        }
        _ if inst.opcode.is(Flags::ATOMIC) && inst.opcode.name().ends_with("f64") => {
            returns_agpr && inst.modifiers.sc1
        }
        // It reads its own `0.5` back as zero.
        Opcode::s_setreg_imm32_b32 => {
            matches!(inst.operands[1], Operand::Const(bits) if bits > 64 && is_inline_constant(bits, OperandType::B32))
        }
        // It widens these literals, or misreads these operands.
        _ if target.has(Features::WIDE_LITERALS) && has_short_wide_literal(inst) => true,
        Opcode::v_cvt_pk_fp8_f16 | Opcode::v_cvt_pk_bf8_f16 => inst.operands[1].reg().is_none(),
        Opcode::v_wmma_f32_16x16x4_f32 => inst.modifiers.neg_hi & 3 != 0,
        // It takes the 64-bit encoding for any pair that has one.
        _ if fits_short_dual(target, inst) => true,
        // It refuses the rest.
        Opcode::v_dot2c_f32_f16 if target.has(Features::WAVE32) => {
            matches!(inst.operands[1], Operand::Literal(_))
        }
        _ if signs_odd_literal(inst) => true,
        _ if inst.opcode.is(Flags::ATOMIC) && inst.modifiers.scope == 3 => {
            inst.modifiers.temporal_hint() == 3
        }
        Opcode::s_load_dwordx3 | Opcode::s_buffer_load_dwordx3 => {
            inst.written().any(|reg| !reg.is_sgpr())
        }
        Opcode::v_cvt_pk_f32_fp8 | Opcode::v_cvt_pk_f32_bf8
            if target.has(Features::REGISTER_HALVES) =>
        {
            inst.operands[1].reg().is_none()
        }
        Opcode::v_wmma_i32_16x16x16_iu8 | Opcode::v_wmma_i32_16x16x16_iu4 => {
            has_constant(0x3e22_f983)
        }
        Opcode::v_wmma_bf16_16x16x16_bf16 => inst.operands[3].reg().is_none(),
        Opcode::global_atomic_add_f32 | Opcode::global_atomic_pk_add_f16 => returns_agpr,
        Opcode::v_ldexp_f16 => {
            matches!(inst.encoding, Encoding::Sdwa | Encoding::E64Dpp)
                && inst.operands[2].reg().is_none()
        }
        _ => {
            matches!(inst.encoding, Encoding::Sdwa | Encoding::E64Dpp)
                && inst.opcode.info().sources().iter().any(|source| source.ty == OperandType::B16)
                && has_constant(0x3e22_f983)
        }
    }
}

/// A 32-bit literal for a 64-bit operand, which is forced or has its top bit set.
fn has_short_wide_literal(inst: &Inst) -> bool {
    inst.operands.iter().zip(inst.opcode.info().operands).any(|(&operand, about)| {
        about.ty.bits() == 64
            && match operand {
                Operand::Const(bits) => {
                    bits >> 31 != 0
                        && !is_inline_constant(bits, about.ty)
                        && about.ty != OperandType::F64
                }
                other => matches!(other, Operand::Literal(_)),
            }
    })
}

fn fits_short_dual(target: Target, inst: &Inst) -> bool {
    let is_long = |inst: &Inst| inst.modifiers.extras.has(Extra::LongDual);
    is_long(inst)
        && parse(target, &inst.display(target).to_string()).is_ok_and(|it| !is_long(&it.inst))
}

/// A sign on `lit(...)`, which llvm-mc makes inline, or on an f64 that has no decimal spelling.
fn signs_odd_literal(inst: &Inst) -> bool {
    let signed = inst.modifiers.neg | inst.modifiers.abs;
    let mut sources = inst.sources().iter().zip(inst.opcode.info().sources()).enumerate();
    sources.any(|(index, (&operand, about))| {
        signed >> index & 1 != 0
            && match operand {
                Operand::Const(bits) if about.ty == OperandType::F64 => {
                    !is_inline_constant(bits, about.ty) && !f64::from_bits(bits).is_normal()
                }
                other => matches!(other, Operand::Literal(_)),
            }
    })
}

/// Walks from a form by flipping bits and planting constants, keeping what rewave finds legal.
fn vary(target: Target, mut inst: Inst, random: &mut Rng, samples: &mut Vec<Inst>) -> Result<()> {
    const CONSTANTS: [u64; 12] = [
        0,
        64,
        65,
        u64::MAX,
        0xffff,
        0xffef,
        0x3800,
        0x3118,
        0x3f00_0000,
        0x8000_0000,
        0x3fe0 << 48,
        0x4008 << 48,
    ];
    let mut bytes = encode(target, &inst)
        .with_context(|| format!("cannot encode: {}", inst.display(target)))?;
    for (index, operand) in inst.opcode.info().operands.iter().enumerate() {
        for special in [
            Reg::VCC,
            Reg::M0,
            Reg::EXEC,
            Reg::EXEC_HI,
            Reg::FLAT_SCRATCH,
            Reg::SHARED_BASE,
            Reg::null(1),
        ] {
            let mut with = inst.clone();
            with.operands[index] =
                Reg::new(special.first, target.operand_dwords(inst.opcode, operand)).into();
            samples.extend(encode(target, &with).is_ok().then_some(with));
        }
    }
    for _ in 0..STEPS {
        let mut next = inst.clone();
        if random.usize(..4) == 0 && !next.operands.is_empty() {
            let constant = CONSTANTS[random.usize(..CONSTANTS.len())];
            next.operands[random.usize(..inst.operands.len())] = Operand::Const(constant);
        } else {
            let mut flipped = bytes.bytes().to_vec();
            let bit = random.usize(..8 * flipped.len());
            flipped[bit / 8] ^= 1 << (bit % 8);
            flipped.extend([0; 16]);
            next = decode(target, &flipped).map_or(next, |(decoded, _)| decoded);
        }
        if let Ok(encoded) = encode(target, &next)
            && (next.opcode, next.encoding) == (inst.opcode, inst.encoding)
            && encoded != bytes
            && !trips_llvm(target, &next)
        {
            samples.push(next.clone());
            (inst, bytes) = (next, encoded);
        }
    }
    Ok(())
}

fn compare(
    target: Target,
    cpu: &str,
    samples: &[Inst],
    may_be_refused: impl Fn(&Inst) -> bool,
    faults: &mut Vec<String>,
) -> Result<()> {
    let bytes_of = |inst: &Inst| encode(target, inst).ok().map(|encoded| encoded.bytes().to_vec());
    let reparse = |text: &str| bytes_of(&parse(target, text).ok()?.inst);
    let texts: Vec<String> = samples.iter().map(|inst| inst.display(target).to_string()).collect();
    let assembled = llvm::assemble(cpu, &texts)?;

    // llvm-mc's own spelling is at times ambiguous, so it is held to what llvm-mc makes of it.
    let spellings: Vec<String> =
        assembled.iter().flatten().map(|listed| listed.text.clone()).collect();
    for (text, theirs) in spellings.iter().zip(llvm::assemble(cpu, &spellings)?) {
        if theirs.is_some_and(|theirs| reparse(text) != Some(theirs.bytes)) {
            faults.push(format!("rewave parses llvm-mc's spelling differently: {text}"));
        }
    }
    for ((inst, text), theirs) in samples.iter().zip(&texts).zip(assembled) {
        let ours = bytes_of(inst);
        let decoded = ours.as_ref().and_then(|bytes| bytes_of(&decode(target, bytes).ok()?.0));
        let fault = match theirs {
            None if may_be_refused(inst) => continue,
            None => "llvm-mc refuses",
            Some(theirs) if Some(&theirs.bytes) != ours.as_ref() => "llvm-mc encodes differently",
            _ if decoded != ours => "decoding loses something",
            _ if reparse(text) != ours => "parsing loses something",
            _ => continue,
        };
        faults.push(format!("{target}: {fault}: {text}"));
    }
    Ok(())
}
