//! Precompiles the directives at the top of a file, which take most of clang's time and seldom change.

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::{
    driver::Driver,
    job::Job,
    lookups::{Lookups, text_of},
    pragmas,
    probe::Probe,
    run::{Invocation, Run, Scratch, front_end_flags},
};

const FILE: &str = "preamble.pch";
/// How far a source may grow before its preamble has to be made again.
const ROOM: usize = 1 << 15;

pub(super) struct Preamble {
    invocation: Invocation,
    head: Vec<u8>,
    /// clang refuses a precompiled header if the size of any of its files has changed, the source's
    /// included. So the source is always padded to this size.
    size: usize,
    run: Run,
    lookups: Lookups,
    is_usable: bool,
    /// The undefined symbols that a whole compilation has accepted.
    accepted: FxHashSet<String>,
}

/// Why a file is compiled whole after all: what came of the text after its preamble may differ from that.
pub(super) enum Fallback {
    Errors,
    PopsEarlierMacro,
    /// clang reports a header's use of host code only once device code reaches it, and a precompiled
    /// header forgets those errors. What is left of them is a symbol with no definition.
    Undefined(Vec<String>),
}

impl Preamble {
    /// `None` if the file has to be compiled whole.
    pub(super) fn kept_or_made<'a>(
        kept: &'a mut Option<Preamble>,
        job: &Job<'_>,
        driver: &Driver,
    ) -> Result<Option<&'a mut Preamble>> {
        let head = &job.text[..length(job.text)];
        if head.is_empty() {
            return Ok(None);
        }
        let preamble = match kept.take() {
            Some(preamble) if preamble.fits(job, head) => preamble,
            _ => Preamble::make(job, driver, head)?,
        };
        let preamble = kept.insert(preamble);
        Ok(if preamble.is_usable { Some(preamble) } else { None })
    }

    fn fits(&self, job: &Job<'_>, head: &[u8]) -> bool {
        let footprint = &self.lookups.footprint;
        self.invocation == job.runner.invocation
            && self.head == head
            && job.text.len() <= self.size
            && (!self.is_usable || job.runner.scratch.path(FILE).is_file())
            && !footprint.is_torn()
            && footprint.is_current()
    }

    fn make(job: &Job<'_>, driver: &Driver, head: &[u8]) -> Result<Preamble> {
        let size = job.text.len() + ROOM;
        let probe = Probe::start(&job.runner, &padded(&Probe::source(head), size))?;
        // The source's time will differ. `fits` checks those of the headers.
        let mut arguments = front_end_flags(&["-emit-pch", "-fno-pch-timestamp"]);
        arguments.extend(job.runner.stand_in(&padded(head, size))?);
        let run = job.runner.compile(&arguments, FILE)?;
        let mut lookups = Lookups::new(driver.front_end());
        lookups.add(job.runner.source.as_ref(), head, &run.read);
        lookups.footprint.tear_if_changed_since(job.started);
        lookups.footprint.add(&driver.footprint);
        // A source that includes itself would have seen only its head.
        let name = job.runner.source.as_std_path().file_name();
        let is_reentered = run.read.iter().any(|header| header.file_name() == name);
        let has_pragma = any_file(head, &run, pragmas::outlast);
        Ok(Preamble {
            invocation: job.runner.invocation.clone(),
            head: head.into(),
            size,
            is_usable: run.succeeded
                && !has_pragma
                && !is_reentered
                && probe.agrees(&job.runner, flags_to_use(job, head))?,
            accepted: FxHashSet::default(),
            run,
            lookups,
        })
    }

    /// Gives what a whole compilation would have left and looked for.
    pub(super) fn compile_rest(&self, job: &Job<'_>) -> Result<(Run, Lookups, Option<Fallback>)> {
        let rest = &job.text[self.head.len()..];
        let mut arguments = flags_to_use(job, &self.head);
        arguments.extend(job.runner.stand_in(&padded(job.text, self.size))?);
        let mut run = job.runner.compile(&arguments, Scratch::IR)?;
        let mut lookups = self.lookups.clone();
        lookups.add(job.runner.source.as_ref(), rest, &run.read);
        lookups.footprint.tear_if_changed_since(job.started);
        let fallback = self.fallback(job, rest, &run)?;
        run.log.insert_str(0, &self.run.log);
        run.read.extend_from_slice(&self.run.read);
        Ok((run, lookups, fallback))
    }

    fn fallback(&self, job: &Job<'_>, rest: &[u8], run: &Run) -> Result<Option<Fallback>> {
        if !run.succeeded {
            return Ok(Some(Fallback::Errors));
        }
        if any_file(rest, run, pragmas::pop_earlier_macro) {
            return Ok(Some(Fallback::PopsEarlierMacro));
        }
        let ir = job.runner.scratch.read_ir(Scratch::IR)?;
        let symbols = ir.lines().filter_map(undefined_symbol);
        let new: Vec<_> =
            symbols.filter(|&it| !self.accepted.contains(it)).map(Into::into).collect();
        Ok(if new.is_empty() { None } else { Some(Fallback::Undefined(new)) })
    }

    /// The same files have compiled whole.
    pub(super) fn learn(&mut self, fallback: Fallback) {
        match fallback {
            Fallback::Undefined(symbols) => self.accepted.extend(symbols),
            // It is not tried again until it or a header changes.
            Fallback::Errors | Fallback::PopsEarlierMacro => self.is_usable = false,
        }
    }
}

