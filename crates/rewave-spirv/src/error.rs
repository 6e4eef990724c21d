//! Why a symbol cannot be lowered, and where.

use std::fmt::Display;

use rewave_ir::Value;
use serde::{Deserialize, Serialize};

/// Why a symbol cannot be lowered.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Error {
    pub message: String,
    at: Option<u32>,
}

impl Error {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), at: None }
    }

    /// The instruction that it is about; without one, the symbol as a whole.
    pub fn at(&self) -> Option<Value> {
        self.at.map(|number| Value::from_raw(number.into()))
    }

    pub(crate) fn placed(self, value: Value) -> Self {
        Self { at: Some(value.into_raw().into_u32()), ..self }
    }
}

pub type Result<T> = std::result::Result<T, Error>;

pub(crate) fn inexpressible<T>(construct: impl Display) -> Result<T> {
    Err(Error::new(format!("SPIR-V cannot express {construct}")))
}

pub(crate) fn unsupported<T>(construct: impl Display) -> Result<T> {
    Err(Error::new(format!("{construct} is not supported in SPIR-V output")))
}
