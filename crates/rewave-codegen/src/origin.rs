//! Where each stretch of machine code comes from, for explaining it.

use rewave_ir::Value;
use serde::{Deserialize, Serialize};

/// Holds from its offset up to the next origin. It is packed, as most IR instructions have one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Origin {
    /// Instructions are whole dwords, which leaves the two low bits for the purpose.
    offset_and_purpose: u32,
    /// The number of the value, or `u32::MAX`.
    at: u32,
}

impl Origin {
    pub(crate) fn new(offset: u32, cause: Cause) -> Origin {
        debug_assert!(offset.is_multiple_of(4));
        let at = cause.at.map_or(u32::MAX, |value| value.into_raw().into_u32());
        Origin { offset_and_purpose: offset | cause.purpose as u32, at }
    }

    pub fn offset(&self) -> u32 {
        self.offset_and_purpose & !3
    }

    pub fn cause(&self) -> Cause {
        use Purpose::*;
        let purpose = [Program, Spill, Reload, Frame][self.offset_and_purpose as usize & 3];
        Cause { at: (self.at != u32::MAX).then(|| Value::from_raw(self.at.into())), purpose }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cause {
    /// The IR instruction that the code does, or makes room for.
    pub at: Option<Value>,
    pub purpose: Purpose,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Purpose {
    #[default]
    Program,
    /// Stores a register that has been spilled: to scratch, to an AGPR or to a lane.
    Spill,
    Reload,
    /// The prologue or an epilogue.
    Frame,
}

#[cfg(test)]
mod tests {
    use super::{Purpose::*, *};

    #[test]
    fn packing_loses_nothing() {
        for purpose in [Program, Spill, Reload, Frame] {
            for (offset, at) in [(0, None), (4, Some(0)), (u32::MAX - 3, Some(70_000))] {
                let cause = Cause { at: at.map(|it: u32| Value::from_raw(it.into())), purpose };
                let origin = Origin::new(offset, cause);
                assert_eq!((origin.offset(), origin.cause()), (offset, cause));
            }
        }
    }
}
