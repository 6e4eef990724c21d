//! The flags of a source file: those of its project's files, and then the user's own.

use anyhow::{Context, Result, bail, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use serde::Deserialize;

use crate::{
    flags::{self, Defaults, Flag},
    footprint::Footprint,
    text::{self, Syntax},
};

#[derive(Default)]
pub(crate) struct Project {
    /// Where clang runs.
    pub(crate) directory: Utf8PathBuf,
    /// That of the file's entry in `compile_commands.json`, if it has one.
    compiler: Option<Compiler>,
    pub(crate) flags: Vec<Flag>,
    /// Those that gave flags.
    pub(crate) files: Vec<Utf8PathBuf>,
    /// The flags that a project's file may not give, and which file gave each.
    untrusted: Vec<(Flag, Utf8PathBuf)>,
}

/// The compiler that an entry names. It is never run, but it has its defaults.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Compiler {
    Hipcc,
    Nvcc,
    Other,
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

/// Whether a source file is meant for an AMD GPU. For C, C++ and CUDA, its build has to tell.
pub fn is_for_device(path: &Utf8Path, flags: &[String], footprint: &mut Footprint) -> Result<bool> {
    let is_cuda = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("cu"));
    if matches!(flags::language(path), Some("hip" | "cl")) && !is_cuda {
        return Ok(true);
    }
    let project = Project::of(path, flags, footprint)?;
    let is_for_nvidia =
        project.compiler == Some(Compiler::Nvcc) || project.flags.iter().any(Flag::names_nvidia);
    Ok(project.is_built_by_hipcc(path)
        || project.flags.iter().any(Flag::names_device)
        || is_cuda && !is_for_nvidia)
}

impl Project {
    /// `own` are from the command line or the editor's settings, and may be any flags.
    pub(crate) fn of(source: &Utf8Path, own: &[String], footprint: &mut Footprint) -> Result<Self> {
        let here = camino::absolute_utf8(".").context("the working folder is gone")?;
        let mut project = Self { directory: here.clone(), ..Self::default() };
        // A build in a folder of its own need not lie above its sources.
        let folders = source.ancestors().skip(1).chain([&*here]);
        let names = ["compile_commands.json", "build/compile_commands.json"];
        for file in folders.flat_map(|folder| names.map(|name| folder.join(name))) {
            if project.compiler.is_none() && footprint.note(&file) {
                let added = project.add_command(&file, source, footprint);
                added.with_context(|| format!("cannot read {file}"))?;
            }
        }
        let mut files = source.ancestors().skip(1).map(|folder| folder.join("rewave.toml"));
        if let Some(file) = files.find(|file| footprint.note(file)) {
            let added = project.add_configuration(&file, footprint);
            added.with_context(|| format!("cannot read {file}"))?;
        }
        for flag in flags::read(own, &here, &mut project.files, footprint)? {
            let anchored = flag.clone().anchored(&here, footprint);
            project.untrusted.retain(|it| it.0 != flag && it.0 != anchored);
            project.flags.push(anchored);
        }
        Ok(project)
    }

    fn add_command(
        &mut self,
        file: &Utf8Path,
        source: &Utf8Path,
        footprint: &mut Footprint,
    ) -> Result<()> {
        let entries: Vec<Entry> = serde_json::from_str(&text::read(file, Syntax::Plain)?)?;
        self.files.push(file.into());
        let folder = file.parent().unwrap_or(file);
        let real_folder =
            |path: &Utf8Path, footprint: &mut Footprint| footprint.resolve(path.parent()?.as_ref());
        let real = source.canonicalize().ok();
        let home = real_folder(source, footprint);
        let mut is_source = |entry: &Entry, path: &Utf8Path| {
            path.file_name() == source.file_name() && {
                let path = folder.join(&entry.directory).join(path);
                // An editor's buffer may have no file yet.
                real_folder(&path, footprint) == home
                    || real.is_some() && path.canonicalize().ok() == real
            }
        };
        let Some(entry) = entries.iter().find(|it| is_source(it, &it.file)) else { return Ok(()) };
        let words = entry.arguments.clone().or_else(|| shlex::split(entry.command.as_ref()?));
        let words = words.with_context(|| format!("the entry of {source} has no valid command"))?;
        // The compiler comes first, perhaps behind a launcher such as ccache.
        let programs = words.iter().take_while(|word| !word.starts_with(['-', '@'])).count();
        self.compiler = Some(Compiler::among(&words[..programs]));
        self.directory = folder.join(&entry.directory);
        footprint.note(&self.directory);
        ensure!(self.directory.is_dir(), "the directory {} does not exist", self.directory);

        let words: Vec<_> = words[programs..].iter().filter(|&it| it != "--").cloned().collect();
        let flags = flags::read(&words, &self.directory, &mut self.files, footprint)?;
        self.add_screened(&flags, file);
        Ok(())
    }

    fn add_configuration(&mut self, file: &Utf8Path, footprint: &mut Footprint) -> Result<()> {
        let Configuration { clang } = toml::from_str(&text::read(file, Syntax::Toml)?)?;
        self.files.push(file.into());
        let words = clang.map(|table| table.flags).unwrap_or_default();
        let folder = file.parent().unwrap_or(file);
        let flags = flags::read(&words, folder, &mut self.files, footprint)?;
        let flags: Vec<_> = flags.into_iter().map(|it| it.anchored(folder, footprint)).collect();
        self.add_screened(&flags, file);
        Ok(())
    }

