//! `watch` on sources. After each change to the tree, its output must be a fresh build's.

use std::{
    fs,
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
    sync::mpsc::{self, Receiver},
    time::Duration,
};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::Project;

/// Notes each run of clang.
const LOGGING_CLANG: &str = "#!/bin/sh\necho \"$@\" >> \"$0.log\"\nexec clang-22 \"$@\"\n";
const KERNEL: &str = "__attribute__((global)) void k(int *out) { out[0] = N; }\n";

pub(super) struct Watcher<'a> {
    project: &'a Project,
    file: &'a str,
    child: Child,
    lines: Receiver<String>,
}

impl Drop for Watcher<'_> {
    fn drop(&mut self) {
        _ = (self.child.kill(), self.child.wait());
    }
}

impl<'a> Watcher<'a> {
    fn start(project: &'a Project, file: &'a str) -> Result<Self> {
        Self::with_flags(project, file, "-o out.s --no-cache")
    }

    pub(super) fn with_flags(project: &'a Project, file: &'a str, flags: &str) -> Result<Self> {
        project.write("tools/clang", LOGGING_CLANG)?;
        project.run("chmod +x tools/clang", 0)?;
        let mut command = Command::new(&project.rewave);
        command.args(["watch", file, "--format", "json"]).args(flags.split(' '));
        project
            .within(&mut command)
            .env("CLANG", "tools/clang")
            .env("TMPDIR", project.path("tools"));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let (sender, lines) = mpsc::channel();
        let printed = BufReader::new(child.stdout.take().expect("it is piped")).lines();
        std::thread::spawn(move || {
            printed.map_while(Result::ok).try_for_each(|it| sender.send(it))
        });
        Ok(Watcher { project, file, child, lines })
    }

    /// Replaces the source in one step. One that is emptied and then written may be built twice.
    pub(super) fn save(&self, text: &str) -> Result<()> {
        self.project.write("draft", text)?;
        Ok(fs::rename(self.project.path("draft"), self.project.path(self.file))?)
    }

    pub(super) fn event(&self) -> Result<Value> {
        let line = self.lines.recv_timeout(Duration::from_secs(60)).context("`watch` is silent")?;
        Ok(serde_json::from_str(&line)?)
    }

    fn fails(&self, reason: &str) -> Result<()> {
        while !self.event().context(reason.to_owned())?["error"].to_string().contains(reason) {}
        Ok(())
    }

    /// Waits for a fresh build's output, in which the kernel stores `value`. A change of several
    /// steps may give others on the way.
    fn stores(&self, value: u32) -> Result<()> {
        // Outside the project, whose folders `watch` is looking at meanwhile.
        let elsewhere = tempfile::tempdir()?;
        let fresh = elsewhere.path().join("fresh.s");
        let mut build = Command::new(&self.project.rewave);
        build.args(["build", self.file, "--no-cache", "-o"]).arg(&fresh);
        let built = self.project.within(&mut build).output()?;
        ensure!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));
        let fresh = fs::read_to_string(fresh)?;
        ensure!(fresh.contains(&format!(", {value}\n")), "a fresh build does not store {value}");
        loop {
            let event = self.event().with_context(|| format!("{value} is never stored"))?;
            if event["ok"] == true && fs::read_to_string(self.project.path("out.s"))? == fresh {
                return Ok(());
            }
        }
    }

    /// How each run of clang since the last call stood to the preamble.
    fn runs(&self) -> Result<Vec<&'static str>> {
        let log = fs::read_to_string(self.project.path("tools/clang.log"))?;
        self.project.write("tools/clang.log", "")?;
        let kind = |line: &str| {
            ["-###", "-emit-pch", "-include-pch"].into_iter().find(|it| line.contains(it))
        };
        Ok(log.lines().map(|line| kind(line).unwrap_or("whole")).collect())
    }
}

pub(super) fn check() -> Result<()> {
    edits(&Project::new()?).context("edits")?;
    headers(&Project::new()?).context("headers")?;
    configuration(&Project::new()?).context("configuration")?;
    runs_of_clang(&Project::new()?).context("runs of clang")?;
    preambles(&Project::new()?).context("preambles")
}

