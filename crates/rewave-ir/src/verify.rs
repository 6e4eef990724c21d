//! The verifier. The back end trusts whatever passes here and the parser.

mod derived;
mod intrinsics;
mod operands;
mod typing;

use rewave_graph::Table;
use rustc_hash::FxHashSet;

pub(crate) use self::typing::Operands;
use crate::{Block, Constant, Function, Instruction, Type, Value, ValueKind};

type Edges = smallvec::SmallVec<[Block; 4]>;

/// The faults of a function that has been built or rewritten, each at the value that has it.
pub fn verify(function: &Function) -> Vec<(Value, String)> {
    let faults = derived::check(function);
    // The other checks rely on these.
    if faults.is_empty() { verify_parsed(function) } else { faults }
}

/// The faults that the parser lets through.
pub(crate) fn verify_parsed(function: &Function) -> Vec<(Value, String)> {
    let mut faults = Vec::new();
    check_types(function, &mut faults);
    let predecessors = predecessors(function);
    check_blocks(function, &predecessors, &mut faults);
    check_dominance(function, &mut faults);
    faults
}

fn check_types(function: &Function, faults: &mut Vec<(Value, String)>) {
    let operands = Operands { types: &function.types, values: &function.values };
    for (value, data) in function.values.iter() {
        let result = match &data.kind {
            ValueKind::Instruction(Instruction::Return { value }) => {
                let wanted = function.signature.result;
                let found = value.map(|value| function.ty(value));
                operands.same(found.unwrap_or(Type::VOID), wanted, "the returned value")
            }
            ValueKind::Instruction(instruction) => operands.check(data.ty, instruction),
            ValueKind::Constant(Constant::Expression(expression)) => {
                operands.check(data.ty, expression)
            }
            ValueKind::Constant(_) => Ok(()),
            &ValueKind::Parameter(number) => {
                operands.passed(data.ty, &function.signature.parameters[number as usize].attributes)
            }
        };
        if let Err(message) = result {
            faults.push((value, message));
        }
    }
}

/// For each block, the source of every edge into it, sorted.
fn predecessors(function: &Function) -> Table<Block, Edges> {
    let mut predecessors = Table::filled(Edges::new(), function.blocks.len());
    for (block, _) in function.blocks.iter() {
        for successor in function.terminator(block).successors() {
            predecessors[successor].push(block);
        }
    }
    predecessors
}

fn check_blocks(
    function: &Function,
    predecessors: &Table<Block, Edges>,
    faults: &mut Vec<(Value, String)>,
) {
    let mut fault = |value, message: &str| faults.push((value, message.to_owned()));
    for &source in &predecessors[function.entry()] {
        if let Some(&terminator) = function[source].instructions.last() {
            fault(terminator, "nothing may branch to the entry block");
        }
    }
    let mut entries = Vec::new();
    for (block, _) in function.blocks.iter() {
        let mut past_phis = false;
        for (value, instruction) in function.instructions(block) {
            match instruction {
                Instruction::Phi { .. } if past_phis => {
                    fault(value, "phis come first in their block")
                }
                Instruction::Phi { incoming, .. } => {
                    entries.clear();
                    entries.extend_from_slice(incoming);
                    entries.sort_unstable();
                    let differ = |pair: &[(Block, Value)]| {
                        pair[0].0 == pair[1].0 && !same_value(function, pair[0].1, pair[1].1)
                    };
                    if !entries.iter().map(|(source, _)| source).eq(&predecessors[block]) {
                        fault(value, "a phi needs one entry for each edge into its block");
                    } else if entries.windows(2).any(differ) {
                        fault(value, "this phi has two values for one predecessor");
                    }
                }
                Instruction::Switch { cases, .. } => {
                    let mut seen = FxHashSet::default();
                    let is_new = |&(case, _): &(Value, Block)| match function.constant(case) {
                        Some(Constant::Int(word)) => seen.insert(std::slice::from_ref(word)),
                        Some(Constant::WideInt(words)) => seen.insert(words),
                        _ => false,
                    };
                    if !cases.iter().all(is_new) {
                        fault(value, "the cases of a switch are distinct integer constants");
                    }
                }
                _ => past_phis = true,
            }
        }
    }
}

/// Compound constants are not shared, so equal ones may be different values.
fn same_value(function: &Function, a: Value, b: Value) -> bool {
    let all_same = |a: &[Value], b: &[Value]| {
        a.len() == b.len() && a.iter().zip(b).all(|(&a, &b)| same_value(function, a, b))
    };
    let operands = |expression: &Instruction| {
        let mut operands = Vec::new();
        expression.for_each_operand(|operand| operands.push(operand));
        operands
    };
    a == b
        || match (function.constant(a), function.constant(b)) {
            (Some(Constant::Aggregate(a)), Some(Constant::Aggregate(b))) => all_same(a, b),
            (Some(&Constant::Splat(a)), Some(&Constant::Splat(b))) => same_value(function, a, b),
            (Some(Constant::Expression(a)), Some(Constant::Expression(b))) => {
                std::mem::discriminant(&**a) == std::mem::discriminant(&**b)
                    && all_same(&operands(a), &operands(b))
            }
            (a, b) => a.is_some() && a == b,
        }
}

fn check_dominance(function: &Function, faults: &mut Vec<(Value, String)>) {
    let dominators = function.dominators();
    let mut places = Table::filled(None, function.values.len());
    for (block, data) in function.blocks.iter() {
        for (position, &value) in (0u32..).zip(&data.instructions) {
            places[value] = Some((block, position));
        }
    }
    let is_available = |value: Value, block: Block, position: u32| match places[value] {
        None => true,
        Some((home, defined_at)) if home == block => defined_at < position,
        Some((home, _)) => dominators.dominates(home, block),
    };
    for (block, _) in function.blocks.iter().filter(|&(block, _)| dominators.is_reachable(block)) {
        for (position, (value, instruction)) in (0..).zip(function.instructions(block)) {
            let mut sound = true;
            if let Instruction::Phi { incoming, .. } = instruction {
                sound = incoming.iter().all(|&(source, operand)| {
                    !dominators.is_reachable(source) || is_available(operand, source, u32::MAX)
                });
            } else {
                instruction
                    .for_each_operand(|operand| sound &= is_available(operand, block, position));
            }
            if !sound {
                let message = "an operand is not defined on every path that leads to this use";
                faults.push((value, message.to_owned()));
            }
        }
    }
}
