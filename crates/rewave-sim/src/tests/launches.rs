//! The runtime's side: launch files, arguments, grids and loading.

use rewave_object::read::{Relocation, RelocationBase, RelocationField, Segment};
use serde_json::{Value, json};

use super::{argument, assemble, code_object, kernel, run, words};
use crate::LaunchFile;

fn launch(grid: &[u32], workgroup: &[u32], outputs: u32) -> Value {
    let args = json!([{"type": "u32", "buffer": outputs}, {"null": true}]);
    json!({"kernel": "k", "grid": grid, "workgroup": workgroup, "args": args})
}

#[test]
fn a_bad_launch_file_names_the_cause_and_the_place() {
    let error = |args: &str| {
        let text = format!(
            "{{\"kernel\": \"k\", \"grid\": [1], \"workgroup\": [1],\n\"args\": [{args}]}}"
        );
        LaunchFile::parse(&text).unwrap_err().to_string()
    };
    for (args, message) in [
        (r#"{"type": "u8", "value": 256}"#, "256 does not fit u8"),
        (r#"{"type": "i32", "buffer": [1.5]}"#, "1.5 does not fit i32"),
        (r#"{"type": "i32", "buffer": -1}"#, "-1 is not a buffer's length"),
        (r#"{"type": "f32", "buffer": [[1]]}"#, "expected a number; lists are flat"),
        (r#"{"type": "f32", "value": "NaN"}"#, r#"expected a number, "nan""#),
        (r#"{"type": "float", "value": 1}"#, "unknown variant `float`"),
        (r#"{"type": "f32", "values": 1}"#, "unknown field `values`"),
        (r#"{"value": 1}"#, "an argument has `type` and `value`"),
    ] {
        let error = error(args);
        assert!(error.contains(message) && error.contains("at line 2"), "{error}");
    }
}

#[test]
fn a_byte_order_mark_and_crlf_change_nothing() {
    let clean = format!("[\n{}\n]", launch(&[1], &[1], 1));
    let saved = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
    assert_eq!(LaunchFile::parse(&saved).unwrap(), LaunchFile::parse(&clean).unwrap());
}

#[test]
fn buffers_come_back_exactly() {
    let floats = json!([0.1, -0.0, "nan", "-inf", 5e-324]);
    let mut launch = launch(&[1], &[1], 0);
    launch["args"] =
        json!([{"type": "f64", "buffer": floats}, {"type": "u64", "buffer": [u64::MAX]}]);
    let outcome = run(code_object(kernel(), &assemble(&["s_endpgm"])), launch).unwrap();
    let wanted = json!({
        "buffers": {"0": floats, "1": [u64::MAX]}, "findings": [], "output": "",
        "stats": {"instructions": 1, "estimated_cycles": 4, "estimated_issue_cycles": 4}
    });
    assert_eq!(serde_json::to_value(outcome).unwrap(), wanted);
}

#[test]
fn the_estimate_counts_a_latency_once_for_loads_that_overlap() {
    let cycles = |body: &[&str]| {
        let start = ["s_load_dwordx2 s[2:3], s[0:1], 0", "v_mov_b32 v0, 0", "s_waitcnt lgkmcnt(0)"];
        let code = assemble(&[&start, body, &["s_endpgm"]].concat());
        let mut launch = launch(&[1], &[1], 0);
        launch["args"] = json!([{"type": "u32", "buffer": 1}, {"null": true}]);
        let stats = run(code_object(kernel(), &code), launch).unwrap().stats;
        (stats.estimated_cycles, stats.estimated_issue_cycles)
    };
    let [one, two] = ["global_load_dword v1, v0, s[2:3]", "global_load_dword v2, v0, s[2:3]"];
    let wait = "s_waitcnt vmcnt(0)";
    assert_eq!(cycles(&[]), (108, 16));
    assert_eq!(cycles(&["v_rcp_f32 v1, v0", "s_nop 1"]), (132, 40));
    assert_eq!(cycles(&[one, wait, two, wait]), (916, 32));
    assert_eq!(cycles(&[one, two, wait]), (516, 28));
    assert_eq!(cycles(&[one, two, "s_waitcnt vmcnt(1)"]), (512, 28));
    let product = "v_mfma_f32_16x16x16_f16 v[4:7], v[8:9], v[8:9], v[4:7]";
    assert_eq!(cycles(&[product, product]), (128, 24));
}

#[test]
fn a_launch_that_the_runtime_would_refuse_says_why() {
    let code = assemble(&["s_endpgm"]);
    let pointer = json!({"null": true});
    for (field, value, message) in [
        ("kernel", json!("q"), "no kernel `q`; the kernels are: k"),
        ("workgroup", json!([32, 16]), "a workgroup may have 256 work-items, not [32, 16, 1]"),
        ("dynamic_lds", json!(65000), "it needs 66024 bytes of LDS, and gfx942 has 65536"),
        ("args", json!([pointer]), "it takes 2 arguments, not 1"),
        ("args", json!([pointer, {"type": "u32", "value": 1}]), "argument 1 takes 8 bytes, not 4"),
        ("args", json!([pointer, {"local": 4}]), "argument 1 is not a local pointer"),
        ("args", json!([pointer, {"type": "u64", "buffer": u32::MAX}]), "take more than 1 GiB"),
    ] {
        let mut launch = launch(&[1], &[1], 1);
        launch[field] = value;
        let error = run(code_object(kernel(), &code), launch).unwrap_err();
        assert!(error.ends_with(message), "{error}");
    }
}

#[test]
fn a_partial_workgroup_packs_its_own_work_items() {
    let mut kernel = kernel();
    kernel.descriptor.rsrc2 |= 1 << 11;
    let code = assemble(&[
        "s_load_dwordx2 s[4:5], s[0:1], 0",
        "v_mbcnt_lo_u32_b32 v1, -1, 0",
        "v_lshl_add_u32 v1, s2, 2, v1",
        "v_lshlrev_b32 v1, 2, v1",
        "s_waitcnt 0",
        "global_store_dword v1, v0, s[4:5]",
        "s_endpgm",
    ]);
    let outcome = run(code_object(kernel, &code), launch(&[3, 2], &[2, 2], 6)).unwrap();
    assert_eq!(words(&outcome, 0), [0, 1, 1024, 1025, 0, 1024]);
}

#[test]
fn too_few_initial_sgprs_are_an_erratum() {
    for (id, errata) in
        [("gfx1100", 1), ("gfx1102", 1), ("gfx1101", 0), ("gfx1100:wavefrontsize64+", 0)]
    {
        let target = id.parse().unwrap();
        let code = super::assemble_for(target, &["s_endpgm"]);
        let mut object = super::code_object_for(target, kernel(), &code);
        object.kernels[0].descriptor.rsrc2 -= 1 << 1;
        let findings = run(object, launch(&[1], &[1], 1)).unwrap().findings;
        let names: Vec<_> = findings.iter().map(|finding| finding.erratum).collect();
        assert_eq!(names, vec![Some("few-initial-sgprs"); errata], "{id}");
    }
}

#[test]
fn hidden_arguments_are_filled_and_preloading_skips_the_header() {
    let mut kernel = kernel();
    kernel.metadata.kernarg_bytes = 24;
    kernel.metadata.arguments.extend([
        argument("hidden_block_count_x", 16, 4),
        argument("hidden_remainder_x", 20, 2),
        argument("hidden_grid_dims", 22, 2),
    ]);
    kernel.descriptor.preload = 6;
    kernel.descriptor.rsrc2 = 8 << 1;
    let mut lines = vec!["s_trap 2"; 64];
    lines.extend([
        "v_mov_b64 v[2:3], s[6:7]",
        "v_mov_b32 v1, 0",
        "global_store_dwordx2 v1, v[2:3], s[2:3]",
        "s_endpgm",
    ]);
    let outcome = run(code_object(kernel, &assemble(&lines)), launch(&[23], &[4], 2)).unwrap();
    assert_eq!(words(&outcome, 0), [5, 3 | 1 << 16]);
}

#[test]
fn a_barrier_holds_a_wave_until_the_others_arrive() {
    let reverse = |barrier: &str| {
        let code = assemble(&[
            "s_load_dwordx2 s[4:5], s[0:1], 0",
            "v_lshlrev_b32 v1, 2, v0",
            "ds_write_b32 v1, v0",
            "s_waitcnt 0",
            barrier,
            "v_sub_u32 v2, 508, v1",
            "ds_read_b32 v2, v2",
            "s_waitcnt 0",
            "global_store_dword v1, v2, s[4:5]",
            "s_endpgm",
        ]);
        words(&run(code_object(kernel(), &code), launch(&[128], &[128], 128)).unwrap(), 0)
    };
    let reversed: Vec<u32> = (0..128).rev().collect();
    assert_eq!(reverse("s_barrier"), reversed);
    assert_ne!(reverse("s_nop 0"), reversed);
}

#[test]
fn a_call_through_a_relocation_reaches_its_target_or_names_it() {
    let code = assemble(&[
        "s_endpgm",
        "s_getpc_b64 s[4:5]",
        "s_load_dwordx2 s[4:5], s[4:5], 0xff8",
        "s_waitcnt 0",
        "s_setpc_b64 s[4:5]",
    ]);
    let call = |target| {
        let mut object = code_object(rewave_object::read::Kernel { entry: 4, ..kernel() }, &code);
        let address = 0x1000;
        let field = RelocationField::Whole64;
        object.segments.push(Segment {
            address,
            size: 8,
            bytes: &[],
            writable: true,
            executable: false,
        });
        object.relocations.push(Relocation { address, field, target, addend: 0 });
        run(object, launch(&[1], &[1], 1))
    };
    assert_eq!(call(RelocationBase::Defined(0)).unwrap().stats.instructions, 5);
    assert_eq!(
        call(RelocationBase::Undefined { name: "f", weak: false }).unwrap_err(),
        "`f` is used but the code object does not define it: `s_setpc_b64 s[4:5]` at k+0x14, \
         in kernel `k`, workgroup [0, 0, 0], wave 0"
    );
}
