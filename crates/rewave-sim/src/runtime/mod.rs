//! The part of the HSA runtime and the command processor.

mod arguments;
mod dispatch;
mod image;
mod workgroup;

use rewave_isa::Target;
use rewave_object::read::{CodeObject, Kernel, ReadError};

use crate::memory::GlobalMemory;
use crate::program::Program;
use crate::source::Dwarf;
use crate::{Elements, Launch, Outcome, RunError, SourceLines};
use dispatch::Dispatch;
use image::Image;
use workgroup::Runner;

#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error("the simulator does not know the target `{0}`")]
    UnknownTarget(String),
    #[error("the simulator does not run code for {0}, which rewave only reads")]
    OnlyRead(&'static str),
    #[error("the segments overlap or span more than {} GiB", image::MAX_BYTES >> 30)]
    Layout,
    #[error("the dynamic relocation at {0:#x} is outside every segment")]
    Relocation(u64),
}

/// A loaded code object. Every launch starts from the state in which it was loaded.
pub struct Simulator {
    target: Target,
    kernels: Vec<Kernel>,
    image: Image,
    program: Program,
}

impl Simulator {
    pub fn load(code_object: &[u8]) -> Result<Simulator, LoadError> {
        let simulator = Simulator::new(CodeObject::parse(code_object)?)?;
        Ok(simulator.with_source_lines(Dwarf::new(code_object)))
    }

    /// Takes the source lines of sites from `lines`, in place of the code object's line tables.
    pub fn with_source_lines(mut self, lines: impl SourceLines + 'static) -> Simulator {
        self.program.source_lines = Some(Box::new(lines));
        self
    }

    pub fn new(object: CodeObject<'_>) -> Result<Simulator, LoadError> {
        let Some(target) = Target::from_elf_flags(object.flags) else {
            let name = object.target.unwrap_or_else(|| format!("{:#x}", object.flags & 0xff));
            return Err(LoadError::UnknownTarget(name));
        };
        if !target.is_compiled() {
            return Err(LoadError::OnlyRead(target.name()));
        }
        let is_wide = object.kernels.first().is_some_and(|kernel| !kernel.descriptor.wave32());
        let target = target.with_wave_size(if is_wide { 64 } else { 32 }).unwrap_or(target);
        let image = Image::load(&object)?;
        let program = Program::new(target, &object, image::BASE);
        Ok(Simulator { target, kernels: object.kernels, image, program })
    }

    pub fn run(&mut self, launch: &Launch) -> Result<Outcome, RunError> {
        let kernel = find_kernel(&self.kernels, &launch.kernel).map_err(RunError::Refused)?;
        let mut global = GlobalMemory::new(&self.image.regions);
        let dispatch = Dispatch::new(self.target, kernel, launch, &mut global).map_err(|why| {
            RunError::Refused(format!("cannot launch `{}`: {why}", launch.kernel))
        })?;
        let mut runner = Runner::new(&dispatch, &mut self.program, &self.image, &mut global);
        dispatch.workgroups().try_for_each(|id| runner.run(id)).map_err(RunError::Fault)?;
        let (findings, stats) = runner.finish();
        let buffers = dispatch.buffers().iter().map(|buffer| {
            (buffer.index, Elements { ty: buffer.ty, bytes: global.take(buffer.address) })
        });
        Ok(Outcome { buffers: buffers.collect(), findings, stats })
    }
}

fn find_kernel<'a>(kernels: &'a [Kernel], name: &str) -> Result<&'a Kernel, String> {
    const LISTED: usize = 20;
    kernels.iter().find(|kernel| kernel.metadata.name == name).ok_or_else(|| {
        let names: Vec<_> = kernels.iter().take(LISTED).map(|k| k.metadata.name.as_str()).collect();
        match kernels.len() {
            0 => format!("no kernel `{name}`; the code object has none"),
            1..=LISTED => format!("no kernel `{name}`; the kernels are: {}", names.join(", ")),
            _ => format!("no kernel `{name}`; the first kernels are: {}", names.join(", ")),
        }
    })
}
