//! Gives one bank's temporaries their registers, in one walk over the blocks in layout order.
//!
//! The function is in SSA form and a definition is met before its uses, so there is no interference
//! graph: the register file says what is taken. A temporary may change its register or leave for
//! memory at any instruction. A block starts with the registers of one predecessor, and the other
//! edges are made to agree afterwards. A spilled temporary is stored once, where it is defined, so
//! evicting it costs nothing on the spot.

use rewave_isa::Opcode;
use smallvec::SmallVec;

use super::{
    assignment::{Assignment, Boundaries, Home, ParallelCopy},
    constraints::Constraints,
    placement::{Placer, Role},
    register_set::RegisterSet,
};
use crate::{
    diagnostic::Result,
    index::Table,
    liveness::Liveness,
    mir::{Bank, Block, Function, Inst, Kind, Links, Operand, Temp},
};

/// For each parameter of a block, the register in which its argument arrives, if it does in one.
type Arrivals = SmallVec<[Option<u16>; 16]>;

struct Assigner<'a> {
    function: &'a Function,
    bank: Bank,
    constraints: &'a Constraints<'a>,
    liveness: &'a Liveness<'a>,
    placer: Placer<'a>,
    /// For each temporary, the last block that it was found to be live into.
    live_into: Table<Temp, Block>,
    result: Assignment,
}

pub(super) fn assign(
    function: &Function,
    constraints: &Constraints,
    liveness: &Liveness,
) -> Result<Assignment> {
    let temp_count = function.temps.len();
    let mut assigner = Assigner {
        function,
        bank: constraints.bank,
        constraints,
        liveness,
        placer: Placer::new(function, constraints, liveness),
        live_into: Table::filled(Function::ENTRY, temp_count),
        result: Assignment { registers: Vec::with_capacity(3 * temp_count), ..Default::default() },
    };
    for block in function.blocks.ids() {
        let boundaries =
            if liveness.has_block(block) { assigner.block(block)? } else { Boundaries::default() };
        assigner.result.boundaries.push(boundaries);
    }
    let Assigner { placer, result, .. } = assigner;
    Ok(Assignment { is_spilled: placer.is_spilled, used: placer.file.used, ..result })
}

