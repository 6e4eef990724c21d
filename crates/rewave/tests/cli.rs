//! The command line, as scripts use it.

use std::{
    fs,
    io::{BufRead, BufReader},
    path::PathBuf,
    process::{Child, Command, Stdio},
    sync::mpsc,
    time::Duration,
};

use serde_json::{Value, json};

const MODULE: &str = include_str!("../../../test_data/cli/scale.ll");

/// A scratch folder that holds `in.ll`.
struct Folder(tempfile::TempDir);

struct Finished {
    status: i32,
    stdout: Vec<u8>,
    stderr: String,
}

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("in.ll", MODULE);
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_rewave"));
        command.args(arguments.split(' ')).current_dir(&self.0).env("NO_COLOR", "1");
        command
            .env("LLVM_DIS", self.path("absent"))
            .env("CLANG", self.path("absent"))
            .env("REWAVE_CACHE_DIR", self.path("cache"))
            .stdin(fs::File::open(self.path("in.ll")).unwrap());
        command
    }

    fn run(&self, arguments: &str) -> Finished {
        let output = self.command(arguments).output().unwrap();
        let stderr = String::from_utf8(output.stderr).unwrap();
        Finished { status: output.status.code().unwrap(), stdout: output.stdout, stderr }
    }

    fn succeed(&self, arguments: &str) -> Vec<u8> {
        let finished = self.run(arguments);
        assert_eq!((finished.status, finished.stderr.as_str()), (0, ""));
        finished.stdout
    }

    fn json(&self, arguments: &str) -> Value {
        serde_json::from_slice(&self.succeed(arguments)).unwrap()
    }
}

#[test]
fn the_ending_or_emit_chooses_the_form() {
    const ELF_TYPE: usize = 16;
    let folder = Folder::new();
    for (name, emit) in [("a.hsaco", "hsaco"), ("a.o", "obj"), ("a.s", "asm")] {
        folder.succeed(&format!("build in.ll -o {name}"));
        let piped = folder
            .succeed(&format!("build - -o - --emit {emit} --jobs 1 --no-cache --mcpu gfx942"));
        assert_eq!(piped, folder.read(name));
    }
    assert_eq!([folder.read("a.hsaco")[ELF_TYPE], folder.read("a.o")[ELF_TYPE]], [3, 1]);
    assert!(String::from_utf8(folder.read("a.s")).unwrap().contains(".amdhsa_kernel scale"));
}

#[test]
fn line_endings_and_a_byte_order_mark_change_nothing() {
    let folder = Folder::new();
    folder.write("windows.ll", format!("\u{feff}{}", MODULE.replace('\n', "\r\n")));
    let build = |name| folder.succeed(&format!("build {name} -o - --emit hsaco"));
    assert_eq!(build("windows.ll"), build("in.ll"));
}

#[test]
fn an_error_shows_its_place_and_keeps_the_last_output() {
    let folder = Folder::new();
    folder.write("out.co", "last good");
    folder.write("in.ll", MODULE.replace("i32 %x, 3", "i32 %z, 3"));
    let finished = folder.run("build in.ll -o out.co");
    let expected = "\
error: there is no value named `%z`
 --> in.ll:5:16
  |
5 |   %y = mul i32 %z, 3
  |                ^^ in scaled(int)

";
    assert_eq!((finished.status, finished.stderr.as_str()), (1, expected));
    assert_eq!(folder.read("out.co"), b"last good");

    let finished = folder.run("report in.ll --format json");
    let functions = &serde_json::from_slice::<Value>(&finished.stdout).unwrap()["functions"];
    assert_eq!((finished.status, &functions[0]["resources"]), (1, &Value::Null));
    assert_eq!(functions[1]["unknown_callees"], json!(["_Z6scaledi"]));
}

