//! A function's code, from whichever [`Producer`] the module has.

pub(crate) mod batches;
pub(crate) mod callers;
pub(crate) mod llc;
pub(crate) mod native;
pub(crate) mod panics;
pub(crate) mod slices;
pub(crate) mod spirv;

use rewave_isa::code::MachineCode;
use rewave_resources::recover::Recovered;

use super::source::{Producer, function_ir, producer};
use crate::{database::Db, inputs::Item};

/// `None` if the function has errors, or the symbol is none of the module's functions.
pub(crate) fn code(db: &dyn Db, function: Item) -> Option<&MachineCode> {
    match producer(db) {
        Producer::Native => callers::code(db, function),
        Producer::Spirv => None,
        Producer::Llc | Producer::Clang | Producer::Assembly | Producer::Binary => {
            Some(&recovered(db, function)?.code)
        }
    }
}

/// What is known of another compiler's code.
pub(crate) fn recovered(db: &dyn Db, function: Item) -> Option<&Recovered> {
    match producer(db) {
        Producer::Native | Producer::Spirv => None,
        Producer::Llc => llc::recovered(db, function),
        Producer::Clang | Producer::Assembly | Producer::Binary => function.imported(db).as_deref(),
    }
}

/// The alignment that a function of ours asks for.
pub(crate) fn alignment(db: &dyn Db, function: Item) -> Option<u32> {
    if producer(db) != Producer::Native {
        return None;
    }
    match batches::batched(db, function) {
        Some(batched) => batched.align,
        None => function_ir(db, function)?.function(db).align,
    }
}
