//! Products by whole lines are those of the definition, element by element.

use fastrand::Rng;
use half::{bf16, f16};
use rewave_isa::{Flags, Opcode, Target};

use super::*;
use crate::exec::bits::{ones, signed};
use crate::exec::vector::tests::awkward_word;
use crate::float::{Mode, fp8};
use crate::memory::Scratch;
use crate::usage::Allocation;
use product::Position;

fn bits_at(wave: &Wave, operand: Operand, width: u32, (lane, item): Position) -> u64 {
    let first_bit = item * width as usize;
    let Some(reg) = operand.reg() else { return wave.uniform(operand) & ones(width) };
    let rows = wave.rows(reg)[first_bit / 32..].iter().take(2).rev();
    rows.fold(0, |bits, row| bits << 32 | u64::from(row[lane])) >> (first_bit % 32) & ones(width)
}

fn value_at(wave: &Wave, operand: Operand, element: Element, position: Position) -> f64 {
    let bits = bits_at(wave, operand, element.bits(), position);
    match element {
        Element::F64 => f64::with_bits(bits),
        Element::F32 => f32::with_bits(bits).widen(),
        Element::Xf32 => f32::with_bits(bits & !0x1fff).widen(),
        Element::F16 => f16::with_bits(bits).widen(),
        Element::Bf16 => bf16::with_bits(bits).widen(),
        Element::Byte(format) => format.decode(bits as u8).widen(),
        Element::Integer { bits: width, is_signed: true } => signed(bits, width) as f64,
        Element::Integer { .. } => bits as f64,
    }
}

/// `A[line][k]` or `B[k][line]`.
fn factor(product: Product, wave: &Wave, inst: &Inst, source: usize, at: [usize; 3]) -> f64 {
    let [block, line, k] = at;
    let m = &inst.modifiers;
    let read = |at| value_at(wave, inst.operands[1 + source], product.factors[source], at);
    if product.is_sparse && source == 0 {
        let per_lane = product.depth * product.size / product.lanes;
        let lane = line + product.size * (k / per_lane);
        let set = if m.cbsz == 0 { usize::from(m.abid) } else { 0 };
        let indices = wave.value(inst.operands[3], lane) >> (set * per_lane % 32);
        let first = k % per_lane / 4 * 2;
        let held = (first..first + 2).filter(|item| (indices >> (2 * item) & 3) as usize == k % 4);
        return held.map(|item| read((lane, item))).fold(-0.0, float::sum);
    }
    let value = read(product.factor_place(m, source, block, line, k));
    let value = if product.negates_factor(m, source, k) { -value } else { value };
    let Some(&scales) = inst.operands.get(4 + source) else { return value };
    let byte = m.op_sel >> source & 1 | (m.op_sel_hi >> source & 1) << 1;
    let scale = wave.value(scales, line + product.size * (k / 32)) >> (8 * byte);
    float::product(value, fp8::scale(scale as u8))
}

fn result(product: Product, wave: &Wave, inst: &Inst, [block, i, j]: [usize; 3]) -> u64 {
    let m = &inst.modifiers;
    let accumulator = inst.operands[if product.is_sparse { 0 } else { 3 }];
    let addend = value_at(wave, accumulator, product.result, product.result_place(m, block, i, j));
    let addend = if m.neg_hi & 4 != 0 { addend.abs() } else { addend };
    let mut sum = if product.negates_addend(m) { -addend } else { addend };
    for k in 0..product.depth {
        let a = factor(product, wave, inst, 0, [block, i, k]);
        let b = factor(product, wave, inst, 1, [block, j, k]);
        sum = match product.factors[0] {
            Element::F32 => fused_single(a, b, sum).or_nan_of([b, a, sum]),
            Element::F64 => a.mul_add(b, sum).or_nan_of([b, a, sum]),
            _ => float::sum(float::product(a, b), sum),
        };
    }
    match product.result {
        Element::F64 => sum.bits(),
        Element::F16 => f16::nearest(sum).bits(),
        Element::Bf16 => bf16::nearest(sum).bits(),
        Element::Integer { .. } if m.clamp => (sum as i32 as u32).into(),
        Element::Integer { .. } => (sum as i64 as u32).into(),
        _ => f32::nearest(sum).bits(),
    }
}

