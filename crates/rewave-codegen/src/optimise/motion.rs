//! Moves arithmetic between blocks: out of a loop that does not change it, and down to its readers
//! where that takes no more registers.

use rewave_isa::Opcode;

use crate::{
    flow::{Class, Divergence, Order},
    index::Table,
    lir::{Author, Block, Function, Node, Op, Ty, Value},
};

/// The dwords of each bank that one loop may be given to keep, over those that hoisting frees.
const SPARE_SGPRS: i32 = 12;
const SPARE_VGPRS: i32 = 4;
/// How far up the dominator tree a block that serves two readers is looked for.
const CLIMB: usize = 16;

struct Mover<'a> {
    order: &'a Order,
    divergence: &'a Divergence,
    homes: Table<Value, Block>,
    /// Whether a float operation could be moved across a change of the mode.
    changes_mode: bool,
}

/// Where a value is read.
#[derive(Clone, Copy)]
struct Readers {
    /// A block that dominates them all.
    top: Block,
    last: Block,
}

pub(crate) fn move_code(function: &mut Function, order: &Order, divergence: &Divergence) {
    if function.blocks.len() == 1 {
        return;
    }
    let homes = function.homes();
    let mut values = function.blocks.iter().flat_map(|data| &data.body);
    let changes_mode = values.any(|&value| match function.nodes[value].op {
        Op::Salu(opcode) => matches!(opcode, Opcode::s_setreg_b32 | Opcode::s_setreg_imm32_b32),
        Op::Assembly(site) => function.assembly[site as usize].author == Author::Program,
        _ => false,
    });
    let mut mover = Mover { order, divergence, homes, changes_mode };
    mover.hoist(function);
    mover.sink(function);
}

