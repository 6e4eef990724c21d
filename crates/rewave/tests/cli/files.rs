//! Files as users have them: nothing in them is lost, and nothing beyond them is shown.

use std::{fs, io::Write, os::unix::fs::PermissionsExt};

use crate::{MODULE, folder::Folder};

#[test]
fn links_are_written_through() {
    let folder = Folder::new();
    folder.make("dist");
    folder.link("out.s", "dist/step.s");
    folder.link("dist/step.s", "real.s");
    folder.link("out.d", "dist/real.d");
    folder.succeed("build in.ll -o out.s --depfile out.d");
    assert_eq!(folder.read("dist/real.s"), folder.succeed("build in.ll -o - --emit asm"));
    assert!(folder.read("dist/real.d").starts_with(b"out.s:"));

    let real = folder.path("dist/real.s");
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    folder.succeed("build in.ll -o out.s --depfile out.d");
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    assert!(["out.s", "dist/step.s", "out.d"].iter().all(|it| folder.path(it).is_symlink()));
    assert_eq!(fs::read_dir(folder.path("dist")).unwrap().count(), 3, "a draft is left");

    assert_eq!(folder.run("build in.ll -o out.s --depfile dist/real.s").status, 2);
    folder.link("loop.s", "loop.s");
    assert_eq!(folder.run("build in.ll -o loop.s").status, 1);
    assert!(folder.path("loop.s").is_symlink());
}

#[test]
fn a_redirected_standard_output_keeps_what_it_holds() {
    let folder = Folder::new();
    let assembly = folder.succeed("build in.ll -o - --emit asm");
    folder.link("out.s", "/dev/stdout");
    for (arguments, expected) in [
        ("-o /dev/stdout --emit asm", &assembly[..]),
        ("-o /dev/fd/1 --emit asm", &assembly),
        ("-o out.s", &assembly),
        ("-o a.s --depfile /dev/stdout", b"a.s: \\\n  in.ll\nin.ll:\n"),
    ] {
        let mut log = fs::File::create(folder.path("log")).unwrap();
        log.write_all(b"before").unwrap();
        let mut command = folder.command(&format!("build in.ll {arguments}"));
        assert!(command.stdout(log.try_clone().unwrap()).status().unwrap().success());
        log.write_all(b"after").unwrap();
        assert_eq!(folder.read("log"), [b"before", expected, b"after"].concat(), "{arguments}");
    }
}

#[test]
fn the_page_quotes_only_files_that_lie_in_the_project() {
    let folder = Folder::new();
    folder.make("project");
    folder.write("secret.h", "MARKER\n".repeat(30));
    folder.write("project/own.h", "MARKER\n".repeat(30));
    folder.write("project/notes.txt", "MARKER\n".repeat(30));
    folder.link("project/out.h", "../secret.h");
    folder.link("project/up", "..");
    folder.link("project/in.h", "own.h");
    folder.link("project/notes.h", "notes.txt");
    let secret = folder.path("secret.h");
    let kernel = include_str!("../../../../test_data/assembly/unsafe.s");
    for (name, is_quoted) in [
        ("own.h", true),
        ("in.h", true),
        ("out.h", false),
        ("up/secret.h", false),
        ("../secret.h", false),
        (secret.to_str().unwrap(), false),
        ("notes.h", false),
    ] {
        folder.write("project/k.s", kernel.replace("unsafe.hip", name));
        let mut command = folder.command("report k.s --format html");
        let page = command.current_dir(folder.path("project")).output().unwrap().stdout;
        let page = String::from_utf8(page).unwrap();
        assert!(page.contains(name));
        assert_eq!(page.contains("MARKER"), is_quoted, "{name}");
    }
}

fn utf16(text: &str) -> Vec<u8> {
    "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect()
}

#[test]
fn stray_bytes_in_comments_and_utf16_change_nothing() {
    let folder = Folder::new();
    let assembly = folder.succeed("build in.ll -o - --emit asm");
    folder.write("latin.ll", [b"; caf\xe9\n", MODULE.as_bytes()].concat());
    folder.write("wide.ll", utf16(MODULE));
    folder.write("latin.s", [b"// caf\xe9\n", &assembly[..]].concat());
    folder.write("clean.s", assembly);
    let build = |name| folder.succeed(&format!("build {name} -o - --emit hsaco"));
    assert_eq!([build("latin.ll"), build("wide.ll")], [build("in.ll"), build("in.ll")]);
    assert_eq!(build("latin.s"), build("clean.s"));

    let report = String::from_utf8(folder.succeed("report in.ll --format json")).unwrap();
    folder.write("main.json", utf16(&report));
    folder.write("rewave.toml", b"# caf\xe9\n[baseline]\nrules = ['vgprs']");
    folder.write("in.ll", MODULE.replace("v70", "v80"));
    let said = |arguments| String::from_utf8(folder.run(arguments).stdout).unwrap();
    let verdict = said("check in.ll --baseline main.json");
    assert!(
        verdict.contains("the baseline has 71") && verdict.contains("failures: 1"),
        "{verdict}"
    );
    assert!(said("diff main.json in.ll").contains("71 -> 81"));
}
