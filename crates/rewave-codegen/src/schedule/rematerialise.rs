//! Computes cheap values again where they are read, instead of keeping them through a block that has
//! too few VGPRs. Tile kernels hold dozens of addresses that each differ from one base by a constant.
//!
//! Only an original outside all loops is copied, so its operands never change after it. A copy then
//! gives each active lane what the original did. A reader that looks at other lanes keeps the original.

use std::cmp::Reverse;

use rewave_isa::{
    Flags, Format,
    Opcode::{self, *},
};
use rustc_hash::FxHashMap;

use super::effects::{is_barrier, is_pure, temps};
use crate::{
    index::Table,
    liveness::Liveness,
    mir::{Bank, Block, Function, Inst, Kind, Operand, Temp},
};

/// The most instructions that compute one value again.
const LONGEST_RECIPE: u32 = 3;
/// An operand with this many readers is worth keeping for their sake.
const SHARED: u32 = 3;
/// A copy serves the readers within this many instructions of the last.
const REACH: usize = 48;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Fate {
    #[default]
    Open,
    /// Something is computed again from it.
    Kept,
    Recomputed,
}

#[derive(Clone, Copy, Default)]
struct Facts {
    /// Where it is defined, if that is by a cheap instruction.
    recipe: Option<(Block, u32)>,
    reads: u32,
    /// Whether it has a reader that a copy could not serve.
    is_needed_itself: bool,
    is_read_in_loop: bool,
    /// The last crowded block that it was found to be live into.
    live_into: Option<Block>,
    fate: Fate,
}

pub(super) struct Plan(Table<Temp, Facts>);

impl Plan {
    /// Chooses values until no block needs more than `limit` VGPRs, if there are any to choose.
    pub(super) fn choose(function: &Function, liveness: &Liveness, limit: u32) -> Option<Plan> {
        let mut plan = Plan::survey(function);
        for (block, &pressure) in liveness.pressure.entries() {
            if pressure > limit {
                plan.relieve(function, block, &liveness.live_in[block], pressure - limit);
            }
        }
        plan.0.iter().any(|facts| facts.fate == Fate::Recomputed).then_some(plan)
    }

    fn survey(function: &Function) -> Plan {
        let mut facts = Table::<Temp, Facts>::filled(Facts::default(), function.temps.len());
        let depths = function.loop_depths();
        for (block, data) in function.blocks.entries() {
            for (index, inst) in (0..).zip(&data.insts) {
                if depths[block] == 0
                    && is_cheap(inst)
                    && let Some((temp, _)) = inst.operands[0].temp_in(Bank::Vector)
                {
                    facts[temp].recipe = Some((block, index));
                }
                for temp in temps(inst.uses()) {
                    let facts = &mut facts[temp];
                    facts.reads += 1;
                    if facts.recipe.is_some_and(|(home, _)| home != block) {
                        facts.is_needed_itself |= !reads_own_lane(inst);
                        facts.is_read_in_loop |= depths[block] > 0;
                    }
                }
            }
            for temp in data.logical.edges.iter().flat_map(|edge| temps(&edge.args)) {
                facts[temp].is_needed_itself = true;
            }
        }
        Plan(facts)
    }

    fn relieve(&mut self, function: &Function, block: Block, live_in: &[Temp], excess: u32) {
        let mut excess = excess as i32;
        for &temp in live_in {
            self.0[temp].live_into = Some(block);
            excess -= i32::from(self.0[temp].fate == Fate::Recomputed);
        }
        // What no loop reads costs nothing. A value comes before those that it is computed from.
        let mut candidates = live_in.to_vec();
        candidates.retain(|&temp| self.0[temp].recipe.is_some() && !self.0[temp].is_needed_itself);
        candidates.sort_by_key(|&temp| (self.0[temp].is_read_in_loop, Reverse(temp)));
        let mut sources = Vec::new();
        for temp in candidates {
            if excess <= 0 && self.0[temp].is_read_in_loop {
                break;
            }
            sources.clear();
            let mut steps = LONGEST_RECIPE;
            if self.0[temp].fate != Fate::Open
                || !self.find_sources(function, block, temp, &mut steps, &mut sources)
            {
                continue;
            }
            self.0[temp].fate = Fate::Recomputed;
            excess -= 1;
            for &source in &sources {
                let facts = &mut self.0[source];
                facts.fate = Fate::Kept;
                excess += i32::from(facts.live_into.replace(block) != Some(block));
            }
        }
    }

