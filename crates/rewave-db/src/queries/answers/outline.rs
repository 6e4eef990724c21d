//! What is defined where in the module's text.

use std::ops::Range;

use rewave_ir::{mentions::mentions, split::Key};

use crate::{
    database::Db,
    inputs::{Document, Import, Item},
    model::{Definition, Namespace, Parameter, SourceLine, ValueFacts},
    queries::{
        code::{native::info, panics::unless_it_panics},
        source::{Scope, function_body, function_target, parsed_function},
    },
};

/// The definitions that touch a range of bytes, in order.
pub(crate) fn definitions(document: &Document, range: Range<usize>) -> Vec<Definition> {
    if let Some(import) = &document.import {
        let mut functions = labelled_functions(import, document.text.len());
        functions.retain(|it| it.range.start <= range.end && range.start < it.range.end);
        return functions;
    }
    let pieces = &document.pieces;
    let first = pieces.partition_point(|piece| (piece.span.end as usize) < range.start);
    let end = pieces.partition_point(|piece| piece.span.start as usize <= range.end);
    (first..end).filter_map(|piece| definition_of(document, piece)).collect()
}

/// A function of assembly runs from its label to the next function's.
fn labelled_functions(import: &Import, length: usize) -> Vec<Definition> {
    let functions = import.program.functions.iter();
    let labels = functions.filter_map(|(it, span)| Some((import.label(span)?, &it.name)));
    let mut labels = Vec::from_iter(labels);
    labels.sort_unstable();
    let ends = labels.iter().skip(1).map(|&(start, _)| start).chain([length]);
    let definitions = labels.iter().zip(ends).map(|(&(start, name), end)| Definition {
        namespace: Namespace::Symbol,
        name: name.to_string(),
        range: start..end,
    });
    definitions.collect()
}

pub(crate) fn definition(db: &dyn Db, namespace: Namespace, name: &str) -> Option<Definition> {
    let document = db.document();
    if let Some(import) = &document.import {
        let mut functions = labelled_functions(import, document.text.len()).into_iter();
        return functions.find(|it| it.namespace == namespace && it.name == name);
    }
    let key = match namespace {
        Namespace::Symbol => Key::Symbol(name.into()),
        Namespace::Type => Key::Type(name.into()),
        Namespace::Comdat => Key::Comdat(name.into()),
        Namespace::AttributeGroup => Key::AttributeGroup(name.parse().ok()?),
        Namespace::Metadata => name.parse().map_or(Key::NamedMetadata(name.into()), Key::Metadata),
    };
    definition_of(document, *document.piece_of.get(&db.item(key))?)
}

fn definition_of(document: &Document, piece: usize) -> Option<Definition> {
    let (namespace, name) = match document.pieces[piece].key.as_ref()? {
        Key::Symbol(name) => (Namespace::Symbol, name.to_string()),
        Key::Type(name) => (Namespace::Type, name.to_string()),
        Key::Comdat(name) => (Namespace::Comdat, name.to_string()),
        Key::AttributeGroup(id) => (Namespace::AttributeGroup, id.to_string()),
        Key::Metadata(id) => (Namespace::Metadata, id.to_string()),
        Key::NamedMetadata(name) => (Namespace::Metadata, name.to_string()),
        Key::Triple | Key::DataLayout | Key::SourceFilename => return None,
    };
    Some(Definition { namespace, name, range: document.range(piece) })
}

fn definition_at(db: &dyn Db, offset: usize) -> Option<Definition> {
    definitions(db.document(), offset..offset).pop()
}

/// By the debug location of the line at an offset, or else by that of its function.
pub(crate) fn source_lines(db: &dyn Db, offset: usize) -> Vec<SourceLine> {
    let of_function = || debug_location(db, definition_at(db, offset)?.range.start);
    debug_location(db, offset).or_else(of_function).unwrap_or_default()
}

fn debug_location(db: &dyn Db, offset: usize) -> Option<Vec<SourceLine>> {
    let text = &db.document().text;
    let line = text.slice(text.line_range(text.locate(offset).line - 1))?;
    let mut from_keyword = mentions(&line).skip_while(|it| (it.sigil, &*it.name) != ('!', "dbg"));
    let node = from_keyword.nth(1)?.name.parse().ok()?;
    let lines = rewave_report::analysis::source_lines(node, &Scope(db));
    (!lines.is_empty()).then_some(lines)
}

/// The value whose definition is the last to start at or before an offset.
pub(crate) fn value(db: &dyn Db, offset: usize) -> Option<ValueFacts> {
    let definition = definition_at(db, offset)?;
    let function = db.symbol(&definition.name);
    let ir = function_body(db, function)?;
    let positions = &parsed_function(db, function).positions;
    let values = ir.values.iter().map(|(value, _)| value).filter(|&it| ir.constant(it).is_none());
    // A parameter's place is that of its type, before its name.
    let start = |&value: &_| definition.range.start + positions.of(value) as usize;
    let value = values.filter(|value| start(value) <= offset).max_by_key(start)?;
    let is_uniform = unless_it_panics(|| {
        let target = function_target(db, function)?;
        rewave_codegen::is_uniform(target, ir, info(db, function)?, &Scope(db), value)
    });
    Some(ValueFacts { ty: ir.types.display(ir.ty(value)).to_string(), is_uniform })
}

pub(crate) fn parameters(db: &dyn Db, function: Item) -> Option<Vec<Parameter>> {
    let body = function_body(db, function)?;
    let describe = |parameter: &rewave_ir::Parameter| {
        let attributes = &parameter.attributes;
        let ty = attributes.pointee.unwrap_or(parameter.ty);
        let align = attributes.align.filter(|_| attributes.pointee.is_none());
        Parameter { ty: body.types.display(ty).to_string(), align }
    };
    Some(body.signature.parameters.iter().map(describe).collect())
}
