//! What the parser ensures as it builds a function, and a rewriting may still break: that blocks
//! are whole, and that the types which the text gives once agree.

use rewave_graph::Table;

use super::typing::{Operands, Result};
use crate::{Function, Instruction, Type, Value};

pub(super) fn check(function: &Function) -> Vec<(Value, String)> {
    let mut faults = Vec::new();
    let mut placings = Table::filled(0, function.values.len());
    for data in function.blocks.values() {
        for (position, &value) in (1..).zip(&data.instructions) {
            placings[value] += 1;
            let is_last = position == data.instructions.len();
            if function.instruction(value).map(Instruction::is_terminator) != Some(is_last) {
                faults.push((
                    value,
                    "a block is instructions, of which only the last ends it".into(),
                ));
            }
        }
    }
    for (value, data) in function.values.iter() {
        let Some(instruction) = function.instruction(value) else { continue };
        if placings[value] != 1 {
            faults.push((value, "an instruction stands once in one block".into()));
        }
        if let Err(message) = check_types(function, data.ty, instruction) {
            faults.push((value, message));
        }
    }
    faults
}

fn check_types(function: &Function, result: Type, instruction: &Instruction) -> Result {
    use Instruction::*;
    let types = &function.types;
    let operands = Operands { types, values: &function.values };
    let has = |operand, wanted| operands.same(function.ty(operand), wanted, "an operand");
    let member = |aggregate, indices: &[u32]| {
        let step = |ty, &index: &u32| Some(types.member(ty, index.into())?.0);
        indices.iter().try_fold(function.ty(aggregate), step).ok_or("there is no such member")
    };
    match *instruction {
        Binary { lhs, rhs, .. } | Select { if_true: lhs, if_false: rhs, .. } => {
            has(lhs, result).and(has(rhs, result))
        }
        FNeg { value, .. } | Freeze { value } | InsertElement { vector: value, .. } => {
            has(value, result)
        }
        ICmp { lhs, rhs, .. } | FCmp { lhs, rhs, .. } => has(rhs, function.ty(lhs)),
        Phi { ref incoming, .. } => incoming.iter().try_for_each(|&(_, value)| has(value, result)),
        ExtractElement { vector, .. } => {
            operands.same(result, types.scalar(function.ty(vector)), "the result")
        }
        ExtractValue { aggregate, ref indices } => {
            operands.same(result, member(aggregate, indices)?, "the result")
        }
        InsertValue { aggregate, element, ref indices } => {
            has(aggregate, result).and(has(element, member(aggregate, indices)?))
        }
        Branch { condition, .. } => has(condition, Type::I1),
        _ => Ok(()),
    }
}
