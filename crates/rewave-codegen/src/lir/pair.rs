//! The LDS instructions that access two places, each at a short offset from one address.

use rewave_isa::Target;

use super::{Access, Space};

/// How many elements an offset of the `st64` forms counts.
const STRIDE: i32 = 64;

#[derive(Clone, Copy)]
pub(crate) struct PairOffsets {
    /// What the offsets cannot hold, and must be added to the address.
    pub(crate) displacement: i32,
    pub(crate) is_strided: bool,
    pub(crate) offsets: [u8; 2],
}

impl PairOffsets {
    /// `None` unless the access is a pair, with halves that one instruction reaches.
    pub(crate) fn of(target: Target, access: Access) -> Option<PairOffsets> {
        // LDS is slow at a wide access that is not aligned to its size, but can do its halves.
        let is_pair = matches!(access.bytes, 8 | 16) && access.align < access.bytes;
        if access.space != Space::Lds || !is_pair {
            return None;
        }
        let limit = target.lds_pair_offsets().end as i32;
        let element = i32::from(access.bytes / 2);
        let first = access.offset;
        let second = first + element + i32::from(access.gap);
        let encode = |(is_strided, displacement): (bool, i32)| {
            let unit = if is_strided { STRIDE * element } else { element };
            // Units are powers of two.
            let field = |offset: i32| {
                let bytes = offset - displacement;
                let count = bytes >> unit.trailing_zeros();
                (bytes & (unit - 1) == 0 && count < limit).then_some(count as u8)
            };
            Some(PairOffsets { displacement, is_strided, offsets: [field(first)?, field(second)?] })
        };
        // After none, the displacements that most other pairs would choose too.
        let choices = [
            (false, 0),
            (true, 0),
            (true, first % (STRIDE * element)),
            (false, first - first % (limit * element) + first % element),
            (false, first),
        ];
        choices.into_iter().find_map(encode)
    }
}
