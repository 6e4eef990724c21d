//! A function's instructions and their source lines, as the page's script reads them.

use std::{collections::HashMap, fs, path::PathBuf};

use camino::Utf8Path;
use rewave_db::{Listing, Place};
use serde_json::{Value, json};

use crate::input::Input;

const LONGEST_LINE: usize = 200;
/// Debug information can name any file, so only what looks like source goes into the page.
const SOURCE_ENDINGS: [&str; 16] = [
    "c", "cc", "cl", "cpp", "cu", "cuh", "cxx", "f90", "h", "hh", "hip", "hpp", "inc", "inl", "py",
    "rs",
];

/// Each instruction is `[text, vector registers, SGPRs, loop depth, is a spill, index of its line]`.
pub(super) fn code(listing: &Listing, sources: &mut Sources<'_>) -> Value {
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

pub(super) struct Sources<'a> {
    input: &'a Input,
    module: Vec<&'a str>,
    files: HashMap<String, Vec<String>>,
}

impl<'a> Sources<'a> {
    pub(super) fn new(input: &'a Input, module: &'a str) -> Self {
        Sources { input, module: module.lines().collect(), files: HashMap::new() }
    }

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
