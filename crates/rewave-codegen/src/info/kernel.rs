//! A kernel's argument segment and the inputs that it asks the dispatcher for.

use rewave_ir::{Amdgcn, Function, ParameterFlags, UnusedInputs};
use rewave_isa::{
    Target,
    kernel::{KernelInputs, KernelSetup},
    target::Features,
};

/// The size of the hidden arguments in code object versions 5 and 6.
const HIDDEN_BYTES: u32 = 256;
const HIDDEN_ALIGN: u32 = 8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KernelInfo {
    pub setup: KernelSetup,
    /// One for each parameter.
    pub arguments: Box<[KernelArgument]>,
    /// Where the hidden arguments start, if the kernel has them.
    pub hidden_offset: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KernelArgument {
    pub offset: u32,
    pub size: u32,
    pub align: u32,
}

impl KernelInfo {
    pub fn explicit_bytes(&self) -> u32 {
        self.arguments.last().map_or(0, |last| last.offset + last.size)
    }

    /// Where `llvm.amdgcn.implicitarg.ptr` points.
    pub(crate) fn implicit_offset(&self) -> u32 {
        self.explicit_bytes().next_multiple_of(HIDDEN_ALIGN)
    }
}

pub(super) fn lay_out(
    target: Target,
    function: &Function,
    unused: UnusedInputs,
    has_stack: bool,
) -> KernelInfo {
    let arguments = place_arguments(function);
    let mut kernel = KernelInfo { setup: KernelSetup::default(), arguments, hidden_offset: None };

    // The runtime sees the size, so it follows the attributes, as LLVM's does, and not the uses.
    let declared = !function.unused_inputs().contains(UnusedInputs::IMPLICITARG_PTR);
    let needed = !unused.contains(UnusedInputs::IMPLICITARG_PTR);
    let hidden_bytes =
        function.attributes.get("amdgpu-implicitarg-num-bytes").and_then(|n| n.parse::<u16>().ok());
    let hidden_bytes =
        if declared || needed { hidden_bytes.map_or(HIDDEN_BYTES, u32::from) } else { 0 };
    kernel.hidden_offset = (hidden_bytes > 0).then(|| kernel.implicit_offset());
    let end = kernel.hidden_offset.map_or(kernel.explicit_bytes(), |offset| offset + hidden_bytes);
    kernel.setup.kernarg_bytes = end.next_multiple_of(4);
    let least_align = if hidden_bytes > 0 { HIDDEN_ALIGN } else { 4 };
    kernel.setup.kernarg_align =
        kernel.arguments.iter().map(|a| a.align).fold(least_align, u32::max);

    let mut inputs = KernelInputs::WORKGROUP_ID_X;
    inputs.set(
        KernelInputs::KERNARG_PTR,
        !kernel.arguments.is_empty()
            || needed
            || function.find_call(Amdgcn::KernargSegmentPtr).is_some(),
    );
    for (input, flag) in [
        (KernelInputs::DISPATCH_PTR, UnusedInputs::DISPATCH_PTR),
        (KernelInputs::QUEUE_PTR, UnusedInputs::QUEUE_PTR),
        (KernelInputs::DISPATCH_ID, UnusedInputs::DISPATCH_ID),
        (KernelInputs::WORKGROUP_ID_Y, UnusedInputs::WORKGROUP_ID_Y),
        (KernelInputs::WORKGROUP_ID_Z, UnusedInputs::WORKGROUP_ID_Z),
        (KernelInputs::WORKITEM_ID_Y, UnusedInputs::WORKITEM_ID_Y | UnusedInputs::WORKITEM_ID_Z),
        (KernelInputs::WORKITEM_ID_Z, UnusedInputs::WORKITEM_ID_Z),
    ] {
        inputs.set(input, !unused.contains(flag));
    }
    if crate::convention::has_buffer_stack(target) {
        // Any kernel may turn out to spill, but only an alloca gives a flat pointer to the stack.
        inputs |= KernelInputs::PRIVATE_SEGMENT_BUFFER;
        inputs.set(KernelInputs::FLAT_SCRATCH_INIT, has_stack);
    }
    kernel.setup.inputs = inputs;
    if !target.has(Features::KERNARG_PRELOAD) {
        return kernel;
    }

    let room = target.limits().max_user_sgprs - inputs.user_sgprs();
    let preloaded = function.signature.parameters.iter().zip(&kernel.arguments).map_while(
        |(parameter, argument)| {
            let flags = parameter.attributes.flags;
            let wanted =
                flags.contains(ParameterFlags::INREG) && !flags.contains(ParameterFlags::BYREF);
            let end = (argument.offset + argument.size).div_ceil(4);
            (wanted && !function.types.is_aggregate(parameter.ty) && end <= room).then_some(end)
        },
    );
    kernel.setup.preload_dwords = preloaded.last().unwrap_or(0) as u8;
    kernel
}

fn place_arguments(function: &Function) -> Box<[KernelArgument]> {
    // Saturating here keeps the arithmetic in range; such a kernel is refused when it is compiled.
    const CAP: u64 = 1 << 29;
    let mut end = 0u64;
    let place = |parameter: &rewave_ir::Parameter| {
        let attributes = &parameter.attributes;
        let (ty, align) = match attributes.pointee {
            Some(pointee) if attributes.flags.contains(ParameterFlags::BYREF) => {
                (pointee, attributes.align)
            }
            _ => (parameter.ty, None),
        };
        let align = align.unwrap_or(function.types.align(ty));
        let offset = end.next_multiple_of(align.into()).min(CAP);
        let size = function.types.alloc_size(ty).min(CAP);
        end = offset + size;
        KernelArgument { offset: offset as u32, size: size as u32, align }
    };
    function.signature.parameters.iter().map(place).collect()
}
