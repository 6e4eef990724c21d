//! The hazards of matrix operations, which grow with their number of passes.

use super::Uses;
use crate::target::MatrixCore;
use crate::{Erratum, Inst, Opcode, Target};

/// Which matrix operation an instruction is. Each pair of widths of `f8f6f4` counts as its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Product {
    pub(super) opcode: Opcode,
    factor_dwords: [u8; 2],
}

impl Product {
    pub(super) fn of(inst: &Inst) -> Product {
        let dwords = |index: usize| inst.operands[index].reg().map_or(0, |reg| reg.dwords);
        Product { opcode: inst.opcode, factor_dwords: [dwords(1), dwords(2)] }
    }

    /// Before `user` may use registers that overlap the result, or are exactly its tuple.
    pub(super) fn wait_states(
        self,
        target: Target,
        user: &Inst,
        is_same_tuple: bool,
        uses: Uses,
    ) -> u8 {
        let own = timing(target, self.opcode);
        let overlapping = || {
            if timing(target, user.opcode).is_xdl { own.overlap.0 } else { own.overlap.1 }
        };
        let breaks_chain =
            || target.has_erratum(Erratum::MixedMfmaChain) && Product::of(user) != self;
        let accumulate = match uses.contains(Uses::MATRIX_ACCUMULATOR) {
            false => 0,
            true if !is_same_tuple => overlapping(),
            true if breaks_chain() => own.same_accumulator.max(overlapping()),
            true => own.same_accumulator,
        };
        let when =
            |wanted: Uses, wait_states: u8| if uses.intersects(wanted) { wait_states } else { 0 };
        accumulate
            .max(when(Uses::PLAIN_READ, own.read))
            .max(when(Uses::MATRIX_FACTOR, own.factor_read.unwrap_or(own.read)))
            .max(when(Uses::MEMORY_READ, own.memory_read))
            .max(when(Uses::PLAIN_WRITE | Uses::LOAD_WRITE, own.write))
    }
}

/// The wait states after a matrix operation, before each use of its result.
#[derive(Clone, Copy)]
pub(super) struct Timing {
    /// Whether it runs on the XDL unit, and not on the f32 or f64 multipliers.
    is_xdl: bool,
    read: u8,
    /// Before another matrix operation multiplies it, if that differs from any other read.
    factor_read: Option<u8>,
    memory_read: u8,
    write: u8,
    /// Before its own accumulator is overwritten.
    accumulator_write: u8,
    /// Before another matrix operation accumulates into exactly the result.
    same_accumulator: u8,
    /// Before one, on the XDL unit or not, accumulates into registers that only overlap it.
    overlap: (u8, u8),
}

const fn xdl(passes: u8) -> Timing {
    Timing {
        is_xdl: true,
        read: passes + 3,
        factor_read: None,
        memory_read: passes + 3,
        write: passes + 3,
        accumulator_write: passes - 1,
        same_accumulator: if passes == 2 { 2 } else { 0 },
        overlap: (passes + 1, passes + 1),
    }
}

const fn single(passes: u8) -> Timing {
    let wait = passes + 2;
    Timing {
        is_xdl: false,
        read: wait,
        memory_read: wait,
        write: wait,
        accumulator_write: 0,
        overlap: (0, passes),
        ..xdl(passes)
    }
}

const fn double(read: u8, memory_read: u8, same_accumulator: u8, overlap: u8) -> Timing {
    Timing {
        is_xdl: false,
        read,
        factor_read: None,
        memory_read,
        write: read,
        accumulator_write: 0,
        same_accumulator,
        overlap: (0, overlap),
    }
}

pub(super) fn timing(target: Target, opcode: Opcode) -> Timing {
    match target.limits().matrix_core {
        Some(MatrixCore::Cdna1) => gfx908(opcode),
        Some(MatrixCore::Cdna2) => gfx90a(opcode),
        // Without a matrix core the encoder refuses the instruction, whatever its padding.
        Some(MatrixCore::Cdna3) | None => gfx942(opcode),
        Some(MatrixCore::Cdna4) => gfx950(opcode),
    }
}

/// Until gfx942 they follow from the size of a block alone.
fn passes_by_shape(opcode: Opcode) -> u8 {
    match opcode.name() {
        name if name.contains("_4x4x") => 2,
        name if name.contains("_16x16x") => 8,
        _ => 16,
    }
}

/// Only `v_accvgpr_*` and other matrix operations reach a result.
fn gfx908(opcode: Opcode) -> Timing {
    let passes = passes_by_shape(opcode);
    Timing {
        is_xdl: true,
        read: passes + 2,
        factor_read: Some(4),
        memory_read: 0,
        write: passes - 1,
        accumulator_write: passes.saturating_sub(3),
        same_accumulator: 0,
        overlap: (2, 2),
    }
}

/// All but the f64 operations run on one unit.
fn gfx90a(opcode: Opcode) -> Timing {
    if opcode.name().contains("f64") {
        return gfx942(opcode);
    }
    let passes = passes_by_shape(opcode);
    Timing { same_accumulator: 0, overlap: (passes, passes + 1), ..xdl(passes) }
}

fn gfx950(opcode: Opcode) -> Timing {
    let older = gfx942(opcode);
    match older.read {
        _ if opcode == Opcode::v_mfma_f64_16x16x4_f64 => {
            Timing { read: 19, overlap: (0, 17), ..older }
        }
        _ if !older.is_xdl => older,
        5 => Timing { overlap: (4, 3), ..older },
        read => Timing {
            read: read + 1,
            memory_read: read + 1,
            write: read + 1,
            overlap: (older.overlap.0 + 1, older.overlap.1 + 1),
            ..older
        },
    }
}

fn gfx942(opcode: Opcode) -> Timing {
    use Opcode::*;
    match opcode {
        v_mfma_f32_4x4x1_16b_f32 => single(2),
        v_mfma_f32_16x16x1_4b_f32 | v_mfma_f32_16x16x4_f32 => single(8),
        v_mfma_f32_32x32x1_2b_f32 | v_mfma_f32_32x32x2_f32 => single(16),
        v_mfma_f64_4x4x4_4b_f64 => double(6, 9, 4, 4),
        v_mfma_f64_16x16x4_f64 => double(11, 18, 0, 9),
        v_mfma_f32_4x4x4_16b_f16 | v_mfma_f32_4x4x4_16b_bf16 | v_mfma_i32_4x4x4_16b_i8 => xdl(2),
        // As for 8-bit factors. Narrower ones take half the passes.
        _ if opcode.has_formats() => {
            xdl(if opcode.info().operands[0].dwords == 4 { 8 } else { 16 })
        }
        _ => xdl((opcode.info().operands[0].dwords / 2).max(4)),
    }
}

impl Timing {
    pub(super) fn after_accumulator(self, uses: Uses) -> u8 {
        if uses.intersects(Uses::PLAIN_WRITE | Uses::LOAD_WRITE) {
            self.accumulator_write
        } else {
            0
        }
    }

    pub(super) fn longest(self) -> u8 {
        self.read.max(self.memory_read)
    }
}
