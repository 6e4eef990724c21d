//! Recognises a load that was atomic or volatile in the source.
//!
//! Within a workgroup, nothing in the instruction need say so. But a compiler would move any other load out of a loop that
//! neither changes its address nor stores anything.

use rewave_isa::{Inst, Opcode, Reg, Target};

use crate::exec::{self, bits::signed};
use crate::usage::{Unit, Usage};

/// A waiting loop is no longer than this many instructions.
const REACH: usize = 24;

/// `at` is where the load is in `code`.
pub(super) fn polls(target: Target, code: &[u8], at: usize, load: &Inst) -> bool {
    use Opcode::*;
    let may_be_atomic = matches!(
        load.opcode,
        ds_read_u8
            | ds_read_i8
            | ds_read_u16
            | ds_read_i16
            | ds_read_b32
            | ds_read_b64
            | flat_load_ubyte
            | flat_load_ushort
            | flat_load_dword
            | flat_load_dwordx2
            | global_load_ubyte
            | global_load_ushort
            | global_load_dword
            | global_load_dwordx2
    );
    // The loop's first round may have been peeled off, and then a copy of the load follows.
    let is_copy = |other: &Inst| other.opcode == load.opcode && other.modifiers == load.modifiers;
    let is_marked = load.opcode.name().starts_with("flat") && has_scope(load);
    may_be_atomic
        && (is_marked
            || following(target, code, at)
                .any(|(at, _, inst)| is_copy(&inst) && is_repeated(target, code, at, &inst)))
}

pub(super) fn has_scope(load: &Inst) -> bool {
    let modifiers = &load.modifiers;
    (modifiers.sc0 || modifiers.sc1) && !modifiers.nt || modifiers.scope != 0
}

/// The instructions from `at` to the next barrier, each with its start and its end.
fn following(
    target: Target,
    code: &[u8],
    mut at: usize,
) -> impl Iterator<Item = (usize, usize, Inst)> {
    let decoded = std::iter::from_fn(move || {
        let (inst, size) = rewave_isa::decode(target, code.get(at..)?).ok()?;
        at += size;
        Some((at - size, at, inst))
    });
    decoded.take(REACH).take_while(|(_, _, inst)| !inst.opcode.name().starts_with("s_barrier"))
}

fn is_repeated(target: Target, code: &[u8], at: usize, load: &Inst) -> bool {
    let back_edge = following(target, code, at).find_map(|(_, end, inst)| {
        let name = inst.opcode.name();
        let distance = inst.operands.first()?.constant().filter(|_| name.contains("branch"))?;
        let start = end.checked_add_signed(4 * signed(distance, 16) as isize)?;
        (start <= at).then_some((start, end))
    });
    let Some((start, end)) = back_edge else { return false };
    let body: Vec<_> = following(target, code, start).take_while(|&(at, ..)| at < end).collect();
    if body.last().is_none_or(|&(_, last, _)| last != end) {
        return false;
    }
    let usage =
        |(at, _, inst): &(usize, usize, Inst)| Some((*at, exec::behaviour(target, inst)?.usage));
    let Some(body) = body.iter().map(usage).collect::<Option<Vec<_>>>() else { return false };
    let stores = body.iter().any(|(_, usage)| usage.stored.is_some());
    let mut address = load.operands[1..].iter().filter_map(|operand| operand.reg());
    !stores && address.all(|reg| reg.is_null() || is_invariant(&body, at, reg))
}

/// Whether each round of the loop has the same value in a register when it comes to `at`.
fn is_invariant(body: &[(usize, Usage)], at: usize, tuple: Reg) -> bool {
    (0..tuple.dwords).map(|dword| tuple.dword(dword)).all(|reg| {
        let mut writers =
            body.iter().filter(|(_, usage)| usage.writes.iter().any(|it| it.overlaps(reg)));
        match writers.clone().rfind(|(writer, _)| *writer < at) {
            Some((writer, usage)) => {
                matches!(usage.unit, Unit::Salu | Unit::Valu)
                    && usage.reads.iter().all(|&source| is_invariant(body, *writer, source))
            }
            None => writers.next().is_none(),
        }
    })
}
