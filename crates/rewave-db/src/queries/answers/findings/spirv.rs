//! What SPIR-V cannot express in a definition.

use super::finding::Finding;
use crate::{
    database::Db,
    inputs::Item,
    model::DiagnosticCode::CannotCompile,
    queries::{
        code::{
            panics::Failure,
            spirv::{cycles, fragment},
        },
        source::{function_ir, parsed_function},
    },
};

pub(super) fn check(db: &dyn Db, symbol: Item, found: &mut Vec<Finding>) {
    let is_function = function_ir(db, symbol).is_some();
    let positions = &parsed_function(db, symbol).positions;
    // Only a function's values have positions.
    let offset = |at| match at {
        Some(value) if is_function => positions.of(value),
        _ => positions.name,
    };
    let fragment = match fragment(db, symbol) {
        Some(Ok(fragment)) => fragment,
        Some(Err(Failure::Refused(error))) => {
            return found.push(Finding::error(CannotCompile, offset(error.at()), &error.message));
        }
        Some(Err(Failure::Panicked(cause))) => {
            return found.push(Finding::panic(positions.name, cause));
        }
        None => return,
    };
    let Some(closing) = cycles(db).get(&symbol) else { return };
    let name = symbol.name(db);
    for (used, at) in fragment.uses().filter(|(used, _)| closing.contains(&db.symbol(used))) {
        let message = if is_function {
            format!(
                "SPIR-V cannot express recursion: this call of `@{used}` leads back to `@{name}`"
            )
        } else {
            format!(
                "SPIR-V cannot express an initialiser that leads back to its own variable, \
                 as this one does through `@{used}`"
            )
        };
        found.push(Finding::error(CannotCompile, offset(Some(at)), message));
    }
}
