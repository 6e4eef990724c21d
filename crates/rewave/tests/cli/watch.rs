//! `watch`, whatever happens to the files under it.

use std::{
    fs,
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
    sync::mpsc::{self, Receiver},
    time::Duration,
};

use serde_json::{Value, json};

use crate::{MODULE, folder::Folder};

struct Watcher {
    child: Child,
    lines: Receiver<String>,
}

impl Watcher {
    fn start(mut command: Command) -> Watcher {
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let (sender, lines) = mpsc::channel();
        let mut printed =
            BufReader::new(child.stdout.take().unwrap()).lines().map_while(Result::ok);
        std::thread::spawn(move || printed.try_for_each(|line| sender.send(line)));
        Watcher { child, lines }
    }

    fn line(&self) -> String {
        self.lines.recv_timeout(Duration::from_secs(60)).expect("`watch` is silent")
    }

    fn event(&self) -> Value {
        serde_json::from_str(&self.line()).unwrap()
    }

    /// A change of several steps may fail on the way.
    fn until(&self, ok: bool) -> Value {
        std::iter::repeat_with(|| self.event()).find(|event| event["ok"] == ok).unwrap()
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }
}

/// A module that differs for each number.
fn version(number: u32) -> String {
    MODULE.replace("%x, 3", &format!("%x, {number}"))
}

#[test]
fn watch_follows_saves_and_survives_broken_ones() {
    let folder = Folder::new();
    let watcher = Watcher::start(folder.command("watch in.ll -o out.co --format json --no-cache"));
    let expect = |ok: bool, compiled: &[&str], moved: &[&str]| {
        let event = watcher.event();
        let found = ["event", "ok", "compiled", "resources_changed"].map(|field| &event[field]);
        assert_eq!(json!(found), json!(["built", ok, compiled, moved]), "{event}");
        event
    };
    let both = ["_Z6scaledi", "scale"];
    expect(true, &both, &both);

    // The same content is no change, so the next event is that of the rename.
    folder.write("in.ll", MODULE);
    folder.write("draft", MODULE.replace("v70", "v80"));
    fs::rename(folder.path("draft"), folder.path("in.ll")).unwrap();
    expect(true, &both[..1], &both);
    let good = folder.read("out.co");

    folder.write("in.ll", MODULE.replace("v70", "v80").replace("load", "lode"));
    assert_eq!(expect(false, &[], &[])["diagnostics"][0]["line"], 13);
    folder.write("in.ll", b"\xff");
    assert!(expect(false, &[], &[])["error"].as_str().unwrap().contains("not UTF-8"));
    assert_eq!(folder.read("out.co"), good);

    folder.write("in.ll", MODULE.replace("v70", "v80").replace("%x, 3", "%x, 7"));
    expect(true, &both, &[]);
    assert_eq!(folder.read("out.co"), folder.succeed("build in.ll -o - --emit hsaco"));
}

#[test]
fn watch_takes_several_inputs_and_runs_a_command_after_each_good_build() {
    let folder = Folder::new();
    folder.write("b.ll", MODULE);
    let mut command = folder.command("watch in.ll b.ll -o out --emit obj --exec");
    command.arg("echo ran $REWAVE_INPUT $REWAVE_OUTPUT");
    let watcher = Watcher::start(command);
    let until = |last: &str| {
        Vec::from_iter(
            std::iter::repeat_with(|| watcher.line()).take_while(|it| !it.starts_with(last)),
        )
    };
    until("ran in.ll out/in.o");
    assert!(until("ran b.ll out/b.o")[0].ends_with("compiled nothing"), "the cache has it all");
    assert_eq!(folder.read("out/b.o"), folder.read("out/in.o"));

    folder.write("in.ll", "nonsense");
    until("in.ll: failed");
    folder.write("b.ll", MODULE.replace("v70", "v100"));
    let told = until("ran");
    assert!(told[0].starts_with("b.ll: built"), "{told:?}");
    assert!(told[2].contains("71 -> 101") && told[2].ends_with("7 -> 4  scale"), "{told:?}");
}

#[test]
fn watch_marks_bounds() {
    let folder = Folder::new();
    let module = "declare void @far() define amdgpu_kernel void @k() { call void @far() ret void }";
    folder.write("k.ll", module);
    let watcher = Watcher::start(folder.command("watch k.ll"));
    let [_, _, row] = std::array::from_fn(|_| watcher.line());
    assert_eq!(Vec::from_iter(row.split_whitespace()), ["<=128", "<=102", "0+", ">=4", "k"]);
}

