//! Places the LDS variables that a kernel names itself. Those that only its callees reach follow
//! them, so the kernel's code does not depend on its callees' bodies.

use std::cmp::Reverse;

use rewave_ir::Function;
use smol_str::SmolStr;

use crate::ModuleFacts;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LdsLayout {
    /// Each variable with its offset.
    pub variables: Box<[(SmolStr, u32)]>,
    pub bytes: u32,
    /// The alignment of launch-time LDS, if the kernel names any.
    pub dynamic_align: Option<u32>,
}

pub(super) fn lay_out(function: &Function, module: &dyn ModuleFacts) -> LdsLayout {
    let mut variables: Vec<_> = function
        .globals
        .values()
        .filter_map(|name| Some((name, *module.symbol(name)?.variable().filter(|v| v.is_lds())?)))
        .collect();
    let dynamic_align =
        variables.extract_if(.., |(_, v)| v.is_dynamic_lds()).map(|(_, v)| v.align).max();
    variables.sort_by_key(|&(name, facts)| (Reverse(facts.align), Reverse(facts.size), name));
    let mut end = 0u64;
    let saturate = |bytes: u64| u32::try_from(bytes).unwrap_or(u32::MAX);
    let placed = variables.iter().map(|&(name, facts)| {
        let offset = end.next_multiple_of(facts.align.into());
        end = saturate(offset.saturating_add(facts.size)).into();
        (name.clone(), saturate(offset))
    });
    LdsLayout { variables: placed.collect(), bytes: saturate(end), dynamic_align }
}
