//! Each optional pass can be left out by itself, and none needs another.

use rewave_db::{Options, Pass};

use crate::programs;

const SAMPLES: &str = include_str!("../../../../test_data/execute/passes.ll");
/// Has the samples that only CDNA can run.
const CDNA: &str = include_str!("../../../../test_data/execute/cdna.ll");

fn without(passes: impl IntoIterator<Item = Pass>) -> Options {
    let mut options = Options::default();
    options.disabled_passes = passes.into_iter().collect();
    options
}

/// The instructions of one function.
fn code(program: &str, function: &str, target: &str, options: Options) -> String {
    let assembly = crate::assembly(&programs::module(program, "nounwind"), target, options);
    let (_, from_start) = assembly.split_once(&format!("\n{function}:")).expect(function);
    from_start.split_once("s_endpgm").unwrap().0.to_owned()
}

#[test]
fn leaving_out_a_pass_changes_its_sample_on_some_target() {
    let is_unchanged = |pass: &&Pass| {
        let kernel = pass.name().replace('-', "_");
        // A pass need not apply to every target.
        let is_for_cdna = CDNA.contains(&format!("@{kernel}("));
        let (program, targets) =
            if is_for_cdna { (CDNA, &["gfx942"][..]) } else { (SAMPLES, &crate::TARGETS[..]) };
        targets.iter().all(|target| {
            code(program, &kernel, target, without([]))
                == code(program, &kernel, target, without([**pass]))
        })
    };
    let unchanged: Vec<_> = Pass::ALL.iter().filter(is_unchanged).collect();
    assert!(unchanged.is_empty(), "{unchanged:?}");
}

#[test]
fn values_are_right_without_any_one_pass_and_with_only_that() {
    let programs = [
        SAMPLES,
        include_str!("../../../../test_data/execute/control_flow.ll"),
        include_str!("../../../../test_data/execute/memory.ll"),
    ];
    // The targets take turns.
    let mut targets = crate::TARGETS.into_iter().cycle();
    for &pass in Pass::ALL {
        let others = || Pass::ALL.iter().copied().filter(|&other| other != pass);
        for program in programs {
            for (how, options) in [("without", without([pass])), ("with only", without(others()))] {
                let target = targets.next().unwrap();
                let module = programs::module(program, "nounwind");
                let loaded = crate::load_with_options(&module, target.parse().unwrap(), options);
                let how = format!("on {target} {how} {pass}");
                programs::run_kernels(program, &loaded.expect(&how), &how);
            }
        }
    }
}
