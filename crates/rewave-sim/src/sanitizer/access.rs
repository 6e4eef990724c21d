//! What machine code tells of an access's part in the memory model.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    #[default]
    Read,
    Write,
    /// A store to LDS, or on a target where an atomic store is the same instruction as a plain one.
    UnmarkedWrite,
    /// The store that a load to LDS ends with.
    Copy,
    /// Atomic or volatile.
    AtomicRead,
    AtomicWrite,
    /// A read-modify-write whose old value nobody sees.
    Reduce,
    /// One that returns it.
    Update,
    /// A swap or a compare-and-swap.
    Exchange,
}

impl Kind {
    #[inline]
    pub(crate) fn writes(self) -> bool {
        !matches!(self, Kind::Read | Kind::AtomicRead)
    }

    #[inline]
    pub(crate) fn is_atomic(self) -> bool {
        !matches!(self, Kind::Read | Kind::Write | Kind::UnmarkedWrite | Kind::Copy)
    }

    #[inline]
    pub(crate) fn modifies(self) -> bool {
        matches!(self, Kind::Reduce | Kind::Update | Kind::Exchange)
    }

    /// Whether it can learn that another wave has got somewhere.
    #[inline]
    pub(crate) fn observes(self) -> bool {
        matches!(self, Kind::AtomicRead | Kind::Update | Kind::Exchange)
    }

    /// Whether the two race unless something orders them.
    #[inline]
    pub(super) fn conflicts_with(self, other: Kind) -> bool {
        // A store that a wave polls for, or that frees a lock, was atomic in the source.
        let signals = |store, load| {
            store == Kind::UnmarkedWrite && matches!(load, Kind::AtomicRead | Kind::Exchange)
        };
        let are_atomic =
            self.is_atomic() && other.is_atomic() || signals(self, other) || signals(other, self);
        (self.writes() || other.writes()) && !are_atomic
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fence {
    /// These two have the device's scope, or a wider one.
    Acquire,
    Release,
    /// A wave has updated LDS atomically.
    Contribute,
    /// It has seen such updates by these waves, a bit for each, and comes after all that led to them.
    Meet(u32),
    /// Any other atomic access within the workgroup. Such ones leave too little trace in machine code
    /// to be followed, so the waves may have ordered any of their accesses by it.
    Local,
}

/// The instruction that makes an access, and its wave.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Origin {
    /// An offset in the code object.
    pub(crate) at: u32,
    pub(crate) wave: u8,
    /// How many barriers the wave has passed.
    pub(crate) barriers: u32,
}

/// The bytes that a store finds, and those that it leaves.
#[derive(Clone, Copy)]
pub(crate) struct Store<'a> {
    pub(crate) old: &'a [u8],
    pub(crate) new: &'a [u8],
}

impl Store<'_> {
    #[inline]
    pub(super) fn keeps(self, part: std::ops::Range<usize>) -> bool {
        self.old[part.clone()].iter().eq(&self.new[part])
    }
}

/// An access as the shadow of memory remembers it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Stamp {
    pub(crate) at: u32,
    /// The workgroup's number in the launch.
    pub(crate) group: u32,
    /// By the clock of the wave for LDS, and of the workgroup for global memory. Zero is no access.
    pub(super) time: u32,
    pub(crate) wave: u8,
    pub(crate) kind: Kind,
}

impl Stamp {
    #[inline]
    pub(super) fn is_some(&self) -> bool {
        self.time != 0
    }

    #[inline]
    pub(super) fn shares_wave_with(&self, other: &Stamp) -> bool {
        self.wave == other.wave && self.group == other.group
    }
}
