//! A function's machine code by the document's lines, and the registers that are live in each.

use std::{collections::BTreeMap, ops::Range};

use rewave_db::Instruction;
use rustc_hash::FxHashMap;

use crate::view::{Result, View};

/// The most registers that are live in the code of one line.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Pressure {
    /// The line's end.
    pub offset: usize,
    pub vgprs: u32,
    pub agprs: u32,
    pub sgprs: u32,
    pub has_spill: bool,
    /// No line of its function has more vector registers live, in any instantiation.
    pub is_peak: bool,
    /// If several functions have code here, the name of that with the most vector registers live.
    pub highest_in: Option<String>,
}

pub struct CodeLine {
    pub instruction: Instruction,
    /// The line of the document that it comes from, counted from 0.
    pub line: Option<usize>,
    pub is_peak: bool,
}

/// Vector registers, and then scalar ones, so that the greater is the higher pressure.
type Height = (u32, u32);

fn height(instruction: &Instruction) -> Height {
    (instruction.vgprs + instruction.agprs, instruction.sgprs)
}

/// The code of one line, over the functions that have been looked at.
#[derive(Default)]
struct Tally<'a> {
    most: Pressure,
    highest: Option<(Height, &'a str)>,
    is_shared: bool,
}

impl<'a> Tally<'a> {
    fn add(&mut self, function: &'a str, instruction: &Instruction) {
        self.most.vgprs = self.most.vgprs.max(instruction.vgprs);
        self.most.agprs = self.most.agprs.max(instruction.agprs);
        self.most.sgprs = self.most.sgprs.max(instruction.sgprs);
        self.most.has_spill |= instruction.is_spill;
        self.is_shared |= self.highest.is_some_and(|(_, other)| other != function);
        if self.highest.is_none_or(|(highest, _)| highest < height(instruction)) {
            self.highest = Some((height(instruction), function));
        }
    }
}

impl View {
    /// For the lines of a range where any register is live.
    pub fn pressure(&self, range: Range<usize>) -> Result<Vec<Pressure>> {
        if self.source.as_ref().is_some_and(|source| source.has_errors()) {
            return Ok(Vec::new());
        }
        let shown = self.line_of(range.start)..=self.line_of(range.end);
        let symbols = Vec::from_iter(self.symbols_near(range));
        let mut lines = BTreeMap::<usize, Tally<'_>>::new();
        // By the heading, so that all of a template's instantiations have one peak.
        let mut peaks = FxHashMap::<Range<usize>, (Height, usize)>::default();
        for symbol in &symbols {
            let code = self.machine_code(&symbol.name)?;
            let placed = || code.iter().filter_map(|it| Some((it.line?, &it.instruction)));
            for (line, instruction) in placed().filter(|it| shown.contains(&it.0)) {
                lines.entry(line).or_default().add(&symbol.name, instruction);
            }
            if let Some((line, instruction)) = placed().rev().max_by_key(|it| height(it.1))
                && let Some(heading) = self.heading(symbol)?
            {
                let own = (height(instruction), line);
                let peak = peaks.entry(heading).or_insert(own);
                *peak = own.max(*peak);
            }
        }
        for (_, line) in peaks.into_values() {
            lines.entry(line).and_modify(|tally| tally.most.is_peak = true);
        }
        let mut pressures = Vec::new();
        for (line, Tally { mut most, highest, is_shared }) in lines {
            // Such as a closing brace, whose only code is the end of the program.
            if highest.is_some_and(|(height, _)| height == (0, 0)) {
                continue;
            }
            most.offset = self.text().line_range(line).end;
            if is_shared {
                most.highest_in = highest.map(|(_, function)| self.name(function));
            }
            pressures.push(most);
        }
        Ok(pressures)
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
