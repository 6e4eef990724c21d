//! The symbols, sections and relocations of a module, before any file format.

use std::borrow::Cow;
use std::ops::Range;

use rewave_isa::Target;
use rewave_isa::code::{Address, Fixup, FixupKind};
use rewave_isa::descriptor::KernelDescriptor;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Descriptor, Function, LdsTable, Linkage, Module, Symbol, Variable, Visibility, WriteError,
};

const KERNEL_ALIGN: u64 = 256;
const FUNCTION_ALIGN: u64 = 4;
const LARGEST_ALIGN: u64 = 1 << 30;
const FILE_LIMIT: u64 = 1 << 31;
const MEMORY_LIMIT: u64 = 1 << 40;

/// `s_nop 0`, which fills the gaps in code.
pub(super) const NOP: u32 = 0xbf80_0000;
/// The instruction cache fetches ahead, so code ends with this many more lines.
pub(super) const PREFETCHED_LINES: u64 = 16;
pub(super) const CACHE_LINE: u64 = 64;

pub(super) struct Plan<'a> {
    pub(super) target: Target,
    pub(super) code_object_version: u32,
    /// The metadata document, as MessagePack.
    pub(super) metadata: Vec<u8>,
    /// Functions in the module's order, then descriptors, variables, tables, aliases and imports.
    pub(super) symbols: Vec<Entry<'a>>,
    /// One of each kind, in the order of [`SectionKind::ALL`], then named ones and those of comdats.
    pub(super) sections: Vec<Section<'a>>,
    pub(super) relocations: Vec<Relocation>,
    by_name: FxHashMap<Cow<'a, str>, usize>,
}

pub(super) struct Entry<'a> {
    pub(super) name: Cow<'a, str>,
    pub(super) linkage: Linkage,
    pub(super) visibility: Visibility,
    pub(super) content: Content<'a>,
    /// The section's index and the offset in it; `None` for an import.
    pub(super) place: Option<(usize, u64)>,
    pub(super) size: u64,
    pub(super) align: u64,
    /// Its part of [`Plan::relocations`].
    pub(super) relocations: Range<usize>,
}

#[derive(Clone, Copy)]
pub(super) enum Content<'a> {
    Function(&'a Function<'a>),
    /// With its kernel's index among the symbols.
    Descriptor(&'a Descriptor, usize),
    Variable(&'a Variable<'a>),
    LdsTable(&'a LdsTable<'a>),
    Alias {
        target: usize,
        offset: u64,
    },
    /// A whole section of an image. No symbol table lists it.
    Section(&'a [u8]),
    /// A name for a place in such a section.
    Label {
        is_function: bool,
    },
    Import,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum SectionKind {
    Rodata,
    Text,
    /// Constant once the loader has filled in its pointers.
    RelocatedRodata,
    Data,
    Bss,
}

pub(super) struct Section<'a> {
    pub(super) kind: SectionKind,
    /// The name that the program gave it.
    pub(super) given_name: Option<&'a str>,
    pub(super) comdat: Option<&'a str>,
    pub(super) size: u64,
    pub(super) align: u64,
    /// The symbols whose bytes it holds, by rising offset.
    pub(super) members: Vec<usize>,
}

#[derive(Clone, Copy)]
pub(super) struct Relocation {
    /// From the start of the symbol that holds it.
    pub(super) offset: u64,
    pub(super) kind: RelocationKind,
    pub(super) target: usize,
    pub(super) addend: i64,
}

/// Numbered as `R_AMDGPU_*`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum RelocationKind {
    /// No relocation: the addend is the 32-bit value.
    Value = 0,
    Abs64 = 3,
    Rel64 = 5,
    GotLo = 8,
    GotHi = 9,
    RelLo = 10,
    RelHi = 11,
}

impl SectionKind {
    pub(super) const ALL: [SectionKind; 5] =
        [Self::Rodata, Self::Text, Self::RelocatedRodata, Self::Data, Self::Bss];

    pub(super) fn name(self) -> &'static str {
        [".rodata", ".text", ".data.rel.ro", ".data", ".bss"][self as usize]
    }

    /// The kind into whose section a linker gathers one of this name.
    pub(super) fn gathering(name: &str) -> Option<SectionKind> {
        Self::ALL.into_iter().find(|kind| {
            name.strip_prefix(kind.name()).is_some_and(|it| it.is_empty() || it.starts_with('.'))
        })
    }

    fn of(variable: &Variable<'_>) -> SectionKind {
        let named = variable.symbol.section.map(SectionKind::gathering);
        match (variable.constant, variable.pointers.is_empty()) {
            (true, true) => SectionKind::Rodata,
            _ if matches!(named, Some(None | Some(SectionKind::Data))) => SectionKind::Data,
            (true, false) => SectionKind::RelocatedRodata,
            (false, true) if variable.bytes.iter().all(|&byte| byte == 0) => SectionKind::Bss,
            (false, _) => SectionKind::Data,
        }
    }
}

