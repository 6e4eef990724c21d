//! The elements of vectors.

use rewave_ir::Value;
use rspirv::{dr::Operand, spirv::Op};

use super::{Lowering, number::Number};
use crate::{Result, stream::operands};

impl Lowering<'_> {
    pub(super) fn extract_element(
        &mut self,
        value: Value,
        vector: Value,
        index: Value,
    ) -> Result<()> {
        let shape = self.shape(self.ty(vector))?;
        let element = match self.literal(index) {
            Some(lane) if lane < shape.lanes.into() => self.lane(vector, lane as u32)?,
            Some(_) => self.undefined(shape.scalar()),
            None if shape.is_split() || shape.lanes == 1 => {
                let lanes = self.lanes(vector)?;
                let index = self.lane_index(index)?;
                (1..).zip(&lanes[1..]).fold(lanes[0], |others, (at, &lane)| {
                    let is_chosen = self.compare_with(Op::IEqual, index, at);
                    self.choose(is_chosen, lane, others)
                })
            }
            None => {
                let operands = operands![self.number(vector)?, self.lane_index(index)?];
                self.compute(Op::VectorExtractDynamic, shape.scalar(), operands)
            }
        };
        self.set(value, element.id)
    }

    pub(super) fn insert_element(
        &mut self,
        value: Value,
        vector: Value,
        element: Value,
        index: Value,
    ) -> Result<()> {
        let shape = self.shape(self.ty(vector))?;
        let element = self.number(element)?;
        let literal = self.literal(index);
        if literal >= Some(shape.lanes.into()) {
            return self.copy(value, vector);
        }
        if shape.is_split() || shape.lanes == 1 {
            let mut lanes = self.lanes(vector)?;
            if let Some(at) = literal {
                lanes[at as usize] = element;
            } else {
                let index = self.lane_index(index)?;
                for (at, lane) in (0..).zip(&mut lanes) {
                    let is_chosen = self.compare_with(Op::IEqual, index, at);
                    *lane = self.choose(is_chosen, element, *lane);
                }
            }
            self.set_lanes(value, &lanes);
            return Ok(());
        }
        let vector = self.number(vector)?;
        let (op, operands) = match literal {
            Some(at) => (Op::CompositeInsert, operands![element, vector, at as u32]),
            None => (Op::VectorInsertDynamic, operands![vector, element, self.lane_index(index)?]),
        };
        let result = self.compute(op, shape, operands);
        self.set(value, result.id)
    }

    fn lane_index(&mut self, index: Value) -> Result<Number> {
        let index = self.number(index)?;
        Ok(self.resize(index, 32, false))
    }

    pub(super) fn shuffle(
        &mut self,
        value: Value,
        a: Value,
        b: Value,
        mask: &[Option<u32>],
    ) -> Result<()> {
        let from = self.shape(self.ty(a))?;
        let to = self.shape(self.ty(value))?;
        if [from, to].iter().all(|shape| shape.lanes > 1 && !shape.is_split()) {
            let mut operands = operands![self.number(a)?, self.number(b)?];
            // An undefined lane could have spare bits set.
            let any = if to.is_odd() { 0 } else { u32::MAX };
            operands.extend(mask.iter().map(|lane| Operand::from(lane.unwrap_or(any))));
            let result = self.compute(Op::VectorShuffle, to, operands);
            return self.set(value, result.id);
        }
        let lanes = mask.iter().map(|&lane| match lane {
            Some(lane) => self.lane(if lane < from.lanes { a } else { b }, lane % from.lanes),
            None => Ok(self.undefined(to.scalar())),
        });
        let lanes = lanes.collect::<Result<Vec<_>>>()?;
        self.set_lanes(value, &lanes);
        Ok(())
    }
}
