//! Precompiles the directives at the top of a file, which take most of clang's time and seldom change.

use std::{fs, time::SystemTime};

use anyhow::Result;

use crate::{Clang, Invocation, Request, Run};

pub(crate) struct Preamble {
    invocation: Invocation,
    text: Vec<u8>,
    run: Run,
    /// When clang began to read the headers.
    started: SystemTime,
    stamps: Vec<Option<Stamp>>,
}

type Stamp = (SystemTime, u64);

fn stamps(run: &Run) -> Vec<Option<Stamp>> {
    let stamp = |file| fs::metadata(file).and_then(|it| Ok((it.modified()?, it.len()))).ok();
    run.dependencies.iter().map(stamp).collect()
}

impl Preamble {
    fn fits(&self, invocation: &Invocation, text: &[u8]) -> bool {
        let was_stable = self.stamps.iter().flatten().all(|stamp| stamp.0 < self.started);
        let is_same = self.invocation == *invocation && self.text == text;
        is_same && self.run.succeeded && was_stable && self.stamps == stamps(&self.run)
    }
}

impl Clang {
    /// `None` if the file has to be compiled whole.
    pub(crate) fn compile_after_preamble(
        &mut self,
        invocation: &Invocation,
        text: &[u8],
        request: Request<'_>,
    ) -> Result<Option<Run>> {
        let head = &text[..length(text)];
        if head.is_empty() {
            return Ok(None);
        }
        let kept = self.preamble.take().filter(|preamble| preamble.fits(invocation, head));
        let preamble = kept.map_or_else(|| self.precompile(invocation, head, request), Ok)?;
        let headers = self.preamble.insert(preamble).run.clone();
        if !headers.succeeded {
            return Ok(None);
        }
        // clang skips the preamble's bytes itself. Its own check of the headers would refuse the
        // longer file, so `fits` stands in for that.
        let skip = format!("-preamble-bytes={},1", head.len());
        let header = self.scratch.join("preamble.pch").into_string();
        let flags = ["-include-pch", &header, "-fno-validate-pch", &skip];
        let mut arguments: Vec<_> =
            flags.iter().flat_map(|&it| ["-Xclang", it]).map(String::from).collect();
        arguments.extend(self.stand_in(text)?);
        arguments.push(self.spelled(invocation));
        let mut run = self.run(invocation, &arguments, "out.ll", request)?;
        run.log.insert_str(0, &headers.log);
        run.dependencies.extend(headers.dependencies);
        Ok(Some(run))
    }

    fn precompile(
        &self,
        invocation: &Invocation,
        text: &[u8],
        request: Request<'_>,
    ) -> Result<Preamble> {
        let mut arguments =
            Vec::from(["-Xclang", "-emit-pch", &self.spelled(invocation)].map(String::from));
        arguments.extend(self.stand_in(text)?);
        let started = SystemTime::now();
        let mut run = self.run(invocation, &arguments, "preamble.pch", request)?;
        run.dependencies.retain(|file| *file != self.path && !file.starts_with(&self.scratch));
        let (invocation, stamps) = (invocation.clone(), stamps(&run));
        Ok(Preamble { invocation, text: text.into(), run, started, stamps })
    }
}

/// The length of the leading comments and directives, up to the last `#include` or the end of the
/// conditional around it.
fn length(text: &[u8]) -> usize {
    let (mut offset, mut end, mut depth) = (0, 0, 0);
    let (mut is_in_comment, mut is_continued, mut has_include) = (false, false, false);
    for whole in text.split_inclusive(|&byte| byte == b'\n') {
        offset += whole.len();
        let whole = String::from_utf8_lossy(whole);
        let mut line = whole.trim_start_matches('\u{feff}').trim();
        let is_directive = is_continued || (!is_in_comment && line.starts_with('#'));
        if is_directive && !is_continued {
            match line[1..].trim_start().split(|it: char| !it.is_ascii_alphabetic()).next() {
                Some("if" | "ifdef" | "ifndef") => depth += 1,
                Some("endif") => depth -= 1,
                Some("include") => has_include = true,
                // Their effect may not outlast a header.
                Some("pragma" | "line") => break,
                _ => {}
            }
        }
        is_continued = line.ends_with('\\');
        while !line.is_empty() && (is_in_comment || !line.starts_with("//")) {
            if is_in_comment {
                let rest = line.split_once("*/");
                (line, is_in_comment) = (rest.map_or("", |it| it.1.trim_start()), rest.is_none());
            } else if let Some(rest) = line.strip_prefix("/*") {
                (line, is_in_comment) = (rest, true);
            } else if is_directive {
                line = &line[line.ceil_char_boundary(1)..];
            } else {
                return end;
            }
        }
        if has_include && depth == 0 && !is_in_comment && !is_continued && whole.ends_with('\n') {
            (end, has_include) = (offset, false);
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
            "|#include <a> /* open\n*/ int x;\n",
        ] {
            assert_eq!(Some(super::length(marked.replace('|', "").as_bytes())), marked.find('|'));
        }
    }
}
