//! `test_data/diagnostics/`: what is said of each fixture, and where.

use rewave_db::{Emit, Host, Severity};
use rewave_fixtures::{Fixture, check_all};

use crate::{FILE, on_each_target};

#[test]
fn fixtures() {
    check_all("diagnostics", &["ll", "s"], |fixture| {
        on_each_target(fixture, |host| show(fixture, host))
    });
}

fn show(fixture: &Fixture, host: &Host) -> String {
    let snapshot = host.snapshot(FILE);
    let diagnostics = snapshot.diagnostics().unwrap();
    let has_errors = diagnostics.iter().any(|it| it.severity == Severity::Error);
    assert_eq!(snapshot.build(Emit::Object).is_err(), has_errors);

    let mut text = String::new();
    for diagnostic in diagnostics {
        let severity = if diagnostic.severity == Severity::Error { "error" } else { "warning" };
        let quoted = &fixture.text[diagnostic.range()];
        let symbol = diagnostic.symbol.map(|name| format!(" in @{name}")).unwrap_or_default();
        let place = diagnostic.location;
        text += &format!("{}:{} `{quoted}`{symbol}\n", place.line, place.column);
        text += &format!("  {severity}[{}]: {}\n", diagnostic.code, diagnostic.message);
    }
    text
}
