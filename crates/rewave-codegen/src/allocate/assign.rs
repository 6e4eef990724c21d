//! Gives one bank's temporaries their registers, in one walk over the blocks.
//!
//! A temporary may change its register or leave for memory at any instruction. A block starts with
//! the registers of one predecessor, and the other edges are made to agree afterwards. A spilled
//! temporary is stored once, where it is defined, so evicting it costs nothing on the spot.

use std::{cell::OnceCell, ops::Range};

use smallvec::SmallVec;

use super::{
    RegisterSet, Rules,
    hints::Hints,
    liveness::Liveness,
    next_use::Uses,
    placement::{Demands, Role},
};
use crate::{
    diagnostic::Result,
    index::Table,
    mir::{Bank, Block, Function, Inst, Kind, Operand, Source, Temp, TempData},
};

/// Where a dword is before slots are given out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Home {
    /// By its index in the bank.
    Register(u16),
    Spill(Temp, u8),
    Constant(u32),
}

/// Destinations and their sources, all copied at once.
pub(super) type ParallelCopy = Vec<(Home, Home)>;

#[derive(Default)]
pub(super) struct Assignment {
    /// The register of every operand and parameter of the bank, in the order of the blocks, with a
    /// block's parameters first. A parameter that arrives in memory has none.
    pub(super) registers: Vec<Option<u16>>,
    /// What must happen before an instruction, by its position.
    pub(super) copies: Vec<(u32, ParallelCopy)>,
    /// The temporaries that are in registers where each block starts, if moves depend on that, and
    /// where it ends.
    pub(super) boundaries: Table<Block, [Range<usize>; 2]>,
    /// What those are ranges of. Many blocks change nothing, and share theirs.
    pub(super) residents: Vec<(Temp, u16)>,
    pub(super) is_spilled: Table<Temp, bool>,
    pub(super) used: RegisterSet,
}

impl Assignment {
    pub(super) fn on_entry(&self, block: Block) -> &[(Temp, u16)] {
        &self.residents[self.boundaries[block][0].clone()]
    }

    pub(super) fn on_exit(&self, block: Block) -> &[(Temp, u16)] {
        &self.residents[self.boundaries[block][1].clone()]
    }
}

pub(super) struct Assigner<'a> {
    function: &'a Function,
    pub(super) temps: &'a Table<Temp, TempData>,
    pub(super) bank: Bank,
    pub(super) rules: &'a Rules<'a>,
    pub(super) liveness: &'a Liveness<'a>,
    pub(super) hints: Hints,
    uses: OnceCell<Uses>,
    pub(super) position: u32,
    /// The residents as they are now, if they have been noted.
    pub(super) snapshot: Option<Range<usize>>,
    /// For each temporary, the last block that it was found to be live in.
    live_in: Table<Temp, Block>,
    /// The positions of the loops round this one, the innermost last.
    pub(super) loops: Vec<Range<u32>>,
    pub(super) homes: Table<Temp, Option<u16>>,
    pub(super) owners: [Temp; RegisterSet::CAPACITY as usize],
    pub(super) occupied: RegisterSet,
    /// Those that were occupied when the block began.
    pub(super) on_entry: RegisterSet,
    /// Registers that are being kept for the other parts of a tuple.
    pub(super) set_aside: RegisterSet,
    /// The registers that can be had without losing a wave. It rises only when moving cannot help.
    pub(super) limit: RegisterSet,
    pub(super) demands: Demands,
    pub(super) is_spilled: Table<Temp, bool>,
    pub(super) used: RegisterSet,
    result: Assignment,
}

