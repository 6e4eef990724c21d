//! Passes from IR to IR, on one function at a time, and the analyses of [aliases](alias)
//! and of allocas' [lifetimes].
//!
//! A pass is a function that takes a verified [`Function`], with what it needs to know of the target
//! and the module, and gives a [`Rewritten`] one if it changes anything. To add one, write it with
//! a [`Rewriter`](rewave_ir::Rewriter) and give it a variant of [`Pass`].
//!
//! This crate is internal to rewave and has no stable API.

pub mod alias;
mod library;
pub mod lifetimes;
mod promote;

use rewave_ir::{Function, Rewritten};

pub use self::{
    library::{Library, substitutes},
    promote::PromotionBudget,
};

/// A pass, with its parameters.
#[derive(Clone, Copy)]
pub enum Pass<'a> {
    /// Keeps small allocas in values.
    PromoteAllocas(PromotionBudget),
    /// Replaces calls of maths libraries by instructions, constants or cheaper calls.
    FoldLibraryCalls(Library<'a>),
}

impl Pass<'_> {
    fn run(self, function: &Function) -> Option<Rewritten> {
        match self {
            Self::PromoteAllocas(budget) => promote::run(function, budget),
            Self::FoldLibraryCalls(library) => library::run(function, library),
        }
    }
}

/// Runs the passes in order, each with the name to blame it by. `None` if none changes anything, or if
/// the function is `optnone`.
pub fn optimise<'a>(
    source: &Function,
    passes: impl IntoIterator<Item = (&'a str, Pass<'a>)>,
) -> Option<Rewritten> {
    if source.attributes.has("optnone") {
        return None;
    }
    let mut result: Option<Rewritten> = None;
    for (name, pass) in passes {
        let function = result.as_ref().map_or(source, |so_far| &so_far.function);
        let Some(step) = pass.run(function) else { continue };
        debug_assert_eq!(
            rewave_ir::verify(&step.function),
            [],
            "`{name}` made bad IR:\n{}",
            step.function
        );
        result = Some(match result {
            Some(so_far) => so_far.then(step),
            None => step,
        });
    }
    result
}
