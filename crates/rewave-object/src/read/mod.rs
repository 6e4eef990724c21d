//! Reads binaries: a loadable code object as the runtime's loader sees it, and any code object,
//! wherever it is embedded, as an [`Image`](crate::image::Image).

mod bundle;
mod compression;
mod image;
mod lines;
mod marks;
mod metadata;
mod search;
mod source;
mod targets;

use object::read::elf::{ElfFile64, ElfSymbol64, FileHeader, ProgramHeader};
use object::{LittleEndian, Object, ObjectSymbol, ObjectSymbolTable};
use object::{RelocationFlags, RelocationTarget, SymbolKind, elf};
use rewave_isa::descriptor::KernelDescriptor;

pub use image::parse as parse_image;
pub use marks::{HEADER_BYTES, is_binary};
pub use metadata::{ArgumentMetadata, KernelMetadata, Metadata};
pub use search::{Address, Found, Search};
pub use source::{OpenFile, Source};
pub use targets::{Held, SoleTarget, agree, images};

type Elf<'data> = ElfFile64<'data, LittleEndian>;

const NT_AMDGPU_METADATA: elf::NoteType = elf::NoteType(32);

/// Why a file is not a code object that can be loaded.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error("not a valid ELF file: {0}")]
    Elf(#[from] object::Error),
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error("not an AMDGPU code object for the HSA runtime")]
    NotAmdgpu,
    #[error("a relocatable object cannot be loaded; link it with `ld.lld -shared` first")]
    NotLinked,
    #[error("the segment at {0:#x} does not fit the file or its own size")]
    Segment(u64),
    #[error("the dynamic relocation at {address:#x} has the unsupported type {kind}")]
    Relocation { address: u64, kind: u32 },
    #[error("no metadata note; code object version 3 or later is needed")]
    NoMetadata,
    #[error("the metadata is damaged: {0}")]
    Metadata(#[from] rmp_serde::decode::Error),
    #[error("the metadata names the kernel descriptor `{0}`, which the file does not hold")]
    NoDescriptor(String),
    #[error("{0}")]
    Target(#[from] rewave_isa::target::ParseTargetError),
    #[error("code object version {0} is not supported; the supported ones are 4, 5 and 6")]
    Version(u32),
    #[error("{0}")]
    Damaged(String),
    #[error("it holds no AMDGPU code object")]
    Empty,
    #[error("it holds no code for {wanted}, only for {found}")]
    NoSuchTarget { wanted: String, found: String },
    #[error("it holds code for {0}: choose one with `--mcpu`")]
    SeveralTargets(String),
}

impl ReadError {
    fn truncated(what: &str) -> ReadError {
        ReadError::Damaged(format!("{what} is truncated or corrupt"))
    }
}

/// A linked code object. Addresses are relative to wherever it is loaded.
#[derive(Debug)]
pub struct CodeObject<'data> {
    /// ELF's `e_flags`: the processor and its `xnack` and `sramecc` settings.
    pub flags: u32,
    /// The target id from the metadata, such as `amdgcn-amd-amdhsa--gfx942:xnack-`.
    pub target: Option<String>,
    pub segments: Vec<Segment<'data>>,
    pub relocations: Vec<Relocation<'data>>,
    /// Defined functions and variables, by address.
    pub symbols: Vec<Symbol<'data>>,
    pub kernels: Vec<Kernel>,
}

/// A loadable segment: `bytes`, then zeroes up to `size`.
#[derive(Debug)]
pub struct Segment<'data> {
    pub address: u64,
    pub size: u64,
    pub bytes: &'data [u8],
    pub writable: bool,
    pub executable: bool,
}

/// The loader stores `target + addend` at `address`.
#[derive(Debug)]
pub struct Relocation<'data> {
    pub address: u64,
    pub field: RelocationField,
    pub target: RelocationBase<'data>,
    pub addend: i64,
}

/// Which part of its value a relocation stores.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RelocationField {
    Low32,
    High32,
    Whole64,
}

/// What a relocation's addend is added to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RelocationBase<'data> {
    /// An address in this code object.
    Defined(u64),
    /// A symbol that another code object must define, unless it is weak.
    Undefined { name: &'data str, weak: bool },
}

#[derive(Debug)]
pub struct Symbol<'data> {
    pub name: &'data str,
    pub address: u64,
    pub size: u64,
    pub is_function: bool,
}

#[derive(Clone, Debug)]
pub struct Kernel {
    pub metadata: KernelMetadata,
    pub descriptor: KernelDescriptor,
    /// Where the code starts. With preloaded arguments this is the compatibility header.
    pub entry: u64,
}

impl<'data> CodeObject<'data> {
    pub fn parse(data: &'data [u8]) -> Result<Self, ReadError> {
        let file = Elf::parse(data)?;
        let header = file.elf_header();
        if header.e_machine(LittleEndian) != elf::EM_AMDGPU {
            return Err(ReadError::NotAmdgpu);
        }
        if header.e_type(LittleEndian) == elf::ET_REL {
            return Err(ReadError::NotLinked);
        }
        let metadata = metadata(&file)?;
        let mut object = CodeObject {
            flags: header.e_flags(LittleEndian).0,
            target: metadata.target,
            segments: segments(&file)?,
            relocations: relocations(&file)?,
            symbols: symbols(&file)?,
            kernels: Vec::new(),
        };
        object.kernels = object.pair_with_descriptors(metadata.kernels)?;
        Ok(object)
    }

