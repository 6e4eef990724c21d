//! Instruction selection, in one pass from the low IR to machine IR.
//!
//! Every node is selected, and a node that a later one folds in is left for dead-code removal.

mod bitwise;
mod call;
mod constants;
mod control;
mod dot;
mod high_half;
mod integer;
mod lanes;
mod logic;
mod memory;
mod mixed;
mod operands;
mod parts;
mod stack;
mod tile;
mod tuple;
mod vector_unit;

use rewave_isa::{Accepts, Flags, Opcode, Reg, Target};
use rustc_hash::FxHashMap;

pub(crate) use self::call::check_required_tail_calls;
use self::{
    control::Arrivals,
    operands::{Copied, Operands},
};
use crate::{
    flow::{Class, Divergence, Order},
    index::Table,
    lir::{self, Op, Ty, Value},
    mir::{self, Bank, Inst, Kind, Operand, Source, Wave},
};

struct Selector<'a> {
    target: Target,
    wave: Wave,
    is_kernel: bool,
    mixes_precision: bool,
    source: &'a lir::Function,
    order: &'a Order,
    divergence: &'a Divergence,
    function: mir::Function,
    current: mir::Block,
    locations: Table<Value, Operand>,
    /// The block of each node that has been selected, unless its readers must not fold it in.
    homes: Table<Value, Option<lir::Block>>,
    here: lir::Block,
    origin: Option<rewave_ir::Value>,
    tuples: tuple::Tuples,
    control: Table<lir::Block, Arrivals>,
    /// Recent copies into another bank, and constants.
    copies: Vec<Copied>,
    /// The condition that SCC holds. Only scalar instructions may stand between its writer and its
    /// readers, since the code that spills a vector register can overwrite it.
    scc: Option<Value>,
    tail_calls: Vec<Value>,
    /// How many nodes with an effect have been selected.
    effects: u32,
    half_loads: FxHashMap<Value, high_half::HalfLoad>,
    /// How many nodes have been selected.
    clock: u32,
    /// Whether a block's body is being selected, which unlike the parts of its terminator is sure to run.
    is_in_body: bool,
    /// The least recently used first.
    scalar_constants: Vec<constants::ScalarConstant>,
    preheader: Option<constants::Preheader>,
}

pub(crate) fn select(
    target: Target,
    source: &lir::Function,
    order: &Order,
    divergence: &Divergence,
    is_kernel: bool,
    mixes_precision: bool,
) -> mir::Function {
    let tail_calls = call::find_tail_calls(source, divergence);
    let calls = source
        .blocks
        .iter()
        .flat_map(|data| &data.body)
        .filter(|&&value| matches!(source.nodes[value].op, Op::Call(_)));
    let makes_calls = calls.count() > tail_calls.len();
    let stack = source.stack;
    let has_frame_pointer =
        !is_kernel && (makes_calls || stack.is_dynamic || stack.realign.is_some());
    let mut selector = Selector {
        target,
        wave: Wave(target),
        is_kernel,
        mixes_precision,
        source,
        order,
        divergence,
        function: mir::Function { makes_calls, has_frame_pointer, ..Default::default() },
        current: mir::Function::ENTRY,
        locations: source.nodes.iter().map(|node| initial_location(Wave(target), node)).collect(),
        homes: Table::filled(None, source.nodes.len()),
        here: lir::Function::ENTRY,
        origin: None,
        tuples: tuple::Tuples::survey(source),
        control: Arrivals::for_blocks(source, divergence),
        copies: Vec::new(),
        scc: None,
        tail_calls,
        effects: 0,
        half_loads: FxHashMap::default(),
        clock: 0,
        is_in_body: false,
        scalar_constants: Vec::new(),
        preheader: None,
    };
    selector.function.temps.reserve(source.nodes.len());
    selector.function.blocks.reserve(3 * source.blocks.len());
    for (block, data) in source.blocks.entries() {
        selector.here = block;
        selector.begin_block(block);
        if block == lir::Function::ENTRY {
            selector.entry(&data.body);
        }
        selector.insts().reserve(data.body.len() + 4);
        selector.is_in_body = true;
        for &value in &data.body {
            selector.clock += 1;
            selector.homes[value] = Some(block);
            selector.origin = source.nodes[value].origin.or(selector.origin);
            selector.effects += u32::from(source.nodes[value].op.has_effect());
            if let Some(location) = selector.node(value) {
                selector.locations[value] = location;
            }
        }
        selector.is_in_body = false;
        selector.note_preheader();
        selector.end_block(block);
    }
    selector.function
}

