//! Takes one wait or padding at a time out of our own code. Wherever the simulator then has a finding,
//! the audit must have one too.

use rewave_db::{Emit, Host, Options};
use rewave_fixtures::Fixture;
use rewave_sim::Simulator;

use crate::{FILE, programs};

const GUARDS: [&str; 3] = ["s_wait", "s_nop", "v_nop"];
/// Of a program's guards, no more than these are tried, at even distances.
const MOST_TRIED: usize = 12;

/// The first finding of any of a program's kernels.
fn simulate(program: &str, code_object: &[u8]) -> Option<String> {
    let simulator = Simulator::load(code_object).unwrap();
    programs::kernels(program).find_map(|(kernel, wanted)| {
        let buffer = vec![0; 4 * wanted.len()];
        crate::try_run(&simulator, kernel, [wanted.len(); 2], vec![buffer]).err()
    })
}

/// These depend on addresses, which the audit does not know.
fn is_about_addresses(finding: &str) -> bool {
    finding.contains("a scalar load of its address") || finding.contains("a load to it is pending")
}

/// Gives how many removals the simulator noticed.
fn check(name: &str, target: &str) -> usize {
    let program = Fixture::read(format!("execute/{name}.ll")).text;
    let text = crate::assembly(&programs::module(&program, "nounwind"), target, Options::default());
    let lines: Vec<_> = text.lines().collect();
    let is_guard = |&at: &usize| GUARDS.iter().any(|it| lines[at].trim_start().starts_with(it));
    let guards: Vec<_> = (0..lines.len()).filter(is_guard).collect();
    let mut host = Host::new(Options::default());
    let mut noticed = 0;
    for &at in guards.iter().step_by(guards.len().div_ceil(MOST_TRIED)) {
        host.set_assembly(FILE, [&lines[..at], &lines[at + 1..]].concat().join("\n"));
        let snapshot = host.snapshot(FILE);
        let simulated = simulate(&program, &snapshot.build(Emit::CodeObject).unwrap());
        let Some(finding) = simulated.filter(|it| !is_about_addresses(it)) else { continue };
        let report = snapshot.report().unwrap();
        let is_found = report.functions().flat_map(|it| &it.defects).any(|it| it.rule.is_some());
        let context = lines[at.saturating_sub(8)..=at].join("\n");
        assert!(is_found, "{name} on {target}: {finding}\nwithout the last of\n{context}");
        noticed += 1;
    }
    noticed
}

#[test]
fn the_audit_finds_what_the_simulator_does() {
    for target in crate::TARGETS {
        let noticed = ["calls", "lanes", "memory"].map(|name| check(name, target));
        assert!(!noticed.contains(&0), "{target}: {noticed:?}");
    }
    assert!(check("cdna", "gfx90a") > 0 && check("cdna4", "gfx950") > 0);
}
