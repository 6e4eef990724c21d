//! The state of one wave.

use std::hash::{BuildHasher, Hash, Hasher};

use rewave_isa::{Operand, Reg, Target};
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::float::Mode;
pub(crate) use crate::memory::LANES;
use crate::memory::{PRIVATE_APERTURE, SHARED_APERTURE, Scratch, junk};
use crate::sanitizer::{Progress, Written};
use crate::timing::Timing;
use crate::usage::Allocation;

/// One vector register.
pub(crate) type Row = [u32; LANES];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Status {
    Running,
    AtBarrier,
    /// It polls global memory, and has found the same as before.
    Stalled,
    Ended,
}

/// How often a wave has reached each half of its workgroup's barrier.
#[derive(Clone, Copy, Default)]
pub(crate) struct Barriers {
    pub(crate) signalled: u64,
    pub(crate) awaited: u64,
    /// How far it had got at its last two signals, by their parity. No wave is further behind.
    pub(crate) arrivals: [Progress; 2],
    /// The instruction that it last waited at.
    pub(crate) at: u64,
}

/// A load that may be part of a wait for another workgroup.
#[derive(Clone, Copy, Hash)]
pub(crate) struct Poll {
    pub(crate) at: u32,
    pub(crate) address: u64,
    /// A hash of what it found.
    pub(crate) value: u64,
}

/// How many different polls one round of a waiting loop may have.
const MAX_POLLS: usize = 1 << 14;

pub(crate) struct Wave {
    /// By [`Reg::first`].
    pub(crate) scalars: [u32; Reg::FIRST_VGPR as usize],
    /// The VGPRs, then the AGPRs.
    vectors: Box<[Row]>,
    pub(crate) allocation: Allocation,
    /// How many lanes it has, active or not.
    pub(crate) lanes: usize,
    pub(crate) scc: bool,
    /// While an instruction executes, the address of the next.
    pub(crate) pc: u64,
    pub(crate) mode: Mode,
    pub(crate) status: Status,
    pub(crate) barriers: Barriers,
    pub(crate) scratch: Scratch,
    pub(crate) timing: Timing,
    /// The instruction at `pc` was checked and counted, and then suspended.
    pub(crate) is_issued: bool,
    /// The hashes of its polls since it last stalled, and the instruction of the latest.
    polls: FxHashSet<u64>,
    pub(crate) last_poll: Option<u32>,
    pub(crate) written: Written,
}

impl Wave {
    /// A wave whose registers hold junk.
    pub(crate) fn new(
        target: Target,
        allocation: Allocation,
        pc: u64,
        mode: Mode,
        scratch: Scratch,
    ) -> Wave {
        let mut wave = Wave {
            scalars: std::array::from_fn(|index| junk(index as u32)),
            vectors: (0..allocation.vgprs + allocation.agprs)
                .map(|row| junk_row(row.into()))
                .collect(),
            allocation,
            scc: true,
            pc,
            mode,
            status: Status::Running,
            barriers: Barriers::default(),
            scratch,
            lanes: target.wave_size() as usize,
            timing: Timing::new(target),
            is_issued: false,
            polls: FxHashSet::default(),
            last_poll: None,
            written: Written::default(),
        };
        for (base, limit, aperture) in [
            (Reg::SHARED_BASE, Reg::SHARED_LIMIT, SHARED_APERTURE),
            (Reg::PRIVATE_BASE, Reg::PRIVATE_LIMIT, PRIVATE_APERTURE),
        ] {
            wave.set_scalar(base, u64::from(aperture) << 32);
            wave.set_scalar(limit, u64::from(aperture) << 32 | u64::from(u32::MAX));
        }
        wave
    }

    pub(crate) fn signal_barrier(&mut self) {
        self.barriers.signalled += 1;
        self.barriers.arrivals[self.barriers.signalled as usize % 2] = self.progress();
    }

    pub(crate) fn wait_at_barrier(&mut self, at: u64) {
        self.barriers.awaited += 1;
        self.barriers.at = at;
        self.status = Status::AtBarrier;
    }

    pub(crate) fn progress(&self) -> Progress {
        let counters = self.timing.progress();
        Progress {
            issued: counters.map(|(issued, _)| issued as u32),
            done: counters.map(|(_, done)| done as u32),
        }
    }

