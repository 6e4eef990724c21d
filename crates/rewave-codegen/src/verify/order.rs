//! What selection assumes of the low IR besides: the order of its blocks, and that nothing is taken
//! to be more uniform than it is.

use rewave_isa::Target;

use super::{
    Verdict,
    low::{self, Definitions},
};
use crate::{
    flow::{Class, Divergence, Order},
    lir::{Block, Function, Op, Space, Terminator, Ty, Value, scalar_twin},
};

/// What holds once divergence has been analysed.
pub(crate) fn ordered_lir(
    target: Target,
    function: &Function,
    order: &Order,
    divergence: &Divergence,
) -> Verdict {
    let definitions = low::structure(target, function)?;
    loops(function, order)?;
    for (block, data) in function.blocks.entries() {
        let stay_in_loops =
            |values| read_within_loops(function, order, &definitions, values, block);
        for &value in &data.body {
            let node = &function.nodes[value];
            stay_in_loops(&node.args)
                .and_then(|()| class(target, function, divergence, value))
                .map_err(|problem| format!("{value:?} ({:?}) in {block:?}: {problem}", node.op))?;
        }
        stay_in_loops(data.terminator.operands())
            .and_then(|()| {
                data.terminator.edges().iter().try_for_each(|it| stay_in_loops(&it.args))
            })
            .and_then(|()| edges(function, divergence, block))
            .map_err(|problem| format!("the end of {block:?}: {problem}"))?;
    }
    Ok(())
}

/// Each loop is a run of blocks with one way in and one edge back, and all other edges lead on.
fn loops(function: &Function, order: &Order) -> Verdict {
    let forest = &order.forest;
    for (block, data) in function.blocks.entries() {
        for target in data.successors().filter(|&target| target <= block) {
            let is_latch =
                forest.headed_by(target).is_some_and(|it| forest.loops[it].latch == block);
            require!(is_latch, "{block:?} leads back to {target:?}, and is not its latch");
        }
    }
    let predecessors = function.predecessors();
    let mut blocks_inside = vec![0; forest.loops.len()];
    for block in function.blocks.ids() {
        for around in forest.around(block) {
            let data = &forest.loops[around];
            let is_within = (data.header..=data.latch).contains(&block);
            require!(is_within, "{block:?} lies outside its loop at {:?}", data.header);
            blocks_inside[rewave_graph::Id::index(around)] += 1;
        }
    }
    for (data, count) in forest.loops.iter().zip(blocks_inside) {
        let header = data.header;
        require!(count == data.latch.0 - header.0 + 1, "the loop at {header:?} is not contiguous");
        let has_preheader = predecessors[header][..] == [Block(header.0 - 1), data.latch];
        require!(has_preheader, "the loop at {header:?} is not entered from just the block before");
    }
    Ok(())
}

/// After its loop a value may differ between lanes, which only an escape accounts for.
fn read_within_loops(
    function: &Function,
    order: &Order,
    definitions: &Definitions,
    values: &[Value],
    reader: Block,
) -> Verdict {
    for &value in values {
        let op = function.nodes[value].op;
        require!(op != Op::Copy, "the copy {value:?} is still read");
        let Some(defined) = definitions.points[value] else { continue };
        let has_left = order.forest.left(defined.block, reader).next().is_some();
        require!(op == Op::Escape || !has_left, "{value:?} is read after its loop with no escape");
    }
    Ok(())
}

/// The least class of whatever reads a value. A uniform boolean is a scalar mask like any other.
fn passed_on(function: &Function, divergence: &Divergence, value: Value) -> Class {
    match divergence.class[value] {
        Class::Uniform if function.nodes[value].ty == Ty::Bool => Class::Scalar,
        class => class,
    }
}

fn class(target: Target, function: &Function, divergence: &Divergence, value: Value) -> Verdict {
    let node = &function.nodes[value];
    let of_operands = node.args.iter().map(|&arg| passed_on(function, divergence, arg)).max();
    let of_operands = of_operands.unwrap_or(Class::Scalar);
    let least = match node.op {
        // These give the whole wave one result, or none.
        Op::ReadFirstLane | Op::ReadLane | Op::Ballot | Op::Salu(_) => Class::Scalar,
        Op::Result(_) if matches!(function.nodes[node.args[0]].op, Op::Assembly(_)) => {
            Class::Scalar
        }
        Op::PreferScalar if of_operands < Class::Divergent => Class::Scalar,
        Op::Input(reg) if reg.is_vector() => Class::Divergent,
        Op::Load(access) if matches!(access.space, Space::Private | Space::Flat) => {
            Class::Divergent
        }
        Op::Atomic(..) | Op::Buffer(..) | Op::Call(_) => Class::Divergent,
        op if op.sees_other_lanes() => Class::Divergent,
        Op::Valu(opcode) if scalar_twin(target, opcode).is_some() => of_operands,
        // The scalar unit cannot do these.
        Op::Valu(_) | Op::Clamped(_) | Op::Packed(..) => of_operands.max(Class::Uniform),
        Op::Load(access) if !access.suits_scalar_load() => of_operands.max(Class::Uniform),
        _ => of_operands,
    };
    let class = divergence.class[value];
    require!(class >= least, "it is {class:?}, and must be at least {least:?}");
    Ok(())
}

fn edges(function: &Function, divergence: &Divergence, block: Block) -> Verdict {
    let terminator = &function.blocks[block].terminator;
    let has_waiting_lanes = |block: Block| divergence.visits[block].has_waiting_lanes;
    if let Terminator::Branch(condition, [yes, no]) = terminator
        && divergence.class[*condition] == Class::Divergent
    {
        let later = yes.target.max(no.target);
        require!(has_waiting_lanes(later), "lanes part here, but none wait at {later:?}");
    }
    for edge in terminator.edges() {
        for (&arg, &param) in edge.args.iter().zip(&function.blocks[edge.target].params) {
            // Lanes that wait may have come by different edges.
            let least = if has_waiting_lanes(edge.target) {
                Class::Divergent
            } else {
                passed_on(function, divergence, arg)
            };
            let class = divergence.class[param];
            require!(class >= least, "the parameter {param:?} is {class:?}, not {least:?}");
        }
    }
    Ok(())
}
