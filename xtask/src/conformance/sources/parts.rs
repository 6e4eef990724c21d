//! Sources that are compiled a part at a time: their code is clang's, and an edit reruns one part.

use std::{
    fs,
    num::NonZeroUsize,
    sync::{Mutex, atomic::AtomicU32},
};

use anyhow::{Context, Result, ensure};
use rewave_source::{Compiled, Goal, Request, Source};
use rewave_tools::Footprint;
use serde_json::{Value, json};

use super::{Project, watching::Watcher};
use crate::project_root;

const FLAGS: [&str; 5] = ["-nogpuinc", "-nogpulib", "-I.", "-DFLAG=1", "-DWRAPPED=2"];
/// What each kernel writes.
const VALUES: [(&str, u32); 4] = [("first", 111), ("second", 230), ("writes", 7), ("reads", 5)];

pub(super) fn check() -> Result<()> {
    let project = Project::new()?;
    fs::copy(project_root().join("test_data/launcher/kernels.hip"), project.path("kernels.hip"))?;
    project.write("shared.h", "#define SHARED 10\n")?;
    project.write("device.h", "#define DEVICE 20\n")?;
    project.write("rewave.toml", &format!("[clang]\nflags = {FLAGS:?}\n"))?;
    values(&project).context("values")?;
    figures(&project).context("figures")?;
    the_cursor_comes_first(&project).context("the cursor")?;
    for engine in ["native", "llvm"] {
        edits(&project, engine).with_context(|| format!("edits under {engine}"))?;
    }
    messages(&project).context("messages")
}

fn json(project: &Project, line: &str) -> Result<Value> {
    Ok(serde_json::from_str(&project.run(&format!("{line} --format json"), 0)?)?)
}

/// Two parts each have a copy of a function that uses LDS.
fn values(project: &Project) -> Result<()> {
    for engine in ["native", "llvm"] {
        project.run(&format!("rewave build kernels.hip -o out.hsaco --engine {engine}"), 0)?;
        for (kernel, value) in VALUES {
            let arguments = [json!({"type": "i32", "buffer": 1})];
            let launch =
                json!({"kernel": kernel, "grid": [1], "workgroup": [1], "args": arguments});
            project.write("launch.json", &launch.to_string())?;
            let buffers =
                json(project, "rewave run out.hsaco --launch launch.json")?["buffers"].to_string();
            ensure!(
                buffers.contains(&format!("[{value}]")),
                "{engine}'s {kernel} writes {buffers}"
            );
        }
    }
    Ok(())
}

