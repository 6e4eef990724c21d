//! Holds kernels to their declarations, their budgets and a baseline.

use rustc_hash::FxHashMap;

use super::{config::Config, rule::Rule};
use crate::{
    figures::{Bound, Figure, Figures},
    model::{DefectKind, Explanation, FunctionKind, FunctionReport, Generator, RegisterFile},
    print::names::{Spell, respell, some_of},
    saved::Described,
};

pub struct Violation {
    pub symbol: String,
    pub rule: Rule,
    /// Which wait, hazard or erratum it is.
    pub audited: Option<rewave_audit::Rule>,
    pub message: String,
    /// The reason for which it is waived.
    pub waiver: Option<String>,
    /// An erratum that hardware has not shown, and that the configuration does not raise.
    pub only_warns: bool,
}

pub struct Verdicts {
    pub kernels: usize,
    pub violations: Vec<Violation>,
    /// About the baseline.
    pub warnings: Vec<String>,
    /// Warnings that count only if they hold for every file and target.
    pub idle: Vec<String>,
}

/// A rule that a function breaks.
struct Breach {
    rule: Rule,
    /// What a sentence about the function says after its subject.
    predicate: String,
}

/// `explain` is asked only about kernels that break a rule, to name the callees behind it.
pub fn judge<E>(
    described: &Described,
    config: &Config,
    baseline: Option<&Described>,
    spell: Spell<'_>,
    explain: impl Fn(&str) -> Result<Option<Explanation>, E>,
) -> Result<Verdicts, E> {
    let before = baseline.map(figures_by_name).unwrap_or_default();
    let mut kernels = Vec::new();
    let mut violations = Vec::new();
    for function in described.report.functions() {
        violations.extend(defects(described, function));
        if function.kind != FunctionKind::Kernel {
            continue;
        }
        let kernel = function.name.as_str();
        kernels.push(kernel);
        let figures = Figures::comparable(function, described.launch_of(function));
        let mut breaches = overruns(config, kernel, &figures);
        if let Some(old) = before.get(kernel) {
            breaches.extend(regressions(config, old, &figures));
        }
        if breaches.is_empty() {
            continue;
        }
        let has_callees =
            !function.callees.is_empty() || function.local.is_some_and(|it| it.has_indirect_call);
        let explanation = if has_callees { explain(kernel)? } else { None };
        for Breach { rule, predicate } in breaches {
            let mut message = format!("`{kernel}` {predicate}");
            if let Some(explanation) = &explanation
                && let culprits = culprits(explanation, rule)
                && culprits.iter().any(|&culprit| culprit != explanation.report.name)
            {
                message += &format!(" (see {})", some_of(&culprits, spell));
            }
            violations.push(Violation::new(function, rule, message));
        }
    }

    for violation in &mut violations {
        violation.message = respell(&violation.message, spell);
        violation.only_warns = violation.audited.is_some_and(|rule| !config.fails(rule));
    }
    let mut idle = warnings_on_budgets(config, &kernels);
    idle.extend(waive(config, &mut violations));
    let mut warnings = Vec::new();
    if let Some(baseline) = baseline {
        let old = baseline.provenance();
        let new = described.provenance();
        if old != new {
            warnings.push(format!(
                "the baseline ({old}) is not from the same target and engine ({new})"
            ));
        }
        let added: Vec<_> = kernels.iter().filter(|&kernel| !before.contains_key(kernel)).collect();
        if !added.is_empty() {
            warnings.push(format!("the baseline lacks {}", some_of(&added, spell)));
        }
    }
    Ok(Verdicts { kernels: kernels.len(), violations, warnings, idle })
}

/// For an editor: what a kernel has too much of, unless that is waived.
pub fn broken_budgets(config: &Config, function: &FunctionReport) -> Vec<String> {
    if function.kind != FunctionKind::Kernel {
        return Vec::new();
    }
    let mut breaches = overruns(config, &function.name, &Figures::comparable(function, None));
    breaches.retain(|breach| config.waiver_for(&function.name, breach.rule, None).is_none());
    breaches.iter().map(|breach| format!("this kernel {}", breach.predicate)).collect()
}

impl Violation {
    pub fn fails(&self) -> bool {
        self.waiver.is_none() && !self.only_warns
    }

    fn new(function: &FunctionReport, rule: Rule, message: String) -> Self {
        Violation {
            symbol: function.name.clone(),
            rule,
            audited: None,
            message,
            waiver: None,
            only_warns: false,
        }
    }
}

fn figures_by_name(described: &Described) -> FxHashMap<&str, Figures> {
    let functions = described.report.functions();
    functions.map(|it| (&*it.name, Figures::comparable(it, described.launch_of(it)))).collect()
}

