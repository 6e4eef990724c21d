//! VOPD: two short instructions in one, with their fields moved.

use super::bits::Bits;
use super::encoded::Literal;
use super::layout::Shape;
use super::{DecodeError, EncodeError, Encoded};
use crate::target::Features;
use crate::{Flags, Inst, Opcode, Reg, Target};

const MARK: u32 = 0xc800_0000;

/// By number. Only the second half has the bit for those from 16 on.
pub(super) const OPCODES: [(u32, Opcode); 22] = {
    use Opcode::*;
    [
        (0, v_fmac_f32),
        (1, v_fmaak_f32),
        (2, v_fmamk_f32),
        (3, v_mul_f32),
        (4, v_add_f32),
        (5, v_sub_f32),
        (6, v_subrev_f32),
        (7, v_mul_legacy_f32),
        (8, v_mov_b32),
        (9, v_cndmask_b32),
        (10, v_max_f32),
        (11, v_min_f32),
        (12, v_dot2c_f32_f16),
        (13, v_dot2c_f32_bf16),
        (16, v_add_u32),
        (17, v_lshlrev_b32),
        (18, v_and_b32),
        (20, v_sub_u32),
        (21, v_lshrrev_b32),
        (22, v_ashrrev_i32),
        (23, v_max_i32),
        (24, v_min_i32),
    ]
};

pub(super) fn can_be_half(target: Target, opcode: Opcode) -> bool {
    use Opcode::*;
    match opcode {
        v_dot2c_f32_f16 | v_dot2c_f32_bf16 | v_and_b32 => !target.has(Features::LONG_DUALS),
        v_sub_u32 | v_lshrrev_b32 | v_ashrrev_i32 | v_max_i32 | v_min_i32 => {
            target.has(Features::LONG_DUALS)
        }
        _ => true,
    }
}

/// For each half: its opcode, and its sources as a short instruction has them.
const FIELDS: [(Bits, Bits); 2] = [(Bits(22, 4), Bits(0, 17)), (Bits(17, 5), Bits(32, 17))];
const FIRST_DST: Bits = Bits(56, 8);
/// Without its low bit, which is the opposite of the first's.
const SECOND_DST: Bits = Bits(49, 7);
const LITERAL: Bits = Bits(64, 32);

const SHORT_DST: Bits = Bits(17, 8);
const SHORT_LITERAL: Bits = Bits(32, 32);

fn source_bits(opcode: Opcode) -> Bits {
    Bits(0, if opcode == Opcode::v_mov_b32 { 9 } else { 17 })
}

fn can_pair(target: Target) -> bool {
    target.has_dual_issue() && target.wave_size() == 32
}

pub(super) fn is_dual(target: Target, word: u32) -> bool {
    word >> 26 == MARK >> 26 && can_pair(target)
}

pub(super) fn encode(target: Target, inst: &Inst) -> Result<Encoded, EncodeError> {
    let halves = inst.halves().filter(|_| can_pair(target)).ok_or(EncodeError::NoSuchEncoding)?;
    let (mut word, mut literal, mut dsts) = (u128::from(MARK), None, [0; 2]);
    for (index, (half, (opcode, sources))) in halves.iter().zip(FIELDS).enumerate() {
        let known =
            OPCODES.iter().find(|&&(number, known)| known == half.opcode && number <= opcode.max());
        let known = known.filter(|_| can_be_half(target, half.opcode));
        let (number, _) = known.ok_or(EncodeError::NoSuchEncoding)?;
        let short = match target.forms(half.opcode) {
            Some(_) => super::encode::single(target, half)?,
            None => super::encode::with_shape(Shape::of_half(target, half.opcode), half)?,
        };
        if short.bytes().len() > 8 {
            return Err(EncodeError::NoRoomForLiteral(3 * index + 1));
        }
        word |= opcode.put(*number) | sources.put(source_bits(half.opcode).get(short.word()));
        dsts[index] = SHORT_DST.get(short.word());
        let own = SHORT_LITERAL.get(short.word());
        if short.literal_offset().is_some() && *literal.get_or_insert(own) != own {
            return Err(EncodeError::NoRoomForLiteral(3 * index + 1));
        }
    }
    // The halves read and write the register file's four banks at the same time.
    let [first, second] = halves.each_ref().map(ports);
    let reads_apart = target.dual_moves_read_apart()
        && halves.iter().all(|half| half.opcode == Opcode::v_mov_b32);
    let clashes = |&port: &usize| {
        let (Some(a), Some(b)) = (first[port], second[port]) else { return false };
        let can_share = matches!(port, 1 | 2) || port == 3 && target.has(Features::LONG_DUALS);
        let is_shared = target.dual_shares_sources() && can_share && a == b;
        a % BANKS[port] == b % BANKS[port] && !is_shared
    };
    let clash = (0..if reads_apart { 1 } else { 4 }).find(clashes);
    if let Some(port) = clash {
        return Err(EncodeError::SameBank(3 + port.min(2)));
    }
    let mut scalars: Vec<Reg> = [1, 4]
        .iter()
        .filter_map(|&at| inst.operands[at].reg())
        .filter(|reg| reg.is_scalar() && !reg.is_null())
        .collect();
    scalars.dedup();
    let selects = halves.iter().any(|half| half.opcode == Opcode::v_cndmask_b32);
    if scalars.len() + usize::from(selects) + usize::from(literal.is_some()) > 2 {
        return Err(EncodeError::ConstantBus);
    }
    word |= FIRST_DST.put(dsts[0]) | SECOND_DST.put(dsts[1] >> 1);
    Ok(Encoded::new(word, 8, literal.map(Literal::Dword)))
}

/// How many banks each port tells apart.
const BANKS: [u16; 4] = [2, 4, 4, 2];

/// The VGPRs of the destination and of each source. An accumulator's third source is its destination.
fn ports(half: &Inst) -> [Option<u16>; 4] {
    let third = if half.opcode.is(Flags::TIED) { 0 } else { 3 };
    [0, 1, 2, third]
        .map(|at| Some(half.operands.get(at)?.reg().filter(|reg| reg.is_vgpr())?.index()))
}

pub(super) fn decode(target: Target, word: u128) -> Result<(Inst, usize), DecodeError> {
    let unknown = DecodeError::UnknownInstruction(word as u32);
    let first_dst = FIRST_DST.get(word);
    let half = |(opcode, sources): (Bits, Bits), dst| {
        let &(_, opcode) =
            OPCODES.iter().find(|(number, _)| *number == opcode.get(word)).ok_or(unknown)?;
        let short = source_bits(opcode).put(sources.get(word))
            | SHORT_DST.put(dst)
            | SHORT_LITERAL.put(LITERAL.get(word));
        super::decode::with_shape(Shape::of_half(target, opcode), short)
    };
    let (first, first_len) = half(FIELDS[0], first_dst)?;
    let (second, second_len) = half(FIELDS[1], SECOND_DST.get(word) << 1 | !first_dst & 1)?;
    Ok((Inst::dual(&[first, second]).ok_or(unknown)?, 4 + first_len.max(second_len)))
}
