//! The code object for one device, from parts that are each compiled once.

use std::{collections::BTreeSet, fs};

use bstr::ByteSlice;
use rewave_cache::{Cache, Digest, memoize};
use rewave_ir::partition::{Partition, partition};
use serde::{Deserialize, Serialize};

use crate::{
    inputs::is_untraceable,
    job::Job,
    jobserver::Jobserver,
    plan::Device,
    reason::{Failure, Reason},
};

/// Flags whose values only the front end uses. A part's key must not change with them.
const FRONT_END_VALUES: &[&str] = &[
    "-D",
    "-I",
    "-MT",
    "-U",
    "-c-isystem",
    "-cxx-isystem",
    "-idirafter",
    "-imacros",
    "-include",
    "-internal-externc-isystem",
    "-internal-isystem",
    "-iquote",
    "-isysroot",
    "-isystem",
    "-main-file-name",
    "-mlink-bitcode-file",
    "-mlink-builtin-bitcode",
    "-o",
    "-resource-dir",
];
/// The starts of other such flags.
const FRONT_END_FLAGS: &[&str] = &[
    "-cuid=",
    "-discard-value-names",
    "-fcoverage-compilation-dir=",
    "-fdebug-compilation-dir=",
    "-sys-header-deps",
];

/// An output, with what was printed while it was made.
#[derive(Clone, Serialize, Deserialize)]
pub struct Generated {
    pub bytes: Vec<u8>,
    pub messages: String,
}

/// Makes a relocatable object of optimised IR, for a target id. The error is its diagnostics.
pub type BackEnd<'a> = &'a (dyn Fn(&str, String) -> Result<Generated, String> + Sync);

pub(crate) struct DeviceCompiler<'a> {
    /// Of the program that compiles.
    pub(crate) identity: Digest,
    pub(crate) cache: Option<&'a Cache>,
    pub(crate) jobserver: &'a Jobserver,
    /// In place of LLVM's.
    pub(crate) back_end: Option<BackEnd<'a>>,
}

impl DeviceCompiler<'_> {
    /// Leaves the code object where the plan has it, and gives what was printed. `listing` are the
    /// flags with which the front end lists its headers.
    pub(crate) fn compile(&self, device: &Device, listing: &[&str]) -> Result<String, Failure> {
        let compile = device.compile.with(listing);
        let object = compile.value("-o").ok_or(Reason::OtherJobs)?;
        if self.back_end.is_some() || gives_the_same_from_ir(&compile) {
            let front_end = compile.replacing("-emit-obj", &["-emit-llvm", "-disable-llvm-passes"]);
            let mut messages = front_end.run(b"")?.stderr;
            if let Some(parts) =
                self.compile_parts(&device.compile, &fs::read_to_string(object)?)?
            {
                let mut paths = Vec::new();
                for (index, part) in parts.into_iter().enumerate() {
                    paths.push(format!("{object}-{index}"));
                    fs::write(&paths[index], part.bytes)?;
                    messages += &part.messages;
                }
                let link = device
                    .link
                    .replacing(object, &Vec::from_iter(paths.iter().map(String::as_str)));
                return Ok(messages + &self.link(&link)?);
            }
        }
        Ok(compile.run(b"")?.stderr + &device.link.run(b"")?.stderr)
    }

    /// Passing the command on would put LLVM's code where ours was asked for.
    fn link(&self, link: &Job) -> Result<String, Failure> {
        let output = link.output(b"")?;
        match (output.status.success(), self.back_end) {
            (true, _) => Ok(output.stderr),
            (false, Some(_)) => Err(Failure::Refused(output.stderr)),
            (false, None) => Err(Reason::CompilerError.into()),
        }
    }

    /// `None` if LLVM has something to say of a part. Only a run on the source gives that its place.
    fn compile_parts(
        &self,
        compile: &Job,
        module: &str,
    ) -> Result<Option<Vec<Generated>>, Failure> {
        if internalises_functions(compile)
            && let Some(Partition { parts, addressed }) = partition(module)
        {
            let Some(objects) = self.compile_each(compile, parts)? else { return Ok(None) };
            if !objects.iter().any(|object| names_any(&object.bytes, &addressed)) {
                return Ok(Some(objects));
            }
        }
        self.compile_each(compile, vec![module.to_owned()])
    }

    fn compile_each(
        &self,
        compile: &Job,
        mut parts: Vec<String>,
    ) -> Result<Option<Vec<Generated>>, Failure> {
        // No thread should be left alone with a large one at the end.
        parts.sort_by_key(|part| std::cmp::Reverse(part.len()));
        let job = from_ir(compile);
        let Some(back_end) = self.back_end else {
            let objects = self.jobserver.map(&parts, |part| self.run_once(&job, part));
            let is_silent = |object: &Generated| object.messages.is_empty();
            return Ok(objects.into_iter().map(|object| object.filter(is_silent)).collect());
        };
        let optimise = job.replacing("-emit-obj", &["-emit-llvm"]);
        let target = target_id(compile);
        let generate = |part: &String| {
            let optimised = self.run_once(&optimise, part).ok_or(Reason::CompilerError)?;
            let ir = String::from_utf8(optimised.bytes).map_err(|_| Reason::System)?;
            let object = back_end(&target, ir).map_err(Failure::Refused)?;
            Ok(Generated { messages: optimised.messages + &object.messages, ..object })
        };
        self.jobserver.map(&parts, generate).into_iter().collect::<Result<_, _>>().map(Some)
    }

    /// `None` if it fails.
    fn run_once(&self, job: &Job, part: &str) -> Option<Generated> {
        let run = || {
            let output = job.run(part.as_bytes()).ok()?;
            Some(Generated { bytes: output.stdout, messages: output.stderr })
        };
        let reads_more = is_untraceable(part.as_bytes()) || job.named_files().next().is_some();
        match self.cache {
            Some(cache) if !reads_more => {
                memoize(cache, (self.identity, &job.words, part), Option::is_some, run)
            }
            _ => run(),
        }
    }
}

