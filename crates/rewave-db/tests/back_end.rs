//! What the native back end shows and says.

use rewave_db::{FileId, Host, Options, Severity, Stage};

const FILE: FileId = FileId(0);

fn host(text: &str) -> Host {
    let mut host = Host::new(Options::default());
    host.set_text(FILE, text.to_owned());
    host
}

#[test]
fn each_stage() {
    let host = host(include_str!("../../../test_data/codegen/stages.ll"));
    for stage in [Stage::Info, Stage::Order, Stage::Select, Stage::Vgprs, Stage::Code] {
        insta::assert_snapshot!(
            format!("{stage:?}").to_lowercase(),
            host.snapshot(FILE).dump("prefix", stage).unwrap()
        );
    }
}

#[test]
fn diagnostics_are_on_their_lines() {
    let text = include_str!("../../../test_data/codegen/diagnostics.ll");
    let expected = |(index, line): (usize, &str)| {
        Some(format!("{}: {}", index + 1, line.split_once(" ; ")?.1))
    };
    let found = |diagnostic: &rewave_db::Diagnostic| {
        let severity = if diagnostic.severity == Severity::Error { "error" } else { "warning" };
        format!("{}: {severity}: {}", diagnostic.location.line, diagnostic.message)
    };
    let diagnostics = host(text).snapshot(FILE).diagnostics().unwrap();
    assert_eq!(
        diagnostics.iter().map(found).collect::<Vec<_>>(),
        text.lines().enumerate().filter_map(expected).collect::<Vec<_>>()
    );
}
