//! The optimiser and code generator of one front end's job, for IR that is given to them.

use std::{
    path::{Path, PathBuf},
    process::Command,
};

use bstr::ByteSlice;
use rewave_cache::{Cache, Digest, memoize};
use serde::{Deserialize, Serialize};

use super::job::Job;
use crate::{footprint::Stamp, process};

/// Flags whose values only the front end uses. A result's key must not change with them.
const FRONT_END_VALUES: &[&str] = &[
    "-D",
    "-I",
    "-MT",
    "-U",
    "-c-isystem",
    "-cxx-isystem",
    "-dependency-file",
    "-fcuda-include-gpubinary",
    "-idirafter",
    "-imacros",
    "-include",
    "-internal-externc-isystem",
    "-internal-isystem",
    "-iquote",
    "-isysroot",
    "-isystem",
    "-ivfsoverlay",
    "-main-file-name",
    "-mlink-bitcode-file",
    "-o",
    "-resource-dir",
];
/// The starts of other such flags.
const FRONT_END_FLAGS: &[&str] = &[
    "-MP",
    "-cuid=",
    "-discard-value-names",
    "-fcoverage-compilation-dir=",
    "-fdebug-compilation-dir=",
    "-sys-header-deps",
];
const LINK: &str = "-mlink-builtin-bitcode";
/// The flag by which clang 19 and later link the device libraries only after the optimiser.
pub const LINK_AFTERWARDS: &str = "-mlink-builtin-bitcode-postopt";
const ACTIONS: [&str; 3] = ["-S", "-emit-llvm", "-emit-obj"];
/// Of the assembler, which does not list the files that it reads.
const READING_DIRECTIVES: [&[u8]; 2] = [b"incbin", b"include"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pipeline {
    /// With no action, input or output.
    job: Job,
    directory: PathBuf,
    language: String,
    /// Of the program and of the files that its flags name, so that a change makes another pipeline.
    stamps: Vec<Option<Stamp>>,
    names_files: bool,
    /// The device libraries that only the front end links.
    libraries: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    /// From unoptimised IR to a relocatable object.
    Compile,
    /// To optimised IR.
    Optimise,
    /// To optimised IR with the order of each value's uses, on which LLVM's code depends.
    OptimiseForLlvm,
    /// From that to assembly. A section for each function leaves its bytes the same wherever it is.
    Generate,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Outcome {
    /// `None` if it failed.
    pub output: Option<Vec<u8>>,
    pub messages: String,
}

/// Where outcomes are kept.
#[derive(Clone, Copy)]
pub struct Store<'a> {
    pub cache: &'a Cache,
    /// The [`identity`](super::identity) of the pipeline's program.
    pub identity: Digest,
}

impl Pipeline {
    /// `None` unless the job ends in a language and a source, as a front end's does.
    pub fn of(front_end: &Job, directory: &Path) -> Option<Pipeline> {
        let [flags @ .., x, language, _source] = &front_end.words[..] else { return None };
        if x != "-x" {
            return None;
        }
        let job = Job { program: front_end.program.clone(), words: flags.to_vec() };
        let mut job = job.without_values(FRONT_END_VALUES);
        // The front end has linked the device libraries, unless they are also linked afterwards.
        let mut libraries = Vec::new();
        if !job.has(LINK_AFTERWARDS) {
            libraries.extend(job.values(LINK).map(String::from));
            job = job.without_values(&[LINK]);
        }
        job.words.retain(|word| !FRONT_END_FLAGS.iter().any(|flag| word.starts_with(flag)));
        job.words.retain(|word| !ACTIONS.contains(&word.as_str()));

        let files = Vec::from_iter(job.named_files(directory));
        let names_files = !files.is_empty();
        let files = files.into_iter().chain([directory.join(&job.program)]);
        let stamps = files.map(|file| Stamp::at(&file).ok()).collect();
        Some(Pipeline {
            job,
            directory: directory.into(),
            language: language.clone(),
            stamps,
            names_files,
            libraries,
        })
    }

    /// Whether the result for some IR would call `__printf_alloc` and not have it. The optimiser makes
    /// that of OpenCL's `printf`, after the front end has linked what it needed of the device libraries.
    pub fn leaves_printf_unlinked(&self, ir: &str) -> bool {
        let declares_printf =
            |line: &str| line.starts_with("declare ") && line.contains(" @printf(");
        self.is_for_opencl() && !self.libraries.is_empty() && ir.lines().any(declares_printf)
    }

    /// Has the optimiser link `__printf_alloc` first, for which the IR must declare it.
    pub fn linking_printf(mut self, ir: &mut String) -> Pipeline {
        if !ir.contains("@__printf_alloc(") {
            ir.push_str("\ndeclare ptr addrspace(1) @__printf_alloc(i32)\n");
        }
        for library in std::mem::take(&mut self.libraries) {
            self.stamps.push(Stamp::at(&self.directory.join(&library)).ok());
            self.job.words.extend([LINK.into(), library]);
        }
        self.names_files = true;
        self
    }

    pub fn without_flag(mut self, flag: &str) -> Pipeline {
        self.job = self.job.replacing(flag, &[]);
        self
    }

    pub fn program(&self) -> &str {
        &self.job.program
    }

    pub fn is_for_opencl(&self) -> bool {
        matches!(&*self.language, "cl" | "clcpp")
    }

    /// Whether the optimiser makes every function but the kernels internal.
    pub fn internalises_functions(&self) -> bool {
        let level = self.job.words.iter().rfind(|word| word.starts_with("-O"));
        self.job.has("-amdgpu-internalize-symbols") && level.is_some_and(|level| level != "-O0")
    }

    pub fn has_debug_information(&self) -> bool {
        self.job.words.iter().any(|word| word.starts_with("-debug-info-kind="))
    }

    /// Whether the code is what it would have been from the source. clang tells its code generator to
    /// fuse all arithmetic only when it reads one. Code that is made at link time comes from IR anyway.
    pub fn generates_the_same(&self) -> bool {
        let fusing =
            ["-ffp-contract=fast", "-cl-fast-relaxed-math", "-cl-unsafe-math-optimizations"];
        let is_for_link_time =
            self.job.words.iter().any(|it| it == "-fgpu-rdc" || it.starts_with("-flto"));
        is_for_link_time || !fusing.iter().any(|flag| self.job.has(flag))
    }

    /// In rewave's spelling, such as `gfx90a:xnack+`.
    pub fn target(&self) -> String {
        let mut id = self.job.value("-target-cpu").unwrap_or_default().to_owned();
        let sign = |setting| {
            let features = self.job.values("-target-feature");
            features.filter_map(|feature| feature.strip_suffix(setting)).last()
        };
        for setting in ["sramecc", "xnack"] {
            id.extend(sign(setting).map(|sign| format!(":{setting}{sign}")));
        }
        // Before RDNA these are not choices.
        for setting in ["cumode", "wavefrontsize64"] {
            if sign(setting) == Some("+") && !id.starts_with("gfx9") {
                id += &format!(":{setting}+");
            }
        }
        id
    }

    /// `poll` may unwind, which ends the program.
    pub fn run(&self, step: Step, ir: &str, store: Option<Store<'_>>, poll: &dyn Fn()) -> Outcome {
        let run = || match process::run_polling(&mut self.command(step), ir.as_bytes(), poll) {
            Ok(ended) => {
                let output = ended.status.success().then_some(ended.stdout);
                Outcome { output, messages: ended.stderr }
            }
            Err(error) => Outcome { output: None, messages: format!("error: {error}\n") },
        };
        let reads_more = self.names_files || has_reading_directive(ir.as_bytes());
        match store {
            Some(Store { cache, identity }) if !reads_more => {
                let key = (identity, &self.job.words, step, ir);
                memoize(cache, key, |outcome: &Outcome| outcome.output.is_some(), run)
            }
            _ => run(),
        }
    }

    fn command(&self, step: Step) -> Command {
        let action: &[_] = match step {
            Step::Compile => &["-emit-obj"],
            Step::Optimise => &["-emit-llvm"],
            Step::OptimiseForLlvm => &["-emit-llvm", "-emit-llvm-uselists"],
            Step::Generate => &["-S", "-disable-llvm-passes", "-ffunction-sections"],
        };
        let mut command = Command::new(&self.job.program);
        command.current_dir(&self.directory).args(&self.job.words).args(action);
        command.args(["-o", "-", "-x", "ir", "-"]);
        command
    }
}

/// Whether a text may hold assembly that reads a file.
pub fn has_reading_directive(text: &[u8]) -> bool {
    let is_directive = |dot: usize| {
        let after = &text[dot + 1..];
        let length =
            after.iter().take_while(|it| it.is_ascii_alphanumeric() || **it == b'_').count();
        READING_DIRECTIVES.iter().any(|directive| after[..length].eq_ignore_ascii_case(directive))
    };
    text.find_iter(".").any(is_directive)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pipeline(line: &str) -> Pipeline {
        let job =
            Job { program: "clang".into(), words: line.split(' ').map(String::from).collect() };
        Pipeline::of(&job, Path::new("/")).unwrap()
    }

    #[test]
    fn it_has_the_flags_of_the_optimiser_and_not_those_of_the_preprocessor() {
        let line = "-cc1 -O3 -emit-obj -D A -mllvm -x=1 -I inc -cuid=1 -target-cpu gfx942 -o a.o -x hip a.cu";
        assert_eq!(pipeline(line).job.words.join(" "), "-cc1 -O3 -mllvm -x=1 -target-cpu gfx942");
    }

    #[test]
    fn only_opencl_with_printf_needs_the_libraries_again() {
        let of = |language| pipeline(&format!("-cc1 {LINK} ockl.bc -x {language} k"));
        let printing = "declare i32 @printf(ptr addrspace(4), ...)";
        assert!(of("cl").leaves_printf_unlinked(printing));
        assert!(!of("hip").leaves_printf_unlinked(printing));
        assert!(!of("cl").leaves_printf_unlinked("declare i32 @sprintf(ptr, ...)"));
        let mut ir = printing.to_owned();
        let linking = of("cl").linking_printf(&mut ir);
        assert_eq!(linking.job.words, ["-cc1", LINK, "ockl.bc"]);
        assert!(ir.ends_with("@__printf_alloc(i32)\n"));
        assert!(!linking.leaves_printf_unlinked(printing));
    }

    #[test]
    fn a_target_keeps_its_settings() {
        let target = |flags| pipeline(&format!("-target-cpu {flags} -x hip a.cu")).target();
        let both = "gfx90a -target-feature -xnack -target-feature +sramecc";
        assert_eq!(target(both), "gfx90a:sramecc+:xnack-");
        assert_eq!(target("gfx1100 -target-feature +wavefrontsize64"), "gfx1100:wavefrontsize64+");
    }

    #[test]
    fn a_directive_that_reads_a_file_is_seen_however_it_is_written() {
        for text in [r#"asm(".include\t\"x.s\"")"#, r#"asm(".INCBIN \"x\"")"#] {
            assert!(has_reading_directive(text.as_bytes()), "{text}");
        }
        assert!(!has_reading_directive(b"#include <a.h>\nset.includes(1.0);"));
    }
}
