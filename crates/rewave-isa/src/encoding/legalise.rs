//! Decides which sources of a vector instruction must first be copied, by the rules that the
//! encoder checks afterwards.

use arrayvec::ArrayVec;

use super::bus::ConstantBus;
use super::layout::Shape;
use super::restrictions::{accepts_source, constant_applies};
use crate::constant::truncate;
use crate::shrink::shrinks_around_literal;
use crate::{
    Accepts, Encoding, Field, Flags, Format, MAX_OPERANDS, Opcode, OperandInfo, Target,
    is_inline_constant,
};

/// A source whose register, if it has one, is not chosen yet. `R` tells scalar registers apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source<R> {
    Vector,
    Scalar(R),
    Constant(u64),
}

/// How an instruction gets a source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placement {
    /// From the register that it is in.
    Register,
    /// As this inline constant or literal, without the bits that the instruction ignores.
    Constant(u64),
    /// From an SGPR with this constant. Equal constants of one width must share theirs.
    CopyToSgpr(u64),
    CopyToVgpr,
}

/// Places one source for each of `opcode.info().sources()`, so that the instruction can be encoded
/// once it is [shrunk](crate::shrink). A source that takes no VGPR must not be given one.
pub fn place_sources<R: Copy + PartialEq>(
    target: Target,
    opcode: Opcode,
    has_modifiers: bool,
    sources: &[Source<R>],
) -> ArrayVec<Placement, MAX_OPERANDS> {
    let has_long_form = target.forms(opcode).is_some_and(|forms| forms.has(Encoding::E64));
    let encoding = if has_long_form { Encoding::E64 } else { Encoding::Base };
    let mut placements: ArrayVec<_, _> = sources.iter().map(|_| Placement::Register).collect();
    // The encoder will name an instruction that the target lacks.
    let Some(shape) = Shape::new(target, opcode, encoding) else { return placements };
    let mut placer =
        Placer { shape, has_modifiers, bus: ConstantBus::new(target, opcode), literal: None };

    // First those with no other way in, such as masks. Then registers, whose copies cost more than
    // those of constants, which are never spilled.
    let turn = |index: usize| match sources[index] {
        _ if !opcode.info().sources()[index].accepts.contains(Accepts::VGPR) => 0,
        Source::Scalar(_) => 1,
        _ => 2,
    };
    let mut pending: ArrayVec<usize, MAX_OPERANDS> =
        (0..sources.len()).filter(|&index| sources[index] != Source::Vector).collect();
    pending.sort_by_key(|&index| turn(index));
    for index in pending {
        let is_vgpr = |other: usize| {
            sources[other] == Source::Vector || placements[other] == Placement::CopyToVgpr
        };
        let is_among_vgprs = (0..sources.len()).all(|other| other == index || is_vgpr(other));
        placements[index] = placer.place(index, sources[index], is_among_vgprs);
    }
    placements
}

struct Placer<R> {
    shape: Shape,
    has_modifiers: bool,
    /// A constant here stands for the SGPRs that it is copied to. Each has its width beside it.
    bus: ConstantBus<(Source<R>, u8)>,
    literal: Option<u64>,
}

impl<R: Copy + PartialEq> Placer<R> {
    fn place(&mut self, index: usize, source: Source<R>, is_among_vgprs: bool) -> Placement {
        let Shape { target, opcode, .. } = self.shape;
        let about = &opcode.info().sources()[index];
        let position = usize::from(opcode.info().definitions) + index;
        let accepts = accepts_source(self.shape, position);
        let dwords = target.operand_dwords(opcode, about);
        let takes_sgpr = accepts.contains(Accepts::SCALAR);
        let Source::Constant(bits) = source else {
            let stays = takes_sgpr && self.bus.read_register((source, dwords));
            return if stays { Placement::Register } else { Placement::CopyToVgpr };
        };

        let bits = truncate(bits, bits_read(opcode, about));
        // What a constant other than zero means to a packed operation differs by opcode. One of mixed
        // precision gives an inline constant the precision of its source.
        let is_unambiguous = opcode.format() != Format::Vop3p
            || bits == 0
            || opcode.is(Flags::MIX) && is_inline_constant(bits, about.ty);
        if is_unambiguous && constant_applies(self.shape, position, bits) {
            let fits = if is_inline_constant(bits, about.ty) {
                accepts.contains(Accepts::INLINE)
            } else {
                // A pair would extend a literal, in a way that depends on the opcode.
                accepts.contains(Accepts::LITERAL)
                    && dwords == 1
                    && self.has_room_for_literal(index, is_among_vgprs)
                    && self.read_literal(bits, about)
            };
            if fits {
                return Placement::Constant(bits);
            }
        }
        if takes_sgpr && self.bus.read_register((Source::Constant(bits), dwords)) {
            Placement::CopyToSgpr(bits)
        } else {
            Placement::CopyToVgpr
        }
    }

    fn has_room_for_literal(&self, index: usize, is_among_vgprs: bool) -> bool {
        let Shape { target, opcode, .. } = self.shape;
        self.shape.has_room_for_literal()
            || is_among_vgprs
                && !self.has_modifiers
                && shrinks_around_literal(target, opcode, index)
    }

    fn read_literal(&mut self, bits: u64, about: &OperandInfo) -> bool {
        if self.literal.is_some_and(|other| other != bits) || !self.bus.read_literal(about.ty) {
            return false;
        }
        self.literal = Some(bits);
        true
    }
}

/// How many low bits of a source count. An encoding may have no room for the others.
fn bits_read(opcode: Opcode, about: &OperandInfo) -> u32 {
    match (opcode, about.field) {
        (Opcode::v_alignbit_b32 | Opcode::v_alignbyte_b32, Field::Src2) => 5,
        _ if about.dwords > 1 => 64,
        _ => about.ty.bits(),
    }
}
