//! Writes `rewave-isa`'s opcode tables.
//!
//! The disassembler tells which opcodes exist and how wide their operands are (`discover`). The
//! assembler tells which forms, modifiers and constants each takes (`probe`). What neither shows
//! follows from the mnemonic (`operands`, `effects`).

mod discover;
mod effects;
mod names;
mod operands;
mod probe;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::fmt::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use rewave_isa::{Target, target::Processor};

use crate::{llvm, processors, project_root};

const HEADER: &str = "// Written by `cargo xtask generate-isa`. Do not edit.\n\n";

/// An opcode of one processor. The strings are identifiers of `rewave-isa`.
#[derive(Clone)]
struct Row {
    name: String,
    /// What this processor's assembly calls it.
    spelling: String,
    format: &'static str,
    number: u32,
    /// The operands as the disassembler printed them.
    sample: Vec<String>,
    definitions: Vec<Operand>,
    sources: Vec<Operand>,
    forms: Vec<&'static str>,
}

#[derive(Clone)]
struct Operand {
    field: &'static str,
    accepts: &'static str,
    ty: &'static str,
    dwords: u32,
}

pub(crate) fn run() -> Result<()> {
    llvm::require(&["llvm-mc-22"])?;
    for (path, text) in generate()? {
        std::fs::write(path, text)?;
    }
    Ok(())
}

pub(crate) fn generate() -> Result<Vec<(PathBuf, String)>> {
    let folder = project_root().join("crates/rewave-isa/src/generated");
    let mut files = Vec::new();
    let mut tables = Vec::new();
    for (processor, parent) in processors::TABLES {
        let tool = &llvm::with_register_halves(Target::new(processor));
        let mut rows = discover::opcodes(processor, tool)?;
        rows.iter_mut().for_each(operands::assign);
        probe::forms(processor, tool, &mut rows)?;
        probe::modifiers_and_types(tool, &mut rows)?;
        let scaled: Vec<Row> = rows.iter().flat_map(with_scales).collect();
        rows.extend(scaled);
        tables.push((processor, parent, rows));
    }
    // An opcode that some processor has in a short format counts as short on all of them.
    let mut short = BTreeMap::new();
    for row in tables.iter().flat_map(|(_, _, rows)| rows).filter(|row| row.forms.contains(&"E64"))
    {
        short.insert(row.name.clone(), row.format);
    }
    let mut opcodes = BTreeMap::<String, Row>::new();
    let mut conflicts = Vec::new();
    let mut finished = HashMap::<Processor, Vec<Row>>::new();
    for (processor, parent, mut rows) in tables {
        for row in &mut rows {
            if let Some(format) = short.get(&row.name).filter(|_| row.format == "Vop3") {
                row.format = format;
                row.forms.extend(["E64", "E64_ONLY"]);
            }
            if let Some(first) = opcodes
                .get(&row.name)
                .filter(|_| row.name.contains("wmma") && !row.definitions.is_empty())
            {
                let narrower = |own: &[Operand], first: &[Operand]| own[0].dwords < first[0].dwords;
                row.forms
                    .extend(narrower(&row.sources, &first.sources).then_some("NARROW_FACTORS"));
                row.forms.extend(
                    narrower(&row.definitions, &first.definitions).then_some("NARROW_RESULT"),
                );
            }
        }
        let parent = parent.map(|parent| (parent, &finished[&parent][..]));
        let file = format!("{}.rs", module_name(processor));
        files.push((folder.join(file), numbering(&rows, parent)));
        let mut names = HashSet::new();
        for row in &rows {
            let first = opcodes.entry(row.name.clone()).or_insert_with(|| row.clone());
            if !agree(first, row) || !names.insert(&row.name) {
                conflicts.push(format!("{} on {}", row.spelling, processor.name()));
            }
        }
        finished.insert(processor, rows);
    }
    ensure!(conflicts.is_empty(), "these need names of their own: {}", conflicts.join(", "));
    files.push((folder.join("opcode.rs"), signatures(&opcodes)));
    Ok(files)
}

/// rewave's names for the opcodes that the disassembler finds.
pub(crate) fn opcode_names(processor: Processor) -> Result<BTreeSet<String>> {
    let rows = discover::opcodes(processor, &llvm::with_register_halves(Target::new(processor)))?;
    Ok(rows.into_iter().map(|row| row.name).collect())
}

fn module_name(processor: Processor) -> String {
    processor.name().replace('-', "_")
}

