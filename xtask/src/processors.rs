//! The processors that stand for the others, where a task depends only on the opcodes.

use fastrand::Rng;
use rewave_isa::target::Processor::{self, *};
use rewave_isa::{Opcode, Target};

/// The processors that have an opcode table of their own, each with the one whose table it amends.
/// An opcode takes its operands from the first table that has it.
pub(crate) const TABLES: [(Processor, Option<Processor>); 18] = [
    (Gfx942, None),
    (Gfx950, Some(Gfx942)),
    (Gfx90a, Some(Gfx942)),
    (Gfx1100, None),
    (Gfx1201, None),
    (Gfx9_4Generic, Some(Gfx942)),
    (Gfx908, Some(Gfx90a)),
    (Gfx906, Some(Gfx908)),
    (Gfx904, Some(Gfx906)),
    (Gfx9Generic, Some(Gfx904)),
    (Gfx900, Some(Gfx9Generic)),
    (Gfx1150, Some(Gfx1100)),
    (Gfx1030, None),
    (Gfx1011, Some(Gfx1030)),
    (Gfx1010, Some(Gfx1011)),
    (Gfx1013, Some(Gfx1010)),
    (Gfx1250, Some(Gfx1201)),
    (Gfx1251, Some(Gfx1250)),
];

/// One processor for each opcode table, in each of its wave sizes.
pub(crate) fn targets_with_own_table() -> impl Iterator<Item = Target> {
    Target::all().filter(|target| TABLES.iter().any(|&(own, _)| own == target.processor))
}

/// Those of them that rewave compiles for.
pub(crate) fn compiled_with_own_table() -> impl Iterator<Item = Target> {
    targets_with_own_table().filter(|target| target.is_compiled())
}

/// The target's opcodes. Of those that its table only inherits, one in ten.
pub(crate) fn opcodes_to_check(target: Target, random: &mut Rng) -> Vec<Opcode> {
    let row = TABLES.iter().find(|&&(own, _)| own == target.processor);
    let parent = row.and_then(|&(_, parent)| parent).map(Target::new);
    let mut opcodes = Opcode::ALL.to_vec();
    opcodes.retain(|&opcode| {
        let is_inherited = parent.is_some_and(|it| it.forms(opcode) == target.forms(opcode));
        target.forms(opcode).is_some() && (!is_inherited || random.usize(..10) == 0)
    });
    opcodes
}