const VGPRS: u8 = 128;

/// Its C is D, overlaps D, lies apart or is a constant.
fn random_instruction(rng: &mut Rng, target: Target, opcode: Opcode) -> Inst {
    let mut inst = Inst::new(opcode, opcode.info().operands.iter().map(|_| Operand::Off));
    let m = &mut inst.modifiers;
    [m.neg, m.neg_hi, m.op_sel, m.op_sel_hi, m.abid] = [(); 5].map(|()| rng.u8(..8));
    let choices = if opcode.has_formats() { 5 } else { 8 };
    [m.cbsz, m.blgp] = [(); 2].map(|()| rng.u8(..choices));
    m.clamp = rng.bool();
    let is_sparse = opcode.name().contains("smfmac");
    let third = if is_sparse { 32 } else { [0, 2, 32][rng.usize(..3)] };
    for (index, first) in [0, 64, 80, third, 96, 97].into_iter().enumerate() {
        let Some(operand) = opcode.info().operands.get(index) else { break };
        inst.operands[index] = Reg::vgpr(first, inst.operand_dwords(target, operand)).into();
    }
    if !is_sparse && rng.u8(..4) == 0 {
        inst.operands[3] = Operand::Const(rng.u64(..64));
    }
    inst
}

fn random_wave(seed: u64, target: Target) -> Wave {
    let mut rng = Rng::with_seed(seed);
    let allocation = Allocation { sgprs: 0, vgprs: VGPRS.into(), agprs: 0 };
    let mut wave = Wave::new(target, allocation, 0, Mode::default(), Scratch::new(0, 0));
    // The mask keeps numbers of any format finite, and close enough for their sums to round.
    let is_tame = seed.is_multiple_of(2);
    for word in wave.rows_mut(Reg::vgpr(0, VGPRS)).as_flattened_mut() {
        *word =
            if is_tame { rng.u32(..) & 0xb7b7_b7b7 | 0x3000_3000 } else { awkward_word(&mut rng) };
    }
    wave
}

fn check(rng: &mut Rng, target: Target, opcode: Opcode, seed: u64) -> Option<()> {
    let inst = random_instruction(rng, target, opcode);
    let plan = Plan::new(target, &inst)?;
    let product = plan.product;
    let before = random_wave(seed, target);
    for host in Host::available() {
        let mut wave = random_wave(seed, target);
        plan.run(host, &mut wave, &mut Buffers::default());
        for _ in 0..48 {
            let at @ [block, i, j] =
                [product.blocks, product.size, product.size].map(|n| rng.usize(..n));
            let position = product.result_place(&inst.modifiers, block, i, j);
            let found = bits_at(&wave, inst.operands[0], product.result.bits(), position);
            assert_eq!(
                found,
                result(product, &before, &inst, at),
                "{at:?} of {inst:?} on {host:?}"
            );
        }
    }
    Some(())
}

#[test]
fn every_product_follows_its_definition_on_every_host() {
    let mut rng = Rng::with_seed(1);
    let mut seen = std::collections::HashSet::new();
    let cdna = ["gfx908", "gfx90a", "gfx942", "gfx950"];
    let rdna = ["gfx1100", "gfx1100:wavefrontsize64+", "gfx1201", "gfx1201:wavefrontsize64+"];
    for name in cdna.into_iter().chain(rdna) {
        let target: Target = name.parse().unwrap();
        let is_product = |it: &&Opcode| it.is(Flags::MFMA) || it.name().starts_with("v_wmma");
        for &opcode in Opcode::ALL.iter().filter(is_product) {
            let layout = (opcode, target.family() as u8, target.wave_size());
            if target.forms(opcode).is_some() && seen.insert(layout) {
                let seed = rng.u64(..);
                for seed in [seed, seed ^ 1] {
                    assert!(check(&mut rng, target, opcode, seed).is_some(), "{opcode:?}");
                }
            }
        }
    }
    assert!(seen.len() > 100, "only {} products were tried", seen.len());
}
