//! Performance hints, with the accesses that cause them.

use rewave_ir::{
    Value,
    hints::{Cause, Costs, Survey},
};

use super::lookups::Source;
use crate::model::{AccessCause, HintedAccess, Hints};

/// `survey` is of the function alone. `costs` and `examples` include its callees, and each example
/// is a function, one of its instructions, why that counts, and its dwords.
pub fn hints<P: Source>(
    program: &P,
    function: P::Function,
    survey: &Survey,
    costs: Costs,
    examples: &[(P::Function, Value, Cause, u64)],
) -> Hints {
    let is_voluminous = costs.is_memory_bound();
    let wave_limiter = program.is_kernel(function) && costs.limits_waves();
    let mut accesses = Vec::new();
    for &(within, value, cause, dwords) in examples {
        // A dense block counts only for its own function, and not for the callers.
        let is_own = within == function;
        let is_beside_dense_block = is_own && survey.has_dense_block;
        // An access is listed under the most telling cause of a hint that is given.
        let cause = match cause {
            Cause::Indirect if wave_limiter => AccessCause::Indirect,
            Cause::Strided if wave_limiter => AccessCause::Strided,
            Cause::Dense if is_own => AccessCause::Dense,
            _ if is_voluminous => AccessCause::Volume,
            Cause::Indirect if is_beside_dense_block => AccessCause::Indirect,
            Cause::Strided if is_beside_dense_block => AccessCause::Strided,
            _ => continue,
        };
        accesses.push(HintedAccess {
            function: program.name(within).to_owned(),
            cause,
            dwords: dwords as u32,
            place: program.places(within).value(value),
        });
    }
    Hints {
        memory_bound: is_voluminous || survey.has_dense_block,
        wave_limiter,
        memory_percent: costs.memory_percent() as u32,
        accesses,
    }
}
