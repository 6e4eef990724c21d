//! `rewave cc` beside clang alone, through random edits of all that an object depends on.

use std::fs;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::sources::Project;
use crate::{llvm, project_root};

const EDITS: u32 = 16;
const KERNELS: [&str; 4] = ["first", "second", "writes", "reads"];
const FLAGS: &str = "-x hip --offload-arch=gfx942 --offload-arch=gfx1100 -nogpuinc -nogpulib -O2 \
    -Iearly -Ilate -MMD -MF out.d -c kernels.hip -o out.o";

pub(super) fn check() -> Result<String> {
    llvm::require(&["clang++-22", "llvm-nm-22", "llvm-readelf-22"])?;
    let project = project()?;
    let mut random = fastrand::Rng::with_seed(1);
    let mut flag = 0;
    for step in 0..=EDITS {
        // Few values, so that earlier versions come back and are found in the cache.
        let value = random.u32(1..3);
        let edit = if step == 0 { "nothing" } else { edit(&project, step % 8, value, &mut flag)? };
        compare(&project, flag).with_context(|| format!("at step {step}, after editing {edit}"))?;
    }
    one_kernel_is_compiled(&project)?;
    native_code_gives_the_same_values(&project)?;
    the_host_does_the_same(&project)?;
    other_commands(&project)?;
    budgets(&project)?;
    Ok(format!("{EDITS} edits give clang's values, depfiles and messages, and no stale object"))
}

fn project() -> Result<Project> {
    let project = Project::new()?;
    fs::copy(project_root().join("test_data/launcher/kernels.hip"), project.path("kernels.hip"))?;
    project.write("late/shared.h", "#define SHARED 0\n")?;
    project.write("device.h", "#define DEVICE 0\n")?;
    set_compiler(&project, 0)?;
    for kernel in KERNELS {
        let arguments = [json!({"type": "i32", "buffer": 1})];
        let launch = json!({"kernel": kernel, "grid": [1], "workgroup": [1], "args": arguments});
        project.write(&format!("{kernel}.json"), &launch.to_string())?;
    }
    Ok(project)
}

/// A wrapper that adds flags of its own, as hipcc does.
fn set_compiler(project: &Project, value: u32) -> Result<()> {
    project.write("compiler", &format!("#!/bin/sh\nexec clang++-22 -DWRAPPED={value} \"$@\"\n"))?;
    project.run("chmod +x compiler", 0).map(drop)
}

fn edit(project: &Project, kind: u32, value: u32, flag: &mut u32) -> Result<&'static str> {
    let toggle = |name: &str, text: String| match fs::remove_file(project.path(name)) {
        Ok(()) => Ok(()),
        Err(_) => project.write(name, &text),
    };
    let (what, edited) = match kind {
        0 => ("a header", project.write("late/shared.h", &format!("#define SHARED {value}\n"))),
        1 => ("a kernel", project.replace("kernels.hip", "(100)", &format!("(100) + {value}"))),
        2 => (
            "a shadowing header",
            toggle("early/shared.h", "#warning here\n#define SHARED 9\n".into()),
        ),
        3 => ("an optional header", toggle("optional.h", format!("#define OPTIONAL {value}\n"))),
        4 => (
            "a device's header",
            project.replace("device.h", "DEVICE ", &format!("DEVICE {value} + ")),
        ),
        5 => (
            "host code",
            project.replace("kernels.hip", "return 300", &format!("return 300 + {value}")),
        ),
        6 => ("the compiler", set_compiler(project, value)),
        _ => {
            *flag += value;
            ("a flag", Ok(()))
        }
    };
    edited.map(|()| what)
}

fn command(launcher: &str, flag: u32) -> String {
    format!("{launcher}./compiler -DFLAG={flag} {FLAGS}")
}

/// What each kernel of the object writes.
fn values(project: &Project) -> Result<Vec<Value>> {
    let run = |kernel| {
        let printed = project.run(
            &format!("rewave run out.o --mcpu gfx942 --launch {kernel}.json --format json"),
            0,
        )?;
        let buffers = serde_json::from_str::<Value>(&printed)?["buffers"].take();
        ensure!(!buffers.is_null(), "{printed}");
        Ok(buffers)
    };
    KERNELS.into_iter().map(run).collect()
}

fn compare(project: &Project, flag: u32) -> Result<()> {
    let build = |launcher: &str| -> Result<_> {
        _ = fs::remove_file(project.path("out.d"));
        _ = fs::remove_file(project.path("out.o"));
        let messages = project.run(&command(launcher, flag), 0)?;
        Ok((messages, fs::read_to_string(project.path("out.d"))?, values(project)?))
    };
    let object = || fs::read(project.path("out.o"));
    let clangs = build("env ")?;
    let ours = build("rewave cc ")?;
    ensure!(ours == clangs, "clang gives {clangs:?}, and we give {ours:?}");
    let reused = object()?;
    ensure!(build("rewave cc ")? == clangs && object()? == reused, "a second build differs");

    fs::rename(project.path("cache"), project.path("kept"))?;
    build("rewave cc ")?;
    ensure!(object()? == reused, "the object differs from one that is built with an empty cache");
    fs::remove_dir_all(project.path("cache"))?;
    fs::rename(project.path("kept"), project.path("cache"))?;
    let shown = project.run("rewave cache", 0)?;
    ensure!(!shown.contains("passed on"), "{shown}");
    Ok(())
}

