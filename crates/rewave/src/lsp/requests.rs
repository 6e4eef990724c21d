//! The answer to each request.

use std::ops::Range;

use anyhow::Result;
use lsp_types::{self as lsp, LspRequestMethod, Request, Uri};
use rewave_ide::{Call, Choice, CodeLine, Lens, Pressure, Symbol, SymbolKind, View};
use rewave_report::print::names::readable;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    client::Client,
    documents::Documents,
    extension::{
        self, FunctionsRequest, MachineCode, MachineCodeParams, MachineCodeRequest, OriginParams,
        OriginRequest, Subject,
    },
    wire,
};

/// Lenses can only be asked for all at once. In a module of more functions than this, the figures
/// come as inlay hints, which are asked for by range.
const MOST_LENSES: usize = 1000;
const MOST_WORKSPACE_SYMBOLS: usize = 256;

pub(super) fn capabilities(client: Client) -> lsp::InitializeResult {
    let sync = lsp::TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(lsp::TextDocumentSyncKind::Incremental),
        ..Default::default()
    };
    let capabilities = lsp::ServerCapabilities {
        position_encoding: client.encoding(),
        text_document_sync: Some(sync.into()),
        code_lens_provider: Some(Default::default()),
        inlay_hint_provider: Some(true.into()),
        hover_provider: Some(true.into()),
        definition_provider: Some(true.into()),
        references_provider: Some(true.into()),
        document_symbol_provider: Some(true.into()),
        workspace_symbol_provider: Some(true.into()),
        call_hierarchy_provider: Some(true.into()),
        experimental: serde_json::to_value(extension::Capabilities { machine_code: true }).ok(),
        ..Default::default()
    };
    let server = lsp::ServerInfo::new("rewave".into(), Some(env!("CARGO_PKG_VERSION").into()));
    lsp::InitializeResult { capabilities, server_info: Some(server) }
}

/// The work on a request, for another thread.
type Answer = Box<dyn FnOnce() -> Result<Value> + Send>;

/// Reads a request, and takes the views that it needs. `None` if the method is unknown.
pub(super) fn prepare(
    documents: &Documents,
    method: LspRequestMethod<'_>,
    params: Value,
) -> Option<serde_json::Result<Answer>> {
    let question = Question { documents, params };
    Some(match method {
        lsp::CodeLensRequest::METHOD => {
            question.on_file::<lsp::CodeLensRequest, _>(|it| &it.text_document.uri, File::lenses)
        }
        lsp::InlayHintRequest::METHOD => {
            question.on_file::<lsp::InlayHintRequest, _>(|it| &it.text_document.uri, File::hints)
        }
        lsp::HoverRequest::METHOD => question.on_file::<lsp::HoverRequest, _>(
            |it| &it.text_document_position_params.text_document.uri,
            File::hover,
        ),
        lsp::DefinitionRequest::METHOD => question.on_file::<lsp::DefinitionRequest, _>(
            |it| &it.text_document_position_params.text_document.uri,
            File::definition,
        ),
        lsp::ReferencesRequest::METHOD => {
            question.with_context().on_file::<lsp::ReferencesRequest, _>(
                |it| &it.text_document_position_params.text_document.uri,
                File::references,
            )
        }
        lsp::DocumentSymbolRequest::METHOD => question
            .on_file::<lsp::DocumentSymbolRequest, _>(|it| &it.text_document.uri, File::symbols),
        lsp::CallHierarchyPrepareRequest::METHOD => question
            .on_file::<lsp::CallHierarchyPrepareRequest, _>(
                |it| &it.text_document_position_params.text_document.uri,
                File::callable,
            ),
        lsp::CallHierarchyIncomingCallsRequest::METHOD => question
            .on_file::<lsp::CallHierarchyIncomingCallsRequest, _>(
            |it| &it.item.uri,
            File::callers,
        ),
        lsp::CallHierarchyOutgoingCallsRequest::METHOD => question
            .on_file::<lsp::CallHierarchyOutgoingCallsRequest, _>(
            |it| &it.item.uri,
            File::callees,
        ),
        MachineCodeRequest::METHOD => question
            .on_file::<MachineCodeRequest, _>(|it| &it.text_document.uri, File::machine_code),
        FunctionsRequest::METHOD => {
            question.on_file::<FunctionsRequest, _>(|it| &it.text_document.uri, File::functions)
        }
        OriginRequest::METHOD => {
            question.on_file::<OriginRequest, _>(|it| &it.text_document.uri, File::origin)
        }
        lsp::WorkspaceSymbolRequest::METHOD => question.search(),
        _ => return None,
    })
}

