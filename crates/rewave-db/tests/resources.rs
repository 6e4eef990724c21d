//! The figures and diagnostics of whole modules.

use rewave_db::{
    Emit, FileId, FunctionReport, Host, Limiter, Options, Report, Resources, Severity,
};

const FILE: FileId = FileId(0);

fn host(text: impl Into<String>) -> Host {
    let mut host = Host::new(Options::default());
    host.set_text(FILE, text.into());
    host
}

struct Figures(Report);

impl Figures {
    fn of(text: impl Into<String>) -> Self {
        let snapshot = host(text).snapshot(FILE);
        assert!(snapshot.build(Emit::Object).is_ok(), "{:?}", snapshot.diagnostics());
        Self(snapshot.report().unwrap())
    }

    fn case(name: &str) -> Self {
        let path = format!("{}/../../test_data/resources/{name}.ll", env!("CARGO_MANIFEST_DIR"));
        Self::of(std::fs::read_to_string(path).unwrap())
    }

    fn function(&self, name: &str) -> &FunctionReport {
        self.0.function(name).unwrap()
    }

    fn resources(&self, name: &str) -> Resources {
        self.function(name).resources.unwrap()
    }
}

/// Each diagnostic's line and a part of its message.
#[track_caller]
fn check_diagnostics(text: &str, expected: &[(Severity, usize, &str)]) {
    let found = host(text).snapshot(FILE).diagnostics().unwrap();
    assert_eq!(found.len(), expected.len(), "{found:?}");
    for (found, &(severity, line, part)) in found.iter().zip(expected) {
        assert_eq!((found.severity, found.location.line), (severity, line), "{found:?}");
        assert!(found.message.contains(part), "{found:?}");
    }
}

#[test]
fn an_array_is_not_a_spill() {
    let case = Figures::case("array_not_spill");
    assert!(case.resources("tally").private_seg_size >= 320);
    assert_eq!(case.function("tally").vgpr_spills, Some(0));
}

#[test]
fn spills_follow_the_budget_and_reach_the_kernel() {
    let case = Figures::case("default_bounds_spill");
    assert!(case.function("unbounded").vgpr_spills > Some(0));
    assert_eq!(case.function("unbounded").limiter, Some(Limiter::Vgpr));
    assert_eq!(case.function("bounded").vgpr_spills, Some(0));
    let case = Figures::case("spill_in_callee");
    assert!(case.function("crowded").vgpr_spills > Some(0));
    assert_eq!(case.function("outer").vgpr_spills, case.function("crowded").vgpr_spills);
}

#[test]
fn an_unknown_callee_gives_bounds() {
    let case = Figures::case("external_plus_known");
    let resources = case.resources("mixed");
    assert!(resources.private_seg_size >= 512 && resources.has_dyn_sized_stack);
    assert_eq!((resources.num_vgpr, resources.num_agpr), (256, 256));
    assert_eq!(case.function("mixed").unknown_callees, ["elsewhere"]);
}

#[test]
fn a_pointer_reaches_only_functions_whose_address_is_taken() {
    let case = Figures::case("indirect_bystander");
    assert!(case.resources("dispatch").num_vgpr <= 128);
    assert_eq!(case.resources("other").num_vgpr, 200);

    let figures = Figures::of(
        r#"@llvm.used = appending global [1 x ptr] [ptr @kept], section "llvm.metadata"
        @table = addrspace(1) global [2 x ptr] [ptr @alias, ptr @k]
        @alias = alias void (), ptr @listed
        define void @kept() { call void asm sideeffect "", "~{v120}"() ret void }
        define void @listed() { call void asm sideeffect "", "~{v99}"() ret void }
        define amdgpu_kernel void @k(ptr %f) { call void %f() ret void }
        define amdgpu_kernel void @by_alias() { call void @alias() ret void }"#,
    );
    let resources = figures.resources("k");
    assert_eq!(
        (resources.num_vgpr, resources.has_dyn_sized_stack, resources.has_recursion),
        (100, true, false)
    );
    assert_eq!(figures.function("by_alias").callees, ["listed"]);
    assert!(!figures.resources("by_alias").has_dyn_sized_stack);
}

#[test]
fn lds_is_laid_out_for_each_kernel() {
    let case = Figures::case("lds_through_callee");
    let figures = ["both", "one", "none"].map(|name| case.function(name));
    assert_eq!(figures.map(|each| each.lds_bytes.unwrap()), [49152, 24576, 0]);
    assert_eq!(figures.map(|each| each.occupancy.unwrap()), [1, 2, 8]);
    assert_eq!(
        figures.map(|each| each.limiter.unwrap()),
        [Limiter::Lds, Limiter::Lds, Limiter::None]
    );

    let case = Figures::case("lds_dynamic");
    let steps = &case.function("sized_late").occupancy_by_launch_lds;
    assert_eq!(steps.iter().find(|step| step.up_to_bytes >= 32768).unwrap().occupancy, 2);
}

#[test]
fn members_of_a_cycle_share_their_figures() {
    for (case, kernels) in [
        ("nested_cycle_undercount", ["k0", "k1", "k2"]),
        ("ring_of_three", ["into_r0", "into_r1", "into_r2"]),
    ] {
        let case = Figures::case(case);
        let found =
            kernels.map(|name| case.resources(name)).map(|it| (it.num_vgpr, it.has_recursion));
        assert_eq!(found, [(100, true); 3]);
    }
    let start = Figures::case("recursion_frame").resources("start");
    assert!(start.has_recursion && start.private_seg_size >= 400);
}

