//! Atomic functions, barriers and fences.

use rewave_ir::{AtomicOp, Ordering, Value};
use rspirv::spirv::{MemorySemantics, Op, Scope};

use super::{BuiltIn, Outcome};
use crate::{
    Result,
    lower::{
        Lowering,
        atomic::{Atomic, ordering_bits, semantics},
        number::Number,
        types::Shape,
    },
    registry::Storage,
    stream::operands,
};

/// `memory_order`, apart from `memory_order_seq_cst`.
const ORDERS: [(u64, Ordering); 4] = [
    (0, Ordering::Monotonic),
    (2, Ordering::Acquire),
    (3, Ordering::Release),
    (4, Ordering::AcqRel),
];

/// `memory_scope`, apart from `memory_scope_all_devices`.
const SCOPES: [(u64, u32); 4] = [
    (0, Scope::Invocation as u32),
    (1, Scope::Workgroup as u32),
    (2, Scope::Device as u32),
    (4, Scope::Subgroup as u32),
];

/// The bits of `cl_mem_fence_flags`.
const FENCE_FLAGS: [(u64, MemorySemantics); 3] = [
    (1, MemorySemantics::WORKGROUP_MEMORY),
    (2, MemorySemantics::CROSS_WORKGROUP_MEMORY),
    (4, MemorySemantics::IMAGE_MEMORY),
];