/// A request whose parameters have yet to be read.
struct Question<'a> {
    documents: &'a Documents,
    params: Value,
}

impl Question<'_> {
    /// The answer is `null` for a document that is not open or not ours.
    fn on_file<R, T>(
        self,
        uri: fn(&R::Params) -> &Uri,
        handler: fn(&File, R::Params) -> Result<Option<T>>,
    ) -> serde_json::Result<Answer>
    where
        R: Request<Result = Option<T>>,
        T: serde::Serialize + 'static,
    {
        let params = wire::parse(self.params)?;
        let file = File::new(self.documents, uri(&params));
        Ok(Box::new(move || match file {
            Some(file) => Ok(serde_json::to_value(handler(&file, params)?)?),
            None => Ok(Value::Null),
        }))
    }

    /// The protocol asks for a context with `references`, but not every client sends one.
    fn with_context(mut self) -> Self {
        if let Some(fields) = self.params.as_object_mut() {
            let given = fields.get("context").map(lsp::ReferenceContext::deserialize);
            if !matches!(given, Some(Ok(_))) {
                fields.insert("context".into(), json!(lsp::ReferenceContext::default()));
            }
        }
        self
    }

    fn search(self) -> serde_json::Result<Answer> {
        let params: lsp::WorkspaceSymbolParams = wire::parse(self.params)?;
        let files = self.documents.uris().filter_map(|uri| File::new(self.documents, uri));
        let mut files: Vec<_> = files.collect();
        files.sort_by(|a, b| a.uri.as_ref().cmp(b.uri.as_ref()));
        Ok(Box::new(move || Ok(serde_json::to_value(search(files, &params.query)?)?)))
    }
}

/// Finds the symbols that have the query's characters in order, in any case.
fn search(files: Vec<File>, query: &str) -> Result<Vec<lsp::SymbolInformation>> {
    let matches = |name: &str| {
        let mut rest = name.chars();
        query.chars().all(|wanted| rest.any(|it| it.eq_ignore_ascii_case(&wanted)))
    };
    let mut found = Vec::new();
    for file in files {
        let mut symbols = file.view.symbols(&|name| matches(name) || matches(&readable(name)))?;
        symbols.sort_by_key(|symbol| (!symbol.name.contains(query), symbol.name.len()));
        found.extend(symbols.iter().take(MOST_WORKSPACE_SYMBOLS).map(|it| file.flat_symbol(it)));
    }
    Ok(found)
}

/// A document as one request sees it.
struct File {
    uri: Uri,
    view: View,
    client: Client,
    prefers_hints: bool,
}

impl File {
    fn new(documents: &Documents, uri: &Uri) -> Option<File> {
        Some(File {
            uri: uri.clone(),
            view: documents.view(uri)?,
            client: documents.client,
            prefers_hints: documents.settings.figures_as_hints,
        })
    }

    fn lenses(&self, _: lsp::CodeLensParams) -> Result<Option<Vec<lsp::CodeLens>>> {
        if self.has_figures_as_hints()? {
            return Ok(Some(Vec::new()));
        }
        let convert = |lens: Lens| {
            let range = self.range(&lens.range);
            let (tooltip, subject) = match lens.function {
                Some(function) => ("Show the machine code", json!(function)),
                None => ("List them all, and show the machine code of one", json!(range.start)),
            };
            let command = lsp::Command {
                title: lens.text,
                tooltip: Some(tooltip.into()),
                command: extension::SHOW_MACHINE_CODE.into(),
                arguments: Some(vec![self.uri.as_ref().into(), subject]),
            };
            lsp::CodeLens { range, command: Some(command), data: None }
        };
        Ok(Some(self.view.lenses(0..usize::MAX)?.into_iter().map(convert).collect()))
    }

    fn hints(&self, params: lsp::InlayHintParams) -> Result<Option<Vec<lsp::InlayHint>>> {
        let range = self.client.offsets(self.view.text(), params.range);
        let mut hints = Vec::new();
        if self.has_figures_as_hints()? {
            let lenses = self.view.lenses(range.clone())?;
            for row in lenses.chunk_by(|a, b| a.range == b.range) {
                let texts: Vec<_> = row.iter().map(|lens| lens.text.as_str()).collect();
                hints.push(self.hint(row[0].range.end, texts.join(" | "), None));
            }
        }
        let lines = self.view.pressure(range)?;
        hints.extend(
            lines.iter().map(|line| self.hint(line.offset, label(line), Some(tooltip(line)))),
        );
        Ok(Some(hints))
    }

