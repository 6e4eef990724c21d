//! `test_data/passes/`: each function of a fixture, before and after the pass that names its folder.

use rewave_fixtures::{Fixture, check_all};
use rewave_ir::{Function, Instruction, Module, UnusedInputs};
use rewave_opt::{Library, Pass, PromotionBudget, optimise};

const PROMOTE: Pass<'_> =
    Pass::PromoteAllocas(PromotionBudget { bytes: 32, indexed_bytes: 16, dwords: 16 });

fn parse(text: &str) -> Module {
    let module = Module::parse(text);
    assert_eq!(module.errors, []);
    module
}

fn show(module: &Module, pass: Pass<'_>) -> String {
    let show = |function: &Function| match optimise(function, [("the pass", pass)]) {
        Some(after) => format!("; before\n{function}; after\n{}", after.function),
        None => format!("; `@{}` is unchanged\n", function.name),
    };
    module.functions.iter().map(show).collect::<Vec<_>>().join("\n")
}

fn with_library<T>(module: &Module, run: impl FnOnce(Pass<'_>) -> T) -> T {
    let symbol = &|name: &str| module.facts.get(name).copied();
    run(Pass::FoldLibraryCalls(Library { symbol, unused_inputs: UnusedInputs::empty() }))
}

#[test]
fn promote_allocas() {
    check_all("passes/promote-allocas", &["ll"], |fixture: &Fixture| {
        show(&parse(&fixture.text), PROMOTE)
    });
}

#[test]
fn fold_library_calls() {
    check_all("passes/fold-library-calls", &["ll"], |fixture: &Fixture| {
        let module = parse(&fixture.text);
        with_library(&module, |pass| show(&module, pass))
    });
}

#[test]
fn a_constant_reaches_a_call_through_a_variable_and_keeps_the_calls_place() {
    let module = parse(
        "declare float @_Z3powff(float, float)
         define float @f(float %x) {
           %y = alloca float, addrspace(5)
           store float 2.0, ptr addrspace(5) %y
           %two = load float, ptr addrspace(5) %y
           %r = call float @_Z3powff(float %x, float %two)
           ret float %r
         }",
    );
    let source = &module.functions[0];
    let [_, _, _, call, ret] = *source[source.entry()].instructions else { panic!("{source}") };
    let after =
        with_library(&module, |fold| optimise(source, [("first", PROMOTE), ("second", fold)]))
            .unwrap();
    let function = &after.function;
    let [square, last] = *function[source.entry()].instructions else { panic!("{function}") };
    assert!(matches!(function.instruction(square), Some(Instruction::Binary { .. })));
    assert_eq!([square, last].map(|value| after.origin(value)), [call, ret]);
    assert_eq!(after.successor(call), Some(square));
}
