//! What is defined where in the module's text.

use std::ops::Range;

use rewave_ir::{debug, mentions::mentions, split::Key};

use crate::{
    Cancelled, Snapshot, SourceLine,
    database::Db,
    queries::{
        code::{contain, info},
        settings::function_target,
        symbols::{Scope, function_ir, parsed_function},
    },
};

/// A top-level item of IR, or a function of assembly.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Definition {
    /// Which names it is among.
    pub namespace: Namespace,
    /// Without its sigil or quotes.
    pub name: String,
    /// In bytes. A function of assembly runs from its label to the next function's.
    pub range: Range<usize>,
}

/// The kinds of top-level name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Namespace {
    /// Functions, variables and aliases: `@f`.
    Symbol,
    /// `%t`
    Type,
    /// `$c`
    Comdat,
    /// `#0`
    AttributeGroup,
    /// `!0` and `!name`
    Metadata,
}

/// A parameter or an instruction's result.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ValueFacts {
    /// In LLVM's syntax, with named types written out.
    pub ty: String,
    /// Whether rewave's back end finds it equal in all active lanes. `None` if the back end cannot
    /// compile the function, or has no code for the value.
    pub is_uniform: Option<bool>,
}

impl Snapshot {
    /// The definitions that touch a range of bytes, in order. It waits for no analysis.
    pub fn definitions(&self, range: Range<usize>) -> Vec<Definition> {
        if let Some(import) = &self.source.import {
            let functions = import.program.functions.iter();
            let labels = functions
                .filter_map(|(it, span)| Some((import.definition(span)? as usize, &it.name)));
            let mut labels: Vec<_> = labels.collect();
            labels.sort_unstable();
            let ends = labels.iter().skip(1).map(|label| label.0).chain([self.text().len()]);
            let touched =
                labels.iter().zip(ends).filter(|(it, end)| it.0 <= range.end && range.start < *end);
            let namespace = Namespace::Symbol;
            return touched
                .map(|(&(start, name), end)| Definition {
                    namespace,
                    name: name.to_string(),
                    range: start..end,
                })
                .collect();
        }
        let pieces = &self.source.pieces;
        let first = pieces.partition_point(|piece| (piece.span.end as usize) < range.start);
        let end = pieces.partition_point(|piece| piece.span.start as usize <= range.end);
        (first..end).filter_map(|piece| self.definition_of(piece)).collect()
    }

    /// The first definition of a name. It waits for no analysis.
    pub fn definition(&self, namespace: Namespace, name: &str) -> Option<Definition> {
        if self.source.import.is_some() {
            let mut all = self.definitions(0..usize::MAX).into_iter();
            return all.find(|it| it.namespace == namespace && it.name == name);
        }
        let key = match namespace {
            Namespace::Symbol => Key::Symbol(name.into()),
            Namespace::Type => Key::Type(name.into()),
            Namespace::Comdat => Key::Comdat(name.into()),
            Namespace::AttributeGroup => Key::AttributeGroup(name.parse().ok()?),
            Namespace::Metadata => {
                name.parse().map_or(Key::NamedMetadata(name.into()), Key::Metadata)
            }
        };
        self.definition_of(*self.source.places.get(&self.db.item(key))?)
    }

    fn definition_of(&self, piece: usize) -> Option<Definition> {
        let (namespace, name) = match self.source.pieces[piece].key.as_ref()? {
            Key::Symbol(name) => (Namespace::Symbol, name.to_string()),
            Key::Type(name) => (Namespace::Type, name.to_string()),
            Key::Comdat(name) => (Namespace::Comdat, name.to_string()),
            Key::AttributeGroup(id) => (Namespace::AttributeGroup, id.to_string()),
            Key::Metadata(id) => (Namespace::Metadata, id.to_string()),
            Key::NamedMetadata(name) => (Namespace::Metadata, name.to_string()),
            Key::Triple | Key::DataLayout | Key::SourceFilename => return None,
        };
        Some(Definition { namespace, name, range: self.source.range(piece) })
    }

    /// Where the line of IR at an offset comes from, by its debug information or else its function's:
    /// the place itself, then each call that it was inlined through.
    pub fn source_lines(&self, offset: usize) -> Result<Vec<SourceLine>, Cancelled> {
        let of_line_at = |offset| {
            let line = self.text().line_range(self.text().locate(offset).line - 1);
            let line = self.text().slice(line)?;
            let mut names = mentions(&line).skip_while(|it| (it.sigil, &*it.name) != ('!', "dbg"));
            let lines = debug::source_lines(names.nth(1)?.name.parse().ok()?, &Scope(&self.db));
            Some(lines).filter(|lines| !lines.is_empty())
        };
        let of_function = || of_line_at(self.definitions(offset..offset).pop()?.range.start);
        self.answer(|| {
            let lines = of_line_at(offset).or_else(of_function).into_iter().flatten();
            lines
                .map(|it| SourceLine::new(&it.file, it.line, it.column, it.function.as_deref()))
                .collect()
        })
    }

    /// The IR value whose definition is the last to start at or before an offset, such as that of its
    /// `%name`. `None` if its function has errors.
    pub fn value(&self, offset: usize) -> Result<Option<ValueFacts>, Cancelled> {
        let db = &self.db;
        self.answer(|| {
            let definition = self.definitions(offset..offset).pop()?;
            let function = db.symbol(&definition.name);
            let (ir, positions) =
                (function_ir(db, function)?, &parsed_function(db, function).positions);
            let values =
                ir.values.iter().map(|(value, _)| value).filter(|&it| ir.constant(it).is_none());
            // A parameter's place is that of its type, before its name.
            let start = |&value: &_| definition.range.start + positions.of(value) as usize;
            let value = values.filter(|it| start(it) <= offset).max_by_key(start)?;
            let is_uniform = || {
                let (target, info) = (function_target(db, function)?, info(db, function)?);
                contain(|| rewave_codegen::is_uniform(target, ir, info, &Scope(db), value)).ok()?
            };
            Some(ValueFacts {
                ty: ir.types.display(ir.ty(value)).to_string(),
                is_uniform: is_uniform(),
            })
        })
    }
}
