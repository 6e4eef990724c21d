//! Library calls that become calls of a cheaper function, if the module has that: `sin` and `cos`
//! of one value become `sincos`, a third root `cbrt`, and a whole power `pown`.
//!
//! Only a kernel's calls do. Any other function might be what the library builds the substitute from.

use rewave_ir::{
    self as ir, Callee, Flags, Instruction, Linkage, ParameterFlags, SymbolKind, UnusedInputs,
};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};
use smol_str::{SmolStr, format_smolstr};

use super::{Lowered, Site, library_name};
use crate::{
    diagnostic::Result,
    lir::Space,
    lower::{Lowerer, Parts, memory::Place, passing},
};

/// The functions that this one's calls may be turned into. Its code depends on them, and on their
/// absence, as it does on the symbols that it names.
pub fn substitutes(function: &ir::Function) -> impl Iterator<Item = SmolStr> {
    function
        .globals
        .values()
        .filter(|_| function.is_kernel())
        .flat_map(|symbol| substitutes_of(symbol).unwrap_or_default())
}

/// In order of preference. Only OpenCL's `sincos` has a second, which takes a flat pointer.
fn substitutes_of(symbol: &str) -> Option<SmallVec<[SmolStr; 2]>> {
    let name = library_name(symbol)?;
    let other = match name {
        "sin" | "cos" => "sincos",
        "rootn" => "cbrt",
        "pow" => "pown",
        _ => return None,
    };
    let parameters = symbol.split_once(name)?.1;
    if symbol.starts_with("__ocml_") {
        return Some(smallvec![format_smolstr!("__ocml_{other}{parameters}")]);
    }
    let lanes = if parameters.starts_with("Dv") { parameters.find('_')? + 1 } else { 0 };
    let (vector, rest) = parameters.split_at(lanes);
    let element = super::ELEMENTS.iter().find(|code| rest.starts_with(*code))?;
    let with = |more: &str| format_smolstr!("_Z{}{other}{vector}{element}{more}", other.len());
    // A vector type that comes again is spelled as a reference to the first.
    let again = if vector.is_empty() { element } else { "S_" };
    Some(match other {
        "sincos" => smallvec![with(&format!("PU3AS5{again}")), with(&format!("P{again}"))],
        "pown" => smallvec![with(&format!("{vector}i"))],
        _ => smallvec![with("")],
    })
}

struct Substitute {
    name: SmolStr,
    unused_inputs: UnusedInputs,
    takes_flat_pointer: bool,
}

#[derive(Default)]
pub(in crate::lower) struct Sinusoids {
    /// For the first of each `sin` and `cos` of one value in one block, the second. They are found
    /// when first needed.
    partners: Option<FxHashMap<ir::Value, ir::Value>>,
    /// The results of those second calls.
    early: FxHashMap<ir::Value, Parts>,
    /// For each type, where in the frame `sincos` leaves its cosine.
    slots: FxHashMap<ir::Type, u32>,
}

