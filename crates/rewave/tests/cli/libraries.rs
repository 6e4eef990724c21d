//! Libraries that embed many code objects.

use serde_json::json;

use crate::folder::Folder;

/// How a library for x86-64 starts.
const HOST: &[u8] = b"\x7fELF\x02\x01\x01\0\0\0\0\0\0\0\0\0\x03\0\x3e\0";

/// A kernel whose callee takes this many VGPRs.
fn bundle(folder: &Folder, targets: &str, vgprs: u32) -> Vec<u8> {
    let last = vgprs - 1;
    let module = format!(
        r#"define hidden void @_Z6scaledi() noinline {{
             call void asm sideeffect "v_mov_b32 v{last}, 0", "~{{v{last}}}"()
             ret void
           }}
           define amdgpu_kernel void @scale() {{ call void @_Z6scaledi() ret void }}"#
    );
    folder.write("in.ll", module);
    folder.succeed(&format!("build in.ll --mcpu {targets} --emit bundle -o -"))
}

/// A bundle for gfx942 that claims to be for a processor that rewave does not know.
fn unknown_bundle(folder: &Folder) -> Vec<u8> {
    const PROCESSOR_IN_ELF: usize = 4096 + 48;
    let mut bytes = bundle(folder, "gfx942", 71);
    let id = bytes.windows(6).position(|it| it == b"gfx942").unwrap();
    bytes[id..id + 6].copy_from_slice(b"gfx803");
    bytes[PROCESSOR_IN_ELF] = 0x2a;
    bytes
}

