//! The subjects of IR, assembly or a source file: one for each target that it is compiled for.

use std::{cell::OnceCell, collections::HashSet};

use anyhow::{Context, Result, ensure};
use rewave_db::Target;
use rewave_report::print::names::printable;

use super::{
    files::{File, Origin, opening},
    outcome::{Outcome, unknown_targets},
    subject::{Ask, Code, Subject},
};
use crate::{
    diagnostics,
    input::{Input, Mcpu, Metadata, ending},
    progress, reports,
};

pub(super) fn read<T>(
    input: &Input,
    file: &File,
    bytes: Vec<u8>,
    shows_progress: bool,
    ask: Ask<'_, T>,
) -> Result<Outcome<T>> {
    let listed: Vec<_> = input.mcpu.iter().filter_map(Mcpu::target).collect();
    let is_wanted = |target: Option<Target>| {
        let is_it = |&wanted: &Target| target.is_some_and(|it| is_same_processor(it, wanted));
        listed.is_empty() || listed.iter().any(is_it)
    };
    let mut outcome = Outcome::new();
    let mut input = input.clone();
    // In a folder, only IR with no JSON beside it is compiled for each target that is listed. Anything
    // else has its own, and is left out if that is not among them.
    let mut has_own_target = listed.is_empty();
    if file.origin != Origin::Named {
        let triton = Metadata::beside(&input.path)?;
        if triton.as_ref().is_some_and(|it| !it.is_for_amd() || !is_wanted(it.target().ok())) {
            return Ok(outcome);
        }
        if let Some(id) = unknown_processor(triton.as_ref(), &bytes) {
            outcome.warnings.extend(listed.is_empty().then(|| unknown_targets(input.name(), &id)));
            return Ok(outcome);
        }
        has_own_target |= triton.is_some() || !ending(&input.path).starts_with("ll");
    }
    if has_own_target {
        let target = input.for_target(None).target();
        input = input.for_target(target.with_context(|| format!("cannot read {}", input.name()))?);
    }

    let mut shown = HashSet::new();
    input.for_each_target(bytes, |input, snapshot| {
        let diagnostics = match shows_progress {
            true => progress::show(&snapshot.progress(), || snapshot.diagnostics())?,
            false => snapshot.diagnostics()?,
        };
        let report = snapshot.audited_report()?;
        let has_code = report.functions().len() > 0;
        let has_errors = diagnostics::has_errors(&diagnostics);
        // An empty dump must not hide the code object beside it.
        let hides_code = !has_code && !has_errors && file.stand_in.is_some();
        ensure!(!hides_code, "{} holds no code", input.name());
        // What is too damaged to show any code may have lost its target too.
        let is_target_known = has_code || !has_errors;
        if has_own_target && is_target_known && !is_wanted(report.target()) {
            return Ok(());
        }
        let described = reports::describe(input, snapshot, report)?;
        let code = Code::Whole(snapshot);
        let mut subject = Subject {
            input,
            tail: &file.tail,
            described,
            diagnostics,
            code,
            labels: OnceCell::new(),
        };
        outcome.add(Outcome::of(&mut subject, ask));
        if file.origin == Origin::Named {
            let mut found = subject.diagnostics;
            found.retain(|it| shown.insert((it.location, it.message.clone())));
            outcome.diagnostics += &input.render(snapshot, &input.place(snapshot, found)?);
        }
        Ok(())
    })?;
    if let Some(error) = outcome.first_error.as_ref().filter(|_| file.origin != Origin::Named) {
        outcome.diagnostics = diagnostics::render_failure(&printable(error));
    }
    Ok(outcome)
}

/// The processor that Triton's JSON or the text's own directive names, if rewave does not know it.
fn unknown_processor(triton: Option<&Metadata>, text: &[u8]) -> Option<String> {
    let opening = opening(text);
    let directive =
        || opening.lines().find_map(|it| it.trim_start().strip_prefix(".amdgcn_target"));
    let id = triton.and_then(Metadata::arch).or_else(directive)?;
    let processor = id[id.find("gfx")?..].split([':', '+', '"']).next()?;
    processor.parse::<Target>().is_err().then(|| processor.into())
}

fn is_same_processor(a: Target, b: Target) -> bool {
    rewave_isa::Target::from(a).processor == rewave_isa::Target::from(b).processor
}
