//! A code object or a relocatable object, section by section.

use object::read::elf::{FileHeader, SectionHeader};
use object::{
    CompressionFormat, LittleEndian, Object, ObjectSection, ObjectSymbol, RelocationFlags,
    RelocationTarget, SymbolKind, SymbolSection, elf,
};
use rewave_isa::{Target, target::Features};

use super::compression::{Method, decompress};
use super::{Elf, Metadata, NT_AMDGPU_METADATA, ReadError};
use crate::image::{Image, Relocation, Section, SectionKind, Symbol, SymbolValue};
use crate::linkage::{Linkage, Visibility};

fn open(data: &[u8]) -> Result<Elf<'_>, ReadError> {
    let file = Elf::parse(data).map_err(|error| {
        ReadError::Damaged(format!("the code object is truncated or corrupt: {error}"))
    })?;
    if file.elf_header().e_machine(LittleEndian) != elf::EM_AMDGPU {
        return Err(ReadError::NotAmdgpu);
    }
    Ok(file)
}

/// The id of a code object's target, even if that is not supported.
pub(super) fn target_id(data: &[u8]) -> Result<String, ReadError> {
    let file = open(data)?;
    let flags = file.elf_header().e_flags(LittleEndian).0;
    if let Some(target) = Target::from_elf_flags(flags) {
        return Ok(target.to_string());
    }
    let named = documents(&file)?.iter().find_map(|it| Metadata::parse(it).ok()?.target);
    let id = named.as_deref().and_then(|name| Some(name.split_once("--")?.1.to_owned()));
    Ok(id.unwrap_or_else(|| format!("processor {:#x}", flags & 0xff)))
}

pub fn parse(data: &[u8]) -> Result<Image, ReadError> {
    let file = open(data)?;
    let header = file.elf_header();
    let mut image = Image::new(target_id(data)?.parse()?);
    image.code_object_version = u32::from(header.e_ident().abi_version) + 2;
    if !(4..=6).contains(&image.code_object_version) {
        return Err(ReadError::Version(image.code_object_version));
    }
    image.metadata = documents(&file)?;
    if image.target.has(Features::WAVE32) {
        let mut kernels =
            image.metadata.iter().flat_map(|it| Metadata::parse(it)).flat_map(|it| it.kernels);
        if let Some(kernel) = kernels.next() {
            image.target = image.target.with_wave_size(kernel.wave_size).unwrap_or(image.target);
        }
    }
    // Sections and symbols keep their ELF numbers, so a null one comes first.
    image.sections.push(Section::default());
    let mut stored = 0;
    for section in file.sections() {
        let read = self::section(&section)?;
        stored += section.data().map_or(0, |_| read.bytes.len().min(section.size() as usize));
        if stored > data.len() {
            return Err(ReadError::Damaged("the code object's sections overlap".into()));
        }
        image.sections.push(read);
    }
    if header.e_type(LittleEndian) == elf::ET_REL {
        add_symbols(&mut image, file.symbols())?;
        for section in file.sections() {
            let found = section.relocations().map(|(at, it)| relocation(&image, 0, at, &it));
            image.sections[section.index().0].relocations = found.collect::<Result<_, _>>()?;
        }
        image.spread_sections();
    } else {
        add_symbols(&mut image, file.symbols())?;
        image.loadable = Some(data.into());
        let dynamic = image.symbols.len();
        add_symbols(&mut image, file.dynamic_symbols())?;
        for (address, found) in file.dynamic_relocations().into_iter().flatten() {
            let found = relocation(&image, dynamic, address, &found)?;
            let holds = |it: &&mut Section| {
                it.kind != SectionKind::NotLoaded && address.wrapping_sub(it.address) < it.size
            };
            if let Some(section) = image.sections.iter_mut().find(holds) {
                section.relocations.push(Relocation { offset: address - section.address, ..found });
            }
        }
    }
    for section in &mut image.sections {
        section.relocations.sort_by_key(|relocation| relocation.offset);
    }
    Ok(image)
}

