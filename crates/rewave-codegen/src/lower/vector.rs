//! Moving the elements of vectors and the members of aggregates. With constant indices, this only
//! renames parts.

use std::ops::Range;

use rewave_ir::{self as ir, IntPredicate, TypeKind};

use super::{Lowerer, Parts, shape};
use crate::{diagnostic::Result, lir::Value};

impl Lowerer<'_> {
    pub(super) fn element_size(&self, vector: ir::Value) -> usize {
        shape::part_count(self.types, self.types.scalar(self.source.ty(vector)))
    }

    /// An index as a dword. One too large for that is out of range, so its result is poison.
    fn element_index(&mut self, index: ir::Value) -> Result<Value> {
        let parts = self.numbers(index)?;
        Ok(self.b.resize(&parts, self.scalar_bits(index), 32, false)[0])
    }

    pub(super) fn extract_element(&mut self, vector: ir::Value, index: ir::Value) -> Result<Parts> {
        let parts = self.parts(vector)?;
        let index = self.element_index(index)?;
        let mut elements = parts.chunks(self.element_size(vector));
        if let Some(index) = self.b.as_constant(index) {
            return Ok(Parts::from_slice(
                elements.nth(index as usize % elements.len()).unwrap_or_default(),
            ));
        }
        let mut result = Parts::from_slice(elements.next().unwrap_or_default());
        for (position, element) in (1..).zip(elements) {
            let chosen = self.b.compare(IntPredicate::Eq, index, position);
            result = self.b.select_limbs(chosen, element, &result);
        }
        Ok(result)
    }

    pub(super) fn insert_element(
        &mut self,
        vector: ir::Value,
        element: ir::Value,
        index: ir::Value,
    ) -> Result<Parts> {
        let mut parts = self.parts(vector)?;
        let element = self.parts(element)?;
        let index = self.element_index(index)?;
        let mut slots = parts.chunks_mut(element.len());
        if let Some(index) = self.b.as_constant(index) {
            slots.nth(index as usize).into_iter().for_each(|slot| slot.copy_from_slice(&element));
            return Ok(parts);
        }
        for (position, slot) in (0..).zip(slots) {
            let chosen = self.b.compare(IntPredicate::Eq, index, position);
            let merged = self.b.select_limbs(chosen, &element, slot);
            slot.copy_from_slice(&merged);
        }
        Ok(parts)
    }

    pub(super) fn shuffle(
        &mut self,
        lhs: ir::Value,
        rhs: ir::Value,
        mask: &[Option<u32>],
    ) -> Result<Parts> {
        let mut both = self.parts(lhs)?;
        both.extend(self.parts(rhs)?);
        let poison = self.undefined(self.types.scalar(self.source.ty(lhs)));
        let size = poison.len();
        let element = |index: &Option<u32>| {
            index.map_or(&poison[..], |index| &both[index as usize * size..][..size])
        };
        Ok(mask.iter().flat_map(element).copied().collect())
    }

    /// Where a member's parts are among its aggregate's.
    pub(super) fn member_parts(&self, aggregate: ir::Value, indices: &[u32]) -> Range<usize> {
        let count = |ty| shape::part_count(self.types, ty);
        let mut ty = self.source.ty(aggregate);
        let mut start = 0;
        for &index in indices {
            let index = index as usize;
            (ty, start) = match *self.types.kind(ty) {
                TypeKind::Array { element, .. } => (element, start + index * count(element)),
                TypeKind::Struct { ref fields, .. } => (
                    fields[index],
                    start + fields[..index].iter().map(|&field| count(field)).sum::<usize>(),
                ),
                _ => unreachable!("the verifier checks indices"),
            };
        }
        start..start + count(ty)
    }
}
