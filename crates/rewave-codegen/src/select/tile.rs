//! Matrix products and buffer accesses.

use rewave_isa::{Accepts, Flags, Opcode, OperandInfo, OperandType, Reg, is_inline_constant};

use super::{Selector, operands::Operands};
use crate::{
    lir::{BufferAccess, Fields, Op, Ty, Value},
    mir::{Kind, Operand},
};

impl Selector<'_> {
    pub(super) fn accumulate(&mut self, value: Value, opcode: Opcode, fields: Fields) -> Operand {
        let args = &self.source.nodes[value].args;
        let is_zero = |pack: &crate::lir::Node| {
            matches!(pack.op, Op::Pack)
                && pack.args.iter().all(|&dword| self.source.constant(dword) == Some(0))
        };
        // An accumulator of zeros can be an inline constant, unless it is the result's own registers
        // or the product takes only AGPRs there.
        let needs_agprs = opcode.is(Flags::MFMA) && self.target.has_separate_agprs();
        let takes_constant = !opcode.is(Flags::TIED) && !needs_agprs;
        let starts_at_zero = takes_constant && is_zero(&self.source.nodes[args[args.len() - 1]]);
        let operand = |(index, &arg)| match opcode.info().sources().get(index) {
            _ if index + 1 == args.len() && starts_at_zero => Operand::dword(0),
            Some(&OperandInfo { accepts, .. }) if !accepts.contains(Accepts::VGPR) => {
                self.in_sgprs(self.locations[arg])
            }
            _ => self.data(arg),
        };
        let operands: Operands = args.iter().enumerate().map(operand).collect();
        self.function.has_products |= opcode.is(Flags::MFMA | Flags::WMMA);
        let result = self.result(value);
        self.define(Kind::Accumulate(opcode, fields), result, &operands);
        self.split(value, result);
        result
    }

    pub(super) fn buffer(
        &mut self,
        value: Value,
        mut opcode: Opcode,
        access: BufferAccess,
    ) -> Operand {
        let node = &self.source.nodes[value];
        let takes_constant = self.target.buffer_takes_constant_soffset();
        let offset = match self.uniform(self.locations[node.args[2]]) {
            zero if zero.as_constant() == Some(0) && !takes_constant => {
                Operand::physical(Reg::null(1))
            }
            constant
                if let Some(bits) = constant.as_constant()
                    && takes_constant
                    && is_inline_constant(bits, OperandType::B32) =>
            {
                constant
            }
            offset => self.in_sgprs(offset),
        };
        let vector = self.data(node.args[0]);
        let resource = self.in_sgprs(self.locations[node.args[1]]);
        let mut operands = Operands::from_slice(&[vector, resource, offset]);
        if let Some(&(mut data)) = node.args.get(3) {
            (opcode, data) = self.store_of_high_half(opcode, data).unwrap_or((opcode, data));
            operands.push(self.data(data));
        }
        let result = if node.ty == Ty::None { Operand::OFF } else { self.result(value) };
        self.define(Kind::Buffer(opcode, access), result, &operands);
        self.last_inst().is_pinned = access.is_ordered;
        if node.ty != Ty::None {
            self.split(value, result);
        }
        result
    }
}
