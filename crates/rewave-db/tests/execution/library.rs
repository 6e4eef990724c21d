//! Library calls that are replaced, at the edge values, and those that must stay calls.

use crate::{
    floats::{cases, is_within, value},
    operation::Operation,
};

/// What every function of the library that these tests are linked with returns.
const CALLED: f64 = 42.0;
const FAST: &str = "afn nnan ninf";

/// The right result, or `None` where the flags make it poison.
type Model = fn(f64) -> Option<f64>;

/// `call` is the flags and the call, with `T` for the type and `%a` for the operand.
fn check(ty: &str, call: &str, ulps: u128, model: Model) {
    let call = call.replace('T', ty);
    let (name, arguments) = call.split_once('@').unwrap().1.split_once('(').unwrap();
    let types: Vec<_> = arguments.split(", ").map(|it| it.split(' ').next().unwrap()).collect();
    let mut operation = Operation::new(&[ty], ty, format!("%r = call {call}"));
    operation.is_rewritten = true;
    operation.library =
        format!("define {ty} @{name}({}) {{ ret {ty} {CALLED:?} }}\n", types.join(", "));
    operation.check(cases(ty), |[a, ..], result| {
        model(value(ty, a)).is_none_or(|wanted| is_within(ty, result, wanted, ulps))
    });
}

/// Where an approximation is good to a few units.
fn moderate(x: f64) -> Option<f64> {
    (0.25..4.0).contains(&x.abs()).then_some(x)
}

#[test]
fn exact_in_every_type() {
    let calls: [(&str, Model); 9] = [
        ("T @__ocml_sqrt_S(T %a)", |x| Some(x.sqrt())),
        ("T @_Z5floorM(T %a)", |x| Some(x.floor())),
        ("T @_Z3madMMM(T %a, T 2.0, T -0.0)", |x| Some(2.0 * x)),
        ("T @_Z3powMM(T %a, T 0.0)", |_| Some(1.0)),
        ("T @__ocml_pow_S(T %a, T 2.0)", |x| Some(x * x)),
        ("T @_Z4pownMi(T %a, i32 -1)", |x| Some(x.recip())),
        ("T @_Z5rootnMi(T %a, i32 2)", |x| Some(x.sqrt().abs())),
        ("T @_Z4powrMM(T %a, T 0.5)", |x| Some(x.sqrt().abs())),
        ("ninf T @_Z3powMM(T %a, T 0.5)", |x| x.is_finite().then(|| x.powf(0.5))),
    ];
    for (ty, mangled, suffix) in
        [("half", "Dh", "f16"), ("float", "f", "f32"), ("double", "d", "f64")]
    {
        for (call, model) in calls {
            check(ty, &call.replace('M', mangled).replace('S', suffix), 0, model);
        }
    }
}

#[test]
fn as_flags_allow() {
    let calls: [(&str, u128, Model); 10] = [
        ("nnan T @_Z4powrff(T %a, T -1.0)", 0, |x| (x >= 0.0).then(|| x.abs().recip())),
        ("T @_Z5rootnfi(T %a, i32 -2)", 2, |x| Some(x.sqrt().abs().recip())),
        ("F T @_Z3powff(T %a, T -11.0)", 12, |x| Some(moderate(x)?.powi(-11))),
        ("F T @_Z4pownfi(T %a, i32 13)", 64, |x| Some(moderate(x)?.powi(13))),
        ("F T @__ocml_powr_f32(T %a, T 1.5)", 8, |x| (moderate(x)? > 0.0).then(|| x.powf(1.5))),
        ("F T @_Z3powff(T 2.0, T %a)", 4, |x| Some(moderate(x)?.exp2())),
        ("nsz T @_Z3expf(T %a)", 2, |x| Some(x.exp())),
        ("afn T @__ocml_rsqrt_f32(T %a)", 2, |x| Some(moderate(x)?.sqrt().recip())),
        ("T @_Z13native_divideff(T 3.0, T %a)", 3, |x| Some(3.0 / moderate(x)?)),
        ("T @_Z10native_cosf(T %a)", 64, |x| (x.abs() < 1.0).then(|| x.cos())),
    ];
    for (call, ulps, model) in calls {
        check("float", &call.replace('F', FAST), ulps, model);
    }
}

#[test]
fn constant_arguments() {
    check("float", "T @_Z3sinf(T -0.0)", 0, |_| Some(-0.0));
    check("float", "T @__ocml_tgamma_f32(T 4.0)", 0, |_| Some(6.0));
    check("double", "T @_Z3expd(T 1.0)", 1, |_| Some(std::f64::consts::E));
    check("double", "fast T @_Z5atan2dd(T 1.5, T 1.5)", 1, |_| Some(std::f64::consts::FRAC_PI_4));
}

