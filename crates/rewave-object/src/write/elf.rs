//! What the two kinds of ELF file share: sections, symbol tables and headers.

use object::write::elf::{
    Encoder, FileHeader, FileHeaderLayout, ProgramHeader, Rel, SectionHeader, Sym,
};
use object::{LittleEndian, elf};

use super::plan::{Entry, Plan, Section, SectionKind};
use super::{Linkage, Visibility, metadata};

const ELFOSABI_AMDGPU_HSA: elf::OsAbi = elf::OsAbi(64);

/// Local, nameless and undefined.
pub(super) const BARE_SYMBOL: Sym = Sym {
    section: None,
    st_name: 0,
    st_info: elf::SymbolInfo(0),
    st_other: elf::SymbolOther(0),
    st_shndx: elf::SHN_UNDEF,
    st_value: 0,
    st_size: 0,
};

pub(super) fn encoder() -> Encoder<LittleEndian> {
    Encoder::new(LittleEndian, true, elf::EM_AMDGPU)
}

pub(super) fn put_relocation(
    out: &mut Vec<u8>,
    r_offset: u64,
    kind: u32,
    r_sym: u32,
    r_addend: i64,
) {
    encoder().relocation(
        out,
        true,
        &Rel { r_offset, r_sym, r_type: elf::RelocationType(kind), r_addend },
    );
}

/// A file that grows one section at a time. Its headers are filled in last.
pub(super) struct File {
    pub(super) bytes: Vec<u8>,
    /// Section `n` is at index `n - 1`.
    pub(super) headers: Vec<SectionHeader>,
    names: Vec<u8>,
}

impl File {
    /// Starts with the metadata note, as section 1.
    pub(super) fn new(plan: &Plan<'_>, segments: usize) -> File {
        let contents = plan.sections.iter().filter(|section| section.kind != SectionKind::Bss);
        let tables = plan.symbols.iter().map(|entry| 2 * entry.name.len() + 64).sum::<usize>();
        let mut bytes = Vec::with_capacity(
            contents.map(|section| section.size as usize).sum::<usize>() + 2 * tables,
        );
        bytes.resize(
            (encoder().file_header_size() + segments as u64 * encoder().program_header_size())
                as usize,
            0,
        );
        let mut file = File { bytes, headers: Vec::new(), names: vec![0] };
        let note = SectionHeader {
            sh_type: elf::SHT_NOTE,
            sh_flags: elf::SHF_ALLOC,
            sh_addralign: 4,
            ..Default::default()
        };
        file.section(".note", note, |out| metadata::write_note(&plan.metadata, out));
        file
    }

    /// The index that the next section gets.
    pub(super) fn next_index(&self) -> u32 {
        self.headers.len() as u32 + 1
    }

    pub(super) fn header(&mut self, index: u32) -> &mut SectionHeader {
        &mut self.headers[index as usize - 1]
    }

    /// Adds a section whose bytes `write` appends, and gives its index.
    pub(super) fn section(
        &mut self,
        name: &str,
        header: SectionHeader,
        write: impl FnOnce(&mut Vec<u8>),
    ) -> u32 {
        if header.sh_type != elf::SHT_NOBITS {
            self.bytes
                .resize(self.bytes.len().next_multiple_of(header.sh_addralign.max(1) as usize), 0);
        }
        let start = self.bytes.len();
        write(&mut self.bytes);
        let sh_size = header.sh_size + (self.bytes.len() - start) as u64;
        self.headers.push(SectionHeader {
            sh_name: add_string(&mut self.names, name),
            sh_offset: start as u64,
            sh_size,
            ..header
        });
        self.headers.len() as u32
    }

    pub(super) fn planned_section(&mut self, plan: &Plan<'_>, section: &Section<'_>) -> u32 {
        let rights = match section.kind {
            SectionKind::Rodata => elf::SHF_ALLOC,
            SectionKind::Text => elf::SHF_ALLOC | elf::SHF_EXECINSTR,
            _ => elf::SHF_ALLOC | elf::SHF_WRITE,
        };
        let sh_flags = if section.comdat.is_some() { rights | elf::SHF_GROUP } else { rights };
        let header = SectionHeader {
            sh_type: elf::SHT_PROGBITS,
            sh_flags,
            sh_addralign: section.align,
            ..Default::default()
        };
        match section.kind {
            SectionKind::Bss => self.section(
                &section.name(),
                SectionHeader { sh_type: elf::SHT_NOBITS, sh_size: section.size, ..header },
                |_| {},
            ),
            _ => self.section(&section.name(), header, |out| plan.write_section(section, out)),
        }
    }

