//! Audits `test_data/audit/*.s`. Each paragraph is a kernel for gfx942, unless a comment at its top
//! says `on TARGET...` or `called`. What a line breaks stands in its comment:
//!
//! | Comment | Meaning |
//! |---|---|
//! | `RULE` | The line breaks this rule. No line without a comment may break any |
//! | `needs N: RULE` | The same with N - 1 wait states before the line, and none with N |
//!
//! Where a finding says what to put before its instruction, that must cure it.

use std::collections::HashSet;

use rewave_audit::{Entry, Finding, Rule, audit};
use rewave_fixtures::Fixture;
use rewave_isa::Target;
use rewave_resources::Flow;

const FILES: [&str; 5] = ["waits", "gfx9", "matrix", "rdna", "errata"];

/// Each finding, with the index of its line.
fn findings(target: Target, entry: Entry, lines: &[String]) -> Vec<(usize, Finding)> {
    let text = lines.join("\n");
    let assembled = rewave_asm::assemble(&text, Some(target));
    assert_eq!(assembled.errors, [], "{target}:\n{text}");
    let section = assembled.image.sections.iter().find(|it| !it.rows.is_empty()).unwrap();
    let flow = Flow::new(target, &section.bytes).unwrap();
    let line_of = |finding: &Finding| {
        let offset = flow.steps[finding.instruction].offset;
        let row = section.rows.iter().rfind(|row| row.offset <= offset).unwrap();
        text[..row.text_offset as usize].matches('\n').count()
    };
    audit(target, &flow, entry).findings.into_iter().map(|it| (line_of(&it), it)).collect()
}

/// The lines with their padding, and the rules that they should break.
fn expand(paragraph: &str, is_padded: bool) -> (Vec<String>, Vec<(usize, &str)>) {
    let mut lines = Vec::new();
    let mut expected = Vec::new();
    for line in paragraph.lines().filter(|line| !line.starts_with(';')) {
        let (code, comment) = line.split_once("; ").unwrap_or((line, ""));
        match comment.strip_prefix("needs ").and_then(|rest| rest.split_once(": ")) {
            Some((states, rule)) => {
                let states = states.parse::<usize>().unwrap() - usize::from(!is_padded);
                lines.extend(vec!["s_nop 0".to_owned(); states]);
                expected.extend((!is_padded).then_some((lines.len(), rule)));
            }
            None => expected.extend((!comment.is_empty()).then_some((lines.len(), comment))),
        }
        lines.push(code.to_owned());
    }
    (lines, expected)
}

fn check_cure(target: Target, entry: Entry, lines: &[String], line: usize, finding: &Finding) {
    if !finding.cure.ends_with("` before it.") {
        return;
    }
    let cure: Vec<_> = finding.cure.split('`').skip(1).step_by(2).map(str::to_owned).collect();
    let cured = [&lines[..line], &cure, &lines[line..]].concat();
    let left = findings(target, entry, &cured);
    let remains = left.iter().any(|(at, it)| *at == line + cure.len() && it.rule == finding.rule);
    assert!(!remains, "{target}: the cure fails:\n{}", cured.join("\n"));
}

/// Gives the rules that it breaks.
fn check_paragraph(paragraph: &str) -> Vec<Rule> {
    let has = |comment: &str| paragraph.lines().any(|line| line == comment);
    let initial_sgprs = if has("; with few SGPRs") { 15 } else { 16 };
    let entry =
        if has("; called") { Entry::Call } else { Entry::Launch { vgprs: 64, initial_sgprs } };
    let targets = paragraph.lines().find_map(|line| line.strip_prefix("; on ")).unwrap_or("gfx942");
    let mut rules = Vec::new();
    for target in targets.split(' ').map(|id| id.parse().unwrap()) {
        for is_padded in [false, true] {
            let (lines, expected) = expand(paragraph, is_padded);
            let found = findings(target, entry, &lines);
            let named: Vec<_> = found.iter().map(|(line, it)| (*line, it.rule.name())).collect();
            assert_eq!(named, expected, "on {target}:\n{}", lines.join("\n"));
            for (line, finding) in &found {
                check_cure(target, entry, &lines, *line, finding);
                rules.push(finding.rule);
            }
        }
    }
    rules
}

#[test]
fn every_rule_is_found_where_it_is_broken_and_nowhere_else() {
    let mut found = HashSet::new();
    for name in FILES {
        let text = Fixture::read(format!("audit/{name}.s")).text.replace('\r', "");
        found.extend(text.split("\n\n").flat_map(check_paragraph));
    }
    let untested: Vec<_> = Rule::all().filter(|rule| !found.contains(rule)).collect();
    assert_eq!(untested, [], "these rules have no fixture");
}

#[test]
fn the_manual_has_every_rule() {
    let page = Fixture::read("../docs/audit.md").text;
    for rule in Rule::all().filter(|rule| !matches!(rule, Rule::Erratum(_))) {
        let row = format!("| `{}` | {} |", rule.name(), rule.problem());
        assert!(page.contains(&row), "docs/audit.md lacks the row that starts\n{row}");
    }
}
