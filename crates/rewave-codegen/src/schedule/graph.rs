//! The dependences within one block. Every order that respects them computes the same:
//!
//! - a reader follows the definition, which in SSA is all that temporaries need;
//! - a write of SCC, its reads and what stands between them are one node;
//! - accesses of one memory keep their order unless both are loads, and none passes a fence;
//! - nothing passes what may change `exec`, the mode, another physical register or the flow of control.

use std::ops::Range;

use rewave_isa::{Flags, Target};

use super::{
    effects::{Constraint, Memories, constraint},
    unit::{Cycles, Unit, VECTOR_MEMORY_LATENCY},
};
use crate::{
    index::{Groups, Table, id},
    lir::{Assembly, Async, Directive},
    mir::{Bank, Inst, Kind, Temp, TempData},
};

id!(
    /// Numbered in the block's present order.
    Node,
    "n"
);
id!(
    /// Numbers the temporaries that the block mentions.
    Value,
    "t"
);

pub(super) struct NodeData {
    insts: Range<usize>,
    pub(super) unit: Unit,
    pub(super) cycles: Cycles,
    /// The first cycle of the block at which it is likely not to stall.
    pub(super) earliest: u32,
    /// Whether it only computes or loads its results.
    pub(super) is_effect_free: bool,
    pub(super) directive: Option<Directive>,
}

pub(super) struct ValueData {
    temp: Temp,
    pub(super) bank: Bank,
    pub(super) dwords: i16,
    pub(super) definition: Option<Node>,
    pub(super) is_live_out: bool,
    last_mention: Node,
}

pub(super) struct Graph {
    pub(super) nodes: Table<Node, NodeData>,
    pub(super) values: Table<Value, ValueData>,
    /// With the cycles from the start of the one to that of the other. A node may be there twice.
    pub(super) successors: Groups<Node, (Node, u32)>,
    pub(super) predecessors: Groups<Node, Node>,
    /// The values of other nodes that each reads, once each.
    pub(super) operands: Groups<Node, Value>,
    pub(super) results: Groups<Node, Value>,
    /// In order.
    pub(super) readers: Groups<Value, Node>,
}

/// What the graphs of one function's blocks are built from.
pub(super) struct Context<'a> {
    target: Target,
    temps: &'a Table<Temp, TempData>,
    assembly: &'a [Assembly],
    /// Between blocks there are none.
    values: Table<Temp, Option<Value>>,
}

impl<'a> Context<'a> {
    pub(super) fn new(
        target: Target,
        temps: &'a Table<Temp, TempData>,
        assembly: &'a [Assembly],
    ) -> Self {
        Context { target, temps, assembly, values: Table::filled(None, temps.len()) }
    }

    /// The operands of both banks must be marked as last uses.
    pub(super) fn graph(&mut self, insts: &[Inst]) -> Graph {
        let mut builder = Builder {
            nodes: Table::with_capacity(insts.len()),
            values: Table::with_capacity(2 * insts.len()),
            edges: Vec::with_capacity(4 * insts.len()),
            operands: Vec::with_capacity(2 * insts.len()),
            results: Vec::with_capacity(insts.len()),
            ..Builder::default()
        };
        for range in runs(insts) {
            builder.add(self, insts, range);
        }
        for value in builder.values.iter() {
            self.values[value.temp] = None;
        }
        builder.finish()
    }
}

impl Graph {
    /// The indices of the instructions, given an order of the nodes.
    pub(super) fn expand(&self, order: impl Iterator<Item = Node>) -> Vec<usize> {
        order.flat_map(|node| self.nodes[node].insts.clone()).collect()
    }

    /// Whether a result needs registers beyond its own node.
    pub(super) fn is_needed(&self, value: Value) -> bool {
        self.values[value].is_live_out || !self.readers[value].is_empty()
    }
}

/// Divides a block into the runs that move as one: SCC is dead between any two.
fn runs(insts: &[Inst]) -> impl Iterator<Item = Range<usize>> {
    let mut runs = Vec::with_capacity(insts.len());
    let mut end = insts.len();
    let mut scc_is_live = false;
    for (index, inst) in insts.iter().enumerate().rev() {
        scc_is_live = inst.is(Flags::READS_SCC) || scc_is_live && !inst.is(Flags::WRITES_SCC);
        if !scc_is_live {
            runs.push(index..end);
            end = index;
        }
    }
    runs.into_iter().rev()
}

/// What cannot pass some nodes: the last of those, and the nodes that have come since.
#[derive(Default)]
struct Lane {
    last_stop: Option<Node>,
    since: Vec<Node>,
}

impl Lane {
    fn join(&mut self, node: Node, before: &mut Vec<Node>) {
        before.extend(self.last_stop);
        self.since.push(node);
    }

    fn stop(&mut self, node: Node, before: &mut Vec<Node>) {
        before.extend(self.last_stop.replace(node));
        before.append(&mut self.since);
    }
}

#[derive(Default)]
struct Builder {
    nodes: Table<Node, NodeData>,
    values: Table<Value, ValueData>,
    edges: Vec<(Node, (Node, u32))>,
    operands: Vec<(Node, Value)>,
    results: Vec<(Node, Value)>,
    /// Stopped by barriers.
    units: [Lane; Unit::COUNT],
    /// Stopped by writes and fences.
    memories: [Lane; Memories::COUNT],
    /// Every access, stopped by fences.
    accesses: Lane,
    /// The nodes that the present one must follow.
    before: Vec<Node>,
}

