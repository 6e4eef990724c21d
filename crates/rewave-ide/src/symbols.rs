//! A document's symbols, and the calls among them.

use std::ops::Range;

use rewave_db::{Definition, FunctionKind, Namespace};

use crate::{
    language::Language,
    navigation::{Reference, Target},
    view::{Result, View},
};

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

/// The other end of some calls, and where the caller names the callee.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Call {
    pub symbol: Symbol,
    pub sites: Vec<Range<usize>>,
}

impl View {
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
        // Those of a source file are for clangd to find.
        if self.source.is_some() {
            return Ok(None);
        }
        Ok(self.symbol(definition)?.filter(|it| it.kind != SymbolKind::Variable))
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
        let report = self.snapshot.report()?;
        let mut calls = Vec::new();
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
