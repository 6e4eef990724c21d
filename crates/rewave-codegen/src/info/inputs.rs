//! The registers in which a function finds what the dispatch provides.

use rewave_ir::UnusedInputs;
use rewave_isa::{Reg, Target, kernel::KernelInputs, target::Features};

use super::FunctionInfo;
use crate::convention;

pub(crate) const WORKITEM_IDS: UnusedInputs = UnusedInputs::WORKITEM_ID_X
    .union(UnusedInputs::WORKITEM_ID_Y)
    .union(UnusedInputs::WORKITEM_ID_Z);

/// Each input with a callee's register for it and its bit among a kernel's inputs, in the order in
/// which a kernel gets them. A kernel finds the implicit arguments behind its own.
const SCALAR_INPUTS: [(UnusedInputs, Reg, KernelInputs); 7] = [
    (UnusedInputs::DISPATCH_PTR, convention::DISPATCH_PTR, KernelInputs::DISPATCH_PTR),
    (UnusedInputs::QUEUE_PTR, convention::QUEUE_PTR, KernelInputs::QUEUE_PTR),
    (UnusedInputs::IMPLICITARG_PTR, convention::IMPLICITARG_PTR, KernelInputs::KERNARG_PTR),
    (UnusedInputs::DISPATCH_ID, convention::DISPATCH_ID, KernelInputs::DISPATCH_ID),
    (UnusedInputs::WORKGROUP_ID_X, convention::WORKGROUP_IDS[0], KernelInputs::WORKGROUP_ID_X),
    (UnusedInputs::WORKGROUP_ID_Y, convention::WORKGROUP_IDS[1], KernelInputs::WORKGROUP_ID_Y),
    (UnusedInputs::WORKGROUP_ID_Z, convention::WORKGROUP_IDS[2], KernelInputs::WORKGROUP_ID_Z),
];

pub(crate) const WORKGROUP_IDS: UnusedInputs = UnusedInputs::WORKGROUP_ID_X
    .union(UnusedInputs::WORKGROUP_ID_Y)
    .union(UnusedInputs::WORKGROUP_ID_Z);

#[derive(Clone, Copy)]
pub(crate) struct Input {
    /// One flag, or all three of the work-item ids, which are passed on in one register.
    pub(crate) what: UnusedInputs,
    pub(crate) arrives_in: Reg,
    pub(crate) passed_on_in: Reg,
}

impl Input {
    /// Whether it is several work-item ids, each in a register of its own.
    pub(crate) fn has_separate_ids(self) -> bool {
        self.arrives_in.dwords > self.passed_on_in.dwords
    }
}

impl FunctionInfo {
    pub(crate) fn inputs(&self, target: Target) -> Vec<Input> {
        let ids = |arrives_in| Input {
            what: WORKITEM_IDS,
            arrives_in,
            passed_on_in: convention::WORKITEM_IDS,
        };
        let scalars = SCALAR_INPUTS.into_iter().filter(|input| {
            !(target.has(Features::WORKGROUP_IDS_IN_TTMP) && WORKGROUP_IDS.contains(input.0))
        });
        let Some(kernel) = &self.kernel else {
            let all =
                scalars.map(|(what, reg, _)| Input { what, arrives_in: reg, passed_on_in: reg });
            let all = all.chain([ids(convention::WORKITEM_IDS)]);
            return all.filter(|input| !self.unused_inputs.contains(input.what)).collect();
        };
        let mut next =
            (kernel.setup.inputs & KernelInputs::PRIVATE_SEGMENT_BUFFER).user_sgprs() as u16;
        let place = |(what, passed_on_in, _): (_, Reg, _)| {
            if what == UnusedInputs::WORKGROUP_ID_X {
                next = kernel.setup.first_system_sgpr(target) as u16;
            }
            let arrives_in = Reg::sgpr(next, passed_on_in.dwords);
            next += u16::from(arrives_in.dwords);
            Input { what, arrives_in, passed_on_in }
        };
        let enabled = scalars.filter(|input| kernel.setup.inputs.contains(input.2));
        let Reg { first, dwords } = convention::kernel_workitem_ids(target);
        let filled = Reg::new(first, dwords.min(kernel.setup.inputs.workitem_ids()));
        enabled.map(place).chain([ids(filled)]).collect()
    }
}
