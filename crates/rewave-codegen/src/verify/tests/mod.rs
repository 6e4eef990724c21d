//! Each rule is broken by hand, in a function that passes until then.

mod low;
mod machine;

use rewave_ir::IntPredicate;
use rewave_isa::{Opcode, Reg, Target};

use super::Verdict;
use crate::{
    flow::{self, Divergence, Order},
    lir::{Access, Builder, Function, Op, Space, Stability, Ty},
    optimise,
};

const TARGET: Target = Target::GFX942;

/// What the message must say, and the change that should bring it about.
type Case<T> = (&'static str, fn(&mut T));

#[track_caller]
fn assert_caught<T>(sample: impl Fn() -> T, verify: impl Fn(&T) -> Verdict, cases: &[Case<T>]) {
    assert_eq!(verify(&sample()), Ok(()));
    let mut missed = Vec::new();
    for (expected, damage) in cases {
        let mut damaged = sample();
        damage(&mut damaged);
        match verify(&damaged) {
            Err(message) if message.contains(expected) => {}
            other => missed.push(format!("expected `{expected}`, and got {other:?}")),
        }
    }
    assert!(missed.is_empty(), "{missed:#?}");
}

const DWORD: Access = Access {
    space: Space::Global,
    offset: 0,
    bytes: 4,
    is_signed: false,
    gap: 0,
    align: 4,
    ordered: false,
    stability: Stability::Mutable,
    cache: crate::lir::CachePolicy { sc0: false, sc1: false, nt: false, scope: 0 },
};

/// ```text
/// b0: step = limit == 3 ? limit : 5
/// b1: do { count += step } while (count < lane)
/// b2: if (count == lane)
/// b3:     result = sqrt(*pointer)
/// b4: *pointer = result, or else count
/// ```
fn sample() -> Function {
    let mut b = Builder::new(TARGET, 32);
    let lane = b.emit(Op::Input(Reg::vgpr(0, 1)), Ty::Dwords(1), &[]);
    let pointer = b.emit(Op::Input(Reg::sgpr(0, 2)), Ty::Dwords(2), &[]);
    let limit = b.emit(Op::Input(Reg::sgpr(2, 1)), Ty::Dwords(1), &[]);
    let is_three = b.compare(IntPredicate::Eq, limit, 3);
    let five = b.dword(5);
    let step = b.select(is_three, limit, five);
    let count = b.repeat(&[limit], |b, state| {
        let next = b.add(state[0], step);
        (b.compare(IntPredicate::Ult, next, lane), [next].into_iter().collect())
    });
    let is_exact = b.compare(IntPredicate::Eq, count[0], lane);
    let result = b.when(is_exact, &count, |b| {
        let loaded = b.emit(Op::Load(DWORD), Ty::B32, &[pointer]);
        [b.valu(Opcode::v_sqrt_f32, Ty::B32, &[loaded])].into_iter().collect()
    });
    b.effect(Op::Store(DWORD), &[pointer, result[0]]);
    b.jump(Function::EXIT, &[]);
    flow::simplify(&mut b.function);
    b.function
}

struct Ordered {
    function: Function,
    order: Order,
    divergence: Divergence,
}

fn ordered_sample() -> Ordered {
    let mut function = sample();
    let order = flow::put_in_order(&mut function);
    optimise::remove_dead_code(&mut function);
    let divergence = flow::analyse(TARGET, &mut function, &order);
    Ordered { function, order, divergence }
}

#[test]
#[cfg(debug_assertions)]
#[should_panic = "after the pass `narrow`: b0 leads to no block"]
fn a_failure_names_the_pass() {
    let mut function = sample();
    function.blocks.truncate(1);
    super::after("narrow", || super::lir(TARGET, &function));
}
