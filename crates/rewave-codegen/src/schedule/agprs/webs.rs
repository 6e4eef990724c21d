//! Groups the vector temporaries that could be AGPRs into webs: those that take each other's place,
//! such as an accumulator on its way round a loop. Only the webs that a product touches are kept.

use std::ops::Range;

use rewave_isa::Target;

use super::roles::{Role, can_define_agprs, is_mfma, role};
use crate::{
    index::{Table, id},
    liveness::Liveness,
    mir::{Bank, Block, Function, Inst, Operand, Temp},
};

id!(Web, "w");

/// How many times a loop is taken to run, and the depth from which loops count alike.
const ITERATIONS: f32 = 8.0;
const DEEPEST: u32 = 8;

/// Positions of one block, throughout which a web has the same size.
pub(super) struct Span {
    pub(super) positions: Range<usize>,
    pub(super) dwords: u32,
    /// How often the block runs.
    pub(super) weight: f32,
}

#[derive(Default)]
pub(super) struct WebData {
    pub(super) spans: Vec<Span>,
    /// The dwords that would have to be copied from or to VGPRs, each as often as its block runs.
    pub(super) copies: f32,
    /// Its size where the walk is, and the position since which it has had that.
    live: u32,
    since: usize,
}

pub(super) struct Survey {
    pub(super) web_of: Table<Temp, Option<Web>>,
    pub(super) webs: Table<Web, WebData>,
    /// The dwords that are live at each position, which is that after an instruction.
    pub(super) vgprs: Vec<u32>,
}

fn vector_temp(operand: &Operand) -> Option<Temp> {
    operand.temp_in(Bank::Vector).map(|(temp, _)| temp)
}

/// Disjoint sets of the temporaries that could be AGPRs.
struct Sets(Table<Temp, Option<Temp>>);

impl Sets {
    fn add(&mut self, function: &Function, operands: &[Operand]) {
        // A constant is better made again than kept.
        for temp in operands.iter().filter_map(vector_temp) {
            self.0[temp] = function.temps[temp].constant.is_none().then_some(temp);
        }
    }

    fn find(&mut self, mut temp: Temp) -> Option<Temp> {
        loop {
            let parent = self.0[temp]?;
            if parent == temp {
                return Some(temp);
            }
            self.0[temp] = self.0[parent];
            temp = parent;
        }
    }

    fn join(&mut self, a: &Operand, b: &Operand) {
        if let Some(a) = vector_temp(a).and_then(|it| self.find(it))
            && let Some(b) = vector_temp(b).and_then(|it| self.find(it))
        {
            self.0[a.max(b)] = Some(a.min(b));
        }
    }

    fn of(target: Target, function: &Function) -> Sets {
        let mut sets = Sets(Table::filled(None, function.temps.len()));
        for data in function.blocks.iter() {
            sets.add(function, &data.logical.params);
        }
        for data in function.blocks.iter() {
            for inst in data.insts.iter().filter(|inst| can_define_agprs(target, inst)) {
                sets.add(function, inst.definitions());
                // An operand that lives on has to be copied anyway.
                for (index, operand) in inst.uses().iter().enumerate() {
                    if operand.is_last()
                        && matches!(role(target, inst, index), Role::Copied | Role::Accumulator)
                    {
                        inst.definitions().iter().for_each(|result| sets.join(operand, result));
                    }
                }
            }
            for edge in &data.logical.edges {
                let params = &function.blocks[edge.target].logical.params;
                edge.args.iter().zip(params).for_each(|(arg, param)| sets.join(arg, param));
            }
        }
        sets
    }
}

fn products(function: &Function) -> impl Iterator<Item = &Inst> {
    function.blocks.iter().flat_map(|data| &data.insts).filter(|it| is_mfma(it))
}

/// Says which temporaries are in a web with the result of a product. It needs the last uses marked.
pub(in crate::schedule) fn accumulators(target: Target, function: &Function) -> Table<Temp, bool> {
    let mut sets = Sets::of(target, function);
    let mut has_result = Table::<Temp, bool>::filled(false, function.temps.len());
    let results = products(function).flat_map(Inst::definitions).filter_map(vector_temp);
    for root in results.filter_map(|temp| sets.find(temp)) {
        has_result[root] = true;
    }
    function.temps.ids().map(|temp| sets.find(temp).is_some_and(|root| has_result[root])).collect()
}

