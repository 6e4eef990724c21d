//! Runs `test_data/simulator/*.s`. Each paragraph is a kernel for one wave, which starts with the
//! lane's number in `v0`, four times that in `v1`, and in `s[4:5]` a buffer of the 128 dwords 100,
//! 101, ... A first line `; on TARGET...` chooses others than gfx942.
//! What a line should cause stands in its comment:
//!
//! | Comment | Meaning |
//! |---|---|
//! | `v2 = 1, 0x2, 3.0` | Afterwards, the register's first lanes; `v2@16` starts at lane 16 |
//! | `finding: TEXT` | The line has this finding; no other line may have any |
//! | `needs N: TEXT` | The same with N - 1 wait states before the line, and none with N |
//! | `fault: TEXT` | The line faults |

use rewave_isa::target::Features;
use rewave_isa::{Erratum, Target};
use serde_json::json;

use super::{assemble_for, code_object_for, kernel, run, words};
use crate::{
    Finding, FindingKind,
    timing::{Generation, rules_of},
};

const PROLOGUE: [&str; 7] = [
    "s_load_dwordx2 s[4:5], s[0:1], 0",
    "s_load_dwordx2 s[22:23], s[0:1], 8",
    "v_lshlrev_b32 v1, 2, v0",
    "v_mov_b32 v31, v1",
    "s_mov_b32 m0, 0",
    "s_waitcnt 0",
    "s_nop 7",
];

/// Appends a register to the second buffer, without disturbing the fixture's state.
fn record(target: Target, register: &str) -> impl Iterator<Item = String> {
    let copy = format!("v_mov_b32 v30, {register}");
    let lines = [
        "s_waitcnt 0",
        "s_nop 15",
        if target.has(Features::WAVE32) { "s_waitcnt_depctr 0" } else { "s_nop 7" },
        "s_mov_b64 s[20:21], exec",
        "s_mov_b64 exec, -1",
        &copy,
        "global_store_dword v31, v30, s[22:23]",
        "v_add_u32 v31, 256, v31",
        "s_mov_b64 exec, s[20:21]",
    ];
    lines.map(str::to_owned).into_iter()
}

fn bits(text: &str) -> u32 {
    match text.strip_prefix("0x") {
        Some(digits) => u32::from_str_radix(&digits.replace('_', ""), 16).unwrap(),
        None if text.contains('.') => text.parse::<f32>().unwrap().to_bits(),
        None => text.parse::<i64>().unwrap() as u32,
    }
}

