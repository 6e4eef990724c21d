//! Arithmetic on vectors of halves, two elements to an instruction.

use rewave_ir as ir;
use rewave_isa::Opcode;

use crate::{
    diagnostic::Result,
    lir::Ty,
    lower::{Lowerer, Parts},
};

impl Lowerer<'_> {
    /// `None` unless the operands are such vectors, of even length.
    pub(in crate::lower) fn packed_halves(
        &mut self,
        opcode: Opcode,
        operands: &[ir::Value],
    ) -> Result<Option<Parts>> {
        let (types, ty) = (self.types, self.source.ty(operands[0]));
        if types.scalar(ty) != ir::Type::HALF
            || !types.vector_len(ty).is_some_and(|len| len.is_multiple_of(2))
        {
            return Ok(None);
        }
        let mut images = Vec::new();
        for &operand in operands {
            let parts = self.parts(operand)?;
            images.push(self.b.image(types, ty, &parts));
        }
        let pair = |at: usize| {
            self.b.valu(opcode, Ty::B32, &images.iter().map(|image| image[at]).collect::<Parts>())
        };
        let image: Parts = (0..images[0].len()).map(pair).collect();
        Ok(Some(self.b.read_image(types, ty, &image, 0)))
    }
}
