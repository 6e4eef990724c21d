//! The processors that stand for the others, where a task depends only on the opcodes.

use rewave_isa::{Target, target::Processor};

/// The place of a processor's opcode table among the tables, or `None` if it uses another's.
/// An opcode takes its operands from the first table that has it.
fn table_rank(processor: Processor) -> Option<u8> {
    use Processor::*;
    match processor {
        Gfx942 => Some(0),
        Gfx950 => Some(1),
        Gfx90a => Some(2),
        Gfx1100 => Some(3),
        Gfx1201 => Some(4),
        Gfx1101 | Gfx1102 | Gfx1103 | Gfx1200 => None,
    }
}

/// One processor for each opcode table, in the order of the tables.
pub(crate) fn with_own_table() -> Vec<Processor> {
    let mut processors = Processor::ALL.to_vec();
    processors.retain(|&processor| table_rank(processor).is_some());
    processors.sort_by_key(|&processor| table_rank(processor));
    processors
}

/// The same processors, in each of their wave sizes.
pub(crate) fn targets_with_own_table() -> impl Iterator<Item = Target> {
    Target::all().filter(|target| table_rank(target.processor).is_some())
}
