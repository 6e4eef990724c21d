//! Flattens a variable's initialiser into bytes and relocations.

use smol_str::SmolStr;

use super::{Parser, Result, cursor::fail, numbers::sign_extend};
use crate::{
    Architecture, BinaryOp, CastOp, Constant, Initializer, Instruction, Relocation, Type, TypeKind,
    Value, ValueKind, address_space, verify,
};

struct Image {
    bytes: Vec<u8>,
    relocations: Vec<Relocation>,
}

impl Image {
    /// Positions are in bits, since vectors pack their elements.
    fn write(&mut self, position: u64, words: &[u64], bits: u64) {
        if position.is_multiple_of(8) {
            let source = words.iter().flat_map(|word| word.to_le_bytes());
            let target = &mut self.bytes[(position / 8) as usize..][..bits.div_ceil(8) as usize];
            target.iter_mut().zip(source).for_each(|(target, source)| *target = source);
            return;
        }
        for bit in (0..bits).filter(|bit| words[(bit / 64) as usize] >> (bit % 64) & 1 == 1) {
            self.bytes[((position + bit) / 8) as usize] |= 1 << ((position + bit) % 8);
        }
    }
}

impl Parser<'_> {
    pub(super) fn initializer(&self, value: Value) -> Result<Initializer> {
        let ty = self.values[value].ty;
        self.verify_constants()?;
        match self.constant_of(value) {
            Constant::Undef | Constant::Poison => return Ok(Initializer::Undefined),
            Constant::Zero => return Ok(Initializer::Zero),
            _ => {}
        }
        let bytes = vec![0; self.types.alloc_size(ty) as usize];
        let mut image = Image { bytes, relocations: Vec::new() };
        self.flatten(value, 0, &mut image)?;
        if image.relocations.is_empty() && image.bytes.iter().all(|&byte| byte == 0) {
            return Ok(Initializer::Zero);
        }
        Ok(Initializer::Data { bytes: image.bytes.into(), relocations: image.relocations.into() })
    }

    pub(super) fn verify_constants(&self) -> Result<()> {
        let operands = verify::Operands { types: &self.types, values: &self.values };
        for (value, data) in self.values.iter() {
            if let ValueKind::Constant(Constant::Expression(expression)) = &data.kind {
                operands
                    .check(data.ty, expression)
                    .or_else(|message| fail(self.positions.of(value), message))?;
            }
        }
        Ok(())
    }

    fn constant_of(&self, value: Value) -> &Constant {
        match &self.values[value].kind {
            ValueKind::Constant(constant) => constant,
            _ => unreachable!("there are only constants outside functions"),
        }
    }

    fn flatten(&self, value: Value, position: u64, image: &mut Image) -> Result<()> {
        let ty = self.values[value].ty;
        let bits = self.types.bits(ty);
        let member = |index: u64| match self.types.member(ty, index) {
            Some((_, offset)) => position + offset * 8,
            None => position + index * self.types.bits(self.types.scalar(ty)),
        };
        match self.constant_of(value) {
            Constant::Null | Constant::Zero | Constant::Undef | Constant::Poison => {}
            &Constant::Int(word) | &Constant::Float(word) => image.write(position, &[word], bits),
            Constant::WideInt(words) => image.write(position, words, bits),
            Constant::Bytes(bytes) => {
                image.bytes[(position / 8) as usize..][..bytes.len()].copy_from_slice(bytes);
            }
            Constant::Aggregate(members) => {
                for (index, &value) in (0..).zip(members) {
                    self.flatten(value, member(index), image)?;
                }
            }
            &Constant::Splat(element) => {
                for index in 0..self.types.vector_len(ty).unwrap_or_default() {
                    self.flatten(element, member(index.into()), image)?;
                }
            }
            _ => match self.evaluate(value)? {
                (None, number) => {
                    image.write(position, &[number as u64 & (u64::MAX >> (64 - bits))], bits)
                }
                (Some(symbol), addend) if bits == 64 => {
                    image.relocations.push(Relocation { offset: position / 8, symbol, addend });
                }
                _ => return self.not_a_link_time_constant(value),
            },
        }
        Ok(())
    }

    /// A scalar of at most 64 bits, as an optional symbol plus a sign-extended number.
    pub(super) fn evaluate(&self, value: Value) -> Result<(Option<SmolStr>, i64)> {
        let ty = self.values[value].ty;
        let bits = self.types.bits(ty);
        if !(1..=64).contains(&bits) || self.types.depth(ty) > 0 {
            return self.not_a_link_time_constant(value);
        }
        let result = match self.constant_of(value) {
            Constant::Null | Constant::Undef | Constant::Poison => Some((None, 0)),
            &Constant::Int(word) | &Constant::Float(word) => Some((None, word as i64)),
            &Constant::Global(global) => Some((Some(self.globals[global].clone()), 0)),
            Constant::Expression(expression) => self.evaluate_expression(ty, expression)?,
            _ => None,
        };
        match result {
            Some((symbol, number)) => Ok((symbol, sign_extend(number as u64, bits as u32))),
            None => self.not_a_link_time_constant(value),
        }
    }

    fn evaluate_expression(
        &self,
        ty: Type,
        expression: &Instruction,
    ) -> Result<Option<(Option<SmolStr>, i64)>> {
        Ok(match *expression {
            Instruction::Cast { op, value, .. } => {
                let from = self.values[value].ty;
                let from_bits = self.types.bits(from);
                let to_bits = self.types.bits(ty);
                match (op, self.evaluate(value)?) {
                    (CastOp::AddrSpaceCast, (None, number))
                        if number == self.null_pointer(from) =>
                    {
                        Some((None, self.null_pointer(ty)))
                    }
                    // An alias or a `llvm.used` list may cast any symbol; data is checked for size.
                    (CastOp::AddrSpaceCast, (Some(symbol), addend)) => Some((Some(symbol), addend)),
                    (
                        CastOp::PtrToInt | CastOp::IntToPtr | CastOp::Trunc | CastOp::ZExt,
                        (None, number),
                    ) => Some((None, (number as u64 & (u64::MAX >> (64 - from_bits))) as i64)),
                    (CastOp::SExt, (None, number)) => Some((None, number)),
                    (
                        CastOp::AddrSpaceCast
                        | CastOp::Bitcast
                        | CastOp::PtrToInt
                        | CastOp::IntToPtr,
                        result,
                    ) => (from_bits == to_bits).then_some(result),
                    _ => None,
                }
            }
            Instruction::Binary { op, lhs, rhs, .. } => {
                match (op, self.evaluate(lhs)?, self.evaluate(rhs)?) {
                    (BinaryOp::Add, (symbol, a), (None, b))
                    | (BinaryOp::Add, (None, a), (symbol, b)) => Some((symbol, a.wrapping_add(b))),
                    (BinaryOp::Sub, (symbol, a), (None, b)) => Some((symbol, a.wrapping_sub(b))),
                    (BinaryOp::Sub, (left, a), (right, b)) if left == right => {
                        Some((None, a.wrapping_sub(b)))
                    }
                    (BinaryOp::Mul, (None, a), (None, b)) => Some((None, a.wrapping_mul(b))),
                    (BinaryOp::Xor, (None, a), (None, b)) => Some((None, a ^ b)),
                    _ => None,
                }
            }
            Instruction::GetElementPtr { source, base, ref indices, .. } => {
                let (symbol, mut total) = self.evaluate(base)?;
                let mut current = source;
                for (depth, &index) in indices.iter().enumerate() {
                    let (None, index) = self.evaluate(index)? else { return Ok(None) };
                    let stride = |ty| (ty, index.wrapping_mul(self.types.alloc_size(ty) as i64));
                    let (next, offset) = match *self.types.kind(current) {
                        _ if depth == 0 => stride(source),
                        TypeKind::Array { element, .. } | TypeKind::Vector { element, .. } => {
                            stride(element)
                        }
                        _ => match self.types.member(current, index as u64) {
                            Some((field, offset)) => (field, offset as i64),
                            None => return Ok(None),
                        },
                    };
                    current = next;
                    total = total.wrapping_add(offset);
                }
                Some((symbol, total))
            }
            _ => None,
        })
    }

    /// The invalid pointer, which address space casts map to one another.
    fn null_pointer(&self, ty: Type) -> i64 {
        use address_space::{LDS, PRIVATE, REGION};
        match (self.types.architecture(), self.types.address_space(ty)) {
            (Architecture::Amdgcn, Some(LDS | PRIVATE | REGION)) => -1,
            _ => 0,
        }
    }

    fn not_a_link_time_constant<T>(&self, value: Value) -> Result<T> {
        fail(
            self.positions.of(value),
            "this is neither a number nor a 64-bit address plus an offset",
        )
    }
}
