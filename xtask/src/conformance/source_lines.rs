//! The source lines of the simulator's faults, for each way in which LLVM's code can reach it.

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::sources::Project;

const SOURCE: &str = "static void put(global int *p) {
  p[4] = 1;
}
kernel void k(global int *out) {
  put(out);
}
";
const IR: &str = "define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %at = getelementptr i32, ptr addrspace(1) %out, i64 4
  store i32 1, ptr addrspace(1) %at
  ret void
}
";
const LAUNCH: &str =
    r#"{"kernel": "k", "grid": [1], "workgroup": [1], "args": [{"type": "i32", "buffer": 1}]}"#;

pub(super) fn check() -> Result<String> {
    let project = Project::new()?;
    project.write("k.cl", SOURCE)?;
    project.write("k.ll", IR)?;
    project.write("launch.json", LAUNCH)?;
    let flags =
        "--target=amdgcn-amd-amdhsa -mcpu=gfx942 -nogpulib -O2 -g -fdebug-compilation-dir=.";
    project.run(&format!("clang-22 {flags} k.cl -o k.hsaco"), 0)?;
    let in_source = json!({"function": "put", "file": "k.cl", "line": 2, "column": 8});
    let in_ir = json!({"function": "k", "file": "k.ll", "line": 3, "column": null});
    for (input, innermost, caller_line) in [
        ("k.hsaco", &in_source, json!(5)),
        ("k.cl --engine native", &in_source, json!(5)),
        ("k.cl --engine llvm", &in_source, json!(5)),
        ("k.ll --engine llvm --llc llc-22", &in_ir, Value::Null),
    ] {
        let said =
            project.run(&format!("rewave run {input} --launch launch.json --format json"), 1)?;
        let frames = &serde_json::from_str::<Value>(&said)?["frames"];
        let is_right = frames[0] == *innermost && frames[1]["line"] == caller_line;
        ensure!(is_right, "the fault of `{input}` has the frames {frames}");
    }
    Ok("a fault names its line by DWARF, by either engine's code for a source, and in plain IR"
        .into())
}
