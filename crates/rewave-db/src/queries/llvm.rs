//! Code from the user's llc, one slice of the module at a time.
//!
//! A slice is a function that nothing calls, with all that it reaches. That gives the code of the
//! whole module only while calls are direct, end in the module and form no cycle, and LDS stays in
//! kernels; otherwise the module is one slice.

use std::{cmp::Reverse, hash::BuildHasher, sync::Arc};

use rewave_graph::Components;
use rewave_ir::{
    Callee, DeclarationKind, Initializer, Instruction,
    split::{Key, split},
};
use rewave_object::image::Image;
use rewave_resources::recover::{Program, Recovered, Span, recover};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smol_str::SmolStr;

use super::{
    findings::Finding,
    kernels::is_kernel,
    settings::target,
    symbols::{Scope, declaration, facts, function_ir, functions, is_emitted_function},
};
use crate::{
    Cache, Engine, Llc, Severity,
    database::{Db, Item, Module},
};

/// Starting llc costs more than a small function, so beyond this many roots they share slices.
const MOST_SLICES: usize = 128;
/// The most lines of what llc printed that a diagnostic shows.
const SHOWN_LINES: usize = 4;

/// `None` unless llc is to generate the code.
pub(crate) fn llc(db: &dyn Db) -> Option<&Llc> {
    let Engine::Llvm(llc) = Module::get(db).engine(db) else { return None };
    Module::get(db).imported(db).is_none().then_some(llc)
}

#[derive(Default, PartialEq, Eq)]
struct Links {
    /// Each with whether the call is marked `tail`.
    calls: Vec<(Item, bool)>,
    variables: Vec<Item>,
}

/// `None` if the symbol needs the whole module.
#[salsa::tracked(returns(as_ref))]
fn links(db: &dyn Db, symbol: Item) -> Option<Links> {
    let (declared, mut links) = (declaration(db, symbol)?, Links::default());
    // LLVM names an unnamed symbol by its position.
    symbol.name(db).parse::<u32>().is_err().then_some(())?;
    // A named section is not split by symbol, so slices would each bring a copy of its contents.
    if declared.section.is_some() && !super::calls::is_directive(symbol.name(db), declared) {
        return None;
    }
    let is_kernel = is_kernel(db, symbol);
    let mentioned: Vec<&SmolStr> = match &declared.kind {
        DeclarationKind::Alias { .. } | DeclarationKind::Function { has_body: true, .. }
            if !is_emitted_function(declared) =>
        {
            return None;
        }
        DeclarationKind::Function { has_body: true, .. } => {
            let ir = function_ir(db, symbol)?;
            for (value, _) in ir.values.iter() {
                if let Some(Instruction::Call(call)) = ir.instruction(value)
                    && let Callee::Value(callee) = call.callee
                {
                    let callee = db.symbol(ir.global_name(callee)?);
                    declaration(db, callee).filter(|it| is_emitted_function(it))?;
                    links
                        .calls
                        .push((callee, call.tail.is_some_and(|it| it.keyword() != "notail")));
                }
            }
            ir.addresses_taken()
        }
        DeclarationKind::Variable {
            initializer: Some(Initializer::Data { relocations, .. }),
            ..
        } => relocations.iter().map(|each| &each.symbol).collect(),
        _ => Vec::new(),
    };
    for name in mentioned {
        let item = db.symbol(name);
        facts(db, item)?.variable().filter(|it| is_kernel || !it.is_lds())?;
        links.variables.push(item);
    }
    links.calls.sort_unstable_by_key(|&(callee, is_tail)| (callee.name(db), is_tail));
    links.calls.dedup();
    Some(links)
}

/// A slice goes by its first root, or by the module's `indirect` if it has none.
#[derive(Default, PartialEq, Eq)]
struct Slices {
    all: Vec<(Item, Vec<Item>)>,
    /// The first slice that holds each symbol.
    owners: FxHashMap<Item, Item>,
}

#[salsa::tracked]
fn slices(db: &dyn Db) -> Slices {
    let module = Module::get(db);
    let all = cut(db).unwrap_or_else(|| vec![(module.indirect(db), module.symbols(db).to_vec())]);
    let members =
        all.iter().rev().flat_map(|(slice, members)| members.iter().map(|&it| (it, *slice)));
    Slices { owners: members.collect(), all }
}

