//! VOPD3: two 64-bit vector instructions in 96 bits, with their fields moved.

use super::bits::Bits;
use super::dual::{self, OPCODES};
use super::layout::Shape;
use super::{DecodeError, EncodeError, Encoded};
use crate::target::Features;
use crate::{Encoding, Flags, Inst, Modifiers, Opcode, Opcode::*, Operand, Reg, Target};

const MARK: u32 = 0xcf00_0000;
const BYTES: usize = 12;

/// By number, those that the 64-bit dual encoding lacks. From 32 on they are first halves.
const MORE_OPCODES: [(u32, Opcode); 7] = [
    (18, v_bitop3_b32),
    (19, v_fma_f32),
    (32, v_fma_f64),
    (33, v_add_f64),
    (34, v_mul_f64),
    (35, v_max_f64),
    (36, v_min_f64),
];

/// Where an instruction keeps its destination, its three sources and their signs.
type Fields = [Bits; 5];

const VOP3: Fields = [Bits(0, 8), Bits(32, 9), Bits(41, 8), Bits(50, 8), Bits(61, 3)];
/// With the place of the opcode's number.
const HALVES: [(Bits, Fields); 2] = [
    (Bits(18, 6), [Bits(64, 8), Bits(0, 9), Bits(48, 8), Bits(56, 8), Bits(41, 3)]),
    (Bits(12, 6), [Bits(88, 8), Bits(32, 9), Bits(72, 8), Bits(80, 8), Bits(44, 3)]),
];
const BITOP3: Bits = HALVES[1].1[3];
/// The bits that make VOP3's later sources VGPRs.
const ARE_VGPRS: [Bits; 2] = [Bits(49, 1), Bits(58, 1)];

fn opcodes(target: Target, half: usize) -> impl Iterator<Item = (u32, Opcode)> {
    let shared = OPCODES.into_iter().filter(move |&(_, opcode)| {
        dual::can_be_half(target, opcode) && !matches!(opcode, v_fmaak_f32 | v_fmamk_f32)
    });
    shared.chain(MORE_OPCODES).filter(move |&(number, _)| match half {
        0 => !matches!(number, 18 | 23 | 24),
        _ => number < 32,
    })
}

fn moved(word: u128, from: Fields, to: Fields) -> u128 {
    from.iter().zip(to).fold(0, |moved, (from, to)| moved | to.put(from.get(word)))
}

pub(super) fn is_long_dual(target: Target, word: u32) -> bool {
    word >> 24 == MARK >> 24 && target.has(Features::LONG_DUALS)
}

pub(super) fn encode(target: Target, inst: &Inst) -> Result<Encoded, EncodeError> {
    let halves = inst.halves().filter(|_| target.has(Features::LONG_DUALS));
    let halves = halves.ok_or(EncodeError::NoSuchEncoding)?;
    let mut word = u128::from(MARK);
    for (index, (half, (place, fields))) in halves.iter().zip(HALVES).enumerate() {
        let known = opcodes(target, index).find(|&(_, opcode)| opcode == half.opcode);
        let (number, _) = known.ok_or(EncodeError::NoSuchEncoding)?;
        let vgprs = if matches!(half.opcode, v_cndmask_b32 | v_bitop3_b32) { 1 } else { 2 };
        let mut later_sources = half.operands.iter().skip(2).take(vgprs);
        if !later_sources.all(|source| source.reg().is_some_and(Reg::is_vgpr)) {
            return Err(EncodeError::WrongKind(3 * index + 2));
        }
        let plain = Inst { modifiers: Modifiers { bitop3: 0, ..half.modifiers }, ..half.clone() };
        let alone = super::encode::single(target, &plain)?;
        if alone.literal_offset().is_some() {
            return Err(EncodeError::NoRoomForLiteral(3 * index + 1));
        }
        word |= place.put(number) | moved(alone.word(), VOP3, fields);
    }
    if halves[1].opcode == v_bitop3_b32 {
        word = BITOP3.replace(word, inst.modifiers.bitop3.into());
    }
    check_registers(&halves)?;
    Ok(Encoded::new(word, BYTES, None))
}

/// The halves read the register file's four banks, and the constant bus, at the same time.
fn check_registers(halves: &[Inst; 2]) -> Result<(), EncodeError> {
    let ports = |half: &Inst| {
        let third = if half.opcode.is(Flags::TIED) { 0 } else { 3 };
        [0, 1, 2, third].map(|at| half.operands.get(at)?.reg().filter(|reg| reg.is_vgpr()))
    };
    let [first, second] = halves.each_ref().map(ports);
    let clashes = |&port: &usize| match (first[port], second[port]) {
        (Some(a), Some(b)) if port == 0 => a.overlaps(b),
        (Some(a), Some(b)) => {
            let shares_bank = |x: usize| b.range().any(|y| x != y && x % 4 == y % 4);
            a.range().any(shares_bank)
        }
        _ => false,
    };
    if let Some(port) = (0..4).find(clashes) {
        return Err(EncodeError::SameBank(3 + port.min(2)));
    }
    let sources = halves.iter().flat_map(Inst::sources).filter_map(|source| source.reg());
    let mut scalars: Vec<Reg> = sources.filter(|reg| reg.is_scalar() && !reg.is_null()).collect();
    scalars.sort();
    scalars.dedup();
    if scalars.len() > 2 { Err(EncodeError::ConstantBus) } else { Ok(()) }
}

pub(super) fn decode(target: Target, word: u128) -> Result<(Inst, usize), DecodeError> {
    let unknown = DecodeError::UnknownInstruction(word as u32);
    let half = |index: usize| {
        let (place, fields) = HALVES[index];
        let known = opcodes(target, index).find(|&(number, _)| number == place.get(word));
        let (_, opcode) = known.ok_or(unknown)?;
        let encoding = if opcode.is(Flags::HAS_E64) { Encoding::E64 } else { Encoding::Base };
        let shape = Shape::new(target, opcode, encoding).ok_or(unknown)?;
        let alone = moved(word, fields, VOP3)
            | ARE_VGPRS[0].put(1)
            | ARE_VGPRS[1].put((opcode != v_cndmask_b32).into());
        let (mut half, 8) = super::decode::with_shape(shape, alone)? else { return Err(unknown) };
        if opcode == v_bitop3_b32 {
            half.operands[3] = Operand::Const(0);
            half.modifiers.bitop3 = BITOP3.get(word) as u8;
        }
        Ok(half)
    };
    Ok((Inst::long_dual(&[half(0)?, half(1)?]).ok_or(unknown)?, BYTES))
}
