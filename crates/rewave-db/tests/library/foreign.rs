//! Assembly and binaries as inputs. rewave's own outputs serve, since their figures are known.

use rewave_db::{DefectKind, Emit, Host, Options, Report, Severity, WhatIf};

use crate::FILE;

const UNSAFE: &str = include_str!("../../../../test_data/assembly/unsafe.s");

fn built(case: &str, emit: Emit) -> (Report, Vec<u8>) {
    let path = format!("{}/../../test_data/resources/{case}.ll", env!("CARGO_MANIFEST_DIR"));
    let mut host = Host::new(Options::default());
    host.set_text(FILE, std::fs::read_to_string(path).unwrap());
    (host.snapshot(FILE).report().unwrap(), host.snapshot(FILE).build(emit).unwrap())
}

fn assembly(text: &str) -> Host {
    let mut host = Host::new(Options::default());
    host.set_assembly(FILE, text.into());
    host
}

fn binary(bytes: &[u8]) -> Result<Report, String> {
    let mut host = Host::new(Options::default());
    host.set_binary(FILE, bytes).map_err(|error| error.to_string())?;
    host.snapshot(FILE).diagnostics().unwrap();
    Ok(host.snapshot(FILE).report().unwrap())
}

fn bundle(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut bytes = [&b"__CLANG_OFFLOAD_BUNDLE__"[..], &entries.len().to_le_bytes()].concat();
    let mut offset = bytes.len() + entries.iter().map(|(id, _)| 24 + id.len()).sum::<usize>();
    for (id, content) in entries {
        bytes.extend(
            [offset, content.len(), id.len()].into_iter().flat_map(|it| (it as u64).to_le_bytes()),
        );
        bytes.extend(id.bytes());
        offset += content.len();
    }
    entries.iter().for_each(|(_, content)| bytes.extend(*content));
    bytes
}

#[test]
fn every_output_reads_back_with_its_calls_and_figures() {
    for case in [
        "indirect_bystander",
        "lds_through_callee",
        "recursion_frame",
        "ring_of_three",
        "spill_in_callee",
    ] {
        for emit in [Emit::Assembly, Emit::Object, Emit::CodeObject] {
            let (native, bytes) = built(case, emit);
            let read = match emit {
                Emit::Assembly => {
                    assembly(str::from_utf8(&bytes).unwrap()).snapshot(FILE).report().unwrap()
                }
                _ => binary(&bytes).unwrap(),
            };
            for expected in native.functions() {
                let found = read.function(&expected.name).unwrap();
                let sorted =
                    |names: &[String]| std::collections::BTreeSet::from_iter(names.to_vec());
                assert_eq!(sorted(&found.callees), sorted(&expected.callees), "{case} {emit:?}");
                assert_eq!(
                    (&found.defects, &found.unknown_callees),
                    (&vec![], &vec![]),
                    "{case} {emit:?}"
                );
                if expected.occupancy.is_some() {
                    let figures = |it: &rewave_db::FunctionReport| {
                        let resources = it.resources.unwrap();
                        (
                            resources.num_vgpr.next_multiple_of(4),
                            resources.private_seg_size,
                            resources.has_recursion,
                            it.lds_bytes,
                            it.occupancy,
                        )
                    };
                    assert_eq!(figures(found), figures(expected), "{case} {emit:?}");
                }
            }
        }
    }
}

#[test]
fn each_kernel_has_its_own_cu_mode() {
    let kernel = |name, sign| {
        format!(
            r#"define amdgpu_kernel void @{name}() "target-cpu"="gfx1100" "target-features"="{sign}cumode"
            "amdgpu-flat-work-group-size"="256,256" {{ store i8 0, ptr addrspace(3) @tile ret void }}
            "#
        )
    };
    let tile = "@tile = addrspace(3) global [40000 x i8] poison";
    let mut host = Host::new(Options::default());
    host.set_text(FILE, kernel("half", '+') + &kernel("whole", '-') + tile);
    let snapshot = host.snapshot(FILE);
    let read_back = binary(&snapshot.build(Emit::CodeObject).unwrap());
    for report in [snapshot.report().unwrap(), read_back.unwrap()] {
        let waves = |name| report.function(name).unwrap().occupancy.unwrap();
        assert_eq!([waves("half"), waves("whole")], [4, 6]);
    }
}

#[test]
fn what_a_binary_does_not_tell_is_unknown() {
    let report = binary(&built("spill_in_callee", Emit::CodeObject).1).unwrap();
    assert_eq!(report.function("outer").unwrap().vgpr_spills, None);
    let leaf = assembly(".type f,@function\nf: v_mov_b32 v0, s32\ns_setpc_b64 s[30:31]")
        .snapshot(FILE)
        .report();
    assert!(!leaf.unwrap().function("f").unwrap().local.unwrap().is_stack_known);
}

#[test]
fn kernels_that_declare_too_little() {
    let host = assembly(UNSAFE);
    let object = binary(&host.snapshot(FILE).build(Emit::CodeObject).unwrap()).unwrap();
    for report in [host.snapshot(FILE).report().unwrap(), object] {
        let defects = report.functions().flat_map(|function| &function.defects);
        assert_eq!(
            defects.map(|it| (it.kind, &*it.message)).collect::<Vec<_>>(),
            [
                (
                    DefectKind::DeclaredRegisters,
                    "`few_registers` declares 48 VGPRs, but `wide` uses 100 (few_registers -> deep -> wide)"
                ),
                (
                    DefectKind::DeclaredStack,
                    "`little_stack` declares 16 bytes of stack, but its code reaches 64 (little_stack -> deep)"
                ),
                (
                    DefectKind::DeclaredStack,
                    "`fixed_stack` declares a fixed stack of 0 bytes, but `again` recurses"
                ),
                (
                    DefectKind::Launch,
                    "`too_wide` cannot launch: it takes 136 vector registers, and a workgroup of 1024 leaves it 128"
                ),
            ]
        );
    }
}