fn section(
    section: &object::read::elf::ElfSection64<'_, '_, LittleEndian>,
) -> Result<Section, ReadError> {
    let name = section.name()?;
    let header = section.elf_section_header();
    let flags = header.sh_flags(LittleEndian);
    let kind = match header.sh_type(LittleEndian) {
        _ if !flags.contains(elf::SHF_ALLOC) => SectionKind::NotLoaded,
        elf::SHT_NOBITS => SectionKind::Zeroes,
        _ if flags.contains(elf::SHF_EXECINSTR) => SectionKind::Code,
        _ if flags.contains(elf::SHF_WRITE) => SectionKind::Variables,
        _ => SectionKind::Constants,
    };
    let stored = section
        .compressed_data()
        .map_err(|_| ReadError::Damaged(format!("the section `{name}` is truncated or corrupt")))?;
    let bytes = match stored.format {
        _ if kind == SectionKind::NotLoaded && !name.starts_with(".debug_") => Vec::new(),
        CompressionFormat::Zlib => decompress(Method::Zlib, stored.data, stored.uncompressed_size)?,
        CompressionFormat::Zstandard => {
            decompress(Method::Zstd, stored.data, stored.uncompressed_size)?
        }
        _ => stored.data.to_vec(),
    };
    Ok(Section {
        name: name.into(),
        kind,
        address: section.address(),
        align: section.align(),
        size: section.size(),
        bytes,
        ..Section::default()
    })
}

fn add_symbols<'data>(
    image: &mut Image,
    symbols: impl Iterator<Item = impl ObjectSymbol<'data>>,
) -> Result<(), ReadError> {
    let null = Symbol {
        name: "".into(),
        place: SymbolValue::Absolute(0),
        size: 0,
        is_function: false,
        linkage: Linkage::Internal,
        visibility: Visibility::Default,
    };
    image.symbols.push(null.clone());
    for symbol in symbols {
        let name = String::from_utf8_lossy(symbol.name_bytes()?);
        let place = match symbol.section() {
            SymbolSection::Absolute => SymbolValue::Absolute(symbol.address()),
            SymbolSection::Section(object::SectionIndex(section)) => {
                let missing = || ReadError::Damaged(format!("the symbol `{name}` has no section"));
                let start = image.sections.get(section).ok_or_else(missing)?.address;
                SymbolValue::In { section, offset: symbol.address().wrapping_sub(start) }
            }
            _ => SymbolValue::Undefined,
        };
        image.symbols.push(Symbol {
            name: name.into(),
            place,
            size: symbol.size(),
            is_function: symbol.kind() == SymbolKind::Text,
            linkage: match (symbol.is_weak(), symbol.is_local()) {
                (true, _) => Linkage::Weak,
                (_, true) => Linkage::Internal,
                _ => Linkage::External,
            },
            ..null
        });
    }
    Ok(())
}

/// `table` is where the symbols that it refers to start among the image's.
fn relocation(
    image: &Image,
    table: usize,
    offset: u64,
    relocation: &object::Relocation,
) -> Result<Relocation, ReadError> {
    let symbol = match relocation.target() {
        RelocationTarget::Symbol(index) => Some(table + index.0),
        _ => None,
    };
    match relocation.flags() {
        RelocationFlags::Elf { r_type } if symbol.is_none_or(|it| it < image.symbols.len()) => {
            Ok(Relocation { offset, kind: r_type.0, symbol, addend: relocation.addend() })
        }
        _ => Err(ReadError::Damaged(format!("the relocation at {offset:#x} has no symbol"))),
    }
}

fn documents(file: &Elf<'_>) -> Result<Vec<Vec<u8>>, ReadError> {
    let mut documents = Vec::new();
    for header in file.elf_section_table().iter() {
        let Some(mut notes) = header.notes(LittleEndian, file.data())? else { continue };
        while let Some(note) = notes.next()? {
            if note.name() == b"AMDGPU" && note.n_type(LittleEndian) == NT_AMDGPU_METADATA {
                documents.push(note.desc().to_vec());
            }
        }
    }
    Ok(documents)
}
