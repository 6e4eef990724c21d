//! The groups of processors that have the same counters and hazards.

use rewave_isa::{Target, target::Processor::*};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Generation {
    Vega,
    Cdna1,
    Cdna2,
    Cdna3,
    Cdna4,
    Rdna1,
    Rdna2,
    Rdna3,
    /// RDNA 3.5.
    Gfx115,
    Rdna4,
    Gfx125,
}

impl Generation {
    pub(crate) fn of(target: Target) -> Generation {
        match target.processor {
            Gfx900 | Gfx902 | Gfx904 | Gfx906 | Gfx909 | Gfx90c | Gfx9Generic => Generation::Vega,
            Gfx908 => Generation::Cdna1,
            Gfx90a => Generation::Cdna2,
            Gfx942 => Generation::Cdna3,
            // A generic target has the hazards of the member that has the most.
            Gfx950 | Gfx9_4Generic => Generation::Cdna4,
            Gfx1010 | Gfx1011 | Gfx1012 | Gfx1013 | Gfx10_1Generic => Generation::Rdna1,
            Gfx1030 | Gfx1031 | Gfx1032 | Gfx1033 | Gfx1034 | Gfx1035 | Gfx1036
            | Gfx10_3Generic => Generation::Rdna2,
            Gfx1100 | Gfx1101 | Gfx1102 | Gfx1103 | Gfx11Generic => Generation::Rdna3,
            Gfx1150 | Gfx1151 | Gfx1152 | Gfx1153 => Generation::Gfx115,
            Gfx1200 | Gfx1201 | Gfx12Generic => Generation::Rdna4,
            Gfx1250 | Gfx1251 => Generation::Gfx125,
        }
    }
}
