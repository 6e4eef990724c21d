//! Modules that are machine code already: assembly and binaries.

use rewave_isa::Target;
use rewave_object::{image::Image, read};
use rewave_resources::recover::{Program, Span, recover};
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use crate::model::BinaryError;

pub(crate) struct Import {
    /// There is at least one, and all are for one target.
    pub(crate) images: Vec<Image>,
    pub(crate) program: Program,
    pub(crate) errors: Vec<rewave_asm::Error>,
    /// For each symbol of assembly, its offset in the text.
    labels: Vec<u32>,
    /// Each function's index in the program.
    indices: FxHashMap<SmolStr, usize>,
}

impl Import {
    fn new(images: Vec<Image>, program: Program) -> Import {
        let names = program.functions.iter().map(|(function, _)| function.name.clone());
        let indices = names.zip(0..).collect();
        Import { images, program, errors: Vec::new(), labels: Vec::new(), indices }
    }

    pub(crate) fn binary(bytes: &[u8], target: Option<Target>) -> Result<Import, BinaryError> {
        Import::images(read::images(&bytes, target).map_err(unreadable)?)
    }

    pub(crate) fn images(images: Vec<Image>) -> Result<Import, BinaryError> {
        if images.is_empty() {
            return Err(unreadable(read::ReadError::Empty));
        }
        let program = recover(&images).map_err(unreadable)?;
        Ok(Import::new(images, program))
    }

    pub(crate) fn assembly(text: &str, target: Option<Target>) -> Import {
        let rewave_asm::Assembled { image, mut errors, definitions } =
            rewave_asm::assemble(text, target);
        let images = vec![image];
        let program = recover(&images).unwrap_or_else(|error| {
            // Any other error is likely to be the cause of this one.
            if errors.is_empty() {
                errors.push(rewave_asm::Error { offset: 0, message: error.to_string() });
            }
            Program::default()
        });
        Import { errors, labels: definitions, ..Import::new(images, program) }
    }

    pub(crate) fn target(&self) -> Target {
        self.images[0].target
    }

    pub(crate) fn span(&self, function: &str) -> Option<&Span> {
        Some(&self.program.functions[*self.indices.get(function)?].1)
    }

    /// Where the text has a function's label.
    pub(crate) fn label(&self, span: &Span) -> Option<usize> {
        Some(*self.labels.get(span.symbol?)? as usize)
    }
}

fn unreadable(error: read::ReadError) -> BinaryError {
    BinaryError(error.to_string())
}
