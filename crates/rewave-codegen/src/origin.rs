//! Where each stretch of machine code comes from, for explaining it.

use rewave_ir::Value;
use serde::{Deserialize, Serialize};

/// Holds from `offset` up to the next origin.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Origin {
    pub offset: u32,
    pub cause: Cause,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cause {
    /// The IR instruction that the code does, or makes room for.
    #[serde(with = "value_number")]
    pub at: Option<Value>,
    pub purpose: Purpose,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Purpose {
    #[default]
    Program,
    /// Stores a register that has been spilled: to scratch, to an AGPR or to a lane.
    Spill,
    Reload,
    /// The prologue or an epilogue.
    Frame,
}

/// Stores an IR value as its number, which equal functions share.
pub(crate) mod value_number {
    use rewave_ir::Value;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub(crate) fn serialize<S: Serializer>(
        value: &Option<Value>,
        to: S,
    ) -> Result<S::Ok, S::Error> {
        value.map(|value| value.into_raw().into_u32()).serialize(to)
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(
        from: D,
    ) -> Result<Option<Value>, D::Error> {
        Ok(Option::<u32>::deserialize(from)?.map(|number| Value::from_raw(number.into())))
    }
}
