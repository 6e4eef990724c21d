//! What the table says of an intrinsic.

use std::sync::OnceLock;

use super::signature::{self, Position};
use crate::model::attributes::UnusedInputs;

/// What an intrinsic can do to the memory that loads read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MemoryEffect {
    /// It writes none.
    None,
    /// It writes only where the pointer with this index among its arguments leads.
    WritesArgument(usize),
    /// It may write any, or let this thread see what another wrote.
    Any,
}

/// What several intrinsics have in common, so that a pass need not list them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It has no result, and code that leaves it out is right.
    Hint,
    /// It gives its first argument.
    Identity,
    /// It copies or fills bytes, and takes a destination, a source or byte, a length and whether
    /// it is volatile.
    Block,
    /// It gives this input of the dispatch.
    Input(UnusedInputs),
    Other,
}

/// A signature that is left for the back ends to check.
pub(super) const UNCHECKED: &str = "";

pub(super) struct Facts {
    pub(super) role: Role,
    pub(super) effect: MemoryEffect,
    signature: &'static str,
    /// Parsed once an intrinsic that has the signature is met.
    positions: OnceLock<Box<[Position]>>,
}

impl Facts {
    const fn new(role: Role, effect: MemoryEffect, signature: &'static str) -> Self {
        Self { role, effect, signature, positions: OnceLock::new() }
    }

    pub(super) fn signature(&self) -> Option<&[Position]> {
        if self.signature == UNCHECKED {
            return None;
        }
        Some(self.positions.get_or_init(|| signature::parse(self.signature)))
    }
}

/// It writes no memory. It may still read some, or act on the wave as `trap` does, so a call whose
/// result is not used may yet be needed.
pub(super) const fn no_write(signature: &'static str) -> Facts {
    Facts::new(Role::Other, MemoryEffect::None, signature)
}

pub(super) const fn writes(argument: usize, signature: &'static str) -> Facts {
    Facts::new(Role::Other, MemoryEffect::WritesArgument(argument), signature)
}

/// It may write anything, or synchronise.
pub(super) const fn opaque(signature: &'static str) -> Facts {
    Facts::new(Role::Other, MemoryEffect::Any, signature)
}

pub(super) const fn hint(signature: &'static str) -> Facts {
    Facts::new(Role::Hint, MemoryEffect::None, signature)
}

pub(super) const fn identity(signature: &'static str) -> Facts {
    Facts::new(Role::Identity, MemoryEffect::None, signature)
}

pub(super) const fn block(signature: &'static str) -> Facts {
    Facts::new(Role::Block, MemoryEffect::WritesArgument(0), signature)
}

pub(super) const fn input(input: UnusedInputs, signature: &'static str) -> Facts {
    Facts::new(Role::Input(input), MemoryEffect::None, signature)
}