fn check_paragraph(target: Target, paragraph: &str, padded: bool) -> Vec<Finding> {
    let assemble = |code: &[String]| assemble_for(target, code);
    let mut code = PROLOGUE.map(str::to_owned).to_vec();
    if !target.has(Features::ARCHITECTED_FLAT_SCRATCH) {
        code[..2]
            .clone_from_slice(&["s_load_dwordx2 s[22:23], s[4:5], 8".into(), "s_nop 0".into()]);
        code.insert(2, "s_load_dwordx2 s[4:5], s[4:5], 0".into());
    }
    let mut values = Vec::new();
    let mut findings = Vec::new();
    let mut fault = None;
    for line in paragraph.lines().filter(|line| !line.starts_with(';')) {
        let (instruction, comment) = line.split_once(';').unwrap_or((line, ""));
        let (keyword, text) = comment.trim().split_once(": ").unwrap_or_default();
        let states = keyword.strip_prefix("needs ").map(|n| n.parse::<usize>().unwrap());
        code.extend(vec!["s_nop 0".into(); states.map_or(0, |n| n - usize::from(!padded))]);
        let location = || format!("k+{:#x}", assemble(&code).len());
        match keyword {
            "fault" => fault = Some((location(), text)),
            "" => {}
            _ if states.is_some() && padded => {}
            _ => findings.push((location(), text)),
        }
        code.push(instruction.into());
        for expected in comment.split(';').filter(|part| keyword.is_empty() && !part.is_empty()) {
            let (register, lanes) = expected.trim().split_once(" = ").expect(line);
            let (register, first) = register.split_once('@').unwrap_or((register, "0"));
            code.extend(record(target, register));
            values.push((
                line,
                bits(first) as usize,
                lanes.split(", ").map(bits).collect::<Vec<_>>(),
            ));
        }
    }
    code.push("s_endpgm".into());

    let input: Vec<u32> = (100..228).collect();
    let args =
        json!([{"type": "u32", "buffer": input}, {"type": "u32", "buffer": 64 * values.len()}]);
    let launch = json!({
        "kernel": "k", "grid": [target.wave_size()], "workgroup": [target.wave_size()], "max_instructions": 5000, "args": args
    });
    let result = run(code_object_for(target, kernel(), &assemble(&code)), launch);
    if let Some((location, text)) = fault {
        let error = result.expect_err(paragraph);
        assert!(
            error.contains(text) && error.contains(&format!("{location},")),
            "{paragraph}\n{error}"
        );
        assert!(!error.contains("erratum"), "{paragraph}\n{error}");
        return Vec::new();
    }
    let mut outcome = result.unwrap_or_else(|error| panic!("{paragraph}\n{error}"));
    // A fixture sets only the registers that it is about.
    outcome.findings.retain(|finding| finding.kind != FindingKind::Uninitialised);
    let agree = outcome.findings.len() == findings.len()
        && outcome.findings.iter().zip(&findings).all(|(found, (location, text))| {
            found.site.location == *location && found.message.contains(text)
        });
    assert!(agree, "{paragraph}\non {target}, padded: {padded}\n{:#?}", outcome.findings);
    for ((line, first, wanted), found) in values.iter().zip(words(&outcome, 1).chunks(64)) {
        let found = &found[*first..][..wanted.len()];
        assert!(found == wanted, "{line}\nfound {found:#x?}");
    }
    outcome.findings
}

/// Gives each finding with its target.
fn check(name: &str) -> Vec<(Target, Finding)> {
    let path = format!("{}/../../test_data/simulator/{name}.s", env!("CARGO_MANIFEST_DIR"));
    let mut found = Vec::new();
    for paragraph in std::fs::read_to_string(path).unwrap().replace('\r', "").trim().split("\n\n") {
        let named = paragraph.lines().next().and_then(|line| line.strip_prefix("; on "));
        for target in named.unwrap_or("gfx942").split(' ').map(|id| id.parse().unwrap()) {
            found.extend(
                check_paragraph(target, paragraph, false).into_iter().map(|it| (target, it)),
            );
            if paragraph.contains("; needs ") {
                check_paragraph(target, paragraph, true);
            }
        }
    }
    found
}

#[test]
fn every_rule_of_wait_states_is_caught_on_every_target_that_has_it() {
    let found = ["hazards", "matrix", "gfx9", "gfx908", "gfx10", "errata"].map(check).concat();
    let targets = Target::all().filter(|target| target.is_compiled());
    for (target, rule) in targets.flat_map(|it| rules_of(it).map(move |rule| (it, rule))) {
        let mut alike =
            found.iter().filter(|(on, _)| Generation::of(*on) == Generation::of(target));
        let is_caught = alike.any(|(_, it)| it.message.starts_with(rule));
        assert!(is_caught, "no fixture for {target} has: {rule}");
    }
}

#[test]
fn every_erratum_is_caught_on_every_processor_that_has_it() {
    let found = check("errata");
    // That one lies in a descriptor, and has its test among the launches.
    for &erratum in Erratum::ALL.iter().filter(|&&it| it != Erratum::FewInitialSgprs) {
        let catches = found.iter().filter(|(_, it)| it.erratum == Some(erratum.name()));
        let mut processors: Vec<_> = catches.map(|(target, _)| target.processor).collect();
        processors.sort_by_key(|&processor| processor as u8);
        processors.dedup();
        let listed = erratum.description().processors.iter().copied();
        let simulated: Vec<_> = listed.filter(|&it| Target::new(it).is_compiled()).collect();
        assert_eq!(processors, simulated, "{}", erratum.name());
    }
}

macro_rules! fixtures {
    ($($name:ident),*) => {$(
        #[test]
        fn $name() {
            check(stringify!($name));
        }
    )*};
}

fixtures!(scalar, integer, float, lanes, memory, faults, waits, gfx11, gfx12);