    fn add_screened(&mut self, flags: &[Flag], file: &Utf8Path) {
        for flag in flags {
            if flag.is_harmless() {
                self.flags.push(flag.clone());
            } else if !flag.is_needless(flags) {
                self.untrusted.push((flag.clone(), file.into()));
            }
        }
    }

    /// Fails on flags that the user has not repeated. Without them it might be another program.
    pub(crate) fn ensure_trusted(&self) -> Result<()> {
        if self.untrusted.is_empty() {
            return Ok(());
        }
        let groups = self.untrusted.chunk_by(|a, b| a.1 == b.1).map(|group| {
            let flags: Vec<_> = group.iter().map(|it| it.0.to_string()).collect();
            format!("{} gives `{}`", group[0].1, flags.join(" "))
        });
        bail!(
            "{}. A project's files may give only flags that are known to load no code, run no \
             program and write no file. If you trust these, repeat them after `--`, or in the \
             editor's `clangArgs`",
            Vec::from_iter(groups).join(", and ")
        )
    }

    /// Whether hipcc makes HIP of it, as it does of any C++.
    fn is_built_by_hipcc(&self, source: &Utf8Path) -> bool {
        self.compiler == Some(Compiler::Hipcc) && flags::language(source) != Some("c")
    }

    pub(crate) fn defaults(&self, source: &Utf8Path) -> Defaults {
        let language = match flags::language(source) {
            Some("c++") if self.is_built_by_hipcc(source) => Some("hip"),
            language => language,
        };
        // A build that runs clang with no level gets unoptimised code, and so its figures.
        Defaults { language, optimises_hip: self.compiler != Some(Compiler::Other) }
    }
}

impl Compiler {
    fn among(programs: &[String]) -> Compiler {
        let known = |program: &String| match Utf8Path::new(program).file_name()? {
            "hipcc" | "hipcc.bin" | "hipcc.pl" | "hipcc.exe" | "hipcc.bat" => Some(Compiler::Hipcc),
            "nvcc" | "nvcc.exe" => Some(Compiler::Nvcc),
            _ => None,
        };
        programs.iter().find_map(known).unwrap_or(Compiler::Other)
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    /// The project of `a b.cpp` among some files, and its flags with the root left out.
    fn read(files: &[(&str, &str)], own: &[&str]) -> Result<(Project, String)> {
        let folder = tempfile::tempdir().unwrap();
        let root = Utf8Path::from_path(folder.path()).unwrap();
        fs::create_dir(root.join("build")).unwrap();
        for (name, text) in files {
            fs::write(root.join(name), format!("\u{feff}{text}")).unwrap();
        }
        let own: Vec<_> = own.iter().map(|&it| it.into()).collect();
        let project = Project::of(&root.join("a b.cpp"), &own, &mut Footprint::default())?;
        let flags: Vec<_> = project.flags.iter().map(Flag::to_string).collect();
        Ok((project, flags.join("|").replace(root.as_str(), "")))
    }

    fn entry(command: &str) -> String {
        format!(
            r#"[{{"directory": ".", "file": "other/a b.cpp", "arguments": ["cc", "-DOTHER"]}},
                {{"directory": ".", "file": "../a b.cpp", "command": "{command}"}}]"#
        )
    }

    #[test]
    fn flags_come_from_the_build_then_the_configuration_then_the_user() {
        let commands =
            entry("ccache /opt/bin/hipcc -Xcompiler '-DA=1 2' -Wl,-z,now -c '../a b.cpp' -o a.o");
        let files = [
            ("compile_commands.json", "[]"),
            ("build/compile_commands.json", &commands),
            ("rewave.toml", "[clang]\r\nflags = ['-Iinc']\r\n"),
        ];
        let (project, flags) = read(&files, &["-DOWN"]).unwrap();
        assert_eq!(flags, "-DA=1 2|-I/inc|-DOWN");
        assert!(project.directory.ends_with("build") && project.ensure_trusted().is_ok());
        let defaults = project.defaults("a b.cpp".into());
        assert_eq!((defaults.language, defaults.optimises_hip), (Some("hip"), true));
    }

    #[test]
    fn response_files_are_read_and_screened() {
        let commands = entry("clang++ @outer.rsp -DLAST");
        let mut files = vec![
            ("build/compile_commands.json", &*commands),
            ("build/outer.rsp", "\"-DA=1 2\"\r\n@inner.rsp\r\n'../a b.cpp'\r\n"),
        ];
        let error = |files: &[_]| format!("{:#}", read(files, &[]).err().unwrap());
        assert!(error(&files).contains("there is no response file"));
        files.push(("build/inner.rsp", "@outer.rsp"));
        assert!(error(&files).contains("names itself"));

        files.push(("build/inner.rsp", "-fplugin=/p.so -O1"));
        let (project, flags) = read(&files, &[]).unwrap();
        assert_eq!(flags, "-DA=1 2|-O1|-DLAST");
        let refusal = project.ensure_trusted().unwrap_err().to_string();
        assert!(refusal.contains("json gives `-fplugin=/p.so`."), "{refusal}");
        assert!(!project.defaults("a b.cpp".into()).optimises_hip);

        let (project, flags) = read(&files, &["-fplugin=/p.so"]).unwrap();
        assert!(flags.ends_with("|-fplugin=/p.so") && project.ensure_trusted().is_ok());
    }
}
