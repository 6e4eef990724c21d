//! Bringing operands to where an instruction can read them.

use rewave_isa::{Opcode, OperandType, is_inline_constant};
use smallvec::SmallVec;

use super::Selector;
use crate::mir::{Bank, Kind, Operand, Source};

/// A copy is used again only this many instructions after its last use, so that it does not tie up
/// a register for long.
const REUSE_DISTANCE: usize = 40;

pub(super) struct Copied {
    original: Operand,
    copy: Operand,
    last_use: usize,
}

pub(super) type Operands = SmallVec<[Operand; 4]>;

/// Any value will do for an undefined operand, and zero costs nothing.
pub(super) fn defined(operand: Operand) -> Operand {
    if operand.is_undefined() && operand.dwords() <= 2 {
        Operand::constant(0, operand.dwords())
    } else {
        operand
    }
}

impl Selector<'_> {
    pub(super) fn collect(&mut self, bank: Bank, pieces: &[Operand]) -> Operand {
        let result = self.function.new_temp(bank, pieces.iter().map(|piece| piece.dwords()).sum());
        self.define(Kind::Collect, result, pieces)
    }

    pub(super) fn copy(&mut self, bank: Bank, operand: Operand) -> Operand {
        let copy = self.collect(bank, &[operand]);
        if let (Source::Const(bits), Some(temp)) = (operand.source(), copy.temp()) {
            self.function.temps[temp].constant = Some(bits);
        }
        copy
    }

    fn shared_copy(&mut self, bank: Bank, original: Operand) -> Operand {
        let now = self.insts().len();
        self.copies.retain(|copied| now - copied.last_use <= REUSE_DISTANCE);
        if let Some(copied) = self
            .copies
            .iter_mut()
            .find(|it| it.original == original && Bank::of(it.copy.reg()) == bank)
        {
            copied.last_use = now;
            return copied.copy;
        }
        let copy = self.copy(bank, original);
        self.copies.push(Copied { original, copy, last_use: now });
        copy
    }

    pub(super) fn in_vgprs(&mut self, operand: Operand) -> Operand {
        if operand.is_vector() { operand } else { self.shared_copy(Bank::Vector, operand) }
    }

    /// A scalar register or a constant. Of a vector register it takes the first active lane.
    pub(super) fn uniform(&mut self, operand: Operand) -> Operand {
        if !operand.is_vector() {
            return defined(operand);
        }
        let read = |index| {
            let dword = self.function.new_temp(Bank::Scalar, 1);
            self.define(
                Kind::Machine(Opcode::v_readfirstlane_b32),
                dword,
                &[operand.slice(index, 1)],
            )
        };
        let dwords: Operands = (0..operand.dwords()).map(read).collect();
        if let [only] = dwords[..] { only } else { self.collect(Bank::Scalar, &dwords) }
    }

    pub(super) fn in_sgprs(&mut self, operand: Operand) -> Operand {
        let operand = self.uniform(operand);
        if operand.is_register() { operand } else { self.shared_copy(Bank::Scalar, operand) }
    }

    /// A temporary, as allocation needs for an operand whose register is prescribed.
    pub(super) fn in_temp(&mut self, bank: Bank, operand: Operand) -> Operand {
        let operand = if bank == Bank::Scalar && operand.is_vector() {
            self.uniform(operand)
        } else {
            operand
        };
        if operand.temp_in(bank).is_some() { operand } else { self.copy(bank, operand) }
    }

    /// A scalar instruction has room for one 32-bit literal.
    pub(super) fn scalar_operands(&mut self, operands: &[Operand]) -> Operands {
        let mut literal = None;
        let legal = |&operand: &Operand| match defined(operand) {
            constant if let Some(bits) = constant.as_constant() => {
                let is_pair = constant.dwords() == 2;
                let is_inline = is_inline_constant(
                    bits,
                    if is_pair { OperandType::B64 } else { OperandType::B32 },
                );
                if is_inline || !is_pair && *literal.get_or_insert(bits) == bits {
                    constant
                } else {
                    self.in_sgprs(constant)
                }
            }
            register => register,
        };
        operands.iter().map(legal).collect()
    }

    pub(super) fn salu(&mut self, opcode: Opcode, operands: &[Operand]) -> Operand {
        let operands = self.scalar_operands(operands);
        let result = self.function.new_temp(Bank::Scalar, opcode.info().operands[0].dwords);
        self.define(Kind::Machine(opcode), result, &operands)
    }
}
