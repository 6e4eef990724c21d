//! Resource usage as hosts see it. Serialised, these types are the JSON report of schema 1.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::{hints::Hints, options::Target};

/// The resource usage of a module. Cheap to clone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Report {
    pub(crate) target: Option<Target>,
    pub(crate) generator: Generator,
    pub(crate) maxima: Option<Maxima>,
    pub(crate) functions: Pages,
}

pub(crate) type ReportPage = Arc<[Arc<FunctionReport>]>;

/// The functions of a report, in pages that successive reports share.
#[derive(Clone, Debug, Eq)]
pub(crate) struct Pages {
    pages: Arc<[ReportPage]>,
    length: usize,
}

impl Pages {
    pub(crate) fn new(pages: Arc<[ReportPage]>) -> Self {
        Self { length: pages.iter().map(|page| page.len()).sum(), pages }
    }

    fn iter(&self) -> impl ExactSizeIterator<Item = &Arc<FunctionReport>> + Clone {
        let mut functions = self.pages.iter().flat_map(|page| page.iter());
        (0..self.length).map(move |_| functions.next().expect("they were counted"))
    }

    /// The functions of the pages that `other` does not share.
    fn apart_from<'a>(&'a self, other: &Self) -> Vec<&'a FunctionReport> {
        let shared: FxHashSet<_> = other.pages.iter().map(Arc::as_ptr).collect();
        let own = self.pages.iter().filter(|page| !shared.contains(&Arc::as_ptr(page)));
        own.flat_map(|page| page.iter()).map(Arc::as_ref).collect()
    }
}

/// Where the pages break makes no difference.
impl PartialEq for Pages {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl Report {
    /// What the module was compiled for; `None` if it names a target that is not supported.
    pub fn target(&self) -> Option<Target> {
        self.target
    }

    /// Whose code the figures describe.
    pub fn generator(&self) -> Generator {
        self.generator
    }

    /// `None` if a function that would count has errors.
    pub fn maxima(&self) -> Option<Maxima> {
        self.maxima
    }

    /// The functions that the module defines, in the order of its text.
    pub fn functions(&self) -> impl ExactSizeIterator<Item = &FunctionReport> + Clone {
        self.functions.iter().map(Arc::as_ref)
    }

    /// Searches for a function by its name, without `@`.
    pub fn function(&self, name: &str) -> Option<&FunctionReport> {
        self.functions().find(|function| function.name == name)
    }

    /// The functions that came or differ since an older report, in the order of the text, and then
    /// those that went. Between reports of one host it takes time only for what changed.
    pub fn changes_since<'a>(&'a self, older: &'a Report) -> Vec<FunctionChange<'a>> {
        let old = older.functions.apart_from(&self.functions);
        let mut by_name: FxHashMap<_, _> = old.iter().map(|&it| (it.name.as_str(), it)).collect();
        let mut changes = Vec::new();
        for after in self.functions.apart_from(&older.functions) {
            let before = by_name.remove(after.name.as_str());
            if !before.is_some_and(|before| std::ptr::eq(before, after) || before == after) {
                changes.push(FunctionChange { name: &after.name, before, after: Some(after) });
            }
        }
        let gone = old.into_iter().filter(|it| by_name.contains_key(it.name.as_str()));
        changes.extend(gone.map(|it| FunctionChange {
            name: &it.name,
            before: Some(it),
            after: None,
        }));
        changes
    }
}

/// One function in two reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FunctionChange<'a> {
    /// The symbol, without `@`.
    pub name: &'a str,
    /// `None` if the function is new.
    pub before: Option<&'a FunctionReport>,
    /// `None` if it has gone.
    pub after: Option<&'a FunctionReport>,
}

impl Serialize for Report {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        use serde::ser::SerializeStruct;
        let mut report = serializer.serialize_struct("Report", 5)?;
        report.serialize_field("schema", &1)?;
        report.serialize_field("target", &self.target)?;
        report.serialize_field("engine", &self.generator)?;
        report.serialize_field("maxima", &self.maxima)?;
        report.serialize_field("functions", &self.functions().collect::<Vec<_>>())?;
        report.end()
    }
}

/// One function's figures. Each is `None` where it does not apply or the function has errors.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct FunctionReport {
    /// The symbol, without `@`.
    pub name: String,
    /// Whether it is a kernel.
    pub kind: FunctionKind,
    /// The functions that it calls directly, with aliases followed.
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
    /// What makes such a kernel unsafe to launch. In rewave's own code these are errors.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub defects: Vec<Defect>,
    /// Only in [`Snapshot::report_with_hints`](crate::Snapshot::report_with_hints), and only for IR.
    pub hints: Option<Hints>,
    /// The reachable functions that have no code here. If there are any, the figures are bounds.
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
    pub occupancy_by_launch_lds: Vec<LdsStep>,
    /// Spilled VGPRs, summed over the function and all that it can reach.
    pub vgpr_spills: Option<u32>,
    /// Spilled SGPRs, summed likewise.
    pub sgpr_spills: Option<u32>,
    /// The size of its own code.
    pub code_bytes: Option<u32>,
}

/// How a function is entered.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
    /// is serialised as `null`.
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

impl Serialize for Resources {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        use serde::ser::SerializeStruct;
        let mut fields = serializer.serialize_struct("Resources", 9)?;
        fields.serialize_field("num_vgpr", &self.num_vgpr)?;
        fields.serialize_field("num_agpr", &self.num_agpr)?;
        fields.serialize_field("numbered_sgpr", &self.numbered_sgpr)?;
        let stack = self.is_stack_known.then_some(self.private_seg_size);
        fields.serialize_field("private_seg_size", &stack)?;
        fields.serialize_field("uses_vcc", &self.uses_vcc)?;
        fields.serialize_field("uses_flat_scratch", &self.uses_flat_scratch)?;
        fields.serialize_field("has_dyn_sized_stack", &self.has_dyn_sized_stack)?;
        fields.serialize_field("has_recursion", &self.has_recursion)?;
        fields.serialize_field("has_indirect_call", &self.has_indirect_call)?;
        fields.end()
    }
}

/// Where machine code comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Generator {
    /// rewave's own back end.
    Native,
    /// The user's llc.
    Llvm,
    /// The input is assembly.
    Assembly,
    /// The input is a binary.
    Binary,
}

/// A reason not to launch a kernel.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Defect {
    /// What is wrong.
    pub kind: DefectKind,
    /// One sentence, which names the function at fault.
    pub message: String,
}

/// The kinds of [`Defect`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum DefectKind {
    /// It declares fewer registers than its code reaches.
    DeclaredRegisters,
    /// It declares less stack than its code reaches.
    DeclaredStack,
    /// Its largest workgroup does not fit a compute unit.
    Launch,
}

/// The largest local register counts among the functions that are not kernels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct Maxima {
    /// Of [`Resources::num_vgpr`].
    pub num_vgpr: u32,
    /// Of [`Resources::num_agpr`].
    pub num_agpr: u32,
    /// Of [`Resources::numbered_sgpr`].
    pub numbered_sgpr: u32,
}

/// What limits a kernel's occupancy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct LdsStep {
    /// Waves per SIMD.
    pub occupancy: u32,
    /// Bytes per workgroup.
    pub up_to_bytes: u32,
}
