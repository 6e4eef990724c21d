//! Between the protocol's terms and rewave's.

use std::ops::Range;

use camino::Utf8PathBuf;
use rewave_db::{Encoding, Text};
use rewave_ide::{Level, Problem};
use serde::Deserialize;
use serde_json::{Value, json};

/// What the client can do.
#[derive(Clone, Copy)]
pub(super) struct Client {
    pub(super) encoding: (&'static str, Encoding),
    pub(super) reads_markdown: bool,
    pub(super) nests_symbols: bool,
    pub(super) shows_progress: bool,
    pub(super) refreshes_lenses: bool,
    pub(super) refreshes_hints: bool,
}

#[derive(Clone, Copy, Deserialize)]
pub(super) struct Position {
    line: usize,
    character: usize,
}

#[derive(Clone, Copy, Deserialize)]
pub(super) struct Span {
    start: Position,
    end: Position,
}

impl Default for Client {
    fn default() -> Self {
        Self::new(&Value::Null)
    }
}

impl Client {
    pub(super) fn new(capabilities: &Value) -> Self {
        let can = |path| capabilities.pointer(path) == Some(&Value::Bool(true));
        let list =
            |path| capabilities.pointer(path).and_then(Value::as_array).into_iter().flatten();
        let known =
            [("utf-16", Encoding::Utf16), ("utf-8", Encoding::Utf8), ("utf-32", Encoding::Utf32)];
        let agreed = list("/general/positionEncodings")
            .find_map(|name| known.into_iter().find(|it| name == it.0));
        Self {
            encoding: agreed.unwrap_or(known[0]),
            reads_markdown: list("/textDocument/hover/contentFormat").any(|it| it == "markdown"),
            nests_symbols: can("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport"),
            shows_progress: can("/window/workDoneProgress"),
            refreshes_lenses: can("/workspace/codeLens/refreshSupport"),
            refreshes_hints: can("/workspace/inlayHint/refreshSupport"),
        }
    }

    pub(super) fn offset(self, text: &Text, Position { line, character }: Position) -> usize {
        text.offset(rewave_db::Position { line, column: character }, self.encoding.1)
    }

    pub(super) fn bytes(self, text: &Text, span: Span) -> Range<usize> {
        self.offset(text, span.start)..self.offset(text, span.end)
    }

    pub(super) fn position(self, text: &Text, offset: usize) -> Value {
        let position = text.position(offset, self.encoding.1);
        json!({"line": position.line, "character": position.column})
    }

    pub(super) fn range(self, text: &Text, range: &Range<usize>) -> Value {
        // `json!` would copy its parts, and every keystroke sends all the diagnostics again.
        let ends = [("start", range.start), ("end", range.end)];
        Value::from_iter(ends.map(|(key, offset)| (key, self.position(text, offset))))
    }

    pub(super) fn diagnostic(self, text: &Text, problem: &Problem) -> Value {
        let severity = match problem.level {
            Level::Error => 1,
            Level::Warning => 2,
            Level::Note => 3,
        };
        let mut diagnostic =
            json!({"severity": severity, "source": "rewave", "message": problem.message});
        diagnostic["range"] = self.range(text, &problem.range);
        diagnostic
    }

    /// In Markdown it is fenced, so that no name in it is taken for markup.
    pub(super) fn verbatim(self, text: &str) -> Value {
        if !self.reads_markdown {
            return json!({"kind": "plaintext", "value": text});
        }
        let longest = text.split(|it| it != '`').map(str::len).max().unwrap_or(0);
        let fence = "`".repeat(longest.max(2) + 1);
        json!({"kind": "markdown", "value": format!("{fence}text\n{}\n{fence}", text.trim_end())})
    }
}

/// `None` for a URI that names no local file.
pub(super) fn path(uri: &str) -> Option<Utf8PathBuf> {
    let path = uri.strip_prefix("file://")?.trim_start_matches("localhost");
    let path = if cfg!(windows) { path.strip_prefix('/')? } else { path };
    Some(percent_encoding::percent_decode_str(path).decode_utf8().ok()?.into_owned().into())
}
