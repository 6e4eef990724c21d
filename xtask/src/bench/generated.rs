//! The module that is measured when none is given.

use std::fmt::Write as _;

/// The cases file that goes with it. Only the launch matters here.
pub(super) const CASES: &str = r#"[{"launch": {"kernel": "k0", "grid": [256], "workgroup": [256],
    "args": [{"type": "i32", "buffer": 8192}, {"type": "i32", "value": 4096}]}}]"#;

/// Kernels that each loop over an array with a run of integer and floating-point arithmetic.
pub(super) fn module() -> String {
    kernels(200, "amdgcn-amd-amdhsa", "amdgpu_kernel", "llvm.amdgcn.workitem.id.x")
}

/// Fewer of the same, which makes about as much text as a large OpenCL program does.
pub(super) fn spirv_module() -> String {
    let id = "_Z22get_sub_group_local_idv";
    kernels(64, "spirv64", "spir_kernel", id) + &format!("declare i32 @{id}()\n")
}

fn kernels(count: usize, triple: &str, convention: &str, id: &str) -> String {
    const STEPS: usize = 60;
    let mut random = fastrand::Rng::with_seed(0);
    let mut text = format!("target triple = \"{triple}\"\n");
    for kernel in 0..count {
        let mut steps = String::new();
        for step in 1..=STEPS {
            let (last, earlier) = (step - 1, random.usize(step.saturating_sub(8)..step));
            let (integer, float) = (
                ["mul", "xor", "add", "sub"][random.usize(..4)],
                ["fadd", "fmul"][random.usize(..2)],
            );
            let _ = writeln!(
                steps,
                "  %n{step} = {integer} i32 %n{last}, %m{earlier}\n  %m{step} = lshr i32 %n{step}, {}",
                random.u32(1..32)
            );
            let _ = writeln!(steps, "  %x{step} = {float} float %x{last}, %x{earlier}");
        }
        text += &format!(
            "define {convention} void @k{kernel}(ptr addrspace(1) %data, i32 %count) {{
entry:
  %id = call i32 @{id}()
  br label %loop
loop:
  %m0 = phi i32 [ %id, %entry ], [ %next, %loop ]
  %at = getelementptr {{ i32, float }}, ptr addrspace(1) %data, i32 %m0
  %second = getelementptr i8, ptr addrspace(1) %at, i32 4
  %n0 = load i32, ptr addrspace(1) %at
  %x0 = load float, ptr addrspace(1) %second
{steps}  store i32 %n{STEPS}, ptr addrspace(1) %at
  store float %x{STEPS}, ptr addrspace(1) %second
  %next = add i32 %m0, 256
  %again = icmp slt i32 %next, %count
  br i1 %again, label %loop, label %done
done:
  ret void
}}
"
        );
    }
    text
}
