//! Machine code that rewave did not generate: sections, symbols and relocations, as an ELF file or
//! the assembler gives them.

use std::{ops::Range, sync::Arc};

use rewave_isa::Target;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use crate::linkage::{Linkage, Visibility};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Image {
    pub target: Target,
    pub code_object_version: u32,
    pub sections: Vec<Section>,
    pub symbols: Vec<Symbol>,
    /// MessagePack documents, one for each object that was linked in.
    pub metadata: Vec<Vec<u8>>,
    /// For a resource symbol such as `f.num_vgpr` that assembly defines as `max(8, ...)` or
    /// `16+...`, the first term: the share of the function itself.
    pub own_shares: FxHashMap<SmolStr, u32>,
    /// Whether LLVM's comments are there, so that an instruction without one is no spill.
    pub marks_spills: bool,
    /// The file that it was read from, if that can be loaded as it is.
    pub loadable: Option<Box<[u8]>>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Section {
    pub name: SmolStr,
    pub kind: SectionKind,
    pub comdat: Option<SmolStr>,
    /// No two sections that are loaded overlap. Before linking the addresses are made up.
    pub address: u64,
    pub align: u64,
    /// `bytes`, then zeroes.
    pub size: u64,
    pub bytes: Vec<u8>,
    /// By rising offset.
    pub relocations: Vec<Relocation>,
    /// One for each instruction that came from assembly, by rising offset.
    pub rows: Vec<Row>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SectionKind {
    Code,
    Constants,
    Variables,
    Zeroes,
    #[default]
    NotLoaded,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol {
    pub name: SmolStr,
    pub place: SymbolValue,
    pub size: u64,
    pub is_function: bool,
    pub linkage: Linkage,
    pub visibility: Visibility,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SymbolValue {
    Undefined,
    Absolute(u64),
    In { section: usize, offset: u64 },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Relocation {
    pub offset: u64,
    /// One of [`relocation`].
    pub kind: u32,
    /// Without one, the addend is an address.
    pub symbol: Option<usize>,
    pub addend: i64,
}

/// The numbers of `R_AMDGPU_*`.
pub mod relocation {
    pub const ABS32_LO: u32 = 1;
    pub const ABS32_HI: u32 = 2;
    pub const ABS64: u32 = 3;
    pub const REL32: u32 = 4;
    pub const REL64: u32 = 5;
    pub const ABS32: u32 = 6;
    pub const GOT32: u32 = 7;
    pub const GOT32_LO: u32 = 8;
    pub const GOT32_HI: u32 = 9;
    pub const REL32_LO: u32 = 10;
    pub const REL32_HI: u32 = 11;
    pub const RELATIVE64: u32 = 13;
    pub const REL16: u32 = 14;
}

/// What assembly says of an instruction beyond its bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    pub offset: u32,
    /// Where its statement, or the macro call that gave it, starts in the text.
    pub text_offset: u32,
    pub source: Option<Inlined>,
    /// LLVM's comment calls it a spill or a reload.
    pub is_spill: bool,
}

/// A place in a source file, then each call through which it was inlined, outwards.
pub type Inlined = Arc<[SourceLine]>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SourceLine {
    pub file: SmolStr,
    pub line: u32,
    /// 0 if it is not known.
    pub column: u32,
    pub function: Option<SmolStr>,
}

impl Image {
    pub fn new(target: Target) -> Image {
        Image {
            target,
            code_object_version: 6,
            sections: Vec::new(),
            symbols: Vec::new(),
            metadata: Vec::new(),
            own_shares: FxHashMap::default(),
            marks_spills: false,
            loadable: None,
        }
    }

    /// Gives the sections of an image that is not linked addresses that lie well apart.
    pub fn spread_sections(&mut self) {
        let mut next = 0u64;
        for section in self.sections.iter_mut().filter(|it| it.kind != SectionKind::NotLoaded) {
            section.address = (next | 0xffff).wrapping_add(1);
            next = section.address.wrapping_add(section.size);
        }
    }

    pub fn address(&self, place: SymbolValue) -> Option<u64> {
        match place {
            SymbolValue::Undefined => None,
            SymbolValue::Absolute(value) => Some(value),
            SymbolValue::In { section, offset } => {
                Some(self.sections[section].address.wrapping_add(offset))
            }
        }
    }

    /// `symbol + addend`; `None` if the symbol is undefined.
    pub fn destination(&self, relocation: &Relocation) -> Option<u64> {
        let base = relocation.symbol.map_or(Some(0), |it| self.address(self.symbols[it].place));
        Some(base?.wrapping_add_signed(relocation.addend))
    }
}

impl Section {
    pub fn relocation_at(&self, offset: u64) -> Option<&Relocation> {
        let index = self.relocations.binary_search_by_key(&offset, |it| it.offset).ok()?;
        Some(&self.relocations[index])
    }

    pub fn rows_in(&self, offsets: &Range<usize>) -> &[Row] {
        let before = |end: usize| self.rows.partition_point(|row| (row.offset as usize) < end);
        &self.rows[before(offsets.start)..before(offsets.end)]
    }
}