/// The user's flags reach the code generator, and the one that it takes only from a source too.
fn figures(project: &Project) -> Result<()> {
    let fused = "extern \"C\" __attribute__((global)) void k(float *x) {
        #pragma clang fp contract(off)
        *x = x[1] * x[2] + x[3]; }";
    project.write("fused.hip", fused)?;
    // The budget of the function follows from both callers, of which one would fill a part.
    let shared = "#define T(x) x x x x x x x x
        __attribute__((device, noinline)) void f(volatile float *p) {
          float a[100];
          _Pragma(\"unroll\") for (int i = 0; i < 100; i++) a[i] = p[i];
          _Pragma(\"unroll\") for (int i = 0; i < 100; i++) p[99 - i] = a[i];
        }
        extern \"C\" __attribute__((global)) void wide(float *p) { f(p); }
        extern \"C\" __attribute__((global, amdgpu_waves_per_eu(8, 8), amdgpu_flat_work_group_size(1, 64)))
        void k(float *p) { int n = 0; T(T(T(T(n++;)))) f(p); }";
    project.write("shared.hip", shared)?;
    for (file, kernel, more) in [
        ("kernels.hip", "writes", "-O3"),
        ("kernels.hip", "reads", "-O3 -mllvm -amdgpu-kernarg-preload-count=1"),
        ("shared.hip", "_Z1fPVf", "-O3"),
        ("fused.hip", "k", "-O3 -ffp-contract=fast"),
    ] {
        let device = "--offload-arch=gfx942 --offload-device-only --no-gpu-bundle-output";
        project.run(
            &format!("clang++-22 {device} {} {more} -c {file} -o clang.o", FLAGS.join(" ")),
            0,
        )?;
        project.run(&format!("rewave build {file} --engine llvm -o ours.o -- {more}"), 0)?;
        let code = |object: &str| -> Result<Vec<String>> {
            let listing = project
                .run(&format!("llvm-objdump-22 --disassemble-symbols={kernel} {object}"), 0)?;
            let instructions = listing.lines().filter_map(|line| line.strip_prefix('\t'));
            let instructions =
                instructions.filter_map(|line| Some(line.split_once("//")?.0.trim()));
            // Those hold addresses, or pad the function.
            let is_placed = |it: &&str| it.starts_with("s_add") || it.starts_with("s_nop");
            Ok(instructions.filter(|it| !is_placed(it)).map(String::from).collect())
        };
        let (clangs, ours) = (code("clang.o")?, code("ours.o")?);
        ensure!(!clangs.is_empty() && ours == clangs, "with {more}, {ours:?} is not {clangs:?}");
    }
    for flags in ["-fgpu-rdc", "-fgpu-rdc -ffast-math"] {
        project.expect(
            &format!("rewave build fused.hip --engine llvm -o - --emit asm -- {flags}"),
            0,
            "s_endpgm",
        )?;
    }
    let report = json(project, "rewave report kernels.hip --engine llvm")?.to_string();
    ensure!(report.contains("through_lds") && report.contains("\"llvm\""), "{report}");
    project.expect(
        "rewave build kernels.hip --engine llvm -o - --emit asm",
        0,
        ".amdhsa_kernel second",
    )
}

fn the_cursor_comes_first(project: &Project) -> Result<()> {
    let path = project.path("kernels.hip");
    let text = fs::read_to_string(&path)?;
    let flags = FLAGS.map(|flag| flag.replace("-I.", &format!("-I{}", project.path("").display())));
    for (kernel, other) in [("first", "second"), ("second", "first")] {
        let line = text.lines().position(|line| line.contains(&format!("void {kernel}(")));
        let cursor = AtomicU32::new(1 + line.context("the kernel is gone")? as u32);
        let shown = Mutex::new(Vec::new());
        let show = |compiled| shown.lock().expect("nothing panics").push(compiled);
        let request = Request {
            goal: Goal::Code,
            flags: &flags,
            jobs: Some(NonZeroUsize::MIN),
            cursor: Some(&cursor),
            on_progress: Some(&show),
            ..Request::default()
        };
        let last =
            Source::new(path.clone().try_into()?).compile(&request, &mut Footprint::default())?;
        let has = |compiled: &Compiled, name| {
            compiled.code.as_ref().is_some_and(|it| it.function(name).is_some())
        };
        let shown = shown.into_inner().expect("nothing panics");
        let first = shown.first().context("nothing is shown early")?;
        ensure!(
            first.is_partial && has(first, kernel) && !has(first, other),
            "{kernel} is not first"
        );
        ensure!(!last.is_partial && has(&last, other), "{other} does not follow");
    }
    Ok(())
}

/// The disk cache tells how many steps were taken, and a fresh build whether that was enough.
fn edits(project: &Project, engine: &str) -> Result<()> {
    let mut text = fs::read_to_string(project.path("kernels.hip"))?;
    project.write("edited.hip", &text)?;
    let watcher =
        Watcher::with_flags(project, "edited.hip", &format!("-o out.hsaco --engine {engine}"))?;
    watcher.event()?;
    // An edited part leaves two results: its optimised IR, and either engine's code.
    for (old, new, compiled, steps) in [
        ("struct dim3", "\n\nstruct dim3", json!([]), 0),
        (
            "extern \"C\" __global__ void second",
            "\nextern \"C\" __global__ void second",
            json!([]),
            0,
        ),
        ("+ DEVICE;", "+ DEVICE + 3;", json!(["second"]), 2),
    ] {
        let before = project.cache_entries()?;
        text = text.replace(old, new);
        watcher.save(&text)?;
        let event = watcher.event()?;
        ensure!(event["ok"] == true && event["compiled"] == compiled, "after `{new}`: {event}");
        let added = project.cache_entries()? - before;
        ensure!(added == steps, "after `{new}`, {added} results are new");
        project.run(
            &format!("rewave build edited.hip -o fresh.hsaco --no-cache --engine {engine}"),
            0,
        )?;
        let [watched, fresh] = ["out.hsaco", "fresh.hsaco"].map(|it| fs::read(project.path(it)));
        ensure!(watched? == fresh?, "after `{new}`, a fresh build differs");
    }
    // These come from results that were stored for other lines.
    let line = 1 + text.lines().take_while(|line| !line.contains("tile)[1] = x")).count();
    let why = format!("rewave why edited.hip __through_lds --engine {engine}");
    let said = project.run(&why, 0)?;
    ensure!(said.contains(&format!("edited.hip:{line}:")), "`{why}` is not of line {line}: {said}");
    Ok(())
}

fn messages(project: &Project) -> Result<()> {
    let kernel =
        |body: &str| format!("\n\n__attribute__((global)) void k(int *p, int n) {{\n{body}\n}}\n");
    let unrolled = kernel("#pragma unroll\nfor (int i = 0; p[i] < n; i++) p[i + n]++;");
    project.write("k.hip", &unrolled)?;
    project.expect("rewave report k.hip", 0, "k.hip:5:1: warning: loop not unrolled")?;
    project.expect("rewave report k.hip -- -Werror", 1, "k.hip:5:1: error: loop not unrolled")?;
    project
        .write("k.hip", &format!("#pragma clang diagnostic ignored \"-Wpass-failed\"{unrolled}"))?;
    for flags in ["", " -- -Werror"] {
        let said = project.run(&format!("rewave report k.hip --engine llvm{flags}"), 0)?;
        ensure!(!said.contains("unrolled"), "{said}");
    }
    project
        .write("k.hip", &format!("#pragma clang diagnostic error \"-Wpass-failed\"{unrolled}"))?;
    project.expect("rewave report k.hip", 1, "k.hip:5:1: error: loop not unrolled")?;
    project.write("k.hip", &kernel("asm volatile(\"v_bogus v0\");"))?;
    let said = project.run("rewave build k.hip --engine llvm -o k.hsaco", 1)?;
    ensure!(said.contains("`v_bogus` is no instruction") && said.contains("k.hip:3:"), "{said}");
    project.write("k.hip", &kernel("__attribute__((shared)) volatile int a[99999]; a[n] = 1;"))?;
    project.expect("rewave report k.hip --engine llvm", 1, "k.hip:3:30: error: local memory")
}