/// Each build stores its result, and each part that it compiles for each of the two devices or the host.
fn one_kernel_is_compiled(project: &Project) -> Result<()> {
    let build = || project.run(&command("rewave cc ", 0), 0).and_then(|_| project.cache_entries());
    let before = build()?;
    project.replace("kernels.hip", "struct dim3", "\n\nstruct dim3")?;
    ensure!(build()? == before + 1, "moving lines compiles a part");
    project.replace("kernels.hip", "(200)", "(201)")?;
    ensure!(build()? == before + 4, "an edit of one kernel does not compile just its part");
    project.replace("kernels.hip", "return 300", "return 301")?;
    ensure!(build()? == before + 6, "an edit of host code does not compile just its part");
    Ok(())
}

/// The host's code is linked from parts, and must still be one object to the linker and the runtime.
fn the_host_does_the_same(project: &Project) -> Result<()> {
    for name in ["host.hip", "runtime.cpp"] {
        fs::copy(project_root().join("test_data/launcher").join(name), project.path(name))?;
    }
    project.run("clang++-22 -c runtime.cpp", 0)?;
    let flags = "-x hip --offload-arch=gfx942 -nogpuinc -nogpulib -c host.hip";
    for more in ["-O2", "-O0 -fPIC", "-O3 -ffunction-sections -fdata-sections -fvisibility=hidden"]
    {
        let run = |launcher: &str| -> Result<_> {
            project.run(&format!("{launcher}clang++-22 {flags} {more} -o one.o"), 0)?;
            project.run(&format!("{launcher}clang++-22 {flags} {more} -DMAIN -o two.o"), 0)?;
            let listed = project.run("llvm-nm-22 one.o two.o", 0)?;
            let symbols = listed.lines().filter_map(|line| line.get(17..));
            // Those have a hash of the command line, or the number of a function.
            let is_stable =
                |it: &&str| !["__hip_", "GCC_", ".L"].iter().any(|part| it.contains(part));
            let symbols = Vec::from_iter(symbols.filter(is_stable).map(String::from));
            let mut printed = String::new();
            for linker in ["bfd", "lld"] {
                project.run(
                    &format!("clang++-22 -fuse-ld={linker} one.o two.o runtime.o -o program"),
                    0,
                )?;
                printed += &project.run("env ./program", 0)?;
            }
            Ok((symbols, printed))
        };
        let clangs = run("env ")?;
        let ours = run("rewave cc ")?;
        ensure!(ours == clangs, "with {more}, clang gives {clangs:?}, and we give {ours:?}");
        let sections = project.run("llvm-readelf-22 --sections one.o", 0)?;
        ensure!(!sections.contains("addrsig"), "with {more} it was compiled whole");
        ensure!(ours.1.contains("launches the kernel _ZL5plainPi"), "{}", ours.1);
    }
    Ok(())
}

fn native_code_gives_the_same_values(project: &Project) -> Result<()> {
    project.run(&command("rewave cc ", 0), 0)?;
    let (llvms, object) = (values(project)?, fs::read(project.path("out.o"))?);
    project.run(&command("rewave cc --engine native ", 0), 0)?;
    ensure!(values(project)? == llvms, "the native engine gives other values");
    ensure!(fs::read(project.path("out.o"))? != object, "the native engine gives LLVM's code");
    Ok(())
}

fn other_commands(project: &Project) -> Result<()> {
    project.expect("rewave cc clang++-22 --version", 0, "clang version")?;
    project.run(&format!("{} -fgpu-rdc", command("rewave cc ", 0)), 0)?;
    project.expect(
        &format!("{} -UFLAG", command("rewave cc ", 0)),
        1,
        "undeclared identifier 'FLAG'",
    )?;
    for reason in ["does not compile with -c", "has -fgpu-rdc", "reports an error"] {
        project.expect("rewave cache", 0, reason)?;
    }
    Ok(())
}

fn budgets(project: &Project) -> Result<()> {
    project.write("rewave.toml", "budget = [{ name = 'first', lds = 0 }]\n")?;
    fs::remove_file(project.path("out.o"))?;
    let source = fs::read_to_string(project.path("kernels.hip"))?;
    let line = 1 + source.lines().take_while(|line| !line.contains("void first")).count();
    project.expect(&command("rewave cc ", 0), 1, &format!("kernels.hip:{line}: error: "))?;
    ensure!(!project.path("out.o").exists(), "a kernel over its budget is written");
    Ok(())
}
