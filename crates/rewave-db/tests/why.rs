//! The explanation of each situation in `test_data/resources/`, and the hints.

use rewave_db::{AccessCause, Explanation, FileId, Host, Options, WhatIf};

const FILE: FileId = FileId(0);

fn host(fixture: &str) -> Host {
    let path = format!("{}/../../test_data/{fixture}.ll", env!("CARGO_MANIFEST_DIR"));
    let mut host = Host::new(Options::default());
    host.set_text(FILE, std::fs::read_to_string(path).unwrap());
    host
}

fn why(case: &str, kernel: &str, what_if: WhatIf) -> Explanation {
    host(&format!("resources/{case}")).snapshot(FILE).why(kernel, what_if).unwrap().unwrap()
}

#[test]
fn each_situation_is_put_in_words() {
    for (case, kernel, phrases) in [
        ("array_not_spill", "tally", &["320 in %bins at line 8", "Spills\nNone."][..]),
        (
            "default_bounds_spill",
            "unbounded",
            &["capped at 128 vector registers by the default bound of 1024"],
        ),
        ("default_bounds_spill", "bounded", &["Spills\nNone."]),
        (
            "external_plus_known",
            "mixed",
            &["At least 5", "assumed for mixed -> elsewhere", "no code for elsewhere"],
        ),
        (
            "indirect_bystander",
            "other",
            &["200 VGPRs, set by other -> hog", "For 3 waves, shed 32 vector"],
        ),
        ("lds_dynamic", "sized_late", &["2 up to 32768", "sized at launch"]),
        (
            "lds_through_callee",
            "both",
            &["1 of 8", "49152 bytes of LDS (tile_a, tile_b)", "shed 16384 bytes"],
        ),
        ("nested_cycle_undercount", "k1", &["100 VGPRs, set by k1 -> f1 -> f2 -> f0"]),
        (
            "recursion_frame",
            "start",
            &["unbounded", "The cycle of descend takes 4", "overflows at 3 levels"],
        ),
        (
            "ring_of_three",
            "into_r2",
            &["set by into_r2 -> r2 -> r0 -> r1", "The cycle of r2, r0, r1"],
        ),
        (
            "spill_in_callee",
            "outer",
            &["crowded spills", "in spills", "live in crowded at line", "32 in v"],
        ),
    ] {
        let paragraphs = why(case, kernel, WhatIf::default()).paragraphs(&str::to_owned);
        let text: String = paragraphs
            .iter()
            .map(|it| format!("{}\n{}\n", it.heading, it.lines.join("\n")))
            .collect();
        for phrase in phrases {
            assert!(text.contains(phrase), "{case} lacks `{phrase}`:\n{text}");
        }
    }
}

#[test]
fn other_launches() {
    let mut what_if = WhatIf::default();
    what_if.dynamic_lds = Some(32768);
    assert_eq!(why("lds_dynamic", "sized_late", what_if).occupancy.unwrap().waves, 2);
    (what_if.dynamic_lds, what_if.workgroup_size) = (None, Some(64));
    assert_eq!(why("lds_through_callee", "one", what_if).occupancy.unwrap().waves, 1);
    what_if.workgroup_size = Some(1024);
    let obstacle = why("indirect_bystander", "other", what_if).occupancy.unwrap().obstacle;
    assert_eq!(
        obstacle.unwrap(),
        "it takes 200 vector registers, and a workgroup of 1024 leaves it 128"
    );
}

#[test]
fn hints_name_their_accesses() {
    let report = host("why/hints").snapshot(FILE).report_with_hints().unwrap();
    let hints = |name| {
        let hints = report.function(name).unwrap().hints.as_ref().unwrap();
        let first = hints.accesses.first().map(|it| (it.cause, it.place.line.unwrap()));
        (hints.memory_bound, hints.wave_limiter, first)
    };
    assert_eq!(hints("bound_by_callee"), (true, true, Some((AccessCause::Volume, 5))));
    assert_eq!(hints("indirect"), (false, true, Some((AccessCause::Indirect, 20))));
    assert_eq!(hints("strided"), (false, true, Some((AccessCause::Strided, 28))));
    assert_eq!(hints("neither"), (false, false, None));
}

#[test]
fn waits_are_not_spill_code() {
    for target in ["gfx90a", "gfx942", "gfx1201"] {
        let mut host = host("resources/spill_in_callee");
        let mut options = Options::default();
        options.target = Some(target.parse().unwrap());
        host.set_options(options);
        let snapshot = host.snapshot(FILE);
        let listing = snapshot.listing("crowded").unwrap().unwrap();
        let mut marked = listing.instructions.iter().filter(|it| it.is_spill);
        assert!(marked.all(|it| !it.text.starts_with("s_")), "{target}");
    }
    // Its 36 spilled registers go four at a time.
    let sites = &why("spill_in_callee", "outer", WhatIf::default()).spills[0].sites;
    let stores: u32 = sites.iter().map(|site| site.stores).sum();
    let reloads: u32 = sites.iter().map(|site| site.reloads).sum();
    assert_eq!((stores, reloads), (9, 9));
}
