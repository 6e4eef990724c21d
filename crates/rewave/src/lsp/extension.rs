//! What rewave adds to the protocol. `docs/editors.md` describes it.

use lsp_types::{LspRequestMethod, MessageDirection, Position, Request, TextDocumentIdentifier};
use serde::{Deserialize, Serialize};

/// What a click on a lens asks of the client.
pub(super) const SHOW_MACHINE_CODE: &str = "rewave.showMachineCode";

/// The server's experimental capabilities.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Capabilities {
    pub(super) machine_code: bool,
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
