//! Triton's dumps, folders, bounds and C++ names, across the commands that show figures.

use crate::folder::Folder;

#[test]
fn a_configuration_may_come_from_windows() {
    let folder = Folder::with(&[("rewave.toml", "\u{feff}[[budget]]\r\nvgprs = 64\r\n")]);
    folder.expect("check in.ll", 1, &["failed vgprs"]);
}

#[test]
fn names_cannot_leave_the_pages_data() {
    let folder =
        Folder::with(&[("odd.ll", "define amdgpu_kernel void @\"</script><b>\"() { ret void }")]);
    let page = folder.expect("report odd.ll --format html", 0, &["\\u003c/script>\\u003cb>"]);
    assert_eq!(page.matches("</script>").count(), 2);
}

const TRITON_IR: &str = include_str!("../../../../test_data/triton/scale.llir");
const TRITON_JSON: &str = include_str!("../../../../test_data/triton/scale.json");

#[test]
fn a_triton_dump_takes_its_target_and_launch_from_the_json_beside_it() {
    let budget = ("rewave.toml", "[[budget]]\noccupancy = 5");
    let folder = Folder::with(&[("k.llir", TRITON_IR), ("k.json", TRITON_JSON), budget]);
    // Four workgroups of four waves share 64 KiB and four SIMDs.
    folder.expect("report k.llir", 0, &["gfx90a, native", "16384", "4      LDS  scale"]);
    folder.expect("why k.llir scale", 0, &["4 of 8 waves", "workgroups of 256", "scale.py:7"]);
    folder.expect("why k.llir scale --dynamic-lds 0 --mcpu gfx942", 0, &["gfx942", "8 of 8"]);
    folder.expect("check k.llir", 1, &["has 4 waves per SIMD"]);

    folder.write("k.json", TRITON_JSON.replace("16384", "70000"));
    folder.expect("check k.llir", 1, &["failed launch: `scale` cannot launch"]);
    folder.write("k.json", TRITON_JSON.replace("gfx90a", "gfx1100"));
    folder.expect("report k.llir", 0, &["gfx1100:wavefrontsize64+"]);
    folder.write("k.json", &TRITON_JSON[..50]);
    folder.expect("report k.llir", 1, &["cannot read k.json", "line 1 column 50"]);
    folder.write("k.json", "{\"schema\": 1}");
    folder.expect("report k.llir", 0, &["gfx942", "0+"]);
}

#[test]
fn a_folder_gives_a_row_for_each_configuration() {
    let folder = Folder::new();
    let cuda = TRITON_JSON.replace("\"hip\"", "\"cuda\"").replace("\"gfx90a\"", "90");
    let small = TRITON_JSON.replace("16384", "1024").replace("gfx90a", "gfx942");
    for (name, json) in [("a", TRITON_JSON), ("b", &small), ("c", &cuda)] {
        folder.make(&format!("cache/{name}"));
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
    folder.write("bounded.json", folder.expect("report bounded.ll --format json", 0, &[]));
    assert_eq!(marked(folder.expect("diff bounded.json bounded.ll --all", 0, &[])), reported);
    folder.expect("diff exact.ll bounded.ll", 0, &["-> <=128", "0 -> 0+", "8 -> <=8"]);

    folder.write("exact.json", folder.expect("report exact.ll --format json", 0, &[]));
    let out = folder.expect("check bounded.ll --baseline exact.json", 1, &["at most 128 VGPRs"]);
    assert!(!out.contains("failed lds"), "LDS that a launch adds is no regression: {out}");
    folder
        .write("large.ll", exact.replace("ret", "call void asm sideeffect \"\", \"~{v99}\"() ret"));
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
    let folder = Folder::new();
    folder.make("cache");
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