    /// Stalls the wave if the poll has found the same before.
    pub(crate) fn note_poll(&mut self, poll: Poll) {
        let hash = FxBuildHasher.hash_one(poll);
        if self.polls.contains(&hash) {
            self.status = Status::Stalled;
        }
        if self.status == Status::Stalled || self.polls.len() == MAX_POLLS {
            self.polls.clear();
        }
        self.polls.insert(hash);
        self.last_poll = Some(poll.at);
    }

    /// Hashes all that decides what it does next.
    pub(crate) fn hash_state(&self, hasher: &mut impl Hasher) {
        (self.pc, self.status, self.scc, &self.scalars, &self.vectors).hash(hasher);
        self.scratch.stacks().iter().for_each(|stack| stack.bytes.hash(hasher));
    }

    /// Sets some lanes of a register that nothing has written, or with `None` gives their junk back.
    pub(crate) fn refill(&mut self, reg: Reg, lanes: u64, fill: Option<u8>) {
        let fill = fill.map(|byte| u32::from_le_bytes([byte; 4]));
        if reg.is_scalar() {
            self.scalars[usize::from(reg.first)] = fill.unwrap_or(junk(reg.first.into()));
            return;
        }
        let index = self.row_index(reg);
        let values = fill.map_or_else(|| junk_row(index), |fill| [fill; LANES]);
        lanes_of(lanes).for_each(|lane| self.vectors[index][lane] = values[lane]);
    }

    pub(crate) fn exec(&self) -> u64 {
        self.mask(Reg::EXEC)
    }

    /// As much of `exec` or `vcc` as there are lanes.
    pub(crate) fn mask(&self, pair: Reg) -> u64 {
        self.scalar(pair) & u64::MAX >> (LANES - self.lanes)
    }

    pub(crate) fn m0(&self) -> u32 {
        self.scalar(Reg::M0) as u32
    }

    /// The first one or two dwords of a scalar register.
    pub(crate) fn scalar(&self, reg: Reg) -> u64 {
        let dword = |n: usize| u64::from(self.scalars[usize::from(reg.first) + n]);
        match reg.dword(0) {
            Reg::SCC => self.scc.into(),
            Reg::VCCZ => (self.mask(Reg::VCC) == 0).into(),
            Reg::EXECZ => (self.exec() == 0).into(),
            _ if reg.is_null() => 0,
            _ if reg.dwords == 1 => dword(0),
            _ => dword(0) | dword(1) << 32,
        }
    }

    pub(crate) fn set_scalar(&mut self, reg: Reg, value: u64) {
        for (slot, half) in self.scalars[reg.range()].iter_mut().zip([value, value >> 32]) {
            *slot = half as u32;
        }
    }

    fn row_index(&self, reg: Reg) -> usize {
        usize::from(reg.index() + if reg.is_agpr() { self.allocation.vgprs } else { 0 })
    }

    pub(crate) fn rows(&self, reg: Reg) -> &[Row] {
        &self.vectors[self.row_index(reg)..][..reg.dwords.into()]
    }

    pub(crate) fn rows_mut(&mut self, reg: Reg) -> &mut [Row] {
        let start = self.row_index(reg);
        &mut self.vectors[start..][..reg.dwords.into()]
    }

    /// What a lane sees of an operand's first one or two dwords. An absent operand is zero.
    pub(crate) fn value(&self, operand: Operand, lane: usize) -> u64 {
        match operand {
            Operand::Reg(reg) if reg.is_scalar() => self.scalar(reg),
            Operand::Reg(reg) => {
                let dwords = self.rows(reg).iter().take(2).rev();
                dwords.fold(0, |value, row| value << 32 | u64::from(row[lane]))
            }
            _ => operand.constant().unwrap_or(0),
        }
    }

    /// The value of an operand that is the same in every lane.
    pub(crate) fn uniform(&self, operand: Operand) -> u64 {
        self.value(operand, 0)
    }

    pub(crate) fn set_lane(&mut self, reg: Reg, lane: usize, value: u64) {
        for (row, half) in self.rows_mut(reg).iter_mut().zip([value, value >> 32]) {
            row[lane] = half as u32;
        }
    }
}

fn junk_row(index: usize) -> Row {
    std::array::from_fn(|lane| junk(!((index * LANES + lane) as u32)))
}

/// The lanes whose bits are set, from the lowest.
pub(crate) fn lanes_of(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        lane
    })
}
