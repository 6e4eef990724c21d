//! The rule that joins usage over calls, one component of the call graph at a time.

use rewave_isa::Target;
use smol_str::SmolStr;

use crate::{LocalUsage, NameSet, Resources};

/// What a component of the call graph uses, with all that it can reach.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reach {
    pub resources: Resources,
    /// The deepest stack, counting only the largest frame of each cycle. Unlike
    /// `private_seg_size` it is never capped, so it tells whether the stack can fit at all.
    pub least_stack: u32,
    pub unknown_callees: NameSet,
    pub lds_variables: NameSet,
    /// It stands for unknown code whose registers no caller has allowed for yet.
    takes_callers_budget: bool,
}

impl Reach {
    /// A function whose code is not in the input.
    pub fn unknown(name: SmolStr) -> Reach {
        let resources = Resources {
            uses_vcc: true,
            uses_flat_scratch: true,
            has_dyn_sized_stack: true,
            ..Resources::default()
        };
        let unknown_callees = [name].into_iter().collect();
        Reach { resources, unknown_callees, takes_callers_budget: true, ..Reach::default() }
    }
}

/// Joins a component's functions with the components that they call. With no members, the result
/// stands for a call to any one of `exits`.
pub fn join(target: Target, members: &[&LocalUsage], is_cycle: bool, exits: &[&Reach]) -> Reach {
    let own = members.iter().map(|member| &member.resources);
    let mut all = Resources { has_recursion: is_cycle, ..Resources::default() };
    for each in own.clone().chain(exits.iter().map(|exit| &exit.resources)) {
        raise(&mut all, each.num_vgpr, each.num_agpr, each.numbered_sgpr);
        all.uses_vcc |= each.uses_vcc;
        all.uses_flat_scratch |= each.uses_flat_scratch;
        // A pointer may come from outside the module.
        all.has_dyn_sized_stack |= each.has_dyn_sized_stack || each.has_indirect_call;
        all.has_recursion |= each.has_recursion;
        all.has_indirect_call |= each.has_indirect_call;
    }
    let calls_unknown = exits.iter().any(|exit| exit.takes_callers_budget);
    for LocalUsage { budget, .. } in members.iter().filter(|_| calls_unknown) {
        raise(&mut all, budget.vgprs, budget.agprs, budget.sgprs);
    }

    let frames = own.map(|each| each.private_seg_size);
    let deepest = |of: fn(&Reach) -> u32| exits.iter().map(|exit| of(exit)).max().unwrap_or(0);
    all.private_seg_size =
        frames.clone().fold(deepest(|exit| exit.resources.private_seg_size), u32::saturating_add);
    if all.has_recursion {
        all.private_seg_size = all.private_seg_size.min(target.limits().max_frame_bytes);
    }
    let own_lds = members.iter().map(|member| &member.lds_variables);
    Reach {
        resources: all,
        least_stack: frames.max().unwrap_or(0).saturating_add(deepest(|exit| exit.least_stack)),
        unknown_callees: NameSet::union(exits.iter().map(|exit| &exit.unknown_callees)),
        lds_variables: NameSet::union(own_lds.chain(exits.iter().map(|exit| &exit.lds_variables))),
        takes_callers_budget: calls_unknown && members.is_empty(),
    }
}

fn raise(resources: &mut Resources, vgprs: u32, agprs: u32, sgprs: u32) {
    resources.num_vgpr = resources.num_vgpr.max(vgprs);
    resources.num_agpr = resources.num_agpr.max(agprs);
    resources.numbered_sgpr = resources.numbered_sgpr.max(sgprs);
}

#[cfg(test)]
mod tests {
    use rewave_isa::code::RegisterCounts;

    use super::*;

    const T: Target = Target::GFX942;

    fn function(num_vgpr: u32, private_seg_size: u32, budget: u32) -> LocalUsage {
        LocalUsage {
            resources: Resources { num_vgpr, private_seg_size, ..Resources::default() },
            budget: RegisterCounts { vgprs: budget, ..RegisterCounts::default() },
            ..LocalUsage::default()
        }
    }

    #[test]
    fn a_cycle_sums_its_frames_and_adds_its_deepest_exit() {
        let exits =
            [function(50, 4000, 0), function(9, 8, 0)].map(|leaf| join(T, &[&leaf], false, &[]));
        let cycle = join(T, &[&function(3, 16, 0), &function(7, 32, 0)], true, &exits.each_ref());
        assert_eq!((cycle.resources.num_vgpr, cycle.resources.private_seg_size), (50, 4048));
        assert_eq!((cycle.resources.has_recursion, cycle.least_stack), (true, 4032));
    }

    #[test]
    fn only_recursive_stacks_are_capped() {
        let large = function(1, 100_000, 0);
        let cycle = join(T, &[&large, &large], true, &[]);
        let above = join(T, &[&function(1, 16, 0)], false, &[&cycle]);
        assert_eq!((above.resources.private_seg_size, above.least_stack), (131_056, 100_016));
        let chain = join(T, &[&large], false, &[&join(T, &[&large], false, &[])]);
        assert_eq!(chain.resources.private_seg_size, 200_000);
    }

    #[test]
    fn unknown_code_takes_the_budget_of_its_direct_caller() {
        let pointer = join(T, &[], false, &[&Reach::unknown("elsewhere".into())]);
        let caller = join(T, &[&function(4, 0, 128)], false, &[&pointer]);
        let kernel = join(T, &[&function(4, 0, 256)], false, &[&caller]);
        assert_eq!((kernel.resources.num_vgpr, kernel.resources.has_dyn_sized_stack), (128, true));
        assert_eq!(Vec::from_iter(kernel.unknown_callees.iter()), ["elsewhere"]);
    }
}
