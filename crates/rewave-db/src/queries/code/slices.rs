//! Cuts a module into the slices that llc compiles one at a time.
//!
//! A slice is a function that nothing calls, with all that it reaches. That gives the code of the
//! whole module only while calls are direct, end in the module and form no cycle, and LDS stays in
//! kernels; otherwise the module is one slice.

use std::{cmp::Reverse, collections::BTreeMap, hash::BuildHasher};

use rewave_graph::Components;
use rewave_ir::{Callee, Declaration, DeclarationKind, Function, Initializer, Instruction};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::{
    database::Db,
    inputs::Item,
    queries::source::{
        Scope, declaration, facts, function_body, functions, is_defined, is_directive,
        is_emitted_function, is_function, is_kernel,
    },
};

/// Starting llc costs more than a small function, so beyond this many roots they share slices.
const MOST_SLICES: usize = 128;

#[derive(Clone, Copy, PartialEq, Eq)]
struct Call {
    callee: Item,
    is_tail: bool,
}

/// What a slice must hold if it holds some symbol.
#[derive(Default, PartialEq, Eq)]
struct Links {
    calls: Vec<Call>,
    variables: Vec<Item>,
}

/// `None` if the symbol needs the whole module.
#[salsa::tracked(returns(as_ref))]
fn links(db: &dyn Db, symbol: Item) -> Option<Links> {
    let declared = declaration(db, symbol)?;
    if is_tied_to_module(symbol.name(db), declared) {
        return None;
    }
    let mut links = Links::default();
    let addressed = match &declared.kind {
        DeclarationKind::Function { has_body: true, .. } => {
            let body = function_body(db, symbol)?;
            links.calls = direct_calls(db, body)?;
            body.addresses_taken()
        }
        DeclarationKind::Variable {
            initializer: Some(Initializer::Data { relocations, .. }),
            ..
        } => relocations.iter().map(|each| &each.symbol).collect(),
        _ => Vec::new(),
    };
    for name in addressed {
        let variable = db.symbol(name);
        if facts(db, variable)?.variable()?.is_lds() && !is_kernel(db, symbol) {
            return None;
        }
        links.variables.push(variable);
    }
    Some(links)
}

fn is_tied_to_module(name: &str, declared: &Declaration) -> bool {
    // LLVM names an unnamed symbol by its position.
    let is_unnamed = name.parse::<u32>().is_ok();
    // A named section is not split by symbol, so slices would each bring a copy of its contents.
    let has_section = declared.section.is_some() && !is_directive(name, declared);
    let stands_for_another = match declared.kind {
        DeclarationKind::Alias { .. } => true,
        DeclarationKind::Function { has_body, .. } => has_body && !is_emitted_function(declared),
        DeclarationKind::Variable { .. } => false,
    };
    is_unnamed || has_section || stands_for_another
}

/// `None` if a call goes through a pointer or leaves the module.
fn direct_calls(db: &dyn Db, function: &Function) -> Option<Vec<Call>> {
    let mut calls = Vec::new();
    for (value, _) in function.values.iter() {
        if let Some(Instruction::Call(call)) = function.instruction(value)
            && let Callee::Value(callee) = call.callee
        {
            let callee = db.symbol(function.global_name(callee)?);
            if !is_function(db, callee) {
                return None;
            }
            let is_tail = call.tail.is_some_and(|mark| mark.keyword() != "notail");
            calls.push(Call { callee, is_tail });
        }
    }
    calls.sort_unstable_by_key(|call| (call.callee.name(db), call.is_tail));
    calls.dedup();
    Some(calls)
}

#[derive(PartialEq, Eq)]
struct Slice {
    /// The slice as a key for queries: its first root, or the module's `indirect` if it has none.
    id: Item,
    /// In the order of the text.
    members: Vec<Item>,
}

#[derive(PartialEq, Eq)]
struct Slices {
    all: Vec<Slice>,
    /// The first slice that holds each symbol.
    owners: FxHashMap<Item, Item>,
}

#[salsa::tracked]
fn slices(db: &dyn Db) -> Slices {
    let whole = || vec![Slice { id: db.indirect(), members: db.module().symbols(db).to_vec() }];
    let all = cut(db).unwrap_or_else(whole);
    let mut owners = FxHashMap::default();
    for slice in &all {
        for &member in &slice.members {
            owners.entry(member).or_insert(slice.id);
        }
    }
    Slices { all, owners }
}

/// The first callers of a symbol, by their positions among the symbols.
#[derive(Clone, Copy, Default, PartialEq)]
struct FirstCallers {
    plain: Option<u32>,
    tail: Option<u32>,
}

