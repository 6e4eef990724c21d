//! One flag: how it is parsed, and what it names.

use std::fmt;

use camino::Utf8Path;

use crate::footprint::Footprint;

/// In place of a target id, asks for IR that becomes SPIR-V.
pub const SPIRV: &str = "spirv64";

/// Flags that choose outputs or debug information, which are ours to choose.
const OUTPUTS: &[&str] = &[
    "-c",
    "-S",
    "-E",
    "-M",
    "-MM",
    "-MD",
    "-MMD",
    "-MP",
    "-MG",
    "-o",
    "--serialize-diagnostics",
    "--hip-link",
    "--genco",
    "-emit-llvm",
    "--offload-host-only",
    "--cuda-host-only",
    "--offload-device-only",
    "--cuda-device-only",
    "--offload-host-device",
    "-fsyntax-only",
];
const OUTPUT_PREFIXES: &[&str] =
    &["-g", "-flto", "-save-temps", "--save-temps", "-MF", "-MT", "-MQ", "-MJ"];
const TARGETS: &[&str] = &["-mcpu=", "--offload-arch=", "--amdgpu-target=", "--cuda-gpu-arch="];
/// Flags that name a folder for clang to read.
pub(super) const FOLDERS: &[&str] = &[
    "-I",
    "-isystem",
    "-iquote",
    "-idirafter",
    "-cxx-isystem",
    "-isysroot",
    "-resource-dir",
    "--sysroot",
    "--include-directory",
    "--embed-dir",
    "--rocm-path",
    "--hip-path",
    "--rocm-device-lib-path",
    "--hip-device-lib-path",
    "--gcc-toolchain",
    "--gcc-install-dir",
];
/// Flags that name a file for clang to read, which it may find along a search path.
pub(super) const DATA_FILES: &[&str] =
    &["-include", "--include", "-imacros", "-mlink-builtin-bitcode", "-mlink-bitcode-file"];
/// Flags that name code for clang to load or run, or more flags.
const CODE_FILES: &[&str] = &["-fplugin", "-fpass-plugin", "-load", "--config", "-B"];
/// The other flags that take the next word as their value.
const WITH_VALUE: &[&str] = &[
    "-D",
    "-U",
    "-x",
    "-L",
    "-l",
    "-o",
    "-MF",
    "-MT",
    "-MQ",
    "-MJ",
    "--serialize-diagnostics",
    "--param",
    "-fdebug-compilation-dir",
    "-target",
    "-target-feature",
    "-include-pch",
    "-ivfsoverlay",
    "-plugin",
    "-add-plugin",
];

pub fn is_source(path: &Utf8Path) -> bool {
    language(path).is_some()
}

pub(crate) fn language(path: &Utf8Path) -> Option<&'static str> {
    let extension = path.extension()?;
    Some(match extension.to_ascii_lowercase().as_str() {
        "hip" | "cu" => "hip",
        "cl" => "cl",
        "c" if extension == "c" => "c",
        "c" | "cpp" | "cc" | "cxx" => "c++",
        _ => return None,
    })
}

/// One flag with its value. It is given to clang as it was written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Flag {
    /// Such as `-Xclang` or `-mllvm`, which hands the word after it to another tool.
    pub(super) forwarder: Option<String>,
    pub(super) word: String,
    /// If that is a word of its own.
    pub(super) value: Option<String>,
}

fn takes_value(word: &str) -> bool {
    [WITH_VALUE, FOLDERS, DATA_FILES, CODE_FILES].iter().any(|list| list.contains(&word))
}

/// `-Xcompiler` is nvcc's. clang passes over it, and takes the next word as a flag of its own.
fn is_forwarder(word: &str) -> bool {
    word == "-mllvm" || word.starts_with("-X") && word != "-Xcompiler"
}

pub(super) fn parse(words: Vec<String>) -> Vec<Flag> {
    let mut words = words.into_iter().peekable();
    let mut flags = Vec::new();
    while let Some(word) = words.next() {
        let flag = if let Some((tool @ ("-Xclang" | "-mllvm"), rest)) = word.split_once('=') {
            Flag { forwarder: Some(tool.into()), word: rest.into(), value: None }
        } else if is_forwarder(&word)
            && let Some(inner) = words.next()
        {
            let has_value = takes_value(&inner) && words.next_if_eq(&word).is_some();
            let value = if has_value { words.next() } else { None };
            Flag { forwarder: Some(word), word: inner, value }
        } else {
            let value = if takes_value(&word) { words.next() } else { None };
            Flag { forwarder: None, word, value }
        };
        flags.push(flag);
    }
    flags
}

