//! What is known of every processor, and how its modes change that.

use super::{Family, Features};
use crate::numbering::Numbering;

/// How much rewave does for a processor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Support {
    /// Its code is assembled, decoded, reported and audited.
    Read,
    /// Its code is also generated and simulated.
    Full,
}

/// A generation of the unit that runs MFMA.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MatrixCore {
    Cdna1,
    Cdna2,
    Cdna3,
    Cdna4,
}

/// A processor's fixed figures.
#[derive(Clone, Copy)]
pub struct Limits {
    pub family: Family,
    pub features: Features,
    pub support: Support,
    pub(crate) numbering: &'static Numbering,
    /// For a generic target, that of the member which needs the most wait states.
    pub matrix_core: Option<MatrixCore>,
    pub wave_size: u32,
    /// Per SIMD.
    pub max_waves: u32,
    /// Registers per lane that a SIMD's waves share, AGPRs included.
    pub vector_file: u32,
    pub addressable_vgprs: u32,
    pub addressable_agprs: u32,
    /// The unit in which the hardware hands out vector registers.
    pub vgpr_granule: u32,
    /// The unit in which the descriptor counts them.
    pub vgpr_encoding_granule: u32,
    pub addressable_sgprs: u32,
    /// What a SIMD's waves share. `None` if every wave has all the SGPRs.
    pub sgpr_file: Option<u32>,
    pub max_user_sgprs: u32,
    /// How many scalar registers and literals one vector instruction may read.
    pub constant_bus: u32,
    /// Per workgroup.
    pub lds_bytes: u32,
    /// What the workgroups of one compute unit, or of one workgroup processor, share.
    pub lds_pool_bytes: u32,
    /// The unit in which the hardware hands out LDS.
    pub lds_granule: u32,
    pub simds_per_pool: u32,
    /// How many workgroups of several waves fit in a pool.
    pub barriers_per_pool: u32,
    pub max_workgroup_size: u32,
    /// Stack per lane.
    pub max_frame_bytes: u32,
}

/// Indexed by whether waves are wide, and then by whether a workgroup keeps to one compute unit.
pub(super) type Modes = [[Limits; 2]; 2];

impl Limits {
    /// A mode that the processor lacks has the usual figures.
    pub(super) const fn in_every_mode(self) -> Modes {
        let has_choice = self.features.contains(Features::CHOICE_OF_WAVE_SIZE);
        let wide = if has_choice { in_wave64(self) } else { self };
        if self.features.contains(Features::WORKGROUP_PROCESSORS) {
            [[self, in_cu_mode(self)], [wide, in_cu_mode(wide)]]
        } else {
            [[self; 2], [wide; 2]]
        }
    }
}

/// A compute unit is half of a workgroup processor.
const fn in_cu_mode(whole: Limits) -> Limits {
    Limits {
        lds_pool_bytes: whole.lds_pool_bytes / 2,
        simds_per_pool: whole.simds_per_pool / 2,
        barriers_per_pool: whole.barriers_per_pool / 2,
        ..whole
    }
}

/// Twice the lanes take twice the room.
const fn in_wave64(narrow: Limits) -> Limits {
    Limits {
        wave_size: 64,
        vector_file: narrow.vector_file / 2,
        vgpr_granule: narrow.vgpr_granule / 2,
        vgpr_encoding_granule: narrow.vgpr_encoding_granule / 2,
        max_frame_bytes: narrow.max_frame_bytes / 2,
        ..narrow
    }
}
