//! Divergence analysis, and with it the wave's way through the blocks.
//!
//! The two depend on each other: a branch on a divergent value makes lanes wait, and a block where
//! lanes wait has divergent parameters. Both only ever grow, so sweeps over the blocks reach a
//! fixed point.

use rewave_graph::Loop;
use rewave_isa::Target;
use smallvec::SmallVec;

use super::{escape::insert_escapes, order::Order};
use crate::{
    diagnostic::{Result, unsupported},
    index::{Groups, Table},
    lir::{Block, Function, Op, Space, Terminator, Ty, Value, scalar_twin},
};

/// Where a value can be kept. A boolean is always a mask in scalar registers, and of its class only
/// uniformity matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Class {
    Scalar,
    /// Equal in all lanes, but computed by the vector unit.
    Uniform,
    Divergent,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Visit {
    /// Whether lanes can be waiting for this block when the wave arrives.
    pub(crate) has_waiting_lanes: bool,
    /// A block whose lanes are exactly this one's, so that their mask need only be saved there.
    pub(crate) same_lanes_as: Option<Block>,
    /// The first later block that has lanes waiting, when the wave enters this one.
    pub(crate) waiting_before: Option<Block>,
    /// The same, once a divergent branch here has left some lanes behind.
    pub(crate) waiting_after: Option<Block>,
}

pub(crate) struct Divergence {
    pub(crate) class: Table<Value, Class>,
    pub(crate) visits: Table<Block, Visit>,
    /// Whether some lanes can leave the loop while others go on.
    pub(crate) is_divergent_loop: Table<Loop, bool>,
    /// For a divergent loop's escapes, which must be kept per lane.
    pub(crate) is_captured: Table<Value, bool>,
    pub(crate) use_counts: Table<Value, u32>,
}

/// Each block that lanes wait for keeps a mask alive, so time grows with the square of this.
const MAX_WAITING_BLOCKS: i32 = 512;

impl Divergence {
    /// Describes the node that a pass has just added.
    pub(crate) fn add(&mut self, class: Class, uses: u32) {
        self.class.add(class);
        self.is_captured.add(false);
        self.use_counts.add(uses);
    }

    pub(crate) fn check_nesting(&self, function: &Function) -> Result<()> {
        let mut changes = Table::<Block, i32>::filled(0, function.blocks.len());
        let mut is_open = Table::filled(false, function.blocks.len());
        let mut waiting = 0;
        for (block, data) in function.blocks.entries() {
            for target in data.successors().filter(|&target| self.visits[target].has_waiting_lanes)
            {
                if !std::mem::replace(&mut is_open[target], true) {
                    changes[block] += 1;
                    changes[target] -= 1;
                }
            }
            waiting += changes[block];
            if waiting > MAX_WAITING_BLOCKS {
                return unsupported(format_args!(
                    "divergent control flow in which lanes wait at more than {MAX_WAITING_BLOCKS} places at once"
                ));
            }
        }
        Ok(())
    }

    /// The instructions with an operand that was wrongly taken to be uniform.
    pub(crate) fn broken_assumptions(
        &self,
        function: &Function,
    ) -> impl Iterator<Item = rewave_ir::Value> {
        let nodes =
            function.blocks.iter().flat_map(|data| &data.body).map(|&value| &function.nodes[value]);
        nodes
            .filter(|node| {
                matches!(node.op, Op::AssumeUniform)
                    && node.args.iter().any(|&arg| self.class[arg] == Class::Divergent)
            })
            .filter_map(|node| node.origin)
    }
}

struct Analysis<'a> {
    target: Target,
    function: &'a Function,
    order: &'a Order,
    predecessors: Table<Block, SmallVec<[Block; 4]>>,
    /// Of each value, the users whose class may yet rise. `None` if no class can.
    users: Option<Groups<Value, Value>>,
    escapes: Table<Loop, Vec<Value>>,
    result: Divergence,
    changed: bool,
}

