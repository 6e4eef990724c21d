//! Attributes of functions, calls and parameters.

use std::{ops::Deref, sync::Arc};

use bitflags::bitflags;
use smol_str::SmolStr;

use crate::Type;

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Attribute {
    /// Without quotes: `nounwind`, `memory`, `target-cpu`.
    pub name: SmolStr,
    /// What follows `=` or stands in brackets; empty if nothing does.
    pub value: SmolStr,
    /// Whether it is written without quotes.
    pub is_keyword: bool,
}

/// The keyword and string attributes of a function or call, sorted by name. Cheap to clone.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Attributes(Option<Arc<[Attribute]>>);

impl Attributes {
    pub fn get(&self, name: &str) -> Option<&str> {
        let all = self.as_slice();
        let index = all.binary_search_by(|attribute| attribute.name.as_str().cmp(name)).ok()?;
        Some(&all[index].value)
    }

    pub fn has(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    pub fn as_slice(&self) -> &[Attribute] {
        self.0.as_deref().unwrap_or_default()
    }

    /// Whether one is a clone of the other, which is quicker to tell than equality.
    pub(crate) fn is_same_list(&self, other: &Attributes) -> bool {
        std::ptr::eq(self.as_slice(), other.as_slice())
    }

    /// Whether `target-features` turns a feature on or off, if it names it.
    pub fn feature(&self, name: &str) -> Option<bool> {
        // The list is long and mostly lacks the name, which a search tells sooner than splitting.
        let features = self.get("target-features").filter(|list| list.contains(name))?;
        features.rsplit(',').find_map(|feature| match feature.trim().strip_suffix(name)? {
            "+" => Some(true),
            "-" => Some(false),
            _ => None,
        })
    }

    pub fn target_request(&self) -> Option<TargetRequest> {
        let request = TargetRequest {
            processor: self.get("target-cpu").filter(|cpu| !cpu.is_empty()).map(SmolStr::new),
            sramecc: self.feature("sramecc"),
            xnack: self.feature("xnack"),
            wide_waves: self.feature("wavefrontsize64") == Some(true),
            cu_mode: self.feature("cumode"),
        };
        (request != TargetRequest::default()).then_some(request)
    }

    /// A switch, which since LLVM 23 needs no value to be on.
    pub fn is_on(&self, name: &str) -> bool {
        matches!(self.get(name), Some("" | "true"))
    }

    pub(crate) fn callee_traits(&self) -> CalleeTraits {
        let mut traits = CalleeTraits::empty();
        traits.set(CalleeTraits::NO_BUILTIN, self.has("nobuiltin"));
        traits.set(CalleeTraits::CALL_IS_ERROR, self.has("dontcall-error"));
        traits.set(CalleeTraits::CALL_WARNS, self.has("dontcall-warn"));
        traits
    }

    /// The inputs that the `amdgpu-no-*` attributes give up.
    pub fn unused_inputs(&self) -> UnusedInputs {
        let flags = self.as_slice().iter().filter_map(|attribute| {
            Some(match attribute.name.strip_prefix("amdgpu-no-")? {
                "dispatch-ptr" => UnusedInputs::DISPATCH_PTR,
                "queue-ptr" => UnusedInputs::QUEUE_PTR,
                "implicitarg-ptr" => UnusedInputs::IMPLICITARG_PTR,
                "dispatch-id" => UnusedInputs::DISPATCH_ID,
                "workgroup-id-x" => UnusedInputs::WORKGROUP_ID_X,
                "workgroup-id-y" => UnusedInputs::WORKGROUP_ID_Y,
                "workgroup-id-z" => UnusedInputs::WORKGROUP_ID_Z,
                "workitem-id-x" => UnusedInputs::WORKITEM_ID_X,
                "workitem-id-y" => UnusedInputs::WORKITEM_ID_Y,
                "workitem-id-z" => UnusedInputs::WORKITEM_ID_Z,
                "lds-kernel-id" => UnusedInputs::LDS_KERNEL_ID,
                "flat-scratch-init" => UnusedInputs::FLAT_SCRATCH_INIT,
                "hostcall-ptr" => UnusedInputs::HOSTCALL_PTR,
                "heap-ptr" => UnusedInputs::HEAP_PTR,
                "multigrid-sync-arg" => UnusedInputs::MULTIGRID_SYNC_ARG,
                "default-queue" => UnusedInputs::DEFAULT_QUEUE,
                "completion-action" => UnusedInputs::COMPLETION_ACTION,
                "agpr" => UnusedInputs::AGPR,
                _ => return None,
            })
        });
        flags.collect()
    }
}

/// What a function's attributes say of its target.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TargetRequest {
    pub processor: Option<SmolStr>,
    pub sramecc: Option<bool>,
    pub xnack: Option<bool>,
    pub wide_waves: bool,
    pub cu_mode: Option<bool>,
}

