//! LLVM's code for a whole source file, under the names that its joined IR has.

use std::sync::Arc;

use rewave_ir::slice::Origins;
use rewave_isa::Target;
use rewave_object::{
    image::{Image, SymbolValue},
    write::Linkage,
};
use rewave_resources::recover::{Recovered, Span};
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::{SmolStr, format_smolstr};

use crate::code::{Code, rename};

#[derive(Clone, Default)]
pub struct Generated {
    parts: Vec<(Arc<Code>, Arc<Origins>)>,
    /// Each with the first part that has it.
    functions: FxHashMap<SmolStr, (Arc<Recovered>, usize, Span)>,
    unreadable: FxHashMap<SmolStr, String>,
    address_taken: Vec<SmolStr>,
    pub(crate) assembly: Option<String>,
}

impl Generated {
    pub(crate) fn whole(code: Code, assembly: String) -> Generated {
        let mut generated = Generated { assembly: Some(assembly), ..Generated::default() };
        generated.add(Arc::new(code), Arc::default(), &FxHashMap::default());
        generated
    }

    /// `names` has what the part's functions are called in the joined IR.
    pub(crate) fn add(
        &mut self,
        code: Arc<Code>,
        origins: Arc<Origins>,
        names: &FxHashMap<SmolStr, SmolStr>,
    ) {
        let new_name = |name: &str| names.get(name).cloned().unwrap_or_else(|| name.into());
        for (name, (function, span)) in &code.functions {
            self.functions.entry(new_name(name)).or_insert_with(|| {
                let mut function = function.clone();
                rename(&mut function, new_name);
                (function, self.parts.len(), span.clone())
            });
        }
        self.unreadable
            .extend(code.unreadable.iter().map(|(name, why)| (new_name(name), why.clone())));
        self.address_taken.extend(code.address_taken.iter().map(|name| new_name(name)));
        self.parts.push((code, origins));
    }

    pub fn target(&self) -> Option<Target> {
        Some(self.parts.first()?.0.image.target)
    }

    /// Whether it is known, at little cost, that they have the same machine code.
    pub fn is_same_as(&self, other: &Generated) -> bool {
        let parts = |generated: &Generated| {
            Vec::from_iter(generated.parts.iter().map(|(code, _)| Arc::as_ptr(code)))
        };
        parts(self) == parts(other) || self.assembly.is_some() && self.assembly == other.assembly
    }

    pub fn function(&self, name: &str) -> Option<&Arc<Recovered>> {
        Some(&self.functions.get(name)?.0)
    }

    /// Where a function's code is, and what the source lines of that image stand for.
    pub fn place(&self, name: &str) -> Option<(&Image, &Span, &Origins)> {
        let (_, part, span) = self.functions.get(name)?;
        let (code, origins) = &self.parts[*part];
        Some((&code.image, span, origins))
    }

    /// Why a function has no code, as the end of a sentence about the assembly.
    pub fn unreadable(&self, name: &str) -> Option<&str> {
        Some(self.unreadable.get(name)?)
    }

    pub fn address_taken(&self) -> &[SmolStr] {
        &self.address_taken
    }

    /// clang's own text, if the file was compiled whole for that.
    pub fn assembly(&self) -> Option<&str> {
        self.assembly.as_deref()
    }

    /// In these a name means the same throughout. Each part keeps its own local symbols, since even
    /// equal code may read a table of LDS offsets that is its part's alone.
    pub fn images(&self) -> Vec<Image> {
        let mut images = Vec::from_iter(self.parts.iter().map(|(code, _)| code.image.clone()));
        let mut taken = FxHashSet::default();
        for (part, image) in images.iter_mut().enumerate() {
            for symbol in &mut image.symbols {
                let is_local = matches!(symbol.linkage, Linkage::Internal | Linkage::Private);
                let is_placed = matches!(symbol.place, SymbolValue::In { .. });
                if is_local && is_placed && !taken.insert(symbol.name.clone()) {
                    symbol.name = format_smolstr!("{}.part.{part}", symbol.name);
                }
            }
        }
        images
    }
}
