//! Assembles a whole file in llvm-mc's syntax to an [`Image`].
//!
//! There is one pass, since no instruction's size depends on a later label; what refers forwards is
//! filled in at the end. Assembling never fails: it gives an image and errors. An instruction that
//! cannot be read becomes a word that cannot be decoded, and so spoils only its own function.
//!
//! This crate is internal to rewave and has no stable API.

mod data;
mod descriptor;
mod directives;
mod evaluate;
mod expression;
mod infix;
mod instruction;
mod lines;
mod macros;
mod metadata;
mod padding;
mod resolve;
mod symbols;
mod text;

use rewave_isa::Target;
use rewave_object::image::{Image, Inlined};
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use crate::{
    data::Sections,
    descriptor::Kernel,
    macros::{Expander, Line},
    padding::Padding,
    resolve::Fixup,
    symbols::Symbols,
};

/// After this many errors the rest of the file is not read.
const MOST_ERRORS: usize = 10_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Assembled {
    pub image: Image,
    /// By rising offset.
    pub errors: Vec<Error>,
    /// For each of the image's symbols, where the text defines or first mentions it.
    pub definitions: Vec<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// Of the statement, or of the macro call that gave it.
    pub offset: u32,
    pub message: String,
}

/// The text must be under 4 GiB. The target is that which it names, or else `requested`, or else
/// gfx942.
pub fn assemble(text: &str, requested: Option<Target>) -> Assembled {
    // Padding one branch lengthens those that pass over it, which may then need padding too.
    let mut padding = Padding::default();
    loop {
        let assembled = assemble_once(text, requested, &mut padding);
        if !padding.start_over() {
            return assembled;
        }
    }
}

fn assemble_once(text: &str, requested: Option<Target>, padding: &mut Padding) -> Assembled {
    let mut assembler = Assembler {
        image: Image::new(requested.unwrap_or(Target::GFX942)),
        requested,
        modes: directives::Modes::find(text, requested),
        input: Expander::new(text),
        symbols: Symbols::new(),
        sections: Sections::default(),
        fixups: Vec::new(),
        padding,
        kernels: Vec::new(),
        files: FxHashMap::default(),
        source: None,
        at: 0,
        errors: Vec::new(),
    };
    assembler.set_target(assembler.image.target);
    assembler.switch_section(".text", None, None);
    while assembler.errors.len() < MOST_ERRORS
        && let Some(line) = assembler.input.next_line()
    {
        assembler.at = line.offset;
        let result = assembler.line(&line);
        assembler.note(result);
    }
    assembler.finish()
}

/// An error belongs to the statement at hand.
type Result<T> = std::result::Result<T, String>;

struct Assembler<'a> {
    image: Image,
    requested: Option<Target>,
    modes: directives::Modes,
    input: Expander<'a>,
    symbols: Symbols,
    sections: Sections,
    fixups: Vec<Fixup>,
    padding: &'a mut Padding,
    kernels: Vec<Kernel>,
    /// The files of `.file`, by number.
    files: FxHashMap<i64, SmolStr>,
    /// What the last `.loc` said.
    source: Option<Inlined>,
    /// The offset of the statement at hand.
    at: u32,
    errors: Vec<Error>,
}

impl Assembler<'_> {
    fn note(&mut self, result: Result<()>) {
        self.errors.extend(result.err().map(|message| Error { offset: self.at, message }));
    }

    fn line(&mut self, line: &Line<'_>) -> Result<()> {
        self.image.marks_spills |= line.comment.starts_with("-- Begin function");
        let mut rest: &str = &line.code;
        if self.input.is_skipping() {
            let (word, operands) = text::name(rest).unwrap_or_default();
            return self.conditional(&word, operands).unwrap_or(Ok(()));
        }
        while !rest.is_empty() {
            let (word, after) =
                text::name(rest).ok_or_else(|| text::expected("a statement", rest))?;
            if let Some(after) = after.strip_prefix(':') {
                self.label(&word)?;
                rest = after.trim_start();
            } else if let Some(value) = after.strip_prefix('=').filter(|it| !it.starts_with('=')) {
                return self.assign(&word, value);
            } else if self.input.is_macro(&word) {
                return self.input.call(&word, after, self.at);
            } else if word.starts_with('.') {
                return self.directive(&word, after, line.comment);
            } else {
                return self.instruction(rest, line.comment);
            }
        }
        Ok(())
    }
}
