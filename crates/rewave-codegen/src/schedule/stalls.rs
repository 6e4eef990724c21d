//! How long a reader of an arithmetic result would wait. This changes only the speed.

use rewave_isa::{Flags, Format, Opcode, Target, target::Family};

use crate::mir::{Inst, Kind};

/// How many other instructions it pays to issue before a reader of this one.
pub(super) fn after(target: Target, inst: &Inst) -> u32 {
    match inst.kind {
        Kind::Accumulate(opcode, _) if opcode.is(Flags::MFMA | Flags::WMMA) => 4,
        Kind::Machine(opcode) if opcode.format().is_valu() => match target.family() {
            Family::Gfx9 => wait_states(opcode, inst),
            Family::Gfx10 | Family::Gfx11 | Family::Gfx12 => pipeline_depth(opcode),
        },
        _ => 0,
    }
}

/// GFX9 issues dependent instructions back to back, unless a hazard needs an `s_nop` between them.
fn wait_states(opcode: Opcode, inst: &Inst) -> u32 {
    let writes_live_sgpr = inst.definitions().iter().any(|it| !it.is_vector() && !it.is_last());
    if writes_live_sgpr {
        2
    } else {
        u32::from(opcode.is(Flags::TRANS) || opcode.format() == Format::Vop3p)
    }
}

fn pipeline_depth(opcode: Opcode) -> u32 {
    if opcode.is(Flags::TRANS) { 6 } else { 4 }
}