/// Whether one signature serves both rows. The widths of a WMMA's operands are told by its forms.
fn agree(first: &Row, other: &Row) -> bool {
    let shape = |row: &Row| {
        let operands = row.definitions.iter().chain(&row.sources);
        let dwords = |operand: &Operand| if row.name.contains("wmma") { 0 } else { operand.dwords };
        (row.format, operands.map(|operand| (operand.field, dwords(operand))).collect::<Vec<_>>())
    };
    shape(first) == shape(other)
}

/// A scaled product is a prefix and a plain product. Its number is none that the format has.
fn with_scales(plain: &Row) -> Vec<Row> {
    // The word that the mnemonic gains, the width of a scale, and what the number gains.
    let kinds: &[_] = match plain.name.as_str() {
        name if !name.ends_with("_f8f6f4") && !name.ends_with("x128_f4") => &[],
        name if name.starts_with("v_mfma") => &[("scale", 1, 128)],
        _ => &[("scale", 1, 256), ("scale16", 2, 512)],
    };
    let scaled = |&(word, dwords, offset): &(&str, u32, u32)| {
        let name = plain.name.replace("ma_f32", &format!("ma_{word}_f32"));
        let ty = if dwords == 1 { "B32" } else { "B64" };
        // llvm-mc gives an MFMA no other scale, though its prefix alone takes any.
        let accepts = if name.starts_with("v_mfma") { "VGPR" } else { "INLINE_SOURCE" };
        let scale = |field| Operand { field, accepts, ty, dwords };
        Row {
            spelling: name.clone(),
            name,
            number: plain.number + offset,
            sources: [&plain.sources[..], &["Scale0", "Scale1"].map(scale)].concat(),
            ..plain.clone()
        }
    };
    kinds.iter().map(scaled).collect()
}

fn signatures(opcodes: &BTreeMap<String, Row>) -> String {
    let list = |operands: &[Operand]| {
        let each =
            operands.iter().map(|o| format!("{} {} {} {}", o.field, o.accepts, o.ty, o.dwords));
        each.collect::<Vec<_>>().join(", ")
    };
    let entries = opcodes.values().map(|row| {
        let (definitions, sources) = (list(&row.definitions), list(&row.sources));
        let signature = format!(
            "({} [{definitions}] [{sources}] [{}])",
            row.format,
            effects::flags(row).join(" ")
        );
        match effects::twin(&row.name).filter(|twin| opcodes.contains_key(twin)) {
            Some(twin) => (signature, format!("{} ~ {twin},", row.name)),
            None => (signature, format!("{},", row.name)),
        }
    });
    grouped("opcodes", "", entries)
}

/// A table that amends another lists only what differs.
fn numbering(rows: &[Row], parent: Option<(Processor, &[Row])>) -> String {
    let entry = |row: &Row| {
        let spelled =
            if row.spelling == row.name { String::new() } else { format!(" as {}", row.spelling) };
        (format!("[{}]", row.forms.join(" ")), format!("{} = {}{spelled},", row.name, row.number))
    };
    let mut preface = String::new();
    let mut inherited = HashSet::new();
    if let Some((parent, parent_rows)) = parent {
        let own: HashSet<_> = rows.iter().map(entry).collect();
        let lost = parent_rows.iter().filter(|row| !own.contains(&entry(row)));
        let lost = wrapped(lost.map(|row| row.name.clone()));
        preface = format!("    as {} without\n       [{lost}]\n", module_name(parent));
        inherited.extend(parent_rows.iter().map(entry));
    }
    let entries = rows.iter().map(entry).filter(|entry| !inherited.contains(entry));
    grouped("crate::numbering::numbering", &preface, entries)
}

/// A macro call that lists, under each distinct heading, the entries that share it.
fn grouped(name: &str, preface: &str, entries: impl Iterator<Item = (String, String)>) -> String {
    let mut groups: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for (heading, entry) in entries {
        groups.entry(heading).or_default().push(entry);
    }
    let mut text = format!("{HEADER}{name}! {{\n{preface}");
    for (heading, entries) in groups {
        let lines = wrapped(entries.into_iter());
        let _ = writeln!(text, "    {heading}\n        {};", lines.trim_end_matches(','));
    }
    text + "}\n"
}

fn wrapped(words: impl Iterator<Item = String>) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in words {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < 110 => *line = format!("{line} {word}"),
            _ => lines.push(word),
        }
    }
    lines.join("\n        ")
}
