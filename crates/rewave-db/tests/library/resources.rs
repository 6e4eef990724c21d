//! `test_data/resources/`: the figures of whole modules. Also what needs edits or a large module.

use rewave_db::{Emit, FunctionReport, Host, Options, Severity};
use rewave_fixtures::{Fixture, check_all};

use crate::{FILE, host, on_each_target};

#[test]
fn fixtures() {
    check_all("resources", &["ll"], |fixture| on_each_target(fixture, |host| show(fixture, host)));
}

/// Each function's figures, with the resource symbols that the header names.
fn show(fixture: &Fixture, host: &Host) -> String {
    let snapshot = host.snapshot(FILE);
    let assembly = String::from_utf8(snapshot.build(Emit::Assembly).unwrap()).unwrap();
    let report = snapshot.report().unwrap();
    let mut text = String::new();
    for function in report.functions() {
        text += &format!("{}: {}\n", function.name, figures(function).join(", "));
        for symbol in fixture.words("symbols") {
            let start = format!("{}.{symbol}, ", function.name);
            let (_, rest) = assembly.split_once(&start).unwrap();
            text += &format!("  {symbol} = {}\n", rest.lines().next().unwrap());
        }
    }
    let maxima = report.maxima().unwrap();
    let (vgprs, agprs, sgprs) = (maxima.num_vgpr, maxima.num_agpr, maxima.numbered_sgpr);
    text + &format!("maxima: {vgprs} VGPRs, {agprs} AGPRs, {sgprs} SGPRs\n")
}

/// Those that are not zero, false or empty.
fn figures(function: &FunctionReport) -> Vec<String> {
    let resources = function.resources.unwrap();
    let mut figures = Vec::new();
    for (count, unit) in [
        (resources.num_vgpr, "VGPRs"),
        (resources.num_agpr, "AGPRs"),
        (resources.numbered_sgpr, "SGPRs"),
        (resources.private_seg_size, "of stack"),
        (function.lds_bytes.unwrap(), "of LDS"),
        (function.vgpr_spills.unwrap(), "VGPRs spilled"),
        (function.sgpr_spills.unwrap(), "SGPRs spilled"),
    ] {
        if count > 0 {
            figures.push(format!("{count} {unit}"));
        }
    }
    for (holds, name) in [
        (resources.has_dyn_sized_stack, "dynamic stack"),
        (resources.has_recursion, "recursion"),
        (resources.has_indirect_call, "indirect call"),
    ] {
        if holds {
            figures.push(name.to_owned());
        }
    }
    for (names, verb) in [(&function.callees, "calls"), (&function.unknown_callees, "lacks")] {
        if !names.is_empty() {
            figures.push(format!("{verb} {}", names.join(" ")));
        }
    }
    if let Some((waves, limiter)) = function.occupancy.zip(function.limiter) {
        figures.push(format!("{waves} waves (limiter: {limiter:?})"));
    }
    let steps = function.occupancy_by_launch_lds.iter();
    figures.extend(steps.map(|step| format!("{} up to {}", step.occupancy, step.up_to_bytes)));
    figures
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
fn an_error_leaves_the_other_functions_analysed() {
    let host = host(Fixture::read("diagnostics/broken_callee.ll").text);
    let report = host.snapshot(FILE).report().unwrap();
    assert_eq!(report.function("broken").unwrap().resources, None);
    assert_eq!(report.maxima(), None);
    assert_eq!(report.function("k").unwrap().unknown_callees, ["broken"]);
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

    let mut host = host(text("gfx600"));
    assert_eq!(target(&host), None);
    let mut options = Options::default();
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

#[test]
fn a_promoted_alloca_takes_no_more_registers_than_its_dwords() {
    let kernel = |ty: &str| {
        let host = crate::host(format!(
            "define amdgpu_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out) {{
               %slot = alloca {ty}, align 16, addrspace(5)
               %lane = call i32 @llvm.amdgcn.workitem.id.x()
               %from = getelementptr {ty}, ptr addrspace(1) %in, i32 %lane
               %to = getelementptr {ty}, ptr addrspace(1) %out, i32 %lane
               %first = load {ty}, ptr addrspace(1) %from, align 16
               store {ty} %first, ptr addrspace(5) %slot
               %is_low = icmp ult i32 %lane, 5
               br i1 %is_low, label %again, label %done
             again:
               %second = load {ty}, ptr addrspace(1) %to, align 16
               store {ty} %second, ptr addrspace(5) %slot
               br label %done
             done:
               %last = load {ty}, ptr addrspace(5) %slot
               store {ty} %last, ptr addrspace(1) %to, align 16
               ret void
             }}"
        ));
        host.snapshot(crate::FILE).dump("k", rewave_db::Stage::Code).unwrap()
    };
    let dwords = kernel("[64 x i32]");
    assert!(!dwords.contains("scratch_") && !dwords.contains("buffer_"), "{dwords}");
    for ty in [
        "[256 x i8]",
        "[128 x half]",
        "[128 x [2 x i8]]",
        "[64 x <4 x i8>]",
        "[32 x {i8, i8, i16, half, half}]",
    ] {
        assert_eq!(kernel(ty), dwords, "{ty}");
    }
}
