//! Bit manipulation that the scalar and vector units share.

/// `width` ones; all of them from 64 on.
pub(super) fn ones(width: u32) -> u64 {
    !u64::MAX.unbounded_shl(width)
}

/// Sign-extends the low `width` bits.
pub(crate) fn signed(value: u64, width: u32) -> i64 {
    (value.unbounded_shl(64 - width.min(64)) as i64).unbounded_shr(64 - width.min(64))
}

/// A count of zeroes before the first one, or -1 if there is no one among the `width` bits.
pub(super) fn position(zeroes: u32, width: u32) -> u32 {
    if zeroes >= width { u32::MAX } else { zeroes }
}

/// How far from the top the first bit that differs from the sign is, or -1.
pub(super) fn first_unlike_sign(value: u64, width: u32) -> u32 {
    let value = signed(value, width);
    position((value ^ value >> 63).leading_zeros() - (64 - width), width)
}
