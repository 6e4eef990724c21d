//! Code for a generic target runs on each of its members, with their own hazards and errata.

use rewave_db::Options;
use rewave_isa::Target;
use rewave_object::read::CodeObject;
use rewave_sim::Simulator;

use crate::programs::{module, run_kernels};

const PASSES: &str = include_str!("../../../../test_data/execute/passes.ll");

fn check(name: &str, programs: &[&str]) {
    let generic: Target = name.parse().unwrap();
    for program in programs {
        let bytes =
            crate::build(&module(program, "nounwind"), generic, Options::default()).unwrap();
        for &member in [generic.processor].iter().chain(generic.processor.members()) {
            let flags = Target::new(member).elf_flags();
            let object = CodeObject { flags, ..CodeObject::parse(&bytes).unwrap() };
            let how = format!("for {name} on {}", member.name());
            run_kernels(program, &Simulator::new(object).unwrap(), &how);
        }
    }
}

#[test]
fn cdna3() {
    check("gfx9-4-generic", &[PASSES, include_str!("../../../../test_data/execute/cdna.ll")]);
}

#[test]
fn rdna() {
    for name in ["gfx10-3-generic", "gfx11-generic", "gfx12-generic"] {
        check(name, &[PASSES, include_str!("../../../../test_data/execute/halves.ll")]);
    }
}

#[test]
fn the_code_object_has_version_6_whatever_the_ir_was_made_for() {
    let module = r#"define amdgpu_kernel void @k() { ret void }
        !llvm.module.flags = !{!0}
        !0 = !{i32 1, !"amdhsa_code_object_version", i32 500}"#;
    let has_version = |target, version: u32| {
        let assembly = crate::assembly(module, target, Options::default());
        assembly.contains(&format!(".amdhsa_code_object_version {version}"))
    };
    assert!(has_version("gfx1100", 5) && has_version("gfx11-generic", 6));
}
