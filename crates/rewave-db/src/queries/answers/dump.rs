//! One function as text, at any stage of the native back end.

use std::fmt::Write;

use rewave_isa::{Target, code::MachineCode};

use crate::{
    database::Db,
    inputs::Item,
    model::Stage,
    queries::{
        code::{callers::footprints, code, native::info, panics::unless_it_panics},
        source::{Scope, function_body, function_ir, function_target},
    },
};

/// `None` if an error stops the function before the stage.
pub(crate) fn dump(db: &dyn Db, function: Item, stage: Stage) -> Option<String> {
    let ir = function_body(db, function)?;
    let target = function_target(db, function);
    let after = match stage {
        Stage::Ir => return Some(ir.to_string()),
        Stage::Rewrite => return Some(info(db, function)?.rewritten().unwrap_or(ir).to_string()),
        Stage::Info => return Some(info(db, function)?.yaml(target?, ir).to_string()),
        Stage::Code => return disassemble(target?, code(db, function)?),
        Stage::Lower => rewave_codegen::Stage::Lower,
        Stage::Optimise => rewave_codegen::Stage::Optimise,
        Stage::Order => rewave_codegen::Stage::Order,
        Stage::Select => rewave_codegen::Stage::Select,
        Stage::Sgprs => rewave_codegen::Stage::AllocateSgprs,
        Stage::Vgprs => rewave_codegen::Stage::AllocateVgprs,
    };
    let info = info(db, function)?;
    let footprints = footprints(db, function_ir(db, function)?);
    unless_it_panics(|| rewave_codegen::dump(target?, ir, info, &Scope(db), &footprints, after))
}

fn disassemble(target: Target, code: &MachineCode) -> Option<String> {
    let mut text = String::new();
    let mut fixups = code.fixups.iter().peekable();
    let mut offset = 0;
    while offset < code.bytes.len() {
        let (inst, size) = rewave_isa::decode(target, &code.bytes[offset..]).ok()?;
        write!(text, "{offset:5x}  {}", inst.display(target)).ok()?;
        offset += size;
        if let Some(fixup) = fixups.next_if(|fixup| (fixup.offset as usize) < offset) {
            write!(text, " ; {:?}", fixup.kind).ok()?;
        }
        text.push('\n');
    }
    Some(text)
}
