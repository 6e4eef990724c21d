//! How each family counts memory accesses, and which hazards it has.
//!
//! The back end has a table like this one. Neither is derived from the other, so that the simulator
//! can find a mistake in it. They share only the features that tell a family's processors apart.

use rewave_isa::Target;
use rewave_isa::target::{Family, Features};

#[derive(Clone, Copy)]
pub(super) struct Model {
    pub(super) family: Family,
    /// Waves have 64 lanes.
    pub(super) is_wide: bool,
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
    /// That holds of any transcendental result.
    pub(super) transcendentals_lag: bool,
    /// A page fault could never be served while the wave is at a barrier.
    pub(super) barrier_needs_idle: bool,
    pub(super) may_replay: bool,
}

impl Model {
    pub(super) fn of(target: Target) -> Model {
        let family = target.family();
        let rdna = Model {
            family,
            is_wide: target.wave_size() == 64,
            has_kmcnt: false,
            counts_stores_apart: true,
            flat_keeps_order: true,
            answers_in_order: true,
            vccz_lags: false,
            reads_masks_late: false,
            forwards_partly: false,
            transcendentals_lag: target.has(Features::TRANS_USE_HAZARD),
            barrier_needs_idle: target.has(Features::UNINTERRUPTIBLE_BARRIER)
                && target.may_replay(),
            may_replay: target.may_replay(),
        };
        match family {
            Family::Gfx9 => Model {
                counts_stores_apart: false,
                flat_keeps_order: false,
                vccz_lags: true,
                ..rdna
            },
            Family::Gfx10 => rdna,
            Family::Gfx11 => {
                Model { reads_masks_late: target.wave_size() == 64, forwards_partly: true, ..rdna }
            }
            Family::Gfx12 => Model { has_kmcnt: true, answers_in_order: false, ..rdna },
        }
    }
}