#[test]
fn the_rest_are_calls() {
    for call in [
        "T @_Z3powff(T %a, T 0.5)",
        "T @_Z4powrff(T %a, T 2.0)",
        "T @_Z4powrff(T %a, T 0.0)",
        "afn T @_Z3powff(T %a, T 3.0)",
        "T @_Z3expf(T %a)",
        "T @_Z3sinf(T 2.5)",
        "T @_Z3logf(T 0.0)",
        "T @_Z4sqrtf(T %a) nobuiltin",
        "T @_Z4sqrt6Meters(T %a)",
        "T @_Z4sqrtfi(T %a, i32 1)",
        "T @sqrtf(T %a)",
    ] {
        check("float", call, 0, |_| Some(CALLED));
    }
}

/// `library` has a function on each line: from after `define` up to the closing brace. Their
/// results tell which were called.
fn check_with(ty: &str, library: &str, body: &str, model: fn(f64) -> f64) {
    let define = |line: &str| format!("define {} }}\n", line.trim());
    let mut operation = Operation::new(&[ty], ty, body.replace('T', ty));
    operation.is_rewritten = true;
    operation.library = library.lines().map(define).collect::<String>().replace('T', ty);
    operation.check(cases(ty), |[a, ..], result| is_within(ty, result, model(value(ty, a)), 0));
}

#[test]
fn a_sine_and_a_cosine_of_one_value_are_one_call() {
    for (ty, [sin, cos, sincos], pointer) in [
        ("float", ["_Z3sinf", "_Z3cosf", "_Z6sincosfPU3AS5f"], "ptr addrspace(5)"),
        ("half", ["_Z3sinDh", "_Z3cosDh", "_Z6sincosDhPDh"], "ptr"),
        ("double", ["__ocml_sin_f64", "__ocml_cos_f64", "__ocml_sincos_f64"], "ptr addrspace(5)"),
    ] {
        let apart = format!("T @{sin}(T %x) {{ ret T 16.0\nT @{cos}(T %x) {{ ret T 1.0");
        let all = format!(
            "{apart}\nT @{sincos}(T %x, {pointer} %p) {{ store T %x, {pointer} %p ret T -0.0"
        );
        let difference = |first: &str, second: &str| {
            format!("%p = call T @{first} %q = call T @{second} %r = fsub T %p, %q")
        };
        let [sin, cos, other] =
            [(sin, "%a"), (cos, "%a"), (cos, "%n")].map(|(f, x)| format!("{f}(T {x})"));
        check_with(ty, &all, &difference(&sin, &cos), |x| -0.0 - x);
        check_with(ty, &all, &difference(&cos, &sin), |x| x + 0.0);
        if ty != "float" {
            let approximate = difference(&sin, &cos).replace("%q = call", "%q = call afn");
            check_with(ty, &all, &approximate, |x| -0.0 - x);
        }
        check_with(ty, &apart, &difference(&sin, &cos), |_| 15.0);
        check_with(ty, &all, &difference(&sin, &format!("{cos} nobuiltin")), |_| 15.0);
        check_with(ty, &all, &format!("%n = fneg T %a {}", difference(&sin, &other)), |_| 15.0);
    }
}

#[test]
fn roots_and_powers_call_simpler_functions() {
    let library = "T @_Z5rootnfi(T %x, i32 %n) { ret T 1.0
                   T @_Z4cbrtf(T %x) { ret T %x
                   T @_Z3powff(T %x, T %y) { ret T 2.0
                   T @_Z4pownfi(T %x, i32 %n) { %r = sitofp i32 %n to T ret T %r";
    check_with("float", library, "%r = call T @_Z5rootnfi(T %a, i32 3)", |x| x);
    check_with("float", library, "%r = call T @_Z5rootnfi(T %a, i32 -3)", |_| 1.0);
    check_with("float", library, "%r = call T @_Z3powff(T %a, T -7.0)", |_| -7.0);
    check_with("float", library, "%r = call T @_Z3powff(T %a, T 7.5)", |_| 2.0);
    check_with("float", library, "%r = call T @_Z3powff(T %a, T 2147483648.0)", |_| 2.0);
}

#[test]
fn a_name_alone_makes_no_substitute() {
    let (rootn, call) =
        ("T @_Z5rootnfi(T %x, i32 %n) { ret T 1.0", "call T @_Z5rootnfi(T %a, i32 3)");
    for cbrt in ["internal T @_Z4cbrtf(T %x) { ret T 2.0", "i32 @_Z4cbrtf(T %x) { ret i32 2"] {
        check_with("float", &format!("{rootn}\n{cbrt}"), &format!("%r = {call}"), |_| 1.0);
    }
    let through_helper = format!(
        "{rootn}
         T @helper(T %a) {{ %r = {call} ret T %r
         T @_Z4cbrtf(T %x) {{ %r = call T @helper(T %x) ret T %r"
    );
    check_with("float", &through_helper, &format!("%r = {call}"), |_| 1.0);
}
