//! Lowers one symbol, legalising as it goes.
//!
//! - An integer of an odd width lives in the next legal one, and its spare bits are always zero.
//! - A vector of an illegal length is a list of scalars, and an array where it must be one value.
//! - A pointer has a pointee of its own. Inside memory and aggregates it points to bytes.

mod arithmetic;
mod atomic;
mod block_memory;
mod call;
mod cast;
mod constant;
mod control;
mod instruction;
mod intrinsic;
mod lowering;
mod memory;
mod number;
mod opencl;
mod symbol;
mod types;
mod values;
mod vector;

use self::lowering::{Lowering, Source};
pub use self::symbol::{
    function_interface, lower_function, lower_import, lower_variable, prototype_interface,
    variable_interface,
};
