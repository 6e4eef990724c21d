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

pub(crate) struct Estimate {
    pub(crate) cycles: u64,
    /// Those of `cycles` in which it issues, and which other waves therefore cannot use.
    pub(crate) issue_cycles: u64,
    matrix_pipe_free: u64,
    /// When each register's last arithmetic result is there.
    ready: Box<[u64]>,
    queues: Vec<Queue>,
}

impl Default for Estimate {
    fn default() -> Estimate {
        let ready = vec![0; Reg::COUNT].into();
        Estimate { cycles: 0, issue_cycles: 0, matrix_pipe_free: 0, ready, queues: Vec::new() }
    }
}

impl Estimate {
    /// `counters` has, after the instruction, how many operations each wait counter has seen start,
    /// and how many the program has waited for.
    pub(super) fn issue(&mut self, cost: &Cost, usage: &Usage, counters: &[(u64, u64)]) {
        let sources = usage.reads.iter().flat_map(|reg| &self.ready[reg.range()]);
        let mut start = sources.fold(self.cycles, |start, &ready| start.max(ready));
        if cost.is_matrix {
            start = start.max(self.matrix_pipe_free);
            self.matrix_pipe_free = start + cost.latency;
        }
        self.queues.resize_with(counters.len(), Queue::default);
        for (queue, &(issued, done)) in self.queues.iter_mut().zip(counters) {
            if std::mem::replace(&mut queue.issued, issued) < issued {
                queue.ends.push_back(start + cost.latency);
            }
            let awaited =
                queue.ends.len().saturating_sub(MAX_PENDING.min((issued - done) as usize));
            start = queue.ends.drain(..awaited).fold(start, u64::max);
        }
        if usage.unit == Unit::Valu {
            usage.writes.iter().for_each(|reg| self.ready[reg.range()].fill(start + cost.latency));
        }
        self.cycles = start + cost.issue;
        self.issue_cycles += cost.issue;
    }
}