impl Builder {
    fn add(&mut self, context: &mut Context, block: &[Inst], range: Range<usize>) {
        let insts = &block[range.clone()];
        let first = &insts[0];
        let unit = match first.kind {
            Kind::Assembly(site) if context.assembly[site as usize].is_async() => Unit::MemoryRead,
            _ => Unit::of(first),
        };
        // What it waits for was started in an earlier iteration.
        let waits_for_marks = matches!(first.kind, Kind::Async(Async::Wait(_)));
        let earliest = if waits_for_marks { VECTOR_MEMORY_LATENCY } else { 0 };
        let mut cycles = unit.cycles(context.target, first);
        let further = cycles.issue * (insts.len() as u32 - 1);
        cycles.issue += further;
        cycles.latency += further;

        // A run of several is scalar, so it touches no memory.
        let constraints = insts.iter().map(|inst| constraint(inst, context.assembly));
        let strictest = constraints.max_by_key(|constraint| match constraint {
            Constraint::None => 0,
            Constraint::Barrier { .. } => 2,
            _ => 1,
        });
        let constraint = strictest.unwrap_or(Constraint::None);
        let is_effect_free =
            matches!(constraint, Constraint::None | Constraint::Reads(_) | Constraint::ScalarLoad);
        let directive = if let Kind::Schedule(it) = first.kind { Some(it) } else { None };
        let node = self.nodes.add(NodeData {
            insts: range,
            unit,
            cycles,
            earliest,
            is_effect_free,
            directive,
        });

        for inst in insts {
            self.add_operands(context, node, inst);
        }
        self.add_constraint(node, constraint);
        while let Some(earlier) = self.before.pop() {
            let data = &self.nodes[earlier];
            let delay = if waits_for(first, data.unit) { data.cycles.latency } else { 0 };
            if earlier != node {
                self.edges.push((earlier, (node, delay)));
            }
        }
    }

    fn add_operands(&mut self, context: &mut Context, node: Node, inst: &Inst) {
        for (index, operand) in inst.operands.iter().enumerate() {
            let Some(temp) = operand.temp() else { continue };
            let is_definition = index < inst.definition_count.into();
            let known = context.values[temp];
            let value = known.unwrap_or_else(|| {
                self.values.add(ValueData {
                    temp,
                    bank: context.temps[temp].bank,
                    dwords: context.temps[temp].dwords.into(),
                    definition: is_definition.then_some(node),
                    is_live_out: true,
                    last_mention: node,
                })
            });
            context.values[temp] = Some(value);
            let data = &mut self.values[value];
            data.is_live_out &= !operand.is_last();
            if is_definition {
                self.results.push((node, value));
            } else if known.is_none() || data.last_mention != node {
                data.last_mention = node;
                self.operands.push((node, value));
                if let Some(definition) = data.definition {
                    let producer = &self.nodes[definition];
                    let hazard = producer.unit.hazard_before(self.nodes[node].unit, context.target);
                    self.edges.push((definition, (node, producer.cycles.latency + hazard)));
                }
            }
        }
    }

    fn add_constraint(&mut self, node: Node, constraint: Constraint) {
        let before = &mut self.before;
        self.units[self.nodes[node].unit as usize].join(node, before);
        match constraint {
            Constraint::None => {}
            Constraint::Reads(memories) => {
                self.accesses.join(node, before);
                memories.indices().for_each(|index| self.memories[index].join(node, before));
            }
            // No earlier store can change what it reads, but a later one may.
            Constraint::ScalarLoad => {
                self.accesses.join(node, before);
                Memories::GLOBAL.indices().for_each(|index| self.memories[index].since.push(node));
            }
            Constraint::Writes(memories) => {
                self.accesses.join(node, before);
                memories.indices().for_each(|index| self.memories[index].stop(node, before));
            }
            Constraint::Fence => self.accesses.stop(node, before),
            Constraint::Barrier { lets_pass } => {
                for (lane, bits) in self.units.iter_mut().zip(Unit::MASK_BITS) {
                    if lets_pass & bits == 0 {
                        lane.stop(node, before);
                    }
                }
            }
        }
    }

    fn finish(self) -> Graph {
        let Builder { nodes, values, edges, operands, results, .. } = self;
        let reversed: Vec<_> = edges.iter().map(|&(from, (to, _))| (to, from)).collect();
        let reads: Vec<_> = operands.iter().map(|&(node, value)| (value, node)).collect();
        Graph {
            successors: Groups::new(nodes.len(), &edges),
            predecessors: Groups::new(nodes.len(), &reversed),
            operands: Groups::new(nodes.len(), &operands),
            results: Groups::new(nodes.len(), &results),
            readers: Groups::new(values.len(), &reads),
            nodes,
            values,
        }
    }
}

/// Whether the instruction waits until the earlier ones of a unit are done.
fn waits_for(inst: &Inst, unit: Unit) -> bool {
    let Kind::Wait(counters) = inst.kind else { return false };
    match unit {
        Unit::MemoryRead | Unit::MemoryWrite => counters.vm,
        Unit::LdsRead | Unit::LdsWrite | Unit::ScalarMemory => counters.lgkm,
        _ => false,
    }
}
