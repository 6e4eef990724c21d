//! Performance hints, joined over the calls of the IR.

use std::cmp::Reverse;

use rewave_graph::Components;
use rewave_ir::{
    Value,
    hints::{Cause, Costs, Survey},
};
use rustc_hash::FxHashMap;

use super::symbols::{follow, function_ir, functions};
use crate::database::{Db, Item};

/// How many accesses of each cause are kept as examples.
const EXAMPLES: usize = 3;

/// A function, one of its instructions, why it counts, and its dwords.
pub(crate) type Example = (Item, Value, Cause, u64);

#[derive(Clone, Default, PartialEq, Eq)]
pub(crate) struct Joined {
    pub(crate) costs: Costs,
    pub(crate) examples: Vec<Example>,
}

#[salsa::tracked(returns(as_ref))]
pub(crate) fn survey(db: &dyn Db, function: Item) -> Option<Survey> {
    let mut survey = rewave_ir::hints::survey(function_ir(db, function)?);
    keep_heaviest(&mut survey.accesses, |&(_, cause, dwords)| (cause, dwords));
    survey.accesses.shrink_to_fit();
    Some(survey)
}

fn keep_heaviest<T>(accesses: &mut Vec<T>, weight: impl Fn(&T) -> (Cause, u64)) {
    accesses.sort_by_key(|access| (weight(access).0 as u8, Reverse(weight(access).1)));
    let mut counts = [0; 4];
    accesses.retain(|access| {
        let (cause, dwords) = weight(access);
        counts[cause as usize] += 1;
        counts[cause as usize] <= EXAMPLES && dwords > 0
    });
}

/// A call within a cycle adds nothing, so the order of definitions does not matter.
#[salsa::tracked]
pub(crate) fn joined(db: &dyn Db) -> FxHashMap<Item, Joined> {
    let surveys: Vec<_> =
        functions(db).iter().filter_map(|&it| Some((it, survey(db, it)?))).collect();
    let numbers: FxHashMap<Item, u32> = surveys.iter().map(|it| it.0).zip(0..).collect();
    let callees = |survey: &Survey| {
        survey.calls.iter().filter_map(|it| numbers.get(&follow(db, it)).copied()).collect()
    };
    let edges: Vec<Vec<u32>> = surveys.iter().map(|(_, survey)| callees(survey)).collect();
    let (components, mut all) = (Components::new(&edges), vec![Joined::default(); surveys.len()]);
    for &caller in (0..components.count()).flat_map(|component| components.members(component)) {
        let ((function, survey), calls) = (surveys[caller as usize], &edges[caller as usize]);
        let own =
            survey.accesses.iter().map(|&(value, cause, dwords)| (function, value, cause, dwords));
        let external =
            Costs { total: (survey.calls.len() - calls.len()) as u64, ..Costs::default() };
        let mut sum = Joined { costs: survey.costs + external, examples: own.collect() };
        for &callee in calls.iter().filter(|&&it| components.of(it) != components.of(caller)) {
            let callee = &all[callee as usize];
            sum.costs = sum.costs + callee.costs;
            let new: Vec<_> =
                callee.examples.iter().filter(|it| !sum.examples.contains(it)).copied().collect();
            sum.examples.extend(new);
            keep_heaviest(&mut sum.examples, |&(_, _, cause, dwords)| (cause, dwords));
        }
        all[caller as usize] = sum;
    }
    surveys.iter().map(|it| it.0).zip(all).collect()
}
