//! A diagnostic that has not been placed in the module's text.

use crate::model::{DiagnosticCode, Severity};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Finding {
    pub(crate) severity: Severity,
    pub(crate) code: DiagnosticCode,
    /// Of the audit.
    pub(crate) rule: Option<String>,
    /// In bytes from the start of its item.
    pub(crate) offset: u32,
    pub(crate) message: String,
}

impl Finding {
    pub(crate) fn error(code: DiagnosticCode, offset: u32, message: impl Into<String>) -> Self {
        Self { severity: Severity::Error, code, rule: None, offset, message: message.into() }
    }

    pub(super) fn warning(code: DiagnosticCode, offset: u32, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(code, offset, message) }
    }

    pub(crate) fn unreadable(error: &rewave_ir::Error) -> Self {
        Self::error(DiagnosticCode::UnreadableIr, error.offset, &error.message)
    }

    pub(super) fn unresolved(error: &rewave_ir::Error) -> Self {
        Self::error(DiagnosticCode::UnresolvedSymbol, error.offset, &error.message)
    }

    pub(super) fn panic(offset: u32, cause: &str) -> Self {
        let message = format!("internal error, which is a bug in rewave: {cause}");
        Self::error(DiagnosticCode::InternalError, offset, message)
    }
}
