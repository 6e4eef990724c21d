//! The modules that are measured, each with one a tenth its size.

use std::{collections::HashMap, fmt::Write};

use rewave_ir::{
    mentions::mentions,
    split::{Key, split},
};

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

/// Every tenth function with those that it names, and all that is not a function.
pub(super) fn tenth_of(module: &str) -> String {
    let items = split(module);
    let names = items.iter().enumerate().filter_map(|(index, item)| match &item.key {
        Some(Key::Symbol(name)) => Some((name.as_str(), index)),
        _ => None,
    });
    let names: HashMap<_, _> = names.collect();
    let is_root =
        |&index: &usize| index % 10 == 0 || !items[index].text(module).starts_with("define");
    let (mut pending, mut is_kept) =
        (Vec::from_iter((0..items.len()).filter(is_root)), vec![false; items.len()]);
    while let Some(index) = pending.pop() {
        if !std::mem::replace(&mut is_kept[index], true) {
            let named = mentions(items[index].text(module)).filter(|it| it.sigil == '@');
            pending.extend(named.filter_map(|it| names.get(&*it.name)));
        }
    }
    let kept = items.iter().zip(is_kept).filter(|it| it.1);
    kept.flat_map(|(item, _)| [item.text(module), "\n"]).collect()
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
