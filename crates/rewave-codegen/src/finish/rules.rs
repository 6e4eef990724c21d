//! Which rules of waiting and of hazards hold on a target.
//!
//! They are kept here, and not with the target's other data, so that the simulator cannot share
//! them. It checks the finished code against rules of its own. Only the features that tell a
//! family's processors apart are common to both.

use rewave_isa::{
    Target,
    target::{Family, Features},
};

#[derive(Clone, Copy)]
pub(super) struct Rules {
    pub(super) cure: Cure,
    /// `s_clause` keeps a run of loads together.
    pub(super) announces_clauses: bool,
    /// `s_delay_alu` says how long a result takes.
    pub(super) announces_delays: bool,
    /// Scalar memory and messages count on `kmcnt`, and not with LDS.
    pub(super) counts_scalar_memory_apart: bool,
    /// Loads that are counted in order also write their results in order.
    pub(super) loads_write_in_order: bool,
    /// VCCZ does not follow a load into `vcc`, or a write of half of it.
    pub(super) vccz_goes_stale: bool,
    /// Vector arithmetic can read the result of a transcendental too early.
    pub(super) has_trans_use_hazard: bool,
    /// A wide wave runs as two halves. So a mask can be overwritten before the second half has read
    /// it, and a result can be forwarded to one half only.
    pub(super) has_wide_wave_hazards: bool,
    /// A write to an SGPR that vector arithmetic has ever read must be waited for.
    pub(super) has_sgpr_write_hazard: bool,
}

/// How a family's hazards are cured.
#[derive(Clone, Copy)]
pub(super) enum Cure {
    /// By `s_nop`.
    WaitStates,
    /// By `s_waitcnt_depctr`.
    DependencyCounters,
}

impl Rules {
    #[inline]
    pub(super) fn of(target: Target) -> Rules {
        match target.family() {
            Family::Gfx9 => Rules {
                cure: Cure::WaitStates,
                announces_clauses: false,
                announces_delays: false,
                counts_scalar_memory_apart: false,
                loads_write_in_order: true,
                vccz_goes_stale: true,
                has_trans_use_hazard: false,
                has_wide_wave_hazards: false,
                has_sgpr_write_hazard: false,
            },
            // Those of RDNA 2. RDNA 1 has many more hazards, and is only read.
            Family::Gfx10 => Rules {
                cure: Cure::WaitStates,
                announces_clauses: true,
                announces_delays: false,
                counts_scalar_memory_apart: false,
                loads_write_in_order: true,
                vccz_goes_stale: false,
                has_trans_use_hazard: false,
                has_wide_wave_hazards: false,
                has_sgpr_write_hazard: false,
            },
            Family::Gfx11 => Rules {
                cure: Cure::DependencyCounters,
                announces_clauses: true,
                announces_delays: true,
                counts_scalar_memory_apart: false,
                loads_write_in_order: true,
                vccz_goes_stale: false,
                has_trans_use_hazard: target.has(Features::TRANS_USE_HAZARD),
                has_wide_wave_hazards: target.wave_size() == 64,
                has_sgpr_write_hazard: false,
            },
            Family::Gfx12 => Rules {
                cure: Cure::DependencyCounters,
                announces_clauses: true,
                announces_delays: true,
                counts_scalar_memory_apart: true,
                loads_write_in_order: false,
                vccz_goes_stale: false,
                has_trans_use_hazard: false,
                has_wide_wave_hazards: false,
                has_sgpr_write_hazard: true,
            },
        }
    }
}
