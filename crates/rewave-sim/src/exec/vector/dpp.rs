//! DPP: each lane takes its first source from another.

use rewave_isa::Dpp;

use crate::wave::{LANES, Row, lanes_of};

pub(super) struct Sharing {
    sources: Row,
    /// The lanes that have a source, and those that are one.
    supplied: u64,
    supplying: u64,
    /// The lanes that the masks of rows and banks let write.
    enabled: u64,
    fetches_inactive: bool,
    /// A lane whose source is missing computes with zero. Otherwise it writes nothing.
    writes_anyway: bool,
}

impl Sharing {
    pub(super) fn new(dpp: Dpp, lanes: usize) -> Sharing {
        let among_eight = dpp.lane_sources();
        let mut sharing = Sharing {
            sources: [0; LANES],
            supplied: 0,
            supplying: 0,
            enabled: 0,
            fetches_inactive: dpp.fetch_inactive,
            writes_anyway: dpp.bound_ctrl || among_eight.is_some(),
        };
        for lane in 0..lanes {
            let source = match among_eight {
                Some(sources) => Some(lane & !7 | usize::from(sources[lane % 8])),
                None => source_lane(dpp.ctrl.into(), lane),
            };
            let is_in_masks =
                dpp.row_mask >> (lane / 16) & dpp.bank_mask >> (lane / 4 % 4) & 1 != 0;
            sharing.sources[lane] = source.unwrap_or(0) as u32;
            sharing.supplied |= u64::from(source.is_some()) << lane;
            sharing.supplying |= source.map_or(0, |source| 1 << source);
            sharing.enabled |= u64::from(is_in_masks || among_eight.is_some()) << lane;
        }
        sharing
    }

    /// Moves a source's dwords between lanes, and gives the lanes that write their result.
    #[inline(always)]
    pub(super) fn apply(&self, exec: u64, rows: &mut [Row]) -> u64 {
        let mut fetched = self.supplied;
        if !self.fetches_inactive && self.supplying & !exec != 0 {
            let mut active = 0;
            for (lane, &source) in self.sources.iter().enumerate() {
                active |= (exec.wrapping_shr(source) & 1) << lane;
            }
            fetched &= active;
        }
        for row in rows {
            let mut moved = [0; LANES];
            for (value, &source) in moved.iter_mut().zip(&self.sources) {
                *value = row[source as usize % LANES];
            }
            *row = moved;
            for lane in lanes_of(exec & !fetched) {
                row[lane] = 0;
            }
        }
        exec & self.enabled & if self.writes_anyway { u64::MAX } else { fetched }
    }
}

fn source_lane(pattern: usize, lane: usize) -> Option<usize> {
    let row = lane & !15;
    let place = lane & 15;
    let amount = pattern & 15;
    match pattern {
        0x000..=0x0ff => Some(lane & !3 | pattern >> (2 * (lane & 3)) & 3), // quad_perm
        0x101..=0x10f => (place + amount < 16).then_some(lane + amount),    // row_shl
        0x111..=0x11f => place.checked_sub(amount).map(|place| row | place), // row_shr
        0x121..=0x12f => Some(row | (place + 16 - amount) & 15),            // row_ror
        0x130 => (lane + 1 < LANES).then_some(lane + 1),                    // wave_shl
        0x134 => Some((lane + 1) % LANES),                                  // wave_rol
        0x138 => lane.checked_sub(1),                                       // wave_shr
        0x13c => Some((lane + LANES - 1) % LANES),                          // wave_ror
        0x140 => Some(lane ^ 15),                                           // row_mirror
        0x141 => Some(lane ^ 7),                                            // row_half_mirror
        0x142 => row.checked_sub(1),                                        // row_bcast:15
        0x143 => (lane >= 32).then_some(31),                                // row_bcast:31
        0x150..=0x15f => Some(row | amount), // row_newbcast, row_share
        0x160..=0x16f => Some(lane ^ amount), // row_xmask
        _ => None,
    }
}