/// A test's thread has the default stack.
#[test]
fn a_long_chain_and_a_large_cycle_can_be_built_and_edited() {
    const LENGTH: usize = 4000;
    let link = |n| format!("define internal void @f{n}() {{ call void @f{}() ret void }}\n", n + 1);
    let chain: String = (0..LENGTH).map(link).collect();
    let module =
        |last: &str| format!("{chain}define internal void @f{LENGTH}() {{ {last} ret void }}");
    let mut host = host("");
    for (last, recurses) in [("", false), ("call void @f0()", true), ("fence acquire", false)] {
        host.set_text(FILE, module(last));
        let report = host.snapshot(FILE).report().unwrap();
        assert_eq!(report.function("f0").unwrap().resources.unwrap().has_recursion, recurses);
        assert_eq!(host.take_compiled(FILE).len(), if last.is_empty() { LENGTH + 1 } else { 1 });
    }
}

#[test]
fn a_kernel_that_cannot_launch_is_an_error() {
    check_diagnostics(
        r#"define amdgpu_kernel void @wide() "amdgpu-flat-work-group-size"="1024,1024" { call void @via() ret void }
        define amdgpu_kernel void @deep() { call void @frame(i1 0) %a = alloca [70000 x i8], addrspace(5) store volatile i8 0, ptr addrspace(5) %a ret void }
        define amdgpu_kernel void @shared() { store i8 0, ptr addrspace(3) @a call void @tile() ret void }
        define void @via() { call void @big() ret void }
        define void @big() "amdgpu-flat-work-group-size"="1,256" { call void asm sideeffect "", "~{v200}"() ret void }
        define void @frame(i1) { %a = alloca [70000 x i8], addrspace(5) store volatile i8 0, ptr addrspace(5) %a ret void }
        define void @tile() { store i8 0, ptr addrspace(3) @b ret void }
        @a = addrspace(3) global [40000 x i8] poison
        @b = addrspace(3) global [40000 x i8] poison"#,
        &[
            (Severity::Error, 1, "its workgroup of 1024 leaves it 128: `@big` uses 201 VGPRs"),
            (Severity::Error, 2, "bytes of stack for each lane, and gfx942 has 131056"),
            (Severity::Error, 3, "80000 bytes of LDS, and gfx942 has 65536"),
        ],
    );
}

#[test]
fn an_error_leaves_the_other_functions_analysed() {
    let text = "define void @broken() { oops }\ndefine amdgpu_kernel void @k() { call void @broken() ret void }";
    check_diagnostics(text, &[(Severity::Error, 1, "no instruction named `oops`")]);
    let figures = Figures(host(text).snapshot(FILE).report().unwrap());
    assert_eq!((figures.function("broken").resources, figures.0.maxima()), (None, None));
    assert_eq!(figures.function("k").unknown_callees, ["broken"]);
}

#[test]
fn faults_of_the_module() {
    use Severity::{Error, Warning};
    check_diagnostics(
        r#"@a = alias i8, ptr @b
        @b = alias i8, ptr @a
        @outside = alias i8, ptr @declared
        declare void @declared()
        declare void @declared()
        @lds = addrspace(3) global i8 poison
        @pointer = addrspace(1) global ptr addrspacecast (ptr addrspace(3) @lds to ptr)
        @placed = addrspace(1) global i8 1, section "mine"
        @llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] zeroinitializer
        define amdgpu_kernel void @k(ptr %f) { call void %f() ret void }"#,
        &[
            (Error, 1, "reaches no symbol"),
            (Error, 2, "reaches no symbol"),
            (Error, 3, "must stand for a definition"),
            (Error, 5, "`@declared` is defined twice"),
            (Error, 7, "`@lds` is in LDS"),
            (Error, 9, "global constructors"),
            (Warning, 10, "a call through a pointer, whose code is not in the input"),
        ],
    );
    check_diagnostics(r#"target triple = "x86_64-pc-linux""#, &[(Error, 1, "is not supported")]);
    check_diagnostics(
        r#"define void @fine() { ret void }
        define void @f() { call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr() ret void }
        !llvm.module.flags = !{!0} !0 = !{i32 1, !"amdgpu_code_object_version", i32 400}"#,
        &[(Error, 2, "hidden arguments of code object version 4")],
    );
}

#[test]
fn the_target_comes_from_the_options_or_the_input() {
    let text = |cpu| {
        format!(
            r#"define void @f() "target-cpu"="{cpu}" "target-features"="+dpp,-xnack" {{ ret void }}"#
        )
    };
    let target =
        |host: &Host| host.snapshot(FILE).report().unwrap().target().map(|it| it.to_string());
    assert_eq!(target(&host(text("gfx942"))).unwrap(), "gfx942:xnack-");
    let wide = |cpu| target(&host(text(cpu).replace("-xnack", "+wavefrontsize64"))).unwrap();
    assert_eq!(["gfx942", "gfx1201"].map(wide), ["gfx942", "gfx1201:wavefrontsize64+"]);
    check_diagnostics(&text("gfx600"), &[(Severity::Error, 1, "unknown target `gfx600`")]);

    let (mut host, mut options) = (host(text("gfx600")), Options::default());
    assert_eq!(target(&host), None);
    options.target = Some("gfx942:xnack+".parse().unwrap());
    host.set_options(options);
    assert_eq!(target(&host).unwrap(), "gfx942:xnack+");
    assert_eq!(host.snapshot(FILE).diagnostics().unwrap()[0].severity, Severity::Warning);
}

#[test]
fn a_change_cancels_snapshots_on_other_threads() {
    let mut host = host("define void @old() { ret void }");
    let snapshot = host.snapshot(FILE);
    let reader = std::thread::spawn(move || while snapshot.report().is_ok() {});
    host.set_text(FILE, "define void @new() { ret void }".into());
    reader.join().unwrap();
    assert!(host.snapshot(FILE).report().unwrap().function("new").is_some());
}
