//! Function info as YAML, under the names of `machineFunctionInfo` in LLVM's MIR. What MIR keeps
//! elsewhere follows under keys of its own.

use std::fmt::{self, Display};

use rewave_ir::{Function, UnusedInputs};
use rewave_isa::{Reg, Target};

use super::{
    FunctionInfo,
    inputs::{Input, WORKITEM_IDS},
};
use crate::convention;

/// MIR's spelling: `$sgpr4_sgpr5`.
fn register(reg: Reg) -> String {
    let file = if reg.is_scalar() { "sgpr" } else { "vgpr" };
    let names: Vec<_> =
        (0..reg.dwords).map(|dword| format!("{file}{}", reg.dword(dword).index())).collect();
    format!("'${}'", names.join("_"))
}

impl FunctionInfo {
    pub fn yaml<'a>(&'a self, target: Target, function: &'a Function) -> impl Display + 'a {
        fmt::from_fn(move |f| {
            let kernel = self.kernel.as_ref();
            writeln!(f, "machineFunctionInfo:")?;
            if let Some(kernel) = kernel {
                let align =
                    kernel.arguments.iter().map(|argument| argument.align).max().unwrap_or(1);
                writeln!(f, "  explicitKernArgSize: {}", kernel.explicit_bytes())?;
                writeln!(f, "  maxKernArgAlign: {align}")?;
                writeln!(f, "  numKernargPreloadSGPRs: {}", kernel.setup.preload_dwords)?;
                writeln!(f, "  ldsSize: {}", self.lds.bytes)?;
                writeln!(f, "  dynLDSAlign: {}", self.lds.dynamic_align.unwrap_or(1))?;
                writeln!(f, "  occupancy: {}", kernel.setup.waves_per_eu.1)?;
            }
            writeln!(f, "  isEntryFunction: {}", kernel.is_some())?;
            writeln!(f, "  returnsVoid: {}", function.signature.result == rewave_ir::Type::VOID)?;
            if kernel.is_none() || self.has_calls || self.frame.is_dynamic {
                writeln!(f, "  stackPtrOffsetReg: {}", register(convention::STACK_POINTER))?;
            }
            writeln!(f, "  argumentInfo:")?;
            self.write_inputs(target, f)?;
            let mode = self.mode;
            writeln!(f, "  mode:\n    ieee: {}\n    dx10-clamp: {}", mode.ieee, mode.dx10_clamp)?;
            for (name, denormals) in
                [("fp32", mode.f32_denormals), ("fp64-fp16", mode.f64_f16_denormals)]
            {
                writeln!(f, "    {name}-input-denormals: {}", denormals.input)?;
                writeln!(f, "    {name}-output-denormals: {}", denormals.output)?;
            }
            let budget = self.budget;
            writeln!(
                f,
                "budget: {{ vgprs: {}, agprs: {}, sgprs: {} }}",
                budget.vgprs, budget.agprs, budget.sgprs
            )?;
            writeln!(
                f,
                "frameInfo: {{ allocaSize: {}, maxAlignment: {}, hasCalls: {} }}",
                self.frame.bytes, self.frame.align, self.has_calls
            )?;
            let arguments = kernel.map_or(&[][..], |kernel| &kernel.arguments);
            if !arguments.is_empty() {
                writeln!(f, "kernargs:")?;
            }
            arguments.iter().try_for_each(|it| {
                writeln!(
                    f,
                    "  - {{ offset: {}, size: {}, alignment: {} }}",
                    it.offset, it.size, it.align
                )
            })
        })
    }

    fn write_workitem_ids(&self, input: Input, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for ((id, axis), dimension) in WORKITEM_IDS.iter().zip(["X", "Y", "Z"]).zip(0..) {
            if self.unused_inputs.contains(id) {
                continue;
            }
            write!(f, "    workItemID{axis}: {{ reg: ")?;
            if input.has_separate_ids() {
                writeln!(f, "{} }}", register(input.arrives_in.dword(dimension)))?;
            } else {
                let mask = 0x3ff << (convention::WORKITEM_ID_BITS * u32::from(dimension));
                writeln!(f, "{}, mask: {mask} }}", register(input.arrives_in))?;
            }
        }
        Ok(())
    }

    fn write_inputs(&self, target: Target, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if convention::has_buffer_stack(target) {
            writeln!(
                f,
                "    privateSegmentBuffer: {{ reg: {} }}",
                register(convention::STACK_BUFFER)
            )?;
        }
        for input in self.inputs(target) {
            let name = match input.what {
                UnusedInputs::DISPATCH_PTR => "dispatchPtr",
                UnusedInputs::QUEUE_PTR => "queuePtr",
                UnusedInputs::IMPLICITARG_PTR if self.kernel.is_some() => "kernargSegmentPtr",
                UnusedInputs::IMPLICITARG_PTR => "implicitArgPtr",
                UnusedInputs::DISPATCH_ID => "dispatchID",
                UnusedInputs::WORKGROUP_ID_X => "workGroupIDX",
                UnusedInputs::WORKGROUP_ID_Y => "workGroupIDY",
                UnusedInputs::WORKGROUP_ID_Z => "workGroupIDZ",
                _ => {
                    self.write_workitem_ids(input, f)?;
                    continue;
                }
            };
            writeln!(f, "    {name}: {{ reg: {} }}", register(input.arrives_in))?;
        }
        if self.kernel.is_none() {
            writeln!(f, "    LDSKernelId: {{ reg: {} }}", register(convention::KERNEL_ID))?;
        }
        Ok(())
    }
}
