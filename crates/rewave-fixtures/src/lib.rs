//! Runs the files in `test_data/` as snapshot tests. `docs/testing.md` lists the kinds.

use std::{
    fs,
    panic::{AssertUnwindSafe, catch_unwind},
    path::{Path, PathBuf},
};

use walkdir::WalkDir;

/// One file of `test_data/`. Its header is the comments that it starts with.
pub struct Fixture {
    pub path: PathBuf,
    pub text: String,
}

impl Fixture {
    /// By its path within `test_data/`.
    pub fn read(name: impl AsRef<Path>) -> Fixture {
        let path = test_data().join(name);
        let text = fs::read_to_string(&path);
        let text = text.unwrap_or_else(|error| panic!("{}: {error}", path.display()));
        Fixture { path, text }
    }

    /// The value of each line `; key: value` in the header.
    pub fn values(&self, key: &str) -> impl Iterator<Item = &str> {
        let header = self.text.lines().map_while(|line| line.strip_prefix([';', '#']));
        header.filter_map(move |line| line.trim().strip_prefix(key)?.strip_prefix(": "))
    }

    /// The words of all those values.
    pub fn words(&self, key: &str) -> Vec<&str> {
        self.values(key).flat_map(str::split_whitespace).collect()
    }
}

fn test_data() -> PathBuf {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2);
    root.expect("the crate lies in `crates/`").join("test_data")
}

/// Compares what `show` makes of each fixture in and below a folder with the snapshot beside it.
/// All are tried before the test fails.
pub fn check_all(folder: &str, extensions: &[&str], show: impl Fn(&Fixture) -> String) {
    let entries = WalkDir::new(test_data().join(folder)).sort_by_file_name().into_iter();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().into_path()).collect();
    paths.retain(|path| extensions.iter().any(|it| path.extension() == Some(it.as_ref())));
    assert!(!paths.is_empty(), "test_data/{folder} has no fixtures");

    let mut failed = Vec::new();
    for path in paths {
        let fixture = Fixture::read(&path);
        if catch_unwind(AssertUnwindSafe(|| compare(&fixture, &show(&fixture)))).is_err() {
            failed.push(path);
        }
    }
    assert!(failed.is_empty(), "these fixtures failed: {failed:#?}");
}

fn compare(fixture: &Fixture, shown: &str) {
    let mut settings = insta::Settings::new();
    settings.set_snapshot_path(fixture.path.parent().unwrap());
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    let name = fixture.path.file_stem().unwrap().to_str().unwrap();
    settings.bind(|| insta::assert_snapshot!(name, shown));
}

/// Makes a shell script that stands in for a tool.
///
/// A shell writes the file. Had this process opened it, a child that another test was starting
/// could hold it open, and it could then not be run.
pub fn write_script(path: &Path, body: &str) {
    let make = r#"printf '#!/bin/sh\n%s\n' "$2" > "$1" && chmod +x "$1""#;
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", make, "sh"]).arg(path).arg(body);
    assert!(shell.status().unwrap().success());
}
