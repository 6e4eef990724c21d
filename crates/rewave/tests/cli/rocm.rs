//! How HIP's headers and the device libraries are found, and what is said when they are not.

use std::process::Command;

use crate::folder::Folder;

/// Like clang, it stops unless it is given each part or told to do without. The source is its IR,
/// but for a line with `#include`, which needs the headers.
const CLANG: &str = r#"
[ "$1" = --version ] && echo 'Some clang version 21.1.3 (1)' && exit
echo "$@" > arguments
fail() { echo "clang: error: $1" >&2; exit 1; }
case "$*" in
  *-nogpulib*) ;;
  *-lib-path=*/newer/*) fail "cannot open file '/newer/amdgcn/bitcode/ocml.bc': Unknown attribute" ;;
  *-lib-path=* | *--rocm-path=*) ;;
  *) fail "cannot find ROCm device library; provide its path" ;;
esac
for word; do [ "$source" = -o ] && output=$word; source=$word; done
case "$*" in
  *--hip-path=* | *--rocm-path=*) ;;
  *-nogpuinc*) grep -q '#include' "$source" && fail "'hip/hip_runtime.h' file not found" ;;
  *'-x hip'*) fail "cannot find HIP runtime; provide its path" ;;
esac
case "$*" in *'-###'*) echo '"-cc1" "-S"' >&2; exit ;; esac
grep -q typo "$source" && fail "expected ';'"
grep -E '^(define|declare)' "$source" > "$output" || :
"#;
const BARE: &str = "define amdgpu_kernel void @k() { ret void }\n";
const CALLING: &str = "define amdgpu_kernel void @k() { call void @_Z7barrierj(i32 1) ret void }
declare hidden void @_Z7barrierj(i32)\n";

impl Folder {
    pub(crate) fn with_clang() -> Folder {
        let including = format!("#include <hip/hip_runtime.h>\n{BARE}");
        let folder = Folder::with(&[("k.hip", &including), ("bare.hip", BARE), ("k.cl", CALLING)]);
        folder.script("clang", CLANG);
        folder
    }

    pub(crate) fn install_headers(&self, prefix: &str, major: u32) {
        self.make(&format!("{prefix}/include/hip"));
        self.write(&format!("{prefix}/include/hip/hip_runtime.h"), "");
        let parts = [("MAJOR", major), ("MINOR", 2), ("PATCH", 345)];
        let lines = parts.map(|(part, number)| format!("#define HIP_VERSION_{part} {number}\n"));
        self.write(&format!("{prefix}/include/hip/hip_version.h"), lines.concat());
    }

    fn install_libraries(&self, parent: &str, processor: &str) {
        let folder = format!("{parent}/amdgcn/bitcode");
        self.make(&folder);
        self.write(&format!("{folder}/ocml.bc"), "BC..clang version 19.1.7");
        self.write(&format!("{folder}/oclc_isa_version_{processor}.bc"), "");
    }

    /// With ROCm in the folder `rocm`, if anywhere.
    pub(crate) fn with_rocm(&self, arguments: &str) -> Command {
        let mut command = self.command(arguments);
        command.env("CLANG", "./clang").env("ROCM_PATH", "rocm");
        command.env_remove("VIRTUAL_ENV").env_remove("CONDA_PREFIX");
        command
    }

    /// All that it prints, and what clang was last given.
    #[track_caller]
    fn outcome(&self, command: &mut Command, status: i32) -> (String, String) {
        let output = command.output().unwrap();
        let root = format!("{}/", self.path("").canonicalize().unwrap().display());
        let text = |bytes: Vec<u8>| String::from_utf8(bytes).unwrap().replace(&root, "");
        let said = text([output.stdout, output.stderr].concat());
        assert_eq!(output.status.code(), Some(status), "{said}");
        (said, text(std::fs::read(self.path("arguments")).unwrap_or_default()))
    }
}

#[test]
fn each_layout_is_found() {
    let wheel = "env/lib/python3.12/site-packages/_rocm_sdk_core";
    let multiarch = format!("/lib/{}-linux-gnu", std::env::consts::ARCH);
    for (variable, prefix, layout) in [
        ("ROCM_PATH", "env", ""),
        ("ROCM_PATH", "env", &multiarch),
        ("ROCM_PATH", "env", "/lib/llvm-17/lib/clang/17"),
        ("CONDA_PREFIX", "env", "/lib"),
        ("CONDA_PREFIX", wheel, "/lib/llvm/lib/clang/23/lib"),
        ("VIRTUAL_ENV", wheel, "/lib/llvm"),
    ] {
        let folder = Folder::with_clang();
        folder.install_headers(prefix, 7);
        folder.install_libraries(&format!("{prefix}{layout}"), "942");
        let mut command = folder.with_rocm("build k.hip -o k.co");
        let (_, given) = folder.outcome(command.env_remove("ROCM_PATH").env(variable, "env"), 0);
        let expected = format!(
            "--hip-path={prefix} --hip-version=7.2.345 -cxx-isystem {prefix}/include \
             --rocm-device-lib-path={prefix}{layout}/amdgcn/bitcode --offload-arch"
        );
        assert!(given.starts_with(&expected), "{given}");
    }
}

#[test]
fn a_wheels_clang_is_found_and_a_clang_keeps_to_its_own_rocm() {
    let folder = Folder::with_clang();
    let wheel = "env/lib/python3.13/site-packages/_rocm_sdk_core";
    for prefix in [wheel, "other"] {
        folder.install_headers(prefix, 7);
        folder.make(&format!("{prefix}/lib/llvm/bin"));
        folder.script(&format!("{prefix}/lib/llvm/bin/clang"), CLANG);
    }
    let mut command = folder.with_rocm("build k.hip -o k.co");
    command.env_remove("ROCM_PATH").env("VIRTUAL_ENV", "env");
    let (_, given) = folder.outcome(command.env_remove("CLANG"), 0);
    assert!(given.starts_with(&format!("--hip-path={wheel} ")), "{given}");
    let (_, given) = folder.outcome(command.env("CLANG", "other/lib/llvm/bin/clang"), 0);
    assert!(given.starts_with("--hip-path=other "), "{given}");
}

#[test]
fn the_users_flags_come_before_any_search() {
    let folder = Folder::with_clang();
    folder.install_headers("rocm", 7);
    folder.install_libraries("rocm", "942");
    for (flag, gets_headers, gets_libraries) in [
        ("--rocm-path=/own", false, false),
        ("--hip-path=/own", false, true),
        ("-nogpuinc", false, true),
        ("--rocm-device-lib-path=/own", true, false),
        ("-nogpulib", true, false),
    ] {
        let mut command = folder.with_rocm(&format!("report bare.hip -- {flag}"));
        let (_, given) = folder.outcome(&mut command, 0);
        let got = ["--hip-path=rocm", "-lib-path=rocm"].map(|it| given.contains(it));
        assert_eq!(got, [gets_headers, gets_libraries], "{given}");
    }
}

#[test]
fn libraries_that_know_the_processor_are_preferred() {
    let folder = Folder::with_clang();
    folder.install_libraries("rocm", "90a");
    let (said, _) = folder.outcome(&mut folder.with_rocm("build k.cl -o k.co"), 1);
    assert!(said.contains("those in rocm/amdgcn/bitcode are too old for gfx942"), "{said}");
    folder.install_libraries("rocm/lib", "942");
    let (_, given) = folder.outcome(&mut folder.with_rocm("report k.cl"), 0);
    assert!(given.starts_with("--rocm-device-lib-path=rocm/lib/amdgcn/bitcode "), "{given}");
}

#[test]
fn old_headers_are_told_the_wave_size() {
    let folder = Folder::with_clang();
    folder.install_headers("rocm", 6);
    for (flags, lanes) in [
        ("gfx942", 64),
        ("gfx1100", 32),
        ("gfx1100:wavefrontsize64+", 64),
        ("gfx1100 -- -mwavefrontsize64 -mno-wavefrontsize64", 32),
    ] {
        let mut command = folder.with_rocm(&format!("report k.hip --mcpu {flags}"));
        let (_, given) = folder.outcome(&mut command, 0);
        assert!(given.contains(&format!("-D__AMDGCN_WAVEFRONT_SIZE={lanes} ")), "{given}");
    }
}

#[test]
fn a_file_that_needs_a_missing_part_gets_one_message() {
    let folder = Folder::with_clang();
    folder.write("bare.cl", BARE);
    let libraries =
        "k.cl needs ROCm's device libraries for `barrier`, and none were found: install";
    for (arguments, status, start) in [
        ("k.hip -o k.co", 1, "error: k.hip needs HIP's headers, which were not found".into()),
        ("k.cl -o k.co", 1, format!("error: {libraries}")),
        ("k.cl -o k.hipfb --mcpu gfx90a,gfx942", 1, format!("error: {libraries}")),
        ("k.cl -o k.o", 0, format!("warning: {libraries}")),
        ("bare.hip -o k.co", 0, String::new()),
        ("bare.cl -o k.co", 0, String::new()),
    ] {
        let (said, _) =
            folder.outcome(&mut folder.with_rocm(&format!("build {arguments}")), status);
        assert!(said.starts_with(&start), "{said}");
        assert_eq!(said.lines().count(), start.lines().count(), "{said}");
    }
    folder.write("bare.hip", "typo");
    let (said, _) = folder.outcome(&mut folder.with_rocm("report bare.hip"), 1);
    assert!(said.contains("expected ';'") && said.contains("If bare.hip needs them"), "{said}");
}

#[test]
fn libraries_that_clang_cannot_read_stop_only_a_file_that_needs_them() {
    let folder = Folder::with_clang();
    folder.install_libraries("newer", "942");
    folder.outcome(folder.with_rocm("build bare.hip -o k.co").env("ROCM_PATH", "newer"), 0);
    let mut command = folder.with_rocm("build k.cl -o k.co");
    let (said, _) = folder.outcome(command.env("ROCM_PATH", "newer"), 1);
    assert!(said.contains("clang cannot use those in newer/amdgcn/bitcode (cannot open"), "{said}");
}

#[test]
fn doctor_shows_what_is_found() {
    let folder = Folder::with_clang();
    folder.install_headers("rocm", 7);
    folder.install_libraries("rocm", "942");
    let (said, _) = folder.outcome(&mut folder.with_rocm("doctor"), 0);
    for line in [
        "clang, version 21.1.3\n",
        "ok  HIP's headers     rocm/include, version 7.2.345\n",
        "ok  device libraries  rocm/amdgcn/bitcode, built by LLVM 19\n",
        "ok  HIP               clang compiles a kernel for gfx942\n",
    ] {
        assert!(said.contains(line), "{said}");
    }
    let (said, _) = folder.outcome(&mut folder.with_rocm("doctor --mcpu gfx950"), 0);
    assert!(said.contains("are too old for gfx950") && !said.contains("compiles"), "{said}");
    folder.script("clang", &CLANG.replace("21.1.3", "14.0.6"));
    let (said, _) = folder.outcome(&mut folder.with_rocm("doctor"), 0);
    assert!(said.starts_with("NO  clang") && said.contains("14.0.6, is too old"), "{said}");
}
