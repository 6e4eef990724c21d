//! How LLVM's tools are found and run. Shell scripts stand in for them.

use std::{
    fs,
    os::unix::{fs::PermissionsExt, process::ExitStatusExt},
    process::Command,
};

use crate::folder::Folder;

impl Folder {
    pub(crate) fn script(&self, name: &str, body: &str) {
        rewave_fixtures::write_script(&self.path(name), body);
    }
}

#[test]
fn llvm_dis_is_found_wherever_llc_is() {
    let folder = Folder::new();
    folder.write("in.bc", b"BC\xc0\xde");
    for name in ["rocm/llvm/bin", "llvm", "linked", "old"] {
        folder.make(name);
    }
    let disassembler = "echo 'define amdgpu_kernel void @found() { ret void }'";
    folder.script("rocm/llvm/bin/llvm-dis", disassembler);
    folder.script("llvm/llvm-dis", disassembler);
    folder.script("llvm/llc", "");
    folder.link("linked/llc", "../llvm/llc");
    folder.script("old/llvm-dis-16", "echo too old >&2; exit 1");
    for (path, rocm, said) in [
        ("absent", "rocm", "found"),
        ("linked", "absent", "found"),
        ("old", "rocm", "found"),
        ("old", "absent", "too old"),
    ] {
        let mut command = folder.command("report in.bc");
        command.env_remove("LLVM_DIS").env("PATH", folder.path(path)).env("ROCM_PATH", rocm);
        let output = command.output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(text.contains(said) && output.status.success() == (said == "found"), "{text}");
    }
}

#[test]
fn a_projects_files_choose_neither_the_compiler_nor_its_plugins() {
    let folder = Folder::new();
    folder.make("build");
    folder.script("clang", "echo \"$@\" > arguments; exit 1");
    folder.script("build/clang", "echo \"$@\" > theirs; exit 1");
    folder.write("k.cl", "");
    let entry =
        r#"[{"directory": ".", "file": "../k.cl", "command": "./clang -DA @more -c ../k.cl"}]"#;
    folder.write("build/compile_commands.json", entry);
    folder.write("build/more", "-Xclang -load -Xclang /a.so -DB -B. -ftime-trace");
    folder.write("rewave.toml", "[clang]\nflags = ['-fplugin=/b.so', '-DC']");
    let report = |flags| {
        let mut command = folder.command(&format!("report k.cl -- {flags}"));
        String::from_utf8(command.env("CLANG", "./clang").output().unwrap().stderr).unwrap()
    };
    let said = report("-fplugin=/own.so");
    assert!(said.contains("compile_commands.json gives `-Xclang -load -Xclang /a.so`"), "{said}");
    assert!(said.contains("rewave.toml gives `-fplugin=/b.so`"), "{said}");
    assert!(!folder.path("build/arguments").exists());

    let repeated = "-Xclang -load -Xclang /a.so -fplugin=/b.so";
    report(repeated);
    let arguments = String::from_utf8(folder.read("build/arguments")).unwrap();
    assert!(arguments.contains(&format!("-O2 -DA -DB -DC {repeated} -g")), "{arguments}");
    assert!(!folder.path("build/theirs").exists());

    folder.write("@more.cl", "");
    assert!(folder.run("report @more.cl").stderr.contains("its name starts with `@`"));
}

#[test]
fn temporary_files_are_private_and_go_with_a_signal() {
    let folder = Folder::new();
    folder.make("tmp");
    folder.write("k.cl", "");
    for (signal, number) in [("INT", 2), ("TERM", 15), ("HUP", 1)] {
        let body =
            format!("cp -Rp tmp seen{number}; echo $$ > pid; kill -{signal} $PPID; exec sleep 600");
        folder.script("clang", &body);
        // A signal that this process has been told to ignore is ignored by rewave too.
        let is_heeded = Command::new("sh").args(["-c", &format!("kill -{signal} $$")]).status();
        if is_heeded.unwrap().success() {
            assert_ne!(signal, "TERM");
            continue;
        }
        let mut command = folder.command("watch k.cl");
        command.env("CLANG", "./clang").env("TMPDIR", folder.path("tmp"));
        assert_eq!(command.status().unwrap().signal(), Some(number));

        let scratch = fs::read_dir(folder.path(&format!("seen{number}"))).unwrap().next().unwrap();
        assert_eq!(scratch.unwrap().metadata().unwrap().permissions().mode() & 0o777, 0o700);
        assert_eq!(fs::read_dir(folder.path("tmp")).unwrap().count(), 0);
        let mut probe = Command::new("sh");
        probe.args(["-c", "kill -0 $(cat pid) 2>/dev/null"]).current_dir(folder.path("."));
        assert!(!probe.status().unwrap().success(), "clang runs on");
    }
}