fn initial_location(wave: Wave, node: &lir::Node) -> Operand {
    match node.op {
        Op::Const(1) if node.ty == Ty::Bool => wave.all_lanes(),
        Op::Const(_) if node.ty == Ty::Bool => wave.no_lanes(),
        Op::Const(bits) => Operand::constant(bits, node.ty.dwords()),
        _ => Operand::new(Source::Undef, Reg::new(0, node.ty.dwords())),
    }
}

impl Selector<'_> {
    /// Selects a node, and gives its location unless that has been set already.
    fn node(&mut self, value: Value) -> Option<Operand> {
        let node = &self.source.nodes[value];
        let args = &node.args[..];
        Some(match node.op {
            Op::Const(_)
            | Op::Undef
            | Op::Param
            | Op::Input(_)
            | Op::Result(_)
            | Op::AssumeUniform => return None,
            Op::Copy => self.locations[args[0]],
            Op::Pack => self.pack(value),
            Op::Extract(index) => self.extract(args[0], index),
            Op::Escape => self.escape(value),
            Op::Int(op) if node.ty == Ty::Bool => self.logic(op, args),
            Op::Int(op) => {
                let result = self.integer(value, op, args);
                self.split(value, result);
                result
            }
            Op::Compare(predicate) => self.compare(value, predicate, args),
            Op::FunnelRight => self.funnel_right(value, args),
            Op::Select => self.choose(value, args),
            Op::FNeg(format) | Op::FAbs(format) => self.change_sign(value, format),
            Op::Valu(opcode) if self.is_scalar(value) => self.scalar_float(opcode, args),
            Op::Valu(opcode) | Op::Clamped(opcode) | Op::PerLane(opcode) => {
                return self.vector_node(value, opcode);
            }
            Op::Packed(opcode, swizzle) => self.packed(value, opcode, swizzle),
            Op::Accumulate(opcode, fields) => self.accumulate(value, opcode, fields),
            Op::Buffer(opcode, access) => self.buffer(value, opcode, access),
            Op::ReadFirstLane
            | Op::PreferScalar
            | Op::ReadLane
            | Op::WriteLane
            | Op::Ballot
            | Op::InverseBallot
            | Op::MoveDpp(_)
            | Op::Permute(..) => self.across_lanes(value),
            Op::Load(access) => self.load(value, access),
            Op::Store(access) => self.store(args, access),
            Op::Atomic(opcode, access) => self.atomic(value, opcode, access),
            Op::Wait(counters) => self.define(Kind::Wait(counters), Operand::OFF, &[]),
            Op::Async(step) => self.define(Kind::Async(step), Operand::OFF, &[]),
            Op::Schedule(directive) => self.define(Kind::Schedule(directive), Operand::OFF, &[]),
            Op::CacheControl(opcode, cache) => {
                self.machine(opcode, &[], &[]).modifiers.cache = cache;
                return None;
            }
            Op::Salu(opcode) | Op::SendMessage(opcode) => self.scalar_effect(value, opcode),
            Op::Address(fixup) | Op::Linked(fixup) => {
                let result = self.result(value);
                let kind =
                    if node.ty == Ty::B64 { Kind::Address(fixup) } else { Kind::Linked(fixup) };
                self.define(kind, result, &[])
            }
            Op::Aperture(aperture) => self.salu(Opcode::s_mov_b64, &[Operand::physical(aperture)]),
            Op::FrameBase | Op::ArgumentBase | Op::StackTop => self.stack_address(node.op),
            Op::SetStackPointer => self.set_stack_pointer(self.locations[args[0]]),
            Op::Call(site) => return self.call(value, &self.source.calls[site as usize]),
            Op::Assembly(site) => return self.assembly(value, site),
        })
    }

    fn scalar_float(&mut self, vector: Opcode, args: &[Value]) -> Operand {
        let opcode = lir::scalar_twin(self.target, vector).expect("only such a node is scalar");
        let mut operands: Operands = args.iter().map(|&arg| self.locations[arg]).collect();
        let is_tied = opcode == Opcode::s_fmac_f32;
        if is_tied {
            operands[2] = self.in_temp(Bank::Scalar, operands[2]);
        }
        // LLVM takes an inline constant here for a `float`, and on the vector unit for a `half`.
        if opcode == Opcode::s_cvt_f32_f16 {
            operands[0] = self.in_sgprs(operands[0]);
        }
        let result = self.salu(opcode, &operands);
        self.last_inst().is_tied = is_tied;
        result
    }

    fn scalar_effect(&mut self, value: Value, opcode: Opcode) -> Operand {
        let node = &self.source.nodes[value];
        let mut operands = Vec::new();
        for (index, &arg) in node.args.iter().enumerate() {
            let accepts = opcode.info().sources().get(index).map(|about| about.accepts);
            operands.push(match accepts {
                Some(Accepts::SCALAR) => self.in_sgprs(self.locations[arg]),
                _ => self.uniform(self.locations[arg]),
            });
        }
        if matches!(node.op, Op::SendMessage(_))
            && let Some(&data) = operands.get(1)
        {
            // Nothing is inserted between these two, as the second has no temporaries.
            self.machine(Opcode::s_mov_b32, &[Operand::physical(Reg::M0)], &[data]);
            operands.pop();
        }
        let result = if node.ty == Ty::None { Operand::OFF } else { self.result(value) };
        self.define(Kind::Machine(opcode), result, &operands);
        self.last_inst().is_pinned = true;
        result
    }

    fn is_scalar(&self, value: Value) -> bool {
        self.divergence.class[value] == Class::Scalar
    }

    fn bank(&self, value: Value) -> Bank {
        if self.is_scalar(value) || self.source.nodes[value].ty == Ty::Bool {
            Bank::Scalar
        } else {
            Bank::Vector
        }
    }

    /// A new temporary that suits a value.
    fn result(&mut self, value: Value) -> Operand {
        self.function.new_temp(self.bank(value), self.dwords(value))
    }

    fn dwords(&self, value: Value) -> u8 {
        match self.source.nodes[value].ty {
            Ty::Bool => self.target.mask_dwords(),
            ty => ty.dwords(),
        }
    }

    fn new_mask(&mut self) -> Operand {
        self.function.new_temp(Bank::Scalar, self.target.mask_dwords())
    }

    /// An operation on masks, named by its 64-bit form.
    fn mask_op(&mut self, wide: Opcode, masks: &[Operand]) -> Operand {
        self.salu(self.wave.opcode(wide), masks)
    }

    /// The node of a value that only the node being selected reads, in this block.
    fn foldable(&self, value: Value) -> Option<&lir::Node> {
        (self.divergence.use_counts[value] == 1 && self.homes[value] == Some(self.here))
            .then(|| &self.source.nodes[value])
    }

    fn insts(&mut self) -> &mut Vec<Inst> {
        &mut self.function.blocks[self.current].insts
    }

    fn last_inst(&mut self) -> &mut Inst {
        self.insts().last_mut().expect("an instruction was just added")
    }

    fn push(&mut self, kind: Kind, definitions: &[Operand], uses: &[Operand]) -> &mut Inst {
        let keeps_scc =
            matches!(kind, Kind::Machine(it) if it.format().is_salu() && !it.is(Flags::WRITES_SCC));
        if !keeps_scc {
            self.scc = None;
        }
        let origin = self.origin;
        let inst = self.insts().push_mut(Inst::new(kind, origin));
        inst.set_operands(definitions, uses);
        inst
    }

    fn machine(&mut self, opcode: Opcode, definitions: &[Operand], uses: &[Operand]) -> &mut Inst {
        self.push(Kind::Machine(opcode), definitions, uses)
    }

    /// Adds an instruction with one result, or with none if that is `Operand::OFF`.
    fn define(&mut self, kind: Kind, result: Operand, uses: &[Operand]) -> Operand {
        let definitions = if result == Operand::OFF { &[] } else { std::slice::from_ref(&result) };
        self.push(kind, definitions, uses);
        result
    }
}
