//! Nests of bitwise operations that one instruction can do.

use rewave_isa::Opcode::{self, *};

use super::{Selector, operands::Operands};
use crate::{
    lir::{IntOp, Op, Value},
    mir::{Modifiers, Operand, Selection},
};

/// How many operations deep the bytes of a permutation are followed.
const DEPTH: u32 = 4;
/// The selector of `v_perm_b32` that gives a zero byte.
const ZERO_BYTE: u32 = 0x0c;

/// A byte of a value, or zero.
type Byte = Option<(Value, u32)>;

/// Both orders of two operands.
fn orders(args: &[Value]) -> [(Value, Value); 2] {
    [(args[0], args[1]), (args[1], args[0])]
}

impl Selector<'_> {
    /// What a value is the complement of. That is worth using even if others read the complement.
    fn complemented(&self, value: Value) -> Option<Value> {
        let node = &self.source.nodes[value];
        (matches!(node.op, Op::Int(IntOp::Not)) && self.homes[value] == Some(self.here))
            .then(|| node.args[0])
    }

    fn with(&self, opcode: Opcode, args: &[Value]) -> (Opcode, Operands) {
        (opcode, args.iter().map(|&arg| self.locations[arg]).collect())
    }

    pub(super) fn scalar_bitwise(&self, op: IntOp, args: &[Value]) -> Option<(Opcode, Operands)> {
        let opcode = match op {
            IntOp::And => s_andn2_b32,
            IntOp::Or => s_orn2_b32,
            IntOp::Xor => s_xnor_b32,
            _ => return None,
        };
        orders(args)
            .into_iter()
            .find_map(|(a, b)| Some(self.with(opcode, &[a, self.complemented(b)?])))
    }

    pub(super) fn vector_bitwise(&self, op: IntOp, args: &[Value]) -> Option<(Opcode, Operands)> {
        let blend = |(a, b)| self.blend(op, a, b).map(|sources| self.with(v_bfi_b32, &sources));
        let with_complement = |(a, b)| {
            let inner = self.complemented(b)?;
            if self.is_scalar(b) {
                return None;
            }
            let [a, inner] = [a, inner].map(|value| self.locations[value]);
            Some(match op {
                IntOp::And => (v_bfi_b32, [inner, Operand::dword(0), a][..].into()),
                IntOp::Or => (v_bfi_b32, [inner, a, Operand::dword(u32::MAX)][..].into()),
                _ => (v_xnor_b32, [a, inner][..].into()),
            })
        };
        match op {
            IntOp::Not => self.operands_of(args[0], IntOp::Xor).map(|it| self.with(v_xnor_b32, it)),
            IntOp::And | IntOp::Or | IntOp::Xor => (orders(args).into_iter().find_map(blend))
                .or_else(|| orders(args).into_iter().find_map(with_complement))
                .or_else(|| self.permutation(op, args)),
            _ => None,
        }
    }

    /// Two bitwise operations on three values, by their truth table.
    pub(super) fn by_truth_table(&mut self, op: IntOp, args: &[Value]) -> Option<Operand> {
        // The table of each source by itself.
        const TABLES: [u8; 3] = [0xf0, 0xcc, 0xaa];
        let apply = |op, a: u8, b: u8| match op {
            IntOp::And => Some(a & b),
            IntOp::Or => Some(a | b),
            IntOp::Xor => Some(a ^ b),
            _ => None,
        };
        apply(op, 0, 0)?;
        self.target.forms(v_bitop3_b32)?;
        let (table, sources) = orders(args).into_iter().find_map(|(inner, other)| {
            let node = self.foldable(inner).filter(|_| !self.is_scalar(inner))?;
            let Op::Int(inner_op) = node.op else { return None };
            let table = apply(op, apply(inner_op, TABLES[0], TABLES[1])?, TABLES[2])?;
            let sources = [node.args[0], node.args[1], other].map(|it| self.locations[it]);
            self.fits_long_encoding(&sources).then_some((table, sources))
        })?;
        let modifiers = Modifiers { selection: Selection::Table(table), ..Modifiers::default() };
        Some(self.valu_with(v_bitop3_b32, &sources, modifiers))
    }

    /// Sees `a op b` as taking the bits of a mask from one value, and the others from a second.
    fn blend(&self, op: IntOp, a: Value, b: Value) -> Option<[Value; 3]> {
        if op == IntOp::And {
            return None;
        }
        let masked = orders(self.operands_of(a, IntOp::And)?);
        // `((x ^ b) & mask) ^ b`
        let by_xor = |(difference, mask)| {
            if op != IntOp::Xor {
                return None;
            }
            let both = orders(self.operands_of(difference, IntOp::Xor)?);
            both.into_iter().find(|&(_, other)| other == b).map(|(x, _)| [mask, x, b])
        };
        // `(x & mask) | (y & !mask)`
        let by_complement = |(x, mask)| {
            let others = orders(self.operands_of(b, IntOp::And)?);
            let is_rest = |rest| self.complemented(rest) == Some(mask);
            others.into_iter().find(|&(_, rest)| is_rest(rest)).map(|(y, _)| [mask, x, y])
        };
        masked.into_iter().find_map(|pair| by_xor(pair).or_else(|| by_complement(pair)))
    }

    /// Sees an `or` as bytes of two values, if that saves more than loading the selector costs.
    fn permutation(&self, op: IntOp, args: &[Value]) -> Option<(Opcode, Operands)> {
        if op != IntOp::Or {
            return None;
        }
        let mut folded = 0;
        let bytes = self.bytes_of(op, args, DEPTH, &mut folded)?;
        let mut sources = Vec::new();
        let mut selector = 0;
        for byte in bytes.into_iter().rev() {
            // Codes 0 to 3 name the bytes of the low source, and 4 to 7 those of the high one.
            let code = match byte {
                None => ZERO_BYTE,
                Some((value, index)) => {
                    let position =
                        sources.iter().position(|&it| it == value).unwrap_or(sources.len());
                    if position == sources.len() {
                        sources.push(value);
                    }
                    4 * position as u32 + index
                }
            };
            selector = selector << 8 | code;
        }
        if folded < 2 || sources.len() > 2 {
            return None;
        }
        let low = self.locations[*sources.first()?];
        let high = self.locations[*sources.last()?];
        Some((v_perm_b32, Operands::from_slice(&[high, low, Operand::dword(selector)])))
    }

    /// Where each byte of an operation comes from. Counts the operations that this looks through.
    fn bytes_of(
        &self,
        op: IntOp,
        args: &[Value],
        depth: u32,
        folded: &mut u32,
    ) -> Option<[Byte; 4]> {
        let mut operand = |value: Value| {
            let node = &self.source.nodes[value];
            let mut inner = *folded + 1;
            if let Op::Int(op) = node.op
                && depth > 0
                && self.foldable(value).is_some()
                && !self.is_scalar(value)
                && let Some(bytes) = self.bytes_of(op, &node.args, depth - 1, &mut inner)
            {
                *folded = inner;
                return bytes;
            }
            let may_be_set = |index: u32| node.known.ones >> (8 * index) & 0xff != 0;
            [0, 1, 2, 3].map(|index| may_be_set(index).then_some((value, index)))
        };
        let constant = || self.source.constant(args[1]).map(|bits| bits as u32);
        let moved = |bytes: [Byte; 4], up: isize| {
            std::array::from_fn(|index| *bytes.get(index.checked_add_signed(-up)?)?)
        };
        match op {
            IntOp::Shl | IntOp::LShr => {
                let amount = constant()?;
                if !amount.is_multiple_of(8) {
                    return None;
                }
                let distance = amount as isize / 8;
                Some(moved(operand(args[0]), if op == IntOp::Shl { distance } else { -distance }))
            }
            IntOp::And => {
                let mask = constant()?.to_le_bytes();
                if !mask.iter().all(|byte| matches!(byte, 0 | 0xff)) {
                    return None;
                }
                let bytes = operand(args[0]);
                Some(std::array::from_fn(
                    |index| if mask[index] == 0 { None } else { bytes[index] },
                ))
            }
            IntOp::Or => {
                let a = operand(args[0]);
                let b = operand(args[1]);
                let are_apart = a.iter().zip(&b).all(|(a, b)| a.is_none() || b.is_none());
                are_apart.then(|| std::array::from_fn(|index| a[index].or(b[index])))
            }
            _ => None,
        }
    }
}
