//! The three memories that a wave reaches, each with its bounds.

mod global;
mod lds;
mod scratch;
mod sets;

pub(crate) use global::{GlobalMemory, Region, Role};
pub(crate) use lds::Lds;
pub(crate) use scratch::Scratch;
pub(crate) use sets::{DenseBytes, SparseBytes};

/// The lanes of the widest wave. A narrower one leaves the upper lanes off.
pub(crate) const LANES: usize = 64;

/// The high halves of the flat addresses that lead to LDS and to scratch.
pub(crate) const SHARED_APERTURE: u32 = 0x0001_0000;
pub(crate) const PRIVATE_APERTURE: u32 = 0x0002_0000;

/// Where all waves' scratch starts: just below a 4 GiB boundary, so that a lost carry shows.
pub(crate) const SCRATCH_BASE: u64 = 0x0400_0000_0000 - 0x1000;

/// What uninitialised storage holds: the same in every run, and different in every place.
pub(crate) fn junk(place: u32) -> u32 {
    let mixed = place.wrapping_add(0x5bad_c0de).wrapping_mul(0x9e37_79b1);
    mixed ^ mixed >> 15
}

pub(crate) fn junk_bytes(len: usize) -> Vec<u8> {
    (0..len).map(|place| junk(place as u32) as u8).collect()
}
