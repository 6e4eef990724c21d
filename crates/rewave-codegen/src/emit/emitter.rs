//! What every part of emission works with. The modules beside this one give it its methods.

use rewave_isa::Target;

use super::{frame::Frame, stream::Stream};
use crate::{allocate::Allocation, info::FunctionInfo, lir, mir, origin::Purpose};

pub(super) struct Emitter<'a> {
    pub(super) target: Target,
    pub(super) info: &'a FunctionInfo,
    pub(super) source: &'a lir::Function,
    pub(super) function: &'a mir::Function,
    pub(super) allocation: &'a Allocation,
    pub(super) frame: &'a Frame,
    pub(super) code: Stream,
}

impl Emitter<'_> {
    /// Marks what `emit` adds, unless it is part of something that is marked already.
    pub(super) fn with_purpose<T>(
        &mut self,
        purpose: Purpose,
        emit: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = self.code.cause.purpose;
        if outer == Purpose::Program {
            self.code.cause.purpose = purpose;
        }
        let result = emit(self);
        self.code.cause.purpose = outer;
        result
    }
}
