//! What llc says of a symbol, and what is wrong with code that rewave did not generate.

use rewave_report::analysis;

use super::{finding::Finding, settings::check_named_target};
use crate::{
    database::Db,
    inputs::Item,
    model::{Defect, DefectKind, DiagnosticCode},
    queries::{
        answers::{
            audit::{audit_defects, audit_findings},
            explain::start,
        },
        code::{
            llc,
            slices::{members, owner},
        },
        resources::{foreign::defects, local::local_usage},
        source::{Producer, Scope, is_function, is_kernel, producer},
    },
};

pub(super) fn check(db: &dyn Db, symbol: Item, found: &mut Vec<Finding>) {
    found.extend(check_named_target(db, symbol, 0));
    if producer(db) == Producer::Llc {
        add_llc_messages(db, symbol, found);
    }
    if producer(db) == Producer::Clang
        && let Some(generated) = &db.document().generated
        && let Some(why) = generated.unreadable(symbol.name(db))
    {
        let message = format!("clang's assembly {why}");
        found.push(Finding::error(DiagnosticCode::Llc, 0, message));
    }
    if let Some(Err(error)) = local_usage(db, symbol).map(|node| &node.usage) {
        let message = format!("the figures of `{}` are unknown: {error}", symbol.name(db));
        found.push(Finding::warning(DiagnosticCode::UndecodableCode, 0, message));
    }
    if is_kernel(db, symbol) {
        for defect in defects(db, symbol) {
            found.push(warning(defect, 0));
        }
    }
    if is_function(db, symbol) {
        add_audit(db, symbol, found);
    }
}

/// Assembly has a line for each finding. Of a compiler's code, only what fails a check is told here,
/// and of a binary nothing, since a library may have thousands: the report has them all.
fn add_audit(db: &dyn Db, function: Item, found: &mut Vec<Finding>) {
    match producer(db) {
        Producer::Assembly => {
            for defect in
                analysis::each_finding(&Scope(db), function, &audit_findings(db, function))
            {
                let offset = defect.instruction.as_ref().and_then(|site| site.place.offset);
                let offset = offset.unwrap_or(0).saturating_sub(start(db, function).offset);
                found.push(warning(&defect, offset as u32));
            }
        }
        Producer::Llc | Producer::Clang => {
            if audit_findings(db, function).iter().any(|finding| finding.rule.is_grave()) {
                let grave = audit_defects(db, function).iter().filter(|defect| defect.is_grave());
                found.extend(grave.map(|defect| warning(defect, 0)));
            }
        }
        Producer::Binary | Producer::Native | Producer::Spirv => {}
    }
}

fn warning(defect: &Defect, offset: u32) -> Finding {
    let code = match defect.kind {
        DefectKind::DeclaredRegisters => DiagnosticCode::DeclaredRegisters,
        DefectKind::DeclaredStack => DiagnosticCode::DeclaredStack,
        DefectKind::Wait => DiagnosticCode::Wait,
        DefectKind::Hazard => DiagnosticCode::Hazard,
        DefectKind::Erratum => DiagnosticCode::Erratum,
        _ => DiagnosticCode::CannotLaunch,
    };
    Finding { rule: defect.rule.clone(), ..Finding::warning(code, offset, &defect.message) }
}

fn add_llc_messages(db: &dyn Db, symbol: Item, found: &mut Vec<Finding>) {
    let Some(slice) = owner(db, symbol) else { return };
    for message in &llc::output(db, slice).messages {
        if let Some((about, line)) = subject(db, slice, message)
            && about == symbol
        {
            found.push(Finding {
                severity: message.severity,
                code: DiagnosticCode::Llc,
                rule: None,
                offset: first_word_of_line(symbol.text(db), line),
                message: message.text.clone(),
            });
        }
    }
}

/// A message with no place among the slice's own symbols goes to its root, or to its first symbol.
fn subject(db: &dyn Db, slice: Item, message: &llc::Message) -> Option<(Item, usize)> {
    if let Some((name, line)) = &message.place
        && owner(db, db.symbol(name)) == Some(slice)
    {
        return Some((db.symbol(name), *line));
    }
    let has_root = slice != db.indirect();
    Some((if has_root { slice } else { *members(db, slice).first()? }, 0))
}

fn first_word_of_line(text: &str, line: usize) -> u32 {
    let start: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
    (text.len() - text[start..].trim_start().len()) as u32
}
