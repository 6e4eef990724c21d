//! How each family counts memory accesses, and which hazards it has.
//!
//! The back end has a table like this one. Neither is derived from the other, so that the simulator
//! can find a mistake in it.

use rewave_isa::{Target, target::Family};

#[derive(Clone, Copy)]
pub(super) struct Model {
    pub(super) family: Family,
    /// Scalar memory has `kmcnt` to itself, and the other counters are `loadcnt` and `dscnt`.
    pub(super) has_kmcnt: bool,
    /// Accesses that write no register are on a counter that no register waits for.
    pub(super) counts_stores_apart: bool,
    pub(super) flat_keeps_order: bool,
    /// Vector memory answers in order, so one load may overwrite another's target.
    pub(super) answers_in_order: bool,
    /// VCCZ does not follow a write to half of VCC.
    pub(super) vccz_lags: bool,
    /// In a wide wave, a mask may be overwritten while vector arithmetic still reads it.
    pub(super) reads_masks_late: bool,
    /// A vector result may be missed by the few vector instructions that follow it.
    pub(super) forwards_partly: bool,
}

impl Model {
    pub(super) fn of(target: Target) -> Model {
        let family = target.family();
        match family {
            Family::Gfx9 => Model {
                family,
                has_kmcnt: false,
                counts_stores_apart: false,
                flat_keeps_order: false,
                answers_in_order: true,
                vccz_lags: true,
                reads_masks_late: false,
                forwards_partly: false,
            },
            Family::Gfx10 | Family::Gfx11 => Model {
                family,
                has_kmcnt: false,
                counts_stores_apart: true,
                flat_keeps_order: true,
                answers_in_order: true,
                vccz_lags: false,
                reads_masks_late: target.wave_size() == 64,
                forwards_partly: true,
            },
            Family::Gfx12 => Model {
                family,
                has_kmcnt: true,
                counts_stores_apart: true,
                flat_keeps_order: true,
                answers_in_order: false,
                vccz_lags: false,
                reads_masks_late: false,
                forwards_partly: false,
            },
        }
    }
}
