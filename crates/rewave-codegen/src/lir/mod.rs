//! The low IR: SSA over booleans and dwords, with the hardware's operations but no register files
//! yet. Each expansion is written once here, and divergence analysis then decides what is scalar.
//!
//! A value of several dwords is taken apart by [`Op::Extract`] and put together by [`Op::Pack`].
//! Blocks have parameters instead of phis. Constants belong to no block.

mod available;
mod builder;
mod fold;
mod known;
mod op;
mod pair;
mod print;

use rewave_isa::{Opcode, Reg, code::FixupKind};
use smallvec::SmallVec;
use smol_str::SmolStr;

pub(crate) use self::{builder::Builder, fold::unsigned, known::Known, op::*, pair::PairOffsets};
use crate::index::{Table, id, short_list};

id!(Value, "%");
id!(Block, "b");

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Ty {
    /// No result, or several, which the [`Op::Result`] nodes that follow it name.
    None,
    Bool,
    Dwords(u8),
}

impl Ty {
    pub(crate) const B32: Ty = Ty::Dwords(1);
    pub(crate) const B64: Ty = Ty::Dwords(2);

    /// A boolean has none of its own: its size as a mask depends on the wave.
    pub(crate) fn dwords(self) -> u8 {
        match self {
            Ty::None | Ty::Bool => 0,
            Ty::Dwords(count) => count,
        }
    }
}

pub(crate) type Values = SmallVec<[Value; 4]>;

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub(crate) op: Op,
    pub(crate) ty: Ty,
    pub(crate) args: Values,
    pub(crate) known: Known,
    pub(crate) origin: Option<rewave_ir::Value>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Edge {
    pub(crate) target: Block,
    pub(crate) args: Values,
}

impl From<Block> for Edge {
    fn from(target: Block) -> Edge {
        Edge { target, args: Values::new() }
    }
}

/// A function has one block that returns, so that a wave leaves with all its lanes.
#[derive(Clone, Debug)]
pub(crate) enum Terminator {
    Jump(Edge),
    /// The first edge is taken if the condition holds. The targets differ.
    Branch(Value, [Edge; 2]),
    Return(Values),
}

impl Default for Terminator {
    fn default() -> Self {
        Terminator::Return(Values::new())
    }
}

impl Terminator {
    pub(crate) fn edges(&self) -> &[Edge] {
        match self {
            Terminator::Jump(edge) => std::slice::from_ref(edge),
            Terminator::Branch(_, edges) => edges,
            Terminator::Return(_) => &[],
        }
    }

    pub(crate) fn edges_mut(&mut self) -> &mut [Edge] {
        match self {
            Terminator::Jump(edge) => std::slice::from_mut(edge),
            Terminator::Branch(_, edges) => edges,
            Terminator::Return(_) => &mut [],
        }
    }

    /// The values that it reads, apart from those that it passes along its edges.
    pub(crate) fn operands(&self) -> &[Value] {
        match self {
            Terminator::Jump(_) => &[],
            Terminator::Branch(condition, _) => std::slice::from_ref(condition),
            Terminator::Return(values) => values,
        }
    }

    pub(crate) fn for_each_use_mut(&mut self, mut visit: impl FnMut(&mut Value)) {
        match self {
            Terminator::Jump(_) => {}
            Terminator::Branch(condition, _) => visit(condition),
            Terminator::Return(values) => values.iter_mut().for_each(&mut visit),
        }
        self.edges_mut().iter_mut().flat_map(|edge| &mut edge.args).for_each(visit);
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct BlockData {
    pub(crate) params: Vec<Value>,
    pub(crate) body: Vec<Value>,
    pub(crate) terminator: Terminator,
}

impl BlockData {
    pub(crate) fn successors(&self) -> impl Iterator<Item = Block> {
        self.terminator.edges().iter().map(|edge| edge.target)
    }
}

/// An [`Op::Call`]'s registers. Its first argument is the address; the rest go in `arguments`.
#[derive(Clone, Debug)]
pub(crate) struct CallSite {
    pub(crate) callee: Option<SmolStr>,
    pub(crate) arguments: Vec<Reg>,
    pub(crate) results: Vec<Reg>,
    pub(crate) tail: Tail,
}

/// Whether a call is to be a jump, with the caller's frame gone, if nothing but a return follows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tail {
    Never,
    Allowed,
    Required,
}

/// Where an operand of inline assembly goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Constraint {
    Scalar,
    Vector,
    Fixed(Reg),
    /// A register that allocation does not manage, which is copied to or from around the text.
    Staged(Reg),
    Immediate(i64),
    /// An input that shares its register with this output.
    Tied(u8),
}

impl Constraint {
    pub(crate) fn is_scalar(self) -> bool {
        matches!(self, Constraint::Scalar)
            || matches!(self, Constraint::Fixed(reg) | Constraint::Staged(reg) if reg.is_scalar())
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Assembly {
    pub(crate) template: Box<str>,
    pub(crate) outputs: Vec<Constraint>,
    pub(crate) inputs: Vec<Constraint>,
    pub(crate) clobbers: Vec<Reg>,
    pub(crate) author: Author,
}

/// Who wrote a piece of assembly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Author {
    Program,
    /// Lowering, as a write of `m0` and then a load to LDS. The program waits for an asynchronous one
    /// by its marks.
    LoadToLds {
        is_async: bool,
    },
}

impl Assembly {
    /// The registers that its operands must be in, apart from `m0`.
    pub(crate) fn operand_registers(&self) -> impl Iterator<Item = Reg> {
        self.outputs.iter().chain(&self.inputs).filter_map(|constraint| match *constraint {
            Constraint::Fixed(reg) | Constraint::Staged(reg) if reg != Reg::M0 => Some(reg),
            _ => None,
        })
    }

