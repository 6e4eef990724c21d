//! What code is compiled for.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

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

#[doc(hidden)]
impl From<Target> for rewave_isa::Target {
    fn from(target: Target) -> Self {
        target.0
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

impl Serialize for Target {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Target {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}

/// A target id that names no supported processor or setting.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct UnknownTarget(rewave_isa::target::ParseTargetError);