impl Flag {
    pub(super) fn words(&self) -> impl Iterator<Item = &str> {
        let own = [&self.word].into_iter().chain(&self.value);
        own.flat_map(|word| self.forwarder.iter().chain([word])).map(String::as_str)
    }

    /// Its value, if it is the flag `name`: the next word, or what follows `=` or the name itself.
    pub(super) fn value_of(&self, name: &str) -> Option<&str> {
        let rest = self.word.strip_prefix(name)?;
        match &self.value {
            Some(value) => rest.is_empty().then_some(value),
            // As in `-include-pch`, which is not `-include` with a value.
            None if rest.is_empty() || rest.starts_with('-') => None,
            None if name.starts_with("--") => rest.strip_prefix('='),
            // In `-I=/include`, the sign stands for the system root.
            None if name.len() == 2 || name.starts_with("-i") => Some(rest),
            None => rest.strip_prefix('='),
        }
    }

    pub(super) fn value_among(&self, names: &[&str]) -> Option<&str> {
        names.iter().find_map(|name| self.value_of(name))
    }

    fn is_forwarded(&self) -> bool {
        self.forwarder.is_some()
    }

    pub(super) fn chooses_output(&self) -> bool {
        let has_prefix = OUTPUT_PREFIXES.iter().any(|prefix| self.word.starts_with(prefix));
        !self.is_forwarded() && (has_prefix || OUTPUTS.contains(&self.word.as_str()))
    }

    /// The processors that it names, with commas.
    pub(super) fn targets(&self) -> Option<&str> {
        if self.is_forwarded() {
            return None;
        }
        TARGETS.iter().find_map(|prefix| self.word.strip_prefix(prefix))
    }

    pub(super) fn language(&self) -> Option<&str> {
        if self.is_forwarded() { None } else { self.value_of("-x") }
    }

    pub(super) fn triple(&self) -> Option<&str> {
        self.value_among(&["--target", "-target"])
    }

    /// The folder that it names for clang to read.
    pub(crate) fn folder(&self) -> Option<&str> {
        self.value_among(FOLDERS)
    }

    /// The word, if it is no flag but an input file.
    pub(super) fn input(&self) -> Option<&str> {
        let is_flag = self.is_forwarded() || self.word.starts_with('-');
        if is_flag { None } else { Some(&self.word) }
    }

    pub(crate) fn names_device(&self) -> bool {
        matches!(self.language(), Some("hip" | "cl"))
            || self.targets().is_some_and(|ids| ids.contains("gfx"))
            || self.triple().is_some_and(|it| it.starts_with("amdgcn") || it.starts_with(SPIRV))
    }

    pub(crate) fn names_nvidia(&self) -> bool {
        self.targets().is_some_and(|ids| ids.starts_with("sm_"))
    }

    /// Makes a path that is relative to `folder` mean the same wherever clang runs.
    pub(crate) fn anchored(mut self, folder: &Utf8Path, footprint: &mut Footprint) -> Flag {
        let path = match self.value_among(DATA_FILES).or(self.value_among(CODE_FILES)) {
            Some(file) if footprint.resolve(folder.join(file).as_ref()).is_some() => file,
            // A bare name that is not here is for clang to search for.
            Some(file) if self.value_among(CODE_FILES).is_some() && file.contains('/') => file,
            _ => self.folder().unwrap_or_default(),
        };
        if !path.is_empty() && !path.starts_with('=') {
            let length = path.len();
            let anchored = folder.join(path);
            let word = self.value.as_mut().unwrap_or(&mut self.word);
            word.replace_range(word.len() - length.., anchored.as_str());
        }
        self
    }
}

impl fmt::Display for Flag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Vec::from_iter(self.words()).join(" "))
    }
}

#[cfg(test)]
pub(super) fn parse_line(line: &str) -> Vec<Flag> {
    parse(line.split_whitespace().map(String::from).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_are_anchored_whether_or_not_they_exist_yet() {
        for (given, expected) in [
            ("-Iinc", "-I/p/inc"),
            ("-I /inc", "-I /inc"),
            ("-I=/inc", "-I=/inc"),
            ("-isystem inc", "-isystem /p/inc"),
            ("-iquoteinc", "-iquote/p/inc"),
            ("--rocm-path=rocm", "--rocm-path=/p/rocm"),
            ("-include searched.h", "-include searched.h"),
            ("-Xclang -load -Xclang ./a.so", "-Xclang -load -Xclang /p/./a.so"),
            ("-fplugin=lib/a.so", "-fplugin=/p/lib/a.so"),
            ("-DI=inc", "-DI=inc"),
        ] {
            let [flag] = parse_line(given).try_into().unwrap();
            assert_eq!(flag.anchored("/p".into(), &mut Footprint::default()).to_string(), expected);
        }
    }
}
