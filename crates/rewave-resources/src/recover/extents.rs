//! Where functions start and end.

use std::collections::BTreeMap;

use rewave_isa::{Flags, decode};
use rewave_object::{
    image::{Image, SectionKind, SymbolValue},
    read::ReadError,
    write::Linkage,
};

use super::Span;

/// Functions may share code, but not so much that reading each takes quadratic time.
const MOST_OVERLAP: usize = 64;

pub(super) struct Extents<'a> {
    image: &'a Image,
    index: usize,
    /// The sections of code, by address.
    sections: BTreeMap<u64, usize>,
    /// The best name for each address in code that has one.
    labels: BTreeMap<u64, usize>,
    /// Of the functions that symbols and descriptors tell of.
    starts: Vec<u64>,
    /// Of those that only a global label tells of.
    untyped_starts: Vec<u64>,
    code_bytes: usize,
}

impl<'a> Extents<'a> {
    pub(super) fn new(
        image: &'a Image,
        index: usize,
        kernels: impl Iterator<Item = u64>,
    ) -> Result<Self, ReadError> {
        let code = image.sections.iter().enumerate().filter(|(_, it)| it.kind == SectionKind::Code);
        let code = code.filter(|(_, section)| !section.bytes.is_empty());
        let sections = code.clone().map(|(index, section)| (section.address, index)).collect();
        let code_bytes = code.map(|(_, section)| section.bytes.len()).sum();
        let labels = BTreeMap::new();
        let starts = kernels.collect();
        let mut extents = Extents {
            image,
            index,
            sections,
            labels,
            starts,
            untyped_starts: Vec::new(),
            code_bytes,
        };
        if let Some(entry) = extents.starts.iter().find(|&&entry| extents.locate(entry).is_none()) {
            let message =
                format!("a kernel descriptor points at {entry:#x}, where there is no code");
            return Err(ReadError::Damaged(message));
        }
        // Of several names the first counts, so that an alias stands for its target.
        let rank = |index: usize| {
            let symbol = &image.symbols[index];
            let is_local_twin =
                symbol.linkage == Linkage::Internal && symbol.name.ends_with("$local");
            (!symbol.is_function, is_local_twin, symbol.size == 0, index)
        };
        let mut untyped = Vec::new();
        for (index, symbol) in image.symbols.iter().enumerate() {
            if let (SymbolValue::In { section, .. }, Some(address)) =
                (symbol.place, image.address(symbol.place))
                && image.sections[section].kind == SectionKind::Code
                && !symbol.name.is_empty()
            {
                let best = extents.labels.entry(address).or_insert(index);
                *best = std::cmp::min_by_key(*best, index, |&it| rank(it));
                if symbol.is_function {
                    extents.starts.push(address);
                } else if symbol.linkage != Linkage::Internal {
                    untyped.push(address);
                }
            }
        }
        extents.starts.sort_unstable();
        extents.untyped_starts = extents.outside_functions(untyped);
        Ok(extents)
    }

    /// A global label that a function runs into or branches to is part of that function.
    fn outside_functions(&self, mut labels: Vec<u64>) -> Vec<u64> {
        let end_of = |start: u64| start + self.span(start).map_or(0, |it| it.range.len() as u64);
        let mut functions = self.starts.iter().copied().peekable();
        let mut end = 0;
        labels.sort_unstable();
        labels.retain(|&label| {
            let last = std::iter::from_fn(|| functions.next_if(|&start| start <= label)).last();
            end = end.max(last.map_or(0, end_of));
            let is_outside = label >= end;
            if is_outside {
                end = end_of(label);
            }
            is_outside
        });
        labels
    }

    pub(super) fn starts(&self) -> impl Iterator<Item = u64> {
        self.starts.iter().chain(&self.untyped_starts).copied()
    }

    pub(super) fn check_overlap(&self, bytes_read: usize) -> Result<(), ReadError> {
        if bytes_read / MOST_OVERLAP > self.code_bytes {
            return Err(ReadError::Damaged("its functions overlap again and again".into()));
        }
        Ok(())
    }

    fn locate(&self, address: u64) -> Option<(usize, usize)> {
        let (start, &section) = self.sections.range(..=address).next_back()?;
        let offset = usize::try_from(address - start).ok()?;
        (offset < self.image.sections[section].bytes.len()).then_some((section, offset))
    }

    /// `None` unless there is code at the address.
    pub(super) fn span(&self, address: u64) -> Option<Span> {
        let (section, start) = self.locate(address)?;
        let symbol = self.labels.get(&address).copied();
        let rest = &self.image.sections[section].bytes[start..];
        let size = match symbol.map_or(0, |symbol| self.image.symbols[symbol].size) {
            0 => {
                let next = self.starts.get(self.starts.partition_point(|&it| it <= address));
                let room = next.map_or(usize::MAX, |next| (next - address) as usize);
                self.reachable_size(&rest[..room.min(rest.len())])
            }
            size => rest.len().min(size as usize),
        };
        Some(Span { image: self.index, section, range: start..start + size, symbol })
    }

    /// Without a size, a function ends where neither it nor any of its branches goes on.
    fn reachable_size(&self, bytes: &[u8]) -> usize {
        let mut end = 0;
        let mut furthest = 0;
        while end < bytes.len() {
            let Ok((inst, size)) = decode(self.image.target, &bytes[end..]) else {
                return bytes.len().min(end + 4);
            };
            end += size;
            let distance = inst.branch_distance().or_else(|| inst.long_branch_distance());
            if let Some(distance) = distance.filter(|_| !inst.opcode.is(Flags::CALL)) {
                furthest = furthest.max(end.saturating_add_signed(distance as isize));
            }
            if inst.opcode.is(Flags::NO_FALLTHROUGH) && furthest < end {
                break;
            }
        }
        end
    }
}
