//! Moves, spills and reloads as instructions. Neighbouring dwords go together where they can.

use rewave_isa::{Opcode, Operand, OperandType, Reg, is_inline_constant};

use super::Emitter;
use crate::{
    Purpose,
    convention::has_buffer_stack,
    mir::{Location, Move},
};

fn next_place(place: Location, step: u16) -> Location {
    match place {
        Location::Register(number) => Location::Register(number + step),
        Location::Slot(slot) => Location::Slot(slot + u32::from(step)),
    }
}

fn starts_pair(place: Location) -> bool {
    !matches!(place, Location::Register(number) if !number.is_multiple_of(2))
}

/// How many of the first moves copy consecutive dwords from and to aligned places.
fn run_length(moves: &[Move]) -> u8 {
    let Move::Copy { to, from } = moves[0] else { return 1 };
    let continues = |&(step, &other): &(u16, &Move)| {
        other == Move::Copy { to: next_place(to, step), from: next_place(from, step) }
    };
    if starts_pair(to) && starts_pair(from) {
        (0..4).zip(moves).take_while(continues).count() as u8
    } else {
        1
    }
}

impl Emitter<'_> {
    pub(super) fn moves(&mut self, mut moves: &[Move]) {
        while let Some(&first) = moves.first() {
            let done = match first {
                Move::Copy { to: Location::Register(to), from: Location::Register(from) } => {
                    let most = if self.moves_pairs(to.max(from)) { 2 } else { 1 };
                    let dwords = run_length(moves).min(most);
                    self.move_into(Reg::new(to, dwords), Reg::new(from, dwords).into())
                }
                Move::Copy { to: Location::Register(number), from: Location::Slot(slot) } => {
                    self.spill(Reg::new(number, run_length(moves)), slot, false)
                }
                Move::Copy { to: Location::Slot(slot), from: Location::Register(number) } => {
                    self.spill(Reg::new(number, run_length(moves)), slot, true)
                }
                Move::Copy { .. } => unreachable!("a copy between slots goes through a register"),
                Move::Set { to, bits } => {
                    let pair = match moves.get(1) {
                        Some(&Move::Set { to: next, bits: high })
                            if next == to + 1 && to.is_multiple_of(2) =>
                        {
                            Some(u64::from(bits) | u64::from(high) << 32)
                        }
                        _ => None,
                    };
                    match pair.filter(|&pair| {
                        self.moves_pairs(to) && is_inline_constant(pair, OperandType::B64)
                    }) {
                        Some(pair) => self.move_into(Reg::new(to, 2), Operand::Const(pair)),
                        None => self.move_into(Reg::new(to, 1), Operand::Const(bits.into())),
                    }
                }
                Move::Swap(a, b) => self.swap(Reg::new(a, 1), Reg::new(b, 1)),
            };
            moves = &moves[done.into()..];
        }
    }

    fn moves_pairs(&self, number: u16) -> bool {
        number < Reg::FIRST_VGPR
            || number < Reg::FIRST_AGPR && self.target.forms(Opcode::v_mov_b64).is_some()
    }

    fn move_into(&mut self, to: Reg, from: Operand) -> u8 {
        let opcode = match to.dwords {
            _ if to.is_agpr() => Opcode::v_accvgpr_write_b32,
            _ if from.reg().is_some_and(Reg::is_agpr) => Opcode::v_accvgpr_read_b32,
            1 if to.is_scalar() => Opcode::s_mov_b32,
            _ if to.is_scalar() => Opcode::s_mov_b64,
            1 => Opcode::v_mov_b32,
            _ => Opcode::v_mov_b64,
        };
        self.add(opcode, [to.into(), from]);
        to.dwords
    }

    fn swap(&mut self, a: Reg, b: Reg) -> u8 {
        if a.is_vector() {
            self.add(Opcode::v_swap_b32, [a.into(), b.into()]);
        } else {
            // Through `m0`, since exclusive ors would overwrite SCC.
            [(Reg::M0, a), (a, b), (b, Reg::M0)]
                .into_iter()
                .for_each(|(to, from)| self.add(Opcode::s_mov_b32, [to.into(), from.into()]));
        }
        1
    }

    /// Stores or reloads the first dwords of `regs`, and says how many.
    fn spill(&mut self, regs: Reg, slot: u32, is_store: bool) -> u8 {
        let purpose = if is_store { Purpose::Spill } else { Purpose::Reload };
        self.with_purpose(purpose, |this| this.access_slot(regs, slot, is_store))
    }

    fn access_slot(&mut self, regs: Reg, slot: u32, is_store: bool) -> u8 {
        let first = regs.dword(0).into();
        if regs.is_scalar() {
            let wave_size = self.target.wave_size();
            let (vgpr, lane) = (
                self.allocation.lane_vgprs[(slot / wave_size) as usize].into(),
                Operand::Const((slot % wave_size).into()),
            );
            match is_store {
                true => self.add(Opcode::v_writelane_b32, [vgpr, first, lane]),
                false => self.add(Opcode::v_readlane_b32, [first, vgpr, lane]),
            }
            return 1;
        }
        match self.frame.spill_agprs.get(slot as usize) {
            Some(&agpr) if is_store => self.move_into(agpr, first),
            Some(&agpr) => self.move_into(regs.dword(0), agpr.into()),
            None => {
                let offset =
                    self.frame.spill_offset + 4 * (slot - self.frame.spill_agprs.len() as u32);
                let regs = if has_buffer_stack(self.target) { regs.dword(0) } else { regs };
                self.access_frame(regs, self.frame.base, offset, is_store);
                regs.dwords
            }
        }
    }
}
