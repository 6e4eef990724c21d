//! The audit's findings, put into words and given their places.

use rewave_audit::{Finding, Rule};

use super::{lookups::Source, profile::Profile};
use crate::model::{Defect, DefectKind, Site};

/// A defect for each finding.
pub fn each_finding<P: Source>(
    program: &P,
    function: P::Function,
    findings: &[Finding],
) -> Vec<Defect> {
    let Some(profile) = profile_for(program, function, findings) else { return Vec::new() };
    let describe = |finding: &Finding| {
        let mut defect = placed(&profile, finding);
        let after = defect.after.iter().map(|site| format!(" It comes after {site}."));
        let rule = finding.rule;
        let text = format!("{}{} {}", rule.problem(), String::from_iter(after), finding.cure);
        defect.message = format!("{} [{}]", text.trim_end_matches('.'), rule.name());
        defect
    };
    findings.iter().map(describe).collect()
}

/// A defect for each rule that a function breaks, which tells of the first place where it does.
pub fn findings_by_rule<P: Source>(
    program: &P,
    function: P::Function,
    findings: &[Finding],
) -> Vec<Defect> {
    let Some(profile) = profile_for(program, function, findings) else { return Vec::new() };
    let mut groups: Vec<(&Finding, Vec<u32>)> = Vec::new();
    for finding in findings {
        match groups.iter_mut().find(|(first, _)| first.rule == finding.rule) {
            Some((_, repeats)) => repeats.push(profile.flow.steps[finding.instruction].offset),
            None => groups.push((finding, Vec::new())),
        }
    }
    let describe = |(first, repeats)| {
        let mut defect = Defect { repeats, ..placed(&profile, first) };
        defect.message = summary(program.name(function), first, &defect);
        defect
    };
    groups.into_iter().map(describe).collect()
}

/// Places move with every edit, so a function with no findings must not ask for them.
fn profile_for<'a, P: Source>(
    program: &'a P,
    function: P::Function,
    findings: &[Finding],
) -> Option<Profile<'a>> {
    findings.first()?;
    Profile::new(program, function)
}

/// With no message yet.
fn placed(profile: &Profile<'_>, finding: &Finding) -> Defect {
    let kind = match finding.rule {
        Rule::Wait(_) => DefectKind::Wait,
        Rule::Hazard(_) => DefectKind::Hazard,
        Rule::Erratum(_) => DefectKind::Erratum,
    };
    let site = |index: usize| {
        let step = &profile.flow.steps[index];
        let text = step.inst.display(profile.target).to_string();
        Box::new(Site { offset: step.offset, text, place: profile.place(index) })
    };
    Defect {
        rule: Some(finding.rule.name().into()),
        cure: Some(finding.cure.to_string()),
        instruction: Some(site(finding.instruction)),
        after: finding.after.map(site),
        ..Defect::new(kind, String::new())
    }
}

fn summary(function: &str, first: &Finding, defect: &Defect) -> String {
    let how_often = match defect.repeats.len() {
        0 => String::new(),
        repeats => format!(" in {} places", repeats + 1),
    };
    let sites = defect.after.iter().chain(&defect.instruction).map(ToString::to_string);
    format!(
        "`{function}` breaks `{}`{how_often}. {} See {}. {}",
        first.rule.name(),
        first.rule.problem(),
        Vec::from_iter(sites).join(", and then "),
        first.cure.trim_end_matches('.'),
    )
}
