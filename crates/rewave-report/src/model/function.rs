//! One function's resource usage.

use std::{fmt, num::NonZeroU32};

use serde::{Deserialize, Serialize};

use super::{hints::Hints, place::Place};

/// One function's figures. Each is `None` where it does not apply or the function has errors.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FunctionReport {
    /// The symbol, without `@`.
    pub name: String,
    /// Whether it is a kernel.
    pub kind: FunctionKind,
    /// The functions that it calls directly, with aliases followed.
    #[serde(default)]
    pub callees: Vec<String>,
    /// The function alone.
    pub local: Option<Resources>,
    /// The function with all that it can reach.
    ///
    /// For a kernel that rewave did not generate, this is what it declares.
    pub resources: Option<Resources>,
    /// For a kernel that rewave did not generate: what its instructions and callees need.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reached: Option<Resources>,
    /// What makes such a kernel unsafe to launch, and what the audit finds in any function's code.
    /// rewave's own code is audited only for `Snapshot::audited_report` and `report_with_hints`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub defects: Vec<Defect>,
    /// Only in `Snapshot::report_with_hints`, and only for IR.
    pub hints: Option<Hints>,
    /// The reachable functions that have no code here. If there are any, the figures are bounds.
    #[serde(default)]
    pub unknown_callees: Vec<String>,
    /// The static LDS that it can reach. For a kernel, as laid out, with padding.
    pub lds_bytes: Option<u32>,
    /// Whether the launch can add LDS, and so lower the occupancy.
    pub dynamic_lds: Option<bool>,
    /// A kernel's waves per SIMD, if the launch adds no LDS.
    pub occupancy: Option<u32>,
    /// What keeps a kernel's occupancy from being higher.
    pub limiter: Option<Limiter>,
    /// How a kernel's occupancy falls as the launch adds LDS; empty if it can add none.
    #[serde(default)]
    pub occupancy_by_launch_lds: Vec<LdsStep>,
    /// Spilled VGPRs, summed over the function and all that it can reach.
    pub vgpr_spills: Option<u32>,
    /// Spilled SGPRs, summed likewise.
    pub sgpr_spills: Option<u32>,
    /// The size of its own code.
    pub code_bytes: Option<u32>,
}

/// How a function is entered.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum FunctionKind {
    /// By a launch.
    Kernel,
    /// By a call.
    #[default]
    Function,
}

/// The values of a function's resource symbols, under LLVM's names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "StoredResources", into = "StoredResources")]
#[non_exhaustive]
pub struct Resources {
    /// The highest VGPR in use, plus one.
    pub num_vgpr: u32,
    /// The highest AGPR in use, plus one.
    pub num_agpr: u32,
    /// The highest SGPR in use, plus one, without `vcc` and the other extras.
    pub numbered_sgpr: u32,
    /// Bytes of stack per lane. Only a start if the stack is dynamic or there is recursion.
    pub private_seg_size: u32,
    /// If not, a binary does not tell a frame's size: `private_seg_size` is only what is sure, and
    /// is serialised as `null`, with `least_private_seg_size` beside it unless that is 0.
    pub is_stack_known: bool,
    /// `vcc` is used, or a call may clobber it.
    pub uses_vcc: bool,
    /// `flat_scratch` is used, or unknown code may use it.
    pub uses_flat_scratch: bool,
    /// The stack's size depends on run-time values, function pointers or unknown code.
    pub has_dyn_sized_stack: bool,
    /// The call graph has a cycle here.
    pub has_recursion: bool,
    /// There is a call through a pointer, or to a function that is only declared.
    pub has_indirect_call: bool,
}

/// [`Resources`] as the JSON has them.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Resources")]
struct StoredResources {
    num_vgpr: u32,
    num_agpr: u32,
    numbered_sgpr: u32,
    private_seg_size: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    least_private_seg_size: Option<NonZeroU32>,
    uses_vcc: bool,
    uses_flat_scratch: bool,
    has_dyn_sized_stack: bool,
    has_recursion: bool,
    has_indirect_call: bool,
}

impl From<Resources> for StoredResources {
    fn from(resources: Resources) -> Self {
        let size = resources.private_seg_size;
        Self {
            num_vgpr: resources.num_vgpr,
            num_agpr: resources.num_agpr,
            numbered_sgpr: resources.numbered_sgpr,
            private_seg_size: resources.is_stack_known.then_some(size),
            least_private_seg_size: if resources.is_stack_known {
                None
            } else {
                NonZeroU32::new(size)
            },
            uses_vcc: resources.uses_vcc,
            uses_flat_scratch: resources.uses_flat_scratch,
            has_dyn_sized_stack: resources.has_dyn_sized_stack,
            has_recursion: resources.has_recursion,
            has_indirect_call: resources.has_indirect_call,
        }
    }
}

