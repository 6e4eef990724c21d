//! What a host is asked to compile for.

use std::{fmt, num::NonZeroUsize, str::FromStr};

/// The settings of a [`Host`](crate::Host).
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// Without one, the target is that which the module's attributes name, or else gfx942.
    pub target: Option<Target>,
    /// The most threads to use; all cores by default. Results never depend on it.
    pub jobs: Option<NonZeroUsize>,
    /// Where generated code is kept between processes; nowhere by default. Results never depend on it.
    pub cache: Option<crate::Cache>,
    /// Who generates code from IR.
    pub engine: crate::Engine,
    /// For modules of `spirv64` IR.
    pub spirv: crate::SpirvOptions,
    /// How hard the engine tries to make good code.
    pub effort: Effort,
    /// Whether to keep the record that [`Snapshot::timings`](crate::Snapshot::timings) gives.
    pub records_timings: bool,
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

/// A processor with its settings, parsed from a target id such as `gfx942` or `gfx942:xnack-`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Target(pub(crate) rewave_isa::Target);

impl Target {
    /// For each number of waves per SIMD, from the highest: the most VGPRs and AGPRs together that
    /// allow it, and that number.
    pub fn waves_by_vector_registers(self) -> Vec<(u32, u32)> {
        let all = (1..=self.0.limits().max_waves).rev();
        all.map(|waves| (self.0.vector_budget(waves), waves)).collect()
    }
}

impl FromStr for Target {
    type Err = UnknownTarget;

    fn from_str(id: &str) -> Result<Self, UnknownTarget> {
        id.parse().map(Self).map_err(UnknownTarget)
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Debug for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Target({self})")
    }
}

impl serde::Serialize for Target {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// A target id that names no supported processor or setting.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownTarget(rewave_isa::target::ParseTargetError);

impl fmt::Display for UnknownTarget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl std::error::Error for UnknownTarget {}
