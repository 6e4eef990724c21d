//! Turns a branch round a few cheap instructions into selects.

use crate::lir::{Edge, Function, Op, Terminator, Ty, Values};

/// The instructions, selects included, that cost no more than a branch and its masks.
const MOST_INSTRUCTIONS: usize = 4;

/// Says whether it changed anything.
pub(super) fn turn_into_selects(function: &mut Function) -> bool {
    let predecessors = function.predecessors();
    let mut changed = false;
    for block in function.blocks.ids().rev() {
        let Terminator::Branch(condition, edges) = &function.blocks[block].terminator else {
            continue;
        };
        // What one side computes before it joins the other, and the edge by which it does.
        let arm = |edge| -> (&[_], &Edge) {
            let edge: &Edge = edge;
            let data = &function.blocks[edge.target];
            match &data.terminator {
                Terminator::Jump(onward) if predecessors[edge.target].len() == 1 => {
                    (&data.body, onward)
                }
                _ => (&[], edge),
            }
        };
        let (yes_body, yes) = arm(&edges[0]);
        let (no_body, no) = arm(&edges[1]);
        if yes.target != no.target || yes_body.len() + no_body.len() > 2 * MOST_INSTRUCTIONS {
            continue;
        }
        let body: Values = yes_body.iter().chain(no_body).copied().collect();
        let ops = || body.iter().map(|&value| function.nodes[value].op);
        let differing = || yes.args.iter().zip(&no.args).filter(|(yes, no)| yes != no);
        // An extract only names a register, and each argument that differs takes a select.
        let cost = ops().filter(|op| !matches!(op, Op::Extract(_))).count() + differing().count();
        // Both sides will run in every lane, so neither may touch memory.
        if cost > MOST_INSTRUCTIONS
            || !ops().all(Op::is_arithmetic)
            || differing().any(|(&arg, _)| function.nodes[arg].ty != Ty::B32)
        {
            continue;
        }
        let condition = *condition;
        let mut joined = yes.clone();
        let others = no.args.clone();
        function.blocks[block].body.extend(body);
        let origin = function.nodes[condition].origin;
        for (arg, other) in joined.args.iter_mut().zip(others) {
            if *arg == other {
                continue;
            }
            *arg = function.add_node(Op::Select, Ty::B32, &[condition, *arg, other]);
            function.nodes[*arg].origin = origin;
            function.blocks[block].body.push(*arg);
        }
        function.blocks[block].terminator = Terminator::Jump(joined);
        changed = true;
    }
    changed
}
