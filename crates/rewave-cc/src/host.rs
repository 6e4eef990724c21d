//! The host's object, which holds the fat binary.

use std::fs;

use rewave_ir::partition::{HostPartition, PLACEHOLDER, partition_host};
use rewave_object::write::localise;
use rewave_tools::jobs::Job;

use crate::{
    front_end::{Traced, trace, trace_to_ir},
    parts::{Generated, Objects, PartCompiler, write_objects},
    reason::{Failure, Reason},
    run::run,
};

/// The host's module between its front end and its link.
pub(crate) struct HostModule<'a> {
    job: &'a Job,
    compiler: PartCompiler<'a>,
    /// `None` if the compiler is to do it all, once the fat binary is there.
    cut: Option<(Traced, HostPartition)>,
}

impl<'a> HostModule<'a> {
    /// Runs the front end, if its IR can go on in parts.
    pub(crate) fn read(job: &'a Job, mut compiler: PartCompiler<'a>) -> Result<Self, Failure> {
        let is_elf = job.value("-triple").is_some_and(|triple| triple.contains("-linux-"));
        let pipeline = &compiler.pipeline;
        if !is_elf
            || has_other_layout(job)
            || pipeline.has_debug_information()
            || !pipeline.generates_the_same()
        {
            return Ok(HostModule { job, compiler, cut: None });
        }
        // This table is by the numbers of the symbols, which a link changes.
        compiler.pipeline = compiler.pipeline.without_flag("-faddrsig");
        let placeholder = format!("{}.placeholder", fat_binary(job)?);
        fs::write(&placeholder, PLACEHOLDER)?;
        let (traced, ir) = trace_to_ir(&job.replacing(fat_binary(job)?, &[&placeholder]))?;
        let cut = ir.and_then(|ir| Some((traced, partition_host(&ir)?)));
        Ok(HostModule { job, compiler, cut })
    }

    pub(crate) fn parts(&self) -> Vec<(&PartCompiler<'a>, &str)> {
        let parts = self.cut.iter().flat_map(|(_, partition)| &partition.parts);
        parts.map(|part| (&self.compiler, part.as_str())).collect()
    }

    /// Gives the object. `linker` is the lld that links the devices' code.
    pub(crate) fn finish(
        mut self,
        objects: Objects,
        linker: &str,
    ) -> Result<(Vec<u8>, Traced), Failure> {
        if let Some((traced, partition)) = self.cut.take()
            && let Some(objects) = objects
            && let Some(object) = self.link(&partition, objects, linker)?
        {
            return Ok((object, traced));
        }
        let traced = trace(self.job)?;
        Ok((fs::read(self.output()?)?, traced))
    }

    fn output(&self) -> Result<&'a str, Reason> {
        self.job.value("-o").ok_or(Reason::OtherJobs)
    }

    /// `None` if a tool has something to say.
    fn link(
        &mut self,
        partition: &HostPartition,
        mut objects: Vec<Generated>,
        linker: &str,
    ) -> Result<Option<Vec<u8>>, Failure> {
        // It changes with any edit, and the whole result is kept anyway.
        self.compiler.store = None;
        if let Some(registration) = partition.registration(&fs::read(fat_binary(self.job)?)?) {
            let Some(object) = self.compiler.compile(&registration)? else { return Ok(None) };
            objects.push(object);
        }

        let output = self.output()?;
        let flags = ["-flavor", "gnu", "--relocatable", "-o", output].map(String::from);
        let words = flags.into_iter().chain(write_objects(&objects, output)?).collect();
        if !run(&Job { program: linker.into(), words }).is_ok_and(|it| it.stderr.is_empty()) {
            return Ok(None);
        }
        Ok(localise(fs::read(output)?, |name| partition.promoted.contains(name)))
    }
}

/// With `.ctors`, objects run in another order than their entries do. With a larger code model, a
/// reference to a variable depends on its size, which the registration is not told.
fn has_other_layout(job: &Job) -> bool {
    job.has("-fno-use-init-array") || job.words.iter().any(|word| word.starts_with("-mcmodel="))
}

fn fat_binary(job: &Job) -> Result<&str, Reason> {
    job.value("-fcuda-include-gpubinary").ok_or(Reason::OtherJobs)
}
