//! Where a module's code comes from.

use rewave_ir::Architecture;

use super::scope::architecture;
use crate::{database::Db, inputs::Format, model::Generator};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Producer {
    /// rewave's back end makes machine code of the IR.
    Native,
    /// rewave makes SPIR-V of the IR, so there is no machine code.
    Spirv,
    /// The user's llc makes machine code of the IR.
    Llc,
    /// The user's clang has made both the IR and its machine code.
    Clang,
    Assembly,
    Binary,
}

#[salsa::tracked(returns(copy))]
pub(crate) fn producer(db: &dyn Db) -> Producer {
    match db.module().format(db) {
        Format::Assembly(_) => Producer::Assembly,
        Format::Binary(_) => Producer::Binary,
        Format::Ir if db.module().generated_target(db).is_some() => Producer::Clang,
        Format::Ir if db.module().llc(db).is_some() => Producer::Llc,
        Format::Ir if architecture(db) == Architecture::Spirv64 => Producer::Spirv,
        Format::Ir => Producer::Native,
    }
}

impl Producer {
    /// Whether the code is another compiler's, so that all that is known of it is recovered from it.
    pub(crate) fn is_foreign(self) -> bool {
        self.generator() != Generator::Native
    }

    pub(crate) fn generator(self) -> Generator {
        match self {
            Producer::Native | Producer::Spirv => Generator::Native,
            Producer::Llc | Producer::Clang => Generator::Llvm,
            Producer::Assembly => Generator::Assembly,
            Producer::Binary => Generator::Binary,
        }
    }
}
