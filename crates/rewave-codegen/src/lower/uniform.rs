//! Instructions that take an operand from scalar registers, such as a call's address.
//!
//! Such an operand is first taken to be uniform. If divergence analysis then shows that it is not,
//! the function is lowered again, with a loop that serves one distinct value at a time.

use rewave_ir::IntPredicate;

use super::{Lowerer, Parts};
use crate::lir::{Builder, Op, Ty, Value, Values};

impl Lowerer<'_> {
    /// Runs `body`, which gives `results` dwords, with `operands` made uniform.
    pub(super) fn with_uniform(
        &mut self,
        operands: &[Value],
        results: usize,
        body: impl FnOnce(&mut Builder, &[Value]) -> Values,
    ) -> Values {
        let is_variable = |b: &Builder, operand| b.as_constant(operand).is_none();
        if !self.b.origin.is_some_and(|origin| self.divergent_operands.contains(&origin)) {
            let assumed: Values =
                operands.iter().copied().filter(|&it| is_variable(&self.b, it)).collect();
            self.b.effect(Op::AssumeUniform, &assumed);
            return body(&mut self.b, operands);
        }
        let undefined = vec![self.b.undef(Ty::B32); results];
        let mut returned = Values::new();
        self.b.repeat(&[], |b, _| {
            let read = |&it| {
                if is_variable(b, it) { b.emit(Op::ReadFirstLane, Ty::B32, &[it]) } else { it }
            };
            let first: Parts = operands.iter().map(read).collect();
            let is_served = b.compare_limbs(IntPredicate::Eq, operands, &first);
            returned = b.when(is_served, &undefined, |b| body(b, &first));
            (b.not(is_served), Values::new())
        });
        returned
    }
}
