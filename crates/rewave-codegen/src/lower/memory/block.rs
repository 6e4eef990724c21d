//! `memcpy`, `memmove` and `memset`: unrolled when short, and else loops of wide accesses.

use rewave_ir::{self as ir, IntPredicate, MemoryFlags};

use super::Place;
use crate::{
    diagnostic::Result,
    lir::{Builder, Space, Ty, Value, Values},
    lower::{Lowerer, Parts},
};

const CHUNK: u32 = 16;
const UNROLLED_BYTES: u64 = 128;

#[derive(Clone, Copy)]
enum Source {
    Memory(Place),
    /// A dword whose bytes are all alike.
    Fill(Value),
}

#[derive(Clone, Copy)]
struct Transfer {
    to: Place,
    from: Source,
    flags: MemoryFlags,
}

impl Transfer {
    fn map(self, mut f: impl FnMut(Place) -> Place) -> Transfer {
        let from = if let Source::Memory(place) = self.from {
            Source::Memory(f(place))
        } else {
            self.from
        };
        Transfer { to: f(self.to), from, ..self }
    }
}

impl Builder {
    fn fetch(&mut self, from: Source, flags: MemoryFlags, bytes: u32) -> Parts {
        match from {
            Source::Memory(from) => {
                self.ordered_access(from, flags, None, true, |b, from| b.load(from, bytes))
            }
            Source::Fill(dword) => Parts::from_elem(dword, bytes.div_ceil(4) as usize),
        }
    }

    /// Reads all of the bytes before it writes any, so the ends may overlap.
    fn transfer_at_once(&mut self, Transfer { to, from, flags }: Transfer, bytes: u32) {
        let image = self.fetch(from, flags, bytes);
        self.ordered_access(to, flags, None, false, |b, to| b.store(to, &image, bytes));
    }

    /// Moves the bytes `start..end`, `step` at a time.
    fn transfer_in_loop(
        &mut self,
        transfer: Transfer,
        [start, end]: [Value; 2],
        step: u32,
        backwards: bool,
    ) {
        if start == end {
            return;
        }
        let (first, last) = if backwards { (end, start) } else { (start, end) };
        let any = self.compare(IntPredicate::Ne, start, end);
        self.when(any, &[], |this| {
            this.repeat(&[first], |this, state| {
                let next =
                    if backwards { this.sub(state[0], step) } else { this.add(state[0], step) };
                let position = this.dwords(if backwards { next } else { state[0] });
                let moved = transfer.map(|place| {
                    let width = 32 * u32::from(this.ty(place.base).dwords());
                    let distance = this.resize(&position, 32 * position.len() as u32, width, false);
                    let distance = this.pack(&distance);
                    Place {
                        base: this.add(place.base, distance),
                        align: place.align.min(step),
                        ..place
                    }
                });
                this.transfer_at_once(moved, step);
                (this.compare(IntPredicate::Ne, next, last), Values::from_slice(&[next]))
            });
            Values::new()
        });
    }

    fn transfer(&mut self, transfer: Transfer, length: Value, backwards: bool) {
        let constant = self.as_constant(length);
        if let Some(bytes @ ..=UNROLLED_BYTES) = constant {
            return self.transfer_at_once(transfer, bytes as u32);
        }
        let ty = self.ty(length);
        let zero = self.constant(0, ty);
        let mask = self.constant(!u64::from(CHUNK - 1), ty);
        let whole = self.and(length, mask);
        for is_tail in [backwards, !backwards] {
            match (is_tail, constant) {
                (false, _) => self.transfer_in_loop(transfer, [zero, whole], CHUNK, backwards),
                (true, None) => self.transfer_in_loop(transfer, [whole, length], 1, backwards),
                (true, Some(bytes)) => {
                    let tail = bytes % u64::from(CHUNK);
                    self.transfer_at_once(
                        transfer.map(|place| place.at(bytes - tail)),
                        tail as u32,
                    );
                }
            }
        }
    }

    pub(in crate::lower) fn copy_memory(&mut self, to: Place, from: Place, bytes: u64) {
        let length = self.dword(bytes as u32);
        self.transfer(
            Transfer { to, from: Source::Memory(from), flags: MemoryFlags::empty() },
            length,
            false,
        );
    }

    /// Whether `to` is above `from`, if the two can be in the same memory.
    fn must_go_backwards(&mut self, to: Place, from: Place) -> Value {
        if to.space != from.space && ![to.space, from.space].contains(&Space::Flat) {
            return self.boolean(false);
        }
        let same_space = to.space == from.space;
        let [to, from] = [to, from].map(|place| {
            let pointer = self.add_constant(place.base, place.offset);
            if same_space { pointer } else { self.flat_pointer(pointer, place.space) }
        });
        self.compare(IntPredicate::Ugt, to, from)
    }
}

impl Lowerer<'_> {
    /// Takes the arguments that the three intrinsics share: destination, source or byte, length
    /// and volatility.
    pub(in crate::lower) fn memory_block(
        &mut self,
        arguments: &[ir::Argument],
        may_overlap: bool,
    ) -> Result<()> {
        let place = |this: &mut Self, at: &ir::Argument| {
            this.place(at.value, at.attributes.align.unwrap_or(1))
        };
        let to = place(self, &arguments[0])?;
        let from = if self.source.ty(arguments[1].value) == ir::Type::I8 {
            let byte = self.scalar(arguments[1].value)?;
            let byte = self.b.zero_extend(byte, 8);
            Source::Fill(self.b.mul(byte, 0x0101_0101))
        } else {
            Source::Memory(place(self, &arguments[1])?)
        };
        let is_volatile =
            arguments.get(3).is_some_and(|flag| self.source.int(flag.value) != Some(0));
        let transfer = Transfer {
            to,
            from,
            flags: if is_volatile { MemoryFlags::VOLATILE } else { MemoryFlags::empty() },
        };

        let limbs = self.numbers(arguments[2].value)?;
        let limbs = self.b.resize(&limbs, self.scalar_bits(arguments[2].value), 64, false);
        let is_short = self.b.ty(to.base) == Ty::B32 || self.b.as_constant(limbs[1]) == Some(0);
        let length = if is_short { limbs[0] } else { self.b.pack(&limbs) };

        let unrolls = self.b.as_constant(length).is_some_and(|bytes| bytes <= UNROLLED_BYTES);
        match from {
            Source::Memory(from) if may_overlap && !unrolls => {
                let backwards = self.b.must_go_backwards(to, from);
                for (condition, backwards) in [(self.b.not(backwards), false), (backwards, true)] {
                    self.b.when(condition, &[], |b| {
                        b.transfer(transfer, length, backwards);
                        Values::new()
                    });
                }
            }
            _ => self.b.transfer(transfer, length, false),
        }
        Ok(())
    }
}
