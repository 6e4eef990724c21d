//! Calls, in LLVM's convention.

use rewave_ir::{self as ir, CalleeTraits, ParameterFlags, TailKind, UnusedInputs};
use rewave_isa::{Reg, code::FixupKind};
use smol_str::SmolStr;

use super::{
    Lowerer, Parts,
    memory::Place,
    passing::{self, Assigner, Location},
};
use crate::{
    Diagnostic, convention,
    diagnostic::Result,
    info::callee_unused_inputs,
    lir::{Builder, CallSite, Op, Space, Tail, Ty, Value, Values},
};

/// A call's arguments, as they are given their places.
struct Outgoing {
    assigner: Assigner,
    stack_pointer: Value,
    registers: Vec<Reg>,
    values: Vec<Value>,
}

impl Outgoing {
    fn pass(&mut self, b: &mut Builder, flags: ParameterFlags, dwords: &[Value]) {
        for &dword in dwords {
            match self.assigner.dword(flags) {
                Location::Register(reg) => self.put(reg, dword),
                Location::Stack(offset) => {
                    b.store(Place::stack(self.stack_pointer).at(offset.into()), &[dword], 4)
                }
            }
        }
    }

    fn put(&mut self, reg: Reg, value: Value) {
        self.registers.push(reg);
        self.values.push(value);
    }

    /// Gives what makes the call, from the halves of an address to `count` dwords of results.
    fn finish(
        self,
        b: &mut Builder,
        callee: Option<&SmolStr>,
        count: usize,
        tail: Tail,
    ) -> impl Fn(&mut Builder, &[Value]) -> Values + use<> {
        let site = b.function.calls.len() as u32;
        b.function.calls.push(CallSite {
            callee: callee.cloned(),
            arguments: self.registers,
            results: (0..count as u16).map(|index| Reg::vgpr(index, 1)).collect(),
            tail,
        });
        move |b, address| {
            let operands = [&[b.pack(address)], &self.values[..]].concat();
            b.emit_results(Op::Call(site), &vec![Ty::B32; count], &operands)
        }
    }
}

