//! Whether a function is bound by memory, and whether fewer waves might suit it: LLVM's
//! `amdgpu-perf-hint`. It counts instructions, not time, and ignores how often loops run.

use std::ops::Add;

use rewave_graph::Table;
use smol_str::SmolStr;

use crate::{
    Callee, CastOp, Function, Instruction, Role, TypeKind, Value, address_space, offsets::Offsets,
};

/// Accesses further apart than this are taken to miss each other's cache lines.
const LARGE_STRIDE: u64 = 64;
/// How much more an indirect or strided access weighs.
const PENALTY: u64 = 1000;
const THRESHOLD_PERCENT: u64 = 50;

/// An access counts its dwords, and any other instruction one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Costs {
    pub total: u64,
    pub memory: u64,
    pub indirect: u64,
    pub strided: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// Its address comes from a load.
    Indirect,
    /// It is far from the access before it.
    Strided,
    /// It loads in a block that does little else.
    Dense,
    Plain,
}

/// One function, without its callees.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Survey {
    pub costs: Costs,
    pub has_dense_block: bool,
    /// Each access with its dwords.
    pub accesses: Vec<(Value, Cause, u64)>,
    /// One for each direct call.
    pub calls: Vec<SmolStr>,
}

impl Add for Costs {
    type Output = Costs;

    fn add(self, other: Costs) -> Costs {
        Costs {
            total: self.total.saturating_add(other.total),
            memory: self.memory.saturating_add(other.memory),
            indirect: self.indirect.saturating_add(other.indirect),
            strided: self.strided.saturating_add(other.strided),
        }
    }
}

impl Costs {
    fn percent(self, part: u128) -> u64 {
        (100 * part / u128::from(self.total.max(1))) as u64
    }

    pub fn memory_percent(self) -> u64 {
        self.percent(self.memory.into())
    }

    pub fn is_memory_bound(self) -> bool {
        self.memory_percent() > THRESHOLD_PERCENT
    }

    pub fn limits_waves(self) -> bool {
        let scattered = u128::from(self.indirect) + u128::from(self.strided);
        self.percent(u128::from(self.memory) + u128::from(PENALTY) * scattered) > THRESHOLD_PERCENT
    }
}

pub fn survey(function: &Function) -> Survey {
    let mut survey = Survey::default();
    let from_load = derived_from_loads(function);
    let mut used_in = Table::filled(None, function.values.len());
    for &block in &function.layout {
        for (_, instruction) in function.instructions(block) {
            instruction.for_each_operand(|operand| used_in[operand] = Some(block));
        }
        let first = survey.accesses.len();
        let mut previous = None;
        let mut loaded = 0;
        for (value, instruction) in function.instructions(block) {
            let Some((pointer, dwords)) = access(function, value, instruction) else {
                survey.costs.total += other_cost(function, value, instruction, &mut survey.calls);
                continue;
            };
            let is_indirect = is_global(function, pointer) && from_load[pointer];
            let mut is_strided = false;
            if space(function, pointer) != Some(address_space::LDS) {
                let (base, offset) = base_and_offset(function, pointer);
                is_strided =
                    previous.replace((base, offset)).is_some_and(|(last, at): (_, i64)| {
                        last == base && at.abs_diff(offset) > LARGE_STRIDE
                    });
            }
            let is_used_load =
                is_global_load(function, instruction) && used_in[value] == Some(block);
            loaded += if is_used_load { dwords } else { 0 };
            let [indirect, strided] = [is_indirect, is_strided].map(|is| dwords * u64::from(is));
            survey.costs =
                survey.costs + Costs { total: dwords, memory: dwords, indirect, strided };
            let cause = match (is_indirect, is_strided, is_used_load) {
                (true, ..) => Cause::Indirect,
                (_, true, _) => Cause::Strided,
                (.., true) => Cause::Dense,
                _ => Cause::Plain,
            };
            survey.accesses.push((value, cause, dwords));
        }
        let is_dense = 100 * loaded / function[block].instructions.len() as u64 > THRESHOLD_PERCENT;
        survey.has_dense_block |= is_dense;
        for (_, cause, _) in survey.accesses[first..].iter_mut().filter(|it| it.1 == Cause::Dense) {
            *cause = if is_dense { Cause::Dense } else { Cause::Plain };
        }
    }
    survey
}

fn space(function: &Function, pointer: Value) -> Option<u32> {
    function.types.address_space(function.ty(pointer))
}

