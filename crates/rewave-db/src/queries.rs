//! The queries: `symbols` and `settings`, then `code`, `calls`, `kernels` and `interface`, and last
//! `findings` and `report`. `foreign` stands in for the back end when the code is llc's, through
//! `llvm`, or comes with the input. `recall` stands in for the parser and the back end at once, from
//! the disk cache. `spirv` takes the back end's place for `spirv64` IR.
//!
//! Each is a few lines around a pure function of another crate. A query with a large or volatile
//! result is followed by small ones that pick from it, since an equal result stops an edit there.
//!
//! After an edit to a function's body, the [ledger](crate::ledger) asks again only about that
//! function and those whose facts in `settled` move. So `findings` and `report` may learn of other
//! functions' bodies through `settled` alone.

pub(crate) mod calls;
pub(crate) mod code;
pub(crate) mod findings;
pub(crate) mod foreign;
pub(crate) mod hints;
pub(crate) mod interface;
pub(crate) mod kernels;
pub(crate) mod llvm;
pub(crate) mod recall;
pub(crate) mod report;
pub(crate) mod settings;
pub(crate) mod settled;
pub(crate) mod spirv;
pub(crate) mod symbols;
