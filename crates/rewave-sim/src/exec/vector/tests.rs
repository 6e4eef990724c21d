//! Each host's vectors give what one lane at a time does.

use fastrand::Rng;
use rewave_isa::{Inst, Opcode, Target};

use super::host::Host;
use super::operation::Task;
use super::{ZEROES, operation};
use crate::float::Mode;
use crate::wave::{LANES, Row};

/// Bits that are often an edge case of some format.
pub(super) fn awkward_word(rng: &mut Rng) -> u32 {
    const HALVES: [u32; 12] =
        [0, 1, 0x400, 0x3c00, 0x7bff, 0x7c00, 0x7c01, 0x7f7f, 0x7f80, 0x7fc0, 0x7ff0, 0x7fff];
    let mut half = || match rng.choice(HALVES) {
        Some(edge) if rng.bool() => edge | u32::from(rng.bool()) << 15,
        _ => rng.u32(..1 << 16),
    };
    half() << 16 | half()
}

#[test]
fn every_operation_gives_the_same_on_every_host() {
    let mut rng = Rng::with_seed(1);
    let target: Target = "gfx950".parse().unwrap();
    let mut tried = 0;
    for &opcode in Opcode::ALL {
        let Some(operation) = operation(target, opcode) else { continue };
        tried += 1;
        for _ in 0..4 {
            let mut row = || -> Row { std::array::from_fn(|_| awkward_word(&mut rng)) };
            let rows = [(); 4].map(|()| [row(), row()]);
            let mut modifiers = Inst::bare(Opcode::v_nop).modifiers;
            modifiers.op_sel = rng.u8(..16);
            modifiers.neg = rng.u8(..8);
            modifiers.bitop3 = rng.u8(..);
            let mode = Mode { bits: rng.u32(..) & 0x3f0, has_fixed_nans: rng.bool() };
            let lanes = rng.usize(LANES / 4..=LANES);
            let outcome = |host| {
                let sources = rows.each_ref().map(|source| source.each_ref());
                let task = Task { host, mode, modifiers: &modifiers, sources, lanes };
                let mut result = [ZEROES; 2];
                let flags = (operation.compute)(&task, &mut result);
                (result.map(|row| row[..lanes].to_vec()), flags << (LANES - lanes))
            };
            let wanted = outcome(Host::Scalar);
            for host in Host::available().skip(1) {
                assert_eq!(outcome(host), wanted, "{opcode:?} on {host:?} under {mode:x?}");
            }
        }
    }
    assert!(tried > 500, "only {tried} operations were tried");
}