impl Mover<'_> {
    fn is_scalar(&self, value: Value) -> bool {
        self.divergence.class[value] == Class::Scalar
    }

    fn is_movable(&self, node: &Node) -> bool {
        let sees_mode = matches!(node.op, Op::Valu(_) | Op::Clamped(_) | Op::Packed(..));
        node.op.is_arithmetic() && node.ty != Ty::None && !(sees_mode && self.changes_mode)
    }

    /// The dwords in the value's own bank of those of its operands that pass the test.
    fn operand_dwords(
        &self,
        function: &Function,
        value: Value,
        test: impl Fn(Value) -> bool,
    ) -> i32 {
        let counts = |&&arg: &&Value| {
            self.is_scalar(arg) == self.is_scalar(value)
                && function.constant(arg).is_none()
                && test(arg)
        };
        let args = function.nodes[value].args.iter().filter(counts);
        args.map(|&arg| i32::from(function.nodes[arg].ty.dwords().max(1))).sum()
    }

    fn hoist(&mut self, function: &mut Function) {
        let forest = &self.order.forest;
        let mut spare = Table::filled([SPARE_VGPRS, SPARE_SGPRS], forest.loops.len());
        // Inner loops are left first, and what they leave may then leave the next.
        let mut blocks: Vec<_> =
            function.blocks.ids().filter_map(|it| Some((forest.innermost[it]?, it))).collect();
        blocks.sort_unstable();
        for (this, block) in blocks {
            // Every loop is entered from the block just before its header.
            let before = Block(forest.loops[this].header.0 - 1);
            let mut body = std::mem::take(&mut function.blocks[block].body);
            body.retain(|&value| {
                let node = &function.nodes[value];
                if node.ty == Ty::Bool
                    || node.args.iter().any(|&arg| self.homes[arg] > before)
                    || !self.is_movable(node)
                {
                    return true;
                }
                let is_only_reader = |arg| self.divergence.use_counts[arg] == 1;
                // The result now lives through the loop, and operands that only it reads no longer do.
                let growth = match node.op {
                    Op::Extract(_) | Op::FNeg(_) | Op::FAbs(_) => 0,
                    _ => {
                        i32::from(node.ty.dwords())
                            - self.operand_dwords(function, value, is_only_reader)
                    }
                };
                let spare = &mut spare[this][usize::from(self.is_scalar(value))];
                if growth > *spare {
                    return true;
                }
                *spare -= growth;
                self.homes[value] = before;
                function.blocks[before].body.push(value);
                false
            });
            function.blocks[block].body = body;
        }
    }

    /// A block that dominates both, or the entry if that is far.
    fn common_dominator(&self, mut a: Block, mut b: Block) -> Block {
        for _ in 0..CLIMB {
            if a == b {
                return a;
            }
            // A dominator comes before what it dominates, so the later block is the one to climb.
            let later = a.max(b);
            b = a.min(b);
            a = self.order.idom[later];
        }
        Function::ENTRY
    }

    fn note_reader(&self, readers: &mut Option<Readers>, block: Block) {
        *readers = Some(match *readers {
            None => Readers { top: block, last: block },
            Some(Readers { top, last }) => {
                Readers { top: self.common_dominator(top, block), last: last.max(block) }
            }
        });
    }

    /// The later block that a value of `home` should move to, if that takes no more registers.
    fn sink_target(
        &self,
        function: &Function,
        readers: &Table<Value, Option<Readers>>,
        value: Value,
        home: Block,
    ) -> Option<Block> {
        let node = &function.nodes[value];
        if node.op == Op::Escape && !self.divergence.is_captured[value] {
            return self.last_inside(readers[value]?.top, home);
        }
        let target = self.outside_loops(readers[value]?.top, home);
        if target <= home || !self.is_movable(node) {
            return None;
        }
        let is_kept_longer = |arg| readers[arg].is_none_or(|it| it.last < target);
        let pays = match (node.op, node.ty) {
            (Op::Extract(_), _) => true,
            // Beside its reader, a scalar comparison needs no mask.
            (Op::Compare(_), _) => self.is_scalar(value),
            (_, Ty::Bool) => false,
            (_, ty) => self.operand_dwords(function, value, is_kept_longer) <= ty.dwords().into(),
        };
        pays.then_some(target)
    }

    /// Goes backwards, so that a value's readers have found their places before it does.
    fn sink(&mut self, function: &mut Function) {
        let mut readers = Table::<Value, Option<Readers>>::filled(None, function.nodes.len());
        // What each block is given, from the last to the first.
        let mut given = Table::<Block, Vec<Value>>::filled(Vec::new(), function.blocks.len());
        for block in function.blocks.ids().rev() {
            let mut body = std::mem::take(&mut function.blocks[block].body);
            let terminator = &function.blocks[block].terminator;
            let passed = terminator.edges().iter().flat_map(|edge| &edge.args);
            for &value in passed.chain(terminator.operands()) {
                self.note_reader(&mut readers[value], block);
            }
            body.reverse();
            body.retain(|&value| {
                let node = &function.nodes[value];
                let target = self.sink_target(function, &readers, value, block);
                // An operation across lanes may read those that are no longer active.
                let reads_at = if node.op.sees_other_lanes() { Function::ENTRY } else { block };
                for &arg in &node.args {
                    self.note_reader(&mut readers[arg], target.unwrap_or(reads_at));
                }
                if let Some(target) = target {
                    given[target].push(value);
                }
                target.is_none()
            });
            body.reverse();
            function.blocks[block].body = body;
        }
        for (data, given) in function.blocks.iter_mut().zip(given.iter()) {
            if !given.is_empty() {
                data.body.splice(0..0, given.iter().rev().copied());
            }
        }
    }

    /// The last block of `home`'s loop that dominates `reader`, if that is near and not `home`.
    fn last_inside(&self, reader: Block, home: Block) -> Option<Block> {
        let innermost = &self.order.forest.innermost;
        let mut later = self.order.dominators(reader).take(CLIMB).take_while(|&it| it > home);
        later.find(|&it| innermost[it] == innermost[home])
    }

    /// `target`, or the block before those loops round it that `home` is not in.
    fn outside_loops(&self, target: Block, home: Block) -> Block {
        let forest = &self.order.forest;
        if target <= home {
            return home;
        }
        let outermost = forest.left(target, home).last();
        let target = outermost.map_or(target, |it| Block(forest.loops[it].header.0 - 1));
        if forest.innermost[target] == forest.innermost[home] { target } else { home }
    }
}
