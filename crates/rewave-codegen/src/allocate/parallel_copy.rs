//! Turns a parallel copy into moves that can be done one after another.
//!
//! Stores go first, while every register still has its old value. Copies between registers follow,
//! each once nothing else reads its destination, with swaps for the cycles. Reloads and constants
//! read no register, and so go last.

use rewave_isa::Reg;
use smallvec::SmallVec;

use crate::mir::{Location, Move};

/// The source of one dword.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Input {
    From(Location),
    Constant(u32),
}

/// What a copy between slots may use. The register is borrowed: it is put back as it was.
pub(super) struct Scratch {
    pub(super) register: u16,
    pub(super) first_slot: u32,
    /// The most that any copy has needed.
    pub(super) slots_used: u32,
}

pub(super) fn sequentialise(
    mut copies: Vec<(Location, Input)>,
    scratch: &mut Scratch,
) -> Vec<Move> {
    copies.retain(|&(to, from)| from != Input::From(to));
    let mut stores: Vec<_> =
        copies.extract_if(.., |(to, _)| matches!(to, Location::Slot(_))).collect();
    let mut written: Vec<_> = stores.iter().map(|&(to, _)| to).collect();
    written.sort_unstable();

    // A slot that is both read and written is first copied aside, so that stores can go first.
    let mut indirect = Vec::new();
    for (_, from) in copies.iter_mut().chain(&mut stores) {
        if matches!(*from, Input::From(location) if written.binary_search(&location).is_ok()) {
            let aside = Location::Slot(scratch.first_slot + indirect.len() as u32);
            indirect.push((aside, *from));
            *from = Input::From(aside);
        }
    }
    let slots_aside = indirect.len() as u32;

    let mut direct = Vec::new();
    for (to, from) in stores {
        match from {
            Input::From(from @ Location::Register(_)) => direct.push(Move::Copy { to, from }),
            _ => indirect.push((to, from)),
        }
    }
    let mut moves = Vec::new();
    if !indirect.is_empty() {
        scratch.slots_used = scratch.slots_used.max(slots_aside + 1);
        let save_slot = Location::Slot(scratch.first_slot + slots_aside);
        store_through(scratch.register, save_slot, &indirect, &mut moves);
    }
    moves.extend(direct);

    let into_registers = copies.into_iter().filter_map(|(to, from)| match to {
        Location::Register(to) => Some((to, from)),
        Location::Slot(_) => None,
    });
    fill_registers(into_registers, &mut moves);
    moves
}

/// Fills slots from slots and constants, by way of a register that waits in `save_slot` meanwhile.
fn store_through(
    number: u16,
    save_slot: Location,
    stores: &[(Location, Input)],
    moves: &mut Vec<Move>,
) {
    let register = Location::Register(number);
    moves.push(Move::Copy { to: save_slot, from: register });
    let mut held = None;
    for &(to, from) in stores {
        if held != Some(from) {
            moves.push(load(number, from));
            held = Some(from);
        }
        moves.push(Move::Copy { to, from: register });
    }
    moves.push(Move::Copy { to: register, from: save_slot });
}

fn load(to: u16, from: Input) -> Move {
    match from {
        Input::From(from) => Move::Copy { to: Location::Register(to), from },
        Input::Constant(bits) => Move::Set { to, bits },
    }
}

fn copy_register(to: u16, from: u16) -> Move {
    Move::Copy { to: Location::Register(to), from: Location::Register(from) }
}

/// A parallel copy into registers. Cycles are broken by swaps, so it needs no free register.
pub(crate) fn fill_registers(
    copies: impl IntoIterator<Item = (u16, Input)>,
    moves: &mut Vec<Move>,
) {
    let mut between_registers = SmallVec::<[(u16, u16); 16]>::new();
    let mut loads = SmallVec::<[Move; 8]>::new();
    for (to, from) in copies {
        match from {
            Input::From(Location::Register(from)) if from == to => {}
            Input::From(Location::Register(from)) => between_registers.push((to, from)),
            _ => loads.push(load(to, from)),
        }
    }
    match between_registers[..] {
        [] => {}
        [(to, from)] => moves.push(copy_register(to, from)),
        _ => permute_registers(&mut between_registers, moves),
    }
    moves.extend(loads);
}

/// `pending` has destinations and their sources.
fn permute_registers(pending: &mut SmallVec<[(u16, u16); 16]>, moves: &mut Vec<Move>) {
    // In order, neighbouring moves can later become one wide move.
    pending.sort_unstable();
    let mut readers = [0u16; Reg::COUNT];
    for &(_, from) in pending.iter() {
        readers[usize::from(from)] += 1;
    }
    loop {
        let before = pending.len();
        pending.retain(|&mut (to, from)| {
            let is_ready = readers[usize::from(to)] == 0;
            if is_ready {
                readers[usize::from(from)] -= 1;
                moves.push(copy_register(to, from));
            }
            !is_ready
        });
        if pending.len() == before {
            break;
        }
    }
    // Only cycles are left, in which every register is read exactly once.
    while let Some((to, from)) = pending.pop() {
        if to == from {
            continue;
        }
        moves.push(Move::Swap(to, from));
        // What was in `to` is now in `from`.
        for (_, source) in pending.iter_mut().filter(|(_, source)| *source == to) {
            *source = from;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    /// Every way of filling three registers and two slots from each other and from a constant.
    #[test]
    fn the_moves_do_what_the_copy_says() {
        let registers = [0, 1, 2].map(Location::Register);
        let locations = [&registers[..], &[0, 1].map(Location::Slot)].concat();
        let mut inputs: Vec<_> = locations.iter().copied().map(Input::From).collect();
        inputs.push(Input::Constant(7));
        for choice in 0..inputs.len().pow(locations.len() as u32) {
            let pick = |digit| inputs[choice / inputs.len().pow(digit) % inputs.len()];
            let copies: Vec<_> = locations.iter().copied().zip((0..).map(pick)).collect();
            let mut scratch = Scratch { register: 0, first_slot: 2, slots_used: 0 };
            let moves = sequentialise(copies.clone(), &mut scratch);

            let mut state: BTreeMap<_, _> =
                locations.iter().map(|&it| (it, Input::From(it))).collect();
            for &step in &moves {
                match step {
                    Move::Copy { to, from } => state.insert(to, state[&from]),
                    Move::Set { to, bits } => {
                        state.insert(Location::Register(to), Input::Constant(bits))
                    }
                    Move::Swap(a, b) => {
                        let [a, b] = [a, b].map(Location::Register);
                        let old = state.insert(a, state[&b]).unwrap();
                        state.insert(b, old)
                    }
                };
            }
            assert!(copies.iter().all(|(to, from)| state[to] == *from), "{copies:?}: {moves:?}");
            assert_eq!(state.len(), locations.len() + scratch.slots_used as usize);
        }
    }
}
