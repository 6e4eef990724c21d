//! The errata that an instruction meets by itself. Those between two instructions are with the waits
//! and the hazards.

use rewave_isa::{Encoding, Erratum, Field, Flags, Format, Opcode, Operand, Reg};

use crate::{
    class::{Class, aborts},
    code::{Code, Entry},
    finding::Finding,
    op::Op,
};

type Trigger = fn(&Code<'_>, &Op<'_>) -> bool;

const TRIGGERS: &[(Erratum, Class, Trigger)] = &[
    (Erratum::PackedF32OpSel, Class::VALU, takes_later_high_half),
    (Erratum::Fp8Vop1, Class::VALU, converts_fp8_without_sdwa),
    (Erratum::DualSourceParity, Class::VALU, has_sources_of_one_parity),
    (Erratum::Mad64Overlap, Class::VALU, overwrites_mad_source),
    (Erratum::ScalarLoadReplay, Class::SMEM, loads_misaligned_over_address),
    (Erratum::NegativeScratchOffset, Class::VMEM, subtracts_from_scratch_sgpr),
    (Erratum::ScratchSwizzleCarry, Class::VMEM, carries_in_scratch_address),
    (Erratum::IgnoredTrap, Class::LEAVES, traps_without_message),
    (Erratum::LongClause, Class::SALU, starts_long_clause),
];

pub(crate) fn check(code: &Code<'_>, findings: &mut Vec<Finding>) {
    let target = code.target;
    for &(erratum, class, trigger) in TRIGGERS.iter().filter(|it| target.has_erratum(it.0)) {
        let met = code.each(class).filter(|op| trigger(code, op));
        findings.extend(met.map(|op| Finding::at(erratum, op)));
    }
    if target.has_erratum(Erratum::Shift64Amount) {
        check_shifts(code, findings);
    }
    let has_few_sgprs = matches!(code.entry, Entry::Launch { initial_sgprs: ..16, .. });
    if has_few_sgprs && target.has_erratum(Erratum::FewInitialSgprs) {
        findings.extend(code.ops.first().map(|op| Finding::at(Erratum::FewInitialSgprs, op)));
    }
}

fn takes_later_high_half(_: &Code<'_>, op: &Op<'_>) -> bool {
    let op_sel = op.inst.modifiers.op_sel;
    match op.opcode() {
        Opcode::v_pk_add_f32 | Opcode::v_pk_mul_f32 => op_sel & 0b11 == 0b10,
        Opcode::v_pk_fma_f32 => op_sel & 0b110 != 0,
        _ => false,
    }
}

fn converts_fp8_without_sdwa(_: &Code<'_>, op: &Op<'_>) -> bool {
    matches!(op.opcode(), Opcode::v_cvt_f32_fp8 | Opcode::v_cvt_f32_bf8)
        && op.inst.encoding != Encoding::Sdwa
}

fn has_sources_of_one_parity(_: &Code<'_>, op: &Op<'_>) -> bool {
    let Some(halves) = op.inst.halves() else { return false };
    [1, 2].into_iter().any(|place| {
        let [x, y] = halves.each_ref().map(|half| half.operands.get(place)?.reg());
        x.zip(y).is_some_and(|(x, y)| x.is_vgpr() && y.is_vgpr() && x.index() % 2 == y.index() % 2)
    })
}

/// The result may overlap the addend's upper half, which LLVM allows when only the lower matters.
fn overwrites_mad_source(_: &Code<'_>, op: &Op<'_>) -> bool {
    let is_overwritten = |source: Reg| op.operand(0).is_some_and(|it| it.overlaps(source.dword(0)));
    matches!(op.opcode(), Opcode::v_mad_u64_u32 | Opcode::v_mad_i64_i32)
        && op.reads.iter().any(|source| is_overwritten(source.reg))
}