// Blocks.
impl<'a> Assigner<'a> {
    fn links(&self, block: Block) -> &'a Links {
        self.function.blocks[block].links(self.constraints.cfg)
    }

    fn dwords(&self, temp: Temp) -> u8 {
        self.function.temps[temp].dwords
    }

    fn block(&mut self, block: Block) -> Result<Boundaries> {
        self.enter(block)?;
        let mut boundaries = Boundaries::default();
        if self.may_have_edge_moves(block) {
            boundaries.entry = self.placer.file.snapshot(&mut self.result.residents);
        }
        self.placer.occupied_on_entry = self.placer.file.occupied;
        for inst in &self.function.blocks[block].insts {
            self.placer.next_uses.position += 1;
            let has_clobbers = matches!(inst.kind, Kind::Call { .. } | Kind::Assembly(_));
            if has_clobbers || inst.has_temps_in(self.bank) {
                self.instruction(inst, has_clobbers)?;
            }
        }
        boundaries.exit = self.placer.file.snapshot(&mut self.result.residents);
        Ok(boundaries)
    }

    /// Only an edge to a join has moves. But they must spare what the edge beside it needs, so the
    /// state at the start of that one's target matters too.
    fn may_have_edge_moves(&self, block: Block) -> bool {
        let predecessors = self.liveness.predecessors;
        let mut edges = predecessors[block].iter().flat_map(|&from| &self.links(from).edges);
        edges.any(|edge| predecessors[edge.target].len() > 1)
    }

    /// Sets up the register file for the start of a block.
    fn enter(&mut self, block: Block) -> Result<()> {
        self.placer.occupied_on_entry = RegisterSet::EMPTY;
        self.placer.file.earmarked = RegisterSet::EMPTY;
        self.placer.current.clear();
        self.placer.next_uses.advance_to(self.liveness.positions[block].start);

        let predecessors = &self.liveness.predecessors[block];
        let Some(&nearest) = predecessors.iter().rfind(|&&from| from < block) else {
            return Ok(());
        };
        let arrivals = self.inherit(nearest, block);
        match predecessors.last() {
            Some(&latch) if latch >= block => {
                let spare = self.spill_before_loop(block, latch);
                self.place_params(block, &arrivals)?;
                self.reload_before_loop(block, spare);
            }
            _ => self.place_params(block, &arrivals)?,
        }
        Ok(())
    }

    /// Starts `block` with the registers that `from` ends with, less those that die on the edge.
    fn inherit(&mut self, from: Block, block: Block) -> Arrivals {
        let file = &mut self.placer.file;
        file.restore(self.result.boundaries[from].exit.clone(), &self.result.residents);

        let edges = &self.links(from).edges;
        let args = edges.iter().find(|it| it.target == block).map_or(&[][..], |it| &it.args);
        let arrivals = args.iter().map(|arg| self.register_of(arg)).collect();
        // Along a lone edge with no arguments, nothing dies.
        if edges.len() > 1 || !args.is_empty() {
            for &temp in &self.liveness.live_in[block] {
                self.live_into[temp] = block;
            }
            for &(temp, _) in self.result.on_exit(from) {
                if self.live_into[temp] != block {
                    self.placer.file.release(temp);
                }
            }
        }
        arrivals
    }

    fn place_params(&mut self, block: Block, arrivals: &Arrivals) -> Result<()> {
        let params = &self.links(block).params;
        let bank = self.bank;
        let temps = || params.iter().filter_map(|param| Some(param.temp_in(bank)?.0));
        // Those that can stay where they arrive go first, before another takes the register.
        for (param, &arrival) in params.iter().zip(arrivals) {
            if let Some(register) = arrival
                && let Some(temp) = param.temp()
                && self.placer.suits_definition(temp, register)
            {
                self.define(temp, register);
            }
        }
        for temp in temps() {
            // Room for one parameter may have been made by spilling another.
            if !self.placer.is_spilled[temp] && self.placer.file.register(temp).is_none() {
                let register = self.placer.place(temp, Role::Definition, &[])?;
                self.define(temp, register);
                // What has moved gets there on the edges, which go by the state at the end of this.
                self.placer.current.moved.clear();
            }
        }
        self.result.registers.extend(temps().map(|temp| self.placer.file.register(temp)));
        self.release_dead(params);
        Ok(())
    }

    /// Spills before a crowded loop what it does not read, so that this is not done and undone in
    /// every iteration. Gives the registers that the loop then has to spare.
    fn spill_before_loop(&mut self, header: Block, latch: Block) -> i64 {
        let liveness = self.liveness;
        let positions = liveness.positions[header].start..liveness.positions[latch].end;
        self.placer.next_uses.loops.push(positions);

        let pressures = (header.0..=latch.0).map(|block| liveness.pressure[Block(block)]);
        let pressure = pressures.max().unwrap_or(0);
        let mut spare = i64::from(self.constraints.allocatable.len()) - i64::from(pressure);
        for &temp in &liveness.live_in[header] {
            if self.placer.file.register(temp).is_none() {
                spare += i64::from(self.dwords(temp));
            }
        }
        if spare >= 0 {
            return spare;
        }
        let mut idle = self.placer.file.residents(self.placer.file.occupied);
        idle.retain(|&mut temp| !self.placer.next_uses.is_read_in_innermost_loop(temp));
        idle.sort_by_cached_key(|&temp| self.placer.spill_benefit(temp));
        while spare < 0
            && let Some(temp) = idle.pop()
        {
            spare += i64::from(self.dwords(temp));
            self.placer.spill(temp);
        }
        spare
    }

    /// Brings back before a loop what it reads, as far as it has room.
    fn reload_before_loop(&mut self, header: Block, mut spare: i64) {
        for &temp in &self.liveness.live_in[header] {
            let dwords = i64::from(self.dwords(temp));
            if self.placer.file.register(temp).is_none()
                && spare >= dwords
                && !self.liveness.crosses_call[temp]
                && self.placer.next_uses.is_read_in_innermost_loop(temp)
                && let Some(register) = self.placer.find_free(temp, Role::Operand, &[])
            {
                spare -= dwords;
                self.placer.file.occupy(temp, register);
            }
        }
    }
}

