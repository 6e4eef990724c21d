//! The source lines of instructions, from `.loc` directives or from DWARF.

use std::{
    borrow::Cow,
    ops::{Range, RangeInclusive},
};

use addr2line::{Context, gimli};

use crate::image::{Image, Inlined, Section, SourceLine, relocation};

type Reader<'a> = gimli::EndianSlice<'a, gimli::LittleEndian>;

impl Image {
    /// For a range of a section, where each run of instructions starts, counted from the start of
    /// the range, and its source. Debug information that is damaged counts as absent.
    pub fn source_lines(&self, section: usize, range: Range<usize>) -> Vec<(u32, Option<Inlined>)> {
        let section = &self.sections[section];
        if !section.rows.is_empty() {
            let rows = section.rows_in(&range).iter();
            return rows.map(|row| (row.offset - range.start as u32, row.source.clone())).collect();
        }
        let start = section.address.wrapping_add(range.start as u64);
        self.dwarf_lines(start..start.saturating_add(range.len() as u64)).unwrap_or_default()
    }

    /// By DWARF, the source of the last instruction in a range of a section that has one.
    pub fn last_source_line(
        &self,
        section: usize,
        range: RangeInclusive<usize>,
    ) -> Option<Inlined> {
        let address = |offset: usize| self.sections[section].address.wrapping_add(offset as u64);
        let start = address(*range.start());
        let last = address(*range.end());
        let found = self.with_dwarf(|context| {
            let rows = context.find_location_range(start, last.saturating_add(1))?;
            let mut addresses = Vec::from_iter(rows.map(|(address, _, _)| address.max(start)));
            addresses.sort_unstable();
            // An inlined call may begin in the middle of a row.
            addresses.push(last);
            let mut sources = addresses.into_iter().rev().map(|address| inlined(context, address));
            sources.find_map(Result::transpose).transpose()
        });
        found.ok().flatten()
    }

    fn dwarf_lines(&self, addresses: Range<u64>) -> gimli::Result<Vec<(u32, Option<Inlined>)>> {
        self.with_dwarf(|context| {
            let mut runs = Vec::new();
            for (address, _, _) in context.find_location_range(addresses.start, addresses.end)? {
                let address = address.max(addresses.start);
                runs.push(((address - addresses.start) as u32, inlined(context, address)?));
            }
            runs.sort_by_key(|&(offset, _)| offset);
            Ok(runs)
        })
    }

    fn with_dwarf<T>(
        &self,
        read: impl FnOnce(&Context<Reader<'_>>) -> gimli::Result<T>,
    ) -> gimli::Result<T> {
        let sections = gimli::DwarfSections::load(|id| -> gimli::Result<_> {
            let section = self.sections.iter().find(|section| section.name == id.name());
            Ok(section.map(|section| self.relocated(section)).unwrap_or_default())
        })?;
        let dwarf = sections.borrow(|bytes| Reader::new(bytes, gimli::LittleEndian));
        read(&Context::from_dwarf(dwarf)?)
    }

    fn relocated<'a>(&self, section: &'a Section) -> Cow<'a, [u8]> {
        let mut bytes = Cow::from(&section.bytes);
        for each in &section.relocations {
            let size = if each.kind == relocation::ABS64 { 8 } else { 4 };
            let field = bytes.to_mut().get_mut(each.offset as usize..);
            if let Some(field) = field.and_then(|rest| rest.get_mut(..size)) {
                field.copy_from_slice(&self.destination(each).unwrap_or(0).to_le_bytes()[..size]);
            }
        }
        bytes
    }
}

fn inlined(context: &Context<Reader<'_>>, address: u64) -> gimli::Result<Option<Inlined>> {
    let mut frames = context.find_frames(address).skip_all_loads()?;
    let mut lines = Vec::new();
    while let Some(frame) = frames.next()? {
        let Some(addr2line::Location { file: Some(file), line: Some(line @ 1..), column }) =
            frame.location
        else {
            continue;
        };
        let function = frame.function.and_then(|it| Some(it.raw_name().ok()?.as_ref().into()));
        let file = file.trim_start_matches("./").into();
        lines.push(SourceLine { file, line, column: column.unwrap_or(0), function });
    }
    Ok((!lines.is_empty()).then(|| lines.into()))
}
