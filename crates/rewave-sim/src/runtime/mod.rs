//! The part of the HSA runtime and the command processor.

mod arguments;
mod device;
mod dispatch;
mod findings;
mod grid;
mod host;
mod image;
mod probing;
mod standstill;
mod workgroup;

use std::sync::atomic::{AtomicU64, Ordering};

use rewave_isa::Target;
use rewave_object::read::{CodeObject, Kernel, ReadError};

use crate::program::Program;
use crate::source::Dwarf;
use crate::{Launch, Outcome, RunError, SourceLines};
pub use device::{Device, MemoryError};
pub use grid::Options;
use image::Image;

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

/// A code object that is ready to run, on any number of devices and threads.
pub struct Simulator {
    /// By which a device knows whether it has loaded this one.
    id: u64,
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
        let image = Image::new(&object)?;
        let program = Program::new(target, &object);
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        Ok(Simulator { id, target, kernels: object.kernels, image, program })
    }

    pub fn kernels(&self) -> &[Kernel] {
        &self.kernels
    }

    /// Runs a launch on a device of its own, with the default options.
    pub fn run(&self, launch: &Launch) -> Result<Outcome, RunError> {
        Device::default().launch(self, launch, &Options::default())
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