/// Of two attributes with one name, the later wins.
impl FromIterator<Attribute> for Attributes {
    fn from_iter<I: IntoIterator<Item = Attribute>>(attributes: I) -> Self {
        let mut all: Vec<_> = attributes.into_iter().collect();
        all.reverse();
        all.sort_by(|a, b| a.name.cmp(&b.name));
        all.dedup_by(|a, b| a.name == b.name);
        Self((!all.is_empty()).then(|| all.into()))
    }
}

bitflags! {
    /// One flag for each `amdgpu-no-*` attribute.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct UnusedInputs: u32 {
        const DISPATCH_PTR = 1;
        const QUEUE_PTR = 1 << 1;
        const IMPLICITARG_PTR = 1 << 2;
        const DISPATCH_ID = 1 << 3;
        const WORKGROUP_ID_X = 1 << 4;
        const WORKGROUP_ID_Y = 1 << 5;
        const WORKGROUP_ID_Z = 1 << 6;
        const WORKITEM_ID_X = 1 << 7;
        const WORKITEM_ID_Y = 1 << 8;
        const WORKITEM_ID_Z = 1 << 9;
        const LDS_KERNEL_ID = 1 << 10;
        const FLAT_SCRATCH_INIT = 1 << 11;
        const HOSTCALL_PTR = 1 << 12;
        const HEAP_PTR = 1 << 13;
        const MULTIGRID_SYNC_ARG = 1 << 14;
        const DEFAULT_QUEUE = 1 << 15;
        const COMPLETION_ACTION = 1 << 16;
        const AGPR = 1 << 17;
    }

    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct ParameterFlags: u16 {
        const SIGNEXT = 1;
        const ZEROEXT = 1 << 1;
        const INREG = 1 << 2;
        const NOALIAS = 1 << 3;
        const READONLY = 1 << 4;
        const WRITEONLY = 1 << 5;
        const READNONE = 1 << 6;
        const NONNULL = 1 << 7;
        const BYVAL = 1 << 8;
        const BYREF = 1 << 9;
        const SRET = 1 << 10;
    }
}

bitflags! {
    /// What a function's header tells those that call it.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct CalleeTraits: u8 {
        /// It returns the type of its first parameter, which no mangled name tells.
        const KEEPS_TYPE = 1;
        /// It is not the library function that its name says.
        const NO_BUILTIN = 1 << 1;
        /// C's `error` and `warning` attributes.
        const CALL_IS_ERROR = 1 << 2;
        const CALL_WARNS = 1 << 3;
    }
}

/// The values `start..end` of an integer of at most 64 bits, zero-extended. It wraps around if
/// `end <= start`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct IntRange {
    pub start: u64,
    pub end: u64,
}

/// What matters to code among the attributes of a parameter, an argument or a result.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct ParameterAttributes {
    pub flags: ParameterFlags,
    /// The type that `byval`, `byref` or `sret` names.
    pub pointee: Option<Type>,
    pub align: Option<u32>,
    /// From `range(..)`, or from a call's `!range`.
    pub range: Option<Box<IntRange>>,
}

/// Those of a call's argument or result. Most have none, and then take only a word.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct PassedAttributes(Option<Box<ParameterAttributes>>);

impl From<ParameterAttributes> for PassedAttributes {
    fn from(attributes: ParameterAttributes) -> Self {
        Self((attributes != ParameterAttributes::default()).then(|| Box::new(attributes)))
    }
}

impl Deref for PassedAttributes {
    type Target = ParameterAttributes;

    fn deref(&self) -> &ParameterAttributes {
        static NONE: ParameterAttributes = ParameterAttributes {
            flags: ParameterFlags::empty(),
            pointee: None,
            align: None,
            range: None,
        };
        self.0.as_deref().unwrap_or(&NONE)
    }
}

keyword_enum! {
    #[derive(Default)]
    CallingConvention {
        #[default]
        C = "ccc",
        Fast = "fastcc",
        Cold = "coldcc",
        Kernel = "amdgpu_kernel",
        SpirKernel = "spir_kernel",
        SpirFunction = "spir_func",
    }
}

impl CallingConvention {
    pub fn is_kernel(self) -> bool {
        matches!(self, Self::Kernel | Self::SpirKernel)
    }
}
