//! Hazards: which rules each generation has.

mod clauses;
mod depctr;
mod gfx10;
mod gfx11;
mod gfx12;
mod gfx125;
mod gfx9;
mod matrix;
mod pair;

use crate::{code::Code, finding::Finding, generation::Generation::*};

pub(crate) fn check(code: &Code<'_>, findings: &mut Vec<Finding>) {
    let tables: &[&[pair::Pair]] = match code.generation {
        Vega => &[gfx9::COMMON, gfx9::BEFORE_CDNA3],
        Cdna1 => &[gfx9::COMMON, gfx9::BEFORE_CDNA3, gfx9::CDNA1],
        Cdna2 => &[gfx9::COMMON, gfx9::BEFORE_CDNA3, gfx9::FROM_CDNA2],
        Cdna3 => &[gfx9::COMMON, gfx9::FROM_CDNA2, gfx9::FROM_CDNA3],
        Cdna4 => &[gfx9::COMMON, gfx9::FROM_CDNA2, gfx9::FROM_CDNA3, gfx9::CDNA4],
        Rdna1 => &[gfx10::COMMON, gfx10::RDNA1, &[gfx10::CMPX_TO_PERMLANE]],
        Rdna2 => &[gfx10::COMMON],
        Rdna3 | Gfx115 | Rdna4 => &[&[gfx10::CMPX_TO_PERMLANE, gfx11::WMMA_RESULT]],
        Gfx125 => &[gfx125::TRANS],
    };
    for pair in tables.iter().copied().flatten() {
        pair.check(code, findings);
    }

    // The rules that are more than a pair at a fixed distance.
    let searches: &[fn(&Code<'_>, &mut Vec<Finding>)] = match code.generation {
        Vega => &[clauses::scalar, clauses::vector],
        Cdna1 | Cdna2 => &[clauses::scalar, clauses::vector, matrix::products, matrix::overtaking],
        Cdna3 | Cdna4 => &[clauses::scalar, clauses::vector, matrix::products],
        Rdna1 => &[clauses::scalar, gfx10::lds_branch_vmem],
        Rdna3 => &[gfx11::trans_results, gfx11::partial_forwarding, gfx11::mask_writes],
        Gfx115 => &[gfx11::partial_forwarding, gfx11::mask_writes],
        Rdna4 => &[gfx12::sgpr_writes],
        Gfx125 => &[gfx125::products],
        Rdna2 => &[],
    };
    for search in searches {
        search(code, findings);
    }
}
