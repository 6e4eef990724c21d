//! What a host is asked to compile for.

use std::num::NonZeroUsize;

use rewave_cache::Cache;
use rewave_codegen::{Pass, PassSet};
use rewave_report::Target;
use rewave_tools::Llc;

use super::spirv::SpirvOptions;

/// The settings of a [`Host`](crate::Host).
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// Without one, the target is that which the module's attributes name, or else gfx942.
    pub target: Option<Target>,
    /// The most threads to use; all cores by default. Results never depend on it.
    pub jobs: Option<NonZeroUsize>,
    /// Where generated code is kept between processes; nowhere by default. Results never depend on it.
    pub cache: Option<Cache>,
    /// Who generates code from IR.
    pub engine: Engine,
    /// For modules of `spirv64` IR.
    pub spirv: SpirvOptions,
    /// How hard the engine tries to make good code.
    pub effort: Effort,
    /// The optional passes that the native engine leaves out, to find the one at fault.
    pub disabled_passes: Vec<Pass>,
    /// Whether to keep the record that [`Snapshot::timings`](crate::Snapshot::timings) gives.
    pub records_timings: bool,
}

impl Options {
    /// The optional passes that the native engine runs.
    pub(crate) fn passes(&self) -> PassSet {
        match self.effort {
            Effort::Minimal => PassSet::NONE,
            Effort::Full => PassSet::ALL - self.disabled_passes.iter().copied().collect(),
        }
    }

    /// The user's llc, if it is the engine. The effort is among its flags, unless they name a level.
    pub(crate) fn llc(&self) -> Option<Llc> {
        let Engine::Llvm(llc) = self.engine.clone() else { return None };
        let is_quick = self.effort == Effort::Minimal && !llc.has_level();
        Some(if is_quick { llc.with_flags(["-O0"]) } else { llc })
    }
}

/// Who generates code from IR.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// rewave's own back end.
    #[default]
    Native,
    /// llc, run on one part of the module at a time. The figures are those of the whole module.
    Llvm(Llc),
}

/// How much time goes into the code's quality. What the code computes is the same.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Effort {
    /// The native engine skips its optional passes, and llc is given `-O0`.
    Minimal,
    /// Every pass, and for llc `-O2`.
    #[default]
    Full,
}

/// The form of a build's output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Emit {
    /// A code object that the runtime can load.
    CodeObject,
    /// A relocatable object for a linker.
    Object,
    /// Assembly, as UTF-8.
    Assembly,
    /// A SPIR-V module, from `spirv64` IR.
    Spirv,
    /// The same as UTF-8 text, which `spirv-as` reads.
    SpirvAssembly,
}

/// A point on a function's way from IR to machine code. The text of each is for people, and may
/// change in any release.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// The IR as it was read, with attributes and types written out.
    Ir,
    /// The IR after the passes on it, such as the promotion of allocas.
    Rewrite,
    /// Inputs, argument layout, mode and budget, as YAML.
    Info,
    /// The scalar IR, after vectors and wide integers have been taken apart.
    Lower,
    /// The scalar IR, after it has been optimised.
    Optimise,
    /// The scalar IR, with its blocks in the order in which a wave visits them.
    Order,
    /// Machine IR, after instruction selection.
    Select,
    /// Machine IR, after scalar registers have been allocated.
    Sgprs,
    /// Machine IR, after vector registers have been allocated.
    Vgprs,
    /// The final instructions, with their offsets.
    Code,
}
