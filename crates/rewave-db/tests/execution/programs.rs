//! The programs in `test_data/execute`. Above each kernel, a line `; gives: 1 2 3` says what its
//! work-items must store. Every kernel runs with plenty of registers, starved of them, and
//! without the optional passes.

use rewave_db::Effort;
use rewave_sim::Simulator;

const STARVED: &str = r#""amdgpu-num-vgpr"="8" "amdgpu-num-sgpr"="24""#;

/// What every program may use.
const PRELUDE: &str = "
define internal void @put(ptr addrspace(1) %out, i32 %value) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %value, ptr addrspace(1) %at
  ret void
}";

pub(crate) fn module(program: &str, attributes: &str) -> String {
    format!("{program}{PRELUDE}\nattributes #0 = {{ {attributes} }}")
}

/// Each kernel's name, and what its work-items must store.
pub(crate) fn kernels(program: &str) -> impl Iterator<Item = (&str, Vec<i32>)> {
    assert!(program.contains("; gives:"));
    program.split("; gives:").skip(1).map(|expectation| {
        let (values, rest) = expectation.split_once('\n').unwrap();
        let wanted = values.split_whitespace().map(|value| value.parse().unwrap());
        (rest.split(['@', '(']).nth(1).unwrap(), wanted.collect())
    })
}

/// Runs every kernel of a program. `how` says how it was built.
pub(crate) fn run_kernels(program: &str, simulator: &Simulator, how: &str) {
    for (kernel, wanted) in kernels(program) {
        assert_eq!(crate::run_lanes(simulator, kernel, wanted.len()), wanted, "{kernel} {how}");
    }
}

fn check(program: &str, targets: &[&str]) {
    let ways = [("nounwind", Effort::Full), (STARVED, Effort::Full), ("nounwind", Effort::Minimal)];
    for (target, (attributes, effort)) in targets.iter().flat_map(|it| ways.map(|way| (it, way))) {
        let simulator = crate::load_with(&module(program, attributes), target, effort);
        run_kernels(program, &simulator, &format!("on {target} with {attributes} and {effort:?}"));
    }
}

macro_rules! programs {
    ($targets:expr => $($name:ident)*) => {$(
        #[test]
        fn $name() {
            check(include_str!(concat!("../../../../test_data/execute/", stringify!($name), ".ll")), &$targets);
        }
    )*};
}

programs!(crate::TARGETS => assembly atomics buffers calls control_flow halves lanes memory operands parts passes schedule);
programs!(["gfx908", "gfx90a", "gfx942", "gfx950"] => cdna);
programs!(["gfx950"] => cdna4);
programs!(["gfx1100", "gfx1151", "gfx1201", "gfx1201:wavefrontsize64+"] => rdna);
programs!(["gfx1100", "gfx1151"] => rdna3);
programs!(["gfx1201"] => rdna4);
programs!(crate::TARGETS => aliasing joined_accesses spills);