impl<'a> Section<'a> {
    fn new(kind: SectionKind, given_name: Option<&'a str>, comdat: Option<&'a str>) -> Section<'a> {
        Section { kind, given_name, comdat, size: 0, align: 1, members: Vec::new() }
    }

    pub(super) fn name(&self) -> String {
        match (self.given_name, self.comdat) {
            (Some(name), _) => name.into(),
            (None, Some(comdat)) => format!("{}.{comdat}", self.kind.name()),
            (None, None) => self.kind.name().into(),
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.size == 0 && self.members.is_empty()
    }
}

impl Entry<'_> {
    pub(super) fn is_listed(&self) -> bool {
        !matches!(self.content, Content::Section(_))
    }

    pub(super) fn is_local(&self) -> bool {
        matches!(self.linkage, Linkage::Private | Linkage::Internal)
    }
}

/// Whether comdats get sections of their own, for a linker to choose among.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Comdats {
    Keep,
    Merge,
}

impl<'a> Plan<'a> {
    pub(super) fn new(module: &'a Module<'a>, comdats: Comdats) -> Result<Plan<'a>, WriteError> {
        let version = module.code_object_version;
        let metadata = super::metadata::pack(module);
        if !matches!(version, 5 | 6) {
            return Err(WriteError::Version(version));
        }
        let mut builder = Builder::new(module.target, version, metadata, comdats);
        let count = module.functions.len() + module.variables.len() + module.aliases.len();
        builder.plan.symbols.reserve(count);
        builder.plan.by_name.reserve(count);
        builder.declarations.extend(module.declarations.iter().map(|symbol| (symbol.name, symbol)));
        builder.define_all(module)?;
        builder.relocate_all()?;
        Ok(builder.plan)
    }

    pub(super) fn find(&self, name: &str) -> Option<usize> {
        self.by_name.get(name).copied()
    }

    /// Defines `__start_NAME` and `__stop_NAME` where they are asked for, as a linker does.
    pub(super) fn define_section_bounds(&mut self) {
        for (index, section) in self.sections.iter().enumerate() {
            let Some(name) = section.given_name else { continue };
            for (bound, offset) in [("start", 0), ("stop", section.size)] {
                let Some(&symbol) = self.by_name.get(&*format!("__{bound}_{name}")) else {
                    continue;
                };
                let entry = &mut self.symbols[symbol];
                if entry.place.is_none() {
                    entry.place = Some((index, offset));
                    entry.content = Content::Label { is_function: false };
                    entry.visibility = Visibility::Hidden;
                }
            }
        }
    }

    pub(super) fn is_function(&self, entry: &Entry<'_>) -> bool {
        match entry.content {
            Content::Alias { target, .. } => {
                matches!(self.symbols[target].content, Content::Function(_))
            }
            content => {
                matches!(content, Content::Function(_) | Content::Label { is_function: true })
            }
        }
    }

    pub(super) fn relocations_of(&self, entry: &Entry<'_>) -> &[Relocation] {
        &self.relocations[entry.relocations.clone()]
    }

    /// Appends a section's bytes, with zeroes where addresses go.
    pub(super) fn write_section(&self, section: &Section<'_>, out: &mut Vec<u8>) {
        let start = out.len();
        let pad_to = |out: &mut Vec<u8>, offset: u64| {
            let end = start + offset as usize;
            while section.kind == SectionKind::Text && out.len() < end {
                out.extend_from_slice(&NOP.to_le_bytes());
            }
            out.resize(end, 0);
        };
        for entry in section.members.iter().map(|&member| &self.symbols[member]) {
            pad_to(out, entry.place.map_or(0, |(_, offset)| offset));
            let at = out.len();
            match entry.content {
                Content::Function(function) => out.extend_from_slice(&function.code.bytes),
                Content::Descriptor(descriptor, _) => out.extend(descriptor.to_bytes(self.target)),
                Content::Variable(variable) => out.extend_from_slice(variable.bytes),
                Content::LdsTable(table) => {
                    out.extend(table.offsets.iter().flat_map(|offset| offset.to_le_bytes()))
                }
                Content::Section(bytes) => out.extend_from_slice(bytes),
                Content::Alias { .. } | Content::Label { .. } | Content::Import => {}
            }
            out.resize(at + entry.size as usize, 0);
            for relocation in self.relocations_of(entry) {
                let value =
                    if relocation.kind == RelocationKind::Value { relocation.addend } else { 0 };
                relocation.kind.store(&mut out[at + relocation.offset as usize..], value as u64);
            }
        }
        pad_to(out, section.size);
    }
}

