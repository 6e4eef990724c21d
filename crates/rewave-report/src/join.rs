//! One report from those of a file's code objects for a target.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::{
    model::{FunctionReport, Maxima, Pages, Report},
    print::names::respell,
};

/// How the functions of a joined report are named in its parts. A name that an earlier part has too
/// gets `#` and the number of its own, from 1.
#[derive(Default)]
pub struct Homes {
    /// For each function, its part and its name there.
    homes: FxHashMap<String, (usize, String)>,
    /// For each part, the names that changed.
    renamed: Vec<FxHashMap<String, String>>,
}

impl Homes {
    /// A function's part, and its name there.
    pub fn of(&self, symbol: &str) -> Option<(usize, &str)> {
        self.homes.get(symbol).map(|(part, name)| (*part, name.as_str()))
    }

    /// What the joined report calls a symbol of a part.
    pub fn joined<'a>(&'a self, part: usize, symbol: &'a str) -> &'a str {
        self.renamed[part].get(symbol).map_or(symbol, String::as_str)
    }

    fn add(&mut self, report: &Report) {
        let part = self.renamed.len();
        let mut renamed = FxHashMap::default();
        for FunctionReport { name, .. } in report.functions() {
            let mut unique = name.clone();
            let mut number = part;
            while self.homes.contains_key(&unique) {
                number += 1;
                unique = format!("{name}#{number}");
            }
            if unique != *name {
                renamed.insert(name.clone(), unique.clone());
            }
            self.homes.insert(unique, (part, name.clone()));
        }
        self.renamed.push(renamed);
    }

    fn rename(&self, part: usize, function: &Arc<FunctionReport>) -> Arc<FunctionReport> {
        let is_alone = function.callees.is_empty() && function.defects.is_empty();
        if is_alone && !self.renamed[part].contains_key(&function.name) {
            return function.clone();
        }
        let joined = |symbol: &str| self.joined(part, symbol).to_owned();
        let mut function = FunctionReport::clone(function);
        let callees = function.callees.iter_mut().chain(&mut function.unknown_callees);
        for symbol in callees.chain([&mut function.name]) {
            *symbol = joined(symbol);
        }
        for defect in &mut function.defects {
            defect.message = respell(&defect.message, &joined);
        }
        Arc::new(function)
    }
}

/// `None` if there are no parts.
pub fn join(parts: &[&Report]) -> Option<(Report, Homes)> {
    let first = parts.first()?;
    let mut homes = Homes::default();
    let mut pages = Vec::new();
    for (part, report) in parts.iter().enumerate() {
        homes.add(report);
        pages.push(report.functions.iter().map(|it| homes.rename(part, it)).collect());
    }
    let report = Report {
        target: first.target,
        generator: first.generator,
        maxima: parts.iter().map(|part| part.maxima).fold(first.maxima, larger),
        functions: Pages::new(pages.into()),
    };
    Some((report, homes))
}

fn larger(a: Option<Maxima>, b: Option<Maxima>) -> Option<Maxima> {
    let (a, b) = a.zip(b)?;
    Some(Maxima {
        num_vgpr: a.num_vgpr.max(b.num_vgpr),
        num_agpr: a.num_agpr.max(b.num_agpr),
        numbered_sgpr: a.numbered_sgpr.max(b.numbered_sgpr),
    })
}
