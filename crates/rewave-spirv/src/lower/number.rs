//! Small operations on numbers, from which the others are built.

use rspirv::{
    dr::Operand,
    spirv::{Op, OpenclStd100Op as Std},
};

use super::{Lowering, types::Shape};
use crate::{id::Id, registry::Entry, stream::operands};

#[derive(Clone, Copy)]
pub(super) struct Number {
    pub(super) id: Id,
    pub(super) shape: Shape,
}

impl From<Number> for Operand {
    fn from(number: Number) -> Self {
        number.id.into()
    }
}

impl Lowering<'_> {
    /// A constant with these bits in every lane. It may be a floating-point number.
    pub(super) fn int(&mut self, shape: Shape, bits: u64) -> Number {
        let ty = self.shape_type(shape.scalar());
        let bits = bits & shape.all_ones();
        let entry = match shape.bits {
            1 => Entry::Boolean(ty, bits == 1),
            ..=32 => Entry::Word(ty, bits as u32),
            _ => Entry::DoubleWord(ty, bits),
        };
        let scalar = Number { id: self.intern(entry), shape: shape.scalar() };
        self.splat(scalar, shape.lanes)
    }

    pub(super) fn word(&mut self, bits: u32) -> Number {
        self.int(Shape::I32, bits.into())
    }

    pub(super) fn compute(&mut self, op: Op, shape: Shape, operands: Vec<Operand>) -> Number {
        let ty = self.shape_type(shape);
        Number { id: self.emit(op, ty, operands), shape }
    }

    pub(super) fn binary(&mut self, op: Op, a: Number, b: Number) -> Number {
        self.compute(op, a.shape, operands![a, b])
    }

    pub(super) fn binary_with(&mut self, op: Op, a: Number, constant: u64) -> Number {
        let b = self.int(a.shape.container(), constant);
        self.binary(op, a, b)
    }

    pub(super) fn compare(&mut self, op: Op, a: Number, b: Number) -> Number {
        self.compute(op, a.shape.as_int(1), operands![a, b])
    }

    pub(super) fn compare_with(&mut self, op: Op, a: Number, constant: u64) -> Number {
        let b = self.int(a.shape.container(), constant);
        self.compare(op, a, b)
    }

    pub(super) fn choose(&mut self, condition: Number, a: Number, b: Number) -> Number {
        self.compute(Op::Select, a.shape, operands![condition, a, b])
    }

    /// `if_true` or zero.
    pub(super) fn flag(&mut self, condition: Number, shape: Shape, if_true: u64) -> Number {
        let set = self.int(shape, if_true);
        let clear = self.int(shape, 0);
        self.choose(condition, set, clear)
    }

    /// An instruction of OpenCL.std.
    pub(super) fn extended(
        &mut self,
        opcode: u32,
        ty: Id,
        operands: impl IntoIterator<Item = Operand>,
    ) -> Id {
        let mut all =
            operands![self.intern(Entry::OpenClStd), Operand::LiteralExtInstInteger(opcode)];
        all.extend(operands);
        self.emit(Op::ExtInst, ty, all)
    }

    /// An instruction of OpenCL.std whose result is like its first operand.
    pub(super) fn library(&mut self, op: Std, operands: &[Number]) -> Number {
        let shape = operands[0].shape;
        let ty = self.shape_type(shape);
        let operands = operands.iter().map(|&it| it.into());
        Number { id: self.extended(op as u32, ty, operands), shape }
    }

    /// Clears the spare bits of an odd integer.
    pub(super) fn masked(&mut self, number: Number) -> Number {
        if !number.shape.is_odd() {
            return number;
        }
        self.binary_with(Op::BitwiseAnd, number, number.shape.all_ones())
    }

    /// Zero-extends an integer to its container.
    pub(super) fn unsigned(&mut self, number: Number) -> Number {
        let shape = number.shape.container();
        if number.shape.is_bool() {
            self.flag(number, shape, 1)
        } else {
            Number { shape, ..number }
        }
    }

    /// Sign-extends an integer to its container.
    pub(super) fn signed(&mut self, number: Number) -> Number {
        let shape = number.shape.container();
        match u64::from(shape.bits - number.shape.bits) {
            0 => number,
            _ if number.shape.is_bool() => self.flag(number, shape, u64::MAX),
            spare => {
                let top = self.binary_with(Op::ShiftLeftLogical, Number { shape, ..number }, spare);
                self.binary_with(Op::ShiftRightArithmetic, top, spare)
            }
        }
    }

    pub(super) fn extend(&mut self, number: Number, is_signed: bool) -> Number {
        if is_signed { self.signed(number) } else { self.unsigned(number) }
    }

    /// Truncates or extends an integer. It also turns a container back into what it holds.
    pub(super) fn resize(&mut self, number: Number, bits: u32, is_signed: bool) -> Number {
        let from = number.shape;
        let to = number.shape.as_int(bits);
        let extends_sign = is_signed && from.bits < bits;
        if from == to {
            return number;
        }
        if from.is_bool() {
            return self.flag(number, to, if is_signed { u64::MAX } else { 1 });
        }
        if to.is_bool() {
            let lowest = self.binary_with(Op::BitwiseAnd, number, 1);
            return self.compare_with(Op::INotEqual, lowest, 0);
        }
        let mut wide = self.extend(number, extends_sign);
        if wide.shape != to.container() {
            let op = if extends_sign { Op::SConvert } else { Op::UConvert };
            wide = self.compute(op, to.container(), operands![wide]);
        }
        let result = Number { shape: to, ..wide };
        if extends_sign || bits < from.bits { self.masked(result) } else { result }
    }

    /// Between shapes of one size that are not odd.
    pub(super) fn reinterpret(&mut self, number: Number, shape: Shape) -> Number {
        if number.shape == shape {
            number
        } else {
            self.compute(Op::Bitcast, shape, operands![number])
        }
    }

    pub(super) fn bits_of(&mut self, number: Number) -> Number {
        self.reinterpret(number, number.shape.as_int(number.shape.bits))
    }

    /// Leaves a vector as it is.
    pub(super) fn splat(&mut self, number: Number, lanes: u32) -> Number {
        if lanes == 1 || number.shape.lanes > 1 {
            return number;
        }
        self.join(&vec![number; lanes as usize])
    }

    /// The vector of these scalars, or the array if it has an illegal length.
    pub(super) fn join(&mut self, lanes: &[Number]) -> Number {
        if let [only] = *lanes {
            return only;
        }
        let shape = lanes[0].shape.with_lanes(lanes.len() as u32);
        let ty = self.shape_type(shape);
        Number { id: self.composite(ty, lanes.iter().map(|lane| lane.id).collect()), shape }
    }

    /// A scalar stands for each of its lanes.
    pub(super) fn extract(&mut self, vector: Number, lane: u32) -> Number {
        let shape = vector.shape.scalar();
        match self.registry.get(vector.id) {
            _ if vector.shape.lanes == 1 => vector,
            Some(Entry::Composite { members, .. }) => Number { id: members[lane as usize], shape },
            Some(Entry::Null(_)) => self.int(shape, 0),
            Some(Entry::Undef(_)) => self.undefined(shape),
            _ => self.compute(Op::CompositeExtract, shape, operands![vector, lane]),
        }
    }

    pub(super) fn scalars(&mut self, vector: Number) -> Vec<Number> {
        (0..vector.shape.lanes).map(|lane| self.extract(vector, lane)).collect()
    }

    /// Even an undefined integer must have its spare bits clear.
    pub(super) fn undefined(&mut self, shape: Shape) -> Number {
        if shape.is_odd() {
            return self.int(shape, 0);
        }
        let ty = self.shape_type(shape);
        Number { id: self.intern(Entry::Undef(ty)), shape }
    }
}
