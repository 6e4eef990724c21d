//! What the back end has to say about a function.

use rewave_ir::Value;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Severity {
    Error,
    Warning,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Diagnostic {
    pub severity: Severity,
    pub message: String,
    /// The instruction that it is about; without one, the function as a whole.
    #[serde(with = "value_number")]
    pub at: Option<Value>,
}

impl Diagnostic {
    pub(crate) fn error(message: impl Into<String>) -> Self {
        Self { severity: Severity::Error, message: message.into(), at: None }
    }

    pub(crate) fn warning(message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, message: message.into(), at: None }
    }

    /// Places it at `at`, unless it has a place already.
    pub(crate) fn at(self, at: Option<Value>) -> Self {
        Self { at: self.at.or(at), ..self }
    }
}

pub(crate) type Result<T> = std::result::Result<T, Diagnostic>;

pub(crate) fn unsupported<T>(construct: impl std::fmt::Display) -> Result<T> {
    Err(Diagnostic::error(format!("{construct} is not supported")))
}

pub(crate) fn frame_too_large(target: rewave_isa::Target, bytes: u64) -> Diagnostic {
    let limit = target.limits().max_frame_bytes;
    Diagnostic::error(format!(
        "the stack frame needs {bytes} bytes per lane, and {} allows {limit}",
        target.name()
    ))
}

pub(crate) fn musttail_is_lost(reason: &str) -> Diagnostic {
    Diagnostic::error(format!("this `musttail` call cannot be made a jump: {reason}"))
}

/// Stores an IR value as its number, which equal functions share.
mod value_number {
    use rewave_ir::Value;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub(super) fn serialize<S: Serializer>(
        value: &Option<Value>,
        to: S,
    ) -> Result<S::Ok, S::Error> {
        value.map(|value| value.into_raw().into_u32()).serialize(to)
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(
        from: D,
    ) -> Result<Option<Value>, D::Error> {
        Ok(Option::<u32>::deserialize(from)?.map(|number| Value::from_raw(number.into())))
    }
}