fn number_webs(
    target: Target,
    function: &Function,
) -> (Table<Temp, Option<Web>>, Table<Web, WebData>) {
    let mut sets = Sets::of(target, function);
    let mut webs = Table::default();
    let mut of_root = Table::<Temp, Option<Web>>::filled(None, function.temps.len());
    for temp in products(function).flat_map(|inst| &inst.operands).filter_map(vector_temp) {
        if let Some(root) = sets.find(temp) {
            of_root[root].get_or_insert_with(|| webs.add(WebData::default()));
        }
    }
    let web_of = function.temps.ids().map(|temp| of_root[sets.find(temp)?]).collect();
    (web_of, webs)
}

impl Survey {
    pub(super) fn new(target: Target, function: &Function, liveness: &Liveness) -> Survey {
        let (web_of, webs) = number_webs(target, function);
        let mut walk = Walk {
            target,
            function,
            survey: Survey { web_of, webs, vgprs: Vec::new() },
            weight: 1.0,
            live: 0,
            is_live: Table::filled(false, function.temps.len()),
            mentioned: Vec::new(),
            copied_in: Table::filled(None, function.temps.len()),
        };
        for (block, &depth) in function.loop_depths().entries() {
            walk.weight = ITERATIONS.powi(depth.min(DEEPEST) as i32);
            walk.block(block, &liveness.live_in[block]);
        }
        walk.survey
    }
}

struct Walk<'a> {
    target: Target,
    function: &'a Function,
    survey: Survey,
    weight: f32,
    live: u32,
    is_live: Table<Temp, bool>,
    /// Those that have been live in this block.
    mentioned: Vec<Temp>,
    /// The last block that needed each in a VGPR.
    copied_in: Table<Temp, Option<Block>>,
}

impl Walk<'_> {
    fn block(&mut self, block: Block, live_in: &[Temp]) {
        let function = self.function;
        let data = &function.blocks[block];
        live_in.iter().for_each(|&temp| self.set_live(temp, true));
        self.define(&data.logical.params);
        for inst in data.insts.iter().filter(|inst| inst.has_temps_in(Bank::Vector)) {
            self.count_copies(block, inst);
            for temp in inst.uses().iter().filter(|it| it.is_last()).filter_map(vector_temp) {
                self.set_live(temp, false);
            }
            self.define(inst.definitions());
            self.survey.vgprs.push(self.live);
        }
        for edge in &data.logical.edges {
            for (arg, param) in edge.args.iter().zip(&function.blocks[edge.target].logical.params) {
                self.count_copy(arg, param);
            }
        }
        self.survey.vgprs.push(self.live);
        for temp in std::mem::take(&mut self.mentioned) {
            self.set_live(temp, false);
        }
    }

    fn define(&mut self, results: &[Operand]) {
        for temp in results.iter().filter(|it| !it.is_last()).filter_map(vector_temp) {
            self.set_live(temp, true);
        }
    }

    fn set_live(&mut self, temp: Temp, is_live: bool) {
        if std::mem::replace(&mut self.is_live[temp], is_live) == is_live {
            return;
        }
        let dwords = u32::from(self.function.temps[temp].dwords);
        let change = |live: u32| if is_live { live + dwords } else { live - dwords };
        self.live = change(self.live);
        if is_live {
            self.mentioned.push(temp);
        }
        let Some(web) = self.survey.web_of[temp] else { return };
        let now = self.survey.vgprs.len();
        let data = &mut self.survey.webs[web];
        if data.live > 0 && data.since < now {
            data.spans.push(Span {
                positions: data.since..now,
                dwords: data.live,
                weight: self.weight,
            });
        }
        data.live = change(data.live);
        data.since = now;
    }

    fn web(&self, operand: &Operand) -> Option<Web> {
        self.survey.web_of[vector_temp(operand)?]
    }

    fn charge(&mut self, web: Web, dwords: u8) {
        self.survey.webs[web].copies += self.weight * f32::from(dwords);
    }

    fn count_copies(&mut self, block: Block, inst: &Inst) {
        for (index, operand) in inst.uses().iter().enumerate() {
            match role(self.target, inst, index) {
                Role::EitherFile => {}
                Role::Copied | Role::Accumulator => self.count_copy(operand, &inst.operands[0]),
                Role::OnlyVgpr => {
                    if let Some(temp) = vector_temp(operand)
                        && let Some(web) = self.survey.web_of[temp]
                        && self.copied_in[temp].replace(block) != Some(block)
                    {
                        self.charge(web, self.function.temps[temp].dwords);
                    }
                }
            }
        }
    }

    /// Between two webs it is not counted, since both may go to AGPRs.
    fn count_copy(&mut self, from: &Operand, to: &Operand) {
        if let (Some(web), None) | (None, Some(web)) = (self.web(from), self.web(to))
            && vector_temp(from).is_some()
        {
            self.charge(web, from.dwords());
        }
    }
}