impl Lowerer<'_> {
    pub(super) fn call(
        &mut self,
        this: ir::Value,
        callee: ir::Value,
        call: &ir::Call,
    ) -> Result<Parts> {
        let types = self.types;
        let result = self.source.ty(this);
        let name = self
            .source
            .global_name(callee)
            .filter(|name| self.module.symbol(name).is_some_and(|it| it.is_function()));
        if call.convention.is_kernel()
            || name.and_then(|name| self.module.symbol(name)).is_some_and(|it| it.is_kernel())
        {
            return Err(Diagnostic::error("a kernel cannot be called"));
        }
        if let Some(name) = name {
            self.check_callee(this, name)?;
        }
        let frame_before = self.b.function.stack.bytes;
        let mut outgoing = self.start_call();
        let result_buffer = match passing::returns_in_memory(types, result) {
            true => Some(self.stack_object(types.alloc_size(result), types.align(result).max(4))?),
            false => None,
        };
        outgoing.pass(&mut self.b, ParameterFlags::empty(), result_buffer.as_slice());
        self.pass_arguments(&mut outgoing, call)?;
        self.pass_inputs(&mut outgoing, callee_unused_inputs(self.source, callee, self.module));

        let count =
            if result_buffer.is_some() { 0 } else { passing::register_count(types, result) };
        let uses_stack =
            outgoing.assigner.stack_bytes > 0 || self.b.function.stack.bytes != frame_before;
        let tail = self.tail(call, name.is_some(), uses_stack)?;
        let invoke = outgoing.finish(&mut self.b, name, count, tail);
        let address = self.numbers(callee)?;
        let address = self.b.resize(&address, self.scalar_bits(callee), 64, false);
        let dwords = if name.is_some() {
            invoke(&mut self.b, &address)
        } else {
            self.with_uniform(&address, count, invoke)
        };
        if tail == Tail::Required {
            self.forwarded = Some((this, dwords.clone()));
        }

        Ok(match result_buffer {
            Some(buffer) => {
                let image = self.b.load(Place::stack(buffer), types.store_size(result) as u32);
                self.b.read_image(types, result, &image, 0)
            }
            None => self.b.read_registers(types, result, &dwords),
        })
    }

    fn check_callee(&mut self, call: ir::Value, name: &str) -> Result<()> {
        let traits = self.module.symbol(name).map(|facts| facts.traits()).unwrap_or_default();
        let message = |kind| format!("`@{name}` is called, and is marked `dontcall-{kind}`");
        if traits.contains(CalleeTraits::CALL_IS_ERROR) {
            return Err(Diagnostic::error(message("error")));
        }
        if traits.contains(CalleeTraits::CALL_WARNS) {
            self.warnings
                .push(Diagnostic::warning(message("warn")).at(Some(self.info.origin(call))));
        }
        Ok(())
    }

    fn tail(&self, call: &ir::Call, is_direct: bool, uses_stack: bool) -> Result<Tail> {
        let obstacle = match () {
            _ if self.source.is_kernel() => Some("a kernel has no caller to return to"),
            _ if uses_stack => Some("its arguments or its result go on the stack"),
            _ if !is_direct => Some("it goes through a pointer"),
            _ => None,
        };
        Ok(match (call.tail, obstacle) {
            (Some(TailKind::MustTail), Some(reason)) => {
                return Err(crate::diagnostic::musttail_is_lost(reason));
            }
            (Some(TailKind::MustTail), None) => Tail::Required,
            (Some(TailKind::Tail), None) if !self.source.attributes.is_on("disable-tail-calls") => {
                Tail::Allowed
            }
            _ => Tail::Never,
        })
    }

    fn start_call(&mut self) -> Outgoing {
        let assigner = Assigner::new(self.target);
        let stack_pointer = self.stack_pointer_for_call();
        Outgoing { assigner, stack_pointer, registers: Vec::new(), values: Vec::new() }
    }

    fn pass_arguments(&mut self, outgoing: &mut Outgoing, call: &ir::Call) -> Result<()> {
        let fixed = call.fixed_parameters.map_or(call.arguments.len(), |count| count as usize);
        let (named, variadic) = call.arguments.split_at(fixed);
        for argument in named {
            let ir::Argument { value, attributes } = argument;
            if let Some((bytes, align)) = passing::by_value(self.types, attributes) {
                let offset = outgoing.assigner.memory(bytes, align);
                self.copy_argument(
                    argument,
                    Place::stack(outgoing.stack_pointer).at(offset.into()),
                )?;
            } else {
                let parts = self.parts(*value)?;
                let dwords = self.b.write_registers(
                    self.types,
                    self.source.ty(*value),
                    attributes.flags,
                    &parts,
                );
                outgoing.pass(&mut self.b, attributes.flags, &dwords);
            }
        }
        if call.fixed_parameters.is_some() {
            let buffer = self.variadic_buffer(variadic)?;
            let buffer = self.b.flat_pointer(buffer, Space::Private);
            let dwords = self.b.dwords(buffer);
            outgoing.pass(&mut self.b, ParameterFlags::empty(), &dwords);
        }
        Ok(())
    }

    /// The type of what an argument stands for in memory.
    fn copied_type(&self, argument: &ir::Argument) -> Option<ir::Type> {
        let is_copied =
            argument.attributes.flags.intersects(ParameterFlags::BYVAL | ParameterFlags::BYREF);
        if is_copied { argument.attributes.pointee } else { None }
    }

    fn copy_argument(&mut self, argument: &ir::Argument, to: Place) -> Result<()> {
        if let Some(ty) = self.copied_type(argument) {
            let from = self.place(argument.value, argument.attributes.align.unwrap_or(1))?;
            self.b.copy_memory(to, from, self.types.alloc_size(ty));
        } else {
            let ty = self.source.ty(argument.value);
            let parts = self.parts(argument.value)?;
            let image = self.b.image(self.types, ty, &parts);
            self.b.store(to, &image, self.types.store_size(ty) as u32);
        }
        Ok(())
    }

    /// The unnamed arguments go into a buffer in the caller's frame, each on a dword boundary.
    fn variadic_buffer(&mut self, arguments: &[ir::Argument]) -> Result<Value> {
        let sizes: Vec<u64> = arguments
            .iter()
            .map(|it| {
                self.types
                    .alloc_size(self.copied_type(it).unwrap_or(self.source.ty(it.value)))
                    .next_multiple_of(4)
            })
            .collect();
        let buffer = self.stack_object(
            sizes.iter().fold(0u64, |sum, &size| sum.saturating_add(size)).max(4),
            4,
        )?;
        let mut place = Place::stack(buffer);
        for (argument, size) in arguments.iter().zip(sizes) {
            self.copy_argument(argument, place)?;
            place = place.at(size);
        }
        Ok(buffer)
    }

    fn pass_inputs(&mut self, outgoing: &mut Outgoing, unused_by_callee: UnusedInputs) {
        let unused = unused_by_callee | self.info.unused_inputs;
        for &(input, value) in
            self.inputs.implicit.iter().filter(|(input, _)| !unused.contains(input.what))
        {
            outgoing.put(input.passed_on_in, value);
        }
        let kernel_id = self.inputs.kernel_id.unwrap_or_else(|| self.linked(FixupKind::KernelId));
        outgoing.put(convention::KERNEL_ID, kernel_id);
    }
}
