//! Where bundles and code objects start in a file.
//!
//! Programs, libraries and archives of any host are searched for the marks that start either, so
//! their own formats do not matter.

use std::io;

use super::{
    bundle::{COMPRESSED, MOST_ENTRIES, PLAIN},
    source::{Source, number},
};

pub(super) const ELF: &[u8] = b"\x7fELF";
/// 64 bits, little-endian, for the HSA runtime.
const CODE_OBJECT: &[u8] = b"\x7fELF\x02\x01\x01\x40";
const EM_AMDGPU: u64 = 224;
/// Enough of a file, a bundle or a code object to tell what it is. It is the size of ELF's header.
pub const HEADER_BYTES: usize = 64;
const WINDOW_BYTES: u64 = 1 << 18;

/// Whether a file starts as a code object, a bundle, a program, a library or an archive does.
pub fn is_binary(bytes: &[u8]) -> bool {
    let is_windows = bytes.starts_with(b"MZ") && bytes.iter().take(HEADER_BYTES).any(|&it| it == 0);
    is_windows || [ELF, PLAIN, COMPRESSED, b"!<arch>\n"].iter().any(|it| bytes.starts_with(it))
}

#[derive(Clone, Copy)]
pub(super) enum Kind {
    /// The file is one code object.
    Whole,
    /// The file is a host's, and ends before its header says. Any code may have gone with the rest.
    CutShort,
    Embedded,
    Bundle,
    CompressedBundle,
}

pub(super) struct Mark {
    pub(super) kind: Kind,
    pub(super) offset: u64,
    /// Shorter than [`HEADER_BYTES`] only at the end of the file.
    pub(super) header: Vec<u8>,
}

/// Looks through a file one window at a time.
#[derive(Default)]
pub(super) struct Marks {
    window: Vec<u8>,
    /// Those of the window that are still to come, the last first.
    found: Vec<Mark>,
    searched_to: u64,
}

impl Marks {
    /// The first at or after `from`, which never goes back.
    pub(super) fn next(&mut self, source: &dyn Source, from: u64) -> io::Result<Option<Mark>> {
        loop {
            while let Some(mark) = self.found.pop() {
                if mark.offset >= from {
                    return Ok(Some(mark));
                }
            }
            let start = from.max(self.searched_to);
            if start >= source.size() {
                return Ok(None);
            }
            self.search(source, start)?;
        }
    }

    fn search(&mut self, source: &dyn Source, start: u64) -> io::Result<()> {
        // A header may reach into the next window.
        let size = (source.size() - start).min(WINDOW_BYTES + HEADER_BYTES as u64);
        self.window.resize(size as usize, 0);
        source.read_at(start, &mut self.window)?;
        self.searched_to = start + WINDOW_BYTES;
        let mark = |kind, at: usize| {
            let header = self.window[at..].iter().take(HEADER_BYTES).copied().collect();
            Mark { kind, offset: start + at as u64, header }
        };
        let machine = number(&self.window, 18, 2);
        if start == 0 && self.window.starts_with(ELF) && machine.is_none_or(|it| it == EM_AMDGPU) {
            self.found.push(mark(Kind::Whole, 0));
            return Ok(());
        }
        if start == 0 && is_cut_short(&self.window, source.size()) {
            self.found.push(mark(Kind::CutShort, 0));
        }
        for (kind, magic) in [
            (Kind::Bundle, PLAIN),
            (Kind::CompressedBundle, COMPRESSED),
            (Kind::Embedded, CODE_OBJECT),
        ] {
            let marks = memchr::memmem::find_iter(&self.window, magic).map(|at| mark(kind, at));
            self.found.extend(marks.filter(|it| it.offset < self.searched_to && it.is_real()));
        }
        self.found.sort_unstable_by_key(|mark| std::cmp::Reverse(mark.offset));
        Ok(())
    }
}

impl Mark {
    /// Whether it starts the file or is followed by a header, and so is not merely a string.
    fn is_real(&self) -> bool {
        let header = &self.header;
        let has_header = match self.kind {
            Kind::Bundle => {
                number(header, PLAIN.len(), 8).is_some_and(|n| (1..=MOST_ENTRIES).contains(&n))
            }
            Kind::CompressedBundle => matches!(header.get(4..8), Some([1..=3, 0, 0 | 1, 0])),
            Kind::Whole | Kind::Embedded => number(header, 18, 2) == Some(EM_AMDGPU),
            Kind::CutShort => true,
        };
        self.offset == 0 || has_header
    }
}

/// An ELF file ends with its section headers.
pub(super) fn elf_size(header: &[u8]) -> Option<u64> {
    let section_headers = number(header, 58, 2)? * number(header, 60, 2)?;
    number(header, 40, 8)?.checked_add(section_headers)
}

fn is_cut_short(header: &[u8], size: u64) -> bool {
    // The fields are where `elf_size` looks only with 64 bits, little-endian.
    let is_elf = header.starts_with(b"\x7fELF\x02\x01");
    let has_header = is_elf && number(header, 52, 2) == Some(HEADER_BYTES as u64);
    has_header && elf_size(header).is_some_and(|it| it > size)
}
