//! Performance hints, joined over the calls of the IR.

use std::cmp::Reverse;

use rewave_graph::Components;
use rewave_ir::{
    Value,
    hints::{Cause, Costs, Survey},
};
use rustc_hash::FxHashMap;

use crate::{
    database::Db,
    inputs::Item,
    queries::source::{Ir, follow, function_ir, functions},
};

/// How many accesses of each cause are kept as examples.
const EXAMPLES: usize = 3;

/// A function, one of its instructions, why it counts, and its dwords.
pub(crate) type Example = (Item, Value, Cause, u64);

#[derive(Clone, Default, PartialEq, Eq)]
pub(crate) struct TotalCosts {
    pub(crate) costs: Costs,
    pub(crate) examples: Vec<Example>,
}

#[salsa::tracked]
pub(crate) fn survey<'db>(db: &'db dyn Db, ir: Ir<'db>) -> Survey {
    let mut survey = rewave_ir::hints::survey(ir.function(db));
    keep_heaviest(&mut survey.accesses, |&(_, cause, dwords)| (cause, dwords));
    survey.accesses.shrink_to_fit();
    survey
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

/// A function's costs with those of its callees. `None` if it has no IR.
#[salsa::tracked(returns(as_ref))]
pub(crate) fn total_costs(db: &dyn Db, function: Item) -> Option<TotalCosts> {
    module_costs(db).get(&function).cloned()
}

/// A call within a cycle adds nothing, so the order of definitions does not matter.
#[salsa::tracked]
fn module_costs(db: &dyn Db) -> FxHashMap<Item, TotalCosts> {
    let surveyed = |&function: &Item| Some((function, survey(db, function_ir(db, function)?)));
    let surveys: Vec<_> = functions(db).iter().filter_map(surveyed).collect();
    let numbers: FxHashMap<Item, u32> = surveys.iter().map(|it| it.0).zip(0..).collect();
    let callees = |survey: &Survey| {
        survey.calls.iter().filter_map(|it| numbers.get(&follow(db, it)).copied()).collect()
    };
    let edges: Vec<Vec<u32>> = surveys.iter().map(|(_, survey)| callees(survey)).collect();
    let components = Components::new(&edges);
    let mut totals = vec![TotalCosts::default(); surveys.len()];
    for &caller in (0..components.count()).flat_map(|component| components.members(component)) {
        let (function, survey) = surveys[caller as usize];
        let calls = &edges[caller as usize];
        let mut total = TotalCosts::own(function, survey, survey.calls.len() - calls.len());
        for &callee in calls.iter().filter(|&&it| components.of(it) != components.of(caller)) {
            total.add(&totals[callee as usize]);
        }
        totals[caller as usize] = total;
    }
    surveys.iter().map(|it| it.0).zip(totals).collect()
}

impl TotalCosts {
    /// A call that leaves the module costs as one instruction does.
    fn own(function: Item, survey: &Survey, external_calls: usize) -> Self {
        let external = Costs { total: external_calls as u64, ..Costs::default() };
        let examples =
            survey.accesses.iter().map(|&(at, cause, dwords)| (function, at, cause, dwords));
        Self { costs: survey.costs + external, examples: examples.collect() }
    }

    fn add(&mut self, callee: &Self) {
        self.costs = self.costs + callee.costs;
        for example in &callee.examples {
            if !self.examples.contains(example) {
                self.examples.push(*example);
            }
        }
        keep_heaviest(&mut self.examples, |&(_, _, cause, dwords)| (cause, dwords));
    }
}
