//! SPIR-V through the library. `cargo xtask conformance` validates and runs it.

use rewave_db::{BuildError, Cache, Emit, Host, Options, SpirvExtension};

use crate::FILE;
const SMALL: &str = include_str!("../../../../test_data/spirv/small.ll");
const SYMBOLS: &str = include_str!("../../../../test_data/spirv/symbols.ll");

fn host(options: Options, text: &str) -> Host {
    let mut host = Host::new(options);
    host.set_text(FILE, text.into());
    host
}

#[track_caller]
fn assembly(host: &Host) -> String {
    let snapshot = host.snapshot(FILE);
    assert_eq!(snapshot.diagnostics().unwrap(), []);
    String::from_utf8(snapshot.build(Emit::SpirvAssembly).unwrap()).unwrap()
}

/// What an edit lowers again. Its output is checked against a fresh build's.
#[track_caller]
fn lowered_after(edited: &mut Host, text: &str) -> Vec<String> {
    edited.set_text(FILE, text.into());
    assert_eq!(assembly(edited), assembly(&host(Options::default(), text)));
    edited.take_compiled(FILE)
}

#[test]
fn a_small_module() {
    insta::assert_snapshot!(assembly(&host(Options::default(), SMALL)));
}

#[test]
fn a_body_edit_lowers_one_function() {
    let host = &mut Host::new(Options::default());
    assert_eq!(lowered_after(host, SMALL), ["pick", "sum"]);
    let text = SMALL.replace("add i24 %narrow, 7", "mul i24 %narrow, 9");
    assert_eq!(lowered_after(host, &text), ["sum"]);
    let text = text.replace("float 1.5", "double 2.5");
    assert_eq!(lowered_after(host, &text), ["pick"]);
    assert_eq!(lowered_after(host, &text.replace("%narrow", "%low")), [""; 0]);
}

#[test]
fn callers_follow_a_deduced_signature() {
    let host = &mut Host::new(Options::default());
    lowered_after(host, SMALL);
    let text = SMALL.replace("load i32", "load i64").replace("trunc i32", "trunc i64");
    assert_eq!(lowered_after(host, &text), ["pick", "sum"]);
}

#[test]
fn an_initialiser_is_no_part_of_its_users() {
    let host = &mut Host::new(Options::default());
    lowered_after(host, SYMBOLS);
    assert_eq!(lowered_after(host, &SYMBOLS.replace("i24 -2", "i24 5")), [""; 0]);
}

#[test]
fn recursion_comes_and_goes_with_an_edit_elsewhere() {
    let module = |body: &str| {
        format!(
            "target triple = \"spirv64\"
             define void @a() {{ {body} ret void }}
             define void @b() {{ call void @a() ret void }}"
        )
    };
    let mut host = Host::new(Options::default());
    for (body, blamed) in [("", None), ("call void @b()", Some("b")), ("", None)] {
        host.set_text(FILE, module(body));
        let found = host.snapshot(FILE).diagnostics().unwrap();
        assert_eq!(found.first().and_then(|it| it.symbol.as_deref()), blamed);
    }
}

#[test]
fn the_triple_decides_what_can_be_written() {
    let mut host = Host::new(Options::default());
    for (triple, is_spirv) in [("spirv64", true), ("amdgcn-amd-amdhsa", false), ("spirv64", true)] {
        host.set_text(
            FILE,
            format!("target triple = \"{triple}\"\ndefine void @f() {{ ret void }}"),
        );
        let snapshot = host.snapshot(FILE);
        assert_eq!(snapshot.is_spirv(), Ok(is_spirv));
        let [right, wrong] = if is_spirv {
            [Emit::Spirv, Emit::CodeObject]
        } else {
            [Emit::CodeObject, Emit::Spirv]
        };
        assert!(snapshot.build(right).is_ok());
        assert!(matches!(snapshot.build(wrong), Err(BuildError::Unwritable(_))));
    }
}

#[test]
fn the_disk_cache_knows_signatures_and_versions() {
    let folder = tempfile::tempdir().unwrap();
    let lowered = |text: &str, version: &str| {
        let mut options = Options::default();
        options.spirv.version = version.parse().unwrap();
        let plain = assembly(&host(options.clone(), text));
        options.cache = Some(Cache::new(folder.path(), 1 << 30));
        let cached = host(options, text);
        assert_eq!(assembly(&cached), plain);
        cached.take_compiled(FILE)
    };
    assert_eq!(lowered(SMALL, "1.4"), ["pick", "sum"]);
    assert_eq!(lowered(SMALL, "1.4"), [""; 0]);
    assert_eq!(lowered(&SMALL.replace(", 7", ", 8"), "1.4"), ["sum"]);
    let wider = SMALL.replace("load i32", "load i64").replace("trunc i32", "trunc i64");
    assert_eq!(lowered(&wider, "1.4"), ["pick", "sum"]);
    assert_eq!(lowered(SMALL, "1.0"), ["pick", "sum"]);
}

#[test]
fn the_triple_can_limit_the_version_or_ask_for_shaders() {
    let with = |triple| host(Options::default(), &format!("target triple = \"{triple}\""));
    assert!(assembly(&with("spirv64v1.2-unknown-unknown")).contains("Version: 1.2"));
    assert!(assembly(&with("spirv64v1.6")).contains("Version: 1.4"));
    let found = with("spirv64-unknown-vulkan1.3").snapshot(FILE).diagnostics().unwrap();
    assert!(found[0].message.contains("is not supported"));
}

#[test]
fn inline_assembly_when_asked_for() {
    let text = r#"target triple = "spirv64"
        define spir_func i32 @f(i32 %x) {
          %y = call i32 asm sideeffect "add $0, $1", "=r,r"(i32 %x)
          ret i32 %y
        }"#;
    let (mut host, mut options) = (host(Options::default(), text), Options::default());
    assert_eq!(host.snapshot(FILE).build(Emit::Spirv), Err(BuildError::HasErrors));
    options.spirv.extensions.extend([SpirvExtension::InlineAssembly, SpirvExtension::LinkOnceOdr]);
    host.set_options(options);
    insta::assert_snapshot!(assembly(&host));
}

#[test]
fn halves_that_are_only_stored_need_no_arithmetic() {
    let text = r#"target triple = "spirv64"
        declare float @_Z10vload_halfmPU3AS1KDh(i64, ptr addrspace(1))
        define spir_kernel void @k(ptr addrspace(1) %in) {
          %x = call float @_Z10vload_halfmPU3AS1KDh(i64 0, ptr addrspace(1) %in)
          ret void
        }"#;
    let text = assembly(&host(Options::default(), text));
    let declared = text.lines().filter_map(|line| line.trim().strip_prefix("OpCapability "));
    assert_eq!(Vec::from_iter(declared), ["Addresses", "Kernel", "Float16Buffer", "Int64", "Int8"]);
}

#[test]
fn diagnostics_are_on_their_lines() {
    let text = include_str!("../../../../test_data/spirv/diagnostics.ll");
    let expected = text.lines().zip(1..).filter_map(|(it, at)| Some((at, it.split_once(" ; ")?.1)));
    let found = host(Options::default(), text).snapshot(FILE).diagnostics().unwrap();
    let found = found.iter().map(|it| (it.location.line, it.message.as_str()));
    assert_eq!(Vec::from_iter(found), Vec::from_iter(expected));
}