impl Lowerer<'_> {
    fn substitute(&self, site: &Site) -> Option<Substitute> {
        let symbol = self.callee_name(site.call).filter(|_| self.source.is_kernel())?;
        let is_defined = self.module.symbol(symbol)?.defined;
        (0..).zip(substitutes_of(symbol)?).find_map(|(rank, name)| {
            let facts = self.module.symbol(&name)?;
            let SymbolKind::Function { kernel: false, unused_inputs, traits } = facts.kind else {
                return None;
            };
            // LLVM fits a local function to the calls that it sees, and leaves it its name.
            let serves = traits == ir::CalleeTraits::KEEPS_TYPE
                && !facts.linkage.is_local()
                && facts.linkage != Linkage::ExternWeak
                && (facts.defined || !is_defined)
                && unused_inputs.contains(self.info.unused_inputs)
                && self.may_replace(library_name(&name)?, site.call)
                && !passing::returns_in_memory(self.types, site.ty);
            serves.then_some(Substitute { name, unused_inputs, takes_flat_pointer: rank == 1 })
        })
    }

    pub(super) fn callee_name(&self, call: &ir::Call) -> Option<&SmolStr> {
        let Callee::Value(callee) = call.callee else { return None };
        self.source.global_name(callee)
    }

    fn call_substitute(&mut self, site: &Site, callee: &Substitute, more: &Parts) -> Result<Parts> {
        let x = self.parts(site.args[0])?;
        let mut dwords = self.b.write_registers(self.types, site.ty, ParameterFlags::empty(), &x);
        dwords.extend_from_slice(more);
        self.call_by_name((&callee.name, callee.unused_inputs), &dwords, site.ty)
    }

    pub(super) fn simpler_power(&mut self, site: &Site) -> Lowered {
        let [_, y] = site.exactly()?;
        let more = match site.name {
            "rootn" if self.source.signed_int(y) == Some(3) => Parts::new(),
            "pow" => match self.uniform_constant(y)?.filter(|&y| f64::from(y as i32) == y) {
                Some(whole) => {
                    let lanes = self.types.vector_len(site.ty).unwrap_or(1);
                    Parts::from_elem(self.b.dword(whole as i32 as u32), lanes as usize)
                }
                None => return Ok(None),
            },
            _ => return Ok(None),
        };
        self.substitute(site).map(|callee| self.call_substitute(site, &callee, &more)).transpose()
    }

    pub(super) fn joined_sinusoid(&mut self, site: &Site) -> Lowered {
        if let Some(parts) = self.sinusoids.early.remove(&site.this) {
            return Ok(Some(parts));
        }
        let Some(callee) = self.substitute(site) else { return Ok(None) };
        let partners = self.sinusoids.partners.take().unwrap_or_else(|| self.find_partners());
        let Some(&partner) = self.sinusoids.partners.insert(partners).get(&site.this) else {
            return Ok(None);
        };
        let types = self.types;
        let offset = match self.sinusoids.slots.get(&site.ty) {
            Some(&offset) => offset,
            None => self.reserve_stack(types.alloc_size(site.ty), types.align(site.ty).max(4))?,
        };
        self.sinusoids.slots.insert(site.ty, offset);
        let slot = self.frame_address(offset);
        let pointer = if callee.takes_flat_pointer {
            self.b.flat_pointer(slot, Space::Private)
        } else {
            slot
        };
        let pointer = self.b.limbs(pointer);
        let sine = self.call_substitute(site, &callee, &pointer)?;
        let image = self.b.load(Place::stack(slot), types.store_size(site.ty) as u32);
        let cosine = self.b.read_image(types, site.ty, &image, 0);
        let (own, other) = if site.name == "sin" { (sine, cosine) } else { (cosine, sine) };
        self.sinusoids.early.insert(partner, other);
        Ok(Some(own))
    }

    fn find_partners(&self) -> FxHashMap<ir::Value, ir::Value> {
        let (mut partners, mut waiting) = (FxHashMap::default(), FxHashMap::default());
        for &block in &self.source.layout {
            for (value, instruction) in self.source.instructions(block) {
                let Instruction::Call(call) = instruction else { continue };
                let Some((is_sine, symbol)) = self.as_exact_sinusoid(value, call) else { continue };
                let is_defined = self.module.symbol(symbol).is_some_and(|facts| facts.defined);
                let key = |is_sine| (block, call.arguments[0].value, is_defined, is_sine);
                match waiting.remove(&key(!is_sine)) {
                    Some(first) => _ = partners.insert(first, value),
                    None => _ = waiting.entry(key(is_sine)).or_insert(value),
                }
            }
        }
        partners
    }

    /// Whether a call is of `sin` rather than `cos`, and its callee. A `float` that may be
    /// approximate has a quicker way.
    fn as_exact_sinusoid(&self, value: ir::Value, call: &ir::Call) -> Option<(bool, &SmolStr)> {
        let (symbol, ty) = (self.callee_name(call)?, self.source.ty(value));
        let name = library_name(symbol)?;
        let is_exact = matches!(name, "sin" | "cos")
            && self.may_replace(name, call)
            && matches!(&*call.arguments, [only] if self.source.ty(only.value) == ty)
            && !(call.flags.contains(Flags::AFN) && self.types.scalar(ty) == ir::Type::FLOAT);
        is_exact.then_some((name == "sin", symbol))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// As clang mangles them.
    #[test]
    fn names() {
        let check =
            |symbol, wanted: &str| assert_eq!(substitutes_of(symbol).unwrap().join(" "), wanted);
        check("_Z3sinf", "_Z6sincosfPU3AS5f _Z6sincosfPf");
        check("_Z3cosDv4_d", "_Z6sincosDv4_dPU3AS5S_ _Z6sincosDv4_dPS_");
        check("_Z3powDv16_DhS_", "_Z4pownDv16_DhDv16_i");
        check("_Z5rootnDv2_fDv2_i", "_Z4cbrtDv2_f");
        check("__ocml_cos_f64", "__ocml_sincos_f64");
    }
}
