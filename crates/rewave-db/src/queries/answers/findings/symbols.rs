//! What is wrong with a symbol that rewave compiles itself.

use rewave_ir::{
    Declaration, DeclarationKind, Initializer, Parsed, Positions, Resolved,
    address_space::{CONSTANT, FLAT, GLOBAL, LDS},
    limits,
};

use super::{finding::Finding, launch::launch_findings, settings, spirv};
use crate::{
    database::Db,
    inputs::Item,
    model::DiagnosticCode::{CannotCompile, CodeGeneration, UndecodableCode, UnresolvedSymbol},
    queries::{
        code::{batches::batched, callers::outcome, panics::Failure, spirv::is_definition},
        resources::local::local_usage,
        source::{
            Producer, check_references, facts, function_ir, is_defined, is_directive,
            is_emitted_function, is_kernel, parsed_declaration, parsed_function, producer,
            resolved,
        },
    },
};

/// Expects `found` to be empty.
pub(super) fn check(db: &dyn Db, symbol: Item, found: &mut Vec<Finding>) {
    let Some(Parsed { value, errors, references }) = parsed_declaration(db, symbol) else { return };
    found.extend(errors.iter().map(Finding::unreadable));
    let Some(declaration) = value else { return };
    // A broken alias has a message of its own.
    if !references.is_empty() && resolved(db, symbol).is_some() {
        found.extend(check_references(db, references).iter().map(Finding::unresolved));
    }
    let is_spirv = producer(db) == Producer::Spirv;
    if is_spirv && is_definition(db, symbol) {
        check_syntax(db, symbol, found);
        if found.is_empty() {
            spirv::check(db, symbol, found);
        }
    } else if is_emitted_function(declaration) {
        found.extend(settings::check_agreement(db, symbol));
        check_function(db, symbol, found);
    } else if found.is_empty() {
        found.extend(check_data(db, symbol, declaration));
    }
    if is_spirv
        && let Some(section) = &declaration.section
        && !is_directive(symbol.name(db), declaration)
        && is_defined(db, symbol)
    {
        let message = format!("SPIR-V cannot express the section `{section}`");
        found.push(Finding::error(CannotCompile, 0, message));
    }
}

fn check_syntax(db: &dyn Db, function: Item, found: &mut Vec<Finding>) {
    let parsed = parsed_function(db, function);
    found.extend(parsed.errors.iter().map(Finding::unreadable));
    found.extend(parsed.unresolved.iter().map(Finding::unresolved));
}

fn check_function(db: &dyn Db, function: Item, found: &mut Vec<Finding>) {
    let is_kernel = is_kernel(db, function);
    // One in a batch has no findings of its own, and is spared parsing.
    if batched(db, function).is_some() && !is_kernel && !settings::names_target(db, function) {
        return;
    }
    check_syntax(db, function, found);
    let positions = &parsed_function(db, function).positions;
    found.extend(settings::check_named_target(db, function, positions.name));
    let placed = |diagnostic| place(diagnostic, positions);
    match function_ir(db, function).and_then(|ir| outcome(db, ir)) {
        Some(Ok(compiled)) => found.extend(compiled.diagnostics.iter().map(placed)),
        Some(Err(Failure::Refused(diagnostic))) => found.push(placed(diagnostic)),
        Some(Err(Failure::Panicked(cause))) => found.push(Finding::panic(positions.name, cause)),
        None => {}
    }
    if let Some(Err(error)) = local_usage(db, function).map(|node| &node.usage) {
        found.push(Finding::error(UndecodableCode, positions.name, error.to_string()));
    }
    if is_kernel {
        let at_name = |finding: &Finding| Finding { offset: positions.name, ..finding.clone() };
        found.extend(launch_findings(db, function).iter().map(at_name));
    }
}

fn place(diagnostic: &rewave_codegen::Diagnostic, positions: &Positions) -> Finding {
    let offset = diagnostic.at.map_or(positions.name, |value| positions.of(value));
    let message = &diagnostic.message;
    match diagnostic.severity {
        rewave_codegen::Severity::Error => Finding::error(CannotCompile, offset, message),
        rewave_codegen::Severity::Warning => Finding::warning(CodeGeneration, offset, message),
    }
}

/// What is wrong with a variable or alias that parses.
fn check_data(db: &dyn Db, symbol: Item, declaration: &Declaration) -> Option<Finding> {
    let name = symbol.name(db);
    let refuse = |message: String| Some(Finding::error(CannotCompile, 0, message));
    match &declaration.kind {
        DeclarationKind::Function { .. } => None,
        DeclarationKind::Alias { .. } => check_alias(db, symbol),
        DeclarationKind::Variable { facts, .. } if is_directive(name, declaration) => {
            let runs_code = name == "llvm.global_ctors" || name == "llvm.global_dtors";
            if !runs_code || facts.size == 0 {
                return None;
            }
            refuse("global constructors and destructors are not supported".into())
        }
        DeclarationKind::Variable { .. } if producer(db) == Producer::Spirv => None,
        DeclarationKind::Variable { facts, .. }
            if !matches!(facts.address_space, FLAT | GLOBAL | LDS | CONSTANT) =>
        {
            refuse(format!("variables in address space {} are not supported", facts.address_space))
        }
        DeclarationKind::Variable { initializer, .. } => {
            let Some(Initializer::Data { relocations, .. }) = initializer else { return None };
            let mut targets = relocations.iter().map(|relocation| &relocation.symbol);
            let target = targets.find(|target| is_lds(db, db.symbol(target)))?;
            refuse(format!("`@{target}` is in LDS, so its address cannot initialise a variable"))
        }
    }
}

fn check_alias(db: &dyn Db, alias: Item) -> Option<Finding> {
    let Some(Resolved { facts, aliasee }) = resolved(db, alias) else {
        let message = format!(
            "this alias reaches no symbol: its target is missing or has errors, \
             or leads through a circle or more than {} aliases",
            limits::ALIAS_CHAIN
        );
        return Some(Finding::error(UnresolvedSymbol, 0, message));
    };
    let size = facts.variable().map_or(0, |variable| variable.size);
    let message = if is_lds(db, alias) {
        "aliases of LDS variables are not supported"
    } else if !facts.defined {
        "an alias must stand for a definition"
    } else if aliasee.as_ref().is_some_and(|&(_, offset)| offset as u64 > size) {
        "this alias points outside its variable, or into a function"
    } else {
        return None;
    };
    Some(Finding::error(CannotCompile, 0, message))
}

fn is_lds(db: &dyn Db, symbol: Item) -> bool {
    facts(db, symbol).and_then(|facts| facts.variable()).is_some_and(|variable| variable.is_lds())
}
