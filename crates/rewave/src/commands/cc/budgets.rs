//! Holds the kernels of a file that has been built to the budgets of its `rewave.toml`.

use std::{cell::LazyCell, fmt::Write};

use anyhow::Result;
use rewave_cc::Launcher;
use rewave_db::{FileId, Host, Options, WhatIf};
use rewave_report::{
    check::judge,
    print::names::{printable, readable},
    saved::Described,
};
use rewave_tools::Footprint;

use crate::config;

const FILE: FileId = FileId(0);

/// An error for each rule that a kernel breaks, in the compiler's own form.
pub(super) fn check(launcher: &Launcher, code_objects: &[Vec<u8>]) -> Result<String> {
    let mut errors = String::new();
    let mut footprint = Footprint::default();
    let Some(path) = config::nearest(launcher.source().into(), &mut footprint) else {
        return Ok(errors);
    };
    let config = config::load(Some(&path), launcher.source().into(), &mut footprint)?;
    for (device, code_object) in code_objects.iter().enumerate() {
        let mut host = Host::new(Options::default());
        host.set_binary(FILE, code_object)?;
        let snapshot = host.snapshot(FILE);
        let described = Described::from(snapshot.report()?);
        let explain = |kernel: &str| snapshot.why(kernel, WhatIf::default());
        let verdicts = judge(&described, &config, None, &readable, explain)?;
        // Finding the lines takes another run of the front end.
        let lines = LazyCell::new(|| launcher.lines_of_functions(device));
        for violation in verdicts.violations.iter().filter(|it| it.fails()) {
            let place = (*lines).get(&violation.symbol).map_or(launcher.source(), String::as_str);
            let error = format!("{place}: error: {} [{}]", violation.message, described.target());
            writeln!(errors, "{}", printable(&error))?;
        }
    }
    Ok(errors)
}
