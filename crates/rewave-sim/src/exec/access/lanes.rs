//! Where each lane's access goes, and its bytes on their way between registers and memory.

use std::ops::Range;

use rewave_isa::{Operand, Reg};

use super::Shape;
use crate::wave::{LANES, Wave, lanes_of};

/// The most bytes that one lane moves.
const MAX_BYTES: usize = 16;

/// A mask of lanes for each memory. An active lane that is in none, as outside a buffer's range,
/// loads zero and stores nothing.
pub(super) struct Places {
    pub(super) addresses: [u64; LANES],
    pub(super) global: u64,
    pub(super) lds: u64,
    pub(super) scratch: u64,
    /// The lanes of which only the first bytes are in a buffer's range, and how many.
    pub(super) partial: Vec<(usize, usize)>,
}

impl Places {
    /// With no lane in any memory yet.
    pub(super) fn at(addresses: [u64; LANES]) -> Places {
        Places { addresses, global: 0, lds: 0, scratch: 0, partial: Vec::new() }
    }

    /// The lanes of a mask, together where each one's `len` bytes follow those of the lane before.
    #[inline]
    pub(super) fn runs(&self, mut mask: u64, len: usize) -> impl Iterator<Item = Run> {
        std::iter::from_fn(move || {
            let lane = lanes_of(mask).next()?;
            let address = self.addresses[lane];
            let mut end = lane + 1;
            while end < LANES
                && mask >> end & 1 != 0
                && self.addresses[end] == address.wrapping_add(((end - lane) * len) as u64)
            {
                end += 1;
            }
            mask &= u64::MAX.checked_shl(end as u32).unwrap_or(0);
            Some(Run { lane, address, bytes: lane * len..end * len })
        })
    }

    pub(super) fn global_runs(&self, len: usize) -> impl Iterator<Item = Run> {
        let partial = self.partial.iter().map(move |&(lane, part)| Run {
            lane,
            address: self.addresses[lane],
            bytes: lane * len..lane * len + part,
        });
        self.runs(self.global, len).chain(partial)
    }
}

/// Neighbouring lanes that reach neighbouring bytes.
pub(super) struct Run {
    /// The first.
    pub(super) lane: usize,
    pub(super) address: u64,
    /// Where they are among the [`Staged`] bytes.
    pub(super) bytes: Range<usize>,
}

/// Every lane's bytes, one lane after another.
pub(super) struct Staged {
    pub(super) bytes: [u8; LANES * MAX_BYTES],
    /// How many each lane has.
    pub(super) len: usize,
}

impl Staged {
    pub(super) fn zeroes(len: usize) -> Staged {
        Staged { bytes: [0; LANES * MAX_BYTES], len }
    }

    pub(super) fn lane(&self, lane: usize) -> &[u8] {
        &self.bytes[lane * self.len..][..self.len]
    }

    pub(super) fn lane_mut(&mut self, lane: usize) -> &mut [u8] {
        &mut self.bytes[lane * self.len..][..self.len]
    }

    /// What a store takes from its register.
    pub(super) fn gather(wave: &Wave, shape: Shape, from: Reg) -> Staged {
        let mut staged = Staged::zeroes(shape.bytes);
        let rows = wave.rows(from);
        let shift = shape.half.unwrap_or(0);
        match shape.bytes {
            1 => {
                staged.bytes.iter_mut().zip(rows[0]).for_each(|(to, it)| *to = (it >> shift) as u8)
            }
            2 => {
                for (to, value) in staged.bytes.as_chunks_mut().0.iter_mut().zip(rows[0]) {
                    *to = ((value >> shift) as u16).to_le_bytes();
                }
            }
            _ => {
                let lanes = staged.bytes.as_chunks_mut().0.chunks_exact_mut(shape.bytes / 4);
                for (dwords, lane) in lanes.zip(0..LANES) {
                    dwords.iter_mut().zip(rows).for_each(|(to, row)| *to = row[lane].to_le_bytes());
                }
            }
        }
        staged
    }

    /// Ends a load, in the active lanes.
    pub(super) fn scatter(&self, wave: &mut Wave, shape: Shape, to: Reg) {
        let exec = wave.exec();
        let rows = wave.rows_mut(to);
        if self.len < 4 {
            let row = &mut rows[0];
            lanes_of(exec).for_each(|lane| row[lane] = shape.extend(self.narrow(lane), row[lane]));
            return;
        }
        let stride = self.len / 4;
        let dwords = self.bytes.as_chunks().0;
        for (row, first) in rows.iter_mut().zip(0..stride) {
            let dword = |lane: usize| u32::from_le_bytes(dwords[lane * stride + first]);
            if exec == u64::MAX {
                *row = std::array::from_fn(dword);
            } else {
                lanes_of(exec).for_each(|lane| row[lane] = dword(lane));
            }
        }
    }

    /// A lane's byte or pair of bytes.
    pub(super) fn narrow(&self, lane: usize) -> u32 {
        match self.len {
            1 => self.bytes[lane].into(),
            _ => u16::from_le_bytes(self.bytes.as_chunks().0[lane]).into(),
        }
    }
}

/// What each lane sees of an operand's first one or two dwords.
pub(super) fn values(wave: &Wave, operand: Operand) -> [u64; LANES] {
    match operand.reg().filter(|reg| reg.is_vector()).map(|reg| wave.rows(reg)) {
        Some([low, high, ..]) => {
            std::array::from_fn(|lane| u64::from(high[lane]) << 32 | u64::from(low[lane]))
        }
        Some(rows) => rows[0].map(u64::from),
        None => [wave.uniform(operand); LANES],
    }
}
