//! The code of a code object, decoded as it is reached.

mod polling;
mod registers;
mod step;

use std::sync::OnceLock;

use rewave_isa::Target;
use rewave_object::read::CodeObject;

use crate::fault::Cause;
use crate::{CodePlace, Site, SourceLines};
pub(crate) use step::Step;

/// An executable segment.
struct Code {
    address: u64,
    bytes: Box<[u8]>,
    /// For each dword, the instruction that starts there once it has been reached.
    steps: Box<[OnceLock<Box<Step>>]>,
}

impl Code {
    fn dword(&self, address: u64) -> Option<usize> {
        let offset = address.wrapping_sub(self.address);
        (offset.is_multiple_of(4) && offset / 4 < self.steps.len() as u64)
            .then_some(offset as usize / 4)
    }
}

/// Addresses are those of the code object, wherever it is loaded.
pub(crate) struct Program {
    target: Target,
    segments: Vec<Code>,
    /// By address.
    functions: Vec<(u64, String)>,
    pub(crate) source_lines: Option<Box<dyn SourceLines>>,
}

impl Program {
    pub(crate) fn new(target: Target, object: &CodeObject<'_>) -> Program {
        let executable = object.segments.iter().filter(|segment| segment.executable);
        let segments = executable.map(|segment| Code {
            address: segment.address,
            bytes: segment.bytes.into(),
            steps: (0..segment.bytes.len() / 4).map(|_| OnceLock::new()).collect(),
        });
        let functions = object.symbols.iter().filter(|symbol| symbol.is_function);
        let functions = functions.map(|symbol| (symbol.address, symbol.name.to_owned())).collect();
        Program { target, segments: segments.collect(), functions, source_lines: None }
    }

    pub(crate) fn target(&self) -> Target {
        self.target
    }

    pub(crate) fn contains(&self, address: u64) -> bool {
        self.segments.iter().any(|code| code.dword(address).is_some())
    }

    #[inline]
    pub(crate) fn step(&self, address: u64) -> Result<&Step, Cause> {
        let found = self.segments.iter().find_map(|code| Some((code.dword(address)?, code)));
        let (dword, code) = found.ok_or(Cause::NoCode(address))?;
        match code.steps[dword].get() {
            Some(step) => Ok(step),
            None => self.decode(code, dword),
        }
    }

    #[cold]
    fn decode<'a>(&self, code: &'a Code, dword: usize) -> Result<&'a Step, Cause> {
        let decoded = rewave_isa::decode(self.target, &code.bytes[4 * dword..]);
        let (inst, size) = decoded.map_err(|_| Cause::UnknownInstruction)?;
        let mut step = Step::new(self.target, inst, size)?;
        if polling::polls(self.target, &code.bytes, 4 * dword, &step.inst) {
            step = step.polling();
        }
        Ok(code.steps[dword].get_or_init(|| Box::new(step)))
    }

    pub(crate) fn site(&self, address: u64) -> Site {
        let bytes =
            self.segments.iter().find_map(|code| Some(&code.bytes[4 * code.dword(address)?..]));
        let instruction = match bytes.map(|bytes| (bytes, rewave_isa::decode(self.target, bytes))) {
            Some((_, Ok((inst, _)))) => inst.display(self.target).to_string(),
            Some((bytes, _)) => {
                format!(".long {:#010x}", crate::bytes::little_endian(&bytes[..4]))
            }
            None => "the dispatch".to_owned(),
        };
        let before = self.functions.partition_point(|&(start, _)| start <= address);
        let Some((start, function)) = self.functions[..before].last() else {
            return Site { instruction, location: format!("{address:#x}"), frames: Vec::new() };
        };
        let place = CodePlace { function, function_address: *start, offset: address - start };
        let lines = self.source_lines.as_ref().filter(|_| bytes.is_some());
        let frames = lines.map(|lines| lines.frames(place)).unwrap_or_default();
        Site { instruction, location: format!("{function}+{:#x}", place.offset), frames }
    }
}
