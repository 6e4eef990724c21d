//! A coarse summary of the registers that a function may write, so that a large kernel can keep its
//! values in all the others while it calls that function.
//!
//! By the convention only every other run of eight VGPRs survives a call, which is too few for tile
//! code and too short for its tuples. A summary has only a few values, so an edit seldom changes it.

use std::collections::BTreeMap;

use rewave_ir::Function;
use rewave_isa::code::MachineCode;
use smol_str::SmolStr;

use crate::lir;

/// Most leaves stay below the first VGPR that has to be saved, and the rest below the second of these.
const STEPS: [u16; 2] = [40, 128];
/// A kernel whose values sum to fewer bytes is unlikely to need more VGPRs than survive any call.
const LARGE_KERNEL: u64 = 2048;

/// Says that a function writes no AGPR, and no VGPR from this one up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Footprint(pub(crate) u16);

impl Footprint {
    /// `None` unless it calls nothing and needs few registers.
    pub fn of(code: &MachineCode) -> Option<Footprint> {
        let counts = [code.mentions?.registers, code.implicit_registers];
        let makes_calls = code.has_indirect_call || !code.callees.is_empty();
        if makes_calls || counts.iter().any(|it| it.agprs > 0) {
            return None;
        }
        let holds = |&step: &u16| counts.iter().all(|it| it.vgprs <= step.into());
        STEPS.into_iter().find(holds).map(Footprint)
    }
}

/// Those of a kernel's callees, by name. Each must be of the very code that the call will reach.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Footprints(pub BTreeMap<SmolStr, Footprint>);

impl Footprints {
    /// Whether they are worth making its code depend on its callees' code.
    pub fn can_help(function: &Function) -> bool {
        let instructions = function.layout.iter().flat_map(|&block| &function[block].instructions);
        let bytes = instructions.map(|&value| function.types.store_size(function.ty(value)));
        function.is_kernel() && bytes.fold(0, u64::saturating_add) >= LARGE_KERNEL
    }

    /// That of all the calls together, if each has one.
    pub(crate) fn of_calls(&self, caller: &lir::Function) -> Option<Footprint> {
        let of_call = |site: &lir::CallSite| self.0.get(site.callee.as_ref()?).copied();
        caller.live_calls().try_fold(None, |all, site| Some(all.max(Some(of_call(site)?))))?
    }
}
