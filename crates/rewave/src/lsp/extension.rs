//! What rewave adds to the protocol. `docs/editors.md` describes it.

use lsp_types::{
    LspNotificationMethod, LspRequestMethod, MessageDirection, Notification, Position, Request,
    TextDocumentIdentifier, TextDocumentPositionParams,
};
use serde::{Deserialize, Serialize};

/// What a click on a lens asks of the client.
pub(super) const SHOW_MACHINE_CODE: &str = "rewave.showMachineCode";

/// The server's experimental capabilities.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Capabilities {
    pub(super) machine_code: bool,
}

/// Where the user is in a source file.
pub(super) enum CursorNotification {}

impl Notification for CursorNotification {
    type Params = TextDocumentPositionParams;
    const METHOD: LspNotificationMethod<'static> = LspNotificationMethod::Custom("rewave/cursor");
    const MESSAGE_DIRECTION: MessageDirection = MessageDirection::ClientToServer;
}

pub(super) enum OriginRequest {}

impl Request for OriginRequest {
    type Params = OriginParams;
    type Result = Option<Origin>;
    const METHOD: LspRequestMethod<'static> = LspRequestMethod::Custom("rewave/origin");
    const MESSAGE_DIRECTION: MessageDirection = MessageDirection::ClientToServer;
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct OriginParams {
    pub(super) text_document: TextDocumentIdentifier,
}

/// Whose code a document's figures describe.
#[derive(Deserialize, Serialize)]
pub(super) struct Origin {
    /// `None` for assembly.
    pub(super) engine: Option<String>,
    pub(super) target: Option<String>,
}

pub(super) enum FunctionsRequest {}

impl Request for FunctionsRequest {
    type Params = TextDocumentPositionParams;
    type Result = Option<Vec<Function>>;
    const METHOD: LspRequestMethod<'static> = LspRequestMethod::Custom("rewave/functions");
    const MESSAGE_DIRECTION: MessageDirection = MessageDirection::ClientToServer;
}

#[derive(Deserialize, Serialize)]
pub(super) struct Function {
    /// The symbol.
    pub(super) function: String,
    /// What tells it from the others at its place.
    pub(super) label: String,
    pub(super) figures: String,
}

pub(super) enum MachineCodeRequest {}

impl Request for MachineCodeRequest {
    type Params = MachineCodeParams;
    type Result = Option<MachineCode>;
    const METHOD: LspRequestMethod<'static> = LspRequestMethod::Custom("rewave/machineCode");
    const MESSAGE_DIRECTION: MessageDirection = MessageDirection::ClientToServer;
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct MachineCodeParams {
    pub(super) text_document: TextDocumentIdentifier,
    #[serde(flatten)]
    pub(super) subject: Subject,
}

#[derive(Deserialize, Serialize)]
#[serde(untagged, expecting = "either `function` or `position` is needed")]
pub(super) enum Subject {
    Named { function: String },
    At { position: Position },
}

#[derive(Deserialize, Serialize)]
pub(super) struct MachineCode {
    /// The symbol.
    pub(super) function: String,
    /// As the source spells it.
    pub(super) name: String,
    pub(super) figures: Option<String>,
    #[serde(flatten)]
    pub(super) origin: Origin,
    pub(super) instructions: Vec<Instruction>,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Instruction {
    pub(super) offset: u32,
    pub(super) text: String,
    /// From 0.
    pub(super) line: Option<usize>,
    pub(super) vgprs: u32,
    pub(super) agprs: u32,
    pub(super) sgprs: u32,
    pub(super) loop_depth: u32,
    pub(super) is_spill: bool,
    pub(super) is_peak: bool,
}
