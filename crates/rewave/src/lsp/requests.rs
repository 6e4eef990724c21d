//! The answer to each request.

use std::ops::Range;

use anyhow::Result;
use rewave_ide::{Call, Lens, Pressure, Symbol, SymbolKind, View};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Server, convert::Client};
use crate::text::readable;

/// Lenses can only be asked for all at once. In a module of more functions than this, the figures
/// come as inlay hints, which are asked for by range.
const MOST_LENSES: usize = 1000;
const MOST_WORKSPACE_SYMBOLS: usize = 256;
/// What a click on a lens asks of the client.
const SHOW_CODE: &str = "rewave.showMachineCode";

pub(super) fn capabilities(client: Client) -> Value {
    json!({
        "serverInfo": {"name": "rewave", "version": env!("CARGO_PKG_VERSION")},
        "capabilities": {
            "positionEncoding": client.encoding.0,
            "textDocumentSync": {"openClose": true, "change": 2},
            "codeLensProvider": {},
            "inlayHintProvider": true,
            "hoverProvider": true,
            "definitionProvider": true,
            "referencesProvider": true,
            "documentSymbolProvider": true,
            "workspaceSymbolProvider": true,
            "callHierarchyProvider": true,
            "experimental": {"machineCode": true},
        },
    })
}

/// A document as one request sees it.
struct File {
    uri: String,
    view: View,
    client: Client,
    prefers_hints: bool,
}

type Answer = Box<dyn FnOnce() -> Result<Value> + Send>;

/// Takes the views that a request needs. `None` if the method is unknown.
pub(super) fn prepare(server: &Server, method: &str, params: Value) -> Option<Answer> {
    let file = |uri: &str| {
        let view =
            server.workspace.view(server.documents.get(uri).filter(|open| open.is_ours)?.file);
        Some(File {
            uri: uri.into(),
            view,
            client: server.client,
            prefers_hints: server.settings.figures_as_hints,
        })
    };
    let handler = match method {
        "textDocument/codeLens" => File::lenses,
        "textDocument/inlayHint" => File::hints,
        "textDocument/hover" => File::hover,
        "textDocument/definition" => File::definition,
        "textDocument/references" => File::references,
        "textDocument/documentSymbol" => File::symbols,
        "textDocument/prepareCallHierarchy" => File::callable,
        "callHierarchy/incomingCalls" => File::callers,
        "callHierarchy/outgoingCalls" => File::callees,
        "rewave/machineCode" => File::machine_code,
        "workspace/symbol" => {
            let files: Vec<_> = server.documents.keys().filter_map(|uri| file(uri)).collect();
            return Some(Box::new(move || search(files, &String::deserialize(&params["query"])?)));
        }
        _ => return None,
    };
    let uri = params.pointer("/textDocument/uri").or(params.pointer("/item/uri"));
    let file = String::deserialize(uri.unwrap_or(&Value::Null)).map(|uri| file(&uri));
    Some(Box::new(move || file?.map_or(Ok(Value::Null), |file| handler(&file, &params))))
}

/// Finds the symbols that have the query's characters in order, in any case.
fn search(files: Vec<File>, query: &str) -> Result<Value> {
    let matches = |name: &str| {
        let mut rest = name.chars();
        query.chars().all(|wanted| rest.any(|it| it.eq_ignore_ascii_case(&wanted)))
    };
    let mut found = Vec::new();
    for file in files {
        let mut symbols = file.view.symbols(&|name| matches(name) || matches(&readable(name)))?;
        symbols.sort_by_key(|symbol| (!symbol.name.contains(query), symbol.name.len()));
        found.extend(symbols.iter().take(MOST_WORKSPACE_SYMBOLS).map(|it| file.located(it)));
    }
    Ok(found.into())
}

fn kind(symbol: &Symbol) -> (u8, &'static str) {
    match symbol.kind {
        SymbolKind::Kernel => (12, "kernel"),
        SymbolKind::Function => (12, "function"),
        SymbolKind::Declaration => (12, "declaration"),
        SymbolKind::Variable => (13, "variable"),
        SymbolKind::Type => (23, "type"),
    }
}

fn title(lens: &Lens) -> String {
    if lens.shares_line {
        format!("{}: {}", readable(&lens.function), lens.text)
    } else {
        lens.text.clone()
    }
}

impl File {
    fn offset(&self, params: &Value) -> Result<usize> {
        Ok(self.client.offset(self.view.text(), Deserialize::deserialize(&params["position"])?))
    }

    fn range(&self, range: &Range<usize>) -> Value {
        self.client.range(self.view.text(), range)
    }

    fn location(&self, range: &Range<usize>) -> Value {
        json!({"uri": self.uri, "range": self.range(range)})
    }

    fn located(&self, symbol: &Symbol) -> Value {
        json!({"name": readable(&symbol.name), "kind": kind(symbol).0, "location": self.location(&symbol.range)})
    }

