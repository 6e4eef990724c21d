//! The library, as a host uses it.

mod diagnostics;
mod foreign;
#[cfg(unix)]
mod host;
mod llc;
mod modules;
mod reports;
mod resources;
mod spirv;
mod stages;
mod why;

use rewave_db::{Effort, FileId, Host, Options};
use rewave_fixtures::Fixture;

const FILE: FileId = FileId(0);

fn host(text: impl Into<String>) -> Host {
    let mut host = Host::new(Options::default());
    host.set_text(FILE, text.into());
    host
}

/// What `show` makes of a fixture for each target that its header names, or else for the default.
fn on_each_target(fixture: &Fixture, show: impl Fn(&Host) -> String) -> String {
    let load = |target: Option<&str>| {
        let mut options = Options::default();
        options.target = target.map(|id| id.parse().unwrap());
        if fixture.words("effort") == ["minimal"] {
            options.effort = Effort::Minimal;
        }
        let mut host = Host::new(options);
        if fixture.path.extension().unwrap() == "s" {
            host.set_assembly(FILE, fixture.text.clone());
        } else {
            host.set_text(FILE, fixture.text.clone());
        }
        host
    };
    let targets = fixture.words("target");
    if targets.is_empty() {
        return show(&load(None));
    }
    sections(&targets, |target| show(&load(Some(target))))
}

/// The text for each name, under that name if there are several.
fn sections(names: &[&str], text: impl Fn(&str) -> String) -> String {
    if let [only] = names {
        return text(only);
    }
    let sections: Vec<_> = names.iter().map(|name| format!("-- {name}\n{}", text(name))).collect();
    sections.join("\n")
}