    fn has_figures_as_hints(&self) -> Result<bool> {
        Ok(self.prefers_hints || self.view.function_count()? > MOST_LENSES)
    }

    fn hover(&self, params: lsp::HoverParams) -> Result<Option<lsp::Hover>> {
        let offset = self.offset(params.text_document_position_params.position);
        let Some(hover) = self.view.hover(offset)? else { return Ok(None) };
        let contents = self.client.verbatim(hover.text).into();
        Ok(Some(lsp::Hover { contents, range: Some(self.range(&hover.range)) }))
    }

    fn definition(&self, params: lsp::DefinitionParams) -> Result<Option<lsp::DefinitionResponse>> {
        let offset = self.offset(params.text_document_position_params.position);
        let Some(range) = self.view.definition(offset) else { return Ok(None) };
        Ok(Some(lsp::Definition::Location(self.location(&range)).into()))
    }

    fn references(&self, params: lsp::ReferenceParams) -> Result<Option<Vec<lsp::Location>>> {
        let offset = self.offset(params.text_document_position_params.position);
        let mut found = self.view.references(offset);
        found.retain(|it| params.context.include_declaration || !it.is_definition);
        Ok(Some(found.iter().map(|it| self.location(&it.range)).collect()))
    }

    fn symbols(&self, _: lsp::DocumentSymbolParams) -> Result<Option<lsp::DocumentSymbolResponse>> {
        let symbols = self.view.symbols(&|_| true)?;
        Ok(Some(if self.client.nests_symbols {
            Vec::from_iter(symbols.iter().map(|it| self.nested_symbol(it))).into()
        } else {
            Vec::from_iter(symbols.iter().map(|it| self.flat_symbol(it))).into()
        }))
    }

    fn callable(
        &self,
        params: lsp::CallHierarchyPrepareParams,
    ) -> Result<Option<Vec<lsp::CallHierarchyItem>>> {
        let offset = self.offset(params.text_document_position_params.position);
        Ok(self.view.callable_at(offset)?.map(|symbol| vec![self.item(&symbol)]))
    }

    fn callers(
        &self,
        params: lsp::CallHierarchyIncomingCallsParams,
    ) -> Result<Option<Vec<lsp::CallHierarchyIncomingCall>>> {
        let calls = self.view.callers(&symbol_of(params.item)?)?;
        let convert = |call: &Call| {
            lsp::CallHierarchyIncomingCall::new(self.item(&call.symbol), self.sites(call))
        };
        Ok(Some(calls.iter().map(convert).collect()))
    }

    fn callees(
        &self,
        params: lsp::CallHierarchyOutgoingCallsParams,
    ) -> Result<Option<Vec<lsp::CallHierarchyOutgoingCall>>> {
        let calls = self.view.callees(&symbol_of(params.item)?)?;
        let convert = |call: &Call| {
            lsp::CallHierarchyOutgoingCall::new(self.item(&call.symbol), self.sites(call))
        };
        Ok(Some(calls.iter().map(convert).collect()))
    }

    fn machine_code(&self, params: MachineCodeParams) -> Result<Option<MachineCode>> {
        let function = match params.subject {
            Subject::Named { function } => Some(function),
            Subject::At { position } => self.view.function_at(self.offset(position))?,
        };
        let Some(function) = function else { return Ok(None) };
        let code = self.view.machine_code(&function)?;
        if code.is_empty() {
            return Ok(None);
        }
        let instructions = code.into_iter().map(instruction).collect();
        let name = self.view.name(&function);
        let figures = self.view.figures(&function)?;
        let origin = origin(self.view.origin()?);
        Ok(Some(MachineCode { function, name, figures, origin, instructions }))
    }

    fn functions(
        &self,
        params: lsp::TextDocumentPositionParams,
    ) -> Result<Option<Vec<extension::Function>>> {
        let choices = self.view.choices(self.offset(params.position))?;
        let convert =
            |Choice { function, label, figures }| extension::Function { function, label, figures };
        Ok(Some(choices.into_iter().map(convert).collect()))
    }

    fn origin(&self, _: OriginParams) -> Result<Option<extension::Origin>> {
        // A source file that clang has never got through has no figures, and no target yet.
        if self.view.function_count()? == 0 {
            return Ok(None);
        }
        Ok(Some(origin(self.view.origin()?)))
    }
}

/// Between the editor's plain data and the protocol's types.
impl File {
    fn offset(&self, position: lsp::Position) -> usize {
        self.client.offset(self.view.text(), position)
    }