    /// The file's bytes at a load address.
    pub fn bytes_at(&self, address: u64, len: usize) -> Option<&'data [u8]> {
        self.segments.iter().find_map(|segment| {
            let start = usize::try_from(address.checked_sub(segment.address)?).ok()?;
            segment.bytes.get(start..)?.get(..len)
        })
    }

    fn pair_with_descriptors(&self, all: Vec<KernelMetadata>) -> Result<Vec<Kernel>, ReadError> {
        let addresses: std::collections::HashMap<_, _> =
            self.symbols.iter().map(|symbol| (symbol.name, symbol.address)).collect();
        let pair = |metadata: KernelMetadata| {
            let found = addresses.get(metadata.symbol.as_str()).and_then(|&address| {
                let bytes = self.bytes_at(address, KernelDescriptor::SIZE)?.try_into().ok()?;
                Some((address, KernelDescriptor::parse(bytes)))
            });
            let Some((address, descriptor)) = found else {
                return Err(ReadError::NoDescriptor(metadata.symbol));
            };
            let entry = address.wrapping_add_signed(descriptor.entry_offset);
            Ok(Kernel { metadata, descriptor, entry })
        };
        all.into_iter().map(pair).collect()
    }
}

fn segments<'data>(file: &Elf<'data>) -> Result<Vec<Segment<'data>>, ReadError> {
    let headers = file.elf_program_headers().iter();
    let loadable = headers.filter(|header| header.p_type(LittleEndian) == elf::PT_LOAD);
    loadable
        .map(|header| {
            let address = header.p_vaddr(LittleEndian);
            let size = header.p_memsz(LittleEndian);
            let bytes = header.data(LittleEndian, file.data()).ok();
            let bytes = bytes
                .filter(|bytes| bytes.len() as u64 <= size && address.checked_add(size).is_some())
                .ok_or(ReadError::Segment(address))?;
            let flags = header.p_flags(LittleEndian);
            let writable = flags.contains(elf::PF_W);
            let executable = flags.contains(elf::PF_X);
            Ok(Segment { address, size, bytes, writable, executable })
        })
        .collect()
}

fn relocations<'data>(file: &Elf<'data>) -> Result<Vec<Relocation<'data>>, ReadError> {
    let mut found = Vec::new();
    for (address, relocation) in file.dynamic_relocations().into_iter().flatten() {
        let RelocationFlags::Elf { r_type: elf::RelocationType(kind) } = relocation.flags() else {
            continue;
        };
        let field = match kind {
            0 => continue,                      // R_AMDGPU_NONE
            1 | 6 => RelocationField::Low32,    // R_AMDGPU_ABS32_LO, R_AMDGPU_ABS32
            2 => RelocationField::High32,       // R_AMDGPU_ABS32_HI
            3 | 13 => RelocationField::Whole64, // R_AMDGPU_ABS64, R_AMDGPU_RELATIVE64
            _ => return Err(ReadError::Relocation { address, kind }),
        };
        let target = match (relocation.target(), file.dynamic_symbol_table()) {
            (RelocationTarget::Symbol(index), Some(table)) => {
                let symbol = table.symbol_by_index(index)?;
                if symbol.is_undefined() {
                    RelocationBase::Undefined { name: symbol.name()?, weak: symbol.is_weak() }
                } else {
                    RelocationBase::Defined(symbol.address())
                }
            }
            _ => RelocationBase::Defined(0),
        };
        found.push(Relocation { address, field, target, addend: relocation.addend() });
    }
    Ok(found)
}

fn symbols<'data>(file: &Elf<'data>) -> Result<Vec<Symbol<'data>>, ReadError> {
    let placed = |symbol: &ElfSymbol64<'data, '_, LittleEndian>| {
        symbol.section_index().is_some()
            && matches!(symbol.kind(), SymbolKind::Text | SymbolKind::Data)
    };
    let mut symbols = Vec::new();
    for symbol in file.symbols().chain(file.dynamic_symbols()).filter(placed) {
        symbols.push(Symbol {
            name: symbol.name()?,
            address: symbol.address(),
            size: symbol.size(),
            is_function: symbol.kind() == SymbolKind::Text,
        });
    }
    symbols.sort_by_key(|symbol| (symbol.address, symbol.name));
    symbols.dedup_by_key(|symbol| (symbol.address, symbol.name));
    Ok(symbols)
}

/// Linking several objects leaves one note for each, so their kernels are gathered.
fn metadata(file: &Elf<'_>) -> Result<Metadata, ReadError> {
    let mut merged: Option<Metadata> = None;
    for header in file.elf_program_headers() {
        let Some(mut notes) = header.notes(LittleEndian, file.data())? else { continue };
        while let Some(note) = notes.next()? {
            if note.name() == b"AMDGPU" && note.n_type(LittleEndian) == NT_AMDGPU_METADATA {
                let part = Metadata::parse(note.desc())?;
                match &mut merged {
                    Some(merged) => merged.kernels.extend(part.kernels),
                    None => merged = Some(part),
                }
            }
        }
    }
    merged.ok_or(ReadError::NoMetadata)
}
