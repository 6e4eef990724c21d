//! Copies, spills and reloads as instructions. Neighbouring dwords go together where they can.

use std::ops::Range;

use rewave_isa::{
    Inst, Opcode, Operand, OperandType, Reg,
    convention::{STACK_BUFFER, has_buffer_stack, stack_scale},
    is_inline_constant,
    target::Features,
};

use super::emitter::Emitter;
use crate::{
    allocate::{Input, fill_registers},
    lir::{Space, memory_opcode},
    mir::{self, Location, Move, Source},
    origin::Purpose,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Direction {
    Store,
    Load,
}

fn advance(location: Location, dwords: u16) -> Location {
    match location {
        Location::Register(number) => Location::Register(number + dwords),
        Location::Slot(slot) => Location::Slot(slot + u32::from(dwords)),
    }
}

fn can_start_tuple(location: Location) -> bool {
    match location {
        Location::Register(number) => number.is_multiple_of(2),
        Location::Slot(_) => true,
    }
}

/// How many of the first moves, up to four, copy consecutive dwords from and to aligned locations.
fn run_length(moves: &[Move]) -> u8 {
    let Move::Copy { to, from } = moves[0] else { return 1 };
    if !can_start_tuple(to) || !can_start_tuple(from) {
        return 1;
    }
    let continues = |&(step, &other): &(u16, &Move)| {
        other == Move::Copy { to: advance(to, step), from: advance(from, step) }
    };
    (0..4).zip(moves).take_while(continues).count() as u8
}

/// The registers of these operands, if they are consecutive.
fn span(operands: &[mir::Operand]) -> Option<Range<usize>> {
    let start = operands.first()?.reg().range().start;
    let mut end = start;
    for operand in operands {
        if !operand.is_register() || operand.reg().range().start != end {
            return None;
        }
        end = operand.reg().range().end;
    }
    Some(start..end)
}

/// Each dword of an operand as the source of a copy, unless it is undefined.
fn inputs(operand: &mir::Operand) -> impl Iterator<Item = Option<Input>> {
    (0..operand.dwords()).map(|dword| match operand.source() {
        Source::Temp(..) | Source::Physical => {
            Some(Input::From(Location::Register(operand.reg().dword(dword).first)))
        }
        Source::Const(bits) => Some(Input::Constant((bits >> (32 * dword)) as u32)),
        Source::Undef | Source::Off => None,
    })
}

/// Each register of a definition, unless nothing reads it.
fn outputs(operand: &mir::Operand) -> impl Iterator<Item = Option<u16>> {
    operand.reg().range().map(|number| (!operand.is_last()).then_some(number as u16))
}

impl Emitter<'_> {
    /// Copies dword by dword from the operands in `from` to those in `to`, all at once.
    pub(super) fn copy(&mut self, to: &[mir::Operand], from: &[mir::Operand]) {
        // Allocation mostly manages this.
        if span(to).is_some_and(|to| Some(to) == span(from)) {
            return;
        }
        let dwords = to.iter().flat_map(outputs).zip(from.iter().flat_map(inputs));
        let mut moves = Vec::new();
        fill_registers(dwords.filter_map(|(to, from)| to.zip(from)), &mut moves);
        self.moves(&moves);
    }

    pub(super) fn moves(&mut self, mut moves: &[Move]) {
        while !moves.is_empty() {
            let done = self.first_moves(moves);
            moves = &moves[done.into()..];
        }
    }

    /// Does as many of the first moves as go together, and says how many.
    fn first_moves(&mut self, moves: &[Move]) -> u8 {
        use Location::{Register, Slot};
        match moves[0] {
            Move::Copy { to: Register(to), from: Register(from) } => {
                let most = if self.can_move_pair(to.max(from)) { 2 } else { 1 };
                let dwords = run_length(moves).min(most);
                self.move_into(Reg::new(to, dwords), Reg::new(from, dwords).into());
                dwords
            }
            Move::Copy { to: Register(number), from: Slot(slot) } => {
                let regs = Reg::new(number, run_length(moves));
                self.with_purpose(Purpose::Reload, |this| {
                    this.access_slot(regs, slot, Direction::Load)
                })
            }
            Move::Copy { to: Slot(slot), from: Register(number) } => {
                let regs = Reg::new(number, run_length(moves));
                self.with_purpose(Purpose::Spill, |this| {
                    this.access_slot(regs, slot, Direction::Store)
                })
            }
            Move::Copy { .. } => unreachable!("a copy between slots goes through a register"),
            Move::Set { to, bits } => self.set(to, bits, moves.get(1)),
            Move::Swap(a, b) => {
                self.swap(Reg::new(a, 1), Reg::new(b, 1));
                1
            }
        }
    }

    /// Whether the file of the register with this flat number has a 64-bit move.
    fn can_move_pair(&self, number: u16) -> bool {
        let reg = Reg::new(number, 1);
        reg.is_scalar() || reg.is_vgpr() && self.target.forms(Opcode::v_mov_b64).is_some()
    }

    /// Sets a register, and does the next move too if it completes a 64-bit inline constant.
    fn set(&mut self, to: u16, low: u32, next: Option<&Move>) -> u8 {
        if let Some(&Move::Set { to: neighbour, bits: high }) = next
            && neighbour == to + 1
            && to.is_multiple_of(2)
            && self.can_move_pair(to)
        {
            let pair = u64::from(low) | u64::from(high) << 32;
            if is_inline_constant(pair, OperandType::B64) {
                self.move_into(Reg::new(to, 2), Operand::Const(pair));
                return 2;
            }
        }
        self.move_into(Reg::new(to, 1), Operand::Const(low.into()));
        1
    }

    fn move_into(&mut self, to: Reg, from: Operand) {
        if to.is_agpr() && !self.agpr_takes(from) {
            let staging = self.staging_vgprs()[0];
            self.move_into(staging, from);
            return self.move_into(to, staging.into());
        }
        let is_from_agpr = from.reg().is_some_and(Reg::is_agpr);
        let opcode = match to.dwords {
            _ if to.is_agpr() && is_from_agpr => Opcode::v_accvgpr_mov_b32,
            _ if to.is_agpr() => Opcode::v_accvgpr_write_b32,
            _ if is_from_agpr => Opcode::v_accvgpr_read_b32,
            1 if to.is_scalar() => Opcode::s_mov_b32,
            _ if to.is_scalar() => Opcode::s_mov_b64,
            1 => Opcode::v_mov_b32,
            _ => Opcode::v_mov_b64,
        };
        self.code.add(opcode, [to.into(), from]);
    }

    /// Whether one instruction moves this to an AGPR.
    fn agpr_takes(&self, from: Operand) -> bool {
        match from {
            Operand::Const(bits) => is_inline_constant(bits, OperandType::B32),
            Operand::Reg(reg) if reg.is_vgpr() => true,
            _ => self.target.has(Features::INTERCHANGEABLE_AGPRS),
        }
    }

    /// Empty unless the function has temporaries in AGPRs.
    fn staging_vgprs(&self) -> &[Reg] {
        &self.allocation.staging_vgprs
    }

    fn swap(&mut self, a: Reg, b: Reg) {
        if a.is_vgpr() {
            self.code.add(Opcode::v_swap_b32, [a.into(), b.into()]);
            return;
        }
        // SGPRs go through `m0`, since exclusive ors would overwrite SCC.
        // AGPRs take the last staging VGPR, as the move between them may need the first.
        let spare = if a.is_scalar() {
            Reg::M0
        } else {
            self.staging_vgprs()[self.staging_vgprs().len() - 1]
        };
        for (to, from) in [(spare, a), (a, b), (b, spare)] {
            self.move_into(to, from.into());
        }
    }

    /// Stores or reloads the first dwords of `regs`, and says how many.
    fn access_slot(&mut self, regs: Reg, slot: u32, direction: Direction) -> u8 {
        let first = regs.dword(0);
        if regs.is_scalar() {
            self.access_lane(first, slot, direction);
            return 1;
        }
        let offset = if regs.is_agpr() {
            self.frame.agpr_spill_offset + 4 * slot
        } else if let Some(&agpr) = self.frame.spill_agprs.get(slot as usize) {
            match direction {
                Direction::Store => self.move_into(agpr, first.into()),
                Direction::Load => self.move_into(first, agpr.into()),
            }
            return 1;
        } else {
            self.frame.spill_offset + 4 * (slot - self.frame.spill_agprs.len() as u32)
        };
        if regs.is_agpr() && !self.target.has(Features::INTERCHANGEABLE_AGPRS) {
            self.access_frame_by_vgpr(first, offset, direction);
            return 1;
        }
        // A buffer interleaves the lanes' stacks dword by dword.
        let regs = if has_buffer_stack(self.target) { first } else { regs };
        self.access_frame(regs, self.frame.base, offset, direction);
        regs.dwords
    }

    /// For an AGPR that memory instructions cannot reach.
    fn access_frame_by_vgpr(&mut self, agpr: Reg, offset: u32, direction: Direction) {
        let staging = self.staging_vgprs()[0];
        if direction == Direction::Store {
            self.move_into(staging, agpr.into());
        }
        self.access_frame(staging, self.frame.base, offset, direction);
        if direction == Direction::Load {
            self.move_into(agpr, staging.into());
        }
    }

    /// An SGPR's slot is one lane of a VGPR.
    fn access_lane(&mut self, sgpr: Reg, slot: u32, direction: Direction) {
        let wave_size = self.target.wave_size();
        let vgpr = self.allocation.lane_vgprs[(slot / wave_size) as usize].into();
        let lane = Operand::Const((slot % wave_size).into());
        match direction {
            Direction::Store => self.code.add(Opcode::v_writelane_b32, [vgpr, sgpr.into(), lane]),
            Direction::Load => self.code.add(Opcode::v_readlane_b32, [sgpr.into(), vgpr, lane]),
        }
    }

    /// A number of each lane's bytes, in the units of the stack pointer.
    pub(super) fn stack_units(&self, bytes: u32) -> Operand {
        Operand::Const(bytes.wrapping_mul(stack_scale(self.target)).into())
    }

    /// Stores or loads vector registers at `offset` from `base`, or without one from zero.
    pub(super) fn access_frame(
        &mut self,
        regs: Reg,
        base: Option<Reg>,
        offset: u32,
        direction: Direction,
    ) {
        let near = offset % self.target.scratch_offsets().end as u32;
        if near == offset {
            self.access_stack(regs, base, offset, direction);
            return;
        }
        // The offset is out of reach and no register is known to be free, so one waits in `m0`.
        // The addition overwrites SCC, which is never live beside a vector instruction.
        let borrowed = Reg::sgpr(4, 1);
        let base = base.map_or(Operand::Const(0), Operand::Reg);
        self.code.add(Opcode::s_mov_b32, [Reg::M0.into(), borrowed.into()]);
        self.code.add(Opcode::s_add_i32, [borrowed.into(), base, self.stack_units(offset - near)]);
        self.access_stack(regs, Some(borrowed), near, direction);
        self.code.add(Opcode::s_mov_b32, [borrowed.into(), Reg::M0.into()]);
    }

    fn access_stack(&mut self, regs: Reg, base: Option<Reg>, offset: u32, direction: Direction) {
        let is_store = direction == Direction::Store;
        let mut access = if has_buffer_stack(self.target) {
            let opcode =
                if is_store { Opcode::buffer_store_dword } else { Opcode::buffer_load_dword };
            let base = base.map_or(Operand::Const(0), Operand::Reg);
            Inst::new(opcode, [regs.into(), Operand::Off, STACK_BUFFER.into(), base])
        } else {
            let opcode = memory_opcode(Space::Private, 4 * regs.dwords, is_store);
            let base = base.map_or(Operand::Off, Operand::Reg);
            match direction {
                Direction::Store => Inst::new(opcode, [Operand::Off, regs.into(), base]),
                Direction::Load => Inst::new(opcode, [regs.into(), Operand::Off, base]),
            }
        };
        access.modifiers.offset = offset as i32;
        self.code.push(access);
    }
}
