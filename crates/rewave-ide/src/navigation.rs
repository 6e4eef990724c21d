//! Definitions, references, symbols and calls, in IR and assembly. Names are found in the text, so
//! they work in a function that does not parse.

mod assembly;

use std::ops::Range;

use rewave_db::{Definition, FunctionKind, Namespace};
use rewave_ir::mentions::{self, Mention};

use crate::{Language, Result, View};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol {
    pub name: String,
    pub kind: SymbolKind,
    pub range: Range<usize>,
    pub name_range: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SymbolKind {
    Kernel,
    Function,
    Declaration,
    Variable,
    Type,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reference {
    pub range: Range<usize>,
    pub is_definition: bool,
}

/// The other end of some calls, and where the caller names the callee.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Call {
    pub symbol: Symbol,
    pub sites: Vec<Range<usize>>,
}

/// What a name stands for.
pub(crate) enum Target {
    Global(Namespace, String),
    /// A value or a block.
    Local {
        name: String,
        function: Range<usize>,
        definition: Range<usize>,
    },
}

const SIGILS: [(char, Namespace); 5] = [
    ('@', Namespace::Symbol),
    ('%', Namespace::Type),
    ('$', Namespace::Comdat),
    ('#', Namespace::AttributeGroup),
    ('!', Namespace::Metadata),
];

impl View {
    /// Folds the names in an item of IR or in some lines of assembly, placed in the document.
    fn scan<T>(
        &self,
        range: Range<usize>,
        fold: impl FnOnce(&mut dyn Iterator<Item = Mention<'_>>) -> T,
    ) -> T {
        let text = self.text().slice(range.clone()).unwrap_or_default();
        let placed = |mut it: Mention<'_>| {
            it.range = range.start + it.range.start..range.start + it.range.end;
            Mention { name: it.name.into_owned().into(), ..it }
        };
        match self.language {
            Language::Ir => fold(&mut mentions::mentions(&text).map(placed)),
            Language::Assembly => fold(&mut assembly::mentions(&text).map(placed)),
            Language::Source => fold(&mut std::iter::empty()),
        }
    }

    fn find(&self, range: Range<usize>, sigil: char, name: &str) -> Vec<Reference> {
        // Only a name that needs quotes may be spelled with escapes.
        let is_plain = name.chars().all(|it| it.is_ascii_alphanumeric() || "._$".contains(it));
        if is_plain && !self.text().slice(range.clone()).is_some_and(|text| text.contains(name)) {
            return Vec::new();
        }
        self.scan(range, |all| {
            let found = all.filter(|it| it.sigil == sigil && it.name == name);
            found.map(|it| Reference { range: it.range, is_definition: it.is_definition }).collect()
        })
    }

    pub(crate) fn name_range(&self, definition: &Definition) -> Range<usize> {
        let start = definition.range.start;
        let first_line = start..self.text().line_range(self.line_of(start)).end;
        let is_it = |it: &Mention<'_>| it.is_definition && it.name == definition.name;
        self.scan(first_line, |mut all| (&mut all).find(is_it).map_or(start..start, |it| it.range))
    }

    pub(crate) fn target_at(&self, offset: usize) -> Option<(Range<usize>, Target)> {
        let around = match self.language {
            Language::Ir => self.snapshot.definitions(offset..offset).pop()?.range,
            _ => self.text().line_range(self.line_of(offset)),
        };
        let (sigil, name, range) = self.scan(around.clone(), |all| {
            let found = all.take_while(|it| it.range.start <= offset).last();
            found
                .filter(|it| offset <= it.range.end)
                .map(|it| (it.sigil, it.name.into_owned(), it.range))
        })?;
        let is_function = self.text().slice(around.clone())?.starts_with("de");
        let local =
            || self.find(around.clone(), '%', &name).into_iter().find(|it| it.is_definition);
        let target = match (sigil == '%' && is_function).then(local).flatten() {
            Some(found) => Target::Local { name, function: around, definition: found.range },
            None => Target::Global(SIGILS.iter().find(|it| it.0 == sigil)?.1, name),
        };
        Some((range, target))
    }

    pub fn definition(&self, offset: usize) -> Option<Range<usize>> {
        match self.target_at(offset)?.1 {
            Target::Local { definition, .. } => Some(definition),
            Target::Global(namespace, name) if self.language == Language::Ir => {
                Some(self.name_range(&self.snapshot.definition(namespace, &name)?))
            }
            Target::Global(..) => {
                Some(self.references(offset).into_iter().find(|it| it.is_definition)?.range)
            }
        }
    }

    pub fn references(&self, offset: usize) -> Vec<Reference> {
        match self.target_at(offset).map(|it| it.1) {
            None => Vec::new(),
            Some(Target::Local { name, function, .. }) => self.find(function, '%', &name),
            Some(Target::Global(_, name)) if self.language == Language::Assembly => {
                self.find(0..self.text().len(), '@', &name)
            }
            Some(Target::Global(namespace, name)) => {
                let sigil = SIGILS.iter().find(|it| it.1 == namespace).map_or('@', |it| it.0);
                let within = |item: Definition| {
                    let found = self.find(item.range, sigil, &name);
                    let is_shadowed =
                        item.namespace != namespace && found.iter().any(|it| it.is_definition);
                    if is_shadowed { Vec::new() } else { found }
                };
                self.snapshot.definitions(0..usize::MAX).into_iter().flat_map(within).collect()
            }
        }
    }

    /// Those that `wanted` accepts by name, in order.
    pub fn symbols(&self, wanted: &dyn Fn(&str) -> bool) -> Result<Vec<Symbol>> {
        let all = self.snapshot.definitions(0..usize::MAX).into_iter();
        let shown = all.filter(|it| self.source.is_none() && wanted(&it.name));
        shown.filter_map(|definition| self.symbol(definition).transpose()).collect()
    }

    fn symbol(&self, definition: Definition) -> Result<Option<Symbol>> {
        let name_range = self.name_range(&definition);
        let head = self.text().slice(definition.range.start..name_range.start).unwrap_or_default();
        let kind = match definition.namespace {
            Namespace::Type => SymbolKind::Type,
            Namespace::Symbol if self.language == Language::Assembly => {
                let kind = self.snapshot.function(&definition.name)?.map(|it| it.kind);
                if kind == Some(FunctionKind::Kernel) {
                    SymbolKind::Kernel
                } else {
                    SymbolKind::Function
                }
            }
            Namespace::Symbol if head.starts_with("declare") => SymbolKind::Declaration,
            Namespace::Symbol if head.contains("amdgpu_kernel") => SymbolKind::Kernel,
            Namespace::Symbol if head.starts_with("define") => SymbolKind::Function,
            Namespace::Symbol => SymbolKind::Variable,
            _ => return Ok(None),
        };
        Ok(Some(Symbol { name: definition.name, kind, range: definition.range, name_range }))
    }

    fn function(&self, name: &str) -> Result<Option<Symbol>> {
        let Some(definition) = self.snapshot.definition(Namespace::Symbol, name) else {
            return Ok(None);
        };
        Ok(self
            .symbol(definition)?
            .filter(|it| it.kind != SymbolKind::Variable && self.source.is_none()))
    }

    /// The function that is named at an offset, or else that around it.
    pub fn callable_at(&self, offset: usize) -> Result<Option<Symbol>> {
        if let Some((_, Target::Global(Namespace::Symbol, name))) = self.target_at(offset)
            && let Some(function) = self.function(&name)?
        {
            return Ok(Some(function));
        }
        self.function_at(offset)?.map_or(Ok(None), |name| self.function(&name))
    }

    pub fn callers(&self, name: &str) -> Result<Vec<Call>> {
        let (report, mut calls) = (self.snapshot.report()?, Vec::new());
        for caller in report.functions().filter(|it| it.callees.iter().any(|callee| callee == name))
        {
            let call = |symbol: Symbol| Call { sites: self.sites(&symbol, name), symbol };
            calls.extend(self.function(&caller.name)?.map(call));
        }
        Ok(calls)
    }

    pub fn callees(&self, name: &str) -> Result<Vec<Call>> {
        let mut calls = Vec::new();
        if let Some((caller, report)) = self.function(name)?.zip(self.snapshot.function(name)?) {
            for callee in &report.callees {
                let call = |symbol| Call { symbol, sites: self.sites(&caller, callee) };
                calls.extend(self.function(callee)?.map(call));
            }
        }
        Ok(calls)
    }

    fn sites(&self, caller: &Symbol, callee: &str) -> Vec<Range<usize>> {
        // In assembly, a function's range takes in the directives that announce the next.
        let is_code = |it: &Reference| {
            let line = self.text().slice(self.text().line_range(self.line_of(it.range.start)));
            !it.is_definition && !line.unwrap_or_default().trim_start().starts_with('.')
        };
        let found = self.find(caller.range.clone(), '@', callee).into_iter();
        found.filter(is_code).map(|it| it.range).collect()
    }
}