/// The base is taken to be aligned, so that only the constant offset tells.
fn loads_misaligned_over_address(_: &Code<'_>, op: &Op<'_>) -> bool {
    let Some(result) = op.operand(0).filter(|_| op.opcode().is(Flags::LOAD)) else { return false };
    let bytes = 4 * i32::from(result.dwords);
    op.reads(result) && (op.inst.modifiers.offset & !3) % bytes != 0
}

fn scratch_register(op: &Op<'_>, field: Field) -> Option<Reg> {
    op.field(field).filter(|_| op.opcode().format() == Format::Scratch)?.reg()
}

fn subtracts_from_scratch_sgpr(_: &Code<'_>, op: &Op<'_>) -> bool {
    op.inst.modifiers.offset < 0 && scratch_register(op, Field::Saddr).is_some()
}

/// An SGPR of unknown value is taken to be an aligned stack address, and a VGPR to add nothing.
fn carries_in_scratch_address(code: &Code<'_>, op: &Op<'_>) -> bool {
    let [vector, scalar] = [Field::Addr, Field::Saddr].map(|field| scratch_register(op, field));
    let Some((vector, scalar)) = vector.zip(scalar) else { return false };
    let [vector, scalar] = [vector, scalar].map(|reg| low_bits(code, op, reg).unwrap_or(0));
    vector + (scalar.wrapping_add_signed(op.inst.modifiers.offset) & 3) >= 4
}

/// The most that a register's two low bits hold, if a constant just before `op` moves or masks them.
fn low_bits(code: &Code<'_>, op: &Op<'_>, reg: Reg) -> Option<u32> {
    const MOST_STEPS_BACK: usize = 32;
    let before = code.ops[..op.index].iter().rev().take(MOST_STEPS_BACK);
    let mut straight = before.take_while(|it| !it.opcode().is(Flags::NO_FALLTHROUGH | Flags::CALL));
    let writer = straight.find(|it| it.writes(reg)).filter(|it| it.operand(0) == Some(reg))?;
    match (writer.opcode(), writer.inst.operands.get(1)?) {
        (Opcode::v_mov_b32 | Opcode::s_mov_b32 | Opcode::v_and_b32, &Operand::Const(bits)) => {
            Some(bits as u32 & 3)
        }
        _ => None,
    }
}

fn traps_without_message(code: &Code<'_>, op: &Op<'_>) -> bool {
    /// Room to fetch the doorbell's id, with its waits, and to put it in M0.
    const MOST_STEPS: usize = 16;
    let mut next = code.ops[op.index..].iter().take(MOST_STEPS);
    let sends_interrupt = |it: &Op<'_>| it.opcode() == Opcode::s_sendmsg && it.immediate() == 1;
    aborts(op.inst) && !next.any(sends_interrupt)
}

fn starts_long_clause(_: &Code<'_>, op: &Op<'_>) -> bool {
    op.opcode() == Opcode::s_clause && op.immediate() & 63 >= 32
}

/// A callable function is sure of no more VGPRs than it names, rounded up to a block.
fn check_shifts(code: &Code<'_>, findings: &mut Vec<Finding>) {
    const BLOCK: u32 = 8;
    let end = |reg: Reg| u32::from(reg.index()) + u32::from(reg.dwords);
    let vgprs = match code.entry {
        Entry::Launch { vgprs, .. } => vgprs,
        Entry::Call => {
            let parts = code.ops.iter().flat_map(|op| op.reads.iter().chain(&op.writes));
            parts.map(|part| part.reg).filter(|reg| reg.is_vgpr()).map(end).max().unwrap_or(0)
        }
    };
    let is_last = |amount: Reg| amount.is_vgpr() && end(amount) == vgprs && vgprs % BLOCK == 0;
    let shifts = code.each(Class::VALU).filter(|op| op.opcode().is_wide_shift());
    let met = shifts.filter(|op| op.operand(1).is_some_and(is_last));
    findings.extend(met.map(|op| Finding::at(Erratum::Shift64Amount, op)));
}
