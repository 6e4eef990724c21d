//! Which allocas are alive at the same time, by `llvm.lifetime.start` and `llvm.lifetime.end`.

use rewave_graph::{Graph, Table, reverse_postorder};
use rewave_ir::{Block, Function, Generic, Instruction, Intrinsic, Value};

/// Bit `n` stands for the `n`th alloca.
type Set = u128;

#[derive(Clone, Copy)]
struct Marker {
    alloca: usize,
    is_start: bool,
}

/// For some allocas, by their index, those that may be alive together. It is empty if that is not known.
pub struct Overlaps(Vec<Set>);

impl Overlaps {
    /// The most allocas that it can be asked about.
    pub const CAPACITY: usize = Set::BITS as usize;

    pub fn find(function: &Function, allocas: &[Value]) -> Overlaps {
        assert!(allocas.len() <= Self::CAPACITY);
        let Some(markers) = markers(function, allocas) else { return Overlaps(Vec::new()) };
        // Only an alloca with a start is dead at first.
        let starts = markers.iter().flatten().filter(|marker| marker.is_start);
        let started: Set = starts.fold(0, |set, marker| set | 1 << marker.alloca);
        let unless_started = |index| if started >> index & 1 == 0 { Set::MAX } else { 0 };
        let mut overlaps: Vec<Set> = (0..allocas.len()).map(unless_started).collect();

        let order = reverse_postorder(function, function.entry());
        let mut live_in = Table::<Block, Set>::filled(0, function.blocks.len());
        let mut has_changed = started != 0;
        while std::mem::take(&mut has_changed) {
            for &block in &order {
                let mut live = live_in[block];
                for &Marker { alloca, is_start } in &markers[block] {
                    if is_start {
                        overlaps[alloca] |= live;
                        live |= 1 << alloca;
                    } else {
                        live &= !(1 << alloca);
                    }
                }
                for next in function.successors(block) {
                    has_changed |= live & !live_in[next] != 0;
                    live_in[next] |= live;
                }
            }
        }
        Overlaps(overlaps)
    }

    /// Whether the two are never alive together, so that they can have the same bytes.
    pub fn take_turns(&self, a: usize, b: usize) -> bool {
        let (Some(with_a), Some(with_b)) = (self.0.get(a), self.0.get(b)) else { return false };
        with_a >> b & 1 == 0 && with_b >> a & 1 == 0
    }
}

/// Those of each block, in order. `None` if one names its alloca through another pointer, as old IR may.
fn markers(function: &Function, allocas: &[Value]) -> Option<Table<Block, Vec<Marker>>> {
    let mut markers = Table::filled(Vec::new(), function.blocks.len());
    for &block in &function.layout {
        for (_, instruction) in function.instructions(block) {
            let Some((Intrinsic::Generic(op), call)) = instruction.as_intrinsic() else { continue };
            if !matches!(op, Generic::LifetimeStart | Generic::LifetimeEnd) {
                continue;
            }
            let pointer = call.arguments.last()?.value;
            if let Some(alloca) = allocas.iter().position(|&it| it == pointer) {
                markers[block].push(Marker { alloca, is_start: *op == Generic::LifetimeStart });
            } else if !matches!(
                function.instruction(pointer),
                None | Some(Instruction::Alloca { .. })
            ) {
                return None;
            }
        }
    }
    Some(markers)
}