fn cut(db: &dyn Db) -> Option<Vec<(Item, Vec<Item>)>> {
    let symbols = Module::get(db).symbols(db);
    let numbers: FxHashMap<Item, u32> = symbols.iter().copied().zip(0..).collect();
    let links: Vec<_> = symbols.iter().map(|&symbol| links(db, symbol)).collect::<Option<_>>()?;
    let callees = |links: &&Links| links.calls.iter().map(|(callee, _)| numbers[callee]).collect();
    let mut edges: Vec<Vec<u32>> = links.iter().map(callees).collect();
    let components = Components::new(&edges);
    (0..components.count()).all(|it| !components.is_cycle(it)).then_some(())?;

    // A local function saves no registers unless some call to it is marked `tail`, so a slice that
    // holds it must hold such a call too, if the module does.
    let mut callers = vec![[None, None]; symbols.len()];
    for (caller, links) in (0..).zip(&links) {
        for (callee, is_tail) in &links.calls {
            callers[numbers[callee] as usize][usize::from(*is_tail)].get_or_insert(caller);
        }
        edges[caller as usize].extend(links.variables.iter().map(|variable| numbers[variable]));
    }
    for (callee, callers) in callers.iter().enumerate() {
        edges[callee].extend(callers[0].and(callers[1]));
    }

    let roots = functions(db).iter().filter(|it| callers[numbers[it] as usize] == [None, None]);
    let is_crowded = roots.clone().count() > MOST_SLICES;
    let mut groups = std::collections::BTreeMap::<_, Vec<u32>>::new();
    for (index, root) in roots.enumerate() {
        let shared = || FxBuildHasher.hash_one(root.name(db).as_str()) as usize % MOST_SLICES;
        groups.entry(if is_crowded { shared() } else { index }).or_default().push(numbers[root]);
    }
    let (mut all, mut is_held) = (Vec::new(), vec![false; symbols.len()]);
    for mut members in groups.into_values() {
        let (slice, mut next) = (symbols[members[0] as usize], 0);
        let mut seen: FxHashSet<u32> = members.iter().copied().collect();
        while let Some(&member) = members.get(next) {
            members.extend(edges[member as usize].iter().filter(|&&it| seen.insert(it)));
            (is_held[member as usize], next) = (true, next + 1);
        }
        members.sort_unstable();
        all.push((slice, members.iter().map(|&member| symbols[member as usize]).collect()));
    }
    let rest = symbols.iter().zip(is_held).filter(|(_, is_held)| !is_held).map(|(&it, _)| it);
    let rest: Vec<_> =
        rest.filter(|&it| facts(db, it).is_some_and(|facts| facts.defined)).collect();
    if !rest.is_empty() || all.is_empty() {
        all.push((Module::get(db).indirect(db), rest));
    }
    Some(all)
}

#[salsa::tracked(returns(deref))]
fn members(db: &dyn Db, slice: Item) -> Vec<Item> {
    slices(db).all.iter().find(|it| it.0 == slice).map(|it| it.1.clone()).unwrap_or_default()
}

#[salsa::tracked(returns(copy))]
fn owner(db: &dyn Db, symbol: Item) -> Option<Item> {
    slices(db).owners.get(&symbol).copied()
}

/// The largest first; none unless llc is the engine.
pub(crate) fn slices_by_size(db: &dyn Db) -> Vec<Item> {
    let mut all: Vec<_> = llc(db).iter().flat_map(|_| &slices(db).all).collect();
    all.sort_by_cached_key(|(_, all)| {
        Reverse(all.iter().map(|it| it.text(db).len()).sum::<usize>())
    });
    all.into_iter().map(|&(slice, _)| slice).collect()
}

fn module_of(db: &dyn Db, symbols: &[Item]) -> String {
    let scope = Scope(db);
    rewave_ir::slice::slice(symbols.iter().map(|it| it.key(db).clone()), |key| scope.text(key))
}

#[salsa::tracked(returns(deref))]
fn slice_text(db: &dyn Db, slice: Item) -> String {
    module_of(db, members(db, slice))
}

#[derive(Default)]
pub(crate) struct Output {
    /// `None` if llc failed.
    image: Option<Image>,
    program: Program,
    by_name: FxHashMap<SmolStr, usize>,
    messages: Vec<Message>,
}

struct Message {
    severity: Severity,
    text: String,
    /// A symbol, and a line within its text, from 0.
    place: Option<(SmolStr, usize)>,
}

#[salsa::tracked(returns(copy))]
fn llc_identity(db: &dyn Db) -> Option<[u8; 32]> {
    llc(db)?.identity()
}

#[salsa::tracked(no_eq)]
pub(crate) fn output(db: &dyn Db, slice: Item) -> Output {
    let (Some(llc), Some(target)) = (llc(db), target(db)) else { return Output::default() };
    let text = slice_text(db, slice);
    // With a section for each symbol, one that several slices hold can be kept once.
    let flags = ["-function-sections", "-data-sections"];
    let mut has_run = false;
    let run = || {
        has_run = true;
        let poll = || db.unwind_if_revision_cancelled();
        db.stopwatch().time("llc", || llc.run(target, text, &flags, &poll))
    };
    let identity = db.cache().and_then(|_| llc_identity(db));
    let cache = db.cache().filter(|_| identity.is_some());
    let (assembly, said) =
        Cache::get_or(cache, db.stopwatch(), (identity, target, text), run, |it| it.0.is_ok());
    let mut output = Output { messages: messages(text, &said), ..Output::default() };
    let read = assembly.and_then(|assembly| read(&assembly, target));
    match read {
        Ok((image, program)) => (output.image, output.program) = (Some(image), program),
        Err(_) if output.messages.iter().any(|it| it.severity == Severity::Error) => {}
        Err(mut text) => {
            said.lines().take(SHOWN_LINES).for_each(|line| text.extend([": ", line.trim()]));
            output.messages.push(Message { severity: Severity::Error, text, place: None });
        }
    }
    for (index, (function, _)) in output.program.functions.iter_mut().enumerate() {
        // That is how LLVM spells a private symbol.
        let function = Arc::make_mut(function);
        let names = function.code.callees.iter_mut().chain([&mut function.name]);
        names.for_each(|name| *name = name.trim_start_matches(".L").into());
        output.by_name.insert(function.name.clone(), index);
        if has_run {
            db.note_compiled(db.symbol(&function.name));
        }
    }
    output
}

