//! Builds the low IR, numbering values as it goes.

use rewave_isa::{Opcode, Target};
use rustc_hash::FxHashMap;

use super::{
    Block, BlockData, Edge, Function, Known, Op, Terminator, Ty, Value, Values,
    available::Available, known,
};
use crate::index::short_list;

pub(crate) struct Builder {
    pub(crate) target: Target,
    /// Whether the function sets its mode, so that a conversion must not be made again elsewhere.
    pub(crate) changes_mode: bool,
    pub(crate) function: Function,
    /// The instruction that new nodes come from.
    pub(crate) origin: Option<rewave_ir::Value>,
    current: Block,
    available: Available,
    constants: FxHashMap<(u64, Ty), Value>,
    undef: Value,
}

impl Builder {
    pub(crate) fn new(target: Target, expected_nodes: usize) -> Builder {
        let mut function = Function::default();
        function.nodes.reserve(expected_nodes + expected_nodes / 2 + 16);
        let current = function.blocks.add(BlockData::default());
        function.blocks.add(BlockData::default());
        let undef = function.add_undef(Ty::B32);
        let available = Available::new(expected_nodes);
        let constants =
            FxHashMap::with_capacity_and_hasher((expected_nodes / 16).min(200), Default::default());
        Builder {
            target,
            changes_mode: false,
            function,
            origin: None,
            current,
            available,
            constants,
            undef,
        }
    }

    pub(crate) fn op(&self, value: Value) -> Op {
        self.function.nodes[value].op
    }

    pub(crate) fn arg(&self, value: Value, index: usize) -> Value {
        self.function.nodes[value].args[index]
    }

    pub(crate) fn ty(&self, value: Value) -> Ty {
        self.function.nodes[value].ty
    }

    pub(crate) fn known(&self, value: Value) -> Known {
        self.function.nodes[value].known
    }

    /// Records that a value that was just made is never above `max`.
    pub(crate) fn bound(&mut self, value: Value, max: u64) -> Value {
        let node = &mut self.function.nodes[value];
        let ones = node.known.ones & Known::at_most(max, node.ty).ones;
        node.known = Known::new(ones, node.known.sign_bits.into(), node.ty);
        value
    }

    pub(crate) fn as_constant(&self, value: Value) -> Option<u64> {
        self.function.constant(value)
    }

    pub(crate) fn constant(&mut self, bits: u64, ty: Ty) -> Value {
        let bits = match ty {
            Ty::Bool => bits & 1,
            Ty::B32 => bits & u64::from(u32::MAX),
            _ => bits,
        };
        *self
            .constants
            .entry((bits, ty))
            .or_insert_with(|| self.function.add_node(Op::Const(bits), ty, &[]))
    }

    pub(crate) fn dword(&mut self, bits: u32) -> Value {
        self.constant(bits.into(), Ty::B32)
    }

    pub(crate) fn boolean(&mut self, value: bool) -> Value {
        self.constant(value.into(), Ty::Bool)
    }

    pub(crate) fn undef(&mut self, ty: Ty) -> Value {
        match ty {
            Ty::B32 => self.undef,
            Ty::Bool => self.boolean(false),
            _ => self.function.add_undef(ty),
        }
    }

    /// Adds a node to the current block, unless an equal pure one is at hand.
    pub(crate) fn emit(&mut self, op: Op, ty: Ty, args: &[Value]) -> Value {
        let found =
            op.is_pure().then(|| self.available.find(&self.function, self.current, op, args));
        if let Some(Ok(value)) = found {
            return value;
        }
        let value = self.append(op, ty, args);
        if let Some(Err(set)) = found {
            self.available.insert(set, value, self.current);
        }
        if !matches!(op, Op::Pack) {
            self.append_extracts(value);
        }
        value
    }

    /// Adds a node with no result.
    pub(crate) fn effect(&mut self, op: Op, args: &[Value]) {
        self.append(op, Ty::None, args);
    }

    /// Adds a node with several results.
    pub(crate) fn emit_results(&mut self, op: Op, types: &[Ty], args: &[Value]) -> Values {
        let node = self.append(op, Ty::None, args);
        if matches!(op, Op::Call(_)) {
            self.available.last_call = node;
        }
        let results: Values = (0..)
            .zip(types)
            .map(|(index, &ty)| self.append(Op::Result(index), ty, &[node]))
            .collect();
        // `extract` expects a value's dwords right after it.
        results.into_iter().map(|result| self.with_extracts(result)).collect()
    }

    fn with_extracts(&mut self, value: Value) -> Value {
        let Ty::Dwords(count @ 2..) = self.ty(value) else { return value };
        let dwords: Values =
            (0..count).map(|index| self.append(Op::Extract(index), Ty::B32, &[value])).collect();
        self.append(Op::Pack, self.ty(value), &dwords)
    }

    fn append(&mut self, op: Op, ty: Ty, args: &[Value]) -> Value {
        let known = known::infer(&self.function, op, ty, args);
        let node = super::Node { op, ty, args: short_list(args), known, origin: self.origin };
        let value = self.function.nodes.add(node);
        self.function.blocks[self.current].body.push(value);
        value
    }

    /// A value's dwords are the nodes right after it, so finding one needs no table.
    fn append_extracts(&mut self, value: Value) {
        if let Ty::Dwords(count @ 2..) = self.ty(value) {
            for index in 0..count {
                self.append(Op::Extract(index), Ty::B32, &[value]);
            }
        }
    }