fn is_global(function: &Function, pointer: Value) -> bool {
    matches!(space(function, pointer), Some(address_space::GLOBAL | address_space::FLAT))
}

fn is_global_load(function: &Function, instruction: &Instruction) -> bool {
    matches!(*instruction, Instruction::Load { pointer, .. } if is_global(function, pointer))
}

/// An access's address and dwords. Pointers and aggregates count nothing.
fn access(function: &Function, value: Value, instruction: &Instruction) -> Option<(Value, u64)> {
    let (pointer, data) = match *instruction {
        Instruction::Load { pointer, .. } => (pointer, value),
        Instruction::Store { pointer, value, .. }
        | Instruction::AtomicRmw { pointer, value, .. }
        | Instruction::CmpXchg { pointer, expected: value, .. } => (pointer, value),
        _ if let Some((intrinsic, call)) = instruction.as_intrinsic()
            && intrinsic.role() == Role::Block =>
        {
            return Some((call.arguments[0].value, 1));
        }
        _ => return None,
    };
    let types = &function.types;
    let ty = function.ty(data);
    let is_free =
        types.is_aggregate(ty) || matches!(types.kind(types.scalar(ty)), TypeKind::Ptr(_));
    Some((pointer, if is_free { 0 } else { types.bits(ty).div_ceil(32) }))
}

/// A direct call costs what its callee does, which the caller adds.
fn other_cost(
    function: &Function,
    value: Value,
    instruction: &Instruction,
    calls: &mut Vec<SmolStr>,
) -> u64 {
    match instruction {
        Instruction::Call(call)
            if let Callee::Value(callee) = call.callee
                && let Some(name) = function.global_name(callee) =>
        {
            calls.push(name.clone());
            0
        }
        Instruction::GetElementPtr { .. } => {
            let (base, offset) = base_and_offset(function, value);
            let range = match space(function, value) {
                Some(address_space::FLAT) => 0..1 << 12,
                Some(address_space::LDS | address_space::REGION) => 0..1 << 16,
                Some(address_space::CONSTANT | address_space::CONSTANT_32BIT) => 0..1 << 20,
                _ => -(1 << 12)..1 << 12,
            };
            u64::from(!range.contains(&offset) || function.global_name(base).is_some())
        }
        _ => 1,
    }
}

/// Strips constant offsets and casts off a pointer.
fn base_and_offset(function: &Function, mut pointer: Value) -> (Value, i64) {
    /// Unreachable code may hold a cycle.
    const MOST_STEPS: usize = 64;
    let mut offset = 0i64;
    for _ in 0..MOST_STEPS {
        let Some(instruction) = function.definition(pointer) else { break };
        match *instruction {
            Instruction::Cast { op: CastOp::Bitcast | CastOp::AddrSpaceCast, value, .. } => {
                pointer = value
            }
            Instruction::GetElementPtr { source, base, ref indices, .. } => {
                let step = Offsets::of(function, source, indices);
                if !step.scaled.is_empty() {
                    break;
                }
                pointer = base;
                offset = offset.wrapping_add(step.constant);
            }
            _ => break,
        }
    }
    (pointer, offset)
}

/// For each value, whether a load from global memory feeds it other than through a phi or a call.
fn derived_from_loads(function: &Function) -> Table<Value, bool> {
    use Instruction::*;
    let mut edges = Vec::new();
    let mut worklist = Vec::new();
    for (value, _) in function.values.iter() {
        match function.instruction(value) {
            Some(load @ Load { .. }) => {
                worklist.extend(is_global_load(function, load).then_some(value))
            }
            Some(
                instruction @ (GetElementPtr { .. }
                | Binary { .. }
                | FNeg { .. }
                | Cast { .. }
                | Freeze { .. }
                | ExtractValue { .. }),
            ) => instruction.for_each_operand(|operand| edges.push((operand, value))),
            Some(&Select { if_true, if_false, .. }) => {
                edges.extend([(if_true, value), (if_false, value)])
            }
            Some(&ExtractElement { vector, .. }) => edges.push((vector, value)),
            _ => {}
        }
    }
    edges.sort_unstable();
    let mut is_derived = Table::filled(false, function.values.len());
    while let Some(value) = worklist.pop() {
        if !std::mem::replace(&mut is_derived[value], true) {
            let users = edges[edges.partition_point(|edge| edge.0 < value)..].iter();
            worklist.extend(users.take_while(|edge| edge.0 == value).map(|edge| edge.1));
        }
    }
    is_derived
}