fn edits(project: &Project) -> Result<()> {
    let watcher = Watcher::start(project, "gather.cl")?;
    let expect = |ok: bool, compiles: bool| -> Result<()> {
        let event = watcher.event()?;
        let has_compiled = event["compiled"] != json!([]);
        ensure!(event["ok"] == ok && has_compiled == compiles, "{event}");
        if ok {
            project.run("rewave build gather.cl -o fresh.s --no-cache", 0)?;
            let [watched, fresh] = ["out.s", "fresh.s"].map(|it| fs::read(project.path(it)));
            ensure!(watched? == fresh?, "the precompiled preamble changed the output");
        }
        Ok(())
    };
    expect(true, true)?;
    for (file, old, new, ok, compiles) in [
        ("gather.cl", "data[0]", "data[1]", true, true),
        ("gather.cl", "kernel void", "\nkernel void", true, false),
        ("tile.h", "16", "32", true, true),
        ("rewave.toml", "=1", "=2", true, true),
        ("gather.cl", "tile.h", "new.h", false, false),
    ] {
        project.replace(file, old, new)?;
        expect(ok, compiles)?;
    }
    fs::rename(project.path("tile.h"), project.path("new.h"))?;
    expect(true, false)
}

fn headers(project: &Project) -> Result<()> {
    let flags = "[clang]\nflags = ['-nogpuinc', '-Ifirst', '-isystem', 'second']\n";
    project.write("rewave.toml", flags)?;
    project.write("k.hip", &format!("#include \"sub/n.h\"\n{KERNEL}"))?;
    let watcher = Watcher::start(project, "k.hip")?;
    watcher.fails("'sub/n.h' file not found")?;
    for (name, text, value) in [
        ("second/sub/n.h", "#define N 21", 21),
        ("second/sub/n.h", "#define N 22", 22),
        ("first/sub/n.h", "#define N 23", 23),
        ("sub/n.h", "#if __has_include(<more.h>)\n#define N 25\n#else\n#define N 24\n#endif", 24),
        ("second/more.h", "", 25),
        (
            "sub/n.h",
            "#define HAS(x) __has_include(x)\n#if HAS(\"a/b.h\")\n#define N 27\n#else\n#define N 26\n#endif",
            26,
        ),
        ("sub/a/b.h", "", 27),
    ] {
        project.write(name, text)?;
        watcher.stores(value)?;
    }
    fs::remove_dir_all(project.path("sub"))?;
    watcher.stores(23)?;
    project.write("other/sub/n.h", "#define N 28")?;
    fs::rename(project.path("first"), project.path("old"))?;
    fs::rename(project.path("other"), project.path("first"))?;
    watcher.stores(28)?;

    // The same after the preamble.
    project
        .write("k.hip", &format!("#include <more.h>\nstruct S;\n#include \"late.h\"\n{KERNEL}"))?;
    watcher.fails("'late.h' file not found")?;
    for (name, value) in [("second/late.h", 29), ("late.h", 30)] {
        project.write(name, &format!("#define N {value}"))?;
        watcher.stores(value)?;
    }
    Ok(())
}

fn configuration(project: &Project) -> Result<()> {
    project.write("rewave.toml", "[clang")?;
    project.write("src/k.cl", "kernel void k(global int *out) { *out = N; }\n")?;
    let watcher = Watcher::start(project, "src/k.cl")?;
    watcher.fails("rewave.toml")?;
    fs::remove_file(project.path("rewave.toml"))?;
    watcher.fails("undeclared identifier")?;
    project.write("build/compile_commands.json", "[{")?;
    watcher.fails("compile_commands.json")?;
    let entry = json!([{"directory": ".", "file": "../src/k.cl", "command": "cc @flags.rsp"}]);
    project.write("build/compile_commands.json", &entry.to_string())?;
    watcher.fails("there is no response file")?;
    project.write("build/forced.h", "#undef N\n#define N 33")?;
    for (name, text, value) in [
        ("build/flags.rsp", "-DN=31", 31),
        ("src/rewave.toml", "[clang]\nflags = ['-DN=32']", 32),
        ("build/flags.rsp", "-include forced.h", 33),
        ("build/forced.h", "#undef N\n#define N 34", 34),
    ] {
        project.write(name, text)?;
        watcher.stores(value)?;
    }
    Ok(())
}

fn source(value: u32) -> String {
    format!("#include \"n.h\"\nconstexpr int N = {value};\n{KERNEL}")
}

