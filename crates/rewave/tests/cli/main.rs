//! The command, as scripts and editors use it.

#[cfg(unix)]
mod files;
mod folder;
mod inputs;
mod libraries;
mod lsp;
#[cfg(unix)]
mod rocm;
#[cfg(unix)]
mod tools;
mod transcripts;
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
fn a_bundle_is_laid_out_as_clangs() {
    const PAGE: usize = 4096;
    let folder = Folder::with(&[("k.ll", "define amdgpu_kernel void @k() { ret void }")]);
    let build = |rest: &str| folder.succeed(&format!("build k.ll -o - --mcpu {rest}"));
    let mut header = [&b"__CLANG_OFFLOAD_BUNDLE__"[..], &3_u64.to_le_bytes()].concat();
    let mut pages = Vec::new();
    for (id, content) in [
        ("host-x86_64-unknown-linux-gnu-", Vec::new()),
        ("hipv4-amdgcn-amd-amdhsa--gfx1100", build("gfx1100:cumode+ --emit hsaco")),
        ("hipv4-amdgcn-amd-amdhsa--gfx942:xnack-", build("gfx942:xnack- --emit hsaco")),
    ] {
        pages.resize(pages.len().next_multiple_of(PAGE), 0);
        let numbers = [PAGE + pages.len(), content.len(), id.len()];
        header.extend(numbers.iter().flat_map(|&it| (it as u64).to_le_bytes()).chain(id.bytes()));
        pages.extend(content);
    }
    header.resize(PAGE, 0);
    assert!(build("gfx942:xnack-,gfx1100:cumode+ --emit bundle") == [header, pages].concat());

    folder.succeed("build in.ll -o one.hipfb");
    assert!(folder.read("one.hipfb")[PAGE..] == folder.succeed("build in.ll -o - --emit hsaco"));
}

#[test]
fn line_endings_and_a_byte_order_mark_change_nothing() {
    let folder = Folder::new();
    folder.write("windows.ll", format!("\u{feff}{}", MODULE.replace('\n', "\r\n")));
    let build = |name| folder.succeed(&format!("build {name} -o - --emit hsaco"));
    assert_eq!(build("windows.ll"), build("in.ll"));
}

#[test]
fn an_error_keeps_the_last_output_and_the_other_figures() {
    let folder = Folder::new();
    folder.write("out.co", "last good");
    folder.write("in.ll", MODULE.replace("i32 %x, 3", "i32 %z, 3"));
    let finished = folder.run("build in.ll -o out.co");
    assert_eq!(finished.status, 1);
    assert_eq!(folder.read("out.co"), b"last good");

    let finished = folder.run("report in.ll --format json");
    let functions = &serde_json::from_slice::<Value>(&finished.stdout).unwrap()["functions"];
    assert_eq!((finished.status, &functions[0]["resources"]), (1, &Value::Null));
    assert_eq!(functions[1]["unknown_callees"], json!(["_Z6scaledi"]));
}

#[test]
fn bytes_that_are_no_text_are_refused() {
    let folder = Folder::new();
    folder.write("latin.ll", b"; caf\xe9\n@a = constant [1 x i8] c\"\xe9\"");
    folder.write("in.bc", b"BC\xc0\xde");
    folder.expect("report latin.ll", 1, &["latin.ll:2: this is not UTF-8"]);
    folder.expect("report in.bc", 1, &["needs `llvm-dis`"]);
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
fn bad_settings_of_a_server_are_named_and_not_repeated() {
    let folder = Folder::new();
    // Its port is ours, and nothing gets as far as calling it.
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    for name in ["URL", "SECRET", "TOKEN", "LAYOUT", "READ_ONLY", "SECONDS"] {
        let name = format!("REWAVE_REMOTE_{name}");
        let mut command = folder.command("cache");
        command.env_clear().env("REWAVE_CACHE_DIR", folder.path(".cache"));
        command.env("REWAVE_REMOTE_URL", format!("http://{}", listener.local_addr().unwrap()));
        command.env("REWAVE_REMOTE_SECRET", "sixteen or more bytes").env(&name, "a hidden");
        let output = command.output().unwrap();
        let said = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(2), "{said}");
        assert!(said.contains(&name) && !said.contains("hidden"), "{said}");
    }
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
fn spirv_is_built() {
    let (folder, module) = (Folder::new(), include_str!("../../../../test_data/spirv/small.ll"));
    folder.write("k.ll", module);
    folder.write("saved.ll", format!("\u{feff}{}", module.replace('\n', "\r\n")));
    folder.succeed("build k.ll -o k.spv --spirv-version 1.2");
    assert_eq!(folder.read("k.spv")[..8], [3, 2, 0x23, 7, 0, 2, 1, 0]);
    let saved = folder.succeed("build saved.ll -o - --emit spirv --spirv-version 1.2 --no-cache");
    assert_eq!(saved, folder.read("k.spv"));
}
