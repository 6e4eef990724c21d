use rewave_isa::{
    Opcode::{self, *},
    Reg,
};

use super::{TARGET, assert_caught, ordered_sample};
use crate::{
    mir::{self, Bank, Block, BlockData, Edge, Function, Inst, Kind, Operand, Source, Temp},
    select::select,
    verify,
};

const SQRT: Kind = Kind::Machine(v_sqrt_f32);
const LOAD: Kind = Kind::Machine(global_load_dword);
const STORE: Kind = Kind::Machine(global_store_dword);
const COMPARE: Kind = Kind::Machine(s_cmp_eq_u32);

fn sample() -> Function {
    let low = ordered_sample();
    let mut function = select(TARGET, &low.function, &low.order, &low.divergence, true, true);
    mir::remove_dead_code(&mut function);
    function
}

fn verify(function: &Function) -> verify::Verdict {
    verify::mir(TARGET, function)
}

/// The first block with such an instruction, and where that stands in it.
fn find(function: &mut Function, kind: Kind) -> (&mut BlockData, usize) {
    let position = |data: &BlockData| data.insts.iter().position(|inst| inst.kind == kind);
    function.blocks.iter_mut().find_map(|data| position(data).map(|at| (data, at))).unwrap()
}

fn block(function: &mut Function, kind: Kind) -> &mut BlockData {
    find(function, kind).0
}

fn inst(function: &mut Function, kind: Kind) -> &mut Inst {
    let (data, at) = find(function, kind);
    &mut data.insts[at]
}

/// The result of the first such instruction.
fn result(function: &mut Function, kind: Kind) -> Operand {
    inst(function, kind).operands[0]
}

/// The lane, the pointer or the limit.
fn input(function: &mut Function, index: usize) -> Operand {
    let operand = inst(function, Kind::Entry).operands[index];
    operand.slice(0, operand.dwords())
}

fn set_operand(function: &mut Function, kind: Kind, index: usize, operand: Operand) {
    let inst = inst(function, kind);
    let mut operands = inst.operands.clone();
    operands[index] = operand;
    let (definitions, uses) = operands.split_at(inst.definition_count.into());
    inst.set_operands(definitions, uses);
}

fn insert_after(
    function: &mut Function,
    earlier: Kind,
    kind: Kind,
    results: &[Operand],
    uses: &[Operand],
) {
    let mut inst = Inst::new(kind, None);
    inst.set_operands(results, uses);
    let (data, at) = find(function, earlier);
    data.insts.insert(at + 1, inst);
}

/// Adds an instruction that makes a new temporary of the pointer.
fn from_pointer(function: &mut Function, kind: Kind, bank: Bank, dwords: u8) {
    let pointer = input(function, 1);
    let result = function.new_temp(bank, dwords);
    insert_after(function, Kind::Entry, kind, &[result], &[pointer]);
}

fn set_opcode(function: &mut Function, opcode: Opcode) {
    inst(function, SQRT).kind = Kind::Machine(opcode);
}

#[test]
fn graphs() {
    const BRANCH: Kind = Kind::Branch(s_cbranch_execz);
    assert_caught(
        sample,
        verify,
        &[
            ("leads to no block", |f| block(f, SQRT).logical.edges[0].target = Block(99)),
            ("the wave cannot reach", |f| f.blocks.push(BlockData::default())),
            ("the wave has 2 edges, and needs 1", |f| _ = block(f, BRANCH).insts.pop()),
            ("the wave has 0 edges, and needs 1", |f| _ = block(f, Kind::Return).insts.pop()),
            ("could need moves", |f| {
                let edges = &mut block(f, BRANCH).linear.edges;
                edges[0].target = edges[1].target;
            }),
            ("the lanes have 1 edges and 1 forks", |f| {
                _ = block(f, Kind::Fork).logical.edges.remove(0)
            }),
            ("take the same lanes", |f| block(f, Kind::Fork).logical.edges[0].when ^= true),
            ("lanes need moves, with no fork for them", |f| {
                let data = block(f, Kind::Branch(s_cbranch_execnz));
                data.insts.retain(|inst| inst.kind != Kind::Fork);
            }),
            ("its source is not in the Logical graph", |f| {
                let wave_only = block(f, BRANCH).linear.edges[0].target;
                f.blocks[wave_only].logical.edges.push(Edge::new(wave_only, Vec::new()));
            }),
            ("0 arguments for 1 parameters", |f| block(f, SQRT).logical.edges[0].args.clear()),
            ("does not suit", |f| block(f, SQRT).logical.edges[0].args[0] = input(f, 2)),
            ("does not suit", |f| {
                block(f, SQRT).logical.edges[0].args[0] = Operand::constant(0, 2)
            }),
            ("does not live on the Linear graph", |f| {
                let param = f.new_temp(Bank::Vector, 1);
                f.blocks[Function::ENTRY].linear.params.push(param);
            }),
            ("it is no temporary", |f| f.blocks[Function::ENTRY].linear.params.push(Operand::OFF)),
        ],
    );
}

