//! Code from the user's llc, one [slice](super::slices) of the module at a time.

use std::{cell::Cell, sync::Arc};

use rewave_cache::Digest;
use rewave_ir::split::{Key, split};
use rewave_object::image::Image;
use rewave_resources::recover::{Recovered, Span};
use rewave_source::Code;
use smol_str::SmolStr;

use super::slices::{self, module_of, owner, slice_text};
use crate::{database::Db, inputs::Item, model::Severity, queries::source::target};

/// The most lines of what llc printed that a diagnostic shows.
const SHOWN_LINES: usize = 4;
/// With a section for each symbol, one that several slices hold can be kept once.
const SLICE_FLAGS: [&str; 2] = ["-function-sections", "-data-sections"];

#[derive(Default)]
pub(crate) struct Output {
    /// `None` if llc failed.
    code: Option<Code>,
    pub(crate) messages: Vec<Message>,
}

pub(crate) struct Message {
    pub(crate) severity: Severity,
    pub(crate) text: String,
    /// A symbol, and a line within its text, from 0.
    pub(crate) place: Option<(SmolStr, usize)>,
}

/// Only the disk cache needs it.
#[salsa::tracked(returns(copy))]
fn llc_identity(db: &dyn Db) -> Option<Digest> {
    db.module().llc(db)?.identity(db.services().cache.as_deref()?)
}

#[salsa::tracked(no_eq)]
pub(crate) fn output(db: &dyn Db, slice: Item) -> Output {
    let (Some(llc), Some(target)) = (db.module().llc(db), target(db)) else {
        return Output::default();
    };
    let text = slice_text(db, slice);
    let has_run = Cell::new(false);
    let run = || {
        has_run.set(true);
        let poll = || db.unwind_if_revision_cancelled();
        db.stopwatch().time("llc", || llc.run(target, text, &SLICE_FLAGS, &poll))
    };
    let inputs = || Some((llc_identity(db)?, target, text));
    let (assembly, printed) = db.cached(inputs, |(assembly, _)| assembly.is_ok(), run);

    let mut output = Output { messages: messages(text, &printed), ..Output::default() };
    let read = |text: String| Code::read(&text, target).map_err(|it| format!("llc's output {it}"));
    match assembly.and_then(read) {
        Ok(code) => {
            output.messages.extend(code.unreadable.iter().map(|(function, why)| Message {
                severity: Severity::Error,
                text: format!("llc's output {why}"),
                place: Some((function.clone(), 0)),
            }));
            output.code = Some(code);
        }
        Err(_) if output.messages.iter().any(|it| it.severity == Severity::Error) => {}
        Err(mut text) => {
            printed.lines().take(SHOWN_LINES).for_each(|line| text.extend([": ", line.trim()]));
            output.messages.push(Message { severity: Severity::Error, text, place: None });
        }
    }
    if has_run.get()
        && let Some(code) = &output.code
    {
        code.functions.keys().for_each(|name| db.note_compiled(db.symbol(name)));
    }
    output
}

/// The errors and warnings in what llc printed about the module `text`.
fn messages(text: &str, printed: &str) -> Vec<Message> {
    const MARKS: [(&str, Severity); 3] = [
        ("error: ", Severity::Error),
        ("ERROR: ", Severity::Error),
        ("warning: ", Severity::Warning),
    ];
    let message = |line: &str| {
        let after_mark = |&(mark, severity)| Some((severity, line.rsplit_once::<&str>(mark)?.1));
        let (severity, rest) = MARKS.iter().find_map(after_mark)?;
        let rest = rest.trim_start_matches("<unknown>:0:0: ");
        let place = line_number(line).and_then(|number| place(text, number));
        Some(Message { severity, text: format!("llc: {rest}"), place })
    };
    printed.lines().filter_map(message).collect()
}

fn line_number(message: &str) -> Option<usize> {
    let (_, place) = message.rsplit_once("<stdin>:")?;
    place.split(':').next()?.parse().ok()
}

fn place(text: &str, line: usize) -> Option<(SmolStr, usize)> {
    let offset = memchr::memchr_iter(b'\n', text.as_bytes()).nth(line.checked_sub(2)?)? as u32 + 1;
    let item = split(text).into_iter().take_while(|item| item.span.start <= offset).last()?;
    let Some(Key::Symbol(name)) = item.key else { return None };
    Some((name, text[item.span.start as usize..offset as usize].matches('\n').count()))
}

fn entry(db: &dyn Db, function: Item) -> Option<(&Code, &(Arc<Recovered>, Span))> {
    let code = output(db, owner(db, function)?).code.as_ref()?;
    Some((code, code.functions.get(function.name(db))?))
}

#[salsa::tracked(returns(as_deref))]
pub(super) fn recovered(db: &dyn Db, function: Item) -> Option<Arc<Recovered>> {
    let (_, (recovered, _)) = entry(db, function)?;
    Some(recovered.clone())
}

pub(crate) fn span(db: &dyn Db, function: Item) -> Option<(&Image, &Span)> {
    let (code, (_, span)) = entry(db, function)?;
    Some((&code.image, span))
}

pub(crate) fn addresses_taken(db: &dyn Db) -> Box<[Item]> {
    let codes = slices::all(db).filter_map(|slice| output(db, slice).code.as_ref());
    codes.flat_map(|code| &code.address_taken).map(|name| db.symbol(name)).collect()
}

/// `None` if llc failed on any slice.
pub(crate) fn images(db: &dyn Db) -> Option<Vec<&Image>> {
    slices::all(db).map(|slice| Some(&output(db, slice).code.as_ref()?.image)).collect()
}

/// Slices cannot be joined as text, so for assembly llc runs on the whole module.
pub(crate) fn whole_assembly(db: &dyn Db) -> Result<String, String> {
    let (llc, target) = db.module().llc(db).zip(target(db)).ok_or("the target is not supported")?;
    let text = module_of(db, db.module().symbols(db));
    let (assembly, _) = llc.run(target, &text, &[], &|| db.unwind_if_revision_cancelled());
    assembly
}
