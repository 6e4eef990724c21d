//! The flags that a project's files may give: those known to load no code, run no program and write
//! no file. Whoever wrote those files need not be whoever opens the project.

use std::{collections::HashMap, sync::LazyLock};

use super::flag::{DATA_FILES, FOLDERS, Flag, parse};

/// The patterns under each heading of the list.
static LIST: LazyLock<HashMap<&str, Vec<&str>>> = LazyLock::new(|| {
    let mut sections = HashMap::<_, Vec<_>>::new();
    let mut heading = "";
    for line in include_str!("harmless.txt").lines().filter(|line| !line.starts_with('#')) {
        match line.strip_prefix('[').and_then(|line| line.strip_suffix(']')) {
            Some(name) => heading = name,
            None => sections.entry(heading).or_default().extend(line.split_whitespace()),
        }
    }
    sections
});

/// Flags whose value may be any text.
const WITH_TEXT: &[&str] = &[
    "-D",
    "-U",
    "-cuid",
    "-ffile-prefix-map",
    "-fmacro-prefix-map",
    "-fdebug-prefix-map",
    "-fdebug-compilation-dir",
    "-ffile-compilation-dir",
    "-frandom-seed",
    "--hip-device-lib",
];

impl Flag {
    pub(crate) fn is_harmless(&self) -> bool {
        match self.forwarder.as_deref() {
            // Other modes have other flags.
            None if self.word.starts_with("--driver-mode") => {
                matches!(self.value_of("--driver-mode"), Some("gcc" | "g++"))
            }
            None => match (self.language(), self.triple()) {
                (Some(language), _) => has_word("languages", language),
                (_, Some(triple)) => {
                    triple.split('-').all(|it| it.is_empty() || has_word("triples", it))
                }
                _ => self.is_harmless_anywhere() || self.is_listed("driver"),
            },
            Some("-Xclang") => self.is_harmless_anywhere() || self.is_listed("front end"),
            Some("-Xpreprocessor") => self.is_macro() || self.word == "-fopenmp",
            Some("-mllvm") => self.is_listed("llvm"),
            Some(forwarder) if forwarder.starts_with("-Xarch_") && self.value.is_none() => {
                // rewave does not see a target here, and clang runs a program to learn `native`.
                let inner = parse(vec![self.word.clone()]);
                inner.iter().all(|flag| flag.is_harmless() && flag.targets().is_none())
            }
            Some(_) => false,
        }
    }

    fn is_harmless_anywhere(&self) -> bool {
        if let Some(list) = self.word.strip_prefix("-Wp,") {
            return list.split(',').all(|word| parse(vec![word.into()])[0].is_macro());
        }
        match [WITH_TEXT, FOLDERS, DATA_FILES].iter().find_map(|names| self.value_among(names)) {
            Some(value) => is_inert(value),
            None => self.is_listed("anywhere"),
        }
    }

    fn is_macro(&self) -> bool {
        self.value_among(&["-D", "-U"]).is_some_and(is_inert)
    }

    fn is_listed(&self, heading: &str) -> bool {
        let (name, value) = match (&self.value, self.word.split_once('=')) {
            (Some(value), _) => (self.word.as_str(), Some(value.as_str())),
            (None, Some((name, value))) => (name, Some(value)),
            (None, None) => (self.word.as_str(), None),
        };
        // LLVM's own options take one dash or two.
        let name = if heading == "llvm" && name.starts_with("--") { &name[1..] } else { name };
        let is_match = |pattern: &&str| match pattern.strip_suffix('*') {
            Some(prefix) => name.strip_prefix(prefix).is_some_and(|rest| is_plain(rest, "+#-_.")),
            None if value.is_some() => pattern.strip_suffix('=') == Some(name),
            None => *pattern == name,
        };
        let is_word = |value| is_plain(value, "+#-_.,:=") && !value.contains("..");
        LIST[heading].iter().any(is_match) && value.is_none_or(is_word)
    }
}

fn has_word(heading: &str, word: &str) -> bool {
    LIST[heading].iter().any(|pattern| match pattern.strip_suffix('*') {
        Some(prefix) => word.strip_prefix(prefix).is_some_and(|rest| is_plain(rest, ".")),
        None => *pattern == word,
    })
}

