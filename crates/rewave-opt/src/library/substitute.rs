//! Library calls that become calls of a cheaper function, if the module has that: `sin` and `cos`
//! of one value become `sincos`, a third root `cbrt`, and a whole power `pown`.
//!
//! Only a kernel's calls do. Any other function might be what the library builds the substitute from.

use rewave_ir::{
    Block, Builder, Callee, CalleeTraits, CastOp, Function, Instruction, Linkage, Rewriter,
    SymbolKind, Type, Value,
};
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::{
    constant,
    names::{library_name, substitutes_of},
    site::{Library, Site},
};

/// The functions that this one's calls may be turned into. Its code depends on them, and on their
/// absence, as it does on the symbols that it names.
pub fn substitutes(function: &Function) -> impl Iterator<Item = SmolStr> {
    let callees = function.is_kernel().then(|| function.globals.values());
    callees.into_iter().flatten().flat_map(|symbol| substitutes_of(symbol).unwrap_or_default())
}

struct Substitute {
    name: SmolStr,
    takes_flat_pointer: bool,
}

impl Substitute {
    fn find(site: &Site<'_>, library: Library<'_>) -> Option<Self> {
        if !site.caller.is_kernel() {
            return None;
        }
        let is_defined = (library.symbol)(site.symbol)?.defined;
        (0..).zip(substitutes_of(site.symbol)?).find_map(|(rank, name)| {
            let facts = (library.symbol)(&name)?;
            let SymbolKind::Function { kernel: false, unused_inputs, traits } = facts.kind else {
                return None;
            };
            // LLVM fits a local function to the calls that it sees, and leaves it its name.
            let serves = traits == CalleeTraits::KEEPS_TYPE
                && !facts.linkage.is_local()
                && facts.linkage != Linkage::ExternWeak
                && (facts.defined || !is_defined)
                && unused_inputs.contains(library.unused_inputs)
                && site.caller_allows(library_name(&name)?);
            serves.then_some(Substitute { name, takes_flat_pointer: rank == 1 })
        })
    }

    fn call(&self, b: &mut Builder<'_, '_>, site: &Site<'_>, arguments: &[Value]) -> Value {
        let callee = Callee::Value(b.function_address(&self.name));
        b.call(site.ty, site.call.convention, callee, arguments)
    }
}

pub(super) fn simpler_power(
    b: &mut Builder<'_, '_>,
    site: &Site<'_>,
    library: Library<'_>,
) -> Option<Value> {
    let [x, y] = site.arguments[..] else { return None };
    match site.name {
        "rootn" if b.function().signed_int(y) == Some(3) => {
            Some(Substitute::find(site, library)?.call(b, site, &[x]))
        }
        "pow" => {
            let whole = constant::uniform(b.function(), y).filter(|&y| f64::from(y as i32) == y)?;
            let substitute = Substitute::find(site, library)?;
            let ty = b.in_shape_of(site.ty, Type::I32);
            let n = b.int(ty, (whole as i32).cast_unsigned().into());
            Some(substitute.call(b, site, &[x, n]))
        }
        _ => None,
    }
}

/// What a call of `sin` and one of `cos` must have in common to be joined.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Angle {
    block: Block,
    argument: Value,
    /// Whether the module has the callee's code.
    is_defined: bool,
}

#[derive(Default)]
pub(super) struct Sinusoids<'a> {
    /// The calls that have no partner yet, by their angle and whether they are of `sin`.
    waiting: FxHashMap<(Angle, bool), Site<'a>>,
    /// For each type, the alloca in which `sincos` leaves its cosine.
    slots: FxHashMap<Type, Value>,
}

impl<'a> Sinusoids<'a> {
    /// Takes a call that would stay. If it completes a pair, both become one `sincos` at the first.
    pub(super) fn join(
        &mut self,
        rewriter: &mut Rewriter<'_>,
        block: Block,
        site: Site<'a>,
        library: Library<'_>,
    ) {
        if site.is_native || !matches!(site.name, "sin" | "cos") {
            return;
        }
        let is_sine = site.name == "sin";
        let is_defined = (library.symbol)(site.symbol).is_some_and(|facts| facts.defined);
        let angle = Angle { block, argument: site.arguments[0], is_defined };
        let Some(first) = self.waiting.remove(&(angle, !is_sine)) else {
            self.waiting.entry((angle, is_sine)).or_insert(site);
            return;
        };
        let Some(substitute) = Substitute::find(&first, library) else { return };

        let function = site.caller;
        let align = function.types.align(site.ty).max(4);
        let slot = *self.slots.entry(site.ty).or_insert_with(|| {
            let alloca = Instruction::Alloca { allocated: site.ty, count: None, align };
            rewriter
                .before(function[function.entry()].instructions[0])
                .insert(Type::PTR_PRIVATE, alloca)
        });
        let b = &mut rewriter.before(first.this);
        let pointer_type =
            if substitute.takes_flat_pointer { Type::PTR } else { Type::PTR_PRIVATE };
        let pointer = b.cast(CastOp::AddrSpaceCast, slot, pointer_type);
        let sine = substitute.call(b, &first, &[angle.argument, pointer]);
        let cosine = b.load(site.ty, slot, align);
        rewriter.replace(first.this, if is_sine { cosine } else { sine });
        rewriter.replace(site.this, if is_sine { sine } else { cosine });
    }
}
