//! What a launch gives.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use crate::{Elements, Frame};

#[derive(Debug, Serialize)]
pub struct Outcome {
    /// Every buffer after the run, by argument index.
    pub buffers: BTreeMap<usize, Elements>,
    pub findings: Vec<Finding>,
    pub stats: Stats,
}

#[derive(Debug, Default, Serialize)]
pub struct Stats {
    /// Counted once per wave.
    pub instructions: u64,
    /// Summed over the waves, each taken to be alone on its SIMD, so that no other hides its waits.
    pub estimated_cycles: u64,
    /// The same without the waits: what is left if other waves hide them all.
    pub estimated_issue_cycles: u64,
}

/// Something that would make the run unreliable on hardware.
#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    pub kind: FindingKind,
    /// The erratum's name, for a finding of that kind.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub erratum: Option<&'static str>,
    pub message: String,
    #[serde(flatten)]
    pub site: Site,
    /// The earlier instruction that this one conflicts with.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<Site>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum FindingKind {
    Wait,
    Hazard,
    Erratum,
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = match self.kind {
            FindingKind::Wait => "missing wait",
            FindingKind::Hazard => "hazard",
            FindingKind::Erratum => "erratum",
        };
        f.write_str(kind)?;
        self.erratum.iter().try_for_each(|name| write!(f, " `{name}`"))?;
        write!(f, ": {}: {}", self.message, self.site)?;
        self.after.iter().try_for_each(|site| write!(f, ", after {site}"))
    }
}

/// An instruction and where it is.
#[derive(Clone, Debug, Serialize)]
pub struct Site {
    pub instruction: String,
    /// A function and an offset, such as `saxpy+0x1c`.
    pub location: String,
    /// Its source line, then each call that it was inlined through. Empty if they are not known.
    pub frames: Vec<Frame>,
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` at {}", self.instruction, self.location)?;
        let Some((own, calls)) = self.frames.split_first() else { return Ok(()) };
        write!(f, " ({own}")?;
        calls.iter().try_for_each(|call| write!(f, ", inlined at {call}"))?;
        f.write_str(")")
    }
}
