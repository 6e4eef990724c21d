//! The report as one page that needs no other file. Its script draws everything from embedded JSON.

use std::{collections::HashMap, fs, io::Write, path::PathBuf};

use anyhow::Result;
use camino::Utf8Path;
use rewave_db::{FunctionKind, FunctionReport, Listing, Place, Snapshot};
use rewave_report::{
    figures::Figures,
    print::{
        names::readable,
        table::{cells, origin},
    },
    saved::{Described, TritonLaunch},
};
use serde_json::{Value, json};

use crate::input::{Input, Metadata};

/// How much code is plotted and explained: kernels first, those with the fewest waves before others.
const DETAILED_CODE_BYTES: u32 = 2 << 20;
const DETAILED_FUNCTIONS: usize = 500;
const DRAWN_CALLS: usize = 200;
const LONGEST_LINE: usize = 200;
/// Debug information can name any file, so only what looks like source goes into the page.
const SOURCE_ENDINGS: [&str; 16] = [
    "c", "cc", "cl", "cpp", "cu", "cuh", "cxx", "f90", "h", "hh", "hip", "hpp", "inc", "inl", "py",
    "rs",
];

pub(super) fn write(
    out: &mut impl Write,
    input: &Input,
    snapshot: &Snapshot,
    described: &Described,
) -> Result<()> {
    let report = &described.report;
    let triton = Metadata::beside(&input.path)?;
    let mut order: Vec<_> = report.functions().collect();
    order.sort_by_key(|function| (function.kind != FunctionKind::Kernel, function.occupancy));
    let mut sources =
        Sources { input, module: snapshot.text().lines().collect(), files: HashMap::new() };
    let mut functions = Vec::new();
    let mut room = DETAILED_CODE_BYTES;
    for function in order {
        let mut entry = summary(function, described.launch_of(function));
        let what_if = triton.as_ref().map(|it| it.what_if(&function.name)).unwrap_or_default();
        if functions.len() < DETAILED_FUNCTIONS
            && let Some(left) = room.checked_sub(function.code_bytes.unwrap_or(0))
            && let Some(why) = snapshot.why(&function.name, what_if)?
        {
            room = left;
            let paragraphs = why.paragraphs(&readable).into_iter().map(|it| (it.heading, it.lines));
            entry["why"] = json!(paragraphs.collect::<Vec<_>>());
            entry["cycles"] = json!(why.cycles.iter().map(|it| &it.functions).collect::<Vec<_>>());
            entry["calls"] = json!(why.calls.iter().take(DRAWN_CALLS).collect::<Vec<_>>());
            entry["code"] =
                json!(snapshot.listing(&function.name)?.map(|it| code(&it, &mut sources)));
        }
        functions.push(entry);
    }
    let steps = report.target().map(|target| target.waves_by_vector_registers());
    let data = json!({
        "input": input.name(),
        "target": report.target(),
        "origin": origin(report.generator()),
        "steps": steps.unwrap_or_default(),
        "functions": functions,
    });
    // Without `<`, nothing in the data can end its element.
    let data = data.to_string().replace('<', "\\u003c");
    let style = include_str!("page.css");
    let script = include_str!("page.js");
    Ok(write!(out, include_str!("page.html"), style = style, data = data, script = script)?)
}

fn summary(function: &FunctionReport, launch: Option<&TritonLaunch>) -> Value {
    let figures = Figures::of(function, launch);
    json!({
        "symbol": function.name,
        "name": readable(&function.name),
        "isKernel": function.kind == FunctionKind::Kernel,
        "cells": cells(function, launch),
        "callees": function.callees,
        "vgprs": figures.vgprs.map(|it| it.value),
        "agprs": figures.agprs.map(|it| it.value),
        "waves": figures.waves.map(|it| it.value),
        "isUnsafe": !function.defects.is_empty(),
    })
}

/// Each instruction is `[text, vector registers, SGPRs, loop depth, is a spill, index of its line]`.
fn code(listing: &Listing, sources: &mut Sources<'_>) -> Value {
    let mut lines = Vec::new();
    let mut indices = HashMap::new();
    let mut instructions = Vec::new();
    for each in &listing.instructions {
        let line = sources.key(&each.place).map(|key| {
            *indices.entry(key).or_insert_with_key(|(file, line)| {
                lines.push(json!([file, line, sources.text(file, *line, &each.place)]));
                lines.len() - 1
            })
        });
        let vector = each.vgprs + each.agprs;
        instructions.push(json!([
            each.text,
            vector,
            each.sgprs,
            each.loop_depth,
            u8::from(each.is_spill),
            line
        ]));
    }
    json!({ "instructions": instructions, "lines": lines, "peak": listing.peak })
}

struct Sources<'a> {
    input: &'a Input,
    module: Vec<&'a str>,
    files: HashMap<String, Vec<String>>,
}

impl Sources<'_> {
    fn key(&self, place: &Place) -> Option<(String, usize)> {
        let in_source = place.source.first().map(|it| (it.file.clone(), it.line as usize));
        in_source.or_else(|| Some((self.input.name().to_owned(), place.line?)))
    }

    /// Debug information can name any file, through links too, and the page is for others to see. So
    /// a file is quoted only if it really lies under the working folder or the input's.
    fn read(input: &Input, file: &str) -> Option<Vec<String>> {
        let beside = input.path.with_file_name("");
        let folders = [".".into(), Utf8Path::new(".").join(&beside)];
        let mut folders: Vec<_> = folders.iter().flat_map(|it| it.canonicalize()).collect();
        // The root is nobody's project.
        folders.retain(|folder| folder.parent().is_some());
        let is_quotable = |real: &PathBuf| {
            folders.iter().any(|folder| real.starts_with(folder))
                && SOURCE_ENDINGS.iter().any(|&ending| real.extension() == Some(ending.as_ref()))
                && real.is_file()
        };
        let paths = [input.compilation_folder().join(file), beside.join(file)];
        let real = paths.iter().flat_map(|path| path.canonicalize()).find(is_quotable)?;
        Some(String::from_utf8_lossy(&fs::read(real).ok()?).lines().map(Into::into).collect())
    }

    fn text(&mut self, file: &str, line: usize, place: &Place) -> String {
        let read = || Sources::read(self.input, file).unwrap_or_default();
        let text = if place.source.is_empty() {
            self.module.get(line - 1).copied()
        } else {
            let lines = self.files.entry(file.to_owned()).or_insert_with(read);
            lines.get(line - 1).map(String::as_str)
        };
        text.unwrap_or_default().trim().chars().take(LONGEST_LINE).collect()
    }
}