/// clang skips the head's bytes itself. Its validation must stay on: without it, the macros of the
/// command line are defined again, over what the headers made of them.
fn flags_to_use(job: &Job<'_>, head: &[u8]) -> Vec<String> {
    let skip = format!("-preamble-bytes={},1", head.len());
    front_end_flags(&["-include-pch", job.runner.scratch.path(FILE).as_str(), &skip])
}

/// Whether something holds of a part of the source, or of a header that was entered for it.
fn any_file(part: &[u8], run: &Run, holds: fn(&[u8]) -> bool) -> bool {
    let headers: FxHashSet<_> = run.read.iter().collect();
    holds(part) || headers.into_iter().any(|header| holds(&text_of(header)))
}

/// The symbol that a line of IR declares, unless it is an intrinsic or dynamic LDS.
fn undefined_symbol(line: &str) -> Option<&str> {
    let is_variable = line.starts_with('@') && line.contains(" = external ");
    if !(line.starts_with("declare ") || is_variable && !line.contains(" addrspace(3) global ")) {
        return None;
    }
    let symbol = line.split_once('@')?.1.split([' ', '(']).next()?;
    if symbol.starts_with("llvm.") { None } else { Some(symbol) }
}

/// The padding leaves the text ending in a line break if and only if it did.
fn padded(text: &[u8], size: usize) -> Vec<u8> {
    let mut padded = text.to_vec();
    padded.resize(size, if text.ends_with(b"\n") { b'\n' } else { b' ' });
    padded
}

/// The length of the leading comments and directives, up to the last `#include` or the end of the
/// conditional around it.
fn length(text: &[u8]) -> usize {
    let mut offset = 0;
    let mut end = 0;
    let mut depth = 0;
    let mut is_in_comment = false;
    let mut is_continued = false;
    let mut has_include = false;
    for whole in text.split_inclusive(|&byte| byte == b'\n') {
        offset += whole.len();
        let whole = String::from_utf8_lossy(whole);
        let mut line = whole.trim_start_matches('\u{feff}').trim();
        let is_directive = is_continued || (!is_in_comment && line.starts_with('#'));
        if is_directive && !is_continued {
            match line[1..].trim_start().split(|it: char| !it.is_ascii_alphanumeric()).next() {
                Some("if" | "ifdef" | "ifndef") => depth += 1,
                Some("endif") => depth -= 1,
                Some("include") => has_include = true,
                // Their effect may not outlast a header.
                Some("pragma" | "line") => break,
                Some(number) if number.parse::<u32>().is_ok() => break,
                _ => {}
            }
        }
        is_continued = line.ends_with('\\');
        while !line.is_empty() && (is_in_comment || !line.starts_with("//")) {
            if is_in_comment {
                let rest = line.split_once("*/");
                is_in_comment = rest.is_none();
                line = rest.map_or("", |it| it.1.trim_start());
            } else if let Some(rest) = line.strip_prefix("/*") {
                is_in_comment = true;
                line = rest;
            } else if is_directive {
                line = &line[line.ceil_char_boundary(1)..];
            } else {
                return end;
            }
        }
        if has_include && depth == 0 && !is_in_comment && !is_continued && whole.ends_with('\n') {
            end = offset;
            has_include = false;
        }
    }
    end
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_preamble_ends_after_the_last_include_outside_any_conditional() {
        for marked in [
            "|int x;\n#include <a>\n",
            "\u{feff}// a\r\n/* b\n#if c */\n#include <a> // d\r\n|#define N 1\nint x;\n",
            "#define A \\\n  1\n#ifdef A\n# include <a>\n#endif\n|\nint x;\n",
            "#include <a>\n|#if A\n#include <b>\nint x;\n#endif\n",
            "#include <a>\n|#pragma clang fp contract(off)\n#include <b>\n",
            "|# 10 \"b.c\"\n#include <a>\n",
            "|#include <a> /* open\n*/ int x;\n",
        ] {
            assert_eq!(Some(super::length(marked.replace('|', "").as_bytes())), marked.find('|'));
        }
    }
}
