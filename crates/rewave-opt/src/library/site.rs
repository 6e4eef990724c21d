//! Recognises the calls that may be replaced.

use rewave_ir::{
    Call, Callee, CalleeTraits, Function, Instruction, SymbolFacts, Type, UnusedInputs, Value,
};
use smallvec::SmallVec;
use smol_str::format_smolstr;

use super::names::library_name;

/// The longest vector that a library function takes.
const MOST_LANES: u32 = 16;

/// What the pass may know beyond its function.
#[derive(Clone, Copy)]
pub struct Library<'a> {
    /// Looks a symbol up in the module.
    pub symbol: &'a dyn Fn(&str) -> Option<SymbolFacts>,
    /// The inputs of the dispatch that the function lacks, and so cannot pass to a new callee.
    pub unused_inputs: UnusedInputs,
}

/// A call of a library function, with the arguments that its name promises.
pub(super) struct Site<'a> {
    pub(super) caller: &'a Function,
    pub(super) this: Value,
    pub(super) call: &'a Call,
    pub(super) symbol: &'a str,
    /// Without mangling, and without `native_`.
    pub(super) name: &'a str,
    pub(super) is_native: bool,
    /// That of the result and the first argument: `half`, `float`, `double` or a vector of one.
    pub(super) ty: Type,
    pub(super) element: Type,
    pub(super) arguments: SmallVec<[Value; 3]>,
}

/// What follows the first parameter, which has the result's type.
#[derive(Clone, Copy)]
enum Rest {
    /// This many more of the same.
    Floats(usize),
    Integer,
    Pointer,
}

fn signature(name: &str) -> Rest {
    match name {
        "fma" | "mad" | "fmuladd" => Rest::Floats(2),
        "copysign" | "fmin" | "fmax" | "pow" | "powr" | "divide" | "atan2" | "hypot" => {
            Rest::Floats(1)
        }
        "ldexp" | "pown" | "rootn" => Rest::Integer,
        "sincos" => Rest::Pointer,
        _ => Rest::Floats(0),
    }
}

impl<'a> Site<'a> {
    /// `None` unless the instruction is such a call, and nothing says that it must stay one.
    pub(super) fn new(caller: &'a Function, this: Value, library: Library<'_>) -> Option<Self> {
        let Instruction::Call(call) = caller.instruction(this)? else { return None };
        let Callee::Value(callee) = call.callee else { return None };
        let symbol = caller.global_name(callee)?;
        let name = library_name(symbol)?;
        let native = name.strip_prefix("native_");
        let ty = caller.ty(this);
        let site = Site {
            caller,
            this,
            call,
            symbol,
            name: native.unwrap_or(name),
            is_native: native.is_some(),
            ty,
            element: caller.types.scalar(ty),
            arguments: call.arguments.iter().map(|argument| argument.value).collect(),
        };
        let traits = (library.symbol)(symbol).map(|facts| facts.traits()).unwrap_or_default();
        let is_builtin = (traits - CalleeTraits::KEEPS_TYPE).is_empty()
            && !call.attributes.has("nobuiltin")
            && !call.attributes.has("strictfp")
            && site.caller_allows(name);
        (is_builtin && site.has_signature()).then_some(site)
    }

    /// Whether the caller takes the function of this name to be the library's.
    pub(super) fn caller_allows(&self, name: &str) -> bool {
        let attributes = &self.caller.attributes;
        !attributes.has("no-builtins") && !attributes.has(&format_smolstr!("no-builtin-{name}"))
    }

    fn has_signature(&self) -> bool {
        let types = &self.caller.types;
        let ty = |&value: &Value| self.caller.ty(value);
        let lanes = types.vector_len(self.ty);
        let Some((first, rest)) = self.arguments.split_first() else { return false };
        let fits = match (signature(self.name), rest) {
            (Rest::Floats(count), _) => {
                rest.len() == count && rest.iter().all(|it| ty(it) == self.ty)
            }
            (Rest::Integer, [n]) => {
                types.scalar(ty(n)) == Type::I32 && types.vector_len(ty(n)) == lanes
            }
            (Rest::Pointer, [pointer]) => types.address_space(ty(pointer)).is_some(),
            _ => false,
        };
        let is_float = matches!(self.element, Type::HALF | Type::FLOAT | Type::DOUBLE);
        fits && is_float && ty(first) == self.ty && lanes <= Some(MOST_LANES)
    }
}
