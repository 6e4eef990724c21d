//! What divergence analysis finds about an IR value, for editors to show.

use rewave_ir::{Function, Value};
use rewave_isa::Target;

use crate::{
    FunctionInfo, ModuleFacts,
    flow::{self, Class},
    lir::Op,
    lower::lower_with_parts,
};

/// Whether a value is known to be equal in all active lanes where it is defined. `None` if the
/// function cannot be compiled, or no code computes the value.
pub fn is_uniform(
    target: Target,
    function: &Function,
    info: &FunctionInfo,
    module: &dyn ModuleFacts,
    value: Value,
) -> Option<bool> {
    let (mut low, parts) = lower_with_parts(
        target,
        function,
        info,
        module,
        &Default::default(),
        &mut Vec::new(),
        Some(value),
    )
    .ok()?;
    // The optimiser is left out, so that the value's parts stay in their blocks.
    flow::simplify(&mut low);
    let order = flow::put_in_order(&mut low);
    let divergence = flow::analyse(target, &mut low, &order);
    let is_placed = |part| {
        matches!(low.nodes[part].op, Op::Const(_))
            || low
                .blocks
                .iter()
                .any(|block| block.params.contains(&part) || block.body.contains(&part))
    };
    if parts.iter().any(|&part| divergence.class[part] == Class::Divergent) {
        return Some(false);
    }
    (!parts.is_empty() && parts.into_iter().all(is_placed)).then_some(true)
}