/// `None` if the module must stay whole.
fn cut(db: &dyn Db) -> Option<Vec<Slice>> {
    let symbols = db.module().symbols(db);
    let numbers: FxHashMap<Item, u32> = symbols.iter().copied().zip(0..).collect();
    let links: Vec<_> = symbols.iter().map(|&symbol| links(db, symbol)).collect::<Option<_>>()?;
    let callees = |links: &&Links| links.calls.iter().map(|call| numbers[&call.callee]).collect();
    let mut edges: Vec<Vec<u32>> = links.iter().map(callees).collect();
    let components = Components::new(&edges);
    if (0..components.count()).any(|component| components.is_cycle(component)) {
        return None;
    }

    let mut callers = vec![FirstCallers::default(); symbols.len()];
    for (caller, links) in (0..).zip(&links) {
        for call in &links.calls {
            let FirstCallers { plain, tail } = &mut callers[numbers[&call.callee] as usize];
            if call.is_tail { tail } else { plain }.get_or_insert(caller);
        }
        edges[caller as usize].extend(links.variables.iter().map(|variable| numbers[variable]));
    }
    // A local function saves no registers unless some call to it is marked `tail`, so a slice that
    // holds it must hold such a call too, if the module does.
    for (callee, callers) in callers.iter().enumerate() {
        edges[callee].extend(callers.plain.and(callers.tail));
    }

    let is_root = |function: &Item| callers[numbers[function] as usize] == FirstCallers::default();
    let roots: Vec<_> = functions(db).iter().copied().filter(is_root).collect();
    let mut all = Vec::new();
    let mut is_held = vec![false; symbols.len()];
    for roots in group_roots(db, &roots) {
        let members = closure(roots.iter().map(|root| numbers[root]).collect(), &edges);
        members.iter().for_each(|&member| is_held[member as usize] = true);
        let members = members.iter().map(|&member| symbols[member as usize]).collect();
        all.push(Slice { id: roots[0], members });
    }
    let is_left = |symbol: &Item| !is_held[numbers[symbol] as usize] && is_defined(db, *symbol);
    let rest: Vec<_> = symbols.iter().copied().filter(is_left).collect();
    if !rest.is_empty() || all.is_empty() {
        all.push(Slice { id: db.indirect(), members: rest });
    }
    Some(all)
}

/// Roots that must share go by their names, so that an edit moves none to another group.
fn group_roots(db: &dyn Db, roots: &[Item]) -> Vec<Vec<Item>> {
    if roots.len() <= MOST_SLICES {
        return roots.iter().map(|&root| vec![root]).collect();
    }
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for &root in roots {
        let group = FxBuildHasher.hash_one(root.name(db).as_str()) as usize % MOST_SLICES;
        groups.entry(group).or_default().push(root);
    }
    groups.into_values().collect()
}

/// Some nodes with all that they reach, sorted.
fn closure(mut nodes: Vec<u32>, edges: &[Vec<u32>]) -> Vec<u32> {
    let mut seen: FxHashSet<u32> = nodes.iter().copied().collect();
    let mut next = 0;
    while let Some(&node) = nodes.get(next) {
        nodes.extend(edges[node as usize].iter().filter(|&&successor| seen.insert(successor)));
        next += 1;
    }
    nodes.sort_unstable();
    nodes
}

pub(super) fn all(db: &dyn Db) -> impl Iterator<Item = Item> {
    slices(db).all.iter().map(|slice| slice.id)
}

pub(crate) fn largest_first(db: &dyn Db) -> Vec<Item> {
    let size = |slice: &Slice| slice.members.iter().map(|it| it.text(db).len()).sum::<usize>();
    let mut all = Vec::from_iter(&slices(db).all);
    all.sort_by_cached_key(|slice| Reverse(size(slice)));
    all.into_iter().map(|slice| slice.id).collect()
}

#[salsa::tracked(returns(deref))]
pub(crate) fn members(db: &dyn Db, slice: Item) -> Vec<Item> {
    let found = slices(db).all.iter().find(|each| each.id == slice);
    found.map(|slice| slice.members.clone()).unwrap_or_default()
}

/// The slice from which a symbol's code is taken.
#[salsa::tracked(returns(copy))]
pub(crate) fn owner(db: &dyn Db, symbol: Item) -> Option<Item> {
    slices(db).owners.get(&symbol).copied()
}

/// A slice as a module of its own, whose text stays the same while the rest changes.
#[salsa::tracked(returns(deref))]
pub(super) fn slice_text(db: &dyn Db, slice: Item) -> String {
    module_of(db, members(db, slice))
}

pub(super) fn module_of(db: &dyn Db, symbols: &[Item]) -> String {
    let keys = symbols.iter().map(|symbol| symbol.key(db).clone());
    rewave_ir::slice::slice(keys, |key| Scope(db).text(key))
}
