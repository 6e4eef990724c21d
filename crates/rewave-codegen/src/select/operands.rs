//! Bringing operands to where an instruction can read them.

use rewave_isa::{Field, Opcode, OperandType, Placement, is_inline_constant, place_sources};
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
        if let Source::Const(bits) = operand.source()
            && let Some(temp) = copy.temp()
        {
            // The allocator can then make it again rather than spill it.
            self.function.temps[temp].constant = Some(bits);
        }
        copy
    }

    fn shared_copy(&mut self, bank: Bank, original: Operand) -> Operand {
        // It costs nothing, and an instruction that updates it needs it to itself.
        if original.is_undefined() {
            return self.copy(bank, original);
        }
        if original.as_constant().is_some() {
            if let Some(copy) = self.kept_constant(bank, original) {
                return copy;
            }
            // What a call would overwrite is better made again.
            if bank == Bank::Scalar && self.is_in_body && !self.function.makes_calls {
                return self.scalar_constant(original);
            }
        }
        let now = self.insts().len();
        self.copies.retain(|copied| now - copied.last_use <= REUSE_DISTANCE);
        let is_same = |it: &&mut Copied| it.original == original && Bank::of(it.copy.reg()) == bank;
        if let Some(copied) = self.copies.iter_mut().find(is_same) {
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

    /// A temporary, as allocation needs for a precoloured operand.
    pub(super) fn in_temp(&mut self, bank: Bank, operand: Operand) -> Operand {
        let operand = if bank == Bank::Scalar && operand.is_vector() {
            self.uniform(operand)
        } else {
            operand
        };
        if operand.temp_in(bank).is_some() { operand } else { self.copy(bank, operand) }
    }

    /// The sources of a vector instruction, each copied if the instruction cannot read it where
    /// it is. One beyond those that the opcode lists is the mask that it reads from `vcc`.
    pub(super) fn vector_operands(
        &mut self,
        opcode: Opcode,
        sources: &[Operand],
        has_modifiers: bool,
    ) -> Operands {
        let listed = opcode.info().sources();
        let mut operands: Operands = sources.iter().map(|&source| defined(source)).collect();
        if let Some(mask) = operands.get_mut(listed.len()) {
            *mask = self.in_vcc(*mask);
        }
        let is_literal = |it: &Operand| {
            it.as_constant().is_some_and(|bits| !is_inline_constant(bits, OperandType::F32))
        };
        // With the addend in a VGPR, a short form has room for the constant factor.
        if opcode == Opcode::v_fma_f32
            && is_literal(&operands[2])
            && operands[..2].iter().any(is_literal)
            && !has_modifiers
        {
            operands[2] = self.in_vgprs(operands[2]);
        }
        let mut kinds = SmallVec::<[_; 4]>::new();
        for (operand, about) in operands.iter_mut().zip(listed) {
            if about.field == Field::MaskSrc {
                // A short encoding reads its mask from `vcc`, where only a temporary can go.
                *operand = self.in_temp(Bank::Scalar, *operand);
            }
            kinds.push(match operand.as_constant() {
                Some(bits) => rewave_isa::Source::Constant(bits),
                None if operand.is_vector() || operand.is_undefined() => rewave_isa::Source::Vector,
                None => rewave_isa::Source::Scalar(*operand),
            });
        }
        let placements = place_sources(self.target, opcode, has_modifiers, &kinds);
        for ((operand, placement), kind) in operands.iter_mut().zip(placements).zip(kinds) {
            let constant = |bits| Operand::constant(bits, operand.dwords());
            *operand = match placement {
                Placement::Register if kind != rewave_isa::Source::Vector => *operand,
                Placement::Register | Placement::CopyToVgpr => self.in_vgprs(*operand),
                Placement::Constant(bits) => constant(bits),
                Placement::CopyToSgpr(bits) => self.in_sgprs(constant(bits)),
            };
        }
        operands
    }

    fn in_vcc(&mut self, mask: Operand) -> Operand {
        let mask = self.in_temp(Bank::Scalar, mask);
        if let Some(temp) = mask.temp() {
            self.function.temps[temp].prefers_vcc = true;
        }
        mask.precoloured(self.target.vcc())
    }

    /// A scalar instruction has room for one 32-bit literal.
    pub(super) fn scalar_operands(&mut self, operands: &[Operand]) -> Operands {
        let mut literal = None;
        let legal = |&operand: &Operand| match defined(operand) {
            constant if let Some(bits) = constant.as_constant() => {
                let is_pair = constant.dwords() == 2;
                let ty = if is_pair { OperandType::B64 } else { OperandType::B32 };
                // The first dword that needs the literal takes it, and equal ones share it.
                if is_inline_constant(bits, ty) || !is_pair && *literal.get_or_insert(bits) == bits
                {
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
