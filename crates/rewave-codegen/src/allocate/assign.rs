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
    pub(super) boundaries: Table<Block, [Vec<(Temp, u16)>; 2]>,
    pub(super) is_spilled: Table<Temp, bool>,
    pub(super) used: RegisterSet,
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
    /// The block that left the registers as they are.
    last_block: Block,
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
        last_block: Function::ENTRY,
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
        result: Assignment { registers: Vec::with_capacity(2 * count), ..Assignment::default() },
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
        let on_entry = if has_moves { assigner.snapshot() } else { Vec::new() };
        assigner.on_entry = assigner.occupied;
        for inst in &data.insts {
            assigner.position += 1;
            let mut own = inst.operands.iter().filter(|it| it.temp_in(bank).is_some()).peekable();
            let clobbers = matches!(inst.kind, Kind::Call { .. } | Kind::Assembly(_));
            if clobbers || own.peek().is_some() {
                assigner.instruction(inst, clobbers || own.any(|it| it.is_fixed))?;
            }
        }
        let on_exit = assigner.snapshot();
        assigner.result.boundaries.push([on_entry, on_exit]);
        assigner.last_block = block;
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

    fn snapshot(&self) -> Vec<(Temp, u16)> {
        let starts =
            self.occupied.iter().map(|register| (self.owners[usize::from(register)], register));
        let mut residents = Vec::with_capacity(self.occupied.len() as usize);
        residents.extend(starts.filter(|&(temp, register)| self.homes[temp] == Some(register)));
        residents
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
        let mut edges = self.function.blocks[model].links(self.bank).edges.iter();
        let args = edges.find(|edge| edge.target == block).map_or(&[][..], |edge| &edge.args);

        let before = std::mem::take(&mut self.result.boundaries[model][1]);
        if model != self.last_block {
            let taken = std::mem::take(&mut self.occupied).iter();
            taken.for_each(|register| self.homes[self.owners[usize::from(register)]] = None);
            before.iter().for_each(|&(temp, register)| self.occupy(temp, register));
        }
        let arrives_in = |arg: &Operand| {
            arg.temp_in(self.bank)
                .and_then(|(temp, offset)| Some(self.homes[temp]? + u16::from(offset)))
        };
        let suggestions: SmallVec<[_; 16]> = args.iter().map(arrives_in).collect();
        let dead = before.iter().filter(|(temp, _)| live_in.binary_search(temp).is_err());
        dead.for_each(|&(temp, _)| self.release(temp));
        self.result.boundaries[model][1] = before;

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
            .filter(|param| param.is_last)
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
        let bank = self.bank;
        let own = |operand: &Operand| {
            operand.temp_in(bank).map(|(temp, offset)| (*operand, temp, offset))
        };
        let free_uses = || inst.uses().iter().filter(|operand| !operand.is_fixed).filter_map(own);
        (self.demands.claimed, self.demands.dying) = Default::default();
        self.demands.moved.clear();
        self.demands.operands.clear();
        free_uses().for_each(|(_, temp, _)| self.demands.operands.push(temp));

        let mut copy = if is_prescribed { self.meet_prescriptions(inst)? } else { Vec::new() };
        for (_, temp, _) in free_uses() {
            if self.homes[temp].is_none() {
                let register = self.place(temp, Role::Operand, &[])?;
                self.relocate(temp, Some(register));
            }
        }
        for (_, temp, _) in
            free_uses().filter(|(operand, ..)| operand.is_last && !inst.clobbers_early())
        {
            self.demands.dying |= self.homes[temp]
                .map_or(RegisterSet::EMPTY, |home| RegisterSet::run(home, self.dwords(temp)));
        }
        let mut definitions = SmallVec::<[(Operand, Temp, u16); 4]>::new();
        let mut offset = 0;
        for (operand, temp, _) in inst.definitions().iter().filter_map(own) {
            let register = match operand.is_fixed {
                true => operand.reg.index(),
                false if let Some(register) = self.in_place(inst) => register,
                false => {
                    self.place(temp, Role::Definition, &self.suggestions(inst, temp, offset))?
                }
            };
            self.demands.claimed |= RegisterSet::run(register, operand.dwords());
            definitions.push((operand, temp, register));
            offset += u16::from(operand.dwords());
        }

        definitions.iter().for_each(|&(.., register)| self.result.registers.push(Some(register)));
        for (operand, temp, offset) in inst.uses().iter().filter_map(own) {
            let register = if operand.is_fixed {
                Some(operand.reg.index())
            } else {
                self.homes[temp].map(|home| home + u16::from(offset))
            };
            self.result.registers.push(register);
        }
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
        inst.uses()
            .iter()
            .filter(|operand| operand.is_last)
            .filter_map(own)
            .for_each(|(_, temp, _)| self.release(temp));
        for &(operand, temp, register) in &definitions {
            self.occupy(temp, register);
            self.hints.record(temp, register);
            if operand.is_last {
                self.release(temp);
            }
        }
        Ok(())
    }

    /// The registers of an accumulator that nothing else needs.
    fn in_place(&self, inst: &Inst) -> Option<u16> {
        let accumulator = inst.accumulator().filter(|operand| operand.is_last)?;
        let (temp, _) = accumulator.temp_in(self.bank)?;
        let is_alone =
            inst.uses().iter().filter(|operand| operand.temp() == Some(temp)).count() == 1;
        self.homes[temp].filter(|_| is_alone && self.dwords(temp) == accumulator.dwords())
    }

    /// Registers for a definition that would let the instruction vanish or take a shorter form.
    fn suggestions(&self, inst: &Inst, temp: Temp, offset: u16) -> SmallVec<[u16; 4]> {
        let register = |operand: &Operand| {
            let (temp, start) = operand.temp_in(self.bank).filter(|_| operand.is_last)?;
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
            |operand: &&Operand| operand.is_fixed && operand.temp_in(bank).is_some();
        let mut written = (self.rules.clobbers)(&inst.kind);
        inst.definitions()
            .iter()
            .filter(is_prescribed)
            .for_each(|operand| written |= RegisterSet::of(operand.reg));
        let (mut copy, mut filled, mut kept) =
            (ParallelCopy::new(), RegisterSet::EMPTY, RegisterSet::EMPTY);
        for operand in inst.uses().iter().filter(is_prescribed) {
            let Source::Temp(temp, offset) = operand.source else { continue };
            let first = operand.reg.index();
            let dword = |index| {
                (
                    Home::Register(first + u16::from(index)),
                    home_of(self.temps, temp, self.homes[temp], offset + index),
                )
            };
            copy.extend((0..operand.dwords()).map(dword));
            let is_in_place =
                self.homes[temp].is_some_and(|home| home + u16::from(offset) == first);
            *(if is_in_place { &mut kept } else { &mut filled }) |= RegisterSet::of(operand.reg);
        }
        if (written | filled | kept).is_empty() {
            return Ok(copy);
        }
        self.demands.claimed = written | filled | kept;
        self.used |= filled;
        for operand in inst.uses().iter().filter(is_prescribed).filter(|operand| operand.is_last) {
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
