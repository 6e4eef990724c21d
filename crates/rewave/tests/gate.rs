//! `why`, `check` and `diff`, and assembly as an input, as scripts use them.

use std::{fs, process::Command};

struct Folder(tempfile::TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Folder {
        let folder = Folder(tempfile::tempdir().unwrap());
        let fixtures = concat!(env!("CARGO_MANIFEST_DIR"), "/../../test_data");
        for fixture in ["assembly/scale.s", "assembly/unsafe.s", "resources/spill_in_callee.ll"] {
            let name = fixture.rsplit('/').next().unwrap();
            fs::copy(format!("{fixtures}/{fixture}"), folder.0.path().join(name)).unwrap();
        }
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    /// Gives standard output. Each phrase must be there or on standard error.
    fn expect(&self, arguments: &str, status: i32, phrases: &[&str]) -> String {
        let mut command = Command::new(env!("CARGO_BIN_EXE_rewave"));
        let (verb, rest) = arguments.split_once(' ').unwrap();
        command.args([verb, "--no-cache"]).args(rest.split(' ')).current_dir(&self.0);
        let output = command
            .env("NO_COLOR", "1")
            .env("PATH", "")
            .env("ROCM_PATH", "absent")
            .output()
            .unwrap();
        let [out, errors] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        assert_eq!(output.status.code(), Some(status), "{arguments}:\n{out}{errors}");
        for phrase in phrases {
            assert!(
                out.contains(phrase) || errors.contains(phrase),
                "{arguments} lacks `{phrase}`:\n{out}{errors}"
            );
        }
        out
    }
}

#[test]
fn assembly_runs() {
    let launch = r#"{"kernel": "scale", "grid": [2], "workgroup": [2],
        "args": [{"type": "u32", "buffer": [1, 5]}, {"type": "u32", "buffer": 2}]}"#;
    let folder = Folder::with(&[("launch.json", launch)]);
    folder.expect("run scale.s --launch launch.json", 0, &["2 x u32: 314, 330"]);
    folder.expect("build scale.s -o scale.hsaco", 0, &[]);
    folder.expect(
        "why scale.hsaco scale",
        0,
        &["the input's machine code", "8 of 8 waves", "5 VGPRs, set by scale"],
    );
    folder.expect(
        "why scale.s scales",
        1,
        &["there is no function `scales`; there are scale, add_s10"],
    );
}

#[test]
fn unsafe_kernels_fail_with_no_configuration() {
    let folder = Folder::with(&[]);
    folder.expect("check scale.s", 0, &["passed: scale.s"]);
    folder.expect(
        "check unsafe.s",
        1,
        &["failed declared-registers: `few_registers`", "failures: 4"],
    );
    folder.expect(
        "check unsafe.s --format github",
        1,
        &["::error file=unsafe.hip,line=20,title=rewave launch::"],
    );
    folder.expect(
        "check unsafe.s --format markdown",
        1,
        &["| failed | declared-stack | `little_stack` declares"],
    );
}

#[test]
fn budgets_and_waivers() {
    let budget = "\u{feff}[[budget]]\r\nname = 'out*'\r\nspills = 0\r\noccupancy = 4\r\n";
    let folder = Folder::with(&[("rewave.toml", budget)]);
    folder.expect(
        "check spill_in_callee.ll",
        1,
        &["failed spills: `outer` has", "(see crowded)", "failures: 1"],
    );
    folder.expect("build spill_in_callee.ll -o out.hsaco", 0, &[]);
    folder.expect("check out.hsaco", 1, &["an unknown number of spilled registers"]);
    folder.expect("check scale.s", 0, &["the budget for `out*` matches no kernel"]);

    let waiver = format!("{budget}[[waiver]]\nname = 'outer'\nrules = ['spills']\n");
    for (rest, status, phrase) in [
        ("reason = 'runs once'", 0, "[waived: runs once]"),
        ("reason = ' '", 1, "needs a reason"),
        ("", 1, "missing field `reason`"),
        ("reason = 'x'\n[[budget]]\nvgpr = 3", 1, "line 10"),
    ] {
        folder.write("other.toml", &format!("{waiver}{rest}"));
        folder.expect("check spill_in_callee.ll --config other.toml", status, &[phrase]);
    }
}

