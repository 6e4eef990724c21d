//! Control flow: putting blocks in the order in which a wave visits them, and finding where its
//! lanes part and meet.
//!
//! Nothing is structurised. A wave walks the blocks in one order that has every loop, and every
//! block with all that it dominates, in a contiguous run. Lanes that branch further ahead than the
//! wave goes *wait* in a mask that belongs to their target, and join when the wave gets there. This
//! is Moll and Hack's partial linearisation: it takes any reducible graph and keeps every uniform
//! branch a branch.

mod divergence;
mod escape;
mod graph;
mod order;
mod reducible;
mod simplify;

pub(crate) use self::{
    divergence::{Class, Divergence, analyse},
    order::{Order, put_in_order},
    simplify::{join_blocks, simplify},
};
