//! One function as text, at any stage of the native back end.

use std::fmt::{self, Write};

use rewave_codegen::Stage as Pass;
use rewave_isa::code::MachineCode;

use crate::{
    Cancelled,
    database::Db,
    queries::{
        code,
        settings::{function_target, target},
        symbols,
    },
};

/// A point on a function's way from IR to machine code. The text of each is for people, and may
/// change in any release.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// The IR as it was read, with attributes and types written out.
    Ir,
    /// Inputs, argument layout, mode and budget, as YAML.
    Info,
    /// The scalar IR, after vectors and wide integers have been taken apart.
    Lower,
    /// The scalar IR, after it has been optimised.
    Optimise,
    /// The scalar IR, with its blocks in the order in which a wave visits them.
    Order,
    /// Machine IR, after instruction selection.
    Select,
    /// Machine IR, after scalar registers have been allocated.
    Sgprs,
    /// Machine IR, after vector registers have been allocated.
    Vgprs,
    /// The final instructions, with their offsets.
    Code,
}

/// Why a function cannot be shown.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DumpError {
    /// The module defines no function of this name in IR.
    NoSuchFunction(String),
    /// An error, which is among the diagnostics, stops it before this stage.
    NotReached,
    /// The module changed first.
    Cancelled,
}

impl fmt::Display for DumpError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoSuchFunction(name) => write!(f, "the IR defines no function `{name}`"),
            Self::NotReached => f.write_str("an error stops the function before this stage"),
            Self::Cancelled => Cancelled.fmt(f),
        }
    }
}

impl std::error::Error for DumpError {}

impl From<Cancelled> for DumpError {
    fn from(_: Cancelled) -> Self {
        Self::Cancelled
    }
}

pub(crate) fn dump(db: &dyn Db, name: &str, stage: Stage) -> Result<String, DumpError> {
    let function =
        symbols::functions(db).iter().copied().find(|function| function.name(db) == name);
    let function = function.ok_or_else(|| DumpError::NoSuchFunction(name.to_owned()))?;
    let text = || {
        let ir = symbols::function_ir(db, function)?;
        let pass = match stage {
            Stage::Ir => return Some(ir.to_string()),
            Stage::Info => {
                return Some(
                    code::info(db, function)?.yaml(function_target(db, function)?, ir).to_string(),
                );
            }
            Stage::Code => return listing(target(db)?, code::code(db, function)?),
            Stage::Lower => Pass::Lower,
            Stage::Optimise => Pass::Optimise,
            Stage::Order => Pass::Order,
            Stage::Select => Pass::Select,
            Stage::Sgprs => Pass::AllocateSgprs,
            Stage::Vgprs => Pass::AllocateVgprs,
        };
        let (target, info) = (function_target(db, function)?, code::info(db, function)?);
        code::contain(|| rewave_codegen::dump(target, ir, info, &symbols::Scope(db), pass)).ok()?
    };
    text().ok_or(DumpError::NotReached)
}

fn listing(target: rewave_isa::Target, code: &MachineCode) -> Option<String> {
    let (mut text, mut offset, mut fixups) = (String::new(), 0, code.fixups.iter().peekable());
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