pub(super) fn assign(
    function: &Function,
    bank: Bank,
    rules: &Rules,
    liveness: &Liveness,
) -> Result<Assignment> {
    let (count, demand) =
        (function.temps.len(), liveness.demand.iter().copied().max().unwrap_or(0));
    let mut assigner = Assigner {
        function,
        temps: &function.temps,
        bank,
        rules,
        liveness,
        hints: Hints::find(function, bank),
        uses: OnceCell::new(),
        position: 0,
        snapshot: None,
        live_in: Table::filled(Function::ENTRY, count),
        loops: Vec::new(),
        homes: Table::filled(None, count),
        owners: [Temp(0); RegisterSet::CAPACITY as usize],
        occupied: RegisterSet::EMPTY,
        on_entry: RegisterSet::EMPTY,
        set_aside: RegisterSet::EMPTY,
        limit: RegisterSet::below((rules.round_up)(demand.min(RegisterSet::CAPACITY.into())) as u16),
        demands: Demands::default(),
        is_spilled: Table::filled(false, count),
        used: RegisterSet::EMPTY,
        result: Assignment { registers: Vec::with_capacity(3 * count), ..Assignment::default() },
    };
    for (block, data) in function.blocks.entries() {
        if liveness.predecessors[block].is_empty() && block != Function::ENTRY {
            // It is only in the other bank's graph.
            assigner.result.boundaries.push(Default::default());
            continue;
        }
        assigner.enter(block)?;
        let has_moves = liveness.predecessors[block].iter().any(|&from| {
            let mut edges = function.blocks[from].links(bank).edges.iter();
            edges.any(|edge| liveness.predecessors[edge.target].len() > 1)
        });
        let on_entry = if has_moves { assigner.snapshot() } else { 0..0 };
        assigner.on_entry = assigner.occupied;
        for inst in &data.insts {
            assigner.position += 1;
            let clobbers = matches!(inst.kind, Kind::Call { .. } | Kind::Assembly(_));
            if clobbers || inst.has_temps_in(bank) {
                let is_fixed = |it: &Operand| it.is_fixed() && it.temp_in(bank).is_some();
                let is_prescribed = clobbers || inst.operands.iter().any(is_fixed);
                assigner.instruction(inst, is_prescribed)?;
            }
        }
        let on_exit = assigner.snapshot();
        assigner.result.boundaries.push([on_entry, on_exit]);
    }
    Ok(Assignment { is_spilled: assigner.is_spilled, used: assigner.used, ..assigner.result })
}

/// Where a dword of a temporary is, given its register if it has one.
pub(super) fn home_of(
    temps: &Table<Temp, TempData>,
    temp: Temp,
    register: Option<u16>,
    dword: u8,
) -> Home {
    match (register, temps[temp].constant) {
        (Some(register), _) => Home::Register(register + u16::from(dword)),
        (None, Some(bits)) => Home::Constant((bits >> (32 * dword)) as u32),
        (None, None) => Home::Spill(temp, dword),
    }
}