impl Lowering<'_> {
    pub(super) fn atomic_function(&mut self, call: &BuiltIn<'_>) -> Result<Option<Outcome>> {
        match (call.name, &*call.arguments) {
            ("barrier" | "work_group_barrier" | "sub_group_barrier", &[flags, ref scope @ ..]) => {
                let is_subgroup = call.name == "sub_group_barrier";
                let group = if is_subgroup { Scope::Subgroup } else { Scope::Workgroup };
                let scope = self.memory_scope(call, scope.first().copied(), group)?;
                let order = self.word(MemorySemantics::SEQUENTIALLY_CONSISTENT.bits());
                let semantics = self.fence_semantics(call, flags, order)?;
                let operands = operands![self.word(group as u32), scope, semantics];
                self.code.state(Op::ControlBarrier, operands);
            }
            ("mem_fence" | "read_mem_fence" | "write_mem_fence", &[flags]) => {
                let order = self.word(
                    ordering_bits(match call.name {
                        "mem_fence" => Ordering::AcqRel,
                        "read_mem_fence" => Ordering::Acquire,
                        _ => Ordering::Release,
                    })
                    .bits(),
                );
                let semantics = self.fence_semantics(call, flags, order)?;
                let operands = operands![self.word(Scope::Workgroup as u32), semantics];
                self.code.state(Op::MemoryBarrier, operands);
            }
            ("atomic_work_item_fence", &[flags, order, scope]) => {
                let order = self.memory_order(call, Some(order), |it| ordering_bits(it).bits())?;
                let scope = self.memory_scope(call, Some(scope), Scope::Device)?;
                let semantics = self.fence_semantics(call, flags, order)?;
                self.code.state(Op::MemoryBarrier, operands![scope, semantics]);
            }
            (name, &[pointer, ref rest @ ..])
                if let Some(name) = name.strip_prefix("atomic_").or(name.strip_prefix("atom_"))
                    && let Some(shape) = call.first.shape =>
            {
                let name = name.strip_suffix("_explicit").unwrap_or(name);
                return self.atomic_access(call, name, shape, pointer, rest);
            }
            _ => return Ok(None),
        }
        Ok(Some(Outcome::Nothing))
    }

    fn atomic_access(
        &mut self,
        call: &BuiltIn<'_>,
        name: &str,
        shape: Shape,
        pointer: Value,
        rest: &[Value],
    ) -> Result<Option<Outcome>> {
        let update = update_named(name.strip_prefix("fetch_").unwrap_or(name), call, shape);
        let (is_opencl_1, operands) = match name {
            "inc" | "dec" => (true, 0),
            "cmpxchg" => (true, 2),
            "load" | "flag_test_and_set" | "flag_clear" => (false, 0),
            "init" | "store" | "exchange" => (false, 1),
            "compare_exchange_strong" | "compare_exchange_weak" => (false, 2),
            _ if update.is_some() => (!name.starts_with("fetch_"), 1),
            _ => return Ok(None),
        };
        let Some((operands, settings)) = rest.split_at_checked(operands) else {
            return call.mismatch();
        };
        let compares = name.starts_with("compare_exchange");
        // Floating-point numbers are compared by their bits.
        let stored = if compares { shape.as_int(shape.bits) } else { shape };
        let pointer = self.atomic_pointer(pointer, stored)?;
        let (scope, order) = if is_opencl_1 {
            let is_local = pointer.storage == Storage::Workgroup;
            (
                self.word(if is_local { Scope::Workgroup } else { Scope::Device } as u32),
                self.word(0),
            )
        } else {
            let scope = settings.get(1 + usize::from(compares)).copied();
            let scope = self.memory_scope(call, scope, Scope::Device)?;
            (scope, self.memory_order(call, settings.first().copied(), semantics)?)
        };
        let atomic = Atomic { pointer, scope, semantics: order };
        let result = match (name, operands) {
            ("load", _) => self.atomic_op(Op::AtomicLoad, atomic, shape, None),
            ("init" | "store", &[value]) => {
                let value = self.argument_of(call, value, shape)?;
                match name {
                    "init" => self.code.state(Op::Store, operands![pointer.id, value]),
                    _ => {
                        self.code.state(Op::AtomicStore, operands![pointer.id, scope, order, value])
                    }
                }
                return Ok(Some(Outcome::Nothing));
            }
            (_, &[value]) if let Some(op) = update => {
                let value = self.argument_of(call, value, shape)?;
                self.update(op, atomic, value)
            }
            (_, &[expected, new]) if compares => {
                let failure = self.memory_order(call, settings.get(1).copied(), semantics)?;
                let expected = self.writable(expected)?;
                let expected = self.cast_pointer(expected, pointer.pointee).id;
                let new = self.argument_of(call, new, shape)?;
                let wanted = self.compute(Op::Load, stored, operands![expected]);
                let new = self.bits_of(new);
                let found = self.exchange_if(atomic, failure, [wanted, new]);
                let has_failed = self.compare(Op::INotEqual, found, wanted);
                self.only_if(has_failed, |this| {
                    this.code.state(Op::Store, operands![expected, found])
                });
                self.compute(Op::LogicalNot, Shape::BOOL, operands![has_failed])
            }
            _ if shape.is_float => return call.mismatch(),
            ("inc", _) => self.atomic_op(Op::AtomicIIncrement, atomic, shape, None),
            ("dec", _) => self.atomic_op(Op::AtomicIDecrement, atomic, shape, None),
            ("cmpxchg", &[expected, new]) => {
                let expected = self.argument_of(call, expected, shape)?;
                let new = self.argument_of(call, new, shape)?;
                self.exchange_if(atomic, order, [expected, new])
            }
            ("flag_test_and_set", _) => {
                self.atomic_op(Op::AtomicFlagTestAndSet, atomic, Shape::BOOL, None)
            }
            _ => {
                self.code.state(Op::AtomicFlagClear, operands![pointer.id, scope, order]);
                return Ok(Some(Outcome::Nothing));
            }
        };
        Ok(result.into())
    }

    fn memory_order(
        &mut self,
        call: &BuiltIn<'_>,
        order: Option<Value>,
        bits: fn(Ordering) -> u32,
    ) -> Result<Number> {
        let table = ORDERS.map(|(key, it)| (key, bits(it)));
        let strongest = bits(Ordering::SeqCst);
        match order {
            Some(order) => self.look_up(call, order, &table, strongest),
            None => Ok(self.word(strongest)),
        }
    }

    fn memory_scope(
        &mut self,
        call: &BuiltIn<'_>,
        scope: Option<Value>,
        default: Scope,
    ) -> Result<Number> {
        match scope {
            Some(scope) => self.look_up(call, scope, &SCOPES, Scope::CrossDevice as u32),
            None => Ok(self.word(default as u32)),
        }
    }

    fn fence_semantics(
        &mut self,
        call: &BuiltIn<'_>,
        flags: Value,
        order: Number,
    ) -> Result<Number> {
        if let (Some(flags), Some(order)) = (self.literal(flags), self.known_word(order)) {
            let memories = FENCE_FLAGS.iter().filter(|entry| flags & entry.0 != 0);
            return Ok(self.word(memories.fold(order, |all, entry| all | entry.1.bits())));
        }
        let flags = self.argument_of(call, flags, Shape::I32)?;
        Ok(FENCE_FLAGS.iter().fold(order, |all, &(flag, memory)| {
            let bit = self.binary_with(Op::BitwiseAnd, flags, flag);
            let memory = self.binary_with(Op::IMul, bit, u64::from(memory.bits()) / flag);
            self.binary(Op::BitwiseOr, all, memory)
        }))
    }

    fn known_word(&self, number: Number) -> Option<u32> {
        match *self.registry.get(number.id)? {
            crate::registry::Entry::Word(_, bits) => Some(bits),
            _ => None,
        }
    }
}

fn update_named(name: &str, call: &BuiltIn<'_>, shape: Shape) -> Option<AtomicOp> {
    Some(match (name, shape.is_float, call.first.is_signed) {
        ("xchg" | "exchange", ..) => AtomicOp::Xchg,
        ("add", true, _) => AtomicOp::FAdd,
        ("sub", true, _) => AtomicOp::FSub,
        ("min", true, _) => AtomicOp::FMin,
        ("max", true, _) => AtomicOp::FMax,
        ("min", false, false) => AtomicOp::UMin,
        ("max", false, false) => AtomicOp::UMax,
        ("add" | "sub" | "and" | "or" | "xor" | "min" | "max", false, _) => {
            AtomicOp::from_keyword(name)?
        }
        _ => return None,
    })
}
