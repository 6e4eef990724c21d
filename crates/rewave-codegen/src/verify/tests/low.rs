use rewave_graph::LoopForest;
use rewave_isa::{Opcode, Reg};

use super::{DWORD, Ordered, TARGET, assert_caught, ordered_sample, sample};
use crate::{
    flow::Class,
    lir::{Access, Block, BlockData, Edge, Function, IntOp, Node, Op, Terminator, Ty, Value},
    verify,
};

const LOOP: Block = Block(1);
const TEST: Block = Block(2);
const THEN: Block = Block(3);
const JOIN: Block = Block(4);

const ADD: Op = Op::Int(IntOp::Add);
const SQRT: Op = Op::Valu(Opcode::v_sqrt_f32);
const LOAD: Op = Op::Load(DWORD);
const STORE: Op = Op::Store(DWORD);
const LANE: Op = Op::Input(Reg::vgpr(0, 1));
const POINTER: Op = Op::Input(Reg::sgpr(0, 2));

fn find(function: &Function, op: Op) -> Value {
    function.nodes.ids().find(|&value| function.nodes[value].op == op).unwrap()
}

fn node(function: &mut Function, op: Op) -> &mut Node {
    let value = find(function, op);
    &mut function.nodes[value]
}

/// Makes the first operand of one node the result of another.
fn rewire(function: &mut Function, reader: Op, source: Op) {
    node(function, reader).args[0] = find(function, source);
}

fn edge(function: &mut Function, block: Block, side: usize) -> &mut Edge {
    &mut function.blocks[block].terminator.edges_mut()[side]
}

fn set_condition(function: &mut Function, value: Value) {
    let Terminator::Branch(condition, _) = &mut function.blocks[TEST].terminator else { panic!() };
    *condition = value;
}

fn verify(function: &Function) -> verify::Verdict {
    verify::lir(TARGET, function)
}

#[test]
fn graph() {
    assert_caught(
        sample,
        verify,
        &[
            ("b3 leads to no block", |f| edge(f, THEN, 0).target = Block(9)),
            ("b3 leads back to the entry", |f| edge(f, THEN, 0).target = Function::ENTRY),
            ("both edges of b2 have one target", |f| edge(f, TEST, 0).target = JOIN),
            ("2 blocks return", |f| f.blocks[THEN].terminator = Terminator::default()),
            ("the entry has parameters", |f| _ = f.add_param(Function::ENTRY, Ty::B32)),
            ("b3 has no path to the return", |f| *edge(f, THEN, 0) = THEN.into()),
            ("b5 cannot be reached", |f| {
                f.blocks.push(BlockData {
                    terminator: Terminator::Jump(THEN.into()),
                    ..Default::default()
                });
            }),
            ("0 arguments for the 1 parameters of b4", |f| edge(f, THEN, 0).args.clear()),
            ("is b64, and the parameter", |f| edge(f, THEN, 0).args[0] = find(f, POINTER)),
            ("is b32, not bool", |f| set_condition(f, find(f, LANE))),
        ],
    );
}

#[test]
fn definitions() {
    assert_caught(
        sample,
        verify,
        &[
            ("does not dominate this use", |f| node(f, STORE).args[1] = find(f, SQRT)),
            ("does not dominate this use", |f| f.blocks[THEN].body.reverse()),
            ("does not dominate this use", |f| edge(f, TEST, 1).args[0] = find(f, SQRT)),
            ("is in no block", |f| _ = f.blocks[THEN].body.remove(0)),
            ("there is no %999", |f| node(f, SQRT).args[0] = Value(999)),
            ("is defined twice", |f| {
                let load = find(f, LOAD);
                f.blocks[JOIN].body.push(load);
            }),
            ("stands among the parameters", |f| node(f, Op::Param).op = Op::StackTop),
            ("belongs in no block's body", |f| node(f, SQRT).op = Op::Param),
            ("an input belongs in the entry block", |f| node(f, SQRT).op = LANE),
            ("the constant 0x100000000 is no b32", |f| {
                node(f, Op::Const(5)).op = Op::Const(1 << 32)
            }),
            ("is an undefined boolean", |f| {
                let undefined = f.add_node(Op::Undef, Ty::Bool, &[]);
                set_condition(f, undefined);
            }),
            ("changes the type", |f| {
                node(f, SQRT).args[0] = f.add_node(Op::Copy, Ty::B32, &[find(f, POINTER)])
            }),
            ("is a copy of itself", |f| {
                node(f, SQRT).args[0] =
                    f.add_node(Op::Copy, Ty::B32, &[Value(f.nodes.len() as u32)]);
            }),
        ],
    );
}