    pub(crate) fn extract(&mut self, value: Value, index: u8) -> Value {
        let dword = match self.op(value) {
            _ if self.ty(value) == Ty::B32 => return value,
            Op::Const(bits) => return self.dword((bits >> (32 * index)) as u32),
            Op::Undef => return self.undef,
            Op::Pack => return self.arg(value, index.into()),
            _ => Value(value.0 + 1 + u32::from(index)),
        };
        debug_assert_eq!(self.op(dword), Op::Extract(index));
        dword
    }

    pub(crate) fn dwords(&mut self, value: Value) -> Values {
        match self.ty(value) {
            Ty::Dwords(count @ 2..) => (0..count).map(|index| self.extract(value, index)).collect(),
            _ => short_list(&[value]),
        }
    }

    pub(crate) fn halves(&mut self, value: Value) -> [Value; 2] {
        [self.extract(value, 0), self.extract(value, 1)]
    }

    pub(crate) fn pack(&mut self, dwords: &[Value]) -> Value {
        let ty = Ty::Dwords(dwords.len() as u8);
        match *dwords {
            [only] => return only,
            [low, high] => match (self.op(low), self.op(high)) {
                (Op::Const(low), Op::Const(high)) => return self.constant(low | high << 32, ty),
                (Op::Undef, Op::Undef) => return self.undef(ty),
                _ => {}
            },
            _ => {}
        }
        if matches!(self.op(dwords[0]), Op::Extract(0)) {
            let whole = self.arg(dwords[0], 0);
            let in_order = (1..).zip(dwords).all(|(offset, dword)| dword.0 == whole.0 + offset);
            if self.ty(whole) == ty && in_order {
                return whole;
            }
        }
        self.emit(Op::Pack, ty, dwords)
    }

    /// Joins two dwords once, here, and gives halves that stand for the pair from now on.
    pub(crate) fn pair(&mut self, low: Value, high: Value) -> [Value; 2] {
        let pair = self.append(Op::Pack, Ty::B64, &[low, high]);
        [0, 1].map(|index| self.append(Op::Extract(index), Ty::B32, &[pair]))
    }

    pub(crate) fn valu(&mut self, opcode: Opcode, ty: Ty, args: &[Value]) -> Value {
        self.emit(Op::Valu(opcode), ty, args)
    }

    pub(crate) fn current(&self) -> Block {
        self.current
    }

    pub(crate) fn new_block(&mut self) -> Block {
        self.function.blocks.add(BlockData::default())
    }

    pub(crate) fn param(&mut self, block: Block, ty: Ty) -> Value {
        let param = self.function.add_param(block, ty);
        let current = std::mem::replace(&mut self.current, block);
        self.append_extracts(param);
        self.current = current;
        param
    }

    pub(crate) fn switch_to(&mut self, block: Block) {
        self.current = block;
    }

    /// Says whether a block dominates those that are built from now on.
    pub(crate) fn set_dominates(&mut self, block: Block, dominates: bool) {
        self.available.set_dominates(block, dominates);
    }

    pub(crate) fn terminate(&mut self, terminator: Terminator) {
        self.function.blocks[self.current].terminator = terminator;
    }

    pub(crate) fn jump(&mut self, target: Block, args: &[Value]) {
        self.terminate(Terminator::Jump(Edge { target, args: short_list(args) }));
    }

    pub(crate) fn branch(&mut self, condition: Value, yes: impl Into<Edge>, no: impl Into<Edge>) {
        let yes = yes.into();
        let no = no.into();
        debug_assert!(yes.target != no.target || yes == no);
        self.terminate(match self.op(condition) {
            Op::Const(0) => Terminator::Jump(no),
            Op::Const(_) => Terminator::Jump(yes),
            _ if yes == no => Terminator::Jump(yes),
            Op::Int(super::IntOp::Not) => Terminator::Branch(self.arg(condition, 0), [no, yes]),
            _ => Terminator::Branch(condition, [yes, no]),
        });
    }

    /// Runs `body` at least once, and again while the condition that it gives holds. It takes the
    /// state, and gives the next one; the last is the result.
    pub(crate) fn repeat(
        &mut self,
        initial: &[Value],
        body: impl FnOnce(&mut Self, &[Value]) -> (Value, Values),
    ) -> Values {
        let header = self.new_block();
        let after = self.new_block();
        let state: Values =
            initial.iter().map(|&value| self.param(header, self.ty(value))).collect();
        self.jump(header, initial);
        self.switch_to(header);
        let (again, next) = body(self, &state);
        self.branch(again, Edge { target: header, args: next.clone() }, after);
        self.switch_to(after);
        next
    }

    /// Gives the values of `body` where the condition holds, and `otherwise` elsewhere.
    pub(crate) fn when(
        &mut self,
        condition: Value,
        otherwise: &[Value],
        body: impl FnOnce(&mut Self) -> Values,
    ) -> Values {
        let then = self.new_block();
        let join = self.new_block();
        let results = otherwise.iter().map(|&value| self.param(join, self.ty(value))).collect();
        self.branch(condition, then, Edge { target: join, args: short_list(otherwise) });
        self.switch_to(then);
        let values = body(self);
        self.jump(join, &values);
        self.switch_to(join);
        results
    }
}
