//! A code object that the runtime loads: what `ld.lld -shared` would make of the object file.

use object::elf;
use object::write::elf::{ProgramHeader, SectionHeader, Sym};

use super::elf::{File, add_string, encoder, put_relocation, symbol};
use super::plan::{Comdats, Entry, Plan, RelocationKind, SectionKind};
use super::{Linkage, Module, Visibility, WriteError};

const PAGE: u64 = 0x1000;
const R_AMDGPU_RELATIVE64: u32 = 13;
/// The program headers themselves, three loads, the dynamic section and the note.
const SEGMENTS: usize = 6;
const NOTE: u32 = 1;

pub fn loadable(module: &Module<'_>) -> Result<Vec<u8>, WriteError> {
    link(Plan::new(module, Comdats::Merge)?)
}

pub(super) fn link(mut plan: Plan<'_>) -> Result<Vec<u8>, WriteError> {
    plan.define_section_bounds();
    let plan = &plan;
    let links = Links::new(plan)?;
    let mut linker = Linker {
        plan,
        links: &links,
        file: File::new(plan, SEGMENTS),
        sections: vec![0; plan.sections.len()],
        segments: Vec::new(),
    };
    let tables = linker.lay_out();
    linker.fill_dynamic_symbols(&tables);
    linker.relocate(&tables);
    linker.fill_dynamic_section(&tables);
    Ok(linker.finish(&tables))
}

/// Whether the loader sees the symbol.
fn is_dynamic(entry: &Entry<'_>) -> bool {
    let is_visible = entry.visibility == Visibility::Default
        || entry.visibility == Visibility::Protected && entry.place.is_some();
    is_visible && !entry.is_local()
}

/// Whether the loader decides the symbol's address, by name.
fn is_preemptible(entry: &Entry<'_>) -> bool {
    entry.visibility == Visibility::Default && !entry.is_local()
}

/// What the loader will need, counted before anything is placed.
struct Links {
    /// The plan's symbols that are in `.dynsym`.
    dynamic: Vec<usize>,
    /// Those that have a slot in the global offset table, sorted.
    got: Vec<usize>,
    dynamic_relocations: usize,
}

impl Links {
    fn new(plan: &Plan<'_>) -> Result<Links, WriteError> {
        let mut got = Vec::new();
        let mut pointers = Vec::new();
        for user in &plan.symbols {
            for relocation in plan.relocations_of(user) {
                let target = &plan.symbols[relocation.target];
                // A weak name that nothing can define is null.
                let may_be_absent = match relocation.kind {
                    RelocationKind::Value => continue,
                    RelocationKind::RelLo | RelocationKind::RelHi | RelocationKind::Rel64 => false,
                    kind => {
                        if kind == RelocationKind::Abs64 { &mut pointers } else { &mut got }
                            .push(relocation.target);
                        is_preemptible(target) || target.linkage == Linkage::Weak
                    }
                };
                if target.place.is_none() && !may_be_absent {
                    return Err(WriteError::Undefined {
                        name: target.name.to_string(),
                        user: user.name.to_string(),
                    });
                }
            }
        }
        got.sort_unstable();
        got.dedup();
        let needs_loader = |&&target: &&usize| {
            plan.symbols[target].place.is_some() || is_preemptible(&plan.symbols[target])
        };
        let dynamic_relocations = got.iter().chain(&pointers).filter(needs_loader).count();
        let dynamic =
            (0..plan.symbols.len()).filter(|&index| is_dynamic(&plan.symbols[index])).collect();
        Ok(Links { dynamic, got, dynamic_relocations })
    }
}

/// The indices of the sections that describe the file to the loader.
struct Tables {
    symbols: u32,
    hash: u32,
    strings: u32,
    relocations: u32,
    dynamic: u32,
    got: u32,
    /// Where in `strings` each dynamic symbol's name is.
    names: Vec<u32>,
}

struct Linker<'a> {
    plan: &'a Plan<'a>,
    links: &'a Links,
    file: File,
    /// The ELF index of each of the plan's sections.
    sections: Vec<u32>,
    segments: Vec<ProgramHeader>,
}

const DYNAMIC_TAGS: usize = 9;

