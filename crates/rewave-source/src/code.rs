//! LLVM's assembly for one module, read back as functions.

use std::{collections::BTreeMap, slice, sync::Arc};

use rewave_asm::Assembled;
use rewave_isa::Target;
use rewave_object::image::Image;
use rewave_resources::recover::{Recovered, Span, recover};
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

/// All but the image has the names that the IR has.
pub struct Code {
    pub image: Image,
    pub functions: FxHashMap<SmolStr, (Arc<Recovered>, Span)>,
    /// The functions that are not among those, each with its first instruction that cannot be read.
    pub unreadable: BTreeMap<SmolStr, String>,
    /// The callable functions that a pointer may lead to.
    pub address_taken: Vec<SmolStr>,
}

impl Code {
    /// Each error completes a sentence about the assembly.
    pub fn read(assembly: &str, target: Target) -> Result<Code, String> {
        let Assembled { image, errors, definitions } = rewave_asm::assemble(assembly, Some(target));
        let symbols = image.symbols.iter().zip(definitions).filter(|(it, _)| it.is_function);
        let labels = BTreeMap::from_iter(symbols.map(|(symbol, label)| (label, &symbol.name)));
        let mut unreadable = BTreeMap::new();
        for error in errors {
            let line = assembly[error.offset as usize..].lines().next().unwrap_or_default();
            let reason = format!("cannot be read at `{line}`: {}", error.message);
            let Some((_, function)) = labels.range(..=error.offset).next_back() else {
                return Err(reason);
            };
            unreadable.entry(name_in_ir(function)).or_insert(reason);
        }
        let program = recover(slice::from_ref(&image));
        let program = program.map_err(|error| format!("cannot be read: {error}"))?;
        let mut functions = FxHashMap::default();
        for (mut function, span) in program.functions {
            rename(&mut function, name_in_ir);
            functions.insert(function.name.clone(), (function, span));
        }
        functions.retain(|name, _| !unreadable.contains_key(name));
        let address_taken = program.address_taken.iter().map(|name| name_in_ir(name)).collect();
        Ok(Code { image, functions, unreadable, address_taken })
    }
}

/// LLVM spells a private symbol with a prefix.
fn name_in_ir(symbol: &str) -> SmolStr {
    symbol.trim_start_matches(".L").into()
}

/// Renames a function and its callees. It is copied only if one of those changes.
pub(crate) fn rename(function: &mut Arc<Recovered>, new_name: impl Fn(&str) -> SmolStr) {
    if function.code.callees.iter().chain([&function.name]).all(|name| new_name(name) == *name) {
        return;
    }
    let function = Arc::make_mut(function);
    for name in function.code.callees.iter_mut().chain([&mut function.name]) {
        *name = new_name(name);
    }
}