/// Whether a value cannot be taken for anything else. The driver hands many on as words of their
/// own, and the front end reads any word that starts with `@` as a response file.
fn is_inert(value: &str) -> bool {
    !value.starts_with(['@', '-'])
}

fn is_plain(text: &str, punctuation: &str) -> bool {
    text.chars().all(|it| it.is_ascii_alphanumeric() || punctuation.contains(it))
}

#[cfg(test)]
mod tests {
    use crate::flags::flag::parse_line;

    #[test]
    fn the_flags_of_real_builds_are_harmless() {
        let line = "-x hip -xc++ -DA=@b -D B -UC -I/a -I a -isystem /b -isystem=/b -include a.h -O3 \
            --offload-arch=gfx90a:xnack- --rocm-path=/opt/rocm --hip-path=/opt/rocm -std=gnu++17 \
            -mllvm -enable-noalias-to-md-conversion=0 -no-pie -Xpreprocessor -fopenmp \
            --driver-mode=g++ --target=x86_64-linux-gnu -target amdgcn-amd-amdhsa --sysroot /s \
            -fPIC -fno-gpu-rdc -fvisibility=hidden -ffast-math -ffp-contract=fast -fopenmp \
            -Wall -Werror=return-type -Wno-c++17-extensions -Wno-#pragma-messages -w -pthread \
            -Wp,-D_FORTIFY_SOURCE=2,-UX -march=native -mavx2 -munsafe-fp-atomics -mcumode \
            -mllvm -amdgpu-early-inline-all=true -mllvm --lsr-drop-solution=1 \
            -mllvm=-inline-threshold=100 -Xarch_device -O2 -Xarch_host -mf16c -nogpulib \
            -Xclang -include -Xclang pch.hxx -Xclang -target-feature -Xclang -packed-fp32-ops \
            -Xclang -finclude-default-header -cl-std=CL2.0 -Rpass-analysis=kernel-resource-usage \
            -ffile-prefix-map=/a/b=. --gpu-max-threads-per-block=256 --offload-compress";
        for flag in parse_line(line) {
            assert!(flag.is_harmless(), "{flag}");
        }
    }

    #[test]
    fn flags_that_load_run_or_write_are_not() {
        for line in [
            "-fplugin=p.so",
            "-fpass-plugin=p.so",
            "--hipspv-pass-plugin=p.so",
            "-Xclang -load -Xclang p.so",
            "-Xclang=-load",
            "-Xclang -fpass-plugin=p.so",
            "-Xclang -include-pch -Xclang a.pch",
            "-Xclang -o -Xclang out",
            "-Xclang -include",
            "-Xarch_device -fplugin=p.so",
            "-Xarch_device -Xclang=-load",
            "-Xarch_device -mllvm=-load=p.so",
            "-Xarch_amdgcn --offload-arch=native",
            "-Xpreprocessor -load -Xpreprocessor p.so",
            "-Wp,-load,p.so",
            "-Wp,-DA,-load,p.so",
            "-Wp,-MD,out",
            "-Wp,-D@flags",
            "-Wl,-plugin=p.so",
            "-Wa,-a=out",
            "-Xlinker -O2",
            "-mllvm -load=p.so",
            "-mllvm -info-output-file=out",
            "-mllvm -amdgpu-module-splitting-print-dotgraph=/out",
            "-mllvm",
            "--config=./a.cfg",
            "--config a.cfg",
            "--config-user-dir=.",
            "--target=../a",
            "--target=nvptx64-nvidia-cuda",
            "-target amdgcn-amd-cuda",
            "-Xarch_device --target=nvptx64",
            "-x f95",
            "--driver-mode=cl",
            "-B.",
            "--ld-path=ld",
            "-fuse-ld=./ld",
            "-ccc-install-dir",
            "-cc1",
            "-D@flags",
            "-I@flags",
            "-I -fplugin=p.so",
            "-I",
            "--rocm-path=@flags",
            "-fvisibility=@flags",
            "-ftime-trace=out",
            "-fsave-optimization-record",
            "-fmodules",
            "-module-dependency-dir",
            "-ivfsoverlay a.yaml",
            "--analyze",
            "other.cpp",
        ] {
            let [flag] = parse_line(line).try_into().unwrap();
            assert!(!flag.is_harmless(), "{line}");
        }
    }
}
