//! The headers of clang's offload bundles.

use std::{
    io::{self, BufReader, Read},
    ops::Range,
};

use super::{
    ReadError,
    compression::{self, Decoder, Method},
    source::{Reader, Source, number},
};

pub(super) const PLAIN: &[u8] = b"__CLANG_OFFLOAD_BUNDLE__";
pub(super) const COMPRESSED: &[u8] = b"CCOB";
pub(super) const MOST_ENTRIES: u64 = 4096;
const LONGEST_ID: u64 = 4096;

/// What a bundle's header lists.
pub(super) struct Contents {
    /// Those for AMD's GPUs.
    pub(super) entries: Vec<Entry>,
    pub(super) header_bytes: u64,
    /// Of the whole bundle.
    pub(super) size: u64,
}

pub(super) struct Entry {
    /// From the start of the bundle.
    pub(super) range: Range<u64>,
    /// The target id, if the entry's own id spells one out.
    pub(super) target: Option<String>,
}

impl Contents {
    /// Takes the header from the reader, and no more. The bundle must end within `room` bytes.
    pub(super) fn read(reader: &mut impl Read, room: u64) -> Result<Contents, ReadError> {
        let contents = Contents::try_read(reader).filter(|contents| contents.size <= room);
        contents.ok_or_else(|| ReadError::truncated("the offload bundle"))
    }

    fn try_read(reader: &mut impl Read) -> Option<Contents> {
        let mut take = |count: u64| {
            let mut bytes = vec![0; count as usize];
            reader.read_exact(&mut bytes).ok().map(|()| bytes)
        };
        let mut header_bytes = PLAIN.len() as u64 + 8;
        let count =
            number(&take(header_bytes)?, PLAIN.len(), 8).filter(|&it| it <= MOST_ENTRIES)?;
        let mut entries = Vec::new();
        let mut end = 0;
        for _ in 0..count {
            let fields = take(24)?;
            let start = number(&fields, 0, 8)?;
            let range = start..start.checked_add(number(&fields, 8, 8)?)?;
            let id = take(number(&fields, 16, 8).filter(|&it| it <= LONGEST_ID)?)?;
            header_bytes += (fields.len() + id.len()) as u64;
            end = end.max(range.end);
            let id = String::from_utf8_lossy(&id);
            if id.contains("amdgcn") && !range.is_empty() {
                let target = id.split_once("--").map(|(_, target)| target.to_owned());
                entries.push(Entry { range, target });
            }
        }
        Some(Contents { entries, header_bytes, size: end.max(header_bytes) })
    }
}

/// A compressed bundle in a file.
#[derive(Clone, Debug)]
pub(super) struct Packed {
    method: Method,
    stream: Range<u64>,
    pub(super) unpacked_bytes: u64,
    /// Where it ends, or where its header does if that does not say.
    pub(super) end: u64,
}

impl Packed {
    /// `header` is what the file has at `start`.
    pub(super) fn parse(header: &[u8], start: u64, file_size: u64) -> Result<Packed, ReadError> {
        let room = file_size - start;
        let parse = || {
            let method = *[Method::Zlib, Method::Zstd].get(number(header, 6, 2)? as usize)?;
            let (header_bytes, total, unpacked_bytes) = match number(header, 4, 2)? {
                // The first version does not say where it ends.
                1 => (20, None, number(header, 8, 4)?),
                2 => (24, Some(number(header, 8, 4)?), number(header, 12, 4)?),
                3 => (32, Some(number(header, 8, 8)?), number(header, 16, 8)?),
                _ => return None,
            };
            let extent =
                Some(total.unwrap_or(room)).filter(|it| (header_bytes..=room).contains(it))?;
            let stream = start + header_bytes..start + extent;
            Some(Packed {
                method,
                stream,
                unpacked_bytes,
                end: start + total.unwrap_or(header_bytes),
            })
        };
        parse().ok_or_else(|| ReadError::truncated("the compressed offload bundle"))
    }
}

/// A compressed bundle that is being read, which can only go forwards.
pub(super) struct Unpacker<'a> {
    pub(super) packed: Packed,
    decoder: Decoder<BufReader<Reader<'a>>>,
    position: u64,
}

impl<'a> Unpacker<'a> {
    /// Gives the entries in the order in which they can be read.
    pub(super) fn open(
        source: &'a dyn Source,
        packed: Packed,
    ) -> Result<(Unpacker<'a>, Vec<Entry>), ReadError> {
        let stream = BufReader::with_capacity(1 << 16, Reader::new(source, packed.stream.clone()));
        let mut decoder = Decoder::new(packed.method, stream)?;
        let mut contents = Contents::read(&mut decoder, packed.unpacked_bytes)?;
        contents.entries.sort_by_key(|entry| entry.range.start);
        Ok((Unpacker { packed, decoder, position: contents.header_bytes }, contents.entries))
    }

    pub(super) fn append(
        &mut self,
        range: Range<u64>,
        bytes: &mut Vec<u8>,
    ) -> Result<(), ReadError> {
        self.skip_to(range.start)?;
        self.position = range.end;
        compression::append(&mut self.decoder, range.end - range.start, bytes)
    }

    /// Reads on to the end, where zlib has its checksum, and gives that place in the file.
    pub(super) fn finish(mut self) -> Result<u64, ReadError> {
        self.skip_to(self.packed.unpacked_bytes)?;
        self.decoder.read(&mut [0]).map_err(|_| compression::corrupt())?;
        let rest = self.decoder.rest();
        Ok(rest.get_ref().position() - rest.buffer().len() as u64)
    }

    fn skip_to(&mut self, position: u64) -> Result<(), ReadError> {
        let overlap = || ReadError::Damaged("the entries of the offload bundle overlap".into());
        let gap = position.checked_sub(self.position).ok_or_else(overlap)?;
        let skipped = io::copy(&mut self.decoder.by_ref().take(gap), &mut io::sink());
        self.position = position;
        if skipped.is_ok_and(|it| it == gap) { Ok(()) } else { Err(compression::corrupt()) }
    }
}
