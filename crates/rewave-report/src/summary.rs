//! Many reports, summed up by target.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::{
    figures::Figures,
    model::{Defect, FunctionKind, FunctionReport},
    saved::{Described, Schema},
};

/// Serialised, it is the JSON of `rewave report --summary`.
#[derive(Serialize)]
pub struct Summary {
    schema: Schema,
    pub targets: Vec<Sums>,
}

#[derive(Default, Serialize)]
pub struct Sums {
    pub target: String,
    pub files: usize,
    pub kernels: usize,
    /// This and the next count kernels.
    pub with_spills: usize,
    pub with_scratch: usize,
    /// This and the next count kernels and functions.
    pub unsafe_functions: usize,
    pub without_figures: usize,
    pub most_vgprs: Option<u32>,
    pub least_occupancy: Option<u32>,
    pub code_bytes: u64,
}

impl Summary {
    pub fn of(all: &[Described]) -> Summary {
        let sums = |(target, reports): (String, Vec<&Described>)| {
            let mut sums = Sums { target, files: reports.len(), ..Sums::default() };
            for described in reports {
                described.report.functions().for_each(|function| sums.add(described, function));
            }
            sums
        };
        let targets = by_target(all, Described::target).into_iter().map(sums).collect();
        Summary { schema: Schema, targets }
    }
}

impl Sums {
    fn add(&mut self, described: &Described, function: &FunctionReport) {
        self.unsafe_functions += usize::from(function.defects.iter().any(Defect::is_grave));
        self.without_figures += usize::from(function.local.is_none());
        self.code_bytes += u64::from(function.code_bytes.unwrap_or(0));
        if function.kind != FunctionKind::Kernel {
            return;
        }
        let figures = Figures::of(function, described.launch_of(function));
        self.kernels += 1;
        self.with_spills += usize::from(figures.spills().is_some_and(|it| it.value > 0));
        self.with_scratch += usize::from(figures.scratch.is_some_and(|it| it.value > 0));
        self.most_vgprs = self.most_vgprs.max(figures.vgprs.map(|it| it.value));
        let waves = figures.waves.map(|it| it.value);
        self.least_occupancy = self.least_occupancy.into_iter().chain(waves).min();
    }
}

/// The items of each target id, in the order of [`target_order`].
pub fn by_target<T>(items: &[T], id: impl Fn(&T) -> String) -> Vec<(String, Vec<&T>)> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for item in items {
        groups.entry(target_order(id(item))).or_default().push(item);
    }
    groups.into_iter().map(|((_, id), items)| (id, items)).collect()
}

/// A key that puts gfx942 before gfx1030, and the generic targets last.
pub fn target_order(id: String) -> (usize, String) {
    (id.find(':').unwrap_or(id.len()), id)
}
