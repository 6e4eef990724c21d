//! The general hazards of each processor.

use super::{Cause, Uses};
use crate::target::{Family, Features};
use crate::{Erratum, Target};

macro_rules! rules {
    ($($($uses:ident)|+ => $wait_states:literal),*) => {
        const { &[$((Uses::empty()$(.union(Uses::$uses))+, $wait_states)),*] }
    };
}

/// The uses that must wait after a cause, the longest wait first. Matrix results are in `matrix`.
#[inline]
pub(super) fn after(target: Target, cause: Cause) -> &'static [(Uses, u8)] {
    match target.family() {
        _ if cause == Cause::DelayedStoreData && !target.has_erratum(Erratum::BufferStoreData) => {
            &[]
        }
        Family::Gfx9 if target.has(Features::VALU_FORWARDING_HAZARDS) => gfx942(cause),
        Family::Gfx9 if target.has(Features::INTERCHANGEABLE_AGPRS) => gfx90a(cause),
        Family::Gfx9 => gfx908(cause),
        Family::Gfx10 if cause == Cause::FloatAtomic => rules![DENORMAL_MODE => 3],
        // Wait states cure nothing else there.
        Family::Gfx10 | Family::Gfx11 | Family::Gfx12 => &[],
    }
}

fn gfx908(cause: Cause) -> &'static [(Uses, u8)] {
    match cause {
        Cause::ValuScalarWrite => rules![
            VMEM_SCALAR | DPP_EXEC => 5,
            LANE_SELECT | DIV_FMAS_VCC | MATRIX_EXEC | AGPR_SOURCE => 4
        ],
        Cause::ValuVectorWrite | Cause::DotWrite(_) => {
            rules![DPP_READ | MATRIX_FACTOR | AGPR_SOURCE => 2]
        }
        Cause::AgprWrite => {
            rules![MATRIX_FACTOR | PLAIN_READ | PLAIN_WRITE => 3, MATRIX_ACCUMULATOR => 1]
        }
        Cause::AgprRead => rules![MEMORY_READ => 2],
        Cause::AgprMoveIssue => rules![MEMORY_ISSUE => 1],
        _ => gfx90a(cause),
    }
}

fn gfx90a(cause: Cause) -> &'static [(Uses, u8)] {
    match cause {
        Cause::ValuScalarWrite => {
            rules![VMEM_SCALAR | DPP_EXEC => 5, LANE_SELECT | DIV_FMAS_VCC | MATRIX_EXEC => 4]
        }
        Cause::ValuVectorWrite => rules![DPP_READ | MATRIX_FACTOR | MATRIX_ACCUMULATOR => 2],
        Cause::TransWrite | Cause::PartialWrite => &[],
        Cause::WideStoreData => rules![VALU_WRITE => 1],
        Cause::DoubleMatrixIssue => rules![DOUBLE_FMA => 2, MEMORY_ISSUE => 1],
        _ => gfx942(cause),
    }
}

fn gfx942(cause: Cause) -> &'static [(Uses, u8)] {
    match cause {
        Cause::ValuScalarWrite => rules![
            VMEM_SCALAR | DPP_EXEC => 5,
            LANE_SELECT | LANE_EXEC | DIV_FMAS_VCC | MATRIX_EXEC => 4,
            VALU_READ => 2
        ],
        Cause::ValuVectorWrite => {
            rules![DPP_READ | SWAP_READ | MATRIX_FACTOR | MATRIX_ACCUMULATOR => 2, LANE_READ => 1]
        }
        Cause::LoadVectorWrite => rules![DPP_READ => 2],
        Cause::TransWrite => rules![NON_TRANS_READ => 1],
        Cause::PartialWrite => rules![VALU_READ | VALU_WRITE => 1],
        Cause::WideStoreData => rules![VALU_WRITE => 2],
        Cause::DelayedStoreData => rules![VALU_WRITE => 1],
        Cause::SaluM0Write => rules![MESSAGE_M0 => 1],
        Cause::HardwareRegisterWrite => rules![HARDWARE_REGISTER => 2, RETURN_FROM_TRAP => 1],
        Cause::DotWrite(_) => rules![VALU_READ | MEMORY_READ | VALU_WRITE | LOAD_WRITE => 3],
        Cause::DoubleMatrixIssue => rules![DOUBLE_FMA => 2],
        Cause::AgprWrite | Cause::AgprRead | Cause::AgprMoveIssue | Cause::FloatAtomic => &[],
        Cause::MatrixWrite(_) | Cause::MatrixAccumulator(_) => &[],
    }
}