    pub(crate) fn is_async(&self) -> bool {
        self.author == Author::LoadToLds { is_async: true }
    }

    pub(crate) fn names_agprs(&self) -> bool {
        self.operand_registers().chain(self.clobbers.iter().copied()).any(Reg::is_agpr)
    }
}

/// The stack that a function needs before any spill.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Stack {
    /// Arguments that arrive at the incoming stack pointer.
    pub(crate) incoming_bytes: u32,
    /// Where the objects end, from [`Op::FrameBase`]. Unless the frame is realigned, the incoming
    /// arguments are among them.
    pub(crate) bytes: u32,
    /// The alignment of the frame, if the stack's own is not enough.
    pub(crate) realign: Option<u32>,
    pub(crate) is_dynamic: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Function {
    pub(crate) nodes: Table<Value, Node>,
    pub(crate) blocks: Table<Block, BlockData>,
    pub(crate) calls: Vec<CallSite>,
    pub(crate) assembly: Vec<Assembly>,
    /// What [`Op::Address`] and [`Op::Linked`] refer to.
    pub(crate) fixups: Vec<FixupKind>,
    pub(crate) stack: Stack,
}

impl Node {
    /// Makes it stand for another value, which its readers take once dead code is removed.
    pub(crate) fn become_copy_of(&mut self, value: Value) {
        self.op = Op::Copy;
        self.args = Values::from_slice(&[value]);
    }
}

impl Function {
    pub(crate) const ENTRY: Block = Block(0);
    /// The block that returns, until the blocks are put in order.
    pub(crate) const EXIT: Block = Block(1);

    pub(crate) fn add_node(&mut self, op: Op, ty: Ty, args: &[Value]) -> Value {
        let known = match op {
            Op::Const(bits) => Known::constant(bits, ty),
            _ => Known::nothing(ty),
        };
        self.nodes.add(Node { op, ty, args: short_list(args), known, origin: None })
    }

    pub(crate) fn add_param(&mut self, block: Block, ty: Ty) -> Value {
        let param = self.add_node(Op::Param, ty, &[]);
        self.blocks[block].params.push(param);
        param
    }

    /// A value of which nothing is promised. A boolean must agree between lanes, so it is false.
    pub(crate) fn add_undef(&mut self, ty: Ty) -> Value {
        self.add_node(if ty == Ty::Bool { Op::Const(0) } else { Op::Undef }, ty, &[])
    }

    pub(crate) fn constant(&self, value: Value) -> Option<u64> {
        match self.nodes[value].op {
            Op::Const(bits) => Some(bits),
            _ => None,
        }
    }

    /// The operands of `value`, if it is this binary operation.
    pub(crate) fn as_binary(&self, value: Value, op: IntOp) -> Option<(Value, Value)> {
        let node = &self.nodes[value];
        matches!(node.op, Op::Int(it) if it == op).then(|| (node.args[0], node.args[1]))
    }

    /// The operands of `value`, if it is this operation with a constant on the right.
    pub(crate) fn as_immediate(&self, value: Value, op: IntOp) -> Option<(Value, u64)> {
        let (lhs, rhs) = self.as_binary(value, op)?;
        Some((lhs, self.constant(rhs)?))
    }

    /// The full-rate multiplication, and the one that also adds, if the factors have 24 bits.
    pub(crate) fn narrow_product(&self, factors: &[Value]) -> Option<[Opcode; 2]> {
        use Opcode::*;
        let known = [0, 1].map(|index| self.nodes[factors[index]].known);
        if known.iter().all(|it| it.fits_unsigned(24)) {
            return Some([v_mul_u32_u24, v_mad_u32_u24]);
        }
        known.iter().all(|it| it.fits_signed(24)).then_some([v_mul_i32_i24, v_mad_i32_i24])
    }

    /// The types of a node's several results, which are the nodes right after it.
    pub(crate) fn results(&self, value: Value) -> impl Iterator<Item = Value> {
        (value.0 + 1..self.nodes.len() as u32)
            .map(Value)
            .take_while(|&next| matches!(self.nodes[next].op, Op::Result(_)))
    }

    /// Every register that inline assembly names in a constraint.
    pub(crate) fn named_registers(&self) -> impl Iterator<Item = Reg> {
        self.assembly
            .iter()
            .flat_map(|it| it.operand_registers().chain(it.clobbers.iter().copied()))
    }

    /// The calls that have not been removed.
    pub(crate) fn live_calls(&self) -> impl Iterator<Item = &CallSite> {
        // Most functions have none, and are not searched.
        let blocks = if self.calls.is_empty() { &[] } else { self.blocks.as_slice() };
        blocks.iter().flat_map(|data| &data.body).filter_map(|&value| match self.nodes[value].op {
            Op::Call(site) => Some(&self.calls[site as usize]),
            _ => None,
        })
    }

    /// The block of each value. A constant counts as the entry's.
    pub(crate) fn homes(&self) -> Table<Value, Block> {
        let mut homes = Table::filled(Function::ENTRY, self.nodes.len());
        for (block, data) in self.blocks.entries() {
            data.params.iter().chain(&data.body).for_each(|&value| homes[value] = block);
        }
        homes
    }

    pub(crate) fn predecessors(&self) -> Table<Block, SmallVec<[Block; 4]>> {
        let mut predecessors = Table::filled(SmallVec::new(), self.blocks.len());
        for (block, data) in self.blocks.entries() {
            data.successors().for_each(|successor| predecessors[successor].push(block));
        }
        predecessors
    }
}
