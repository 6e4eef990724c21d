//! The structure of the low IR: its graph, and that every value is defined before it is read.

use rewave_graph::Dominators;
use rewave_isa::Target;

use super::{Verdict, low_types};
use crate::{
    index::Table,
    lir::{Block, Edge, Function, Op, Terminator, Ty, Value},
};

/// A point of the function. A block's parameters are at 0, and its nodes follow.
#[derive(Clone, Copy)]
pub(super) struct Point {
    pub(super) block: Block,
    index: usize,
}

pub(super) struct Definitions<'a> {
    function: &'a Function,
    dominators: Dominators<Block>,
    pub(super) points: Table<Value, Option<Point>>,
}

/// What holds from the end of lowering on.
pub(crate) fn lir(target: Target, function: &Function) -> Verdict {
    structure(target, function).map(drop)
}

pub(super) fn structure(target: Target, function: &Function) -> Result<Definitions<'_>, String> {
    graph(function)?;
    let definitions = Definitions::find(function)?;
    for (block, data) in function.blocks.entries() {
        require!(definitions.dominators.is_reachable(block), "{block:?} cannot be reached");
        for (index, &value) in (1..).zip(&data.body) {
            let node = &function.nodes[value];
            definitions
                .read(&node.args, Point { block, index })
                .and_then(|()| low_types::check(target, function, block, value))
                .map_err(|problem| format!("{value:?} ({:?}) in {block:?}: {problem}", node.op))?;
        }
        terminator(&definitions, &data.terminator, Point { block, index: usize::MAX })
            .map_err(|problem| format!("the end of {block:?}: {problem}"))?;
    }
    Ok(definitions)
}

fn graph(function: &Function) -> Verdict {
    let mut exits = Vec::new();
    for (block, data) in function.blocks.entries() {
        for target in data.successors() {
            require!(function.blocks.len() > target.0 as usize, "{block:?} leads to no block");
            require!(target != Function::ENTRY, "{block:?} leads back to the entry");
        }
        match &data.terminator {
            Terminator::Return(_) => exits.push(block),
            Terminator::Branch(_, [yes, no]) => {
                require!(yes.target != no.target, "both edges of {block:?} have one target");
            }
            Terminator::Jump(_) => {}
        }
    }
    require!(exits.len() == 1, "{} blocks return, and exactly one must", exits.len());
    require!(function.blocks[Function::ENTRY].params.is_empty(), "the entry has parameters");

    let predecessors = function.predecessors();
    let mut returns = Table::filled(false, function.blocks.len());
    let mut worklist = exits;
    while let Some(block) = worklist.pop() {
        if !std::mem::replace(&mut returns[block], true) {
            worklist.extend_from_slice(&predecessors[block]);
        }
    }
    for block in function.blocks.ids() {
        require!(returns[block], "{block:?} has no path to the return");
    }
    Ok(())
}

fn terminator(definitions: &Definitions, terminator: &Terminator, at: Point) -> Verdict {
    let function = definitions.function;
    definitions.read(terminator.operands(), at)?;
    let wanted = if matches!(terminator, Terminator::Branch(..)) { Ty::Bool } else { Ty::B32 };
    for &value in terminator.operands() {
        let ty = function.nodes[value].ty;
        require!(ty == wanted, "{value:?} is {ty}, not {wanted}");
    }
    for Edge { target, args } in terminator.edges() {
        definitions.read(args, at)?;
        let params = &function.blocks[*target].params;
        let passed = args.len();
        let taken = params.len();
        require!(passed == taken, "{passed} arguments for the {taken} parameters of {target:?}");
        for (&arg, &param) in args.iter().zip(params) {
            let [given, wanted] = [arg, param].map(|value| function.nodes[value].ty);
            require!(
                given == wanted,
                "{arg:?} is {given}, and the parameter {param:?} is {wanted}"
            );
        }
    }
    Ok(())
}

impl<'a> Definitions<'a> {
    fn find(function: &'a Function) -> Result<Self, String> {
        let mut points = Table::filled(None, function.nodes.len());
        for (block, data) in function.blocks.entries() {
            for &param in &data.params {
                // One that has been replaced stays in the list until dead code is removed.
                let op = function.nodes[param].op;
                let is_param = matches!(op, Op::Param | Op::Copy | Op::Undef);
                require!(is_param, "{param:?} stands among the parameters, but is {op:?}");
            }
            let params = data.params.iter().map(|value| (0, value));
            for (index, &value) in params.chain((1..).zip(&data.body)) {
                let earlier = points[value].replace(Point { block, index });
                require!(earlier.is_none(), "{value:?} is defined twice");
            }
        }
        Ok(Definitions { function, dominators: Dominators::new(function, Function::ENTRY), points })
    }

    /// What a value is another name for. A copy may be in no block.
    fn through_copies(&self, mut value: Value) -> Result<Value, String> {
        let nodes = &self.function.nodes;
        for _ in 0..=nodes.len() {
            let node =
                nodes.get(value.0 as usize).ok_or_else(|| format!("there is no {value:?}"))?;
            let (Op::Copy, &[source]) = (node.op, &node.args[..]) else { return Ok(value) };
            require!(node.ty == nodes[source].ty, "the copy {value:?} changes the type");
            value = source;
        }
        Err(format!("{value:?} is a copy of itself"))
    }

    fn read(&self, values: &[Value], at: Point) -> Verdict {
        for &value in values {
            let value = self.through_copies(value)?;
            let node = &self.function.nodes[value];
            match node.op {
                Op::Const(bits) => {
                    let fits = match node.ty {
                        Ty::Bool => bits <= 1,
                        Ty::B32 => bits <= u32::MAX.into(),
                        ty => ty == Ty::B64,
                    };
                    require!(fits, "the constant {bits:#x} is no {}", node.ty);
                }
                // A boolean must agree between lanes.
                Op::Undef => require!(node.ty != Ty::Bool, "{value:?} is an undefined boolean"),
                _ => {
                    let defined =
                        self.points[value].ok_or_else(|| format!("{value:?} is in no block"))?;
                    require!(self.dominates(defined, at), "{value:?} does not dominate this use");
                }
            }
        }
        Ok(())
    }

    fn dominates(&self, above: Point, below: Point) -> bool {
        if above.block == below.block {
            above.index < below.index
        } else {
            self.dominators.dominates(above.block, below.block)
        }
    }
}
