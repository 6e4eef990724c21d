//! What a kernel can be held to.

use serde::Deserialize;

use crate::figures::{Bound, Figure, Figures};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Rule {
    Vgprs,
    Agprs,
    Sgprs,
    Scratch,
    Lds,
    Spills,
    Occupancy,
    DeclaredRegisters,
    DeclaredStack,
    Launch,
    Undecodable,
    Wait,
    Hazard,
    Erratum,
}

impl Rule {
    /// Those that have a figure.
    pub const MEASURED: [Rule; 7] = [
        Self::Vgprs,
        Self::Agprs,
        Self::Sgprs,
        Self::Scratch,
        Self::Lds,
        Self::Spills,
        Self::Occupancy,
    ];

    pub(super) fn kind_of(audited: rewave_audit::Rule) -> Rule {
        match audited {
            rewave_audit::Rule::Wait(_) => Self::Wait,
            rewave_audit::Rule::Hazard(_) => Self::Hazard,
            rewave_audit::Rule::Erratum(_) => Self::Erratum,
        }
    }

    /// As `rewave.toml` spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Vgprs => "vgprs",
            Self::Agprs => "agprs",
            Self::Sgprs => "sgprs",
            Self::Scratch => "scratch",
            Self::Lds => "lds",
            Self::Spills => "spills",
            Self::Occupancy => "occupancy",
            Self::DeclaredRegisters => "declared-registers",
            Self::DeclaredStack => "declared-stack",
            Self::Launch => "launch",
            Self::Undecodable => "undecodable",
            Self::Wait => "wait",
            Self::Hazard => "hazard",
            Self::Erratum => "erratum",
        }
    }

    /// `None` if it is not known, or the rule has none.
    pub fn figure(self, figures: &Figures) -> Option<Figure> {
        match self {
            Self::Vgprs => figures.vgprs,
            Self::Agprs => figures.agprs,
            Self::Sgprs => figures.sgprs,
            Self::Scratch => figures.scratch,
            Self::Lds => figures.lds,
            Self::Spills => figures.spills(),
            Self::Occupancy => figures.waves,
            Self::DeclaredRegisters
            | Self::DeclaredStack
            | Self::Launch
            | Self::Undecodable
            | Self::Wait
            | Self::Hazard
            | Self::Erratum => None,
        }
    }

    /// A bound counts as its value, which is what the kernel is given, but a stack with no bound is
    /// worse than any that has one.
    pub(super) fn is_worse(self, figure: Figure, than: Figure) -> bool {
        match self {
            Self::Occupancy => figure.value < than.value,
            Self::Scratch if figure.bound != than.bound => figure.bound == Bound::Open,
            _ => figure.value > than.value,
        }
    }
}