impl From<StoredResources> for Resources {
    fn from(stored: StoredResources) -> Self {
        let least = stored.least_private_seg_size.map_or(0, NonZeroU32::get);
        Self {
            num_vgpr: stored.num_vgpr,
            num_agpr: stored.num_agpr,
            numbered_sgpr: stored.numbered_sgpr,
            private_seg_size: stored.private_seg_size.unwrap_or(least),
            is_stack_known: stored.private_seg_size.is_some(),
            uses_vcc: stored.uses_vcc,
            uses_flat_scratch: stored.uses_flat_scratch,
            has_dyn_sized_stack: stored.has_dyn_sized_stack,
            has_recursion: stored.has_recursion,
            has_indirect_call: stored.has_indirect_call,
        }
    }
}

/// A reason not to run a function.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Defect {
    /// What is wrong.
    pub kind: DefectKind,
    /// All of it in words, with the name of the function at fault and with no final full stop.
    pub message: String,
    /// The name of the audit's rule. This and the rest are only for the audit's kinds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule: Option<String>,
    /// What to change, in a sentence.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cure: Option<String>,
    /// The first instruction of the function that breaks the rule.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub instruction: Option<Box<Site>>,
    /// The instruction that it comes too soon after, if the rule is about two.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<Box<Site>>,
    /// The offsets of the other instructions that break the rule.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub repeats: Vec<u32>,
}

impl Defect {
    pub(crate) fn new(kind: DefectKind, message: String) -> Defect {
        let (rule, cure, instruction, after, repeats) = Default::default();
        Defect { kind, message, rule, cure, instruction, after, repeats }
    }

    pub(crate) fn audited_rule(&self) -> Option<rewave_audit::Rule> {
        rewave_audit::Rule::named(self.rule.as_ref()?)
    }

    /// Whether it fails a check that has no configuration. Only an erratum that has not been seen on
    /// hardware does not.
    pub fn is_grave(&self) -> bool {
        self.kind != DefectKind::Erratum || self.audited_rule().is_some_and(|it| it.is_grave())
    }
}

/// An instruction that a [`Defect`] is about.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Site {
    /// In bytes from the start of its function.
    pub offset: u32,
    /// In the syntax of assembly.
    pub text: String,
    /// Where it comes from.
    pub place: Place,
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.place.is_known() {
            true => write!(f, "`{}` ({})", self.text, self.place),
            false => write!(f, "`{}` (at +{:#x})", self.text, self.offset),
        }
    }
}

/// The kinds of [`Defect`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum DefectKind {
    /// It declares fewer registers than its code reaches.
    DeclaredRegisters,
    /// It declares less stack than its code reaches.
    DeclaredStack,
    /// Its largest workgroup does not fit a compute unit.
    Launch,
    /// It goes on before a load is sure to have answered.
    Wait,
    /// Two instructions are closer than the hardware allows.
    Hazard,
    /// It meets a fault of the hardware.
    Erratum,
}

/// What limits a kernel's occupancy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Limiter {
    /// VGPRs and AGPRs together.
    Vgpr,
    /// SGPRs.
    Sgpr,
    /// Static LDS.
    Lds,
    /// The workgroup's size.
    Workgroup,
    /// The maximum of `amdgpu-waves-per-eu`.
    Attribute,
    /// Nothing: the SIMD is full.
    None,
}

/// An occupancy, and how much LDS a launch may add without losing it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LdsStep {
    /// Waves per SIMD.
    pub occupancy: u32,
    /// Bytes per workgroup.
    pub up_to_bytes: u32,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_sure_of_an_unknown_stack_is_read_back() {
        let json = r#"{"num_vgpr":1,"num_agpr":0,"numbered_sgpr":2,"private_seg_size":null,"least_private_seg_size":16,"uses_vcc":false,"uses_flat_scratch":false,"has_dyn_sized_stack":false,"has_recursion":false,"has_indirect_call":false}"#;
        let resources: Resources = serde_json::from_str(json).unwrap();
        assert_eq!((resources.private_seg_size, resources.is_stack_known), (16, false));
        assert_eq!(serde_json::to_string(&resources).unwrap(), json);
    }
}
