//! The source lines of instructions, which are looked up only when a site is put into words.

use std::fmt;
use std::sync::OnceLock;

use rewave_object::image::{Image, SectionKind, SourceLine};
use rewave_report::print::names::{printable, readable};
use serde::Serialize;

/// A place in a source file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Frame {
    /// Demangled.
    pub function: Option<String>,
    pub file: String,
    /// From 1, as the column is.
    pub line: u32,
    pub column: Option<u32>,
}

impl Frame {
    /// `function` may be mangled.
    pub fn new(function: Option<&str>, file: &str, line: u32, column: Option<u32>) -> Frame {
        Frame { function: function.map(readable), file: printable(file), line, column }
    }
}

impl fmt::Display for Frame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)?;
        self.column.iter().try_for_each(|column| write!(f, ":{column}"))?;
        self.function.iter().try_for_each(|function| write!(f, " in {function}"))
    }
}

/// An instruction of a code object.
#[derive(Clone, Copy, Debug)]
pub struct CodePlace<'a> {
    /// The symbol of its function.
    pub function: &'a str,
    /// Where the code object has that function.
    pub function_address: u64,
    /// In bytes from the start of the function.
    pub offset: u64,
}

/// Knows where the instructions of one code object come from.
pub trait SourceLines: Send + Sync {
    /// The instruction's own place, then each call that it was inlined through. An instruction that
    /// has no line takes that of the last one before it in its function.
    fn frames(&self, place: CodePlace<'_>) -> Vec<Frame>;
}

/// The line tables of a code object.
pub(crate) struct Dwarf {
    code_object: Box<[u8]>,
    /// `None` if the sections cannot be read, which does not keep a kernel from running.
    image: OnceLock<Option<Image>>,
}

impl Dwarf {
    pub(crate) fn new(code_object: &[u8]) -> Dwarf {
        Dwarf { code_object: code_object.into(), image: OnceLock::new() }
    }

    fn lines(&self, place: CodePlace<'_>) -> Option<Vec<Frame>> {
        let parse = || rewave_object::read::parse_image(&self.code_object).ok();
        let image = self.image.get_or_init(parse).as_ref()?;
        let section = image.sections.iter().position(|section| {
            let start = place.function_address.wrapping_sub(section.address);
            section.kind == SectionKind::Code && start < section.size
        })?;
        let start = place.function_address - image.sections[section].address;
        let offsets = start as usize..=(start + place.offset) as usize;
        let lines = image.last_source_line(section, offsets)?;
        // Line tables name a function only if something is inlined into it.
        let (outermost, inlined) = lines.split_last()?;
        let inlined = inlined.iter().map(|line| frame(line, None));
        Some(inlined.chain([frame(outermost, Some(place.function))]).collect())
    }
}

impl SourceLines for Dwarf {
    fn frames(&self, place: CodePlace<'_>) -> Vec<Frame> {
        self.lines(place).unwrap_or_default()
    }
}

/// `function` serves if the line names none.
fn frame(source: &SourceLine, function: Option<&str>) -> Frame {
    let column = (source.column > 0).then_some(source.column);
    Frame::new(source.function.as_deref().or(function), &source.file, source.line, column)
}