#[test]
fn bad_usage_and_bad_input_have_their_statuses() {
    let folder = Folder::new();
    folder.write("latin.ll", b"\n; caf\xe9");
    folder.write("in.bc", b"BC\xc0\xde");
    folder.write("k.cl", "kernel void k() {}");
    for (arguments, status, part) in [
        ("build in.ll -o out.txt", 2, "--emit"),
        ("build in.ll -o in.ll --emit asm", 2, "is the input"),
        ("build in.ll -o a.s --mcpu gfx1", 2, "unknown target `gfx1`"),
        ("build in.ll -o a.s --jobs 0", 2, "--jobs"),
        ("watch -", 2, "needs files"),
        ("build in.ll -o nowhere/a.s", 1, "cannot write nowhere/a.s"),
        ("report absent.ll", 1, "cannot read absent.ll"),
        ("watch absent.ll", 1, "cannot watch absent.ll"),
        ("report latin.ll", 1, "latin.ll:2: this is not UTF-8"),
        ("report in.bc", 1, "needs `llvm-dis`"),
        ("report k.cl", 1, "needs clang"),
    ] {
        let finished = folder.run(arguments);
        assert_eq!(finished.status, status, "{arguments}");
        assert!(
            finished.stderr.contains(part) && finished.stdout.is_empty(),
            "{}",
            finished.stderr
        );
    }
}

#[test]
fn reports() {
    let folder = Folder::new();
    let report = folder.json("report in.ll --format json");
    let head = ["schema", "target", "engine"].map(|field| &report[field]);
    assert_eq!(json!(head), json!([1, "gfx942", "native"]));
    assert_eq!(report["maxima"]["num_vgpr"], 71);
    let kernel = &report["functions"][1];
    let fields = ["name", "kind", "callees", "lds_bytes", "dynamic_lds", "occupancy", "limiter"];
    assert_eq!(
        json!(fields.map(|field| &kernel[field])),
        json!(["scale", "kernel", ["_Z6scaledi"], 0, false, 7, "vgpr"])
    );
    assert_eq!(kernel["resources"]["num_vgpr"], 71);
    assert_eq!(report["functions"][0]["occupancy"], Value::Null);

    let table = String::from_utf8(folder.succeed("report in.ll")).unwrap();
    let row = |name| {
        table
            .lines()
            .find(|line| line.ends_with(name))
            .unwrap()
            .split_whitespace()
            .collect::<Vec<_>>()
    };
    assert_eq!((row("scale")[0], &row("scale")[7..]), ("71", &["7", "VGPRs", "scale"][..]));
    assert_eq!(row("scaled(int)")[0], "71");
}

#[test]
fn run_takes_ir_or_a_code_object() {
    let folder = Folder::new();
    let arguments = json!([{"type": "i32", "buffer": [1, -2, 5]}]);
    let launch = json!({"kernel": "scale", "grid": [3], "workgroup": [3], "args": arguments});
    folder.write("launch.json", launch.to_string());
    folder.succeed("build in.ll -o out.co");
    for input in ["in.ll", "out.co"] {
        let outcome = folder.json(&format!("run {input} --launch launch.json --format json"));
        assert_eq!(outcome["buffers"]["0"], json!([3, -6, 15]));
    }
}

#[test]
fn a_shared_callee_finds_each_kernels_lds() {
    let folder = Folder::new();
    folder.write("in.ll", include_str!("../../../test_data/cli/shared_lds.ll"));
    for (kernel, offsets) in [("bare", [0, 32]), ("crowded", [36, 64])] {
        let arguments = json!([{"type": "u32", "buffer": 2}]);
        let launch = json!({"kernel": kernel, "grid": [1], "workgroup": [1], "args": arguments});
        folder.write("launch.json", launch.to_string());
        let outcome = folder.json("run in.ll --launch launch.json --format json");
        assert_eq!(outcome["buffers"]["0"], json!(offsets));
    }
}

struct Watcher(Child);