#[test]
fn regressions_against_a_saved_report() {
    let kernel = |register| {
        format!(
            "define amdgpu_kernel void @k() {{ call void asm sideeffect \"\", \"~{{v{register}}}\"()\n ret void }}"
        )
    };
    let folder = Folder::with(&[("old.ll", &kernel(9)), ("new.ll", &kernel(99))]);
    folder.write("old.json", &folder.expect("report old.ll --format json", 0, &[]));
    folder.expect("check old.ll --baseline old.json", 0, &[]);
    folder.expect(
        "check new.ll --baseline old.json",
        1,
        &["has 100 VGPRs; the baseline has 10", "has 4 waves"],
    );
    folder.expect("check new.ll --baseline old.ll", 1, &["old.ll is not a JSON report"]);
    folder.expect("diff old.json new.ll", 0, &["10 -> 100", "8 -> 4  worse    k"]);
    folder.expect("diff new.ll old.ll --format markdown", 0, &["| `k` | better | 100 -> 10 |"]);
    folder.expect("diff old.ll scale.s", 0, &["added    scale", "removed  k"]);
}

#[test]
fn a_missing_llc_is_named() {
    let folder = Folder::with(&[]);
    folder.expect(
        "report spill_in_callee.ll --engine llvm",
        1,
        &["there is no `llc`", "--llc PATH"],
    );
    folder.expect(
        "report spill_in_callee.ll --engine llvm --llc ./absent",
        1,
        &["there is no llc at ./absent"],
    );
    folder.expect("report spill_in_callee.ll --llc llc", 2, &["need `--engine llvm`"]);
}

#[test]
fn names_cannot_leave_the_pages_data() {
    let folder =
        Folder::with(&[("odd.ll", "define amdgpu_kernel void @\"</script><b>\"() { ret void }")]);
    let page = folder.expect("report odd.ll --format html", 0, &["\\u003c/script>\\u003cb>"]);
    assert_eq!(page.matches("</script>").count(), 2);
}

const TRITON_IR: &str = include_str!("../../../test_data/triton/scale.llir");
const TRITON_JSON: &str = include_str!("../../../test_data/triton/scale.json");

#[test]
fn a_triton_dump_takes_its_target_and_launch_from_the_json_beside_it() {
    let budget = ("rewave.toml", "[[budget]]\noccupancy = 5");
    let folder = Folder::with(&[("k.llir", TRITON_IR), ("k.json", TRITON_JSON), budget]);
    // Four workgroups of four waves share 64 KiB and four SIMDs.
    folder.expect("report k.llir", 0, &["gfx90a, native", "16384", "4      LDS  scale"]);
    folder.expect("why k.llir scale", 0, &["4 of 8 waves", "workgroups of 256", "scale.py:7"]);
    folder.expect("why k.llir scale --dynamic-lds 0 --mcpu gfx942", 0, &["gfx942", "8 of 8"]);
    folder.expect("check k.llir", 1, &["has 4 waves per SIMD"]);

    folder.write("k.json", &TRITON_JSON.replace("16384", "70000"));
    folder.expect("check k.llir", 1, &["failed launch: `scale` cannot launch"]);
    folder.write("k.json", &TRITON_JSON.replace("gfx90a", "gfx1100"));
    folder.expect("report k.llir", 0, &["gfx1100:wavefrontsize64+"]);
    folder.write("k.json", &TRITON_JSON[..50]);
    folder.expect("report k.llir", 1, &["cannot read k.json", "line 1 column 50"]);
    folder.write("k.json", "{\"schema\": 1}");
    folder.expect("report k.llir", 0, &["gfx942", "0+"]);
}

