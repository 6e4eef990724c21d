//! `test_data/reports/`: reports that an earlier rewave saved. They are never written again.

use rewave_fixtures::{Fixture, check_all};
use rewave_report::{
    Report,
    saved::{Several, read},
};
use serde_json::{Value, json};

/// Each loses nothing on being read, and its snapshot is its table.
#[test]
fn fixtures() {
    check_all("reports", &["json"], |fixture| {
        let reports = read(&fixture.text).unwrap();
        let original: Value = serde_json::from_str(&fixture.text).unwrap();
        let written = match original.get("reports") {
            Some(_) => json!(Several::from(reports.clone())),
            None => json!(reports[0]),
        };
        assert_eq!(written, original);
        let tables = reports.iter().map(|it| format!("-- {}\n{it}", it.provenance()));
        Vec::from_iter(tables).join("\n")
    });
}

fn saved(name: &str) -> String {
    Fixture::read(format!("reports/{name}.json")).text
}

#[test]
fn a_host_reads_past_what_only_the_command_line_knows() {
    let folder: Value = serde_json::from_str(&saved("folder")).unwrap();
    let report: Report = serde_json::from_value(folder["reports"][0].clone()).unwrap();
    assert_eq!(report, read(&saved("folder")).unwrap()[0].report);
}

#[test]
fn fields_may_be_added() {
    let extended = saved("binary").replace(r#""name""#, r#""new": [1], "name""#);
    assert_eq!(read(&extended).unwrap(), read(&saved("binary")).unwrap());
}

#[test]
fn a_baseline_may_be_trimmed_to_the_figures_that_matter() {
    let trimmed = r#"{"schema": 1, "target": "gfx942", "engine": "native",
        "functions": [{"name": "k", "kind": "kernel", "occupancy": 4}]}"#;
    assert_eq!(read(trimmed).unwrap()[0].report.function("k").unwrap().occupancy, Some(4));
}

#[test]
fn another_schema_is_refused_by_name() {
    let refusal = "has schema 2, and only 1 is supported";
    let other = r#"{"functions": {}, "reports": 0, "schema": 2}"#;
    assert_eq!(read(other).unwrap_err().to_string(), refusal);

    let newer = saved("binary").replace(r#""schema": 1"#, r#""schema": 2"#);
    let error = serde_json::from_str::<Report>(&newer).unwrap_err();
    assert_eq!(error.to_string(), format!("the report {refusal} at line 2 column 13"));
    let within = format!(r#"{{"schema": 1, "reports": [{newer}]}}"#);
    assert!(read(&within).unwrap_err().to_string().contains(refusal));
}

#[test]
fn a_bad_field_is_an_error_with_its_place() {
    let error = read(&saved("binary").replace("gfx942", "gfx1")).unwrap_err().to_string();
    assert!(error.starts_with("is not a JSON report: unknown target `gfx1`"), "{error}");
    assert!(error.ends_with("at line 3 column 18"), "{error}");
}