    fn range(&self, range: &Range<usize>) -> lsp::Range {
        self.client.range(self.view.text(), range)
    }

    fn location(&self, range: &Range<usize>) -> lsp::Location {
        lsp::Location { uri: self.uri.clone(), range: self.range(range) }
    }

    fn sites(&self, call: &Call) -> Vec<lsp::Range> {
        call.sites.iter().map(|site| self.range(site)).collect()
    }

    fn hint(&self, offset: usize, label: String, tooltip: Option<String>) -> lsp::InlayHint {
        lsp::InlayHint {
            position: self.client.position(self.view.text(), offset),
            label: label.into(),
            kind: None,
            text_edits: None,
            tooltip: tooltip.map(Into::into),
            padding_left: Some(true),
            padding_right: None,
            data: None,
        }
    }

    #[expect(deprecated, reason = "a field that is left out must still be named")]
    fn flat_symbol(&self, symbol: &Symbol) -> lsp::SymbolInformation {
        let (kind, _) = kind_and_detail(symbol);
        let name = readable(&symbol.name);
        let base = lsp::BaseSymbolInformation { name, kind, tags: None, container_name: None };
        let location = self.location(&symbol.range);
        lsp::SymbolInformation { base_symbol_information: base, location, deprecated: None }
    }

    #[expect(deprecated, reason = "a field that is left out must still be named")]
    fn nested_symbol(&self, symbol: &Symbol) -> lsp::DocumentSymbol {
        let (kind, detail) = kind_and_detail(symbol);
        lsp::DocumentSymbol {
            name: readable(&symbol.name),
            detail: Some(detail.into()),
            kind,
            tags: None,
            deprecated: None,
            range: self.range(&symbol.range),
            selection_range: self.range(&symbol.name_range),
            children: None,
        }
    }

    fn item(&self, symbol: &Symbol) -> lsp::CallHierarchyItem {
        let (kind, detail) = kind_and_detail(symbol);
        lsp::CallHierarchyItem {
            name: readable(&symbol.name),
            kind,
            tags: None,
            detail: Some(detail.into()),
            uri: self.uri.clone(),
            range: self.range(&symbol.range),
            selection_range: self.range(&symbol.name_range),
            data: Some(symbol.name.as_str().into()),
        }
    }
}

/// The client hands back the data that `File::item` gave it.
fn symbol_of(item: lsp::CallHierarchyItem) -> serde_json::Result<String> {
    serde_json::from_value(item.data.unwrap_or_default())
}

fn kind_and_detail(symbol: &Symbol) -> (lsp::SymbolKind, &'static str) {
    match symbol.kind {
        SymbolKind::Kernel => (lsp::SymbolKind::Function, "kernel"),
        SymbolKind::Function => (lsp::SymbolKind::Function, "function"),
        SymbolKind::Declaration => (lsp::SymbolKind::Function, "declaration"),
        SymbolKind::Variable => (lsp::SymbolKind::Variable, "variable"),
        SymbolKind::Type => (lsp::SymbolKind::Struct, "type"),
    }
}

fn origin(origin: rewave_ide::Origin) -> extension::Origin {
    let target = origin.target.map(|target| target.to_string());
    extension::Origin { engine: origin.engine().map(Into::into), target }
}

fn label(line: &Pressure) -> String {
    let agprs = if line.agprs > 0 { format!(" {}a", line.agprs) } else { String::new() };
    let spill = if line.has_spill { ", spill" } else { "" };
    let peak = if line.is_peak { ", peak" } else { "" };
    format!("{}v{agprs} {}s{spill}{peak}", line.vgprs, line.sgprs)
}

/// The label in words.
fn tooltip(line: &Pressure) -> String {
    let Pressure { vgprs, agprs, sgprs, .. } = *line;
    let agprs = if agprs > 0 { format!(", {agprs} AGPRs") } else { String::new() };
    let mut text =
        format!("Up to {vgprs} VGPRs{agprs} and {sgprs} SGPRs are live in this line's code.");
    if let Some(name) = &line.highest_in {
        text += &format!(" The most are live in {name}.");
    }
    text
}

fn instruction(CodeLine { instruction, line, is_peak }: CodeLine) -> extension::Instruction {
    extension::Instruction {
        offset: instruction.offset,
        text: instruction.text,
        line,
        vgprs: instruction.vgprs,
        agprs: instruction.agprs,
        sgprs: instruction.sgprs,
        loop_depth: instruction.loop_depth,
        is_spill: instruction.is_spill,
        is_peak,
    }
}