#[test]
fn a_folder_gives_a_row_for_each_configuration() {
    let folder = Folder::with(&[]);
    let cuda = TRITON_JSON.replace("\"hip\"", "\"cuda\"").replace("\"gfx90a\"", "90");
    let small = TRITON_JSON.replace("16384", "1024").replace("gfx90a", "gfx942");
    for (name, json) in [("a", TRITON_JSON), ("b", &small), ("c", &cuda)] {
        fs::create_dir_all(folder.0.path().join("cache").join(name)).unwrap();
        folder.write(&format!("cache/{name}/scale.llir"), TRITON_IR);
        folder.write(&format!("cache/{name}/scale.json"), json);
    }
    folder.expect("build cache/b/scale.llir --emit asm -o cache/b/scale.amdgcn", 0, &[]);
    let rows = [
        "4      LDS      4       2  gfx90a  scale   a/scale.llir",
        "8        -      4       2  gfx942  scale   b/scale.amdgcn",
    ];
    assert_eq!(folder.expect("report cache", 0, &rows).matches("scale.").count(), 2);
    assert!(!folder.expect("report cache --mcpu gfx942", 0, &rows[1..]).contains("a/scale"));

    folder.write("cache/broken.ll", "\nnonsense");
    let json = folder.expect("report cache --format json", 1, &["cache/broken.ll:2: expected"]);
    let json: serde_json::Value = serde_json::from_str(&json).unwrap();
    let second = &json["reports"][1];
    assert_eq!(
        (&second["engine"], &second["launch"]["lds_bytes"]),
        (&"assembly".into(), &1024.into())
    );
}

#[test]
fn targets_stand_side_by_side() {
    let kernel = "define amdgpu_kernel void @k() { ret void }";
    let config =
        "[[budget]]\noccupancy = 10\n[[waiver]]\nname = 'k'\nrules = ['lds']\nreason = 'None.'";
    let folder = Folder::with(&[("k.ll", kernel), ("rewave.toml", config)]);
    let both = "k.ll --mcpu gfx942,gfx1100";
    folder.expect(
        &format!("report {both}"),
        0,
        &["gfx942  gfx1100  k\n", "     8       16    Waves"],
    );
    let table = "gfx942  gfx1100  Target\nfailed        -  k: occupancy\nfailed   passed  Result";
    let out = folder.expect(&format!("check {both}"), 1, &["on gfx942, `k` has 8 waves", table]);
    assert_eq!(out.matches("is not needed").count(), 1);
    folder.expect(&format!("build {both} -o k.o"), 2, &["only `report` and `check`"]);

    folder.write("rewave.toml", "");
    folder.write("old.json", &folder.expect(&format!("report {both} --format json"), 0, &[]));
    folder.expect(&format!("check {both} --baseline old.json"), 0, &["passed   passed"]);
    folder.expect("check k.ll --mcpu gfx90a --baseline old.json", 1, &["0 reports for gfx90a"]);
    folder.write("k.ll", &kernel.replace("ret", "call void asm sideeffect \"\", \"~{v50}\"() ret"));
    folder.expect(&format!("check {both} --baseline old.json"), 1, &["failed   failed  k: vgprs"]);
}

