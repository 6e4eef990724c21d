//! GFX12's cache policies: `th:TH_LOAD_NT scope:SCOPE_DEV`.

use std::fmt;

use crate::{Flags, Modifiers, Opcode};

const SCOPES: [&str; 4] = ["SCOPE_CU", "SCOPE_SE", "SCOPE_DEV", "SCOPE_SYS"];
const SYSTEM: u8 = 3;

/// The start of the names of an opcode's temporal hints, and their ends by number.
fn hints(opcode: Opcode, scope: u8) -> (&'static str, [&'static str; 8]) {
    let third = |name| if scope == SYSTEM { "BYPASS" } else { name };
    if opcode.is(Flags::ATOMIC) {
        (
            "TH_ATOMIC_",
            ["RT", "RETURN", "NT", "NT_RETURN", "CASCADE_RT", "0x5", "CASCADE_NT", "0x7"],
        )
    } else if opcode.is(Flags::STORE) {
        ("TH_STORE_", ["RT", "NT", "HT", third("WB"), "NT_RT", "RT_NT", "NT_HT", "NT_WB"])
    } else {
        ("TH_LOAD_", ["RT", "NT", "HT", third("LU"), "NT_RT", "RT_NT", "NT_HT", "0x7"])
    }
}

pub(super) fn print(f: &mut fmt::Formatter<'_>, opcode: Opcode, m: &Modifiers) -> fmt::Result {
    if m.temporal_hint() != 0 {
        let (start, ends) = hints(opcode, m.scope);
        write!(f, " th:{start}{}", ends[usize::from(m.temporal_hint())])?;
    }
    match m.scope {
        0 => Ok(()),
        scope => write!(f, " scope:{}", SCOPES[usize::from(scope & 3)]),
    }
}

pub(super) fn parse_scope(text: &str) -> Option<u8> {
    SCOPES.iter().position(|known| *known == text).map(|scope| scope as u8)
}

/// Sets the bits of a temporal hint.
pub(super) fn parse_hint(opcode: Opcode, text: &str, m: &mut Modifiers) -> Option<()> {
    let number = match text {
        "TH_DEFAULT" => 0,
        "TH_ATOMIC_RT_RETURN" if opcode.is(Flags::ATOMIC) => 1,
        _ => [0, SYSTEM].into_iter().find_map(|scope| {
            let (start, ends) = hints(opcode, scope);
            ends.iter().position(|&end| text.strip_prefix(start) == Some(end))
        })?,
    };
    [m.sc0, m.nt, m.sc1] = [1, 2, 4].map(|bit| number & bit != 0);
    Some(())
}