pub(crate) fn analyse(target: Target, function: &mut Function, order: &Order) -> Divergence {
    let escapes = insert_escapes(function, &order.forest);
    let values = function.nodes.len();
    let blocks = function.blocks.len();
    let result = Divergence {
        class: Table::filled(Class::Scalar, values),
        visits: Table::filled(Visit::default(), blocks),
        is_divergent_loop: Table::filled(false, order.forest.loops.len()),
        is_captured: Table::filled(false, values),
        use_counts: Table::filled(0, values),
    };
    let mut analysis = Analysis {
        target,
        function,
        order,
        predecessors: function.predecessors(),
        users: None,
        escapes,
        result,
        changed: true,
    };
    analysis.classify();
    while std::mem::take(&mut analysis.changed) {
        analysis.sweep();
    }
    analysis.find_equal_masks();
    analysis.result
}

impl Analysis<'_> {
    /// Follows the flow of values alone: in order first, which leaves only what loops carry. Also
    /// finds each value's uses.
    fn classify(&mut self) {
        let function = self.function;
        let mut carried = Vec::new();
        let mut uses = Vec::new();
        for (block, data) in function.blocks.entries() {
            for &value in &data.body {
                let args = &function.nodes[value].args[..];
                let mut operand = Class::Scalar;
                for &arg in args {
                    operand = operand.max(self.as_operand(arg));
                    self.result.use_counts[arg] += 1;
                }
                let class = self.class_given(value, operand);
                self.result.class[value] = class;
                if class != Class::Divergent {
                    uses.extend(args.iter().map(|&arg| (arg, value)));
                }
            }
            for edge in data.terminator.edges() {
                for (&arg, &param) in edge.args.iter().zip(&function.blocks[edge.target].params) {
                    self.result.use_counts[arg] += 1;
                    uses.push((arg, param));
                    if edge.target > block {
                        self.result.class[param] =
                            self.result.class[param].max(self.as_operand(arg));
                    } else {
                        carried.push((arg, param));
                    }
                }
            }
            for &value in data.terminator.operands() {
                self.result.use_counts[value] += 1;
            }
        }
        // Only a parameter or an escape makes a class rise again.
        if !self.escapes.is_empty() || function.blocks.iter().any(|data| !data.params.is_empty()) {
            self.users = Some(Groups::new(function.nodes.len(), &uses));
        }
        carried.into_iter().for_each(|(arg, param)| self.raise(param, self.as_operand(arg)));
    }

    /// A uniform boolean is as good as a scalar one to its readers.
    fn as_operand(&self, value: Value) -> Class {
        match self.result.class[value] {
            Class::Uniform if self.function.nodes[value].ty == Ty::Bool => Class::Scalar,
            class => class,
        }
    }

    /// The least class of a node that has an operand of class `operand`.
    #[inline]
    fn class_given(&self, value: Value, operand: Class) -> Class {
        let node = &self.function.nodes[value];
        let in_vector_unit = operand.max(Class::Uniform);
        match node.op {
            Op::Input(reg) if reg.is_vector() => Class::Divergent,
            Op::PerLane(_)
            | Op::WriteLane
            | Op::MoveDpp(_)
            | Op::Permute(..)
            | Op::InverseBallot => Class::Divergent,
            Op::Atomic(..) | Op::Call(_) | Op::Buffer(..) | Op::Accumulate(..) => Class::Divergent,
            Op::ReadFirstLane | Op::ReadLane | Op::Ballot | Op::Salu(_) => Class::Scalar,
            Op::PreferScalar if operand == Class::Uniform => Class::Scalar,
            Op::Valu(opcode)
                if operand == Class::Scalar && scalar_twin(self.target, opcode).is_some() =>
            {
                Class::Scalar
            }
            Op::Valu(_) | Op::Clamped(_) | Op::Packed(..) => in_vector_unit,
            Op::Load(access) if matches!(access.space, Space::Private | Space::Flat) => {
                Class::Divergent
            }
            Op::Load(access) if !access.suits_scalar_load() => in_vector_unit,
            Op::Compare(predicate) if self.function.nodes[node.args[0]].ty == Ty::B64 => {
                use rewave_ir::IntPredicate::{Eq, Ne};
                if matches!(predicate, Eq | Ne) { operand } else { in_vector_unit }
            }
            Op::Result(index) if let Op::Assembly(site) = self.function.nodes[node.args[0]].op => {
                let is_scalar =
                    self.function.assembly[site as usize].outputs[usize::from(index)].is_scalar();
                if is_scalar && node.ty != Ty::Bool { Class::Scalar } else { Class::Divergent }
            }
            _ => operand,
        }
    }

    fn raise(&mut self, value: Value, class: Class) {
        if class <= self.result.class[value] {
            return;
        }
        self.result.class[value] = class;
        self.changed = true;
        let mut worklist = SmallVec::<[Value; 16]>::from_slice(&[value]);
        while let Some(value) = worklist.pop() {
            let class = self.as_operand(value);
            for &user in self.users.iter().flat_map(|users| &users[value]) {
                let least = self.class_given(user, class);
                if least > self.result.class[user] {
                    self.result.class[user] = least;
                    worklist.push(user);
                }
            }
        }
    }

    /// Follows the wave once. The blocks with lanes waiting form a sorted list through `next`, of
    /// which the wave must visit every one.
    fn sweep(&mut self) {
        let mut next = Table::<Block, Option<Block>>::filled(None, self.function.blocks.len());
        for (block, data) in self.function.blocks.entries() {
            if let Some(this) =
                self.order.forest.headed_by(block).filter(|&it| self.result.is_divergent_loop[it])
            {
                // Lanes that left in earlier iterations.
                self.order.exits[this].iter().rev().for_each(|&exit| merge(&mut next, block, exit));
            }
            self.result.visits[block].waiting_before = next[block];
            let mut targets: SmallVec<[Block; 2]> = data.successors().collect();
            targets.sort_unstable();
            if matches!(data.terminator, Terminator::Branch(condition, _) if self.result.class[condition] == Class::Divergent)
                && let Some(later) = targets.pop()
            {
                merge(&mut next, block, later);
                self.let_lanes_wait(later);
            }
            self.result.visits[block].waiting_after = next[block];
            for target in targets.into_iter().filter(|&target| target > block) {
                match next[block] {
                    Some(waiting) if waiting < target => {
                        merge(&mut next, waiting, target);
                        self.let_lanes_wait(target);
                    }
                    Some(waiting) if waiting > target => merge(&mut next, target, waiting),
                    _ => {}
                }
            }
        }
    }

    fn let_lanes_wait(&mut self, block: Block) {
        let function = self.function;
        let order = self.order;
        let mut worklist = SmallVec::<[Block; 4]>::from_slice(&[block]);
        while let Some(block) = worklist.pop() {
            if std::mem::replace(&mut self.result.visits[block].has_waiting_lanes, true) {
                continue;
            }
            self.changed = true;
            function.blocks[block]
                .params
                .iter()
                .for_each(|&param| self.raise(param, Class::Divergent));
            // The wave may come here without passing a loop's block that dominates this one, so
            // such a loop's values cannot stay in scalar registers either.
            let sources: SmallVec<[Block; 4]> =
                self.predecessors[block].iter().copied().chain([order.idom[block]]).collect();
            for left in sources.into_iter().flat_map(|from| order.forest.left(from, block)) {
                if !std::mem::replace(&mut self.result.is_divergent_loop[left], true) {
                    worklist.extend_from_slice(&order.exits[left]);
                    for escape in std::mem::take(&mut self.escapes[left]) {
                        self.result.is_captured[escape] = true;
                        self.raise(escape, Class::Divergent);
                    }
                }
            }
        }
    }

    /// A block has the lanes of its dominator if no edge between the two leads past it.
    fn find_equal_masks(&mut self) {
        let forest = &self.order.forest;
        // Earlier blocks, each with the furthest block that it leads to.
        let mut open: Vec<(Block, Block)> = Vec::new();
        for (block, data) in self.function.blocks.entries() {
            while open.pop_if(|&mut (_, furthest)| furthest <= block).is_some() {}
            let idom = self.order.idom[block];
            let start = forest
                .left(idom, block)
                .last()
                .map_or(idom, |outermost| Block(forest.loops[outermost].header.0 - 1));
            if self.result.visits[block].has_waiting_lanes
                && open.last().is_none_or(|&(from, _)| from < start)
            {
                self.result.visits[block].same_lanes_as = Some(start);
            }
            open.extend(data.successors().max().map(|furthest| (block, furthest)));
        }
    }
}

/// Merges the list that starts at `other` into the list after `at`.
fn merge(next: &mut Table<Block, Option<Block>>, mut at: Block, mut other: Block) {
    while let Some(following) = next[at] {
        if following == other {
            return;
        }
        next[at] = Some(following.min(other));
        at = following.min(other);
        other = following.max(other);
    }
    next[at] = Some(other);
}
