//! What is shown beside the text: each function's figures, live registers, and machine code.

use std::{collections::BTreeMap, ops::Range};

use rewave_db::{Definition, Instruction, Namespace};

use crate::view::{Result, View};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lens {
    pub function: String,
    /// Its name, or in a source file its first line.
    pub range: Range<usize>,
    pub text: String,
    /// Other functions, such as a template's other instances, have the same line.
    pub shares_line: bool,
}

/// The most registers that are live in the code of one line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pressure {
    /// The line's end.
    pub offset: usize,
    pub vgprs: u32,
    pub agprs: u32,
    pub sgprs: u32,
    pub has_spill: bool,
    /// No line of its function has more vector registers live.
    pub is_peak: bool,
}

pub struct CodeLine {
    pub instruction: Instruction,
    /// The line of the document that it comes from, counted from 0.
    pub line: Option<usize>,
    pub is_peak: bool,
}

impl View {
    /// The symbols that may have lines in a range of the document.
    pub(crate) fn symbols_near(&self, range: Range<usize>) -> impl Iterator<Item = Definition> {
        let range = if self.source.is_some() { 0..usize::MAX } else { range };
        let all = self.snapshot.definitions(range).into_iter();
        all.filter(|it| it.namespace == Namespace::Symbol && !self.is_unused_twin(&it.name))
    }

    /// clang gives each OpenCL kernel a callable copy, which has the same lines.
    fn is_unused_twin(&self, name: &str) -> bool {
        if self.source.is_none() {
            return false;
        }
        let kernel = name.strip_prefix("__clang_ocl_kern_imp_");
        let kernel = kernel.and_then(|kernel| self.snapshot.function(kernel).ok()?);
        kernel.is_some_and(|kernel| kernel.callees.iter().all(|callee| callee != name))
    }

    /// Where the document introduces a symbol, if it does.
    pub(crate) fn heading(&self, symbol: &Definition) -> Result<Option<Range<usize>>> {
        let Some(source) = &self.source else { return Ok(Some(self.name_range(symbol))) };
        let offset = source.offset(&self.snapshot.source_lines(symbol.range.start)?);
        Ok(offset.map(|offset| self.text().line_range(self.line_of(offset))))
    }

    pub fn function_count(&self) -> Result<usize> {
        Ok(self.snapshot.report()?.functions().len())
    }

    /// For the functions that start in a range.
    pub fn lenses(&self, range: Range<usize>) -> Result<Vec<Lens>> {
        let mut lenses = Vec::new();
        let history = self.history()?;
        for symbol in self.symbols_near(range.clone()) {
            if let Some(text) =
                self.snapshot.function(&symbol.name)?.and_then(|it| history.line(&it))
                && let Some(heading) = self.heading(&symbol)?
                && heading.start <= range.end
                && range.start <= heading.end
            {
                lenses.push(Lens {
                    function: symbol.name,
                    range: heading,
                    text,
                    shares_line: false,
                });
            }
        }
        lenses.sort_by_key(|lens| lens.range.start);
        for shared in lenses.chunk_by_mut(|a, b| a.range == b.range).filter(|it| it.len() > 1) {
            shared.iter_mut().for_each(|lens| lens.shares_line = true);
        }
        Ok(lenses)
    }

    /// For the lines of a range that have code.
    pub fn pressure(&self, range: Range<usize>) -> Result<Vec<Pressure>> {
        if self.source.as_ref().is_some_and(|source| source.has_errors()) {
            return Ok(Vec::new());
        }
        let shown = self.line_of(range.start)..=self.line_of(range.end);
        let mut lines = BTreeMap::<usize, Pressure>::new();
        for symbol in self.symbols_near(range) {
            let code = self.machine_code(&symbol.name)?;
            let placed = || code.iter().filter_map(|it| Some((it.line?, &it.instruction)));
            let peak = placed().rev().max_by_key(|(_, it)| (it.vgprs + it.agprs, it.sgprs));
            for (line, instruction) in placed().filter(|it| shown.contains(&it.0)) {
                let most = lines.entry(line).or_default();
                most.vgprs = most.vgprs.max(instruction.vgprs);
                most.agprs = most.agprs.max(instruction.agprs);
                most.sgprs = most.sgprs.max(instruction.sgprs);
                most.has_spill |= instruction.is_spill;
                most.is_peak |= peak.is_some_and(|peak| peak.0 == line);
            }
        }
        let placed = |(line, most)| Pressure { offset: self.text().line_range(line).end, ..most };
        Ok(lines.into_iter().map(placed).collect())
    }

    /// The function around an offset. In a source file, the last that starts at or before it.
    pub fn function_at(&self, offset: usize) -> Result<Option<String>> {
        if self.source.is_some() {
            return Ok(self.lenses(0..offset)?.pop().map(|lens| lens.function));
        }
        Ok(self.symbols_near(offset..offset).last().map(|symbol| symbol.name))
    }

    /// Empty if there is no such function, or it has errors.
    pub fn machine_code(&self, function: &str) -> Result<Vec<CodeLine>> {
        let Some(listing) = self.snapshot.listing(function)? else { return Ok(Vec::new()) };
        let placed = |(index, instruction): (usize, Instruction)| {
            let line = match &self.source {
                Some(source) => source.offset(&instruction.place.source).map(|it| self.line_of(it)),
                None => instruction.place.line.map(|line| line - 1),
            };
            CodeLine { instruction, line, is_peak: listing.peak == Some(index) }
        };
        Ok(listing.instructions.into_iter().enumerate().map(placed).collect())
    }
}
