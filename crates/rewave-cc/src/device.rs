//! The code object for one device.

use std::collections::BTreeSet;

use bstr::ByteSlice;
use rewave_ir::partition::{Linking, Partition, partition};
use rewave_tools::jobs::Pipeline;

use crate::{
    front_end::{Traced, trace, trace_to_ir},
    parts::{Generated, Objects, PartCompiler, write_objects},
    plan::Device,
    reason::{Failure, Reason},
    run::run,
};

/// A device's module between its front end and its link.
pub(crate) struct DeviceModule<'a> {
    device: &'a Device,
    compiler: PartCompiler<'a>,
    pub(crate) traced: Traced,
    /// `None` if the compiler has gone on to the object.
    ir: Option<String>,
    partition: Option<Partition>,
}

impl<'a> DeviceModule<'a> {
    /// Runs the front end.
    pub(crate) fn read(device: &'a Device, compiler: PartCompiler<'a>) -> Result<Self, Failure> {
        let pipeline = &compiler.pipeline;
        let stops_at_ir =
            compiler.back_end.is_some() || can_be_cut(pipeline) && pipeline.generates_the_same();
        if !stops_at_ir {
            let traced = trace(&device.compile)?;
            return Ok(DeviceModule { device, compiler, traced, ir: None, partition: None });
        }
        let (traced, ir) = trace_to_ir(&device.compile)?;
        let ir = ir.ok_or(Reason::System)?;
        let partition =
            if can_be_cut(pipeline) { partition(&ir, Linking::Internalised) } else { None };
        Ok(DeviceModule { device, compiler, traced, ir: Some(ir), partition })
    }

    pub(crate) fn parts(&self) -> Vec<(&PartCompiler<'a>, &str)> {
        match &self.partition {
            Some(cut) => {
                cut.parts.iter().map(|part| (&self.compiler, part.text.as_str())).collect()
            }
            None => self.ir.iter().map(|whole| (&self.compiler, whole.as_str())).collect(),
        }
    }

    /// Leaves the code object where the plan has it, and gives all that was printed.
    pub(crate) fn link(&self, objects: &Objects) -> Result<String, Failure> {
        let Some(ir) = &self.ir else {
            return Ok(self.traced.messages.clone() + &run(&self.device.link)?.stderr);
        };
        let Some(objects) = objects else { return self.compile_source() };
        let keeps_address =
            |cut: &Partition| objects.iter().any(|it| names_any(&it.bytes, &cut.addressed));
        if !self.partition.as_ref().is_some_and(keeps_address) {
            return self.link_objects(objects);
        }
        match self.compiler.compile(ir)? {
            Some(whole) => self.link_objects(&[whole]),
            None => self.compile_source(),
        }
    }

    fn compile_source(&self) -> Result<String, Failure> {
        Ok(run(&self.device.compile)?.stderr + &run(&self.device.link)?.stderr)
    }

    fn link_objects(&self, objects: &[Generated]) -> Result<String, Failure> {
        let object = self.device.compile.value("-o").ok_or(Reason::OtherJobs)?;
        let paths = write_objects(objects, object)?;
        let paths = Vec::from_iter(paths.iter().map(String::as_str));
        let linked = self.device.link.replacing(object, &paths).output()?;
        if linked.status.success() {
            let of_parts = String::from_iter(objects.iter().map(|it| it.messages.as_str()));
            return Ok(self.traced.messages.clone() + &of_parts + &linked.stderr);
        }
        // Passing the command on would put LLVM's code where ours was asked for.
        Err(match self.compiler.back_end {
            Some(_) => Failure::Refused(linked.stderr),
            None => Reason::CompilerError.into(),
        })
    }
}

/// Each part has its own copy of a function, so none may be visible to the linker. Debug information
/// changes with any edit.
fn can_be_cut(pipeline: &Pipeline) -> bool {
    pipeline.internalises_functions() && !pipeline.has_debug_information()
}

/// Whether an object may have a symbol of one of these names. Its table ends each with a zero byte.
fn names_any(object: &[u8], names: &BTreeSet<String>) -> bool {
    names.iter().any(|name| object.contains_str(format!("{name}\0")))
}