#[test]
fn definitions() {
    assert_caught(
        sample,
        verify,
        &[
            ("does not dominate this use in the Logical graph", |f| {
                let root = result(f, SQRT);
                set_operand(f, STORE, 1, root);
            }),
            ("is not defined yet", |f| {
                let root = result(f, SQRT);
                set_operand(f, SQRT, 1, root);
            }),
            ("is defined twice", |f| {
                let loaded = result(f, LOAD);
                set_operand(f, SQRT, 0, loaded);
            }),
            ("is defined outside the Logical graph", |f| {
                let wave_only = block(f, Kind::Branch(s_cbranch_execz)).linear.edges[0].target;
                let param = f.new_temp(Bank::Vector, 1);
                f.blocks[wave_only].logical.params.push(param);
            }),
            ("it defines part of", |f| {
                let half = f.new_temp(Bank::Vector, 2).slice(0, 1);
                set_operand(f, SQRT, 0, half);
            }),
            ("it defines Const(1)", |f| set_operand(f, SQRT, 0, Operand::dword(1))),
            ("there is no %999", |f| {
                set_operand(f, SQRT, 1, Operand::new(Source::Temp(Temp(999), 0), Reg::vgpr(0, 1)));
            }),
            ("is named in the wrong bank", |f| {
                let source = result(f, LOAD).source();
                set_operand(f, SQRT, 1, Operand::new(source, Reg::sgpr(0, 1)));
            }),
            ("it names dwords that", |f| {
                let beyond = result(f, LOAD).slice(1, 1);
                set_operand(f, SQRT, 1, beyond);
            }),
            ("its summary of banks is stale", |f| inst(f, SQRT).operands[1] = input(f, 2)),
        ],
    );
}

#[test]
fn operands() {
    assert_caught(
        sample,
        verify,
        &[
            ("it has 2 operands, and needs 3", |f| set_opcode(f, v_add_f32)),
            ("it has 1 results, and needs 2", |f| set_opcode(f, v_add_co_u32)),
            ("operand 0 has 1 dwords, and needs 2", |f| set_opcode(f, v_sqrt_f64)),
            ("operand 0 cannot be Vector", |f| set_opcode(f, s_mov_b32)),
            ("gfx942 has no such instruction", |f| set_opcode(f, v_permlane64_b32)),
            ("operand 1 cannot be Scalar", |f| {
                let limit = input(f, 2);
                set_operand(f, STORE, 1, limit);
            }),
            ("is a misaligned part of a tuple", |f| {
                let four = f.new_temp(Bank::Scalar, 4);
                let pointer = input(f, 1);
                insert_after(f, Kind::Entry, Kind::Collect, &[four], &[pointer, pointer]);
                set_operand(f, LOAD, 2, four.slice(1, 2));
            }),
            ("it makes 3 dwords of 2", |f| from_pointer(f, Kind::Collect, Bank::Vector, 3)),
            ("no move goes from a VGPR to an SGPR", |f| {
                let lane = input(f, 0);
                let scalar = f.new_temp(Bank::Scalar, 1);
                insert_after(f, Kind::Entry, Kind::Collect, &[scalar], &[lane]);
            }),
            ("its result is taken for the constant 0x7", |f| {
                from_pointer(f, Kind::Collect, Bank::Scalar, 2);
                f.temps.last_mut().unwrap().constant = Some(7);
            }),
            ("its result is taken for a constant", |f| {
                let root = result(f, SQRT).temp().unwrap();
                f.temps[root].constant = Some(7);
            }),
            ("(Address(0)): it cannot define", |f| {
                from_pointer(f, Kind::Address(0), Bank::Scalar, 2)
            }),
            ("(Fork): it cannot define", |f| from_pointer(f, Kind::Fork, Bank::Vector, 2)),
            ("(Entry): it cannot define", |f| inst(f, Kind::Entry).operands[0] = input(f, 0)),
            ("is_tail: false }): it cannot define", |f| {
                from_pointer(f, Kind::Call { address: None, is_tail: false }, Bank::Vector, 1);
            }),
        ],
    );
}

#[test]
fn positions_and_unallocated_registers() {
    assert_caught(
        sample,
        verify,
        &[
            ("it is not the first", |f| insert_after(f, SQRT, Kind::Entry, &[], &[])),
            ("it is not the last", |f| insert_after(f, LOAD, Kind::Return, &[], &[])),
            ("SCC may not hold what it reads", |f| {
                block(f, COMPARE).insts.retain(|it| it.kind != COMPARE)
            }),
            ("SCC may not hold what it reads", |f| {
                let vector = f.new_temp(Bank::Vector, 1);
                insert_after(f, COMPARE, Kind::Machine(v_mov_b32), &[vector], &[Operand::dword(0)]);
            }),
            ("`m0` may be overwritten before it is read", |f| {
                let m0 = Operand::physical(Reg::M0);
                insert_after(f, LOAD, Kind::Machine(s_mov_b32), &[m0], &[Operand::dword(0)]);
            }),
        ],
    );
}