/// Whether an object may have a symbol of one of these names. Its table ends each with a zero byte.
fn names_any(object: &[u8], names: &BTreeSet<String>) -> bool {
    names.iter().any(|name| object.contains_str(format!("{name}\0")))
}

/// Each part has its own copy of a function, so none may be visible to the linker.
fn internalises_functions(compile: &Job) -> bool {
    let level = compile.words.iter().rfind(|word| word.starts_with("-O"));
    compile.has("-amdgpu-internalize-symbols") && level.is_some_and(|level| level != "-O0")
}

/// Whether it is worth stopping at IR, and LLVM's code is then what it would have been.
///
/// clang tells its code generator to fuse all arithmetic only when it reads a source. Debug
/// information changes with any edit, and the compilation's folder goes into it.
fn gives_the_same_from_ir(compile: &Job) -> bool {
    let has_debug_info = compile.words.iter().any(|word| word.starts_with("-debug-info-kind="));
    internalises_functions(compile) && !compile.has("-ffp-contract=fast") && !has_debug_info
}

/// The same job, from IR on standard input to standard output.
fn from_ir(compile: &Job) -> Job {
    let mut job = compile.without_values(FRONT_END_VALUES);
    job.words.retain(|word| !FRONT_END_FLAGS.iter().any(|flag| word.starts_with(flag)));
    // Its last words are `-x hip` and the source.
    job.words.truncate(job.words.len() - 3);
    job.words.extend(["-o", "-", "-x", "ir", "-"].map(String::from));
    job
}

/// Such as `gfx90a:xnack+`.
fn target_id(compile: &Job) -> String {
    let mut id = compile.value("-target-cpu").unwrap_or_default().to_owned();
    for setting in ["sramecc", "xnack"] {
        let signs = compile.values("-target-feature").filter_map(|it| it.strip_suffix(setting));
        if let Some(sign) = signs.last() {
            id += &format!(":{setting}{sign}");
        }
    }
    id
}

#[cfg(test)]
mod tests {
    use super::*;

    fn job(line: &str) -> Job {
        Job { program: "clang".into(), words: line.split(' ').map(String::from).collect() }
    }

    #[test]
    fn a_part_gets_the_flags_of_the_optimiser_and_not_those_of_the_preprocessor() {
        let compile =
            job("-cc1 -O3 -D A -mllvm -x=1 -I inc -cuid=1 -target-cpu gfx942 -o a.o -x hip a.cu");
        assert_eq!(from_ir(&compile), job("-cc1 -O3 -mllvm -x=1 -target-cpu gfx942 -o - -x ir -"));
    }

    #[test]
    fn a_target_keeps_its_settings() {
        let compile = job("-target-cpu gfx90a -target-feature -xnack -target-feature +sramecc");
        assert_eq!(target_id(&compile), "gfx90a:sramecc+:xnack-");
    }
}