impl Assigner<'_> {
    pub(super) fn uses(&self) -> &Uses {
        self.uses.get_or_init(|| Uses::find(self.function, self.bank, &self.liveness.positions))
    }

    fn snapshot(&mut self) -> Range<usize> {
        let take = || {
            let all = &mut self.result.residents;
            let start = all.len();
            for register in self.occupied.iter() {
                let temp = self.owners[usize::from(register)];
                if self.homes[temp] == Some(register) {
                    all.push((temp, register));
                }
            }
            start..all.len()
        };
        self.snapshot.get_or_insert_with(take).clone()
    }

    fn enter(&mut self, block: Block) -> Result<()> {
        let liveness = self.liveness;
        (self.on_entry, self.set_aside, self.demands.claimed, self.demands.dying) =
            Default::default();
        self.demands.operands.clear();
        self.demands.moved.clear();
        self.position = liveness.positions[block].start;
        while self.loops.pop_if(|inner| inner.end <= self.position).is_some() {}

        let (predecessors, live_in) = (&liveness.predecessors[block], &liveness.live_in[block]);
        let params = &self.function.blocks[block].links(self.bank).params;
        let Some(&model) = predecessors.iter().rfind(|&&from| from < block) else { return Ok(()) };
        let edges = &self.function.blocks[model].links(self.bank).edges;
        let args = edges.iter().find(|it| it.target == block).map_or(&[][..], |it| &it.args);

        let (all, range) =
            (std::mem::take(&mut self.result.residents), &self.result.boundaries[model][1]);
        let (before, snapshot) = (&all[range.clone()], Some(range.clone()));
        if self.snapshot != snapshot {
            let taken = std::mem::take(&mut self.occupied).iter();
            taken.for_each(|register| self.homes[self.owners[usize::from(register)]] = None);
            before.iter().for_each(|&(temp, register)| self.occupy(temp, register));
            self.snapshot = snapshot;
        }
        let arrives_in = |arg: &Operand| {
            arg.temp_in(self.bank)
                .and_then(|(temp, offset)| Some(self.homes[temp]? + u16::from(offset)))
        };
        let suggestions: SmallVec<[_; 16]> = args.iter().map(arrives_in).collect();
        if edges.len() > 1 || !args.is_empty() {
            live_in.iter().for_each(|&temp| self.live_in[temp] = block);
            for &(temp, _) in before {
                if self.live_in[temp] != block {
                    self.release(temp);
                }
            }
        }
        self.result.residents = all;

        let latch = predecessors.last().copied().filter(|&last| last >= block);
        let spare = latch.map(|latch| self.enter_loop(block, latch));
        // Those that can stay where they arrive go first, before another takes the place.
        let all = || params.iter().filter_map(|param| param.temp()).zip(&suggestions);
        for only_in_place in [true, false] {
            for (temp, &suggestion) in all() {
                if self.is_spilled[temp] || self.homes[temp].is_some() {
                    continue;
                }
                let register = match only_in_place {
                    true => suggestion.filter(|&it| self.is_suitable(temp, it)),
                    false => Some(self.place(temp, Role::Definition, &[])?),
                };
                if let Some(register) = register {
                    self.occupy(temp, register);
                    self.hints.record(temp, register);
                    self.demands.moved.clear();
                }
            }
        }
        self.result.registers.extend(all().map(|(temp, _)| self.homes[temp]));
        params
            .iter()
            .filter(|param| param.is_last())
            .filter_map(|param| param.temp())
            .for_each(|temp| self.release(temp));
        if let Some(spare) = spare {
            self.reload_for_loop(live_in, spare);
        }
        Ok(())
    }

    /// Spills before a crowded loop what it does not read, so that this is not done and undone in
    /// every iteration. Gives the registers that the loop then has to spare.
    fn enter_loop(&mut self, header: Block, latch: Block) -> i64 {
        let liveness = self.liveness;
        let range = liveness.positions[header].start..liveness.positions[latch].end;
        self.loops.push(range.clone());
        let demand =
            (header.0..=latch.0).map(|block| liveness.demand[Block(block)]).max().unwrap_or(0);
        let in_memory = liveness.live_in[header].iter().filter(|&&temp| self.homes[temp].is_none());
        let in_memory: i64 = in_memory.map(|&temp| i64::from(self.dwords(temp))).sum();
        let mut spare = i64::from(self.rules.allowed.len()) + in_memory - i64::from(demand);
        if spare < 0 {
            let mut idle = self.residents(self.occupied);
            idle.retain(|&mut temp| !self.uses().any_within(temp, &range));
            idle.sort_by_cached_key(|&temp| self.spill_worth(temp));
            while let Some(temp) = idle.pop().filter(|_| spare < 0) {
                spare += i64::from(self.dwords(temp));
                self.relocate(temp, None);
            }
        }
        spare
    }

    /// Brings back before a loop what it reads, as far as it has room.
    fn reload_for_loop(&mut self, live_in: &[Temp], mut spare: i64) {
        for &temp in live_in {
            let is_wanted = |this: &Self| {
                this.loops.last().is_some_and(|range| this.uses().any_within(temp, range))
            };
            if self.homes[temp].is_none()
                && spare >= self.dwords(temp).into()
                && !self.liveness.crosses_call[temp]
                && is_wanted(self)
                && let Some(register) = self.free_place(temp, Role::Operand, &[])
            {
                spare -= i64::from(self.dwords(temp));
                self.occupy(temp, register);
            }
        }
    }

    fn instruction(&mut self, inst: &Inst, is_prescribed: bool) -> Result<()> {
        let (bank, definitions, uses) = (self.bank, inst.definitions(), inst.uses());
        let free_temp =
            |operand: &Operand| Some(operand.temp_in(bank).filter(|_| !operand.is_fixed())?.0);
        (self.demands.claimed, self.demands.dying) = Default::default();
        self.demands.moved.clear();
        self.demands.operands.clear();
        uses.iter().filter_map(free_temp).for_each(|temp| self.demands.operands.push(temp));

        let copy = if is_prescribed { self.meet_prescriptions(inst)? } else { Vec::new() };
        for temp in uses.iter().filter_map(free_temp) {
            if self.homes[temp].is_none() {
                let register = self.place(temp, Role::Operand, &[])?;
                self.relocate(temp, Some(register));
            }
        }
        let first_register = self.result.registers.len();
        if definitions.iter().any(|operand| operand.temp_in(bank).is_some()) {
            if !inst.clobbers_early() {
                for temp in uses.iter().filter(|operand| operand.is_last()).filter_map(free_temp) {
                    if let Some(home) = self.homes[temp] {
                        self.demands.dying |= RegisterSet::run(home, self.dwords(temp));
                    }
                }
            }
            self.place_definitions(inst)?;
        }
        if is_prescribed || !self.demands.moved.is_empty() {
            self.record_copy(copy);
        }
        for operand in uses {
            let Some((temp, offset)) = operand.temp_in(bank) else { continue };
            self.result.registers.push(match operand.is_fixed() {
                true => Some(operand.reg().index()),
                false => self.homes[temp].map(|home| home + u16::from(offset)),
            });
        }
        for operand in uses.iter().filter(|operand| operand.is_last()) {
            if let Some((temp, _)) = operand.temp_in(bank) {
                self.release(temp);
            }
        }
        let mut places = first_register..;
        for operand in definitions {
            let Some((temp, _)) = operand.temp_in(bank) else { continue };
            let register = places.next().and_then(|at| self.result.registers[at]);
            let register = register.expect("every definition has been placed");
            self.occupy(temp, register);
            self.hints.record(temp, register);
            if operand.is_last() {
                self.release(temp);
            }
        }
        Ok(())
    }

    /// Claims their registers, which they occupy only once the operands have been read.
    fn place_definitions(&mut self, inst: &Inst) -> Result<()> {
        let mut offset = 0;
        for operand in inst.definitions() {
            let Some((temp, _)) = operand.temp_in(self.bank) else { continue };
            let register = match operand.is_fixed() {
                true => operand.reg().index(),
                false if let Some(register) = self.in_place(inst) => register,
                false => {
                    self.place(temp, Role::Definition, &self.suggestions(inst, temp, offset))?
                }
            };
            self.demands.claimed |= RegisterSet::run(register, operand.dwords());
            self.result.registers.push(Some(register));
            offset += u16::from(operand.dwords());
        }
        Ok(())
    }

    /// Completes what must happen before the instruction with the temporaries that have moved.
    fn record_copy(&mut self, mut copy: ParallelCopy) {
        for &(temp, before) in &self.demands.moved {
            if let Some(now) = self.homes[temp] {
                let dword = |index| {
                    (
                        home_of(self.temps, temp, Some(now), index),
                        home_of(self.temps, temp, before, index),
                    )
                };
                copy.extend((0..self.dwords(temp)).map(dword));
            }
        }
        copy.retain(|(to, from)| to != from);
        if !copy.is_empty() {
            self.result.copies.push((self.position, copy));
        }
    }

    /// The registers of an accumulator that nothing else needs.
    fn in_place(&self, inst: &Inst) -> Option<u16> {
        let accumulator = inst.accumulator().filter(|operand| operand.is_last())?;
        let (temp, _) = accumulator.temp_in(self.bank)?;
        let is_alone =
            inst.uses().iter().filter(|operand| operand.temp() == Some(temp)).count() == 1;
        self.homes[temp].filter(|_| is_alone && self.dwords(temp) == accumulator.dwords())
    }

    /// Registers for a definition that would let the instruction vanish or take a shorter form.
    fn suggestions(&self, inst: &Inst, temp: Temp, offset: u16) -> SmallVec<[u16; 4]> {
        let register = |operand: &Operand| {
            let (temp, start) = operand.temp_in(self.bank).filter(|_| operand.is_last())?;
            Some(self.homes[temp]? + u16::from(start))
        };
        match inst.kind {
            Kind::Split => {
                register(&inst.uses()[0]).map(|whole| whole + offset).into_iter().collect()
            }
            Kind::Collect => {
                let mut end = 0;
                let in_place = inst.uses().iter().filter_map(|operand| {
                    let start = end;
                    end += u16::from(operand.dwords());
                    register(operand)?.checked_sub(start)
                });
                in_place.collect()
            }
            Kind::Machine(rewave_isa::Opcode::v_fma_f32 | rewave_isa::Opcode::v_fma_f64) => {
                self.hints.registers(temp).chain(inst.uses().last().and_then(register)).collect()
            }
            _ => SmallVec::new(),
        }
    }

    /// Clears the registers that an instruction prescribes or clobbers, and gives the copies that
    /// fill its prescribed operands.
    fn meet_prescriptions(&mut self, inst: &Inst) -> Result<ParallelCopy> {
        let bank = self.bank;
        let is_prescribed =
            |operand: &&Operand| operand.is_fixed() && operand.temp_in(bank).is_some();
        let mut written = (self.rules.clobbers)(&inst.kind);
        inst.definitions()
            .iter()
            .filter(is_prescribed)
            .for_each(|operand| written |= RegisterSet::of(operand.reg()));
        let (mut copy, mut filled, mut kept) =
            (ParallelCopy::new(), RegisterSet::EMPTY, RegisterSet::EMPTY);
        for operand in inst.uses().iter().filter(is_prescribed) {
            let Source::Temp(temp, offset) = operand.source() else { continue };
            let first = operand.reg().index();
            let dword = |index| {
                (
                    Home::Register(first + u16::from(index)),
                    home_of(self.temps, temp, self.homes[temp], offset + index),
                )
            };
            copy.extend((0..operand.dwords()).map(dword));
            let is_in_place =
                self.homes[temp].is_some_and(|home| home + u16::from(offset) == first);
            *(if is_in_place { &mut kept } else { &mut filled }) |= RegisterSet::of(operand.reg());
        }
        if (written | filled | kept).is_empty() {
            return Ok(copy);
        }
        self.demands.claimed = written | filled | kept;
        self.used |= filled;
        for operand in inst.uses().iter().filter(is_prescribed).filter(|operand| operand.is_last())
        {
            operand
                .temp()
                .filter(|temp| !self.demands.operands.contains(temp))
                .into_iter()
                .for_each(|temp| self.release(temp));
        }
        let mut displaced = self.residents(written | filled);
        if displaced.len() > 1 {
            displaced.sort_by_cached_key(|&temp| self.spill_worth(temp));
        }
        for temp in displaced {
            let register = if self.demands.operands.contains(&temp) {
                Some(self.place(temp, Role::Operand, &[])?)
            } else {
                self.free_place(temp, Role::Operand, &[])
                    .filter(|_| self.temps[temp].constant.is_none())
            };
            self.relocate(temp, register);
        }
        Ok(copy)
    }
}