    /// Adds `.symtab` and its strings, and gives its index. The first `locals` symbols are local.
    pub(super) fn symbol_table<'a>(
        &mut self,
        locals: usize,
        symbols: impl Iterator<Item = (&'a str, Sym)>,
    ) -> u32 {
        let mut strings = vec![0];
        let mut large_indices = vec![0];
        let header = encoder().symtab_section_header(self.next_index() + 1, locals as u32 + 1);
        let table = self.section(".symtab", header, |out| {
            encoder().null_symbol(out);
            for (name, symbol) in symbols {
                let symbol = Sym { st_name: add_string(&mut strings, name), ..symbol };
                large_indices.push(encoder().symbol(out, &symbol).unwrap_or(0));
            }
        });
        self.section(".strtab", encoder().strtab_section_header(), |out| {
            out.extend_from_slice(&strings)
        });
        if large_indices.iter().any(|&index| index != 0) {
            let header = encoder().symtab_shndx_section_header(table);
            self.section(".symtab_shndx", header, |out| {
                out.extend(large_indices.iter().flat_map(|index| index.to_le_bytes()))
            });
        }
        table
    }

    pub(super) fn finish(
        mut self,
        plan: &Plan<'_>,
        e_type: elf::FileType,
        segments: &[ProgramHeader],
    ) -> Vec<u8> {
        let shstrtab_index = self.section(".shstrtab", encoder().strtab_section_header(), |_| {});
        self.header(shstrtab_index).sh_size = self.names.len() as u64;
        self.bytes.extend_from_slice(&self.names);
        self.bytes.resize(self.bytes.len().next_multiple_of(8), 0);
        let layout = FileHeaderLayout {
            e_phoff: if segments.is_empty() { 0 } else { encoder().file_header_size() },
            segment_num: segments.len() as u32,
            e_shoff: self.bytes.len() as u64,
            section_num: self.next_index(),
            shstrtab_index,
        };
        encoder().null_section_header(&mut self.bytes, &layout);
        self.headers.iter().for_each(|header| encoder().section_header(&mut self.bytes, header));

        let header = FileHeader {
            os_abi: ELFOSABI_AMDGPU_HSA,
            abi_version: plan.code_object_version as u8 - 2,
            e_type,
            e_machine: elf::EM_AMDGPU,
            e_entry: 0,
            e_flags: elf::FileFlags(plan.target.elf_flags()),
        };
        let mut head = Vec::new();
        encoder().file_header(&mut head, &header, &layout).expect("the file has section headers");
        segments.iter().for_each(|segment| encoder().program_header(&mut head, segment));
        self.bytes[..head.len()].copy_from_slice(&head);
        self.bytes
    }
}

pub(super) fn add_string(table: &mut Vec<u8>, string: &str) -> u32 {
    let offset = table.len() as u32;
    table.extend_from_slice(string.as_bytes());
    table.push(0);
    offset
}

/// A symbol with no name yet. `place` is its ELF section and its value.
pub(super) fn symbol(
    plan: &Plan<'_>,
    entry: &Entry<'_>,
    is_local: bool,
    place: Option<(u32, u64)>,
) -> Sym {
    let binding = match entry.linkage {
        _ if is_local => elf::STB_LOCAL,
        Linkage::Weak => elf::STB_WEAK,
        _ => elf::STB_GLOBAL,
    };
    let kind = match place {
        None => elf::STT_NOTYPE,
        Some(_) if plan.is_function(entry) => elf::STT_FUNC,
        Some(_) => elf::STT_OBJECT,
    };
    let visibility = match entry.visibility {
        Visibility::Default => elf::STV_DEFAULT,
        Visibility::Hidden => elf::STV_HIDDEN,
        Visibility::Protected => elf::STV_PROTECTED,
    };
    Sym {
        section: place.map(|(section, _)| section),
        st_info: elf::SymbolInfo::new(binding, kind),
        st_other: elf::SymbolOther(0).with_visibility(visibility),
        st_value: place.map_or(0, |(_, value)| value),
        st_size: entry.size,
        ..BARE_SYMBOL
    }
}
