//! The flags that a project's own files give a source file.

use std::fs;

use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};
use serde::Deserialize;

use crate::flags;

pub(crate) struct Project {
    /// Where clang runs.
    pub(crate) directory: Utf8PathBuf,
    pub(crate) flags: Vec<String>,
    /// The files that were read.
    pub(crate) files: Vec<Utf8PathBuf>,
}

#[derive(Deserialize)]
struct Entry {
    directory: Utf8PathBuf,
    file: Utf8PathBuf,
    arguments: Option<Vec<String>>,
    command: Option<String>,
}

/// The part of `rewave.toml` that is about clang.
#[derive(Deserialize)]
struct Configuration {
    clang: Option<Table>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    #[serde(default)]
    flags: Vec<String>,
}

impl Project {
    /// Reads the nearest `compile_commands.json`, and then the nearest `rewave.toml`.
    pub(crate) fn of(source: &Utf8Path) -> Result<Self> {
        let nearest = |names: &[&str]| {
            let folders = source.ancestors().skip(1);
            folders.flat_map(|it| names.iter().map(|name| it.join(name))).find(|it| it.is_file())
        };
        let directory = camino::absolute_utf8(".")?;
        let mut project = Self { directory, flags: Vec::new(), files: Vec::new() };
        if let Some(file) = nearest(&["compile_commands.json", "build/compile_commands.json"]) {
            project.add_command(&file, source).with_context(|| format!("cannot read {file}"))?;
            project.files.push(file);
        }
        if let Some(file) = nearest(&["rewave.toml"]) {
            project.add_configuration(&file).with_context(|| format!("cannot read {file}"))?;
            project.files.push(file);
        }
        Ok(project)
    }

    fn add_command(&mut self, file: &Utf8Path, source: &Utf8Path) -> Result<()> {
        let text = fs::read_to_string(file)?;
        let entries: Vec<Entry> = serde_json::from_str(text.trim_start_matches('\u{feff}'))?;
        let (folder, real) = (file.parent().unwrap_or(file), source.canonicalize().ok());
        let is_source = |entry: &Entry, path: &Utf8Path| {
            path.file_name() == source.file_name()
                && folder.join(&entry.directory).join(path).canonicalize().ok() == real
        };
        let Some(entry) = entries.iter().find(|it| is_source(it, &it.file)) else { return Ok(()) };
        let words = entry.arguments.clone().or_else(|| shlex::split(entry.command.as_ref()?));
        let words = words.with_context(|| format!("the entry of {source} has no valid command"))?;
        // The compiler comes first, perhaps behind a launcher such as ccache.
        let words = words.into_iter().skip_while(|word| !word.starts_with(['-', '@']));
        self.flags =
            words.filter(|word| word != "--" && !is_source(entry, word.as_ref())).collect();
        self.directory = folder.join(&entry.directory);
        anyhow::ensure!(self.directory.is_dir(), "the directory {} does not exist", self.directory);
        Ok(())
    }

    fn add_configuration(&mut self, file: &Utf8Path) -> Result<()> {
        let Configuration { clang } = toml::from_str(&fs::read_to_string(file)?)?;
        let given = clang.map(|table| table.flags).unwrap_or_default();
        self.flags.extend(flags::anchored(&given, file.parent().unwrap_or(file)));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn flags_come_from_the_build_and_then_the_configuration() {
        let folder = tempfile::tempdir().unwrap();
        let root = Utf8Path::from_path(folder.path()).unwrap();
        fs::create_dir(root.join("build")).unwrap();
        let commands = r#"[{"directory": ".", "file": "other/a b.hip", "arguments": ["cc", "-DOTHER"]},
            {"directory": ".", "file": "../a b.hip", "command": "ccache hipcc '-DA=1 2' -c '../a b.hip'"}]"#;
        for (name, text) in [
            ("a b.hip", ""),
            ("build/compile_commands.json", commands),
            ("rewave.toml", "[clang]\r\nflags = ['-Ibuild']\r\n"),
        ] {
            fs::write(root.join(name), format!("\u{feff}{text}")).unwrap();
        }
        let project = Project::of(&root.join("a b.hip")).unwrap();
        assert_eq!(project.flags, ["-DA=1 2", "-c", &format!("-I{}", root.join("build"))]);
        assert_eq!((project.directory, project.files.len()), (root.join("build"), 2));
    }
}