#[test]
fn an_unknown_target_is_named_and_the_others_are_checked() {
    let folder = Folder::new();
    let unknown = unknown_bundle(&folder);
    folder.write("lib/both.so", [HOST, &unknown, &bundle(&folder, "gfx1100,gfx942", 71)].concat());
    folder.write("lib/host.so", HOST);
    let named = "lib/both.so: rewave does not know gfx803";
    folder.expect("check lib --mcpu all", 0, &[named, "passed: 1 file", "Kernels: 2"]);
    folder.expect("report lib/both.so --mcpu all", 0, &[named, "gfx942", "gfx1100"]);
    assert!(!folder.expect("check lib --mcpu gfx942", 0, &["Kernels: 1"]).contains("gfx803"));

    folder.write("old/only.so", [HOST, &unknown].concat());
    folder.expect("check old/only.so --mcpu all", 1, &["unknown target `gfx803`"]);
    folder.expect("check old", 1, &["does not know gfx803", "no code that rewave can check"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_folders_links_and_other_files_change_nothing() {
    use std::{ffi::OsStr, os::unix::ffi::OsStrExt};

    let folder = Folder::new();
    folder.write("lib/libk.so.1", [HOST, &bundle(&folder, "gfx942", 71)].concat());
    for (name, target) in [("lib/libk.so", "libk.so.1"), ("lib/up", ".."), ("lib/gone", "absent")] {
        folder.link(name, target);
    }
    std::fs::write(folder.path("lib").join(OsStr::from_bytes(b"caf\xe9.txt")), "").unwrap();
    folder.expect("check lib", 0, &["passed: 1 file", "Kernels: 1"]);
}

#[test]
fn a_name_that_comes_again_is_numbered_and_still_judged() {
    let folder = Folder::new();
    let first = bundle(&folder, "gfx942", 71);
    folder.write("lib.so", [HOST, &first, &bundle(&folder, "gfx942", 81)].concat());
    let report = folder.json("report lib.so --format json --name scale#2");
    assert_eq!(report["functions"][1]["callees"], json!(["_Z6scaledi#2"]));
    assert_eq!(report["maxima"]["num_vgpr"], 81);

    folder.write("rewave.toml", "budget = [{ name = 'scale', vgprs = 72 }]");
    folder.expect(
        "check lib.so",
        1,
        &["`scale#2` has 81 VGPRs", "(see scaled(int)", "failures: 1"],
    );
    folder.expect("report lib.so --format html", 0, &["set by this kernel -> scaled(int)#2"]);
    folder.expect("why lib.so scale#2", 0, &["set by scale#2 -> scaled(int)#2"]);
}

#[test]
fn a_damaged_code_object_fails_and_spoils_no_other() {
    const SECTIONS_IN_ELF: usize = 4096 + 43;
    let folder = Folder::new();
    let mut damaged = bundle(&folder, "gfx942", 71);
    damaged[SECTIONS_IN_ELF] = 0x7f;
    folder.write("lib.so", [HOST, &damaged, &bundle(&folder, "gfx1100", 71)].concat());
    let phrases = ["cannot read lib.so: the code object is truncated", "Kernels: 1, failures: 1"];
    folder.expect("check lib.so --mcpu all", 1, &phrases);
}

#[test]
fn the_relocatable_objects_of_an_archive_call_one_another() {
    let caller = "declare void @far() define amdgpu_kernel void @k() { call void @far() ret void }";
    let folder = Folder::with(&[("a.ll", caller), ("b.ll", "define void @far() { ret void }")]);
    let object = |name| folder.run(&format!("build {name} --emit obj -o -")).stdout;
    folder.write("lib.a", [&b"!<arch>\n"[..], &object("a.ll"), &object("b.ll")].concat());
    let kernel = &folder.json("report lib.a --format json")["functions"][0];
    assert_eq!((&kernel["callees"], &kernel["unknown_callees"]), (&json!(["far"]), &json!([])));
}

#[test]
fn a_baseline_follows_a_library_to_its_next_version() {
    let folder = Folder::new();
    folder.write("old/libk.so.1.0", [HOST, &bundle(&folder, "gfx1100,gfx942", 71)].concat());
    folder.write("old.json", folder.succeed("report old --mcpu all --format json"));
    folder.write("new/libk.so.1.1", [HOST, &bundle(&folder, "gfx1100,gfx942", 72)].concat());
    let phrases = ["in new/libk.so.1.1 on gfx942, `scale` has 72 VGPRs", "failures: 2"];
    folder.expect("check new --mcpu all --baseline old.json", 1, &phrases);

    folder.write("new/libk.so.1.1", [HOST, &bundle(&folder, "gfx90a", 71)].concat());
    folder.expect("check new --baseline old.json", 1, &["0 reports of new/libk.so.1.1 for gfx90a"]);
}

#[test]
fn a_library_that_is_cut_before_its_code_fails() {
    const SECTIONS_IN_ELF: usize = 40;
    const HEADER_SIZE_IN_ELF: usize = 52;
    let folder = Folder::new();
    let code = bundle(&folder, "gfx942", 71);
    let mut header = HOST.to_vec();
    header.resize(64, 0);
    header[SECTIONS_IN_ELF..][..8].copy_from_slice(&(64 + code.len() as u64).to_le_bytes());
    header[HEADER_SIZE_IN_ELF] = 64;
    folder.write("lib/whole.so", [&header[..], &code].concat());
    folder.expect("check lib", 0, &["Kernels: 1"]);
    folder.write("lib/cut.so", header);
    folder.expect("check lib", 1, &["cannot read lib/cut.so: the file is truncated", "Kernels: 1"]);
}

#[test]
fn an_entry_that_is_no_code_object_is_not_passed_over_in_silence() {
    let folder = Folder::new();
    let mut bytes = bundle(&folder, "gfx1100,gfx942", 71);
    let mut start_first_with = |magic: &[u8]| {
        bytes[4096..][..4].copy_from_slice(magic);
        folder.write("k.hipfb", &bytes);
    };
    start_first_with(b"BC\xc0\xde");
    folder.expect("check k.hipfb --mcpu all", 0, &["bitcode or SPIR-V for gfx1100 is left out"]);
    assert!(!folder.expect("check k.hipfb --mcpu gfx942", 0, &[]).contains("bitcode"));
    start_first_with(&[0; 4]);
    folder.expect("check k.hipfb --mcpu all", 1, &["an entry of the offload bundle", "Kernels: 1"]);
    folder.expect("check k.hipfb --mcpu gfx942", 0, &["Kernels: 1"]);
}

#[test]
#[cfg(unix)]
fn links_that_hide_code_are_named() {
    let folder = Folder::new();
    folder.write("lib/k.hipfb", bundle(&folder, "gfx942", 71));
    folder.write("other/k.hipfb", bundle(&folder, "gfx942", 71));
    folder.link("lib/out", "../other");
    folder.link("lib/self", ".");
    let shown = folder.expect("check lib", 0, &["lib/out is a link to a folder"]);
    assert!(!shown.contains("lib/self"));
    assert!(!folder.expect("check lib lib/out", 0, &["Kernels: 2"]).contains("link"));
    folder.link("lib/gone.hsaco", "absent");
    folder.expect("check lib", 1, &["cannot read lib/gone.hsaco"]);
}

#[test]
#[cfg(unix)]
fn a_files_name_starts_no_line() {
    let folder = Folder::with(&[("lib/a\n::error::.hsaco", ""), ("lib/b\n::error::.ll", "stray")]);
    for inputs in ["lib", "lib/b\n::error::.ll"] {
        let errors = folder.run(&format!("check {inputs} --format github")).stderr;
        assert!(errors.contains(r"b\n::error::.ll"), "{errors}");
        assert!(!errors.lines().any(|line| line.trim_start().starts_with("::")), "{errors}");
    }
}

#[test]
fn a_baseline_tells_two_versions_apart_and_names_a_lost_target() {
    let folder = Folder::new();
    folder.write("lib/libk.so.1", [HOST, &bundle(&folder, "gfx942", 71)].concat());
    folder.write("lib/libk.so.2", [HOST, &bundle(&folder, "gfx1100,gfx942", 81)].concat());
    folder.write("old.json", folder.succeed("report lib --format json"));
    assert!(!folder.expect("check lib --baseline old.json", 0, &[]).contains("warning"));

    folder.write("lib/libk.so.2", [HOST, &bundle(&folder, "gfx942", 81)].concat());
    folder.expect("check lib --baseline old.json", 0, &["lib/libk.so.2 has no code for gfx1100"]);
    let listed = folder.expect("check lib --baseline old.json --mcpu gfx942", 0, &[]);
    assert!(!listed.contains("warning"));
}