// Instructions.
impl Assigner<'_> {
    /// The register of an operand, if it is a temporary of this bank that has one.
    #[inline]
    fn register_of(&self, operand: &Operand) -> Option<u16> {
        let (temp, offset) = operand.temp_in(self.bank)?;
        Some(self.placer.file.register(temp)? + u16::from(offset))
    }

    /// The temporary of an operand, if it is of this bank and may be in any register.
    #[inline]
    fn uncoloured(&self, operand: &Operand) -> Option<Temp> {
        let (temp, _) = operand.temp_in(self.bank)?;
        if operand.is_precoloured() { None } else { Some(temp) }
    }

    #[inline]
    fn define(&mut self, temp: Temp, register: u16) {
        self.placer.file.occupy(temp, register);
        self.placer.hints.record(temp, register);
    }

    /// Frees the registers of those among the operands that nothing reads afterwards.
    #[inline]
    fn release_dead(&mut self, operands: &[Operand]) {
        for operand in operands.iter().filter(|operand| operand.is_last()) {
            if let Some((temp, _)) = operand.temp_in(self.bank) {
                self.placer.file.release(temp);
            }
        }
    }

    fn instruction(&mut self, inst: &Inst, has_clobbers: bool) -> Result<()> {
        let bank = self.bank;
        self.placer.current.clear();
        for operand in inst.uses() {
            if let Some(temp) = self.uncoloured(operand) {
                self.placer.current.operands.push(temp);
            }
        }

        // First everything moves to where the instruction needs it.
        let is_constrained = has_clobbers || precoloured(&inst.operands, bank).next().is_some();
        let copy = if is_constrained { self.meet_constraints(inst)? } else { Vec::new() };
        self.reload_operands(inst)?;
        let first_definition = self.result.registers.len();
        if inst.definitions().iter().any(|operand| operand.temp_in(bank).is_some()) {
            self.place_definitions(inst)?;
        }
        if is_constrained || !self.placer.current.moved.is_empty() {
            self.record_copy(copy);
        }

        // Then it reads its operands. Placing a definition may have moved them.
        for operand in inst.uses().iter().filter(|operand| operand.temp_in(bank).is_some()) {
            let register = if operand.is_precoloured() {
                Some(operand.reg().index())
            } else {
                self.register_of(operand)
            };
            self.result.registers.push(register);
        }
        self.release_dead(inst.uses());

        // Last it writes its results.
        let mut next = first_definition;
        for operand in inst.definitions() {
            let Some((temp, _)) = operand.temp_in(bank) else { continue };
            let register = self.result.registers[next].expect("every definition has been placed");
            next += 1;
            self.define(temp, register);
            if operand.is_last() {
                self.placer.file.release(temp);
            }
        }
        Ok(())
    }

    #[inline]
    fn reload_operands(&mut self, inst: &Inst) -> Result<()> {
        for operand in inst.uses() {
            if let Some(temp) = self.uncoloured(operand)
                && self.placer.file.register(temp).is_none()
            {
                let register = self.placer.place(temp, Role::Operand, &[])?;
                self.placer.relocate(temp, register);
            }
        }
        Ok(())
    }

    /// Claims their registers, which they occupy only once the operands have been read.
    fn place_definitions(&mut self, inst: &Inst) -> Result<()> {
        if !inst.clobbers_early() {
            for operand in inst.uses().iter().filter(|operand| operand.is_last()) {
                if let Some(temp) = self.uncoloured(operand)
                    && let Some(register) = self.placer.file.register(temp)
                {
                    self.placer.current.dying |= RegisterSet::run(register, self.dwords(temp));
                }
            }
        }
        let mut offset = 0;
        for operand in inst.definitions() {
            let Some((temp, _)) = operand.temp_in(self.bank) else { continue };
            let register = if operand.is_precoloured() {
                operand.reg().index()
            } else if let Some(register) = self.dying_accumulator(inst) {
                register
            } else {
                let preferred = self.preferred_registers(inst, temp, offset);
                self.placer.place(temp, Role::Definition, &preferred)?
            };
            self.placer.current.claimed |= RegisterSet::run(register, operand.dwords());
            self.result.registers.push(Some(register));
            offset += u16::from(operand.dwords());
        }
        Ok(())
    }

    /// The registers of an accumulator that nothing else needs, so that it can be updated in place.
    fn dying_accumulator(&self, inst: &Inst) -> Option<u16> {
        let accumulator = inst.accumulator()?;
        let (temp, _) = accumulator.temp_in(self.bank)?;
        let reads = inst.uses().iter().filter(|operand| operand.temp() == Some(temp)).count();
        let is_whole = self.dwords(temp) == accumulator.dwords();
        if accumulator.is_last() && reads == 1 && is_whole {
            self.placer.file.register(temp)
        } else {
            None
        }
    }

    /// Registers for a definition that would let the instruction vanish or take a shorter form.
    /// `offset` counts the dwords of the definitions before it.
    fn preferred_registers(&self, inst: &Inst, temp: Temp, offset: u16) -> SmallVec<[u16; 4]> {
        let if_dying =
            |operand: &Operand| if operand.is_last() { self.register_of(operand) } else { None };
        let mut preferred = SmallVec::new();
        match inst.kind {
            Kind::Split => preferred.extend(if_dying(&inst.uses()[0]).map(|whole| whole + offset)),
            Kind::Collect => {
                // Each piece suggests the start at which it would not have to move.
                let mut start = 0;
                for piece in inst.uses() {
                    preferred.extend(if_dying(piece).and_then(|it| it.checked_sub(start)));
                    start += u16::from(piece.dwords());
                }
            }
            // With the result in the addend's register, it shrinks to `v_fmac`.
            Kind::Machine(Opcode::v_fma_f32 | Opcode::v_fma_f64) => {
                preferred.extend(self.placer.hints.registers(temp));
                preferred.extend(inst.uses().last().and_then(if_dying));
            }
            _ => {}
        }
        preferred
    }

    /// Clears the registers that an instruction's precoloured operands and clobbers take, and gives
    /// the copy that fills those operands.
    fn meet_constraints(&mut self, inst: &Inst) -> Result<ParallelCopy> {
        let mut written = self.constraints.clobbers(&inst.kind);
        for (operand, ..) in precoloured(inst.definitions(), self.bank) {
            written |= RegisterSet::of(operand.reg());
        }
        // A precoloured operand is a copy: its temporary keeps whatever register it has.
        let mut copy = ParallelCopy::new();
        let mut filled = RegisterSet::EMPTY;
        let mut in_place = RegisterSet::EMPTY;
        for (operand, temp, offset) in precoloured(inst.uses(), self.bank) {
            let first = operand.reg().index();
            let register = self.placer.file.register(temp);
            for dword in 0..operand.dwords() {
                let from = Home::of(&self.function.temps, temp, register, offset + dword);
                copy.push((Home::Register(first + u16::from(dword)), from));
            }
            if self.register_of(operand) == Some(first) {
                in_place |= RegisterSet::of(operand.reg());
            } else {
                filled |= RegisterSet::of(operand.reg());
            }
        }
        self.placer.current.claimed = written | filled | in_place;
        self.placer.file.used |= filled;

        // The copy reads before it writes, so what only it still needs is in nobody's way.
        for (operand, temp, _) in precoloured(inst.uses(), self.bank) {
            if operand.is_last() && !self.placer.current.operands.contains(&temp) {
                self.placer.file.release(temp);
            }
        }
        self.evict(written | filled)?;
        Ok(copy)
    }

    /// Moves all that has any of these registers to another, or else to memory.
    fn evict(&mut self, registers: RegisterSet) -> Result<()> {
        let mut displaced = self.placer.file.residents(registers);
        if displaced.len() > 1 {
            // What is needed soonest has the first choice.
            displaced.sort_by_cached_key(|&temp| self.placer.spill_benefit(temp));
        }
        for temp in displaced {
            if self.placer.current.operands.contains(&temp) {
                let register = self.placer.place(temp, Role::Operand, &[])?;
                self.placer.relocate(temp, register);
            } else if let Some(register) = self.placer.find_free(temp, Role::Operand, &[])
                // A constant is as cheap to make again as to move.
                && self.function.temps[temp].constant.is_none()
            {
                self.placer.relocate(temp, register);
            } else {
                self.placer.spill(temp);
            }
        }
        Ok(())
    }

    /// Completes the copy before the instruction with the temporaries that have moved.
    fn record_copy(&mut self, mut copy: ParallelCopy) {
        let temps = &self.function.temps;
        for &(temp, before) in &self.placer.current.moved {
            // One that went to memory is there already.
            let Some(now) = self.placer.file.register(temp) else { continue };
            for dword in 0..self.dwords(temp) {
                let to = Home::of(temps, temp, Some(now), dword);
                copy.push((to, Home::of(temps, temp, before, dword)));
            }
        }
        copy.retain(|(to, from)| to != from);
        if !copy.is_empty() {
            self.result.copies.push((self.placer.next_uses.position, copy));
        }
    }
}

/// The precoloured operands of a bank, each with its temporary and its offset into that.
#[inline]
fn precoloured(operands: &[Operand], bank: Bank) -> impl Iterator<Item = (&Operand, Temp, u8)> {
    operands.iter().filter(|operand| operand.is_precoloured()).filter_map(move |operand| {
        let (temp, offset) = operand.temp_in(bank)?;
        Some((operand, temp, offset))
    })
}
