//! The data of explanations, and the hints. Their words are in `test_data/cli/why/`.

use rewave_db::{AccessCause, Explanation, Host, Options, WhatIf};
use rewave_fixtures::Fixture;

use crate::FILE;

fn host(fixture: &str) -> Host {
    crate::host(Fixture::read(format!("{fixture}.ll")).text)
}

fn why(case: &str, kernel: &str, what_if: WhatIf) -> Explanation {
    host(&format!("resources/{case}")).snapshot(FILE).why(kernel, what_if).unwrap().unwrap()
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