impl Drop for Watcher {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

#[test]
fn watch_follows_saves_and_survives_broken_ones() {
    let folder = Folder::new();
    let mut command = folder.command("watch in.ll -o out.co --format json --no-cache");
    let mut watcher = Watcher(command.stdout(Stdio::piped()).spawn().unwrap());
    let (sender, events) = mpsc::channel();
    let mut lines = BufReader::new(watcher.0.stdout.take().unwrap()).lines().map_while(Result::ok);
    std::thread::spawn(move || lines.try_for_each(|line| sender.send(line)));
    let expect = |ok: bool, compiled: &[&str], moved: &[&str]| {
        let event: Value =
            serde_json::from_str(&events.recv_timeout(Duration::from_secs(60)).unwrap()).unwrap();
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
    command.arg("echo ran $REWAVE_INPUT $REWAVE_OUTPUT").stdout(Stdio::piped());
    let mut watcher = Watcher(command.spawn().unwrap());
    let mut lines = BufReader::new(watcher.0.stdout.take().unwrap()).lines().map_while(Result::ok);
    let mut until =
        |last: &str| Vec::from_iter(lines.by_ref().take_while(|line| !line.starts_with(last)));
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
fn llc_takes_the_flags_of_llc() {
    let folder = Folder::new();
    folder.succeed(
        "llc -mtriple=amdgcn-amd-amdhsa --mcpu gfx942 -mattr=-xnack -O2 -filetype=obj in.ll",
    );
    assert_eq!(
        folder.read("in.o"),
        folder.succeed("build in.ll --mcpu gfx942:xnack- --emit obj -o -")
    );
    assert_eq!(folder.succeed("llc -O3"), folder.succeed("build in.ll --emit asm -o -"));
    for flags in ["-global-isel", "-mtriple=x86_64", "-mcpu=gfx942 -mattr=+cumode", "-o"] {
        assert_eq!(folder.run(&format!("llc in.ll {flags}")).status, 2, "{flags}");
    }
}

#[test]
fn the_cache_is_filled_shown_and_cleared() {
    let folder = Folder::new();
    let holds = |action: &str, count: u32| {
        let shown = String::from_utf8(folder.succeed(action)).unwrap();
        assert!(shown.contains(&format!("entries  {count}\n")), "{shown}");
    };
    folder.succeed("report in.ll --no-cache");
    holds("cache", 0);
    folder.succeed("report in.ll");
    holds("cache show", 3);
    holds("cache clear", 0);
}

#[test]
fn depfiles_and_completions() {
    let folder = Folder::new();
    folder.succeed("build in.ll -o $a#.o --depfile a.d");
    assert_eq!(folder.read("a.d"), b"$$a\\#.o: \\\n  in.ll\nin.ll:\n");
    assert_eq!(folder.run("build in.ll -o a.o --depfile ./in.ll").status, 2);
    assert!(String::from_utf8(folder.succeed("completions bash")).unwrap().contains("--depfile"));
}

#[test]
fn spirv_is_built_watched_and_not_reported() {
    let (folder, module) = (Folder::new(), include_str!("../../../test_data/spirv/small.ll"));
    folder.write("k.ll", module);
    folder.write("saved.ll", format!("\u{feff}{}", module.replace('\n', "\r\n")));
    folder.succeed("build k.ll -o k.spv --spirv-version 1.2");
    assert_eq!(folder.read("k.spv")[..8], [3, 2, 0x23, 7, 0, 2, 1, 0]);
    let saved = folder.succeed("build saved.ll -o - --emit spirv --spirv-version 1.2 --no-cache");
    assert_eq!(saved, folder.read("k.spv"));
    for (arguments, status, part) in [
        ("report k.ll", 1, "is for spirv64"),
        ("build k.ll -o k.hsaco", 1, "is for spirv64"),
        ("build in.ll -o in.spv", 1, "whose triple is `spirv64`"),
        ("build k.ll -o k.spv --spirv-version 2.0", 2, "1.6"),
        ("build k.ll -o k.spv --spirv-ext SPV_none", 2, "SPV_INTEL_inline_assembly"),
    ] {
        let finished = folder.run(arguments);
        assert!(finished.status == status && finished.stderr.contains(part), "{}", finished.stderr);
    }

    let mut command = folder.command("watch k.ll -o k.spvasm --format json --no-cache");
    let mut watcher = Watcher(command.stdout(Stdio::piped()).spawn().unwrap());
    let lines = BufReader::new(watcher.0.stdout.take().unwrap()).lines();
    let mut events = lines.map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap());
    assert_eq!(events.next().unwrap()["compiled"], json!(["pick", "sum"]));
    folder.write("draft", module.replace("add i24", "mul i24"));
    fs::rename(folder.path("draft"), folder.path("k.ll")).unwrap();
    assert_eq!(events.next().unwrap()["compiled"], json!(["sum"]));
    assert!(String::from_utf8(folder.read("k.spvasm")).unwrap().contains("OpIMul"));
}
