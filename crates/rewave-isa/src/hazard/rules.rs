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
        Family::Gfx9 => gfx90a(cause),
        // Wait states cure nothing there.
        Family::Gfx10 | Family::Gfx11 | Family::Gfx12 => &[],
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
        Cause::DoubleMatrixIssue => rules![DOUBLE_FMA => 2, DOUBLE_MEMORY => 1],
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
        Cause::MatrixWrite(_) | Cause::MatrixAccumulator(_) => &[],
    }
}