    /// Both a document's symbol and an item of the call hierarchy.
    fn item(&self, symbol: &Symbol) -> Value {
        json!({
            "name": readable(&symbol.name),
            "kind": kind(symbol).0,
            "detail": kind(symbol).1,
            "uri": self.uri,
            "range": self.range(&symbol.range),
            "selectionRange": self.range(&symbol.name_range),
            "data": symbol.name,
        })
    }

    fn has_figures_as_hints(&self) -> Result<bool> {
        Ok(self.prefers_hints || self.view.function_count()? > MOST_LENSES)
    }

    fn lenses(&self, _: &Value) -> Result<Value> {
        if self.has_figures_as_hints()? {
            return Ok(json!([]));
        }
        let lens = |lens: &Lens| {
            let command = json!({"title": title(lens), "command": SHOW_CODE, "arguments": [self.uri, lens.function]});
            json!({"range": self.range(&lens.range), "command": command})
        };
        Ok(self.view.lenses(0..usize::MAX)?.iter().map(lens).collect())
    }

    fn hints(&self, params: &Value) -> Result<Value> {
        let text = self.view.text();
        let range = self.client.bytes(text, Deserialize::deserialize(&params["range"])?);
        let hint = |offset, label: String| json!({"position": self.client.position(text, offset), "label": label, "paddingLeft": true});
        let mut hints = Vec::new();
        if self.has_figures_as_hints()? {
            let lenses = self.view.lenses(range.clone())?;
            hints.extend(lenses.iter().map(|lens| hint(lens.range.end, title(lens))));
        }
        for Pressure { offset, vgprs, agprs, sgprs, has_spill, is_peak } in
            self.view.pressure(range)?
        {
            let agprs = if agprs > 0 { format!(" {agprs}a") } else { String::new() };
            let (spill, peak) =
                (if has_spill { ", spill" } else { "" }, if is_peak { ", peak" } else { "" });
            hints.push(hint(offset, format!("{vgprs}v{agprs} {sgprs}s{spill}{peak}")));
        }
        Ok(hints.into())
    }

    fn hover(&self, params: &Value) -> Result<Value> {
        let hover = self.view.hover(self.offset(params)?, &readable)?;
        Ok(hover.map(|it| json!({"contents": self.client.verbatim(&it.text), "range": self.range(&it.range)})).into())
    }

    fn definition(&self, params: &Value) -> Result<Value> {
        Ok(self.view.definition(self.offset(params)?).map(|range| self.location(&range)).into())
    }

    fn references(&self, params: &Value) -> Result<Value> {
        let with_definition = params["context"]["includeDeclaration"] == true;
        let found = self.view.references(self.offset(params)?).into_iter();
        Ok(found
            .filter(|it| with_definition || !it.is_definition)
            .map(|it| self.location(&it.range))
            .collect())
    }

    fn symbols(&self, _: &Value) -> Result<Value> {
        let describe = if self.client.nests_symbols { Self::item } else { Self::located };
        Ok(self.view.symbols(&|_| true)?.iter().map(|symbol| describe(self, symbol)).collect())
    }

    fn callable(&self, params: &Value) -> Result<Value> {
        Ok(self.view.callable_at(self.offset(params)?)?.map(|it| vec![self.item(&it)]).into())
    }

    fn callers(&self, params: &Value) -> Result<Value> {
        Ok(self
            .calls("from", &self.view.callers(Deserialize::deserialize(&params["item"]["data"])?)?))
    }

    fn callees(&self, params: &Value) -> Result<Value> {
        Ok(self
            .calls("to", &self.view.callees(Deserialize::deserialize(&params["item"]["data"])?)?))
    }

    fn calls(&self, end: &str, calls: &[Call]) -> Value {
        let sites = |call: &Call| Value::from_iter(call.sites.iter().map(|site| self.range(site)));
        calls
            .iter()
            .map(|call| json!({end: self.item(&call.symbol), "fromRanges": sites(call)}))
            .collect()
    }

    fn machine_code(&self, params: &Value) -> Result<Value> {
        let function = match params["function"].as_str() {
            Some(name) => Some(name.to_owned()),
            None => self.view.function_at(self.offset(params)?)?,
        };
        let Some(function) = function else { return Ok(Value::Null) };
        let code = self.view.machine_code(&function)?;
        let instructions = code.iter().map(|each| {
            let it = &each.instruction;
            json!({
                "offset": it.offset, "text": it.text, "line": each.line,
                "vgprs": it.vgprs, "agprs": it.agprs, "sgprs": it.sgprs,
                "loopDepth": it.loop_depth, "isSpill": it.is_spill, "isPeak": each.is_peak,
            })
        });
        let instructions = Some(Value::from_iter(instructions)).filter(|_| !code.is_empty());
        Ok(instructions
            .map(
                |it| json!({"function": function, "name": readable(&function), "instructions": it}),
            )
            .into())
    }
}
