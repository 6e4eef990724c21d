//! Holds kernels to their declarations, their budgets and a baseline.

use std::collections::HashMap;

use anyhow::Result;
use rewave_db::{DefectKind, FunctionReport, Generator, Snapshot, WhatIf};
use rewave_ide::Bound;

use super::config::Config;
use crate::{
    figures::{Described, Figure, Figures, Function, Rule},
    text::{readable, some_of},
};

pub(crate) struct Violation {
    pub(crate) symbol: String,
    pub(crate) rule: Rule,
    pub(crate) message: String,
    /// The reason for which it is waived.
    pub(crate) waiver: Option<String>,
}

#[derive(Default)]
pub(crate) struct Verdicts {
    pub(crate) kernels: usize,
    pub(crate) violations: Vec<Violation>,
    /// About the configuration and the baseline.
    pub(crate) warnings: Vec<String>,
    /// Warnings that count only if they hold on every target.
    pub(crate) idle_waivers: Vec<String>,
}

pub(crate) fn judge(
    snapshot: &Snapshot,
    described: &Described,
    config: &Config,
    baseline: Option<&Figures>,
) -> Result<Verdicts> {
    let report = &described.report;
    let (figures, mut verdicts) = (Figures::of(described)?, Verdicts::default());
    let before = baseline.iter().flat_map(|baseline| &baseline.functions);
    let before: HashMap<_, _> = before.map(|function| (&function.name, function)).collect();
    let mut is_used = vec![false; config.waivers.len()];
    for (function, report_of) in figures.functions.iter().zip(report.functions()) {
        let mut found = defects(report_of, report.generator());
        if let Some(obstacle) = described.launch_of(report_of).and_then(|it| it.obstacle.as_ref())
            && found.iter().all(|it| it.0 != Rule::Launch)
        {
            found.push((
                Rule::Launch,
                format!("`{}` cannot launch: {obstacle}", readable(&function.name)),
            ));
        }
        if function.is_kernel() {
            verdicts.kernels += 1;
            let old = before.get(&function.name).into_iter();
            let regressions = old.flat_map(|old| regressions(config, old, function));
            for (rule, message) in overruns(config, function).into_iter().chain(regressions) {
                let culprit = culprit(snapshot, &function.name, rule)?.unwrap_or_default();
                found.push((rule, format!("`{}` {message}{culprit}", readable(&function.name))));
            }
        }
        for (rule, message) in found {
            let waives = |it: &&super::config::Waiver| {
                it.rules.contains(&rule) && it.name.matches(&function.name)
            };
            let waiver = config.waivers.iter().zip(&mut is_used).find(|(it, _)| waives(it));
            let waiver = waiver.map(|(waiver, is_used)| {
                *is_used = true;
                waiver.reason.clone()
            });
            verdicts.violations.push(Violation {
                symbol: function.name.clone(),
                rule,
                message,
                waiver,
            });
        }
    }

    verdicts.warnings.extend((verdicts.kernels == 0).then(|| "the input defines no kernel".into()));
    let kernels = || figures.functions.iter().filter(|function| function.is_kernel());
    for budget in
        config.budgets.iter().filter(|it| !kernels().any(|kernel| it.name.matches(&kernel.name)))
    {
        verdicts
            .warnings
            .push(format!("the budget for `{}` matches no kernel", budget.name.written));
    }
    for (waiver, _) in config.waivers.iter().zip(is_used).filter(|(_, is_used)| !is_used) {
        verdicts
            .idle_waivers
            .push(format!("the waiver for `{}` is not needed", waiver.name.written));
    }
    if let Some(baseline) = baseline {
        if baseline.origin() != figures.origin() {
            let (old, new) = (baseline.origin(), figures.origin());
            verdicts.warnings.push(format!(
                "the baseline ({old}) is not from the same target and engine ({new})"
            ));
        }
        let new: Vec<_> =
            kernels().map(|it| &it.name).filter(|name| !before.contains_key(name)).collect();
        verdicts
            .warnings
            .extend((!new.is_empty()).then(|| format!("the baseline lacks {}", some_of(&new))));
    }
    Ok(verdicts)
}