#[test]
fn types() {
    assert_caught(
        sample,
        verify,
        &[
            ("cannot take [Dwords(2), Dwords(1)] and give Dwords(1)", |f| rewire(f, ADD, POINTER)),
            ("cannot take [Dwords(1)] and give Dwords(1)", |f| _ = node(f, ADD).args.pop()),
            ("(Select) in b0: it cannot take", |f| rewire(f, Op::Select, LANE)),
            ("(Extract(2)) in b0: it cannot take", |f| node(f, Op::Extract(1)).op = Op::Extract(2)),
            ("(Valu(v_sqrt_f32)) in b3: it cannot take", |f| rewire(f, SQRT, POINTER)),
            ("(Valu(v_add_f32)) in b3: it cannot take", |f| {
                node(f, SQRT).op = Op::Valu(Opcode::v_add_f32)
            }),
            ("gfx942 has no v_permlane64_b32", |f| {
                node(f, SQRT).op = Op::Valu(Opcode::v_permlane64_b32)
            }),
            ("does not follow the node whose result it is", |f| node(f, SQRT).op = Op::Result(1)),
            ("there is no such call site", |f| node(f, STORE).op = Op::Call(0)),
            ("there is no such assembly", |f| node(f, STORE).op = Op::Assembly(0)),
            ("in b3: it cannot take [Dwords(1)]", |f| rewire(f, LOAD, LANE)),
            ("in b4: it cannot take", |f| {
                node(f, STORE).op = Op::Store(Access { bytes: 8, ..DWORD })
            }),
            ("no access has 3 bytes", |f| {
                node(f, LOAD).op = Op::Load(Access { bytes: 3, ..DWORD })
            }),
            ("the offset is out of range", |f| {
                node(f, LOAD).op = Op::Load(Access { offset: 4096, ..DWORD })
            }),
        ],
    );
}

fn verify_ordered(it: &Ordered) -> verify::Verdict {
    verify::ordered_lir(TARGET, &it.function, &it.order, &it.divergence)
}

#[test]
fn order() {
    assert_caught(
        ordered_sample,
        verify_ordered,
        &[
            ("b1 leads back to b1, and is not its latch", |it| {
                it.order.forest.innermost[LOOP] = None
            }),
            ("b3 lies outside its loop at b1", |it| {
                it.order.forest.innermost[THEN] = it.order.forest.innermost[LOOP];
            }),
            ("the loop at b1 is not contiguous", |it| {
                // The loop now ends at b3, and b2 is not counted in.
                let back = edge(&mut it.function, LOOP, 0).clone();
                it.function.blocks[LOOP].terminator = Terminator::Jump(TEST.into());
                *edge(&mut it.function, THEN, 0) = back;
                it.order.forest.loops.first_mut().unwrap().latch = THEN;
                it.order.forest.innermost[THEN] = it.order.forest.innermost[LOOP];
            }),
            ("the loop at b2 is not entered from just the block before", |it| {
                let always = it.function.add_node(Op::Const(1), Ty::Bool, &[]);
                let branch = |targets: [u32; 2]| {
                    Terminator::Branch(always, targets.map(|it| Block(it).into()))
                };
                let ends = [
                    branch([1, 2]),
                    Terminator::Jump(Block(2).into()),
                    branch([2, 3]),
                    Terminator::default(),
                ];
                let block = |terminator| BlockData { terminator, ..Default::default() };
                it.function.blocks = ends.into_iter().map(block).collect();
                it.order.forest = LoopForest::new(4, &it.function.predecessors());
            }),
            ("is read after its loop with no escape", |it| rewire(&mut it.function, SQRT, ADD)),
            ("is still read", |it| node(&mut it.function, Op::Escape).op = Op::Copy),
        ],
    );
}

#[test]
fn uniformity() {
    fn set_class(it: &mut Ordered, op: Op, class: Class) {
        it.divergence.class[find(&it.function, op)] = class;
    }
    assert_caught(
        ordered_sample,
        verify_ordered,
        &[
            ("it is Uniform, and must be at least Divergent", |it| {
                set_class(it, LANE, Class::Uniform)
            }),
            ("it is Scalar, and must be at least Uniform", |it| set_class(it, LOAD, Class::Scalar)),
            ("it is Scalar, and must be at least Uniform", |it| set_class(it, SQRT, Class::Scalar)),
            ("(Int(Add)) in b1: it is Scalar", |it| set_class(it, Op::Select, Class::Divergent)),
            ("is Scalar, not Divergent", |it| set_class(it, ADD, Class::Divergent)),
            ("is Uniform, not Divergent", |it| {
                it.divergence.class[it.function.blocks[JOIN].params[0]] = Class::Uniform;
            }),
            ("lanes part here, but none wait at b4", |it| {
                it.divergence.visits[JOIN].has_waiting_lanes = false
            }),
        ],
    );
}
