//! Functions of a whole work-group or subgroup.

use rspirv::spirv::{Capability, GroupOperation, Op, Scope};

use super::{BuiltIn, Outcome};
use crate::{
    Result,
    lower::{Lowering, number::Number, types::Shape},
    stream::operands,
};

const BALLOT: Shape = Shape { lanes: 4, ..Shape::I32 };

/// What an instruction takes or gives, where OpenCL C has one type of its own for each.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    /// A number of the first parameter's type.
    Value,
    /// A boolean, which is an `int` in OpenCL C.
    Truth,
    Index,
    Ballot,
}

/// An instruction, with its result and its operands after the scope and the group operation.
struct Form {
    op: Op,
    capability: Capability,
    operation: Option<GroupOperation>,
    result: Part,
    operands: &'static [Part],
}

impl Lowering<'_> {
    pub(super) fn group_function(&mut self, call: &BuiltIn<'_>) -> Result<Option<Outcome>> {
        let (scope, name) = match call.name.split_once("_group_") {
            Some(("work", name)) => (Scope::Workgroup, name),
            Some(("sub", name)) => (Scope::Subgroup, name),
            _ => return Ok(None),
        };
        let value = call.first.shape.unwrap_or(Shape::I32);
        if let ("broadcast", Scope::Workgroup, &[a, ref ids @ ..]) = (name, scope, &*call.arguments)
        {
            let ids = ids.iter().map(|&id| self.argument_of(call, id, Shape::I64));
            let ids = ids.collect::<Result<Vec<_>>>()?;
            if !(1..=3).contains(&ids.len()) {
                return call.mismatch();
            }
            self.require(Capability::Groups);
            let a = self.argument_of(call, a, value)?;
            let operands = operands![self.word(scope as u32), a, self.join(&ids)];
            return Ok(self.compute(Op::GroupBroadcast, value, operands).into());
        }
        let is_signed = call.first.is_signed;
        let mut form = uniform(name, value.is_float, is_signed);
        if form.is_none() && scope == Scope::Subgroup {
            form = non_uniform(name, value.is_float, is_signed);
        }
        let Some(form) = form else { return Ok(None) };
        if form.operands.len() != call.arguments.len() {
            return call.mismatch();
        }
        if form.capability != Capability::Groups {
            self.require_version(3, call.name)?;
        }
        let mut op = form.op;
        // Before 1.5 a broadcast takes only a constant lane. A shuffle from one lane does the same.
        if op == Op::GroupNonUniformBroadcast
            && self.environment.minor_version < 5
            && self.literal(call.arguments[1]).is_none()
        {
            op = Op::GroupNonUniformShuffle;
            self.require(Capability::GroupNonUniformShuffle);
        } else {
            self.require(form.capability);
        }

        let shape_of = |part| match part {
            Part::Value => value,
            Part::Truth | Part::Index => Shape::I32,
            Part::Ballot => BALLOT,
        };
        let mut operands = operands![self.word(scope as u32)];
        operands.extend(form.operation.map(Into::into));
        for (&part, &argument) in form.operands.iter().zip(&call.arguments) {
            let number: Number = self.argument_of(call, argument, shape_of(part))?;
            let is_truth = part == Part::Truth;
            operands.push(
                if is_truth { self.compare_with(Op::INotEqual, number, 0) } else { number }.into(),
            );
        }
        if form.result != Part::Truth {
            return Ok(self.compute(op, shape_of(form.result), operands).into());
        }
        let truth = self.compute(op, Shape::BOOL, operands);
        Ok(self.flag(truth, Shape::I32, 1).into())
    }
}

/// The kind of reduction or scan that a name starts with, and the operator that follows.
fn split_operation(name: &str) -> Option<(GroupOperation, &str)> {
    [
        ("reduce_", GroupOperation::Reduce),
        ("scan_inclusive_", GroupOperation::InclusiveScan),
        ("scan_exclusive_", GroupOperation::ExclusiveScan),
    ]
    .into_iter()
    .find_map(|(prefix, operation)| Some((operation, name.strip_prefix(prefix)?)))
}

/// Those that every work-item of the group must reach.
fn uniform(name: &str, is_float: bool, is_signed: bool) -> Option<Form> {
    use Part::*;
    let form = |op, operation, result, operands| {
        Some(Form { op, capability: Capability::Groups, operation, result, operands })
    };
    let (operation, operator) = match name {
        "all" => return form(Op::GroupAll, None, Truth, &[Truth]),
        "any" => return form(Op::GroupAny, None, Truth, &[Truth]),
        "broadcast" => return form(Op::GroupBroadcast, None, Value, &[Value, Index]),
        _ => split_operation(name)?,
    };
    let op = match (operator, is_float, is_signed) {
        ("add", true, _) => Op::GroupFAdd,
        ("add", ..) => Op::GroupIAdd,
        ("min", true, _) => Op::GroupFMin,
        ("min", _, true) => Op::GroupSMin,
        ("min", ..) => Op::GroupUMin,
        ("max", true, _) => Op::GroupFMax,
        ("max", _, true) => Op::GroupSMax,
        ("max", ..) => Op::GroupUMax,
        _ => return None,
    };
    form(op, Some(operation), Value, &[Value])
}

