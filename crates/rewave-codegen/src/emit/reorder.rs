//! Which finished instructions may change places. Waits and hazard padding come later, so only
//! registers matter here.

use rewave_isa::{Flags, Format, Inst, Opcode, Reg};

use crate::finish::Item;

/// Whether plain vector arithmetic can move from one side of an item to the other.
pub(super) fn can_pass(arithmetic: &Inst, item: &Item) -> bool {
    match item {
        Item::Inst(other) => is_passable(other) && !share_a_write(arithmetic, other),
        Item::SoftWait(_) | Item::Async(_) => true,
        _ => false,
    }
}

/// Whether it computes a VGPR in each lane from the operands that it names, and does nothing else.
pub(super) fn is_plain_arithmetic(inst: &Inst) -> bool {
    matches!(inst.opcode.format(), Format::Vop1 | Format::Vop2 | Format::Vop3)
        && !inst.opcode.is(Flags::READS_VCC | Flags::READS_M0 | Flags::WRITES_EXEC)
        && matches!(inst.definitions(), [result] if result.reg().is_some_and(Reg::is_vgpr))
}

/// Whether it leaves `exec`, the mode and the flow of control alone.
fn is_passable(inst: &Inst) -> bool {
    let opcode = inst.opcode;
    if opcode.is(Flags::WRITES_EXEC | Flags::CALL | Flags::NO_FALLTHROUGH) {
        return false;
    }
    let format = opcode.format();
    if format.is_valu() || matches!(format, Format::Sop1 | Format::Sop2 | Format::Sopc) {
        return !inst.written().any(|reg| reg.overlaps(Reg::EXEC));
    }
    format.is_vmem() || format == Format::Ds || opcode == Opcode::s_barrier
}

/// Whether one writes a register that the other reads or writes.
fn share_a_write(a: &Inst, b: &Inst) -> bool {
    let touches =
        |inst: &Inst, reg: Reg| inst.read().chain(inst.written()).any(|it| it.overlaps(reg));
    a.written().any(|reg| touches(b, reg)) || b.feeds(a)
}
