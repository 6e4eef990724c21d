//! The back end's figures for every matrix operation are just those that the simulator insists on.

use rewave_isa::hazard::{hazards_left_by, touches};
use rewave_isa::{Flags, Inst, Opcode, Operand, Reg, Target, parse};

use crate::exec::behaviour;
use crate::timing::{Concerns, Profile, Timing};
use crate::usage::Allocation;

const RESULT: u16 = 0;
const ACCUMULATOR: u16 = 64;
const OTHER: u16 = 128;
const FACTORS: u16 = 192;

/// A sparse product accumulates in its result, and so has no place for `accumulator`.
fn product(target: Target, opcode: Opcode, result: u16, factor: u16, accumulator: u16) -> Inst {
    let third = if opcode.is(Flags::TIED) { FACTORS } else { accumulator };
    let places = [result, factor, FACTORS, third, FACTORS, FACTORS];
    let operands = opcode.info().operands.iter().zip(places);
    let file = if target.has_separate_agprs() { Reg::agpr } else { Reg::vgpr };
    Inst::new(opcode, operands.map(|(operand, index)| file(index, operand.dwords)))
}

fn padding(target: Target, first: &Inst, second: &Inst) -> u8 {
    let mut most = 0;
    hazards_left_by(first, |hazard| {
        for (reg, uses) in touches(second).into_iter().filter(|(reg, _)| reg.overlaps(hazard.reg)) {
            most = most.max(hazard.wait_states(target, second, reg, uses));
        }
    });
    most
}

fn is_caught(target: Target, first: &Inst, states: u8, second: &Inst) -> bool {
    let mut timing = Timing::new(target);
    let mut concerns = Concerns::default();
    let nop = Inst::new(Opcode::s_nop, [Operand::Const(0)]);
    for inst in [first].into_iter().chain(vec![&nop; states.into()]).chain([second]) {
        let usage = behaviour(target, inst).unwrap().usage;
        let profile = Profile::new(target, inst, &usage);
        timing.issue(inst.opcode, &usage, &profile, Allocation::default(), &mut concerns);
    }
    !concerns.in_order().is_empty()
}

#[test]
fn one_wait_state_too_few_is_caught() {
    for target in Target::all().filter(|target| target.limits().matrix_core.is_some()) {
        let plain: &[_] = if target.has_separate_agprs() {
            &[
                "v_accvgpr_read_b32 v0, a0",
                "v_accvgpr_write_b32 a0, 0",
                "v_accvgpr_write_b32 a64, 0",
            ]
        } else {
            &["v_mov_b32 v128, v0", "ds_write_b32 v128, v0", "v_mov_b32 v0, 0", "v_mov_b32 v64, 0"]
        };
        let plain: Vec<_> = plain.iter().map(|text| parse(target, text).unwrap().inst).collect();
        let is_product = |&&it: &&Opcode| it.is(Flags::MFMA) && target.forms(it).is_some();
        for &opcode in Opcode::ALL.iter().filter(is_product) {
            let first = product(target, opcode, RESULT, FACTORS, ACCUMULATOR);
            let products = [
                product(target, opcode, OTHER, RESULT, ACCUMULATOR),
                product(target, opcode, RESULT, FACTORS, RESULT),
                product(target, opcode, OTHER, FACTORS, RESULT + 2),
            ];
            let dwords = |it: Opcode| it.info().operands[0].dwords;
            let alike =
                Opcode::ALL.iter().filter(is_product).filter(|&&it| dwords(it) == dwords(opcode));
            let chains: Vec<_> =
                alike.map(|&it| product(target, it, RESULT, FACTORS, RESULT)).collect();
            assert!(padding(target, &first, &plain[0]) > 0);
            for second in plain.iter().chain(&products).chain(&chains) {
                let states = padding(target, &first, second);
                let caught = |states| is_caught(target, &first, states, second);
                assert!(
                    !caught(states) && (states == 0 || caught(states - 1)),
                    "{target}: `{}` after `{}` is padded by {states}",
                    second.display(target),
                    first.display(target)
                );
            }
        }
    }
}