/// The symbols are those that llc writes for a cycle whose member `a` clobbers v99.
#[test]
fn a_clobber_is_placed_by_ruling_out_the_other_functions() {
    let functions = ".type a,@function\na: call b\ns_setpc_b64 s[30:31]\n\
                     .type b,@function\nb: call c\ns_setpc_b64 s[30:31]\n\
                     .type c,@function\nc: call a\ns_setpc_b64 s[30:31]\n";
    let macros = UNSAFE.split("\t.type wide").next().unwrap();
    let file = format!(
        "{macros}{functions}kernel k, b, 44\n.set k.num_vgpr, 43\n.set amdgpu.max_num_vgpr, 100"
    );
    let report = assembly(&file).snapshot(FILE).report().unwrap();
    let defect = &report.function("k").unwrap().defects[0];
    assert_eq!(defect.message, "`k` declares 44 VGPRs, but `a` uses 100 (k -> b -> c -> a)");
}

#[test]
fn pressure_lines_and_loops() {
    let snapshot = assembly(UNSAFE).snapshot(FILE);
    let listing = snapshot.listing("wide").unwrap().unwrap();
    let counts: Vec<_> = listing.instructions.iter().map(|it| (it.vgprs, it.loop_depth)).collect();
    assert_eq!(counts, [(0, 0), (1, 0), (2, 1), (2, 1), (2, 1), (0, 0)]);
    let peak = snapshot.why("sound", WhatIf::default()).unwrap().unwrap().peak.unwrap();
    assert_eq!((&*peak.function, peak.at.place.to_string()), ("wide", "unsafe.hip:4".into()));
    let written = peak.live[0].written_at.as_ref().unwrap().to_string();
    assert_eq!(
        (&*peak.live[0].registers, &*written),
        ("v[98:99]", "unsafe.hip:3, inlined at outer.h:9")
    );

    let nested =
        assembly(&UNSAFE.replace(".Louter:", ".Louter: s_nop 0")).snapshot(FILE).listing("wide");
    let depths: Vec<_> =
        nested.unwrap().unwrap().instructions.iter().map(|it| it.loop_depth).collect();
    assert_eq!(depths, [0, 0, 1, 2, 2, 1, 0]);
}

#[test]
fn an_edit_or_an_unknown_instruction_touches_one_function() {
    let mut host = assembly(UNSAFE);
    host.snapshot(FILE).report().unwrap();
    host.take_compiled(FILE);
    host.set_assembly(FILE, UNSAFE.replace("v_mov_b32 v98, 1", "v_frob\nv_mov_b32 v98, 1"));
    let snapshot = host.snapshot(FILE);
    let (report, mut errors) = (snapshot.report().unwrap(), snapshot.diagnostics().unwrap());
    errors.retain(|it| it.severity == Severity::Error);
    assert_eq!((errors.len(), errors[0].location.line), (1, 35));
    let unknown: Vec<_> =
        report.functions().filter(|it| it.local.is_none()).map(|it| &it.name).collect();
    assert_eq!(unknown, ["wide"]);
    assert_eq!(report.function("sound").unwrap().unknown_callees, ["wide"]);
    assert_eq!(host.take_compiled(FILE), ["wide"]);
}

#[test]
fn a_host_changes_between_kinds_of_input() {
    let (_, object) = built("recursion_frame", Emit::CodeObject);
    let names = |host: &Host| -> Vec<_> {
        host.snapshot(FILE).report().unwrap().functions().map(|it| it.name.clone()).collect()
    };
    let mut host = assembly(UNSAFE);
    assert_eq!(names(&host).len(), 8);
    host.set_text(FILE, "define void @wide() { ret void }".into());
    assert_eq!(names(&host), ["wide"]);
    host.set_binary(FILE, &object).unwrap();
    assert!(host.set_binary(FILE, &object[..100]).is_err());
    assert_eq!(names(&host), ["descend", "start"]);
}

#[test]
fn bundles_in_a_host_program() {
    let (_, object) = built("recursion_frame", Emit::CodeObject);
    let mut other = object.clone();
    other[48] = 0x2a;
    let at = other.windows(6).position(|it| it == b"gfx942").unwrap();
    other[at..at + 6].copy_from_slice(b"gfx803");
    let both = bundle(&[
        ("host-x86_64", b""),
        ("hipv4-amdgcn--gfx803", &other),
        ("hipv4-amdgcn--gfx942", &object),
    ]);
    let program =
        [b"!<arch>\n CCOB __CLANG_OFFLOAD_BUNDLE__ is only text", &both[..], &both].concat();
    let report = binary(&program).unwrap();
    assert_eq!(report.function("start#2").unwrap().callees, ["descend#2"]);

    assert!(binary(&other).unwrap_err().starts_with("unknown target `gfx803`"));
    assert_eq!(
        binary(&both[..both.len() - 1]).unwrap_err(),
        "the offload bundle is truncated or corrupt"
    );
    assert_eq!(binary(b"!<arch>\n").unwrap_err(), "it holds no AMDGPU code object");
}

#[test]
fn damage_gives_an_error_or_a_report() {
    for emit in [Emit::CodeObject, Emit::Object] {
        let (_, object) = built("indirect_bystander", emit);
        assert!((0..object.len()).step_by(97).all(|end| binary(&object[..end]).is_err()));
        let damaged = (0..object.len()).step_by(5).map(|at| {
            let mut damaged = object.clone();
            damaged[at] ^= 0xff;
            binary(&damaged).is_err()
        });
        assert!(damaged.filter(|&is_refused| is_refused).count() > 10);
    }
}