/// Those of the `cl_khr_subgroup_*` extensions, among the work-items that are active.
#[rustfmt::skip]
fn non_uniform(name: &str, is_float: bool, is_signed: bool) -> Option<Form> {
    use {Capability as C, GroupOperation as G, Part::*};
let vote = C::GroupNonUniformVote;
let ballot = C::GroupNonUniformBallot;
let shuffle = C::GroupNonUniformShuffle;
let relative = C::GroupNonUniformShuffleRelative;
    let (op, capability, operation, result, operands): (_, _, _, _, &[_]) = match name {
        "elect" => (Op::GroupNonUniformElect, C::GroupNonUniform, None, Truth, &[]),
        "non_uniform_all" => (Op::GroupNonUniformAll, vote, None, Truth, &[Truth]),
        "non_uniform_any" => (Op::GroupNonUniformAny, vote, None, Truth, &[Truth]),
        "non_uniform_all_equal" => (Op::GroupNonUniformAllEqual, vote, None, Truth, &[Value]),
        "non_uniform_broadcast" => (Op::GroupNonUniformBroadcast, ballot, None, Value, &[Value, Index]),
        "broadcast_first" => (Op::GroupNonUniformBroadcastFirst, ballot, None, Value, &[Value]),
        "ballot" => (Op::GroupNonUniformBallot, ballot, None, Ballot, &[Truth]),
        "inverse_ballot" => (Op::GroupNonUniformInverseBallot, ballot, None, Truth, &[Ballot]),
        "ballot_bit_extract" => (Op::GroupNonUniformBallotBitExtract, ballot, None, Truth, &[Ballot, Index]),
        "ballot_bit_count" => (Op::GroupNonUniformBallotBitCount, ballot, Some(G::Reduce), Index, &[Ballot]),
        "ballot_inclusive_scan" => (Op::GroupNonUniformBallotBitCount, ballot, Some(G::InclusiveScan), Index, &[Ballot]),
        "ballot_exclusive_scan" => (Op::GroupNonUniformBallotBitCount, ballot, Some(G::ExclusiveScan), Index, &[Ballot]),
        "ballot_find_lsb" => (Op::GroupNonUniformBallotFindLSB, ballot, None, Index, &[Ballot]),
        "ballot_find_msb" => (Op::GroupNonUniformBallotFindMSB, ballot, None, Index, &[Ballot]),
        "shuffle" => (Op::GroupNonUniformShuffle, shuffle, None, Value, &[Value, Index]),
        "shuffle_xor" => (Op::GroupNonUniformShuffleXor, shuffle, None, Value, &[Value, Index]),
        "shuffle_up" => (Op::GroupNonUniformShuffleUp, relative, None, Value, &[Value, Index]),
        "shuffle_down" => (Op::GroupNonUniformShuffleDown, relative, None, Value, &[Value, Index]),
        _ => return non_uniform_arithmetic(name, is_float, is_signed),
    };
    Some(Form { op, capability, operation, result, operands })
}

fn non_uniform_arithmetic(name: &str, is_float: bool, is_signed: bool) -> Option<Form> {
    use Part::*;
    let (operation, operator) = match name.strip_prefix("clustered_reduce_") {
        Some(operator) => (GroupOperation::ClusteredReduce, operator),
        None => split_operation(name.strip_prefix("non_uniform_")?)?,
    };
    let op = match (operator, is_float, is_signed) {
        ("add", true, _) => Op::GroupNonUniformFAdd,
        ("mul", true, _) => Op::GroupNonUniformFMul,
        ("min", true, _) => Op::GroupNonUniformFMin,
        ("max", true, _) => Op::GroupNonUniformFMax,
        (_, true, _) => return None,
        ("add", ..) => Op::GroupNonUniformIAdd,
        ("mul", ..) => Op::GroupNonUniformIMul,
        ("min", _, true) => Op::GroupNonUniformSMin,
        ("min", ..) => Op::GroupNonUniformUMin,
        ("max", _, true) => Op::GroupNonUniformSMax,
        ("max", ..) => Op::GroupNonUniformUMax,
        ("and", ..) => Op::GroupNonUniformBitwiseAnd,
        ("or", ..) => Op::GroupNonUniformBitwiseOr,
        ("xor", ..) => Op::GroupNonUniformBitwiseXor,
        ("logical_and", ..) => Op::GroupNonUniformLogicalAnd,
        ("logical_or", ..) => Op::GroupNonUniformLogicalOr,
        ("logical_xor", ..) => Op::GroupNonUniformLogicalXor,
        _ => return None,
    };
    let operands: &[_] =
        if operator.starts_with("logical_") { &[Truth, Index] } else { &[Value, Index] };
    let (capability, operands) = match operation {
        GroupOperation::ClusteredReduce => (Capability::GroupNonUniformClustered, operands),
        _ => (Capability::GroupNonUniformArithmetic, &operands[..1]),
    };
    Some(Form { op, capability, operation: Some(operation), result: operands[0], operands })
}
