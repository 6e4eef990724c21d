//! Turns a parallel copy into moves that can be done one after another.

use rewave_isa::Reg;
use smallvec::SmallVec;

use crate::mir::{Move, Place};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Input {
    Place(Place),
    Constant(u32),
}

/// What a copy between slots may use. The register is borrowed: it is put back as it was.
pub(super) struct Spare {
    pub(super) register: u16,
    pub(super) first_slot: u32,
    pub(super) slots_used: u32,
}

pub(super) fn sequence(mut transfers: Vec<(Place, Input)>, spare: &mut Spare) -> Vec<Move> {
    transfers.retain(|&(to, from)| from != Input::Place(to));
    let mut stores: Vec<_> =
        transfers.extract_if(.., |(to, _)| matches!(to, Place::Slot(_))).collect();
    let mut written: Vec<_> = stores.iter().map(|&(to, _)| to).collect();
    written.sort_unstable();

    // A slot that is both read and written is first copied aside, so that stores can go first.
    let mut fresh = (spare.first_slot..).map(Place::Slot);
    let mut aside = Vec::new();
    for (_, from) in transfers.iter_mut().chain(&mut stores) {
        if matches!(*from, Input::Place(place) if written.binary_search(&place).is_ok())
            && let Some(copy) = fresh.next()
        {
            aside.push((copy, std::mem::replace(from, Input::Place(copy))));
        }
    }
    let mut moves = Vec::new();
    let mut slots_used = aside.len() as u32;
    let is_direct = |&(_, from): &(Place, Input)| matches!(from, Input::Place(Place::Register(_)));
    if !aside.is_empty() || !stores.iter().all(is_direct) {
        let (register, saved) =
            (Place::Register(spare.register), Place::Slot(spare.first_slot + slots_used));
        slots_used += 1;
        moves.push(Move::Copy { to: saved, from: register });
        let mut held = None;
        for (to, from) in aside.into_iter().chain(stores.extract_if(.., |store| !is_direct(store)))
        {
            moves.extend((held.replace(from) != Some(from)).then(|| load(spare.register, from)));
            moves.push(Move::Copy { to, from: register });
        }
        moves.push(Move::Copy { to: register, from: saved });
    }
    spare.slots_used = spare.slots_used.max(slots_used);
    moves.extend(stores.into_iter().filter_map(|(to, from)| match from {
        Input::Place(from) => Some(Move::Copy { to, from }),
        Input::Constant(_) => None,
    }));
    let to_registers = transfers.into_iter().filter_map(|(to, from)| match to {
        Place::Register(to) => Some((to, from)),
        Place::Slot(_) => None,
    });
    fill_registers(to_registers, &mut moves);
    moves
}

fn load(to: u16, from: Input) -> Move {
    match from {
        Input::Place(from) => Move::Copy { to: Place::Register(to), from },
        Input::Constant(bits) => Move::Set { to, bits },
    }
}

/// A parallel copy into registers. Cycles are broken by swaps, so it needs no free register.
pub(crate) fn fill_registers(
    transfers: impl IntoIterator<Item = (u16, Input)>,
    moves: &mut Vec<Move>,
) {
    let (mut pending, mut last) = (SmallVec::<[_; 16]>::new(), SmallVec::<[_; 8]>::new());
    for (to, from) in transfers {
        match from {
            Input::Place(Place::Register(from)) if from == to => {}
            Input::Place(Place::Register(from)) => pending.push((to, from)),
            _ => last.push(load(to, from)),
        }
    }
    if let [(to, from)] = pending[..] {
        moves.push(load(to, Input::Place(Place::Register(from))));
    } else if !pending.is_empty() {
        pending.sort_unstable();
        let mut readers = [0u16; Reg::COUNT];
        pending.iter().for_each(|&(_, from)| readers[usize::from(from)] += 1);
        let mut count = usize::MAX;
        while pending.len() < std::mem::replace(&mut count, pending.len()) {
            pending.retain(|&mut (to, from)| {
                let is_ready = readers[usize::from(to)] == 0;
                if is_ready {
                    readers[usize::from(from)] -= 1;
                    moves.push(load(to, Input::Place(Place::Register(from))));
                }
                !is_ready
            });
        }
        // Only cycles are left, in which every register is read exactly once.
        while let Some((to, from)) = pending.pop() {
            if to != from {
                moves.push(Move::Swap(to, from));
                pending.iter_mut().filter(|other| other.1 == to).for_each(|other| other.1 = from);
            }
        }
    }
    moves.extend(last);
}