    fn recipe<'a>(&self, function: &'a Function, temp: Temp) -> Option<&'a Inst> {
        let (block, index) = self.0[temp].recipe?;
        Some(&function.blocks[block].insts[index as usize])
    }

    /// Collects the VGPRs to keep through `block` in place of `temp`. Says whether that pays.
    fn find_sources(
        &self,
        function: &Function,
        block: Block,
        temp: Temp,
        steps: &mut u32,
        sources: &mut Vec<Temp>,
    ) -> bool {
        let Some(recipe) = self.recipe(function, temp) else { return false };
        let Some(left) = steps.checked_sub(1) else { return false };
        *steps = left;
        recipe.uses().iter().filter_map(|it| it.temp_in(Bank::Vector)).all(|(operand, _)| {
            let facts = &self.0[operand];
            let is_shared = facts.reads >= SHARED && function.temps[operand].dwords == 1;
            if facts.fate != Fate::Recomputed && (facts.live_into == Some(block) || is_shared) {
                sources.push(operand);
                return true;
            }
            self.find_sources(function, block, operand, steps, sources)
        })
    }

    /// Leaves the originals, dead or not.
    pub(super) fn apply(&self, function: &mut Function) {
        let with_recipes = function.temps.ids().filter(|&temp| self.0[temp].fate != Fate::Kept);
        let recipes = with_recipes
            .filter_map(|temp| Some((temp, self.recipe(function, temp)?.clone())))
            .collect();
        let mut copier = Copier { recipes, copies: FxHashMap::default(), insts: Vec::new() };
        for block in function.blocks.ids() {
            let is_replaced = |temp: Temp| {
                let facts = self.0.get(temp.0 as usize);
                facts.is_some_and(|facts| {
                    facts.fate == Fate::Recomputed
                        && facts.recipe.is_some_and(|(home, _)| home != block)
                })
            };
            copier.copies = FxHashMap::default();
            for mut inst in std::mem::take(&mut function.blocks[block].insts) {
                for operand in inst.split_mut().1 {
                    if operand.temp().is_some_and(is_replaced) {
                        *operand = copier.copy(function, *operand, LONGEST_RECIPE);
                    }
                }
                // Other lanes may be active after it.
                if is_barrier(&inst) {
                    copier.copies = FxHashMap::default();
                }
                copier.insts.push(inst);
            }
            function.blocks[block].insts = std::mem::take(&mut copier.insts);
        }
    }
}

struct Copier {
    recipes: FxHashMap<Temp, Inst>,
    /// Those in the present block, each with where it was last read.
    copies: FxHashMap<Temp, (Operand, usize)>,
    /// The present block so far.
    insts: Vec<Inst>,
}

impl Copier {
    /// A near copy of an operand that has a recipe, and any other as it is.
    fn copy(&mut self, function: &mut Function, original: Operand, depth: u32) -> Operand {
        let Some(temp) = original.temp() else { return original };
        if let Some((copy, last_read)) = self.copies.get_mut(&temp)
            && self.insts.len() - *last_read <= REACH
        {
            *last_read = self.insts.len();
            return *copy;
        }
        if depth == 0 {
            return original;
        }
        let Some(mut inst) = self.recipes.get(&temp).cloned() else { return original };
        for operand in inst.split_mut().1 {
            *operand = self.copy(function, *operand, depth - 1);
        }
        let copy = function.new_temp(Bank::Vector, 1);
        inst.operands[0] = copy;
        self.insts.push(inst);
        self.copies.insert(temp, (copy, self.insts.len()));
        copy
    }
}

/// Whether it is one quick integer instruction on a lane's own values.
fn is_cheap(inst: &Inst) -> bool {
    const CHEAP: &[Opcode] = &[
        v_mov_b32,
        v_add_u32,
        v_sub_u32,
        v_add3_u32,
        v_and_b32,
        v_or_b32,
        v_or3_b32,
        v_xor_b32,
        v_xad_u32,
        v_and_or_b32,
        v_lshlrev_b32,
        v_lshrrev_b32,
        v_lshl_or_b32,
        v_lshl_add_u32,
        v_add_lshl_u32,
        v_bfe_u32,
        v_mul_u32_u24,
        v_mad_u32_u24,
    ];
    matches!(inst.kind, Kind::Machine(opcode) if CHEAP.contains(&opcode))
        && inst.definition_count == 1
        && is_pure(inst)
        && inst.modifiers.dpp.is_none()
        && inst.operands.iter().all(|it| !it.is_physical() && !it.is_precoloured())
}

/// Whether it surely reads its vector operands only in the active lanes, from any register.
fn reads_own_lane(inst: &Inst) -> bool {
    let is_local = match inst.kind {
        Kind::Buffer(..) => true,
        Kind::Machine(opcode) => match opcode.format() {
            Format::Global | Format::Flat | Format::Scratch => true,
            Format::Ds => opcode.is(Flags::LOAD | Flags::STORE | Flags::ATOMIC),
            format => format.is_valu() && !opcode.name().contains("lane"),
        },
        _ => false,
    };
    is_local && inst.modifiers.dpp.is_none() && inst.uses().iter().all(|it| !it.is_precoloured())
}
