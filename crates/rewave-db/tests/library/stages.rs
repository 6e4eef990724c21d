//! `test_data/stages/`: each function of a fixture, at the stages that its header names.

use rewave_db::{Host, Stage};
use rewave_fixtures::{Fixture, check_all};

use crate::{FILE, on_each_target, sections};

fn check(folder: &str) {
    check_all(&format!("stages/{folder}"), &["ll"], |fixture| {
        on_each_target(fixture, |host| show(fixture, host))
    });
}

fn show(fixture: &Fixture, host: &Host) -> String {
    let snapshot = host.snapshot(FILE);
    assert_eq!(snapshot.diagnostics().unwrap(), []);
    let report = snapshot.report().unwrap();
    let functions: Vec<_> = report.functions().map(|function| function.name.as_str()).collect();
    let stages = fixture.words("stage");
    assert!(!stages.is_empty(), "the header names no stage");
    sections(&functions, |function| {
        sections(&stages, |name| {
            let stage = stage_named(name);
            let text = snapshot.dump(function, stage).unwrap();
            match stage {
                Stage::Ir | Stage::Rewrite | Stage::Info => text,
                Stage::Code => without_offsets(&text),
                _ => renumbered(&text),
            }
        })
    })
}

/// By the names of `rewave dump --stage`.
fn stage_named(name: &str) -> Stage {
    match name {
        "ir" => Stage::Ir,
        "rewrite" => Stage::Rewrite,
        "info" => Stage::Info,
        "lower" => Stage::Lower,
        "optimise" => Stage::Optimise,
        "order" => Stage::Order,
        "select" => Stage::Select,
        "sgprs" => Stage::Sgprs,
        "vgprs" => Stage::Vgprs,
        "code" => Stage::Code,
        _ => panic!("there is no stage `{name}`"),
    }
}

/// With offsets, one more instruction would change every line after it.
fn without_offsets(listing: &str) -> String {
    let instructions = listing.lines().map(|line| line.trim_start().split_once("  ").unwrap().1);
    instructions.map(|instruction| format!("{instruction}\n")).collect()
}

/// Numbers the values as they appear, so that those made and dropped on the way leave no trace.
fn renumbered(text: &str) -> String {
    let mut pieces = text.split('%');
    let mut result = pieces.next().unwrap().to_owned();
    let mut seen = Vec::new();
    for piece in pieces {
        let (bank, rest) = piece.split_at(piece.find(|it: char| it.is_ascii_digit()).unwrap());
        let (old, rest) = rest.split_at(rest.find(|it: char| !it.is_ascii_digit()).unwrap());
        let new = seen.iter().position(|&it| it == old).unwrap_or_else(|| {
            seen.push(old);
            seen.len() - 1
        });
        result += &format!("%{bank}{new}{rest}");
    }
    result
}

#[test]
fn rewrite() {
    check("rewrite");
}

#[test]
fn info() {
    check("info");
}

#[test]
fn lower() {
    check("lower");
}

#[test]
fn optimise() {
    check("optimise");
}

#[test]
fn select() {
    check("select");
}

#[test]
fn schedule() {
    check("schedule");
}

#[test]
fn allocate() {
    check("allocate");
}

#[test]
fn finish() {
    check("finish");
}
