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
    /// What the kernel printed.
    pub output: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Stats {
    /// Counted once per wave.
    pub instructions: u64,
    /// Summed over the waves, each taken to be alone on its SIMD, so that no other hides its waits.
    pub estimated_cycles: u64,
    /// The same without the waits: what is left if other waves hide them all.
    pub estimated_issue_cycles: u64,
}

impl std::ops::AddAssign for Stats {
    fn add_assign(&mut self, other: Stats) {
        self.instructions += other.instructions;
        self.estimated_cycles += other.estimated_cycles;
        self.estimated_issue_cycles += other.estimated_issue_cycles;
    }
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
    /// Where in global memory a race is, or the first result that is left to chance.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub element: Option<Element>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum FindingKind {
    Wait,
    Hazard,
    Erratum,
    Race,
    Barrier,
    Uninitialised,
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = match self.kind {
            FindingKind::Wait => "missing wait",
            FindingKind::Hazard => "hazard",
            FindingKind::Erratum => "erratum",
            FindingKind::Race => "race",
            FindingKind::Barrier => "divergent barrier",
            FindingKind::Uninitialised => "uninitialised",
        };
        f.write_str(kind)?;
        self.erratum.iter().try_for_each(|name| write!(f, " `{name}`"))?;
        write!(f, ": {}: {}", self.message, self.site)?;
        self.after.iter().try_for_each(|site| write!(f, ", after {site}"))
    }
}

/// A place in global memory, in the program's terms.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Element {
    /// An argument, a global variable or an allocation, in words.
    pub buffer: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub argument: Option<usize>,
    /// In bytes from the buffer's start.
    pub offset: i64,
    /// In elements, if their type is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub index: Option<i64>,
}

impl fmt::Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.index {
            Some(index) => write!(f, "element {index} of {}", self.buffer),
            None => write!(f, "byte {} of {}", self.offset, self.buffer),
        }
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