/// What is wrong whatever the configuration.
fn defects(described: &Described, function: &FunctionReport) -> Vec<Violation> {
    let mut found = Vec::new();
    for defect in &function.defects {
        let rule = match defect.kind {
            DefectKind::DeclaredRegisters => Rule::DeclaredRegisters,
            DefectKind::DeclaredStack => Rule::DeclaredStack,
            DefectKind::Launch => Rule::Launch,
            DefectKind::Wait => Rule::Wait,
            DefectKind::Hazard => Rule::Hazard,
            DefectKind::Erratum => Rule::Erratum,
        };
        let violation = Violation::new(function, rule, defect.message.clone());
        found.push(Violation { audited: defect.audited_rule(), ..violation });
    }
    // Where rewave had it compiled, this is an error of the input.
    let is_given = matches!(described.report.generator(), Generator::Binary | Generator::Assembly);
    if function.local.is_none() && is_given {
        let name = &function.name;
        let message = format!("`{name}` cannot be decoded, and so cannot be checked");
        found.push(Violation::new(function, Rule::Undecodable, message));
    }
    // A kernel that no launch can start is not also told that Triton's cannot.
    if let Some(launch) = described.launch_of(function)
        && let Some(obstacle) = &launch.obstacle
        && found.iter().all(|violation| violation.rule != Rule::Launch)
    {
        let message = format!("`{}` cannot launch: {obstacle}", function.name);
        found.push(Violation::new(function, Rule::Launch, message));
    }
    found
}

fn overruns(config: &Config, kernel: &str, figures: &Figures) -> Vec<Breach> {
    let budgets = config.budgets.iter().filter(|budget| budget.name.matches(kernel));
    let mut breaches = Vec::new();
    for (rule, limit) in budgets.flat_map(|budget| budget.limits()) {
        let figure = rule.figure(figures);
        // A figure that is not known is not known to be within its budget either.
        if figure.is_none_or(|figure| rule.is_worse(figure, Figure::exact(limit))) {
            let side = if rule == Rule::Occupancy { "least" } else { "most" };
            let predicate = format!("{}; its budget is at {side} {limit}", has(rule, figure));
            breaches.push(Breach { rule, predicate });
        }
    }
    breaches
}

fn regressions(config: &Config, before: &Figures, after: &Figures) -> Vec<Breach> {
    let mut breaches = Vec::new();
    for &rule in &config.baseline.rules {
        // Nothing is worse than a figure that was not known, but losing track of one is.
        let Some(old) = rule.figure(before) else { continue };
        let new = rule.figure(after);
        if new.is_none_or(|new| rule.is_worse(new, old)) {
            let predicate = format!("{}; the baseline has {old}", has(rule, new));
            breaches.push(Breach { rule, predicate });
        }
    }
    breaches
}

fn has(rule: Rule, figure: Option<Figure>) -> String {
    let unit = match rule {
        Rule::Vgprs => "VGPRs",
        Rule::Agprs => "AGPRs",
        Rule::Sgprs => "SGPRs",
        Rule::Scratch => "bytes of scratch",
        Rule::Lds => "bytes of LDS",
        Rule::Spills => "spilled registers",
        _ => "waves per SIMD",
    };
    let Some(Figure { value, bound }) = figure else {
        return format!("has an unknown number of {unit}");
    };
    match bound {
        Bound::Exact => format!("has {value} {unit}"),
        Bound::AtMost => format!("has at most {value} {unit}"),
        Bound::AtLeast => format!("has at least {value} {unit}"),
        Bound::Open => format!("has at least {value} {unit}, with no bound"),
        Bound::About => format!("has about {value} {unit}"),
    }
}

/// The functions that are behind a figure, which may include the kernel itself.
fn culprits(explanation: &Explanation, rule: Rule) -> Vec<&str> {
    let setter = |file| {
        let maximum = explanation.maxima.iter().find(|maximum| maximum.file == file)?;
        maximum.path.last().map(String::as_str)
    };
    match rule {
        Rule::Vgprs => Vec::from_iter(setter(RegisterFile::Vgpr)),
        Rule::Agprs => Vec::from_iter(setter(RegisterFile::Agpr)),
        Rule::Sgprs => Vec::from_iter(setter(RegisterFile::Sgpr)),
        Rule::Scratch => explanation.frames.iter().map(|frame| &*frame.function).collect(),
        Rule::Spills => explanation.spills.iter().map(|spills| &*spills.function).collect(),
        _ => Vec::new(),
    }
}

/// Gives each violation its waiver, and returns a warning for each waiver that is left over.
fn waive(config: &Config, violations: &mut [Violation]) -> Vec<String> {
    let mut is_used = vec![false; config.waivers.len()];
    for violation in violations {
        if let Some(index) = config.waiver_for(&violation.symbol, violation.rule, violation.audited)
        {
            is_used[index] = true;
            violation.waiver = Some(config.waivers[index].reason.clone());
        }
    }
    let idle = config.waivers.iter().zip(is_used).filter(|(_, is_used)| !is_used);
    idle.map(|(waiver, _)| format!("the waiver for `{}` is not needed", waiver.name)).collect()
}

fn warnings_on_budgets(config: &Config, kernels: &[&str]) -> Vec<String> {
    let mut warnings = Vec::new();
    if kernels.is_empty() {
        warnings.push("the input defines no kernel".to_owned());
    }
    for budget in &config.budgets {
        if !kernels.iter().any(|kernel| budget.name.matches(kernel)) {
            warnings.push(format!("the budget for `{}` matches no kernel", budget.name));
        }
    }
    warnings
}
