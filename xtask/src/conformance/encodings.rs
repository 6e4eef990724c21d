//! Every opcode in every encoding, with varied operands and modifiers, against llvm-mc.

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use rewave_isa::target::{Features, Processor};
use rewave_isa::{
    Accepts, Dpp, Encoding, Field, Flags, Format, Inst, Opcode, Operand, OperandType, Reg, Target,
    decode, encode, is_inline_constant, parse,
};

use crate::{llvm, processors};

/// How often each form is mutated.
const STEPS: usize = 150;

pub(super) fn check() -> Result<String> {
    let (mut forms, mut instructions, mut faults) = (0, 0, Vec::new());
    for target in processors::targets_with_own_table().filter(|it| !it.has(Features::LONG_DUALS)) {
        let mut samples = Vec::new();
        let mut random = Rng::with_seed(1);
        for opcode in processors::opcodes_to_check(target, &mut random) {
            for encoding in
                [Encoding::Base, Encoding::E64, Encoding::Sdwa, Encoding::Dpp, Encoding::E64Dpp]
            {
                if target.forms(opcode).is_some_and(|forms| forms.has(encoding)) {
                    vary(target, plain(target, opcode, encoding), &mut random, &mut samples)?;
                    forms += 1;
                }
            }
        }
        for first in ["fmac_f32", "mov_b32", "cndmask_b32", "mul_dx9_zero_f32"]
            .into_iter()
            .filter(|_| target.has_dual_issue() && target.wave_size() == 32)
        {
            for second in [
                "add_nc_u32 v1, 0x99, v3",
                "fmamk_f32 v1, v2, 0x99, v3",
                "fmaak_f32 v1, v2, v3, 0x99",
                "mov_b32 v1, s0",
            ] {
                let sources = if first == "mov_b32" { "v4" } else { "v4, v5" };
                let pair =
                    parse(target, &format!("v_dual_{first} v0, {sources} :: v_dual_{second}"))?
                        .inst;
                vary(target, pair, &mut random, &mut samples)?;
            }
        }
        instructions += samples.len();
        let names_halves = |inst: &Inst| {
            target.forms(inst.opcode).is_some_and(|it| it.half_mask() & inst.modifiers.op_sel != 0)
                || matches!(inst.opcode, Opcode::v_mov_b16 | Opcode::v_swap_b16)
        };
        let (halves, whole): (Vec<_>, Vec<_>) = samples.into_iter().partition(names_halves);
        compare(target, &target.to_string(), &whole, &mut faults)?;
        compare(target, &format!("{target}:{}", llvm::REGISTER_HALVES), &halves, &mut faults)?;
    }
    ensure!(
        faults.is_empty(),
        "{} disagreements:\n{}",
        faults.len(),
        faults[..faults.len().min(40)].join("\n")
    );
    Ok(format!("{instructions} instructions in {forms} forms agree with llvm-mc"))
}

/// The form with a different register in each place.
fn plain(target: Target, opcode: Opcode, encoding: Encoding) -> Inst {
    let operands =
        opcode.info().operands.iter().zip(1..).map(|(operand, place)| match operand.field {
            Field::MaskDst if opcode.is(Flags::WRITES_EXEC) && target.cmpx_writes_only_exec() => {
                target.exec().into()
            }
            Field::MaskDst | Field::MaskSrc => target.vcc().into(),
            Field::Saddr => Operand::Off,
            Field::Sdst if opcode.name().starts_with("s_waitcnt") => Reg::null(1).into(),
            Field::Src0 if opcode.name().starts_with("s_barrier") => Reg::M0.into(),
            Field::Addr if opcode.format().is_buffer() => Operand::Off,
            Field::Src1 if opcode == Opcode::v_writelane_b32 => Operand::Const(1),
            Field::Vdst | Field::Src2
                if opcode.is(Flags::MFMA) && !target.has(Features::INTERCHANGEABLE_AGPRS) =>
            {
                Reg::agpr(32 * place, operand.dwords).into()
            }
            Field::Vdst if !target.returns_from(opcode) => Operand::Off,
            _ if operand.accepts.contains(Accepts::VGPR) => Reg::vgpr(
                if opcode.format() == Format::Vop3p || opcode.name().contains("pk32") {
                    32
                } else {
                    16
                } * place,
                target.operand_dwords(opcode, operand),
            )
            .into(),
            _ if operand.accepts.contains(Accepts::AGPR) => {
                Reg::agpr(32 * place, operand.dwords).into()
            }
            _ if operand.accepts.contains(Accepts::SCALAR) => {
                Reg::sgpr(16 * place, operand.dwords).into()
            }
            _ => Operand::Const(1),
        });
    let mut inst = Inst { encoding, ..Inst::new(opcode, operands) };
    if encoding.is_dpp() {
        inst.modifiers.dpp.ctrl = *Dpp::ROW_NEWBCAST.start();
        if !inst.modifiers.dpp.is_valid(target) {
            inst.modifiers.dpp.ctrl = 0;
        }
    }
    inst.modifiers.gds = opcode.is(Flags::GWS);
    inst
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
        // It refuses the rest.
        Opcode::v_dot2c_f32_f16 if target.has(Features::REGISTER_HALVES) => {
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
        .with_context(|| format!("cannot encode `{}`", inst.display(target)))?;
    samples.push(inst.clone());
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
            let mut word = [0; 16];
            word[..bytes.bytes().len()].copy_from_slice(bytes.bytes());
            let flipped = u128::from_le_bytes(word) ^ 1 << random.usize(..8 * bytes.bytes().len());
            next = decode(target, &flipped.to_le_bytes()).map_or(next, |(decoded, _)| decoded);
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

fn compare(target: Target, cpu: &str, samples: &[Inst], faults: &mut Vec<String>) -> Result<()> {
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
