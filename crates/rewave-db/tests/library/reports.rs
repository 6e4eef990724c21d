//! Reports are printed, and read back.

use std::fmt::Debug;

use rewave_db::{Host, Options, Report, WhatIf};
use rewave_fixtures::Fixture;
use serde::{Serialize, de::DeserializeOwned};

use crate::{FILE, host};

fn read_back<T: Serialize + DeserializeOwned>(value: &T) -> T {
    serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap()
}

#[track_caller]
fn check_read_back<T: Serialize + DeserializeOwned + PartialEq + Debug>(value: &T) {
    assert_eq!(&read_back(value), value);
}

fn assembly(text: &str) -> Host {
    let mut host = Host::new(Options::default());
    host.set_assembly(FILE, text.into());
    host
}

#[test]
fn what_is_read_back_equals_what_was_written() {
    let modules = [
        "why/hints.ll",
        "resources/lds_dynamic.ll",
        "resources/external_plus_known.ll",
        "resources/recursion_frame.ll",
        "resources/spill_in_callee.ll",
        "diagnostics/broken_callee.ll",
    ];
    let mut hosts = Vec::from(modules.map(|name| host(Fixture::read(name).text)));
    hosts.push(assembly(&Fixture::read("assembly/unsafe.s").text));
    // So many functions take several pages, and come back in one.
    hosts.push(host(String::from_iter(
        (0..300).map(|n| format!("define void @f{n}() {{ ret void }}\n")),
    )));
    for host in hosts {
        let snapshot = host.snapshot(FILE);
        let report = snapshot.report_with_hints().unwrap();
        check_read_back(&report);
        assert_eq!(read_back(&report).changes_since(&report), []);
        for function in report.functions().take(10) {
            check_read_back(&snapshot.why(&function.name, WhatIf::default()).unwrap().unwrap());
        }
    }
}

#[test]
fn a_stack_that_is_not_known_stays_unknown() {
    let host = assembly(".type f,@function\nf: v_mov_b32 v0, s32\ns_setpc_b64 s[30:31]");
    let report: Report = read_back(&host.snapshot(FILE).report().unwrap());
    let resources = report.function("f").unwrap().resources.unwrap();
    assert!(!resources.is_stack_known);
    assert_eq!(resources.private_seg_size, 0);
}

#[test]
fn a_function_prints_as_its_row_with_its_notes() {
    let host = assembly(&Fixture::read("assembly/unsafe.s").text);
    let report = host.snapshot(FILE).report().unwrap();
    let printed = ["few_registers", "deep"].map(|name| report.function(name).unwrap().to_string());
    insta::assert_snapshot!(printed.join("\n"), @"
    VGPR  AGPR  SGPR  Stack  LDS  Spills V/S  Code  Waves  Limiter  Kernel
      48     0    42     64    0         0/0    32      8        -  few_registers

    few_registers: the table has what it declares; its code reaches 100 VGPRs, 0 AGPRs and 64 bytes of stack.

    VGPR  AGPR  SGPR  Stack  LDS  Spills V/S  Code  Function
     100     0    33     64              0/0    36  deep
    ");
}