#[test]
fn watch_writes_spirv() {
    let (folder, module) = (Folder::new(), include_str!("../../../../test_data/spirv/small.ll"));
    folder.write("k.ll", module);
    let watcher = Watcher::start(folder.command("watch k.ll -o k.spvasm --format json --no-cache"));
    assert_eq!(watcher.event()["compiled"], json!(["pick", "sum"]));
    folder.write("draft", module.replace("add i24", "mul i24"));
    folder.rename("draft", "k.ll");
    assert_eq!(watcher.event()["compiled"], json!(["sum"]));
    assert!(String::from_utf8(folder.read("k.spvasm")).unwrap().contains("OpIMul"));
}

#[cfg(unix)]
#[test]
fn watch_follows_folders_and_links_that_are_replaced() {
    let folder = Folder::new();
    let put = |name: &str, number| {
        folder.make(&format!("{name}/gen"));
        folder.write(&format!("{name}/gen/k.ll"), version(number));
    };
    put("a", 5);
    folder.link("current", "a");
    let watcher = Watcher::start(folder.command("watch current/gen/k.ll -o out.s --format json"));
    let is_fresh = || {
        watcher.until(true);
        assert_eq!(folder.read("out.s"), folder.succeed("build current/gen/k.ll -o - --emit asm"));
    };
    is_fresh();

    fs::remove_dir_all(folder.path("a/gen")).unwrap();
    watcher.until(false);
    put("a", 7);
    is_fresh();

    put("b", 9);
    folder.rename("a", "old");
    folder.rename("b", "a");
    is_fresh();
    put("a", 11);
    is_fresh();

    folder.link("draft", "old");
    folder.rename("draft", "current");
    is_fresh();
    put("old", 13);
    is_fresh();
}

#[cfg(unix)]
#[test]
fn watch_outlives_its_working_folder() {
    let folder = Folder::new();
    folder.make("work");
    folder.write("work/k.ll", version(5));
    let mut command = folder.command("watch k.ll -o out.s --format json");
    command.current_dir(folder.path("work"));
    let watcher = Watcher::start(command);
    watcher.until(true);
    fs::remove_dir_all(folder.path("work")).unwrap();
    watcher.until(false);
    folder.make("work");
    folder.write("work/k.ll", version(7));
    watcher.until(true);
    assert_eq!(folder.read("work/out.s"), folder.succeed("build work/k.ll -o - --emit asm"));
}

#[test]
fn watch_restores_its_output() {
    let folder = Folder::new();
    folder.make("dist");
    let watcher = Watcher::start(folder.command("watch in.ll -o dist/out.s --format json"));
    watcher.until(true);
    let good = folder.read("dist/out.s");
    let is_restored = || {
        watcher.until(true);
        assert_eq!(folder.read("dist/out.s"), good);
    };
    fs::remove_file(folder.path("dist/out.s")).unwrap();
    is_restored();
    folder.write("dist/out.s", "another program's");
    is_restored();
    // In one step, or the output could be back before its folder is gone.
    fs::rename(folder.path("dist"), folder.path("elsewhere")).unwrap();
    assert!(watcher.until(false)["error"].as_str().unwrap().contains("cannot write dist/out.s"));
    folder.make("dist");
    is_restored();
}

#[test]
fn watch_follows_the_target_in_tritons_json() {
    let (folder, json) = (Folder::new(), include_str!("../../../../test_data/triton/scale.json"));
    folder.write("k.llir", include_str!("../../../../test_data/triton/scale.llir"));
    folder.write("k.json", &json[..50]);
    let watcher = Watcher::start(folder.command("watch k.llir -o k.s --format json"));
    watcher.until(false);
    for target in ["gfx90a", "gfx950"] {
        folder.write("k.json", json.replace("gfx90a", target));
        watcher.until(true);
        assert!(String::from_utf8(folder.read("k.s")).unwrap().contains(target));
    }
}

#[cfg(unix)]
#[test]
fn watch_notices_that_headers_have_been_installed() {
    let folder = Folder::with_clang();
    folder.write(
        "k.hip",
        "define amdgpu_kernel void @k() { ret void }\n#include <hip/hip_runtime.h>",
    );
    let watcher = Watcher::start(folder.with_rocm("watch k.hip -o k.co --format json"));
    assert!(watcher.event()["error"].as_str().unwrap().contains("needs HIP's headers"));
    folder.install_headers("rocm", 7);
    assert_eq!(watcher.until(true)["compiled"], json!(["k"]));
}
