//! Which part of the hardware runs an instruction, and about how many cycles that takes. The cycles
//! change only the speed.

use rewave_isa::{Flags, Format, Target, target::Family};

use super::{effects::is_copy, stalls};
use crate::mir::{Inst, Kind};

pub(super) const VECTOR_MEMORY_LATENCY: u32 = 400;
const SCALAR_MEMORY_LATENCY: u32 = 100;
const LDS_LATENCY: u32 = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Unit {
    /// Allocation mostly turns it into no instruction at all.
    Copy,
    Scalar,
    Vector,
    Transcendental,
    Matrix,
    ScalarMemory,
    MemoryRead,
    MemoryWrite,
    LdsRead,
    LdsWrite,
    Other,
}

#[derive(Clone, Copy)]
pub(super) struct Cycles {
    /// Until the next instruction can start.
    pub(super) issue: u32,
    /// Until the results can be read. A product holds the matrix pipe for as long.
    pub(super) latency: u32,
}

impl Unit {
    pub(super) const COUNT: usize = Unit::Other as usize + 1;

    pub(super) fn of(inst: &Inst) -> Unit {
        let opcode = match inst.kind {
            Kind::Machine(opcode) | Kind::Buffer(opcode, _) | Kind::Accumulate(opcode, _) => opcode,
            Kind::MoveDpp(_) => return Unit::Vector,
            Kind::Address(_) | Kind::Linked(_) => return Unit::Scalar,
            _ if is_copy(inst) => return Unit::Copy,
            _ => return Unit::Other,
        };
        let has_result = inst.definition_count > 0;
        match opcode.format() {
            _ if opcode.is(Flags::MFMA | Flags::WMMA) => Unit::Matrix,
            _ if opcode.is(Flags::TRANS) => Unit::Transcendental,
            Format::Smem => Unit::ScalarMemory,
            Format::Sopp => Unit::Other,
            Format::Ds if has_result => Unit::LdsRead,
            Format::Ds => Unit::LdsWrite,
            format if format.is_valu() => Unit::Vector,
            format if format.is_salu() => Unit::Scalar,
            _ if inst.operands.is_empty() => Unit::Other,
            _ if has_result => Unit::MemoryRead,
            _ => Unit::MemoryWrite,
        }
    }

    /// For each unit, the bits of a [`Directive`](crate::lir::Directive)'s mask of which any names it.
    pub(super) const MASK_BITS: [u16; Unit::COUNT] = {
        let mut bits = [0; Unit::COUNT];
        bits[Unit::Copy as usize] = u16::MAX;
        bits[Unit::Vector as usize] = 0x1 | 0x2;
        bits[Unit::Scalar as usize] = 0x1 | 0x4;
        bits[Unit::Matrix as usize] = 0x1 | 0x8;
        bits[Unit::MemoryRead as usize] = 0x10 | 0x20;
        bits[Unit::MemoryWrite as usize] = 0x10 | 0x40;
        bits[Unit::LdsRead as usize] = 0x80 | 0x100;
        bits[Unit::LdsWrite as usize] = 0x80 | 0x200;
        bits[Unit::Transcendental as usize] = 0x1 | 0x400;
        bits
    };

    pub(super) fn is_arithmetic(self) -> bool {
        matches!(self, Unit::Copy | Unit::Scalar | Unit::Vector | Unit::Transcendental)
    }

    pub(super) fn cycles(self, target: Target, inst: &Inst) -> Cycles {
        let slot = slot(target);
        let issue = match self {
            Unit::Copy => 0,
            Unit::Transcendental => 4 * slot,
            _ => slot,
        };
        let latency = match self {
            Unit::Matrix if matches!(target.family(), Family::Gfx9) => {
                (2 * u32::from(inst.operands[0].dwords())).max(16)
            }
            Unit::Matrix => 32,
            Unit::ScalarMemory => SCALAR_MEMORY_LATENCY,
            Unit::MemoryRead | Unit::MemoryWrite => VECTOR_MEMORY_LATENCY,
            Unit::LdsRead | Unit::LdsWrite => LDS_LATENCY,
            _ => issue + slot * stalls::after(target, inst),
        };
        Cycles { issue, latency }
    }

    /// The cycles that a hazard adds between an instruction of this unit and a reader of its result.
    pub(super) fn hazard_before(self, reader: Unit, target: Target) -> u32 {
        let wait_states = match (self, reader) {
            _ if !matches!(target.family(), Family::Gfx9) => 0,
            (Unit::Matrix, Unit::Matrix) => 0,
            (Unit::Matrix, _) => 5,
            (Unit::Vector | Unit::Copy, Unit::Matrix) => 2,
            _ => 0,
        };
        wait_states * slot(target)
    }
}

/// The cycles between two instructions of one wave.
fn slot(target: Target) -> u32 {
    match target.family() {
        Family::Gfx9 => 4,
        Family::Gfx10 | Family::Gfx11 | Family::Gfx12 => 1,
    }
}
