//! What the client can do, and rewave's terms turned into the ones that it takes.

use std::ops::Range;

use camino::Utf8PathBuf;
use lsp_types::{
    Diagnostic, DiagnosticSeverity, MarkupContent, MarkupKind, Position, PositionEncodingKind, Uri,
};
use rewave_db::{Encoding, Text};
use rewave_ide::{Level, Problem};
use serde::de::DeserializeOwned;
use serde_json::Value;

const ENCODINGS: [(PositionEncodingKind, Encoding); 3] = [
    (PositionEncodingKind::UTF8, Encoding::Utf8),
    (PositionEncodingKind::UTF16, Encoding::Utf16),
    (PositionEncodingKind::UTF32, Encoding::Utf32),
];

#[derive(Clone, Copy)]
pub(super) struct Client {
    encoding: Encoding,
    reads_markdown: bool,
    pub(super) nests_symbols: bool,
    pub(super) shows_progress: bool,
    pub(super) refreshes_lenses: bool,
    pub(super) refreshes_hints: bool,
}

impl Default for Client {
    fn default() -> Self {
        Self::new(&Value::Null)
    }
}

/// Each is read on its own. Of the hundreds that a client sends, any other may have an odd form.
fn capability<T: DeserializeOwned + Default>(capabilities: &Value, path: &str) -> T {
    let given = capabilities.pointer(path);
    given.and_then(|value| T::deserialize(value).ok()).unwrap_or_default()
}

impl Client {
    pub(super) fn new(capabilities: &Value) -> Self {
        let can = |path| capability::<bool>(capabilities, path);
        let formats: Vec<MarkupKind> =
            capability(capabilities, "/textDocument/hover/contentFormat");
        let offered: Vec<PositionEncodingKind> =
            capability(capabilities, "/general/positionEncodings");
        let agreed = offered.iter().find_map(|kind| ENCODINGS.into_iter().find(|it| it.0 == *kind));
        Self {
            encoding: agreed.map_or(Encoding::Utf16, |(_, encoding)| encoding),
            reads_markdown: formats.contains(&MarkupKind::Markdown),
            nests_symbols: can("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport"),
            shows_progress: can("/window/workDoneProgress"),
            refreshes_lenses: can("/workspace/codeLens/refreshSupport"),
            refreshes_hints: can("/workspace/inlayHint/refreshSupport"),
        }
    }

    pub(super) fn encoding(self) -> Option<PositionEncodingKind> {
        ENCODINGS.into_iter().find(|it| it.1 == self.encoding).map(|(kind, _)| kind)
    }

    pub(super) fn offset(self, text: &Text, position: Position) -> usize {
        let line = position.line as usize;
        let column = position.character as usize;
        text.offset(rewave_db::Position { line, column }, self.encoding)
    }

    pub(super) fn offsets(self, text: &Text, range: lsp_types::Range) -> Range<usize> {
        self.offset(text, range.start)..self.offset(text, range.end)
    }

    pub(super) fn position(self, text: &Text, offset: usize) -> Position {
        let position = text.position(offset, self.encoding);
        Position { line: position.line as u32, character: position.column as u32 }
    }

    pub(super) fn range(self, text: &Text, range: &Range<usize>) -> lsp_types::Range {
        lsp_types::Range::new(self.position(text, range.start), self.position(text, range.end))
    }

    pub(super) fn diagnostic(self, text: &Text, problem: Problem) -> Diagnostic {
        let severity = match problem.level {
            Level::Error => DiagnosticSeverity::Error,
            Level::Warning => DiagnosticSeverity::Warning,
            Level::Note => DiagnosticSeverity::Information,
        };
        Diagnostic {
            range: self.range(text, &problem.range),
            severity: Some(severity),
            code: problem.code.map(|code| code.to_string().into()),
            source: Some("rewave".into()),
            message: problem.message.into(),
            ..Diagnostic::default()
        }
    }

    /// In Markdown it is fenced, so that no name in it is taken for markup.
    pub(super) fn verbatim(self, text: String) -> MarkupContent {
        if !self.reads_markdown {
            return MarkupContent { kind: MarkupKind::PlainText, value: text };
        }
        let longest = text.split(|it| it != '`').map(str::len).max().unwrap_or(0);
        let fence = "`".repeat(longest.max(2) + 1);
        let value = format!("{fence}text\n{}\n{fence}", text.trim_end());
        MarkupContent { kind: MarkupKind::Markdown, value }
    }
}

/// `None` for a URI that names no local file.
pub(super) fn path_of(uri: &Uri) -> Option<Utf8PathBuf> {
    let path = uri.as_ref().strip_prefix("file://")?.trim_start_matches("localhost");
    let path = if cfg!(windows) { path.strip_prefix('/')? } else { path };
    let path = percent_encoding::percent_decode_str(path).decode_utf8().ok()?;
    Some(path.into_owned().into())
}
