//! The subjects of a binary: its code objects, joined by target.

use std::{
    cell::{OnceCell, RefCell},
    collections::HashSet,
    ptr,
};

use anyhow::{Result, anyhow};
use rayon::prelude::*;
use rewave_db::Diagnostic;
use rewave_isa::Target;
use rewave_object::read::{Held, ReadError, SoleTarget, Source, agree};
use rewave_report::{
    join::{Homes, join},
    print::names::respell,
    saved::Described,
    summary::by_target,
};

use super::{
    files::{File, Origin},
    outcome::{Outcome, unknown_targets},
    parts::{Analysed, Binary, Part},
    subject::{Ask, Code, Subject},
};
use crate::{
    diagnostics,
    input::{Input, Mcpu, Metadata},
    progress::Share,
};

pub(super) fn read<T: Send>(
    input: &Input,
    file: &File,
    source: &dyn Source,
    share: &Share<'_>,
    ask: Ask<'_, T>,
) -> Result<Outcome<T>> {
    let listed: Vec<Target> = input.mcpu.iter().filter_map(Mcpu::target).map(Into::into).collect();
    let must_have_one = input.mcpu.is_empty() && file.origin == Origin::Named;
    let mut sole = SoleTarget::default();
    let binary = Binary { source, triton: Metadata::beside(&input.path)? };
    let Analysed { parts, held, errors } = binary.analyse(share, |target| match must_have_one {
        true => sole.admit(target),
        false => is_listed(&listed, target),
    });
    if sole.is_ambiguous {
        return Err(anyhow!(
            "{}, or every one with `--mcpu all`",
            ReadError::SeveralTargets(held.to_string())
        ));
    }

    let mut outcome = Outcome::new();
    let errors = if errors.is_empty() { lacks(file, &listed, &parts, &held) } else { errors };
    outcome
        .failures
        .extend(errors.into_iter().map(|it| it.context(format!("cannot read {}", input.name()))));
    outcome.warnings = left_out(input.name(), file, &listed, &held);
    let groups = groups(&listed, &parts);
    let of_group = |parts: &Vec<&Part>| answer(input, file, &binary, parts, groups.len() > 1, ask);
    let mut found = Vec::new();
    for (each, diagnostics) in groups.par_iter().filter_map(of_group).collect::<Vec<_>>() {
        outcome.add(each);
        found.extend(diagnostics);
    }
    outcome.diagnostics = diagnostics::render(input.name(), "", &found);
    Ok(outcome)
}

/// Warnings for the code that was asked for and cannot be read.
fn left_out(name: &str, file: &File, listed: &[Target], held: &Held) -> Vec<String> {
    let mut warnings = Vec::new();
    // Where the unknown target is all that a named file holds, that is its error.
    let is_error = file.origin == Origin::Named && held.known.is_empty();
    if listed.is_empty() && !held.unknown.is_empty() && !is_error {
        let ids = Vec::from_iter(held.unknown.iter().map(String::as_str));
        warnings.push(unknown_targets(name, &ids.join(", ")));
    }
    let is_asked_for = |id: &&str| match id.parse() {
        Ok(target) => is_listed(listed, target),
        Err(_) => listed.is_empty(),
    };
    let ids = Vec::from_iter(held.uncompiled.iter().map(String::as_str).filter(is_asked_for));
    if !ids.is_empty() {
        let ids = ids.join(", ");
        warnings.push(format!("{name}: its bitcode or SPIR-V for {ids} is left out"));
    }
    warnings
}

/// With no list, every target is.
fn is_listed(listed: &[Target], target: Target) -> bool {
    listed.is_empty() || listed.iter().any(|&wanted| agree(wanted, target))
}

/// What a file was expected to hold, and does not.
fn lacks(file: &File, listed: &[Target], parts: &[Part], held: &Held) -> Vec<anyhow::Error> {
    let is_absent = |wanted: &&Target| !parts.iter().any(|part| agree(**wanted, part.target));
    let holds_nothing = held.known.is_empty() && held.unknown.is_empty();
    let absent = match file.origin {
        Origin::Named if !listed.is_empty() => {
            listed.iter().filter(is_absent).copied().map(Some).collect()
        }
        Origin::Named if parts.is_empty() => vec![None],
        Origin::Ending if holds_nothing => vec![None],
        _ => Vec::new(),
    };
    absent.into_iter().map(|wanted| held.lacks(wanted).into()).collect()
}

/// The parts of each subject. Those that can run on one device go together.
fn groups<'a>(listed: &[Target], parts: &'a [Part]) -> Vec<Vec<&'a Part>> {
    let processors = by_target(parts, |part| part.target.name().into());
    let of_wanted = |&wanted| parts.iter().filter(|part| agree(wanted, part.target)).collect();
    let candidates: Vec<Vec<&Part>> = match listed {
        [] => processors.into_iter().map(|(_, parts)| parts).collect(),
        _ => listed.iter().map(of_wanted).collect(),
    };
    let mut groups: Vec<Vec<&Part>> = Vec::new();
    for parts in candidates {
        let mut sole = SoleTarget::default();
        if parts.iter().all(|part| sole.admit(part.target)) {
            groups.push(parts);
        } else {
            let by_id = by_target(&parts, |part| part.target.id());
            groups.extend(by_id.into_iter().map(|(_, parts)| parts.into_iter().copied().collect()));
        }
    }
    // Two entries of a list, such as `gfx90a` and `gfx90a:xnack-`, can stand for the same code.
    let mut seen = HashSet::new();
    groups.retain(|parts| seen.insert(Vec::from_iter(parts.iter().map(|&it| ptr::from_ref(it)))));
    groups
}

/// Also gives the diagnostics that are to be shown. `None` if there are no parts.
fn answer<T>(
    input: &Input,
    file: &File,
    binary: &Binary<'_>,
    parts: &[&Part],
    names_target: bool,
    ask: Ask<'_, T>,
) -> Option<(Outcome<T>, Vec<Diagnostic>)> {
    let (report, homes) = join(&Vec::from_iter(parts.iter().map(|part| &part.report)))?;
    let launch = parts.iter().find_map(|part| part.launch.clone());
    let mut subject = Subject {
        input,
        tail: &file.tail,
        described: Described { launch, ..report.into() },
        diagnostics: joined_diagnostics(parts, &homes),
        code: Code::Parts { binary, parts, homes: &homes, open: &RefCell::new(None) },
        labels: OnceCell::new(),
    };
    let outcome = Outcome::of(&mut subject, ask);
    let mut diagnostics = std::mem::take(&mut subject.diagnostics);
    let on =
        if names_target { format!("on {}, ", subject.described.target()) } else { String::new() };
    for diagnostic in &mut diagnostics {
        diagnostic.message = on.clone() + &respell(&diagnostic.message, &|it| subject.label(it));
    }
    Some((outcome, diagnostics))
}

fn joined_diagnostics(parts: &[&Part], homes: &Homes) -> Vec<Diagnostic> {
    let mut all = Vec::new();
    for (index, part) in parts.iter().enumerate() {
        let joined = |symbol: &str| homes.joined(index, symbol).to_owned();
        for mut diagnostic in part.diagnostics.iter().cloned() {
            diagnostic.message = respell(&diagnostic.message, &joined);
            diagnostic.symbol = diagnostic.symbol.as_deref().map(joined);
            all.push(diagnostic);
        }
    }
    all
}