impl RelocationKind {
    fn size(self) -> u64 {
        if matches!(self, Self::Abs64 | Self::Rel64) { 8 } else { 4 }
    }

    /// Puts its part of `value` at the start of `place`.
    pub(super) fn store(self, place: &mut [u8], value: u64) {
        let value = if matches!(self, Self::GotHi | Self::RelHi) { value >> 32 } else { value };
        let size = self.size() as usize;
        place[..size].copy_from_slice(&value.to_le_bytes()[..size]);
    }
}

fn lds_table_name(variable: &str) -> String {
    format!("amdgpu.lds_offsets.{variable}")
}

pub(super) fn malformed(name: &str, problem: &'static str) -> WriteError {
    WriteError::Malformed { name: name.into(), problem }
}

pub(super) struct Builder<'a> {
    pub(super) plan: Plan<'a>,
    comdats: Comdats,
    /// The sections after the usual ones, by their kind, given name and comdat.
    further_sections: FxHashMap<(SectionKind, Option<&'a str>, Option<&'a str>), usize>,
    named_kinds: FxHashMap<&'a str, SectionKind>,
    declarations: FxHashMap<&'a str, &'a Symbol<'a>>,
    /// Bounds on the bytes so far in the file and in memory.
    totals: [u64; 2],
}

impl<'a> Builder<'a> {
    pub(super) fn new(target: Target, version: u32, metadata: Vec<u8>, comdats: Comdats) -> Self {
        let plan = Plan {
            target,
            code_object_version: version,
            metadata,
            symbols: Vec::new(),
            sections: SectionKind::ALL.map(|kind| Section::new(kind, None, None)).into(),
            relocations: Vec::new(),
            by_name: FxHashMap::default(),
        };
        let (further_sections, named_kinds, declarations) = Default::default();
        Builder { plan, comdats, further_sections, named_kinds, declarations, totals: [0; 2] }
    }

    pub(super) fn end_text(&mut self) {
        let text = &mut self.plan.sections[SectionKind::Text as usize];
        text.size = text.size.next_multiple_of(CACHE_LINE) + PREFETCHED_LINES * CACHE_LINE;
        text.align = text.align.max(CACHE_LINE);
    }

    fn define_all(&mut self, module: &'a Module<'a>) -> Result<(), WriteError> {
        for function in &module.functions {
            let mut symbol = function.symbol;
            let size = function.code.bytes.len() as u64;
            if !size.is_multiple_of(4) {
                return Err(malformed(symbol.name, "ends inside an instruction"));
            }
            // Its descriptor points at it with a relocation that the loader does not have.
            if function.kernel.is_some() && symbol.visibility == Visibility::Default {
                symbol.visibility = Visibility::Protected;
            }
            let align = if function.kernel.is_some() { KERNEL_ALIGN } else { FUNCTION_ALIGN }
                .max(function.align.into());
            self.define(
                symbol.name.into(),
                &symbol,
                Content::Function(function),
                SectionKind::Text,
                size,
                align,
            )?;
        }
        self.end_text();

        for (index, function) in module.functions.iter().enumerate() {
            if let Some(kernel) = function.kernel {
                let symbol = Symbol {
                    visibility: self.plan.symbols[index].visibility,
                    section: None,
                    ..function.symbol
                };
                let name = format!("{}.kd", symbol.name);
                let size = KernelDescriptor::SIZE as u64;
                self.define(
                    name.into(),
                    &symbol,
                    Content::Descriptor(kernel.descriptor, index),
                    SectionKind::Rodata,
                    size,
                    size,
                )?;
            }
        }
        // A named section has one set of rights, so one variable that is written decides for all.
        let written = module.variables.iter().filter(|it| SectionKind::of(it) == SectionKind::Data);
        let writable: FxHashSet<&str> = written.filter_map(|it| it.symbol.section).collect();
        for variable in &module.variables {
            let is_shared = variable.symbol.section.is_some_and(|it| writable.contains(it));
            let kind = if is_shared { SectionKind::Data } else { SectionKind::of(variable) };
            let Variable { symbol, size, align, bytes, .. } = variable;
            if bytes.len() as u64 > *size {
                return Err(malformed(symbol.name, "has an initial value larger than itself"));
            }
            self.define(
                symbol.name.into(),
                symbol,
                Content::Variable(variable),
                kind,
                *size,
                (*align).into(),
            )?;
        }
        for table in &module.lds_tables {
            let symbol = Symbol {
                name: "",
                linkage: Linkage::Internal,
                visibility: Visibility::Default,
                comdat: None,
                section: None,
            };
            let name = lds_table_name(table.variable);
            let size = 4 * table.offsets.len() as u64;
            self.define(
                name.into(),
                &symbol,
                Content::LdsTable(table),
                SectionKind::Rodata,
                size,
                4,
            )?;
        }
        for alias in &module.aliases {
            let found = self
                .plan
                .find(alias.target)
                .and_then(|target| Some((target, self.plan.symbols[target].place?)));
            let (target, (section, start)) = found.ok_or_else(|| {
                malformed(alias.symbol.name, "is an alias of nothing in this module")
            })?;
            let size = self.plan.symbols[target].size.saturating_sub(alias.offset);
            let entry = self.add(
                alias.symbol.name.into(),
                &alias.symbol,
                Content::Alias { target, offset: alias.offset },
            )?;
            (entry.place, entry.size) = (Some((section, start.wrapping_add(alias.offset))), size);
        }
        Ok(())
    }