/// Each change is one step and is awaited, since two in a row may or may not share a build.
fn runs_of_clang(project: &Project) -> Result<()> {
    project.write("rewave.toml", "[clang]\nflags = ['-nogpuinc']\n")?;
    // For such a type clang goes back to the source, and checks its size.
    let header = "#include <stddef.h>\nnamespace { struct S { __attribute__((device)) int f() { return 1; } }; }\n";
    project.write("n.h", header)?;
    project.write("k.hip", &source(41))?;
    let watcher = Watcher::start(project, "k.hip")?;
    watcher.stores(41)?;
    watcher.runs()?;
    watcher.save(&(source(42) + "// It grows.\n"))?;
    watcher.stores(42)?;
    let runs = watcher.runs()?;
    ensure!(runs == ["-include-pch"], "an edit ran clang as {runs:?}");

    for entry in fs::read_dir(project.path("tools"))? {
        let preamble = entry?.path().join("preamble.pch");
        preamble.exists().then(|| fs::write(preamble, "damaged")).transpose()?;
    }
    watcher.save(&source(48))?;
    watcher.stores(48)?;
    let runs = watcher.runs()?;
    ensure!(runs == ["-include-pch", "whole"], "with a damaged preamble, clang ran as {runs:?}");
    Ok(())
}

fn preambles(project: &Project) -> Result<()> {
    project.write("rewave.toml", "[clang]\nflags = ['-nogpuinc']\n")?;
    project.write("n.h", "")?;
    project.write("k.hip", &source(41))?;
    let watcher = Watcher::start(project, "k.hip")?;
    watcher.stores(41)?;

    // A precompiled header forgets these pragmas, and cannot end within braces.
    for (header, rest, value) in [
        (
            "#define N 43\n#pragma push_macro(\"N\")\n#undef N\n#define N 0",
            "#pragma pop_macro(\"N\")",
            43,
        ),
        (
            "#define N 44\n#pragma redefine_extname f g",
            "extern \"C\" __attribute__((global)) void f() {}",
            44,
        ),
        ("#define N 45\nnamespace open {", "}", 45),
        ("#define N 46\n#pragma GCC visibility push(default)", "#pragma GCC visibility pop", 46),
        // Nor does it keep that host code may set a variable, or how floats are evaluated.
        (
            "#define N 49\nstatic __attribute__((constant)) int c = 3;\ninline void *set() { return &c; }",
            "__attribute__((global)) void get(int *out) { *out = c; }",
            49,
        ),
        (
            "#define N 50\n#pragma clang fp eval_method(double)",
            "__attribute__((global)) void f(float *x) { *x = x[0] * x[1] + x[2]; }",
            50,
        ),
    ] {
        project.write("n.h", header)?;
        project.write("k.hip", &format!("#include \"n.h\"\n{rest}\n{KERNEL}"))?;
        watcher.stores(value)?;
    }

    // The header that restores a macro is entered both in the preamble and after it.
    project.write("push.h", "#pragma push_macro(\"N\")\n#undef N\n#define N 0")?;
    project.write("pop.h", "#pragma pop_macro(\"N\")")?;
    project.write(
        "n.h",
        "#define N 51\n#include \"push.h\"\n#include \"pop.h\"\n#include \"push.h\"",
    )?;
    project
        .write("k.hip", &format!("#include \"n.h\"\nstruct S;\n#include \"pop.h\"\n{KERNEL}"))?;
    watcher.stores(51)?;

    // An error in a header counts only once a kernel reaches it.
    for used in
        ["int g(); inline BOTH int f() { return g(); }", "int v; inline BOTH int f() { return v; }"]
    {
        project.write("n.h", &format!("#define BOTH __attribute__((host, device))\n{used}"))?;
        project.write("k.hip", &source(52))?;
        watcher.stores(52)?;
        project.write("k.hip", &format!("#include \"n.h\"\n#define N f()\n{KERNEL}"))?;
        watcher.fails("reference to __host__")?;
    }

    // The command line comes before the headers, and only then.
    project.write(
        "rewave.toml",
        "[clang]\nflags = ['-nogpuinc', '-DM=1', '-UL', '-include', 'o.h']",
    )?;
    project.write("o.h", "#undef K\n#define K 1")?;
    project.write("n.h", "#undef K\n#undef M\n#define K 10\n#define L 20\n#define M 30")?;
    project.write("k.hip", &format!("#include \"n.h\"\n#define N K + L + M\n{KERNEL}"))?;
    watcher.stores(60)
}
