//! What a function receives on entry, and how it leaves.

use rewave_ir::{self as ir, ParameterFlags, UnusedInputs};
use rewave_isa::{Reg, kernel::KernelInputs, target::Features};

use super::{
    Lowerer, Parts,
    memory::Place,
    passing::{self, Assigner, Location},
};
use crate::{
    KernelInfo, convention,
    diagnostic::{Result, unsupported},
    info::WORKITEM_IDS,
    lir::{Function, Known, Op, Space, Terminator, Ty, Value, Values},
};

/// The most bytes of arguments that a kernel may have.
const MAX_KERNARG_BYTES: u32 = 1 << 20;

impl Lowerer<'_> {
    pub(super) fn enter(&mut self) -> Result<()> {
        let result = self.source.signature.result;
        let in_registers =
            !self.source.is_kernel() && !passing::returns_in_memory(self.types, result);
        let count = if in_registers { passing::register_count(self.types, result) } else { 0 };
        let results = (0..count).map(|_| self.b.param(Function::EXIT, Ty::B32)).collect();
        self.b.function.blocks[Function::EXIT].terminator = Terminator::Return(results);
        self.receive_inputs();
        match &self.info.kernel {
            Some(kernel) => self.enter_kernel(kernel),
            None => self.enter_function(),
        }
    }

    fn receive_inputs(&mut self) {
        if self.target.has(Features::WORKGROUP_IDS_IN_TTMP) {
            let ids = [
                convention::TTMP_WORKGROUP_ID_X,
                convention::TTMP_WORKGROUP_IDS_Y_Z,
                convention::TTMP_WAVE_ID,
            ]
            .map(|ttmp| self.b.input(ttmp));
            self.inputs.trap_temporaries = Some(ids);
        }
        for input in self.info.inputs(self.target) {
            if input.has_separate_ids() {
                let packed = self.receive_separate_ids(input.arrives_in);
                self.inputs.implicit.push((input, packed));
                continue;
            }
            let mut value = self.b.input(input.arrives_in);
            if input.arrives_in.dwords == 2 && input.what != UnusedInputs::DISPATCH_ID {
                self.b.function.nodes[value].known = Known::new(!3, 1, Ty::B64);
            }
            match (&self.info.kernel, input.what) {
                (Some(kernel), UnusedInputs::IMPLICITARG_PTR) => {
                    self.inputs.kernarg = Some(value);
                    value = self.b.add(value, kernel.implicit_offset());
                }
                (Some(kernel), WORKITEM_IDS)
                    if !kernel.setup.inputs.contains(KernelInputs::WORKITEM_ID_Y) =>
                {
                    self.b.bound(value, self.largest_workitem_id(0).into());
                }
                _ => {}
            }
            self.inputs.implicit.push((input, value));
        }
    }

    /// Gives the work-item ids packed, as a callee takes them.
    fn receive_separate_ids(&mut self, regs: Reg) -> Value {
        let mut packed = self.b.dword(0);
        for dimension in 0..regs.dwords {
            let id = self.b.input(regs.dword(dimension));
            self.b.bound(id, self.largest_workitem_id(dimension.into()).into());
            self.inputs.separate_workitem_ids.push(id);
            let field = self.b.shl(id, convention::WORKITEM_ID_BITS * u32::from(dimension));
            packed = self.b.or(packed, field);
        }
        packed
    }

    fn enter_kernel(&mut self, kernel: &KernelInfo) -> Result<()> {
        let setup = &kernel.setup;
        if setup.kernarg_bytes > MAX_KERNARG_BYTES {
            return unsupported(format_args!(
                "a kernel with more than {MAX_KERNARG_BYTES} bytes of arguments"
            ));
        }
        self.inputs.lds_offsets = self.info.lds.variables.iter().cloned().collect();
        self.set_up_stack(0)?;

        let Some(segment) = self.inputs.kernarg else { return Ok(()) };
        for (parameter, argument) in self.source.signature.parameters.iter().zip(&kernel.arguments)
        {
            let parts = if parameter.attributes.flags.contains(ParameterFlags::BYREF) {
                let pointer = self.b.add(segment, argument.offset);
                if self.types.bits(parameter.ty) != 64 {
                    return unsupported("a `byref` kernel argument with a 32-bit pointer");
                }
                self.b.limbs(pointer)
            } else if parameter.attributes.flags.contains(ParameterFlags::BYVAL) {
                return unsupported("a `byval` kernel argument");
            } else {
                let end = argument.offset + self.types.store_size(parameter.ty) as u32;
                let dword = |index| match index < setup.preload_dwords.into() {
                    true => self.b.input(Reg::sgpr((setup.inputs.user_sgprs() + index) as u16, 1)),
                    false => self.b.load(Place::constant(segment).at(4 * u64::from(index)), 4)[0],
                };
                let image: Parts = (argument.offset / 4..end.div_ceil(4)).map(dword).collect();
                let parts =
                    self.b.read_image(self.types, parameter.ty, &image, 8 * (argument.offset % 4));
                // The parts of an aggregate of that size may be booleans.
                let is_one_number = !self.types.is_aggregate(parameter.ty)
                    && self.scalar_bits(parameter.value) == 64;
                match parts[..] {
                    [low, high] if is_one_number => Parts::from_slice(&self.b.pair(low, high)),
                    _ => parts,
                }
            };
            self.define(parameter.value, &parts);
        }
        Ok(())
    }

    pub(super) fn largest_workitem_id(&self, dimension: usize) -> u32 {
        // What a callee's attributes say need not hold of every kernel that calls it.
        if !self.source.is_kernel() {
            return self.target.limits().max_workgroup_size - 1;
        }
        let required = self.source.reqd_work_group_size().map(|sizes| sizes[dimension]);
        required
            .map_or(self.info.workgroup_size.1, |size| {
                size.min(self.target.limits().max_workgroup_size)
            })
            .saturating_sub(1)
    }

    fn enter_function(&mut self) -> Result<()> {
        self.inputs.kernel_id = Some(self.b.input(convention::KERNEL_ID));

        let realign = Some(self.info.frame.align).filter(|&align| align > convention::STACK_ALIGN);
        let frame_base = self.b.emit(Op::FrameBase, Ty::B32, &[]);
        let base = if realign.is_some() {
            self.b.emit(Op::ArgumentBase, Ty::B32, &[])
        } else {
            frame_base
        };
        self.inputs.frame_base = Some(frame_base);

        let mut assigner = Assigner::new(self.target);
        let signature = &self.source.signature;
        if passing::returns_in_memory(self.types, signature.result) {
            self.inputs.result_pointer =
                Some(self.receive(&mut assigner, base, ParameterFlags::empty(), 1)[0]);
        }
        for parameter in &signature.parameters {
            let parts = if let Some((bytes, align)) =
                passing::by_value(self.types, &parameter.attributes)
            {
                let offset = assigner.memory(bytes, align);
                let pointer = self.b.add(base, offset);
                let pointer = if parameter.ty == ir::Type::PTR {
                    self.b.flat_pointer(pointer, Space::Private)
                } else {
                    pointer
                };
                self.b.limbs(pointer)
            } else {
                let count = passing::register_count(self.types, parameter.ty);
                let dwords = self.receive(&mut assigner, base, parameter.attributes.flags, count);
                self.b.read_registers(self.types, parameter.ty, &dwords)
            };
            self.define(parameter.value, &parts);
        }
        if signature.variadic {
            let pointer = self.receive(&mut assigner, base, ParameterFlags::empty(), 2);
            self.inputs.variadic_arguments = Some(self.b.pack(&pointer));
        }
        self.grow_frame(assigner.stack_bytes.into())?;
        let stack = &mut self.b.function.stack;
        stack.incoming_bytes = assigner.stack_bytes;
        stack.realign = realign;
        if realign.is_some() {
            stack.bytes = 0;
        }
        self.set_up_stack(self.b.function.stack.bytes.into())
    }

    fn receive(
        &mut self,
        assigner: &mut Assigner,
        base: Value,
        flags: ParameterFlags,
        count: usize,
    ) -> Parts {
        let dword = |_| match assigner.dword(flags) {
            Location::Register(reg) => self.b.input(reg),
            Location::Stack(offset) => self.b.load(Place::stack(base).at(offset.into()), 4)[0],
        };
        (0..count).map(dword).collect()
    }

    /// Goes to the one block that returns. Without a value, the results are undefined.
    pub(super) fn leave(&mut self, value: Option<ir::Value>) -> Result<()> {
        let signature = &self.source.signature;
        let count = self.b.function.blocks[Function::EXIT].params.len();
        let mut results = Values::from_elem(self.b.undef(Ty::B32), count);
        if let Some(value) = value
            && !self.source.is_kernel()
        {
            let ty = signature.result;
            let parts = self.parts(value)?;
            if let Some(pointer) = self.inputs.result_pointer {
                let image = self.b.image(self.types, ty, &parts);
                self.b.store(Place::stack(pointer), &image, self.types.store_size(ty) as u32);
            } else if let Some((_, dwords)) = self.forwarded.take_if(|(call, _)| *call == value) {
                // The callee has extended it already.
                results = dwords;
            } else {
                let flags = signature.result_attributes.flags;
                results =
                    self.b.write_registers(self.types, ty, flags, &parts).into_iter().collect();
            }
        }
        self.b.jump(Function::EXIT, &results);
        Ok(())
    }
}