    pub(super) fn add(
        &mut self,
        name: Cow<'a, str>,
        symbol: &Symbol<'_>,
        content: Content<'a>,
    ) -> Result<&mut Entry<'a>, WriteError> {
        if name.is_empty() || name.contains('\0') {
            return Err(WriteError::Unspellable { name: name.into(), format: "ELF" });
        }
        let index = self.plan.symbols.len();
        if self.plan.by_name.insert(name.clone(), index).is_some() {
            return Err(WriteError::Duplicate(name.into()));
        }
        let Symbol { linkage, visibility, .. } = *symbol;
        self.plan.symbols.push(Entry {
            name,
            linkage,
            visibility,
            content,
            place: None,
            size: 0,
            align: 1,
            relocations: 0..0,
        });
        Ok(&mut self.plan.symbols[index])
    }

    pub(super) fn define(
        &mut self,
        name: Cow<'a, str>,
        symbol: &Symbol<'a>,
        content: Content<'a>,
        kind: SectionKind,
        size: u64,
        align: u64,
    ) -> Result<(), WriteError> {
        let align = align.max(1);
        if !align.is_power_of_two() || align > LARGEST_ALIGN {
            return Err(malformed(&name, "has an alignment that is no power of two up to 1 GiB"));
        }
        let [file, memory] = &mut self.totals;
        *memory = memory.saturating_add(size).saturating_add(align);
        *file = if kind == SectionKind::Bss {
            *file
        } else {
            file.saturating_add(size).saturating_add(align)
        };
        if *file > FILE_LIMIT || *memory > MEMORY_LIMIT {
            return Err(WriteError::TooLarge(name.into()));
        }
        let index = self.section_for(&name, symbol, kind)?;
        let section = &mut self.plan.sections[index];
        let offset = section.size.next_multiple_of(align);
        (section.size, section.align) = (offset + size, section.align.max(align));
        section.members.push(self.plan.symbols.len());
        let entry = self.add(name, symbol, content)?;
        (entry.place, entry.size, entry.align) = (Some((index, offset)), size, align);
        Ok(())
    }

    fn section_for(
        &mut self,
        name: &str,
        symbol: &Symbol<'a>,
        kind: SectionKind,
    ) -> Result<usize, WriteError> {
        let is_linked = self.comdats == Comdats::Merge;
        let comdat = symbol.comdat.filter(|_| !is_linked);
        let given_name = symbol.section.filter(|&given| match SectionKind::gathering(given) {
            Some(gathering) => !is_linked && gathering == kind && given != kind.name(),
            None => true,
        });
        if let Some(given) = given_name {
            if given.contains(|it: char| it.is_control() || it == '"' || it == '\\') {
                return Err(malformed(name, "has a section whose name assembly cannot spell"));
            }
            if *self.named_kinds.entry(given).or_insert(kind) != kind {
                return Err(malformed(
                    name,
                    "shares its section with a symbol that has other rights",
                ));
            }
        } else if comdat.is_none() {
            return Ok(kind as usize);
        }
        let sections = &mut self.plan.sections;
        Ok(*self.further_sections.entry((kind, given_name, comdat)).or_insert_with(|| {
            sections.push(Section::new(kind, given_name, comdat));
            sections.len() - 1
        }))
    }

    fn relocate_all(&mut self) -> Result<(), WriteError> {
        let mut kernel_id = 0;
        for index in 0..self.plan.symbols.len() {
            let first = self.plan.relocations.len();
            match self.plan.symbols[index].content {
                Content::Function(function) => {
                    for fixup in &function.code.fixups {
                        let relocation = self.fixup(function, kernel_id, fixup)?;
                        self.plan.relocations.push(relocation);
                    }
                    kernel_id += u32::from(function.kernel.is_some());
                }
                Content::Descriptor(_, target) => {
                    let offset = KernelDescriptor::ENTRY_OFFSET as u64;
                    self.plan.relocations.push(Relocation {
                        offset,
                        kind: RelocationKind::Rel64,
                        target,
                        addend: offset as i64,
                    });
                }
                Content::Variable(variable) => {
                    for pointer in &variable.pointers {
                        let target = self.reference(pointer.target)?;
                        let offset = pointer.offset;
                        let addend = pointer.addend;
                        self.plan.relocations.push(Relocation {
                            offset,
                            kind: RelocationKind::Abs64,
                            target,
                            addend,
                        });
                    }
                }
                _ => {}
            }
            let entry = &mut self.plan.symbols[index];
            entry.relocations = first..self.plan.relocations.len();
            let end = self.plan.relocations[first..].iter().try_fold(0, |end, relocation| {
                relocation
                    .offset
                    .checked_add(relocation.kind.size())
                    .filter(|_| relocation.offset >= end)
            });
            if end.is_none_or(|end| end > entry.size) {
                return Err(malformed(
                    &entry.name,
                    "has relocations that overlap or lie outside it",
                ));
            }
        }
        Ok(())
    }

    fn fixup(
        &mut self,
        function: &Function<'_>,
        kernel_id: u32,
        fixup: &'a Fixup,
    ) -> Result<Relocation, WriteError> {
        let name = function.symbol.name;
        let kernel = || {
            function.kernel.ok_or_else(|| malformed(name, "needs a value that only a kernel has"))
        };
        let (kind, target, value) = match &fixup.kind {
            FixupKind::RelLo(address) => (RelocationKind::RelLo, self.near(name, address)?, 0),
            FixupKind::RelHi(address) => (RelocationKind::RelHi, self.near(name, address)?, 0),
            FixupKind::GotLo(target) => (RelocationKind::GotLo, self.reference(target)?, 0),
            FixupKind::GotHi(target) => (RelocationKind::GotHi, self.reference(target)?, 0),
            FixupKind::KernelId => (RelocationKind::Value, 0, kernel().map(|_| kernel_id)?),
            FixupKind::DynamicLdsBase => (RelocationKind::Value, 0, kernel()?.dynamic_lds_base),
            FixupKind::StaticLdsSize => (RelocationKind::Value, 0, kernel()?.descriptor.lds_bytes),
        };
        Ok(Relocation {
            offset: fixup.offset.into(),
            kind,
            target,
            addend: fixup.addend.wrapping_add(value.into()),
        })
    }

    /// The symbol at an address that code reaches by its distance.
    fn near(&mut self, user: &str, address: &'a Address) -> Result<usize, WriteError> {
        let target = match address {
            Address::Symbol(name) => self.reference(name)?,
            Address::LdsTable(variable) => self
                .plan
                .find(&lds_table_name(variable))
                .ok_or_else(|| malformed(user, "reads an LDS table that the module lacks"))?,
        };
        // A linker refuses a fixed distance to a name that the loader could bind elsewhere.
        let entry = &mut self.plan.symbols[target];
        if entry.visibility == Visibility::Default && !entry.is_local() {
            entry.visibility = Visibility::Protected;
        }
        Ok(target)
    }

    fn reference(&mut self, name: &'a str) -> Result<usize, WriteError> {
        if let Some(index) = self.plan.find(name) {
            return Ok(index);
        }
        let external = Symbol {
            name,
            linkage: Linkage::External,
            visibility: Visibility::Default,
            comdat: None,
            section: None,
        };
        let symbol = self.declarations.get(name).map_or(external, |symbol| **symbol);
        self.add(name.into(), &symbol, Content::Import)?;
        Ok(self.plan.symbols.len() - 1)
    }
}
