//! The command line, as scripts use it.

#[cfg(unix)]
mod files;
mod folder;
#[cfg(unix)]
mod tools;
mod watch;

use serde_json::{Value, json};

use self::folder::Folder;

const MODULE: &str = include_str!("../../../../test_data/cli/scale.ll");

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
    folder.write("latin.ll", b"; caf\xe9\n@a = constant [1 x i8] c\"\xe9\"");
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
    folder.write("in.ll", include_str!("../../../../test_data/cli/shared_lds.ll"));
    for (kernel, offsets) in [("bare", [0, 32]), ("crowded", [36, 64])] {
        let arguments = json!([{"type": "u32", "buffer": 2}]);
        let launch = json!({"kernel": kernel, "grid": [1], "workgroup": [1], "args": arguments});
        folder.write("launch.json", launch.to_string());
        let outcome = folder.json("run in.ll --launch launch.json --format json");
        assert_eq!(outcome["buffers"]["0"], json!(offsets));
    }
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
    let newer = folder.run("llc -mtriple=amdgpu11.00-amd-amdhsa -mattr=+cumode");
    assert_eq!(newer.status, 0);
    assert!(newer.stderr.contains("is compiled for gfx1100:cumode+"));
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
fn spirv_is_built_and_not_reported() {
    let (folder, module) = (Folder::new(), include_str!("../../../../test_data/spirv/small.ll"));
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
}
