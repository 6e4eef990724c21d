//! A rough count of the cycles that a wave takes alone on its SIMD, for comparing two compilations
//! of one kernel. The figures are round numbers, and no hardware has confirmed them.

use std::collections::VecDeque;

use rewave_isa::target::Family;
use rewave_isa::{Inst, Opcode, Reg, Target};

use crate::usage::{Unit, Usage};

const VECTOR_MEMORY_LATENCY: u64 = 400;
const SCALAR_MEMORY_LATENCY: u64 = 100;
const LDS_LATENCY: u64 = 64;
/// What a vector result takes on RDNA beyond its issue. CDNA's slower issue hides it.
const RDNA_VECTOR_LATENCY: u64 = 4;
/// The hardware's counters hold no more, and stall the wave beyond it.
const MAX_PENDING: usize = 64;

/// What an instruction costs, in cycles.
pub(super) struct Cost {
    issue: u64,
    /// From its start until its results can be read.
    latency: u64,
    /// It holds the matrix pipe for its latency, while other instructions go on.
    is_matrix: bool,
}

impl Cost {
    pub(super) fn new(target: Target, inst: &Inst, usage: &Usage) -> Cost {
        let name = inst.opcode.name();
        let is_rdna = match target.family() {
            Family::Gfx9 => false,
            Family::Gfx10 | Family::Gfx11 | Family::Gfx12 => true,
        };
        let slot = if is_rdna { 1 } else { 4 };
        let vector = if is_rdna { u64::from(target.wave_size()) / 32 } else { slot };
        let is = |stems: &[&str]| stems.iter().any(|stem| name.starts_with(stem));
        let is_matrix = is(&["v_mfma", "v_smfmac", "v_wmma", "v_swmmac"]);
        let (issue, latency) = match usage.unit {
            Unit::Valu if is_matrix => {
                let dwords = usage.writes.first().map_or(0, |reg| u64::from(reg.dwords));
                (vector, if is_rdna { 32 } else { (2 * dwords).max(16) })
            }
            Unit::Valu => {
                let is_slow = is(&["v_rcp", "v_rsq", "v_sqrt", "v_exp", "v_log", "v_sin", "v_cos"])
                    || is(&["v_mul_lo_u32", "v_mul_hi_u32", "v_mad_u64", "v_mad_co_u64"])
                    || is(&["v_mul_hi_i32", "v_mad_i64", "v_mad_co_i64"]);
                let issue = match is_slow && !name.contains("24") {
                    _ if is_rdna && name.contains("_f64") => 16 * vector,
                    true => 4 * vector,
                    false => vector,
                };
                (issue, if is_rdna { issue + RDNA_VECTOR_LATENCY } else { issue })
            }
            Unit::Vmem | Unit::Flat => (vector, VECTOR_MEMORY_LATENCY),
            Unit::Lds => (vector, LDS_LATENCY),
            Unit::Smem => (slot, SCALAR_MEMORY_LATENCY),
            _ if inst.opcode == Opcode::s_nop => {
                (slot * u64::from((super::immediate(inst, 0) & 15) + 1), 0)
            }
            _ => (slot, slot),
        };
        Cost { issue, latency, is_matrix }
    }
}

/// One wait counter's operations, by when each ends.
#[derive(Default)]
struct Queue {
    issued: u64,
    ends: VecDeque<u64>,
}

#[derive(Default)]
pub(crate) struct Estimate {
    pub(crate) cycles: u64,
    /// Those of `cycles` in which it issues, and which other waves therefore cannot use.
    pub(crate) issue_cycles: u64,
    matrix_pipe_free: u64,
    /// When each register's last arithmetic result is there. Empty until a result comes late.
    ready: Vec<u64>,
    /// No entry of `ready` is later.
    all_ready: u64,
    queues: [Queue; 3],
}

impl Estimate {
    /// `counters` has, after the instruction, how many operations each wait counter has seen start,
    /// and how many the program has waited for. It may be left out if they have not changed.
    #[inline]
    pub(super) fn issue(&mut self, cost: &Cost, usage: &Usage, counters: Option<[(u64, u64); 3]>) {
        let mut start = self.cycles;
        if self.all_ready > start {
            for reg in &usage.reads {
                start = self.ready[reg.range()].iter().copied().fold(start, u64::max);
            }
        }
        if cost.is_matrix {
            start = start.max(self.matrix_pipe_free);
            self.matrix_pipe_free = start + cost.latency;
        }
        if let Some(counters) = counters {
            start = self.follow_counters(start, cost, counters);
        }
        self.cycles = start + cost.issue;
        self.issue_cycles += cost.issue;
        if usage.unit == Unit::Valu {
            let end = start + cost.latency;
            self.all_ready = self.all_ready.max(end);
            // Times that have passed are all alike.
            if self.all_ready > self.cycles {
                self.ready.resize(Reg::COUNT, 0);
                usage.writes.iter().for_each(|reg| self.ready[reg.range()].fill(end));
            }
        }
    }

    /// Gives the start, after any wait.
    fn follow_counters(&mut self, mut start: u64, cost: &Cost, counters: [(u64, u64); 3]) -> u64 {
        for (queue, (issued, done)) in self.queues.iter_mut().zip(counters) {
            if std::mem::replace(&mut queue.issued, issued) < issued {
                queue.ends.push_back(start + cost.latency);
            }
            let pending = MAX_PENDING.min((issued - done) as usize);
            while queue.ends.len() > pending
                && let Some(end) = queue.ends.pop_front()
            {
                start = start.max(end);
            }
        }
        start
    }
}
