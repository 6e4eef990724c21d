//! The functions that start at one place: most often one, but all of a template's instantiations.

use std::ops::Range;

use rewave_db::{Definition, FunctionReport, Generator, Namespace, Target};
use rewave_report::print::names;

use crate::{
    figures::{BEFORE_ERRORS, Standing},
    history::History,
    labels::labels,
    view::{Result, View},
};

pub(crate) struct Group {
    /// The function's name, or in a source file its first line.
    pub(crate) heading: Range<usize>,
    /// In the order of the IR. There is at least one.
    pub(crate) members: Vec<Member>,
}

pub(crate) struct Member {
    pub(crate) symbol: String,
    /// What tells it from the others, such as `<float, 256>`. It may be empty.
    pub(crate) label: String,
    pub(crate) standing: Standing,
}

impl Group {
    pub(crate) fn worst_first(&self) -> Vec<&Member> {
        let mut members = Vec::from_iter(&self.members);
        members.sort_by_key(|member| member.standing.now.rank());
        members
    }

    /// Such as `3 instantiations`. A macro may also put unrelated functions on one line.
    pub(crate) fn count(&self) -> String {
        let names: Vec<_> = self.members.iter().map(|it| names::short(&it.symbol)).collect();
        let template = names::identifier(&names[0]);
        let is_template =
            names.iter().all(|it| it.contains('<') && names::identifier(it) == template);
        format!("{} {}", names.len(), if is_template { "instantiations" } else { "functions" })
    }
}

/// One of the functions that start at a place, for the user to choose from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Choice {
    pub function: String,
    /// Such as `<float, 256>`, or else its name.
    pub label: String,
    pub figures: String,
}

/// Whose code a document's figures describe.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Origin {
    pub generator: Generator,
    pub target: Option<Target>,
}

impl Origin {
    /// `None` for assembly, which no engine has a part in.
    pub fn engine(self) -> Option<&'static str> {
        match self.generator {
            Generator::Native => Some("native"),
            Generator::Llvm => Some("llvm"),
            _ => None,
        }
    }

    /// Such as `gfx942, llvm engine`.
    pub fn describe(self) -> String {
        let origin = rewave_report::print::table::origin(self.generator);
        self.target.map_or(origin.to_owned(), |target| format!("{target}, {origin}"))
    }
}

impl View {
    pub fn origin(&self) -> Result<Origin> {
        let report = self.snapshot.report()?;
        Ok(Origin { generator: report.generator(), target: report.target() })
    }

    pub fn function_count(&self) -> Result<usize> {
        Ok(self.snapshot.report()?.functions().len())
    }

    /// In a source file the parameters are there to be read, so a function's name is short.
    pub fn name(&self, symbol: &str) -> String {
        match self.source {
            Some(_) => names::short(symbol),
            None => names::readable(symbol),
        }
    }

    /// As its lens has them. `None` if there is no such function, or it has never had any.
    pub fn figures(&self, symbol: &str) -> Result<Option<String>> {
        let Some(function) = self.snapshot.function(symbol)? else { return Ok(None) };
        Ok(self.standing(&*self.history()?, &function).map(|standing| standing.line()))
    }

    fn standing(&self, history: &History, function: &FunctionReport) -> Option<Standing> {
        let standing = history.standing(function)?;
        // The IR is then an older one.
        if self.source.as_ref().is_some_and(|source| source.has_errors()) {
            return Some(Standing { before: None, caveat: Some(BEFORE_ERRORS), ..standing });
        }
        Some(standing)
    }

    /// The symbols that may have lines in a range of the document.
    pub(crate) fn symbols_near(&self, range: Range<usize>) -> impl Iterator<Item = Definition> {
        let range = if self.source.is_some() { 0..usize::MAX } else { range };
        let all = self.snapshot.definitions(range).into_iter();
        all.filter(|it| it.namespace == Namespace::Symbol && !self.is_unused_twin(&it.name))
    }

    /// clang gives each OpenCL kernel a callable copy, which has the same lines.
    pub(crate) fn is_unused_twin(&self, name: &str) -> bool {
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

    /// Those that start in a range, in order. A function that has never had figures is in none.
    pub(crate) fn groups(&self, range: Range<usize>) -> Result<Vec<Group>> {
        let mut placed = Vec::new();
        let history = self.history()?;
        for symbol in self.symbols_near(range.clone()) {
            if let Some(function) = self.snapshot.function(&symbol.name)?
                && let Some(standing) = self.standing(&history, &function)
                && let Some(heading) = self.heading(&symbol)?
                && heading.start <= range.end
                && range.start <= heading.end
            {
                placed.push((heading, symbol.name, standing));
            }
        }
        placed.sort_by_key(|(heading, ..)| heading.start);
        Ok(placed.chunk_by(|a, b| a.0 == b.0).map(|it| self.group(it)).collect())
    }

    fn group(&self, placed: &[(Range<usize>, String, Standing)]) -> Group {
        let symbols: Vec<_> = placed.iter().map(|(_, symbol, _)| symbol.as_str()).collect();
        // In IR and assembly, each function has a place of its own.
        let labels = if self.source.is_some() { labels(&symbols) } else { Vec::new() };
        let mut labels = labels.into_iter();
        let members = placed.iter().map(|(_, symbol, standing)| Member {
            symbol: symbol.clone(),
            label: labels.next().unwrap_or_default(),
            standing: *standing,
        });
        Group { heading: placed[0].0.clone(), members: members.collect() }
    }

    /// The function around an offset. In a source file, those of the last line at or before it
    /// where any start, with the worst figures first.
    pub fn choices(&self, offset: usize) -> Result<Vec<Choice>> {
        let group = match self.source {
            Some(_) => self.groups(0..offset)?.pop(),
            None => match self.symbols_near(offset..offset).last() {
                Some(symbol) => self.groups(self.name_range(&symbol))?.pop(),
                None => None,
            },
        };
        let choice = |member: &Member| Choice {
            function: member.symbol.clone(),
            label: match member.label.as_str() {
                "" => self.name(&member.symbol),
                label => label.to_owned(),
            },
            figures: member.standing.line(),
        };
        Ok(group.iter().flat_map(Group::worst_first).map(choice).collect())
    }

    /// The first of the [`choices`](Self::choices), though in IR and assembly it needs no figures.
    pub fn function_at(&self, offset: usize) -> Result<Option<String>> {
        if self.source.is_some() {
            return Ok(self.choices(offset)?.into_iter().next().map(|it| it.function));
        }
        Ok(self.symbols_near(offset..offset).last().map(|symbol| symbol.name))
    }
}