impl Linker<'_> {
    fn reserve(&mut self, name: &str, header: SectionHeader, size: u64) -> u32 {
        self.file.section(name, header, |out| out.resize(out.len() + size as usize, 0))
    }

    /// The usual section of a kind comes last, since `.text` ends with the padding that code needs.
    fn place(&mut self, kind: SectionKind) {
        let named = SectionKind::ALL.len()..self.plan.sections.len();
        for index in named.chain([kind as usize]) {
            let section = &self.plan.sections[index];
            if section.kind == kind && !section.is_empty() {
                self.sections[index] = self.file.planned_section(self.plan, section);
            }
        }
    }

    /// Writes every loaded section, leaving zeroes in those that need addresses.
    fn lay_out(&mut self) -> Tables {
        let plan = self.plan;
        let links = self.links;
        let encoder = encoder();
        let count = links.dynamic.len() as u32 + 1;
        let name = |index: usize| &*plan.symbols[links.dynamic[index]].name;

        let strings = self.file.next_index() + 2;
        let symbols = self.reserve(
            ".dynsym",
            encoder.dynsym_section_header(strings, 1),
            u64::from(count) * encoder.sym_size(),
        );
        let hash_of = |number: u32| {
            number.checked_sub(1).map(|index| elf::hash(name(index as usize).as_bytes()))
        };
        let hash = self.file.section(".hash", encoder.hash_section_header(symbols), |out| {
            encoder.hash_table(out, count, count, hash_of)
        });
        let mut text = vec![0];
        let names =
            (0..links.dynamic.len()).map(|index| add_string(&mut text, name(index))).collect();
        self.file.section(".dynstr", encoder.dynstr_section_header(), |out| {
            out.extend_from_slice(&text)
        });
        let header = SectionHeader {
            sh_flags: elf::SHF_ALLOC,
            sh_link: symbols,
            ..encoder.relocation_section_header(true)
        };
        let relocations = self.reserve(
            ".rela.dyn",
            header,
            links.dynamic_relocations as u64 * encoder.rel_size(true),
        );
        self.place(SectionKind::Rodata);
        self.load(NOTE, elf::PF_R);

        let first = self.file.next_index();
        self.place(SectionKind::Text);
        self.load(first, elf::PF_R | elf::PF_X);

        let dynamic = self.reserve(
            ".dynamic",
            encoder.dynamic_section_header(strings),
            DYNAMIC_TAGS as u64 * encoder.dyn_size(),
        );
        let header = SectionHeader {
            sh_type: elf::SHT_PROGBITS,
            sh_flags: elf::SHF_ALLOC | elf::SHF_WRITE,
            sh_addralign: 8,
            ..Default::default()
        };
        let got = self.reserve(".got", header, 8 * links.got.len() as u64);
        [SectionKind::RelocatedRodata, SectionKind::Data, SectionKind::Bss]
            .into_iter()
            .for_each(|kind| self.place(kind));
        self.load(dynamic, elf::PF_R | elf::PF_W);
        Tables { symbols, hash, strings, relocations, dynamic, got, names }
    }

    /// Makes a segment of the sections from `first` on, on pages of its own, and gives them addresses.
    fn load(&mut self, first: u32, p_flags: elf::ProgramFlags) {
        let file_end = self.file.bytes.len() as u64;
        let sections = &mut self.file.headers[first as usize - 1..];
        let p_align = sections.iter().map(|section| section.sh_addralign).fold(PAGE, u64::max);
        let (p_offset, p_vaddr) = match self.segments.last() {
            None => (0, 0),
            Some(last) => (
                sections[0].sh_offset,
                (last.p_vaddr + last.p_memsz).next_multiple_of(p_align)
                    + sections[0].sh_offset % p_align,
            ),
        };
        let mut end = p_vaddr;
        for section in sections {
            section.sh_addr = (p_vaddr + section.sh_offset - p_offset)
                .next_multiple_of(section.sh_addralign.max(1));
            end = section.sh_addr + section.sh_size;
        }
        let p_filesz = file_end - p_offset;
        let p_memsz = end - p_vaddr;
        self.segments.push(ProgramHeader {
            p_type: elf::PT_LOAD,
            p_flags,
            p_offset,
            p_vaddr,
            p_paddr: p_vaddr,
            p_filesz,
            p_memsz,
            p_align,
        });
    }

    fn header(&self, index: u32) -> &SectionHeader {
        &self.file.headers[index as usize - 1]
    }

    /// A symbol's ELF section and its address.
    fn locate(&self, entry: &Entry<'_>) -> Option<(u32, u64)> {
        let (section, offset) = entry.place?;
        Some((
            self.sections[section],
            self.header(self.sections[section]).sh_addr.wrapping_add(offset),
        ))
    }

    fn fill(&mut self, section: u32, bytes: &[u8]) {
        let SectionHeader { sh_offset, sh_size, .. } = *self.header(section);
        self.file.bytes[sh_offset as usize..][..sh_size as usize].copy_from_slice(bytes);
    }

    fn fill_dynamic_symbols(&mut self, tables: &Tables) {
        let mut out = Vec::with_capacity(self.header(tables.symbols).sh_size as usize);
        encoder().null_symbol(&mut out);
        for (&index, &st_name) in self.links.dynamic.iter().zip(&tables.names) {
            let entry = &self.plan.symbols[index];
            encoder().symbol(
                &mut out,
                &Sym { st_name, ..symbol(self.plan, entry, false, self.locate(entry)) },
            );
        }
        self.fill(tables.symbols, &out);
    }

    /// Has the loader store a symbol's address at `address`.
    fn bind(&self, out: &mut Vec<u8>, address: u64, target: usize, addend: i64) {
        let entry = &self.plan.symbols[target];
        if is_preemptible(entry) {
            let number = self.links.dynamic.partition_point(|&index| index < target) + 1;
            put_relocation(out, address, RelocationKind::Abs64 as u32, number as u32, addend);
        } else if let Some((_, value)) = self.locate(entry) {
            put_relocation(out, address, R_AMDGPU_RELATIVE64, 0, addend.wrapping_add(value as i64));
        }
    }

    fn relocate(&mut self, tables: &Tables) {
        let plan = self.plan;
        let got = &self.links.got;
        let got_address = self.header(tables.got).sh_addr;
        let mut for_loader = Vec::new();
        for (slot, &target) in got.iter().enumerate() {
            self.bind(&mut for_loader, got_address + 8 * slot as u64, target, 0);
        }
        for entry in plan.symbols.iter().filter(|entry| !entry.relocations.is_empty()) {
            let Some((section, start)) = self.locate(entry) else { continue };
            let SectionHeader { sh_addr, sh_offset, .. } = *self.header(section);
            for relocation in plan.relocations_of(entry) {
                let address = start + relocation.offset;
                let destination = match relocation.kind {
                    RelocationKind::Value => continue,
                    RelocationKind::Abs64 => {
                        self.bind(&mut for_loader, address, relocation.target, relocation.addend);
                        continue;
                    }
                    RelocationKind::GotLo | RelocationKind::GotHi => {
                        got_address
                            + 8 * got.partition_point(|&target| target < relocation.target) as u64
                    }
                    _ => {
                        self.locate(&plan.symbols[relocation.target]).map_or(0, |(_, value)| value)
                    }
                };
                let distance =
                    destination.wrapping_add_signed(relocation.addend).wrapping_sub(address);
                relocation.kind.store(
                    &mut self.file.bytes[(address - sh_addr + sh_offset) as usize..],
                    distance,
                );
            }
        }
        self.fill(tables.relocations, &for_loader);
    }

    fn fill_dynamic_section(&mut self, tables: &Tables) {
        let relocations = self.header(tables.relocations);
        let strings = self.header(tables.strings);
        let tags: [_; DYNAMIC_TAGS] = [
            (elf::DT_RELA, relocations.sh_addr),
            (elf::DT_RELASZ, relocations.sh_size),
            (elf::DT_RELAENT, encoder().rel_size(true)),
            (elf::DT_SYMTAB, self.header(tables.symbols).sh_addr),
            (elf::DT_SYMENT, encoder().sym_size()),
            (elf::DT_STRTAB, strings.sh_addr),
            (elf::DT_STRSZ, strings.sh_size),
            (elf::DT_HASH, self.header(tables.hash).sh_addr),
            (elf::DT_NULL, 0),
        ];
        let mut out = Vec::new();
        for (tag, value) in tags {
            encoder().dynamic(&mut out, tag, value).expect("any value fits a 64-bit file");
        }
        self.fill(tables.dynamic, &out);
    }

    fn finish(mut self, tables: &Tables) -> Vec<u8> {
        let plan = self.plan;
        let span = |p_type, p_flags, p_offset, address, size, p_align| ProgramHeader {
            p_type,
            p_flags,
            p_offset,
            p_vaddr: address,
            p_paddr: address,
            p_filesz: size,
            p_memsz: size,
            p_align,
        };
        let start = encoder().file_header_size();
        let size = SEGMENTS as u64 * encoder().program_header_size();
        let mut segments = vec![span(elf::PT_PHDR, elf::PF_R, start, start, size, 8)];
        segments.append(&mut self.segments);
        for (p_type, rights, section) in [
            (elf::PT_DYNAMIC, elf::PF_R | elf::PF_W, tables.dynamic),
            (elf::PT_NOTE, elf::PF_R, NOTE),
        ] {
            let header = self.header(section);
            segments.push(span(
                p_type,
                rights,
                header.sh_offset,
                header.sh_addr,
                header.sh_size,
                header.sh_addralign,
            ));
        }

        // What the loader does not see is local from here on.
        let locals = plan
            .symbols
            .iter()
            .filter(|entry| !is_dynamic(entry) && entry.place.is_some() && entry.is_listed());
        let globals = self.links.dynamic.iter().map(|&index| &plan.symbols[index]);
        let symbols: Vec<_> = locals
            .chain(globals)
            .map(|entry| {
                (&*entry.name, symbol(plan, entry, !is_dynamic(entry), self.locate(entry)))
            })
            .collect();
        self.file.symbol_table(symbols.len() - self.links.dynamic.len(), symbols.into_iter());
        self.file.finish(plan, elf::ET_DYN, &segments)
    }
}
