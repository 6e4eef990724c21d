//! Makes a graph reducible. A cycle with several entries gets a new header that all edges to those
//! entries go to, with a number that says which was meant. No block is copied.

use rewave_ir::IntPredicate;

use crate::{
    index::Table,
    lir::{Block, BlockData, Edge, Function, Op, Terminator, Ty, Value, Values},
};

pub(super) fn make_reducible(function: &mut Function) {
    let mut predecessors = function.predecessors();
    let mut search = Search::default();
    let mut regions = vec![function.blocks.ids().collect::<Vec<_>>()];
    while let Some(region) = regions.pop() {
        for mut cycle in search.cycles(function, &region) {
            cycle.sort_unstable();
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
            let (mut args, (start, constant)) = (defaults.clone(), slots[number]);
            args[0] = constant;
            args[start..][..old.args.len()].copy_from_slice(&old.args);
            // A block of its own, since both sides of a branch may lead here.
            let terminator = Terminator::Jump(Edge { target: header, args });
            let middle = function.blocks.add(BlockData { terminator, ..BlockData::default() });
            function.blocks[source].terminator.edges_mut()[side] = middle.into();
        }
    }
}

/// Tarjan's search for strongly connected components, without recursion.
#[derive(Default)]
struct Search {
    /// `DONE` for every block between searches, so that one sees only its region.
    rank: Table<Block, u32>,
}

const UNSEEN: u32 = 0;
const DONE: u32 = u32::MAX;

impl Search {
    /// The components of more than one block within a region.
    fn cycles(&mut self, function: &Function, region: &[Block]) -> Vec<Vec<Block>> {
        self.rank.resize(function.blocks.len(), DONE);
        region.iter().for_each(|&block| self.rank[block] = UNSEEN);
        let (mut cycles, mut open, mut path) = (Vec::new(), Vec::new(), Vec::new());
        for &root in region {
            let mut next = Some(root).filter(|&root| self.rank[root] == UNSEEN);
            while next.is_some() || !path.is_empty() {
                if let Some(block) = next.take() {
                    open.push(block);
                    self.rank[block] = open.len() as u32;
                    path.push((
                        block,
                        open.len() as u32,
                        function.blocks[block].terminator.edges(),
                    ));
                }
                let Some((block, own_rank, edges)) = path.last_mut() else { break };
                match edges.first() {
                    Some(edge) if self.rank[edge.target] == UNSEEN => next = Some(edge.target),
                    Some(edge) => {
                        self.rank[*block] = self.rank[*block].min(self.rank[edge.target]);
                        *edges = &edges[1..];
                    }
                    None => {
                        if self.rank[*block] == *own_rank {
                            let component = open.split_off(*own_rank as usize - 1);
                            component.iter().for_each(|&member| self.rank[member] = DONE);
                            cycles.extend((component.len() > 1).then_some(component));
                        }
                        path.pop();
                    }
                }
            }
        }
        cycles
    }
}
