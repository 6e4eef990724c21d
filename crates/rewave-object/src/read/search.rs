//! Goes through the code objects of a file, with one of them in memory at a time.

use std::{collections::VecDeque, io::BufReader, ops::Range};

use rewave_isa::Target;

use super::{
    ReadError,
    bundle::{Contents, Entry, Packed, Unpacker},
    compression::check_size,
    image,
    marks::{ELF, HEADER_BYTES, Kind, Mark, Marks, elf_size},
    source::{Reader, Source, number},
};

/// A code object.
pub enum Found {
    Wanted {
        target: Target,
        bytes: Vec<u8>,
        address: Address,
    },
    Unwanted(Target),
    /// With the id of its target, which rewave does not know.
    Unknown(String),
    /// Bitcode or SPIR-V in a code object's place, with the id of its target.
    Uncompiled(String),
}

/// How bitcode, its wrapper, SPIR-V and LLVM's package for offloading start.
const UNCOMPILED: [&[u8]; 4] =
    [b"BC\xc0\xde", b"\xde\xc0\x17\x0b", b"\x03\x02\x23\x07", b"\x10\xff\x10\xad"];

/// Where a code object is, so that it can be read again.
#[derive(Clone, Debug)]
pub struct Address {
    packed: Option<Packed>,
    /// Of the file, or of that compressed bundle.
    range: Range<u64>,
}

impl Address {
    pub fn read(&self, source: &dyn Source) -> Result<Vec<u8>, ReadError> {
        let mut search = Search::new(source);
        if let Some(packed) = &self.packed {
            search.unpacker = Some(Unpacker::open(source, packed.clone())?.0);
        }
        let mut bytes = Vec::new();
        search.append(self.range.clone(), &mut bytes).map(|()| bytes)
    }
}

pub struct Search<'a> {
    source: &'a dyn Source,
    marks: Marks,
    /// The end of the bundle or code object that was found last.
    end: u64,
    /// What is left of it. Ranges are the file's, unless it is compressed.
    entries: VecDeque<Entry>,
    unpacker: Option<Unpacker<'a>>,
}

impl<'a> Search<'a> {
    pub fn new(source: &'a dyn Source) -> Self {
        Search { source, marks: Marks::default(), end: 0, entries: VecDeque::new(), unpacker: None }
    }

    /// How much of the file has been searched.
    pub fn position(&self) -> u64 {
        self.end
    }

    /// Reads only the header of a code object that is not wanted. After an error the search goes on
    /// with whatever follows the damage.
    pub fn next(
        &mut self,
        is_wanted: impl FnOnce(Target) -> bool,
    ) -> Result<Option<Found>, ReadError> {
        loop {
            if let Some(entry) = self.entries.pop_front() {
                let mut header = Vec::new();
                let Range { start, end } = entry.range;
                self.append(
                    start..end.min(start.saturating_add(HEADER_BYTES as u64)),
                    &mut header,
                )?;
                let found = match header.starts_with(ELF) {
                    true => self.code_object(entry, header, is_wanted),
                    false => other_entry(entry, &header, is_wanted),
                };
                return found.map(Some);
            } else if let Some(unpacker) = self.unpacker.take() {
                self.end = self.end.max(unpacker.finish()?);
            } else {
                let mark = self.marks.next(self.source, self.end);
                let Some(mark) = mark.inspect_err(|_| self.end = self.source.size())? else {
                    return Ok(None);
                };
                self.enter(&mark)?;
            }
        }
    }

    fn enter(&mut self, mark: &Mark) -> Result<(), ReadError> {
        let start = mark.offset;
        let room = self.source.size() - start;
        let alone = |size| (vec![Entry { range: 0..size, target: None }], size);
        let (entries, size) = match mark.kind {
            Kind::Whole => alone(room),
            Kind::CutShort => return Err(ReadError::truncated("the file")),
            Kind::Embedded => {
                let size = elf_size(&mark.header).filter(|&size| size <= room);
                alone(size.ok_or_else(|| ReadError::truncated("an embedded code object"))?)
            }
            Kind::Bundle => {
                let mut reader = BufReader::new(Reader::new(self.source, start..start + room));
                let contents = Contents::read(&mut reader, room)?;
                (contents.entries, contents.size)
            }
            Kind::CompressedBundle => {
                let packed = Packed::parse(&mark.header, start, self.source.size())?;
                self.end = packed.end;
                let (unpacker, entries) = Unpacker::open(self.source, packed)?;
                self.unpacker = Some(unpacker);
                self.entries = entries.into();
                return Ok(());
            }
        };
        let in_file =
            |it: Entry| Entry { range: start + it.range.start..start + it.range.end, ..it };
        self.entries = entries.into_iter().map(in_file).collect();
        self.end = start + size;
        Ok(())
    }

    /// `bytes` has its header already.
    fn code_object(
        &mut self,
        entry: Entry,
        mut bytes: Vec<u8>,
        is_wanted: impl FnOnce(Target) -> bool,
    ) -> Result<Found, ReadError> {
        let rest = entry.range.start + bytes.len() as u64..entry.range.end;
        let flags = number(&bytes, 48, 4).ok_or_else(|| ReadError::truncated("the code object"))?;
        match (Target::from_elf_flags(flags as u32), entry.target) {
            (Some(target), _) if is_wanted(target) => {
                self.append(rest, &mut bytes)?;
                let packed = self.unpacker.as_ref().map(|it| it.packed.clone());
                Ok(Found::Wanted { target, bytes, address: Address { packed, range: entry.range } })
            }
            (Some(target), _) => Ok(Found::Unwanted(target)),
            (None, Some(id)) => Ok(Found::Unknown(id)),
            (None, None) => {
                self.append(rest, &mut bytes)?;
                image::target_id(&bytes).map(Found::Unknown)
            }
        }
    }

    fn append(&mut self, range: Range<u64>, bytes: &mut Vec<u8>) -> Result<(), ReadError> {
        if let Some(unpacker) = &mut self.unpacker {
            // Nothing after a fault in a stream can be read.
            return unpacker.append(range, bytes).inspect_err(|_| {
                self.entries.clear();
                self.unpacker = None;
            });
        }
        check_size(range.end - range.start)?;
        let before = bytes.len();
        bytes.resize(before + (range.end - range.start) as usize, 0);
        Ok(self.source.read_at(range.start, &mut bytes[before..])?)
    }
}

/// An entry that is no ELF file. Only its id tells its target.
fn other_entry(
    entry: Entry,
    header: &[u8],
    is_wanted: impl FnOnce(Target) -> bool,
) -> Result<Found, ReadError> {
    let id = entry.target.unwrap_or_else(|| "amdgcn".into());
    if UNCOMPILED.iter().any(|magic| header.starts_with(magic)) {
        return Ok(Found::Uncompiled(id));
    }
    match id.parse() {
        Ok(target) if !is_wanted(target) => Ok(Found::Unwanted(target)),
        _ => Err(ReadError::truncated("an entry of the offload bundle")),
    }
}
