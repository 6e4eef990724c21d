//! The builder and the rewriter, and the verifier on what they make.

use rewave_ir::{BinaryOp, Constant, Function, Module, Rewriter, Rewritten, Type, Value, verify};

const TEXT: &str = "
define i32 @f(i32 %x, i1 %c, ptr %p) {
entry:
  %double = mul i32 %x, 2
  br i1 %c, label %then, label %done
then:
  store i32 %double, ptr %p, !tbaa !0
  br label %done
done:
  %r = load i32, ptr %p, !tbaa !0
  ret i32 %r
}
!0 = !{!1, !1, i64 0}
!1 = !{!\"int\"}";

/// The function, its `%x` and its instructions.
fn source() -> (Function, Value, [Value; 6]) {
    let function = Module::parse(TEXT).functions.remove(0);
    let all = function.layout.iter().flat_map(|&block| function[block].instructions.to_vec());
    let instructions = Vec::from_iter(all).try_into().unwrap();
    let x = function.signature.parameters[0].value;
    (function, x, instructions)
}

fn rewrite(function: &Function, edit: impl FnOnce(&mut Rewriter<'_>)) -> Rewritten {
    let mut rewriter = Rewriter::new(function);
    edit(&mut rewriter);
    rewriter.finish().unwrap()
}

#[test]
fn no_edit_makes_no_copy() {
    let (function, x, [double, ..]) = source();
    let mut rewriter = Rewriter::new(&function);
    assert_eq!(rewriter.before(double).resolve(x), x);
    assert!(std::ptr::eq(rewriter.function(), &function));
    assert_eq!(rewriter.finish(), None);
}

#[test]
fn instructions_are_inserted_replaced_and_erased() {
    let (function, x, [double, _, _, _, load, _]) = source();
    let [entry, then, done] = function.layout[..] else { panic!("{function}") };
    let rewritten = rewrite(&function, |rewriter| {
        let phi = rewriter.add_phi(done, Type::I32, load);
        rewriter.add_incoming(phi, entry, x);
        rewriter.add_incoming(phi, then, double);
        rewriter.replace(load, phi);
        let shift = rewriter.before(double).binary_with(BinaryOp::Shl, x, 1);
        rewriter.replace(double, shift);
    });
    assert_eq!(verify(&rewritten.function), []);
    insta::assert_snapshot!(rewritten.function);
}

#[test]
fn two_rewritings_lead_back_to_the_source() {
    let (function, x, [double, _, store, _, load, _]) = source();
    let first = rewrite(&function, |rewriter| {
        let shift = rewriter.before(double).binary_with(BinaryOp::Shl, x, 1);
        rewriter.replace(double, shift);
    });
    let shift = first.successor(double).unwrap();
    let second = rewrite(&first.function, |rewriter| {
        let sum = rewriter.before(shift).binary(BinaryOp::Add, x, x);
        rewriter.replace(shift, sum);
        rewriter.erase(store);
    });
    let sum = second.successor(shift).unwrap();
    let both = first.then(second);
    assert_eq!([sum, load].map(|value| both.origin(value)), [double, load]);
    assert_eq!(
        [double, store, load].map(|value| both.successor(value)),
        [Some(sum), None, Some(load)]
    );
}

#[test]
fn the_verifier_finds_a_bad_rewriting() {
    let (function, x, [double, branch, _, _, load, _]) = source();
    let check = |part: &str, edit: &dyn Fn(&mut Rewriter<'_>)| {
        let faults = verify(&rewrite(&function, edit).function);
        assert!(faults.iter().any(|(_, message)| message.contains(part)), "{faults:?}");
    };
    check("only the last ends it", &|rewriter| rewriter.erase(branch));
    check("not defined on every path", &|rewriter| rewriter.replace(double, load));
    check("one entry for each edge", &|rewriter| {
        _ = rewriter.add_phi(function.layout[2], Type::I32, load)
    });
    check("has the type `i64`, not `i32`", &|rewriter| {
        let mut builder = rewriter.before(double);
        let wide = builder.constant(Type::I64, Constant::Undef);
        builder.binary(BinaryOp::Add, x, wide);
    });
}
