//! Sums of the products of two dwords' bytes or halves, as one dot product. Both wrap alike.

use rewave_isa::{Opcode, SdwaSelect};
use smallvec::SmallVec;

use super::{Selector, operands::Operands, parts::Part};
use crate::{
    lir::{Fields, IntOp, Value},
    mir::{Bank, Kind, Operand},
};

/// Four products, and what they are added to.
const MOST_TERMS: usize = 5;

type Terms = SmallVec<[Value; MOST_TERMS]>;

/// What the products of one instruction have in common.
#[derive(Clone, Copy, PartialEq)]
struct Factors {
    dwords: [Value; 2],
    are_signed: [bool; 2],
    are_halves: bool,
}

impl Selector<'_> {
    pub(super) fn dot_product(&mut self, addends: &[Value]) -> Option<Operand> {
        let terms = self.terms(addends);
        let (factors, _) = terms.iter().find_map(|&term| self.product_of_parts(term))?;
        let mut missing: u8 = if factors.are_halves { 0b11 } else { 0b1111 };
        let mut others = Terms::new();
        for term in terms {
            match self.product_of_parts(term) {
                Some((own, index)) if own == factors && missing >> index & 1 != 0 => {
                    missing -= 1 << index;
                }
                _ => others.push(term),
            }
        }
        if missing != 0 || others.len() > 1 {
            return None;
        }
        let [a, b] = factors.dwords.map(|dword| self.locations[dword]);
        let addend = others.first().map_or(Operand::dword(0), |&it| self.locations[it]);
        self.dot_instruction(factors, [a, b, addend])
    }

    fn dot_instruction(&mut self, factors: Factors, sources: [Operand; 3]) -> Option<Operand> {
        use Opcode::*;
        let [a_is_signed, b_is_signed] = factors.are_signed;
        if !factors.are_halves && self.target.forms(v_dot4_i32_iu8).is_some() {
            // As in a matrix product, `neg` says which factors are signed.
            let neg = u8::from(a_is_signed) | u8::from(b_is_signed) << 1;
            let kind = Kind::Accumulate(v_dot4_i32_iu8, Fields { neg, ..Fields::default() });
            let operands: Operands = sources.into_iter().map(|it| self.in_vgprs(it)).collect();
            let result = self.function.new_temp(Bank::Vector, 1);
            return Some(self.define(kind, result, &operands));
        }
        let opcode = match (factors.are_halves, a_is_signed, b_is_signed) {
            (false, true, true) => v_dot4_i32_i8,
            (false, false, false) => v_dot4_u32_u8,
            (true, true, true) => v_dot2_i32_i16,
            (true, false, false) => v_dot2_u32_u16,
            _ => return None,
        };
        self.target.forms(opcode)?;
        Some(self.valu(opcode, &sources))
    }

    /// The terms of a sum, through the inner sums that nothing else reads.
    fn terms(&self, addends: &[Value]) -> Terms {
        let mut terms = Terms::from_slice(addends);
        let mut index = 0;
        while index < terms.len() && terms.len() < MOST_TERMS {
            match self.operands_of(terms[index], IntOp::Add) {
                Some(&[a, b]) => {
                    terms[index] = a;
                    terms.push(b);
                }
                _ => index += 1,
            }
        }
        terms
    }

    /// Sees a term as the product of the same part of two dwords, and gives that part's index.
    fn product_of_parts(&self, term: Value) -> Option<(Factors, u8)> {
        let factors = self.operands_of(term, IntOp::Mul)?;
        let mut parts = [self.part(factors[0])?, self.part(factors[1])?];
        parts.sort_by_key(|part| (part.dword, part.is_signed));
        let [Part { select, .. }, second] = parts;
        let (are_halves, index) = match select {
            _ if select != second.select => return None,
            SdwaSelect::Word0 | SdwaSelect::Word1 => (true, u8::from(select == SdwaSelect::Word1)),
            byte => (false, byte as u8 - SdwaSelect::Byte0 as u8),
        };
        let dwords = parts.map(|part| part.dword);
        Some((Factors { dwords, are_signed: parts.map(|part| part.is_signed), are_halves }, index))
    }
}
