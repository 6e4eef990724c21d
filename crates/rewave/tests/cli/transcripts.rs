//! `test_data/cli/**/*.txt`: commands, with all that they print and their exit statuses.
//!
//! The header's `copy:` names files of `test_data/` to start with. After it, a line `--- NAME`
//! starts a file, and `$ rewave ARGUMENTS` runs a command. It may end in `> NAME` or `2>/dev/null`.

use rewave_fixtures::{Fixture, check_all};

use crate::folder::Folder;

fn check(topic: &str) {
    check_all(&format!("cli/{topic}"), &["txt"], transcript);
}

fn transcript(fixture: &Fixture) -> String {
    let folder = Folder::new();
    for name in fixture.words("copy") {
        folder.copy(name);
    }
    let mut transcript = String::new();
    let mut lines = fixture.text.lines().skip_while(|line| line.starts_with('#')).peekable();
    while let Some(line) = lines.next() {
        if let Some(name) = line.strip_prefix("--- ") {
            let is_content = |line: &&str| !line.starts_with("--- ") && !line.starts_with("$ ");
            let content = std::iter::from_fn(|| lines.next_if(is_content));
            folder.write(name, content.map(|line| format!("{line}\n")).collect::<String>());
        } else if let Some(command) = line.strip_prefix("$ rewave ") {
            transcript += &format!("{line}\n{}\n", run(&folder, command));
        } else {
            assert_eq!(line, "", "this is neither a file nor a command");
        }
    }
    transcript
}

/// Standard output, then standard error with `!` before each line, then any status but 0.
fn run(folder: &Folder, command: &str) -> String {
    let quiet = command.strip_suffix(" 2>/dev/null");
    let command = quiet.unwrap_or(command);
    let (arguments, saved_as) = command.split_once(" > ").unwrap_or((command, ""));
    let finished = folder.run(arguments);
    let mut shown = String::new();
    if saved_as.is_empty() {
        shown += str::from_utf8(&finished.stdout).unwrap();
    } else {
        folder.write(saved_as, finished.stdout);
    }
    let errors = if quiet.is_some() { "" } else { finished.stderr.trim_end() };
    for line in errors.lines() {
        shown += format!("! {line}").trim_end();
        shown += "\n";
    }
    if finished.status != 0 {
        shown += &format!("[status {}]\n", finished.status);
    }
    shown.replace(folder.path("").canonicalize().unwrap().to_str().unwrap(), "$PWD")
}

#[test]
fn usage() {
    check("usage");
}

#[test]
fn report() {
    check("report");
}

#[test]
fn why() {
    check("why");
}

#[test]
fn check_and_diff() {
    check("check");
}

#[test]
fn run_kernels() {
    check("run");
}