#[test]
fn diff_and_check_mark_bounds_as_report_does() {
    let bounded = "@tile = external addrspace(3) global [0 x i32]
        declare void @outside()
        define amdgpu_kernel void @calls() { call void @outside() ret void }
        define amdgpu_kernel void @late() { store volatile i32 1, ptr addrspace(3) @tile ret void }";
    let exact = "define amdgpu_kernel void @calls() { ret void }
        define amdgpu_kernel void @late() { ret void }";
    let folder = Folder::with(&[("bounded.ll", bounded), ("exact.ll", exact)]);
    let marked = |table: String| {
        let cells = table.split_whitespace().filter(|it| it.contains(['=', '+', '~']));
        cells.map(String::from).collect::<Vec<_>>()
    };
    let reported = marked(folder.expect("report bounded.ll", 0, &["<=128", "0+", "<=8", ">="]));
    folder.write("bounded.json", &folder.expect("report bounded.ll --format json", 0, &[]));
    assert_eq!(marked(folder.expect("diff bounded.json bounded.ll --all", 0, &[])), reported);
    folder.expect("diff exact.ll bounded.ll", 0, &["-> <=128", "0 -> 0+", "8 -> <=8"]);

    folder.write("exact.json", &folder.expect("report exact.ll --format json", 0, &[]));
    let out = folder.expect("check bounded.ll --baseline exact.json", 1, &["at most 128 VGPRs"]);
    assert!(!out.contains("failed lds"), "LDS that a launch adds is no regression: {out}");
    folder.write(
        "large.ll",
        &exact.replace("ret", "call void asm sideeffect \"\", \"~{v99}\"() ret"),
    );
    folder.expect("check large.ll --baseline bounded.json", 1, &["the baseline has <="]);
}

#[test]
fn a_template_is_named_as_in_the_source() {
    let symbols = [
        "_Z4fillILi1EEvPi",
        "_Z4fillILi2EEvPi",
        "_Z4tileILm16ELb1EEvPi",
        "_ZN12_GLOBAL__N_14gridIiE3runEPi",
    ];
    let kernel = |symbol| format!("define amdgpu_kernel void @{symbol}() {{ ret void }}\n");
    let config = ("rewave.toml", "[[budget]]\nname = 'fill<2>'\noccupancy = 9");
    let folder = Folder::with(&[("k.ll", &symbols.map(kernel).concat()), config]);
    for (name, whole) in [
        ("fill<2>", "void fill<2>(int*)"),
        ("fill<1>(int*)", "void fill<1>(int*)"),
        ("tile", "void tile<"),
        ("tile<16,true>", "void tile<"),
        ("grid<int>::run", "(anonymous namespace)::grid<int>::run(int*)"),
        ("grid::run", "(anonymous namespace)::grid<int>::run(int*)"),
    ] {
        assert!(folder.expect(&format!("why k.ll {name}"), 0, &[]).starts_with(whole), "{name}");
    }
    folder.expect("why k.ll fill", 1, &["may be any of", "void fill<1>(int*)", "void fill<2>("]);
    folder.expect("check k.ll", 1, &["`void fill<2>(int*)` has 8 waves", "failures: 1"]);
    folder.write("rewave.toml", "[[budget]]\nname = 'tile<16, *>'\noccupancy = 9");
    folder.expect("check k.ll", 1, &["`void tile<", "failures: 1"]);
}

#[test]
fn in_a_folder_a_dump_that_cannot_be_read_gives_way_to_its_code_object() {
    let folder = Folder::with(&[]);
    fs::create_dir(folder.0.path().join("cache")).unwrap();
    folder.write("cache/k.llir", TRITON_IR);
    folder.write("cache/k.json", TRITON_JSON);
    folder.write("cache/k.amdgcn", ".no_such_directive");
    // The IR would give the figures of other code than Triton runs.
    assert!(!folder.expect("report cache", 1, &["error: cache/k.amdgcn:1"]).contains("scale"));
    folder.expect("build cache/k.llir -o cache/k.hsaco", 0, &[]);
    folder.expect("report cache", 0, &["scale   k.hsaco", "warning: cache/k.amdgcn:1"]);
    folder.write("cache/k.hsaco", "");
    folder.expect("report cache", 1, &["error: cache/k.amdgcn:1"]);
}

#[test]
fn a_target_that_names_no_wave_size_leaves_it_to_the_ir() {
    let wide = r#"define amdgpu_kernel void @k() "target-cpu"="gfx1100"
        "target-features"="+wavefrontsize64" { ret void }"#;
    let folder = Folder::with(&[("k.ll", wide)]);
    folder.expect("report k.ll --mcpu gfx1100", 0, &["gfx1100:wavefrontsize64+, native"]);
}
