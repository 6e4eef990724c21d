//! `rewave run`, as a script sees it.

use std::process::Command;

use serde_json::{Value, json};

fn launch(items: u32) -> Value {
    let args = json!([{"type": "f32", "value": 2}, {"type": "f32", "buffer": [0.1, "-inf", 4]}]);
    json!({"kernel": "scale", "grid": [items], "workgroup": [items], "args": args})
}

/// The exit status, standard output and standard error.
fn run(launches: Value, format: &str) -> (Option<i32>, String, String) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, launches.to_string()).unwrap();
    let input = concat!(env!("CARGO_MANIFEST_DIR"), "/../../test_data/simulator/scale.ll");
    let mut rewave = Command::new(env!("CARGO_BIN_EXE_rewave"));
    rewave.args(["run", input, "--no-cache", "--format", format, "--launch"]).arg(file.path());
    let output = rewave.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code(), text(output.stdout), text(output.stderr))
}

#[test]
fn text_shows_each_buffer() {
    let (status, stdout, stderr) = run(launch(2), "text");
    assert_eq!((status, stderr.as_str()), (Some(0), ""));
    assert!(stdout.ends_with(" cycles\n  argument 1, 3 x f32: 0.2, -inf, 4.0\n"), "{stdout}");
}

#[test]
fn a_fault_fails_the_command_but_not_the_next_launch() {
    let (status, stdout, _) = run(json!([launch(4), launch(3)]), "json");
    assert_eq!(status, Some(1));
    let results: Value = serde_json::from_str(&stdout).unwrap();
    let error = results[0]["error"].as_str().unwrap();
    assert!(error.starts_with("out of bounds: 4 bytes at offset 12 of argument 1"), "{error}");
    assert!(error.ends_with("in kernel `scale`, workgroup [0, 0, 0], wave 0, lane 3"), "{error}");
    assert_eq!(results[1]["buffers"], json!({"1": [f64::from(0.2f32), "-inf", 8.0]}));
    assert_eq!(results[1]["findings"], json!([]));
}
