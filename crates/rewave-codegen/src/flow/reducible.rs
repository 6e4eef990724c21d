//! Makes a graph reducible. A cycle with several entries gets a new header that all edges to those
//! entries go to, with a number that says which was meant. No block is copied.

use rewave_graph::{Components, Graph};
use rewave_ir::IntPredicate;

use crate::lir::{Block, BlockData, Edge, Function, Op, Terminator, Ty, Value, Values};

pub(super) fn make_reducible(function: &mut Function) {
    let mut predecessors = function.predecessors();
    let mut regions = vec![function.blocks.ids().collect::<Vec<_>>()];
    while let Some(region) = regions.pop() {
        for mut cycle in cycles(function, &region) {
            let is_entry = |block: &Block| {
                predecessors[*block].iter().any(|from| cycle.binary_search(from).is_err())
            };
            let entries: Vec<_> = cycle.iter().copied().filter(is_entry).collect();
            if let [header] = entries[..] {
                cycle.retain(|&block| block != header);
            } else {
                let first_new = function.blocks.len();
                let mut sources: Vec<_> = entries
                    .iter()
                    .flat_map(|&entry| predecessors[entry].drain(..).collect::<Vec<_>>())
                    .collect();
                sources.sort_unstable();
                sources.dedup();
                dispatch(function, &entries, &sources);
                // Only the edges that leave new blocks matter from here: no new block is on an
                // inner cycle.
                predecessors.resize(function.blocks.len(), Default::default());
                for block in function.blocks.ids().skip(first_new) {
                    function.blocks[block].successors().for_each(|to| predecessors[to].push(block));
                }
            }
            regions.push(cycle);
        }
    }
}

fn dispatch(function: &mut Function, entries: &[Block], sources: &[Block]) {
    let header = function.blocks.add(BlockData::default());
    let selector = function.add_param(header, Ty::B32);
    let mut defaults = Values::from_slice(&[selector]);
    // For each entry, where its arguments start among the header's, and the number that selects it.
    let mut slots: Vec<(usize, Value)> = Vec::new();
    let mut test = header;
    for (number, &entry) in entries.iter().enumerate() {
        let constant = function.add_node(Op::Const(number as u64), Ty::B32, &[]);
        slots.push((defaults.len(), constant));
        let types: Vec<_> =
            function.blocks[entry].params.iter().map(|&param| function.nodes[param].ty).collect();
        defaults.extend(types.iter().map(|&ty| function.add_undef(ty)));
        let args: Values = types.iter().map(|&ty| function.add_param(header, ty)).collect();
        super::graph::bind_params(function, entry, &args);
        if number + 1 == entries.len() {
            function.blocks[test].terminator = Terminator::Jump(entry.into());
        } else {
            let is_meant =
                function.add_node(Op::Compare(IntPredicate::Eq), Ty::Bool, &[selector, constant]);
            let next = function.blocks.add(BlockData::default());
            function.blocks[test].body.push(is_meant);
            function.blocks[test].terminator =
                Terminator::Branch(is_meant, [entry.into(), next.into()]);
            test = next;
        }
    }
    for &source in sources {
        for side in 0..function.blocks[source].terminator.edges().len() {
            let old = &function.blocks[source].terminator.edges()[side];
            let Ok(number) = entries.binary_search(&old.target) else { continue };
            let mut args = defaults.clone();
            let (start, constant) = slots[number];
            args[0] = constant;
            args[start..][..old.args.len()].copy_from_slice(&old.args);
            // A block of its own, since both sides of a branch may lead here.
            let terminator = Terminator::Jump(Edge { target: header, args });
            let middle = function.blocks.add(BlockData { terminator, ..BlockData::default() });
            function.blocks[source].terminator.edges_mut()[side] = middle.into();
        }
    }
}

/// The strongly connected components of more than one block within a region. Both are sorted.
fn cycles(function: &Function, region: &[Block]) -> Vec<Vec<Block>> {
    let position = |block| region.binary_search(&block).ok().map(|position| position as u32);
    let inner_edges = |&block| function.successors(block).filter_map(position).collect();
    let edges: Vec<Vec<u32>> = region.iter().map(inner_edges).collect();
    let components = Components::new(&edges);
    (0..components.count())
        .map(|component| components.members(component))
        .filter(|members| members.len() > 1)
        .map(|members| members.iter().map(|&member| region[member as usize]).collect())
        .collect()
}
