//! Compiles the parts of all of a file's modules, each unless it has been before.

use std::{cmp::Reverse, fs};

use rewave_tools::jobs::{Jobserver, Outcome, Pipeline, Step, Store};

use crate::reason::{Failure, Reason};

/// A relocatable object, with what was printed while it was made.
pub struct Generated {
    pub bytes: Vec<u8>,
    pub messages: String,
}

/// Makes a relocatable object of optimised IR, for a target id. The error is its diagnostics.
pub type BackEnd<'a> = &'a (dyn Fn(&str, String) -> Result<Generated, String> + Sync);

/// Takes the parts of one module to objects.
pub(crate) struct PartCompiler<'a> {
    pub(crate) pipeline: Pipeline,
    pub(crate) store: Option<Store<'a>>,
    /// In place of LLVM's.
    pub(crate) back_end: Option<BackEnd<'a>>,
}

/// `None` if LLVM has something to say of a part. Only a run on the source gives that its place.
pub(crate) type Objects = Option<Vec<Generated>>;

impl PartCompiler<'_> {
    pub(crate) fn compile(&self, part: &str) -> Result<Option<Generated>, Failure> {
        let run = |step| self.pipeline.run(step, part, self.store, &|| {});
        let Some(back_end) = self.back_end else {
            let Outcome { output, messages } = run(Step::Compile);
            return Ok(output
                .filter(|_| messages.is_empty())
                .map(|bytes| Generated { bytes, messages }));
        };
        // Passing the command on would put LLVM's code where ours was asked for.
        let Outcome { output, messages } = run(Step::Optimise);
        let Some(ir) = output else {
            return Err(Failure::Refused(messages + "error: LLVM's optimiser failed\n"));
        };
        let ir = String::from_utf8(ir).map_err(|_| Reason::System)?;
        let object = back_end(&self.pipeline.target(), ir).map_err(Failure::Refused)?;
        Ok(Some(Generated { messages: messages + &object.messages, ..object }))
    }
}

/// The objects of each module.
pub(crate) fn compile_all(
    modules: &[Vec<(&PartCompiler<'_>, &str)>],
    jobserver: &Jobserver,
) -> Result<Vec<Objects>, Failure> {
    let mut tasks = Vec::from_iter(modules.iter().flatten().enumerate());
    // No thread should be left alone with a large one at the end.
    tasks.sort_by_key(|(_, (_, part))| Reverse(part.len()));
    let mut results =
        jobserver.map(&tasks, |&(index, (compiler, part))| (index, compiler.compile(part)));
    results.sort_by_key(|&(index, _)| index);
    let mut results = results.into_iter().map(|(_, result)| result);
    let of_module = |parts: &Vec<_>| {
        let objects: Vec<_> = results.by_ref().take(parts.len()).collect::<Result<_, _>>()?;
        Ok(objects.into_iter().collect())
    };
    modules.iter().map(of_module).collect()
}

/// Gives their paths, which start with `stem`.
pub(crate) fn write_objects(objects: &[Generated], stem: &str) -> Result<Vec<String>, Failure> {
    let write = |(index, object): (usize, &Generated)| {
        let path = format!("{stem}-{index}");
        fs::write(&path, &object.bytes)?;
        Ok(path)
    };
    objects.iter().enumerate().map(write).collect()
}
