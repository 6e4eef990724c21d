//! What opaque pointers point to.
//!
//! Any answer is correct, since a use that needs another type gets a bitcast. A good answer spares
//! most of those.

use rewave_graph::{Id, Table};
use rewave_ir::{CastOp, Function, Instruction, Type, Value};

/// For each value, the type of its first typed use, or else of a use of a pointer made from it.
pub(crate) struct Pointees(Table<Value, Option<Type>>);

impl Pointees {
    pub(crate) fn none() -> Self {
        Self(Table::default())
    }

    pub(crate) fn deduce(function: &Function) -> Self {
        let mut pointees = Table::filled(None, function.values.len());
        for parameter in &function.signature.parameters {
            pointees[parameter.value] = parameter.attributes.pointee;
        }
        let instructions = || function.layout.iter().flat_map(|&it| function.instructions(it));
        for (value, instruction) in instructions() {
            let (pointer, ty) = match *instruction {
                Instruction::Load { pointer, .. } => (pointer, function.ty(value)),
                Instruction::Store { pointer, value, .. }
                | Instruction::AtomicRmw { pointer, value, .. }
                | Instruction::CmpXchg { pointer, new: value, .. } => (pointer, function.ty(value)),
                Instruction::GetElementPtr { base, source, .. } => (base, source),
                _ => continue,
            };
            pointees[pointer].get_or_insert(ty);
        }
        for (value, instruction) in instructions().rev() {
            let Some(ty) = pointees[value] else { continue };
            if let Instruction::Phi { .. }
            | Instruction::Select { .. }
            | Instruction::Freeze { .. }
            | Instruction::Cast { op: CastOp::AddrSpaceCast, .. } = instruction
            {
                instruction.for_each_operand(|source| {
                    if function.types.address_space(function.ty(source)).is_some() {
                        pointees[source].get_or_insert(ty);
                    }
                });
            }
        }
        Self(pointees)
    }

    pub(crate) fn of(&self, pointer: Value) -> Option<Type> {
        *self.0.get(pointer.index())?
    }
}
