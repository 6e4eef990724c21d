//! The report as one page that needs no other file. Its script draws everything from embedded JSON,
//! whose types are in `page/src/report.js`.

mod code;

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use rewave_db::{Defect, Explanation, FunctionKind, FunctionReport};
use rewave_report::{
    figures::Figures,
    print::{
        names::{Labels, Spell, readable},
        table::{cells, origin},
    },
    saved::Described,
};
use serde_json::{Value, json};

use self::code::{Sources, code};
use crate::{input::Metadata, survey::Subject};

/// How much code is plotted and explained.
const DETAILED_CODE_BYTES: u32 = 2 << 20;
const DETAILED_FUNCTIONS: usize = 500;
const DRAWN_CALLS: usize = 200;

/// Each imports only from those before it.
const MODULES: [&str; 10] = [
    include_str!("../../../page/src/dom.js"),
    include_str!("../../../page/src/report.js"),
    include_str!("../../../page/src/keys.js"),
    include_str!("../../../page/src/chart.js"),
    include_str!("../../../page/src/table.js"),
    include_str!("../../../page/src/occupancy.js"),
    include_str!("../../../page/src/lines.js"),
    include_str!("../../../page/src/pressure.js"),
    include_str!("../../../page/src/calls.js"),
    include_str!("../../../page/src/main.js"),
];

/// `shown` has those of the subject's functions that get a row.
pub(super) fn render(subject: &Subject<'_>, shown: &Described, labels: &Labels) -> Result<String> {
    let report = &shown.report;
    let mut order: Vec<_> = report.functions().collect();
    order.sort_by_key(|function| (function.kind != FunctionKind::Kernel, function.occupancy));
    let mut details = details(subject, &detailed(&order), labels)?;
    let functions = order.iter().map(|it| entry(shown, it, labels, details.remove(&*it.name)));
    let steps = report.target().map(|target| target.waves_by_vector_registers());
    let data = json!({
        "input": subject.input.name(),
        "target": report.target(),
        "origin": origin(report.generator()),
        "steps": steps.unwrap_or_default(),
        "functions": functions.collect::<Vec<_>>(),
    });
    // Without `<`, nothing in the data can end its element.
    let data = data.to_string().replace('<', "\\u003c");
    let style = include_str!("../../../page/page.css");
    Ok(format!(
        include_str!("../../../page/page.html"),
        style = style,
        data = data,
        script = script()
    ))
}

/// The modules as one script, since the page can load none.
fn script() -> String {
    let lines = MODULES.iter().flat_map(|module| module.split_inclusive('\n'));
    let own = lines.filter(|line| !line.starts_with("import "));
    own.map(|line| line.strip_prefix("export ").unwrap_or(line)).collect()
}

/// The first of these that there is room for.
fn detailed<'a>(order: &[&'a FunctionReport]) -> HashSet<&'a str> {
    let mut room = DETAILED_CODE_BYTES;
    let mut detailed = HashSet::new();
    for function in order.iter().take(DETAILED_FUNCTIONS) {
        if let Some(left) = room.checked_sub(function.code_bytes.unwrap_or(0)) {
            room = left;
            detailed.insert(function.name.as_str());
        }
    }
    detailed
}

fn entry(
    shown: &Described,
    function: &FunctionReport,
    labels: &Labels,
    detail: Option<Value>,
) -> Value {
    let launch = shown.launch_of(function);
    let figures = Figures::of(function, launch);
    let target = shown.report.target().map(rewave_isa::Target::from);
    let registers = || Some(target?.total_vgprs(figures.vgprs?.value, figures.agprs?.value));
    json!({
        "symbol": function.name,
        "label": labels.of(&function.name),
        "name": readable(&function.name),
        "isKernel": function.kind == FunctionKind::Kernel,
        "isUnsafe": function.defects.iter().any(Defect::is_grave),
        "cells": cells(function, launch),
        "callees": function.callees,
        "dot": registers().zip(figures.waves.map(|it| it.value)),
        "detail": detail,
    })
}

fn details<'a>(
    subject: &'a Subject<'_>,
    wanted: &HashSet<&str>,
    labels: &Labels,
) -> Result<HashMap<&'a str, Value>> {
    let triton = Metadata::beside(&subject.input.path)?;
    let mut sources = Sources::new(subject.input, subject.text());
    let mut details = HashMap::new();
    for function in subject.described.report.functions().filter(|it| wanted.contains(&*it.name)) {
        let home = subject.home(&function.name)?;
        let what_if = triton.as_ref().map(|it| it.what_if(&function.name)).unwrap_or_default();
        let Some(why) = home.snapshot.why(home.name, what_if)? else { continue };
        let joined =
            |symbols: &[String]| Value::from_iter(symbols.iter().map(|it| home.joined(it)));
        let detail = json!({
            "why": paragraphs(&why, &|symbol| labels.of(home.joined(symbol))),
            "cycles": Value::from_iter(why.cycles.iter().map(|it| joined(&it.functions))),
            "calls": Value::from_iter(why.calls.iter().take(DRAWN_CALLS).map(|it| joined(it))),
            "code": home.snapshot.listing(home.name)?.map(|it| code(&it, &mut sources)),
        });
        details.insert(function.name.as_str(), detail);
    }
    Ok(details)
}

/// Each is a heading and its lines. They stand under the function's name, and so do not repeat it.
fn paragraphs(why: &Explanation, spell: Spell<'_>) -> Vec<(&'static str, Vec<String>)> {
    let is_kernel = why.report.kind == FunctionKind::Kernel;
    let itself = if is_kernel { "this kernel" } else { "this function" };
    let spell =
        |symbol: &str| if symbol == why.report.name { itself.into() } else { spell(symbol) };
    let tidied = |line: &String| {
        let line = line.replace(&format!("`{itself}`"), itself);
        if line.starts_with(itself) { line.replacen('t', "T", 1) } else { line }
    };
    let paragraphs = why.paragraphs(&spell).into_iter();
    paragraphs.map(|it| (it.heading, it.lines.iter().map(tidied).collect())).collect()
}