fn read(assembly: &str, target: rewave_isa::Target) -> Result<(Image, Program), String> {
    let assembled = rewave_asm::assemble(assembly, Some(target));
    if let Some(error) = assembled.errors.first() {
        let line = assembly[error.offset as usize..].lines().next().unwrap_or_default();
        return Err(format!("llc's output cannot be read at `{line}`: {}", error.message));
    }
    let program = recover(std::slice::from_ref(&assembled.image));
    Ok((assembled.image, program.map_err(|error| format!("llc's output cannot be read: {error}"))?))
}

/// The errors and warnings in what llc printed about the module `text`.
fn messages(text: &str, said: &str) -> Vec<Message> {
    let message = |line: &str| {
        let marks = [
            ("error: ", Severity::Error),
            ("ERROR: ", Severity::Error),
            ("warning: ", Severity::Warning),
        ];
        let (severity, rest) = marks
            .iter()
            .find_map(|&(mark, severity)| Some((severity, line.rsplit_once(mark)?.1)))?;
        let number =
            line.rsplit_once("<stdin>:").and_then(|(_, it)| it.split(':').next()?.parse().ok());
        let rest = rest.trim_start_matches("<unknown>:0:0: ");
        Some(Message {
            severity,
            text: format!("llc: {rest}"),
            place: number.and_then(|it| place(text, it)),
        })
    };
    said.lines().filter_map(message).collect()
}

fn place(text: &str, line: usize) -> Option<(SmolStr, usize)> {
    let offset = memchr::memchr_iter(b'\n', text.as_bytes()).nth(line.checked_sub(2)?)? as u32 + 1;
    let item = split(text).into_iter().take_while(|item| item.span.start <= offset).last()?;
    let Some(Key::Symbol(name)) = item.key else { return None };
    Some((name, text[item.span.start as usize..offset as usize].matches('\n').count()))
}

/// A message with no place among the slice's own symbols goes to its root, or to its first symbol.
pub(crate) fn findings(db: &dyn Db, symbol: Item) -> Vec<Finding> {
    let Some(slice) = llc(db).and_then(|_| owner(db, symbol)) else { return Vec::new() };
    let finding = |message: &Message| {
        let place = message.place.as_ref().map(|(name, line)| (db.symbol(name), *line));
        let head = || {
            members(db, slice)
                .iter()
                .copied()
                .find(|&it| it == slice)
                .or(members(db, slice).first().copied())
        };
        let (item, line) =
            place.filter(|it| owner(db, it.0) == Some(slice)).or_else(|| Some((head()?, 0)))?;
        let text = Some(item).filter(|&item| item == symbol)?.text(db);
        let start: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
        let offset = (text.len() - text[start..].trim_start().len()) as u32;
        Some(Finding { severity: message.severity, offset, message: message.text.clone() })
    };
    output(db, slice).messages.iter().filter_map(finding).collect()
}

fn entry(db: &dyn Db, function: Item) -> Option<(&Output, &(Arc<Recovered>, Span))> {
    let output = output(db, owner(db, function)?);
    Some((output, &output.program.functions[*output.by_name.get(function.name(db))?]))
}

#[salsa::tracked(returns(as_deref))]
pub(crate) fn recovered(db: &dyn Db, function: Item) -> Option<Arc<Recovered>> {
    Some(entry(db, function)?.1.0.clone())
}

pub(crate) fn span(db: &dyn Db, function: Item) -> Option<(&Image, &Span)> {
    let (output, (_, span)) = entry(db, function)?;
    Some((output.image.as_ref()?, span))
}

pub(crate) fn addresses_taken(db: &dyn Db) -> Box<[Item]> {
    let names =
        slices(db).all.iter().flat_map(|&(slice, _)| &output(db, slice).program.address_taken);
    names.map(|name| db.symbol(name.trim_start_matches(".L"))).collect()
}

pub(crate) fn images(db: &dyn Db) -> Option<Vec<&Image>> {
    slices(db).all.iter().map(|&(slice, _)| output(db, slice).image.as_ref()).collect()
}

/// Slices cannot be joined as text, so for assembly llc runs on the whole module.
pub(crate) fn whole_assembly(db: &dyn Db) -> Result<Vec<u8>, String> {
    let (llc, target) = llc(db).zip(target(db)).ok_or("the target is not supported")?;
    let text = module_of(db, Module::get(db).symbols(db));
    llc.run(target, &text, &[], &|| db.unwind_if_revision_cancelled()).0.map(String::into_bytes)
}
