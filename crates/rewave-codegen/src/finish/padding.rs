//! What the passes put before an item.

use rewave_isa::{Reg, Waitcnt, depctr};

/// What goes before an item, in this order.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Padding {
    pub(super) wait: Waitcnt,
    /// The operand of an `s_waitcnt_depctr`.
    pub(super) depctr: u16,
    pub(super) repair: Option<Repair>,
    pub(super) wait_states: u8,
    /// The operand of an `s_delay_alu`, unless it is 0.
    pub(super) delay: u16,
    /// The operand of an `s_clause`, unless it is 0.
    pub(super) clause: u8,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Repair {
    /// Rewrites `vcc`, so that VCCZ follows it again.
    RefreshVccz,
    WriteBackScalarCache,
    VectorNop,
    /// A vector instruction that changes nothing, where `v_nop` would not count.
    MoveInPlace(Reg),
}

impl Padding {
    pub(super) const NONE: Padding = Padding {
        wait: Waitcnt::NONE,
        depctr: depctr::NONE,
        repair: None,
        wait_states: 0,
        delay: 0,
        clause: 0,
    };
}