/// For an editor: what a kernel has too much of, unless that is waived.
pub(crate) fn broken_budgets(config: &Config, report: &FunctionReport) -> Vec<String> {
    let is_waived = |rule: &Rule| {
        config.waivers.iter().any(|it| it.rules.contains(rule) && it.name.matches(&report.name))
    };
    let read = || serde_json::from_value(serde_json::to_value(report).ok()?).ok();
    let kernel = (!config.budgets.is_empty()).then(read).flatten().filter(Function::is_kernel);
    let found = kernel.iter().flat_map(|kernel| overruns(config, kernel));
    found.filter(|it| !is_waived(&it.0)).map(|it| format!("this kernel {}", it.1)).collect()
}

fn defects(function: &FunctionReport, generator: Generator) -> Vec<(Rule, String)> {
    let rule = |kind| match kind {
        DefectKind::DeclaredRegisters => Rule::DeclaredRegisters,
        DefectKind::DeclaredStack => Rule::DeclaredStack,
        _ => Rule::Launch,
    };
    let mut found: Vec<_> =
        function.defects.iter().map(|it| (rule(it.kind), it.message.clone())).collect();
    // In text this is an error of the input.
    if function.local.is_none() && generator == Generator::Binary {
        let name = readable(&function.name);
        found.push((
            Rule::Undecodable,
            format!("`{name}` cannot be decoded, and so cannot be checked"),
        ));
    }
    found
}

fn has(rule: Rule, figure: Figure) -> String {
    let unit = match rule {
        Rule::Vgprs => "VGPRs",
        Rule::Agprs => "AGPRs",
        Rule::Sgprs => "SGPRs",
        Rule::Scratch => "bytes of scratch",
        Rule::Lds => "bytes of LDS",
        Rule::Spills => "spilled registers",
        _ => "waves per SIMD",
    };
    match figure {
        Figure::Known(value, Bound::Exact) => format!("has {value} {unit}"),
        Figure::Known(value, Bound::AtMost) => format!("has at most {value} {unit}"),
        Figure::Known(value, Bound::AtLeast) => format!("has at least {value} {unit}"),
        Figure::Known(value, Bound::Open) => format!("has at least {value} {unit}, with no bound"),
        Figure::Known(value, Bound::About) => format!("has about {value} {unit}"),
        Figure::Unknown => format!("has an unknown number of {unit}"),
    }
}

/// A figure that is not known is not known to be within its budget either.
fn overruns(config: &Config, kernel: &Function) -> Vec<(Rule, String)> {
    let budgets = config.budgets.iter().filter(|budget| budget.name.matches(&kernel.name));
    let overrun = |(rule, limit): (Rule, u32)| {
        let (figure, bound) =
            (kernel.figure(rule), if rule == Rule::Occupancy { "least" } else { "most" });
        (figure == Figure::Unknown || rule.is_worse(figure, Figure::Known(limit, Bound::Exact)))
            .then(|| (rule, format!("{}; its budget is at {bound} {limit}", has(rule, figure))))
    };
    budgets.flat_map(|budget| budget.limits()).filter_map(overrun).collect()
}

fn regressions(config: &Config, old: &Function, new: &Function) -> Vec<(Rule, String)> {
    let regression = |&rule: &Rule| {
        let (old, new) = (old.figure(rule), new.figure(rule));
        (rule.is_worse(new, old) || new == Figure::Unknown && old != new)
            .then(|| (rule, format!("{}; the baseline has {old}", has(rule, new))))
    };
    config.baseline.rules.iter().filter_map(regression).collect()
}

/// The callees that are behind a figure, if any are.
fn culprit(snapshot: &Snapshot, kernel: &str, rule: Rule) -> Result<Option<String>> {
    let Some(why) = snapshot.why(kernel, WhatIf::default())? else { return Ok(None) };
    let sets = |file| why.maxima.iter().find(|it| it.file == file).and_then(|it| it.path.last());
    let names: Vec<&String> = match rule {
        Rule::Vgprs => sets(rewave_db::RegisterFile::Vgpr).into_iter().collect(),
        Rule::Agprs => sets(rewave_db::RegisterFile::Agpr).into_iter().collect(),
        Rule::Sgprs => sets(rewave_db::RegisterFile::Sgpr).into_iter().collect(),
        Rule::Scratch => why.frames.iter().map(|frame| &frame.function).collect(),
        Rule::Spills => why.spills.iter().map(|spills| &spills.function).collect(),
        _ => Vec::new(),
    };
    Ok(names.iter().any(|name| *name != kernel).then(|| format!(" (see {})", some_of(&names))))
}
