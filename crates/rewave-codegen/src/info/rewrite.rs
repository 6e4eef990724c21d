//! Runs the passes from IR to IR. They come before the frame is laid out, as they change its allocas.

use rewave_ir::{Function, Rewritten, UnusedInputs};
use rewave_opt::{Library, PromotionBudget};

use crate::{ModuleFacts, Pass, PassSet};

const PROMOTION: PromotionBudget = PromotionBudget { bytes: 256, indexed_bytes: 64, dwords: 512 };

pub(super) fn rewrite(
    passes: PassSet,
    function: &Function,
    module: &dyn ModuleFacts,
    unused_inputs: UnusedInputs,
) -> Option<Rewritten> {
    let library = Library { symbol: &|name| module.symbol(name).copied(), unused_inputs };
    // Promotion goes first, so that a constant which passes through a variable reaches its call.
    let all = [
        (Pass::PromoteAllocas, rewave_opt::Pass::PromoteAllocas(PROMOTION)),
        (Pass::FoldLibraryCalls, rewave_opt::Pass::FoldLibraryCalls(library)),
    ];
    let chosen = all.into_iter().filter(|&(switch, _)| passes.contains(switch));
    rewave_opt::optimise(function, chosen.map(|(switch, pass)| (switch.name(), pass)))
}
