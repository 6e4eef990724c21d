//! A function under audit, and the paths that lead on from one of its instructions.

use std::{collections::VecDeque, hash::Hash};

use rewave_isa::{
    Flags, Opcode, Target, convention::RETURN_ADDRESS, descriptor::KernelDescriptor,
    target::Features,
};
use rewave_resources::Flow;
use rustc_hash::FxHashSet;

use crate::{class::Class, generation::Generation, op::Op};

/// No search from one instruction looks at more than these, the nearest first. The hazards that have no stated length
/// are of a pipeline, which holds far fewer, and the bound keeps the audit linear on any input.
const HORIZON: usize = 1024;

/// How a function is entered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry {
    Call,
    /// With what the kernel's descriptor gives a wave.
    Launch {
        vgprs: u32,
        initial_sgprs: u32,
    },
}

impl Entry {
    pub fn of_kernel(target: Target, descriptor: &KernelDescriptor) -> Entry {
        let mut vgprs = descriptor.vector_registers(target);
        if target.has(Features::UNIFIED_AGPRS) {
            vgprs = vgprs.min(descriptor.accum_offset());
        }
        let system = descriptor.workgroup_ids().into_iter().chain([descriptor.workgroup_info()]);
        let initial_sgprs = descriptor.user_sgpr_count() + system.map(u32::from).sum::<u32>();
        Entry::Launch { vgprs, initial_sgprs }
    }
}

pub(crate) struct Code<'a> {
    pub(crate) target: Target,
    pub(crate) generation: Generation,
    pub(crate) entry: Entry,
    pub(crate) flow: &'a Flow,
    pub(crate) ops: Vec<Op<'a>>,
    /// Of all its instructions together.
    classes: Class,
}

impl<'a> Code<'a> {
    pub(crate) fn new(target: Target, flow: &'a Flow, entry: Entry) -> Code<'a> {
        let steps = flow.steps.iter().enumerate();
        let ops: Vec<_> = steps.map(|(index, step)| Op::new(target, &step.inst, index)).collect();
        let classes = ops.iter().map(|op| op.class).collect();
        Code { target, generation: Generation::of(target), entry, flow, ops, classes }
    }

    /// Whether any instruction is in any of these classes.
    pub(crate) fn has(&self, classes: Class) -> bool {
        self.classes.intersects(classes)
    }

    pub(crate) fn each(&self, classes: Class) -> impl Iterator<Item = &Op<'a>> {
        let ops = if self.has(classes) { &self.ops[..] } else { &[] };
        ops.iter().filter(move |op| op.is(classes))
    }

    /// Whether an instruction leaves the function for good: a return or a tail call.
    pub(crate) fn is_exit(&self, op: &Op<'_>) -> bool {
        op.opcode() == Opcode::s_setpc_b64 && self.flow.steps[op.index].target.is_none()
    }

    /// Whether it is bound by the calling convention. Code that has no descriptor and never returns
    /// may as well be a kernel, and a subroutine with a link register of its own has its own rules.
    pub(crate) fn is_callee(&self) -> bool {
        let Some(exit) = self.ops.iter().rfind(|op| self.is_exit(op)) else { return false };
        let is_tail_call = || self.ops.iter().any(|op| op.writes(exit.operand(0)));
        self.entry == Entry::Call && (exit.reads(RETURN_ADDRESS) || is_tail_call())
    }

    /// Visits what comes after `first` on every path, up to a call. `visit` takes the state in which
    /// an instruction is reached, and gives the state after it, or `None` to end that path.
    pub(crate) fn follow<S: Copy + Eq + Hash>(
        &self,
        first: &Op<'_>,
        start: S,
        mut visit: impl FnMut(&Op<'a>, S) -> Option<S>,
    ) {
        let mut paths = VecDeque::new();
        let mut seen = FxHashSet::default();
        let mut last = Some((first.index, start));
        for _ in 0..HORIZON {
            let mut next = None;
            if let Some((index, state)) = last.filter(|it| !self.ops[it.0].is(Class::LEAVES)) {
                let taken = self.flow.steps[index].target.map(|target| (target, state));
                paths.extend(taken.filter(|&taken| seen.insert(taken)));
                next = self.fallthrough(index).map(|index| (index, state));
            }
            if !paths.is_empty() {
                // The paths take turns, so that a long one does not hide what is near on another.
                paths.extend(next);
                next = paths.pop_front();
            }
            let Some((index, state)) = next else { return };
            last = visit(&self.ops[index], state).map(|state| (index, state));
        }
    }

    fn fallthrough(&self, index: usize) -> Option<usize> {
        let goes_on = !self.ops[index].opcode().is(Flags::NO_FALLTHROUGH);
        Some(index + 1).filter(|&next| goes_on && next < self.ops.len())
    }
}
