//! Errors and warnings.

use std::{fmt, ops::Range};

use serde::Serialize;

/// An error or warning.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Whether it stops a build.
    pub severity: Severity,
    /// Its kind, which keeps its meaning from release to release as the message may not.
    pub code: DiagnosticCode,
    /// For a finding of the audit, the name of its rule.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule: Option<String>,
    /// What is wrong, without its own place.
    pub message: String,
    /// The function or variable that it is about, if any.
    pub symbol: Option<String>,
    /// Where it starts.
    #[serde(flatten)]
    pub location: Location,
    /// Just past the word that it points at, on the same line.
    pub end: Location,
}

impl Diagnostic {
    /// The bytes of the text that it points at.
    pub fn range(&self) -> Range<usize> {
        self.location.offset..self.end.offset
    }
}

/// How much a [`Diagnostic`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// The module cannot be built.
    Error,
    /// The module can be built, but perhaps not as its author meant.
    Warning,
}

/// The kinds of [`Diagnostic`]. Each is printed and serialised as its name in kebab case, such as
/// `unreadable-ir`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum DiagnosticCode {
    /// The module is over [`MAX_MODULE_BYTES`](crate::MAX_MODULE_BYTES).
    TooLarge,
    /// The IR is malformed, or has something that rewave's reader refuses.
    UnreadableIr,
    /// The assembly is malformed, or has something that rewave's assembler refuses.
    UnreadableAssembly,
    /// A function's machine code cannot be decoded, so its figures are unknown.
    UndecodableCode,
    /// A name is defined twice.
    DuplicateDefinition,
    /// A symbol is missing, has errors, or is not what its use takes it for.
    UnresolvedSymbol,
    /// The triple, processor or version of code object is not one of rewave's.
    UnsupportedTarget,
    /// The IR was made for another target, or its functions disagree on one.
    TargetMismatch,
    /// The IR was read, but rewave cannot generate code for it.
    CannotCompile,
    /// The back end warns of something, such as an attribute that it cannot meet.
    CodeGeneration,
    /// A message of llc's, or its failure; or assembly of LLVM's that cannot be read.
    Llc,
    /// A kernel needs more registers, stack or LDS than the hardware has.
    CannotLaunch,
    /// A kernel gets fewer waves than it asks for.
    MissedOccupancy,
    /// A kernel reaches code that is not in the input.
    UnknownCallee,
    /// A kernel declares fewer registers than its code reaches.
    DeclaredRegisters,
    /// A kernel declares less stack than its code reaches.
    DeclaredStack,
    /// Code goes on before a load is sure to have answered.
    Wait,
    /// Two instructions are closer than the hardware allows.
    Hazard,
    /// Code meets a fault of the hardware.
    Erratum,
    /// A bug in rewave.
    InternalError,
}

impl fmt::Display for DiagnosticCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// A place in the module's text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct Location {
    /// In bytes from the start.
    pub offset: usize,
    /// From 1.
    pub line: usize,
    /// In characters, from 1.
    pub column: usize,
}
