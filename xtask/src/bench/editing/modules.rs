//! The generated module that is measured, and where modules are edited.

use std::fmt::Write;

/// Each layer of the generated graph has this many functions.
const WIDTH: usize = 12;
const STEPS: usize = 60;

/// Layers of functions under a layer of kernels. Each calls one in the next layer and one further on.
pub(super) fn deep_graph(count: usize) -> String {
    let mut text = String::from("target triple = \"amdgcn-amd-amdhsa\"\n");
    let mut random = fastrand::Rng::with_seed(1);
    for index in 0..count {
        let head = if index < WIDTH { "amdgpu_kernel" } else { "hidden" };
        _ = writeln!(text, "define {head} void @f{index}(ptr addrspace(1) %p) noinline {{");
        text += "  %v0 = load i32, ptr addrspace(1) %p\n";
        for step in 0..STEPS {
            let (operation, earlier) =
                (["mul", "xor", "add"][random.usize(..3)], random.usize(..=step));
            let operand = if step % 2 == 0 {
                random.u32(..1 << 20).to_string()
            } else {
                format!("%v{earlier}")
            };
            _ = writeln!(text, "  %v{} = {operation} i32 %v{step}, {operand}", step + 1);
        }
        for callee in [index + WIDTH, index + WIDTH + random.usize(1..200)]
            .into_iter()
            .filter(|&it| it < count)
        {
            _ = writeln!(text, "  call void @f{callee}(ptr addrspace(1) %p)");
        }
        _ = writeln!(text, "  store i32 %v{STEPS}, ptr addrspace(1) %p\n  ret void\n}}");
    }
    text
}

/// For each function that returns, the lines of its header and of its last `ret`.
pub(super) fn edit_sites(module: &str) -> Vec<(usize, usize)> {
    let (mut sites, mut header) = (Vec::new(), 0);
    for (number, line) in module.lines().enumerate() {
        if line.starts_with("define") {
            header = number;
        } else if line.starts_with("  ret ") {
            sites.pop_if(|last: &mut (usize, usize)| last.0 == header);
            sites.push((header, number));
        }
    }
    sites
}
